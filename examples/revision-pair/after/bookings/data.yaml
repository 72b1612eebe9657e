domain: studio.bookings
summary: Requests for a room, from asking to playing.
naming:
  display: Bookings

entities:
  - name: studio.bookings.Booking
    identity: {name: booking_id, type: studio.bookings.BookingId}
    fields:
      - {name: setup, type: studio.bookings.Setup}
      - {name: hours, type: Integer}
    invariants:
      - hours > 1
    lifecycle:
      initial: Requested
      states: [Requested, Confirmed, Cancelled]
      terminal: [Cancelled]
      transitions:
        - {name: confirm, from: [Requested], to: Confirmed}
        - {name: cancel, from: [Requested, Confirmed], to: Cancelled}

types:
  - name: studio.bookings.Setup
    kind: struct
    fields:
      - {name: instruments, type: List<studio.bookings.Instrument>}
      - {name: microphones, type: Integer}

  - name: studio.bookings.Instrument
    kind: enum
    variants: [Drums, Piano, Synthesizer]

  - name: studio.bookings.BookingId
    kind: newtype
    of: Uuid

views:
  - name: studio.bookings.Schedule
    source: studio.bookings.Booking
    filter: state == Confirmed
    fields:
      - {name: booking_id, type: studio.bookings.BookingId}
      - {name: setup, type: studio.bookings.Setup}
      - {name: hours, type: Integer}
