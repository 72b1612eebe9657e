domain: ledger.books
summary: Entries and their reversals.

types:
  - name: ledger.books.EntryId
    kind: newtype
    of: Uuid

  - name: ledger.books.Account
    kind: enum
    variants: [Rides, Penalties]

entities:
  - name: ledger.books.Entry
    identity: {name: entry_id, type: ledger.books.EntryId}
    fields:
      - {name: account, type: ledger.books.Account}
      - {name: total, type: ledger.common.Money}
    lifecycle:
      initial: Posted
      states: [Posted, Reversed]
      terminal: [Reversed]
      transitions:
        - {name: reverse, from: [Posted], to: Reversed}

commands:
  - name: ledger.books.PostEntry
    naming:
      summary: Record a settled charge.
    input:
      - {name: account, type: ledger.books.Account}
      - {name: total, type: ledger.common.Money}
    outcomes:
      - name: posted
        creates: ledger.books.Entry
        instance: entry_id
        sets:
          account: input.account
          total: input.total
        emits: [ledger.books.EntryPosted]
        payload:
          ledger.books.EntryPosted:
            entry_id: {generated: true}
            total: input.total

  - name: ledger.books.ReverseEntry
    naming:
      summary: Record a refund.
    input:
      - {name: entry_id, type: ledger.books.EntryId}
    outcomes:
      - name: reversed
        moves: ledger.books.Entry.reverse
        instance: entry_id
        emits: [ledger.books.EntryReversed]
        payload:
          ledger.books.EntryReversed:
            entry_id: input.entry_id
      - name: wrong-state
        wrong_state: true
        error: ledger.books.AlreadyReversed

events:
  - name: ledger.books.EntryPosted
    fields:
      - {name: entry_id, type: ledger.books.EntryId}
      - {name: total, type: ledger.common.Money}

  - name: ledger.books.EntryReversed
    fields:
      - {name: entry_id, type: ledger.books.EntryId}

errors:
  - name: ledger.books.AlreadyReversed
    summary: An entry can be reversed only once.

views:
  - name: ledger.books.Journal
    source: ledger.books.Entry
    fields:
      - {name: entry_id, type: ledger.books.EntryId}
      - {name: state, type: ledger.books.Entry.State}
      - {name: account, type: ledger.books.Account}
      - {name: total, type: ledger.common.Money}

actors:
  - name: ledger.books.Bookkeeper
    may:
      - ledger.books.PostEntry
      - ledger.books.ReverseEntry
