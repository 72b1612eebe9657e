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
