domain: studio.bookings
summary: Requests for a room, from asking to playing.
naming:
  display: Bookings

types:
  - name: studio.bookings.BookingId
    kind: newtype
    of: Uuid

  - name: studio.bookings.Instrument
    kind: enum
    variants: [Drums, Piano, Organ]

  - name: studio.bookings.Setup
    kind: struct
    fields:
      - {name: instruments, type: List<studio.bookings.Instrument>}
      - {name: microphones, type: Integer}

entities:
  - name: studio.bookings.Booking
    identity: {name: booking_id, type: studio.bookings.BookingId}
    fields:
      - {name: setup, type: studio.bookings.Setup}
      - {name: hours, type: Integer}
    invariants:
      - hours > 0
    lifecycle:
      initial: Requested
      states: [Requested, Confirmed, Cancelled]
      terminal: [Cancelled]
      transitions:
        - {name: confirm, from: [Requested], to: Confirmed}
        - {name: cancel, from: [Requested, Confirmed], to: Cancelled}

commands:
  - name: studio.bookings.RequestRoom
    input:
      - {name: setup, type: studio.bookings.Setup}
      - {name: hours, type: Integer}
    outcomes:
      - name: requested
        when: hours >= 1
        creates: studio.bookings.Booking
        instance: booking_id
        sets: {setup: input.setup, hours: input.hours}
        emits: [studio.bookings.RoomRequested]
      - name: too-short
        error: studio.bookings.TooShort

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

events:
  - name: studio.bookings.RoomRequested
    fields:
      - {name: booking_id, type: studio.bookings.BookingId}

  - name: studio.bookings.BookingConfirmed
    fields:
      - {name: booking_id, type: studio.bookings.BookingId}

  - name: studio.bookings.BookingCancelled
    fields:
      - {name: booking_id, type: studio.bookings.BookingId}

errors:
  - name: studio.bookings.TooShort
    summary: The room is not let for so few hours.
  - name: studio.bookings.TooLate
    summary: The booking has moved on, so nothing was done.

views:
  - name: studio.bookings.Schedule
    source: studio.bookings.Booking
    filter: state == Confirmed
    fields:
      - {name: booking_id, type: studio.bookings.BookingId}
      - {name: setup, type: studio.bookings.Setup}
      - {name: hours, type: Integer}

actors:
  - name: studio.bookings.Musician
    may:
      - studio.bookings.RequestRoom
      - studio.bookings.CancelBooking

  - name: studio.bookings.Receptionist
    may:
      - studio.bookings.ConfirmBooking
