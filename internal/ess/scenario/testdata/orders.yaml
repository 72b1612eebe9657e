# A guard on a related row, and bindings with a condition, a bounded retry and an unreachable cause.
format: ess/23
system: cafe
domain: cafe.orders
types:
  - {name: cafe.orders.TableId, kind: newtype, of: Uuid}
entities:
  - name: cafe.orders.Table
    identity: {name: table_id, type: cafe.orders.TableId}
    lifecycle: {initial: Laid, states: [Laid], terminal: [Laid]}
events:
  - {name: cafe.orders.Laid, fields: [{name: table_id, type: cafe.orders.TableId}]}
  - {name: cafe.orders.Ordered, fields: [{name: note, type: Optional<String>}]}
  - {name: cafe.orders.Printed}
  - {name: cafe.orders.Unheard}
errors:
  - {name: cafe.orders.NoTable}
  - {name: cafe.orders.Jam}
  - {name: cafe.orders.NoInk}
commands:
  - name: cafe.orders.Lay
    outcomes:
      - name: laid
        creates: cafe.orders.Table
        instance: table_id
        emits: [cafe.orders.Laid]
        payload: {cafe.orders.Laid: {table_id: {generated: true}}}
  - name: cafe.orders.Order
    input: [{name: table_id, type: cafe.orders.TableId}, {name: note, type: Optional<String>}]
    outcomes:
      - {name: no-table, when_related: {via: input.table_id, exists: false}, error: cafe.orders.NoTable}
      - {name: ordered, emits: [cafe.orders.Ordered], payload: {cafe.orders.Ordered: {note: input.note}}}
  - name: cafe.orders.Print
    outcomes:
      - {name: printed, emits: [cafe.orders.Printed]}
      - {name: no-ink, external: The ribbon is dry., error: cafe.orders.NoInk}
      - {name: jam, external: The paper jams., error: cafe.orders.Jam}
bindings:
  - id: print-note
    when: {event: cafe.orders.Ordered, where: defined(event.note)}
    invoke: {command: cafe.orders.Print}
    delivery: at_most_once
    on_failure: {retry: {attempts: 3, final: [no-ink]}}
  - id: print-card
    when: {event: cafe.orders.Laid}
    invoke: {command: cafe.orders.Print}
    delivery: at_least_once
    on_failure:
      escalate: {emits: cafe.orders.Unheard, outcomes: [no-ink]}
      drop: {except: [no-ink]}
  - id: never-caused
    when: {event: cafe.orders.Unheard}
    invoke: {command: cafe.orders.Print}
    delivery: at_least_once
    on_failure: drop
