# harbor_edits.jsonl replaces the upper-case comments and other text of this file.
format: ess/40
system: port
domain: port.dock
types:
  - {name: port.dock.BerthId, kind: newtype, of: String}
  - {name: port.dock.ShipId, kind: newtype, of: Uuid}
  - {name: port.dock.PierId, kind: newtype, of: String}
  - name: port.dock.Class
    kind: enum
    attributes: [{name: draft, type: Integer}, {name: fee, type: Optional<Decimal>}, {name: towed, type: Boolean}, {name: flag, type: String}]
    variants:
      - {name: Barge, attributes: {draft: 0, fee: 1.50, towed: true, flag: red}}
      - {name: Tanker, attributes: {draft: 12, towed: false, flag: ""}}
  - {name: port.dock.Line, kind: struct, fields: [{name: berth_id, type: port.dock.BerthId}, {name: note, type: String}]}
  - {name: port.dock.Span, kind: struct, fields: [{name: from, type: Timestamp}, {name: to, type: Timestamp}]}
  - name: port.dock.Target
    kind: struct
    fields:
      - {name: ship_id, type: port.dock.ShipId}
      - {name: berth_id, type: port.dock.BerthId}
      - {name: spare, type: Optional<port.dock.BerthId>}
      - {name: berths, type: List<port.dock.BerthId>}
      - {name: lines, type: List<port.dock.Line>}
entities:
  - name: port.dock.Pier
    identity: {name: pier_id, type: port.dock.PierId}
    fields: [{name: owner, type: String}]
    provided: true
    lifecycle: {initial: Open, states: [Open], terminal: [Open]}
  - name: port.dock.Berth
    identity: {name: berth_id, type: port.dock.BerthId}
    fields:
      - {name: owner, type: String}
      - {name: note, type: String}
      - {name: opened, type: Timestamp}
    provided: true
    lifecycle: {initial: Open, states: [Open], terminal: [Open]}
  - name: port.dock.Ship
    identity: {name: ship_id, type: port.dock.ShipId}
    fields:
      - {name: pier_id, type: port.dock.PierId}
      - {name: berth_id, type: port.dock.BerthId}
      - {name: owner, type: String}
      - {name: alias, type: Optional<String>}
      - {name: class, type: port.dock.Class}
      - {name: weight, type: Decimal}
      - {name: arrived, type: Timestamp}
    provided: true
    lifecycle:
      initial: Moored
      states: [{name: Moored, summary: At a berth.}, Gone]
      terminal: [Gone]
      transitions: [{name: leave, from: [Moored], to: Gone, summary: The ship leaves.}]
events:
  - {name: port.dock.Left, fields: [{name: part, type: Optional<String>}]}
errors:
  - {name: port.dock.Denied}
commands:
  - name: port.dock.Leave
    input:
      - {name: ship_id, type: port.dock.ShipId}
      - {name: berth_id, type: port.dock.BerthId}
      - {name: target, type: port.dock.Target, wire: t}
      - {name: maybe, type: Optional<port.dock.Target>}
      - {name: code, type: String}
      - {name: none, type: String}
      - {name: alias, type: Optional<String>}
      - {name: class, type: port.dock.Class}
      - {name: depth, type: Integer}
      - {name: weight, type: Decimal}
      - {name: start, type: Timestamp}
      - {name: end, type: Timestamp}
      - {name: spans, type: List<port.dock.Span>}
    outcomes:
      #OUTCOME
      - name: left
        moves: port.dock.Ship.leave
        instance: ship_id
        emits: [port.dock.Left]
        payload: {port.dock.Left: {part: input.code}}
        #EFFECT
      - {name: gone, wrong_state: true, error: port.dock.Denied}
views:
  - name: port.dock.Ships
    source: port.dock.Ship
    #VIEW
    fields:
      - {name: ship_id, type: port.dock.ShipId}
      #FIELD
actors:
  - name: port.dock.Pilot
    attributes: [{name: owner, type: String}, {name: since, type: Timestamp}]
    may: [port.dock.Leave, port.dock.Ships]
#TOP
