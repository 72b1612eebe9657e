format: ess/1
system: studio
version: v1
summary: Renting rehearsal rooms by the hour.
domains:
  - studio.bookings

components:
  - component: booking-service
    owns:
      domains: [studio.bookings]
    accepts:
      commands:
        - studio.bookings.RequestRoom
        - studio.bookings.ConfirmBooking
        - studio.bookings.CancelBooking
    publishes:
      events:
        - studio.bookings.RoomRequested
        - studio.bookings.BookingConfirmed
        - studio.bookings.BookingCancelled
