# A small system that has each of ESS's 28 relations, and each edge that Ripple adds.
format: ess/41
system: depot
version: v1
domain: depot.yard

types:
  - {name: depot.yard.BayId, kind: newtype, of: Uuid}
  - {name: depot.yard.CrateId, kind: newtype, of: Uuid}
  - {name: depot.yard.PermitId, kind: newtype, of: Uuid}
  - {name: depot.yard.Grams, kind: newtype, of: Integer}
  - {name: depot.yard.Limit, kind: newtype, of: depot.yard.Grams}
  - {name: depot.yard.Shift, kind: enum, variants: [Day, Night]}
  - {name: depot.yard.Region, kind: enum, variants: [North, South]}
  - {name: depot.yard.Channel, kind: newtype, of: String}
  - name: depot.yard.Load
    kind: union
    tag: kind
    variants: {weighed: depot.yard.Grams}
  - name: depot.yard.BayRow
    kind: struct
    fields: [{name: bay_id, type: depot.yard.BayId}]

entities:
  - name: depot.yard.Permit
    identity: {name: permit_id, type: depot.yard.PermitId}
    fields: [{name: holder, type: String}]
    lifecycle: {initial: Valid, states: [Valid], terminal: [Valid]}
  - name: depot.yard.Bay
    identity: {name: bay_id, type: depot.yard.BayId}
    fields: [{name: label, type: String}]
    relations: [{name: crates, kind: owns, target: depot.yard.Crate, cardinality: many, via: bay_id}]
    lifecycle:
      initial: Open
      states: [Open, Shut]
      terminal: [Shut]
      transitions: [{name: shut, from: [Open], to: Shut}]
  - name: depot.yard.Crate
    identity: {name: crate_id, type: depot.yard.CrateId}
    fields:
      - {name: bay_id, type: depot.yard.BayId}
      - {name: permit_id, type: depot.yard.PermitId}
    lifecycle:
      initial: Stored
      states: [Stored, Gone]
      terminal: [Gone]
      transitions: [{name: clear, from: [Stored], to: Gone}]

commands:
  - name: depot.yard.OpenBay
    input: [{name: label, type: String}]
    outcomes:
      - name: opened
        creates: depot.yard.Bay
        instance: bay_id
        sets: {label: input.label}
        emits: [depot.yard.BayOpened]
        payload: {depot.yard.BayOpened: {bay_id: {generated: true}}}
  - name: depot.yard.ShutBay
    input: [{name: bay_id, type: depot.yard.BayId}]
    response: [{name: load, type: depot.yard.Load}]
    outcomes:
      - name: shut
        moves: depot.yard.Bay.shut
        instance: bay_id
        returns: true
        emits: [depot.yard.BayShut]
        payload: {depot.yard.BayShut: {bay_id: input.bay_id}}
        affects:
          - {entity: depot.yard.Crate, where: bay_id == input.bay_id, moves: depot.yard.Crate.clear}
      - {name: again, when_subject_state: Shut, replays: shut}
  - name: depot.yard.CheckPermit
    input: [{name: permit_id, type: depot.yard.PermitId}]
    outcomes:
      - name: unknown
        when_related: {via: input.permit_id, exists: false}
        error: depot.yard.NoPermit
      - {name: checked, emits: [depot.yard.Checked]}
  - name: depot.yard.Sweep
    outcomes:
      - name: busy
        when_related:
          entity: depot.yard.Bay
          where: {exists: {in: {entity: depot.yard.Permit}, as: permit, that: permit.holder == label}}
          exists: true
        error: depot.yard.NoPermit
      - name: swept
        moves: depot.yard.Crate.clear
        instances: {where: state == Stored}
        emits: [depot.yard.Checked]

events:
  - {name: depot.yard.BayOpened, fields: [{name: bay_id, type: depot.yard.BayId}]}
  - {name: depot.yard.BayShut, fields: [{name: bay_id, type: depot.yard.BayId}]}
  - {name: depot.yard.Checked}
  - {name: depot.yard.Stuck}

errors:
  - {name: depot.yard.NoPermit}

views:
  - name: depot.yard.Bays
    source: depot.yard.Bay
    shape: depot.yard.BayRow
    params: [{name: bay_id, type: depot.yard.BayId}]
    filter: bay_id == param.bay_id
  - name: depot.yard.Crates
    source: depot.yard.Crate
    fields:
      - {name: holder, type: String, field: {related: {via: permit_id, field: holder}}}

actors:
  - name: depot.yard.Keeper
    may: [depot.yard.OpenBay, depot.yard.Sweep, depot.yard.Bays]
    attributes: [{name: shift, type: depot.yard.Shift}]
  - name: depot.yard.Guard
    may: [depot.yard.ShutBay]
    supervises: depot.yard.Keeper

components:
  - name: yard
    owns: {domains: [depot.yard]}
    accepts: {commands: [depot.yard.OpenBay]}
    publishes: {events: [depot.yard.BayOpened]}
    reached_by: network
    settings: [{name: region, type: depot.yard.Region}]
  - name: scheduler
    publishes: {events: [depot.yard.BayOpened]}
    steps: [{form: level, view: depot.yard.Bays, command: depot.yard.Sweep, actor: depot.yard.Keeper}]

bindings:
  - name: shut-at-once
    when:
      event: depot.yard.BayOpened
      context_authority: broker
      context_fields: [{name: channel, type: depot.yard.Channel}]
    invoke: {command: depot.yard.ShutBay}
    mapping: {bay_id: event.bay_id}
    delivery: at_least_once
    on_failure: {escalate: {emits: depot.yard.Stuck}}
  - name: sweep-nightly
    when:
      periodic:
        every: PT3600S
        anchor: host_activation
        first: after_period
        cadence: fixed_rate
        overlap: serial_per_instance
        missed: one_pending_drop_excess
        lifetime: host_instance
        cancellation: stop_acknowledged
        host:
          owner: yard
          authority: clock
          eligibility: host_boolean
          context_fields: [{name: shift, type: depot.yard.Shift}]
          read_fields: []
    invoke: {command: depot.yard.Sweep}
    delivery: at_most_once
    on_failure: drop
