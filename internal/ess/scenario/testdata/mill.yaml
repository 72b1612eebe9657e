# Guards on states and on stored fields, and a refusal of the input beside a subject.
format: ess/25
system: mill
domain: mill.floor
types:
  - {name: mill.floor.WheelId, kind: newtype, of: Uuid}
entities:
  - name: mill.floor.Wheel
    identity: {name: wheel_id, type: mill.floor.WheelId}
    fields: [{name: wear, type: Integer}]
    lifecycle:
      initial: Still
      states: [Still, Turning, Broken]
      terminal: [Broken]
      transitions:
        - {name: start, from: [Still], to: Turning}
        - {name: break, from: [Turning], to: Broken}
events:
  - {name: mill.floor.Hung, fields: [{name: wheel_id, type: mill.floor.WheelId}]}
  - {name: mill.floor.Done}
errors:
  - {name: mill.floor.NoWheel}
  - {name: mill.floor.Unfit}
  - {name: mill.floor.TooFast}
commands:
  - name: mill.floor.Hang
    outcomes:
      - name: hung
        creates: mill.floor.Wheel
        instance: wheel_id
        emits: [mill.floor.Hung]
        payload: {mill.floor.Hung: {wheel_id: {generated: true}}}
  - name: mill.floor.Start
    input: [{name: wheel_id, type: mill.floor.WheelId}]
    outcomes: [{name: started, moves: mill.floor.Wheel.start, instance: wheel_id, emits: [mill.floor.Done]}]
  - name: mill.floor.Race
    input: [{name: wheel_id, type: mill.floor.WheelId}, {name: speed, type: Integer}]
    outcomes:
      - {name: too-fast, when: speed > 9, error: mill.floor.TooFast}
      - {name: broke, moves: mill.floor.Wheel.break, instance: wheel_id, emits: [mill.floor.Done]}
  - name: mill.floor.Gauge
    input: [{name: wheel_id, type: mill.floor.WheelId}, {name: wear, type: Integer}]
    outcomes: [{name: gauged, updates: mill.floor.Wheel, instance: wheel_id, sets: {wear: input.wear}, emits: [mill.floor.Done]}]
  - name: mill.floor.Admire
    input: [{name: wheel_id, type: mill.floor.WheelId}]
    outcomes: [{name: admired, updates: mill.floor.Wheel, instance: wheel_id, emits: [mill.floor.Done]}]
  - name: mill.floor.Grind
    input: [{name: wheel_id, type: mill.floor.WheelId}]
    outcomes:
      - {name: no-wheel, when_related: {via: input.wheel_id, exists: false}, error: mill.floor.NoWheel}
      - {name: broken, when_related: {via: input.wheel_id, predicate: state == Broken}, error: mill.floor.Unfit}
      - {name: ground, emits: [mill.floor.Done]}
  - name: mill.floor.Sell
    input: [{name: wheel_id, type: mill.floor.WheelId}]
    outcomes:
      - {name: no-wheel, when_related: {via: input.wheel_id, exists: false}, error: mill.floor.NoWheel}
      - {name: worn, when_related: {via: input.wheel_id, predicate: wear > 3}, error: mill.floor.Unfit}
      - {name: sold, emits: [mill.floor.Done]}
views:
  - {name: mill.floor.Wheels, source: mill.floor.Wheel, fields: [{name: wheel_id, type: mill.floor.WheelId}]}
