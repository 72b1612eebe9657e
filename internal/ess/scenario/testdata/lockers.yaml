# Owners, rankings, invariants, deletion, the answers to an unknown identity, and preconditions.
format: ess/23
system: gym
domain: gym.lockers
preconditions:
  - {command: gym.lockers.Wake, as: gym.lockers.Operator}
types:
  - {name: gym.lockers.RoomId, kind: newtype, of: Uuid}
  - {name: gym.lockers.LockerId, kind: newtype, of: Uuid}
  - {name: gym.lockers.Depth, kind: newtype, of: Integer, invariants: [value > 0]}
  - name: gym.lockers.Size
    kind: struct
    fields: [{name: depth, type: gym.lockers.Depth}, {name: spare, type: Optional<gym.lockers.Depth>}]
entities:
  - name: gym.lockers.Room
    identity: {name: room_id, type: gym.lockers.RoomId}
    relations: [{name: lockers, kind: owns, target: gym.lockers.Locker, cardinality: many, via: room_id}]
    lifecycle: {initial: Open, states: [Open], terminal: [Open]}
  - name: gym.lockers.Locker
    identity: {name: locker_id, type: gym.lockers.LockerId}
    fields:
      - {name: room_id, type: gym.lockers.RoomId}
      - {name: size, type: gym.lockers.Size}
      - {name: dents, type: Integer}
    invariants: [size.depth < 100]
    lifecycle:
      initial: Free
      states: [Free, Taken]
      terminal: [Taken]
      transitions: [{name: take, from: [Free], to: Taken}]
events:
  - {name: gym.lockers.Woke}
  - {name: gym.lockers.Built, fields: [{name: room_id, type: gym.lockers.RoomId}]}
  - {name: gym.lockers.Fitted, fields: [{name: locker_id, type: gym.lockers.LockerId}]}
  - {name: gym.lockers.Changed}
errors:
  - {name: gym.lockers.Missing, fields: [{name: locker_id, type: gym.lockers.LockerId}]}
  - {name: gym.lockers.Gone}
commands:
  - name: gym.lockers.Wake
    outcomes: [{name: awake, emits: [gym.lockers.Woke]}]
  - name: gym.lockers.Build
    outcomes:
      - name: built
        creates: gym.lockers.Room
        instance: room_id
        emits: [gym.lockers.Built]
        payload: {gym.lockers.Built: {room_id: {generated: true}}}
  - name: gym.lockers.Fit
    input: [{name: room_id, type: gym.lockers.RoomId}, {name: size, type: gym.lockers.Size}]
    outcomes:
      - name: fitted
        creates: gym.lockers.Locker
        instance: locker_id
        sets: {room_id: input.room_id, size: input.size}
        emits: [gym.lockers.Fitted]
        payload: {gym.lockers.Fitted: {locker_id: {generated: true}}}
  - name: gym.lockers.Take
    input: [{name: locker_id, type: gym.lockers.LockerId}]
    outcomes:
      - {name: taken, moves: gym.lockers.Locker.take, instance: locker_id, emits: [gym.lockers.Changed]}
      - {name: missing, external: No such locker., error: gym.lockers.Missing}
      - {name: again, wrong_state: true, refuses: false}
  - name: gym.lockers.Scrap
    input: [{name: locker_id, type: gym.lockers.LockerId}]
    outcomes:
      - {name: scrapped, deletes: gym.lockers.Locker, instance: locker_id, emits: [gym.lockers.Changed]}
      - {name: gone, unknown_instance: true, error: gym.lockers.Gone}
views:
  - name: gym.lockers.InUse
    source: gym.lockers.Locker
    filter: state == Taken
    order_by: [locker_id]
    fields: [{name: locker_id, type: gym.lockers.LockerId}, {name: size, type: gym.lockers.Size}]
  - name: gym.lockers.Dented
    source: gym.lockers.Locker
    filter: dents > 0
    fields: [{name: locker_id, type: gym.lockers.LockerId}]
actors:
  - {name: gym.lockers.Operator, may: [gym.lockers.Wake]}
  - {name: gym.lockers.Builder, may: [gym.lockers.Build]}
  - {name: gym.lockers.Fitter, may: [gym.lockers.Fit]}
