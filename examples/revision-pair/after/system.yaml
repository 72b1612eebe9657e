format: ess/1
system: studio
version: v1
summary: Renting rehearsal rooms by the hour.
domains:
  - studio.bookings
