# Grants of served commands and views, a one-time response, an aggregate, and the clock.
format: ess/23
system: door
domain: door.keys
types:
  - {name: door.keys.KeyId, kind: newtype, of: Uuid}
entities:
  - name: door.keys.Key
    identity: {name: key_id, type: door.keys.KeyId}
    lifecycle: {initial: Cut, states: [Cut], terminal: [Cut]}
events:
  - {name: door.keys.Issued, fields: [{name: key_id, type: door.keys.KeyId}]}
  - {name: door.keys.Rang}
errors:
  - {name: door.keys.Past}
commands:
  - name: door.keys.Issue
    response: [{name: secret, type: String}]
    outcomes:
      - name: issued
        creates: door.keys.Key
        instance: key_id
        returns: true
        one_time_response: [secret]
        emits: [door.keys.Issued]
        payload: {door.keys.Issued: {key_id: {generated: true}}}
  - name: door.keys.Ring
    input: [{name: at, type: Timestamp}]
    outcomes:
      - {name: past, when: at < now - 5m, error: door.keys.Past}
      - {name: rung, emits: [door.keys.Rang]}
  - name: door.keys.Force
    outcomes: [{name: forced, emits: [door.keys.Rang]}]
views:
  - name: door.keys.Count
    source: door.keys.Key
    fields: [{name: keys, type: Integer, aggregate: {count: {}}}]
actors:
  - {name: door.keys.Admin, may: [door.keys.Issue, door.keys.Count]}
  - {name: door.keys.Guest, may: [door.keys.Ring]}
components:
  - component: door-api
    reached_by: network
    owns: {domains: [door.keys]}
    accepts: {commands: [door.keys.Issue, door.keys.Ring, door.keys.Force]}
    publishes: {events: [door.keys.Issued, door.keys.Rang]}
