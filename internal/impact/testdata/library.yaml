# Has an instance of each dependency of precise selection. precise_test.go edits it by replacing text.
format: ess/38
system: library
version: v1
domain: library.desk
types:
  - {name: library.desk.BookId, kind: newtype, of: Uuid}
  - {name: library.desk.Title, kind: newtype, of: String, invariants: [value.count > 0]}
  - {name: library.desk.Remark, kind: newtype, of: String}
  - {name: library.desk.Branch, kind: newtype, of: String}
  - {name: library.desk.Genre, kind: enum, variants: [Poetry, Drama]}
  - name: library.desk.Details
    kind: struct
    fields: [{name: genre, type: library.desk.Genre}, {name: remark, type: Optional<library.desk.Remark>}]
entities:
  - name: library.desk.Book
    identity: {name: book_id, type: library.desk.BookId}
    fields:
      - {name: title, type: library.desk.Title}
      - {name: pages, type: Integer}
      - {name: days, type: Optional<Integer>}
      - {name: shelf_id, type: Optional<Uuid>}
    invariants: [pages > 0]
    relations: [{name: shelf, kind: references, target: library.desk.Shelf, cardinality: one, via: shelf_id}]
    lifecycle:
      initial: Available
      states: [Available, Lent, Lost]
      terminal: [Lost]
      transitions:
        - {name: lend, from: [Available], to: Lent}
        - {name: lose, from: [Lent], to: Lost}
  - name: library.desk.Shelf
    identity: {name: shelf_id, type: Uuid}
    fields: [{name: width, type: Integer}]
    lifecycle: {initial: Built, states: [Built], terminal: [Built]}
  - name: library.desk.Card
    identity: {name: card_id, type: Uuid}
    fields: [{name: fee, type: Integer}]
    lifecycle: {initial: Issued, states: [Issued], terminal: [Issued]}
errors:
  - {name: library.desk.TooShort, fields: []}
  - {name: library.desk.TooLong, fields: []}
  - {name: library.desk.Unavailable, fields: []}
  - {name: library.desk.Duplicate, fields: []}
events:
  - {name: library.desk.Added, fields: [{name: book_id, type: library.desk.BookId}]}
  - {name: library.desk.Lent, fields: [{name: days, type: Integer}]}
  - {name: library.desk.Lost, fields: []}
  - {name: library.desk.Notified, fields: []}
  - {name: library.desk.Issued, fields: [{name: card_id, type: Uuid}]}
  - {name: library.desk.Charged, fields: []}
  - {name: library.desk.Rated, fields: []}
  - {name: library.desk.Audited, fields: []}
  - {name: library.desk.Built, fields: [{name: shelf_id, type: Uuid}]}
commands:
  - name: library.desk.Add
    input:
      - {name: title, type: library.desk.Title}
      - {name: details, type: Optional<library.desk.Details>}
    outcomes:
      - name: added
        creates: library.desk.Book
        instance: book_id
        sets: {title: input.title, pages: "100"}
        emits: [library.desk.Added]
        payload: {library.desk.Added: {book_id: {generated: true}}}
  - name: library.desk.Lend
    input: [{name: book_id, type: library.desk.BookId}, {name: days, type: Integer}]
    outcomes:
      - {name: too-short, when: days < 1, error: library.desk.TooShort}
      - {name: too-long, when: days > 30, error: library.desk.TooLong}
      - name: lent
        moves: library.desk.Book.lend
        instance: book_id
        sets: {days: input.days}
        emits: [library.desk.Lent]
        payload: {library.desk.Lent: {days: input.days}}
      - {name: unavailable, wrong_state: true, error: library.desk.Unavailable}
  - name: library.desk.Lose
    input: [{name: book_id, type: library.desk.BookId}]
    outcomes:
      - {name: lost, moves: library.desk.Book.lose, instance: book_id, emits: [library.desk.Lost]}
      - {name: not-lent, wrong_state: true, error: library.desk.Unavailable}
  - name: library.desk.Notify
    input: [{name: days, type: Integer}]
    outcomes: [{name: notified, emits: [library.desk.Notified]}]
  - name: library.desk.Rate
    input: [{name: stars, type: Optional<Integer>}]
    outcomes:
      - {name: unrated, when: not defined(stars), error: library.desk.TooShort}
      - {name: excessive, when: stars > 5, error: library.desk.TooLong}
      - {name: rated, emits: [library.desk.Rated]}
  - name: library.desk.Issue
    input: [{name: card_id, type: Uuid}, {name: other_id, type: Uuid}]
    outcomes:
      - name: issued
        creates: library.desk.Card
        instance: card_id
        sets: {fee: "0"}
        emits: [library.desk.Issued]
        payload: {library.desk.Issued: {card_id: input.card_id}}
      - {name: duplicate, existing_instance: true, error: library.desk.Duplicate}
  - name: library.desk.Charge
    input: [{name: card_id, type: Uuid}]
    outcomes: [{name: charged, updates: library.desk.Card, instance: card_id, sets: {fee: "5"}, emits: [library.desk.Charged]}]
  - name: library.desk.Build
    input: []
    outcomes:
      - name: built
        creates: library.desk.Shelf
        instance: shelf_id
        sets: {width: "80"}
        emits: [library.desk.Built]
        payload: {library.desk.Built: {shelf_id: {generated: true}}}
  - name: library.desk.Audit
    input: [{name: shelf_id, type: Uuid}]
    outcomes: [{name: audited, emits: [library.desk.Audited]}]
views:
  - name: library.desk.Books
    source: library.desk.Book
    consistency: read_your_writes
    filter: pages > 10
    fields: [{name: book_id, type: library.desk.BookId}, {name: pages, type: Integer}]
  - name: library.desk.Shelves
    source: library.desk.Shelf
    consistency: read_your_writes
    fields: [{name: shelf_id, type: Uuid}]
actors:
  - name: library.desk.Clerk
    attributes: [{name: branch, type: library.desk.Branch}]
    may: [library.desk.Add, library.desk.Lend, library.desk.Lose]
  - {name: library.desk.Member, may: [library.desk.Rate]}
  - {name: library.desk.Auditor, system: true, may: [library.desk.Audit, library.desk.Shelves]}
bindings:
  - id: notify-loan
    when: {event: library.desk.Lent}
    invoke: {command: library.desk.Notify}
    mapping: {days: event.days}
    delivery: at_least_once
    on_failure: retry
  - id: charge-monthly
    when:
      periodic:
        every: PT60S
        anchor: host_activation
        first: after_period
        cadence: fixed_rate
        overlap: serial_per_instance
        missed: one_pending_drop_excess
        lifetime: host_instance
        cancellation: stop_acknowledged
        host: {owner: desk, authority: session, eligibility: host_boolean, context_fields: [{name: card_id, type: Uuid}], read_fields: []}
    invoke: {command: library.desk.Charge}
    mapping: {card_id: host_context.card_id}
    delivery: at_most_once
    on_failure: drop
components:
  - component: desk
    owns: {domains: [library.desk]}
    accepts: {commands: [library.desk.Add, library.desk.Lend, library.desk.Lose, library.desk.Charge, library.desk.Audit]}
    reached_by: network
    steps: [{form: level, view: library.desk.Shelves, command: library.desk.Audit, every: PT5S}]
