domain: studio.bookings

actors:
  - name: studio.bookings.Receptionist
    may:
      - studio.bookings.CancelBooking
      - studio.bookings.ConfirmBooking

  - name: studio.bookings.Musician
    may:
      - studio.bookings.RequestRoom

commands:
  - name: studio.bookings.CancelBooking
    input:
      - {name: booking_id, type: studio.bookings.BookingId}
    outcomes:
      - name: cancelled
        moves: studio.bookings.Booking.cancel
        instance: booking_id
        emits: [studio.bookings.BookingCancelled]
      - name: wrong-state
        wrong_state: true
        error: studio.bookings.TooLate

  - name: studio.bookings.ConfirmBooking
    input:
      - {name: booking_id, type: studio.bookings.BookingId}
    outcomes:
      - name: confirmed
        moves: studio.bookings.Booking.confirm
        instance: booking_id
        emits: [studio.bookings.BookingConfirmed]
      - name: wrong-state
        wrong_state: true
        error: studio.bookings.TooLate

  - name: studio.bookings.RequestRoom
    input:
      - {name: setup, type: studio.bookings.Setup}
      - {name: hours, type: Integer}
    outcomes:
      - name: requested
        when: hours >= 2
        creates: studio.bookings.Booking
        instance: booking_id
        sets: {setup: input.setup, hours: input.hours}
        emits: [studio.bookings.RoomRequested]
      - name: too-short
        error: studio.bookings.TooShort

errors:
  - name: studio.bookings.TooShort
    summary: The room is not let for so few hours.
  - name: studio.bookings.TooLate
    summary: The booking has moved on, so nothing was done.

events:
  - name: studio.bookings.BookingCancelled
    fields:
      - {name: booking_id, type: studio.bookings.BookingId}

  - name: studio.bookings.BookingConfirmed
    fields:
      - {name: booking_id, type: studio.bookings.BookingId}

  - name: studio.bookings.RoomRequested
    fields:
      - {name: booking_id, type: studio.bookings.BookingId}
