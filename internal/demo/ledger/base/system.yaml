format: ess/23
system: ledger
version: v1
summary: The accounts of Pedal, with one entry for each settled charge.

domains:
  - ledger.common
  - ledger.books
