components:
  - component: ledger-service
    summary: Keeps the journal.
    reached_by: network
    owns:
      domains: [ledger.books]
    accepts:
      commands: [ledger.books.PostEntry, ledger.books.ReverseEntry]
    publishes:
      events: [ledger.books.EntryPosted, ledger.books.EntryReversed]
