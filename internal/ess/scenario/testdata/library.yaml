# Wrapped invariants, a view through a reference, state refusals, an enforced reference, and `accepts: nothing`.
format: ess/30
system: town
domain: town.library
types:
  - {name: town.library.BookId, kind: newtype, of: Uuid}
  - {name: town.library.ShelfId, kind: newtype, of: Uuid}
  - {name: town.library.AuthorId, kind: newtype, of: Uuid}
  - {name: town.library.Pages, kind: newtype, of: Integer, invariants: [value > 0]}
  - {name: town.library.Chapter, kind: struct, fields: [{name: pages, type: town.library.Pages}]}
  - {name: town.library.Insert, kind: union, tag: kind, variants: {map: town.library.Pages, note: String}}
  - {name: town.library.Tags, kind: struct, fields: [{name: names, type: List<String>}], invariants: [names.count < 9]}
entities:
  - name: town.library.Author
    identity: {name: author_id, type: town.library.AuthorId}
    lifecycle: {initial: Known, states: [Known], terminal: [Known]}
  - name: town.library.Shelf
    identity: {name: shelf_id, type: town.library.ShelfId}
    lifecycle:
      initial: Open
      states: [Open, Closed]
      terminal: [Closed]
      transitions: [{name: close, from: [Open], to: Closed}]
  - name: town.library.Book
    identity: {name: book_id, type: town.library.BookId}
    fields: [{name: shelf_id, type: town.library.ShelfId}]
    relations: [{name: shelf, kind: references, target: town.library.Shelf, cardinality: one, via: shelf_id}]
    lifecycle:
      initial: Stocked
      states: [Stocked, Lent]
      terminal: [Lent]
      transitions: [{name: lend, from: [Stocked], to: Lent}]
  - name: town.library.Draft
    identity: {name: draft_id, type: Uuid}
    fields:
      - {name: author_id, type: town.library.AuthorId}
      - {name: chapters, type: List<town.library.Chapter>}
      - {name: preface, type: Optional<town.library.Pages>}
      - {name: volumes, type: "Map<String, town.library.Pages>"}
      - {name: insert, type: town.library.Insert}
      - {name: tags, type: town.library.Tags}
    relations: [{name: author, kind: references, target: town.library.Author, cardinality: one, via: author_id}]
    lifecycle: {initial: Written, states: [Written], terminal: [Written]}
events:
  - {name: town.library.Enrolled, fields: [{name: author_id, type: town.library.AuthorId}]}
  - {name: town.library.Built, fields: [{name: shelf_id, type: town.library.ShelfId}]}
  - {name: town.library.Stocked, fields: [{name: book_id, type: town.library.BookId}]}
  - {name: town.library.Written, fields: [{name: draft_id, type: Uuid}]}
  - {name: town.library.Changed}
errors:
  - {name: town.library.NoShelf}
  - {name: town.library.ShelfClosed}
commands:
  - name: town.library.Enroll
    outcomes:
      - name: enrolled
        creates: town.library.Author
        instance: author_id
        emits: [town.library.Enrolled]
        payload: {town.library.Enrolled: {author_id: {generated: true}}}
  - name: town.library.Build
    outcomes:
      - name: built
        creates: town.library.Shelf
        instance: shelf_id
        emits: [town.library.Built]
        payload: {town.library.Built: {shelf_id: {generated: true}}}
  - name: town.library.Close
    input: [{name: shelf_id, type: town.library.ShelfId}]
    outcomes: [{name: closed, moves: town.library.Shelf.close, instance: shelf_id, emits: [town.library.Changed]}]
  - name: town.library.Dust
    input: [{name: shelf_id, type: town.library.ShelfId}]
    outcomes:
      - {name: dusted, when_subject_state: Open, updates: town.library.Shelf, instance: shelf_id, emits: [town.library.Changed]}
      - {name: closed, error: town.library.ShelfClosed}
  - name: town.library.Stock
    input: [{name: shelf_id, type: town.library.ShelfId}]
    outcomes:
      - {name: no-shelf, when_related: {via: input.shelf_id, exists: false}, error: town.library.NoShelf}
      - name: stocked
        creates: town.library.Book
        instance: book_id
        sets: {shelf_id: input.shelf_id}
        emits: [town.library.Stocked]
        payload: {town.library.Stocked: {book_id: {generated: true}}}
  - name: town.library.Lend
    input: [{name: book_id, type: town.library.BookId}]
    outcomes:
      - {name: closed, when_related: {via: shelf_id, predicate: state == Closed}, error: town.library.ShelfClosed}
      - {name: lent, moves: town.library.Book.lend, instance: book_id, emits: [town.library.Changed]}
  - name: town.library.Write
    input:
      - {name: author_id, type: town.library.AuthorId}
      - {name: chapters, type: List<town.library.Chapter>}
      - {name: preface, type: Optional<town.library.Pages>}
      - {name: volumes, type: "Map<String, town.library.Pages>"}
      - {name: insert, type: town.library.Insert}
      - {name: tags, type: town.library.Tags}
    outcomes:
      - name: written
        creates: town.library.Draft
        instance: draft_id
        sets:
          author_id: input.author_id
          chapters: input.chapters
          preface: input.preface
          volumes: input.volumes
          insert: input.insert
          tags: input.tags
        emits: [town.library.Written]
        payload: {town.library.Written: {draft_id: {generated: true}}}
  - name: town.library.Browse
    outcomes: [{name: browsed, accepts: nothing}]
views:
  - name: town.library.Shelves
    source: town.library.Shelf
    consistency: read_your_writes
    fields: [{name: shelf_id, type: town.library.ShelfId}, {name: state, type: town.library.Shelf.State}]
  - name: town.library.Books
    source: town.library.Book
    consistency: read_your_writes
    fields:
      - {name: book_id, type: town.library.BookId}
      - {name: shelf_state, type: Optional<town.library.Shelf.State>, field: {related: {via: shelf_id, field: state}}}
  - name: town.library.Drafts
    source: town.library.Draft
    consistency: eventual
    fields:
      - {name: chapters, type: List<town.library.Chapter>}
      - {name: preface, type: Optional<town.library.Pages>}
      - {name: volumes, type: "Map<String, town.library.Pages>"}
      - {name: insert, type: town.library.Insert}
      - {name: tags, type: town.library.Tags}
