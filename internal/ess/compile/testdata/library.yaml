format: ess/37
system: lib
version: v2
summary: Lending books.
domain: lib.loan
preconditions:
  - {command: lib.loan.Join, input: {tier: Gold, age: 30}}
types:
  - {name: lib.loan.LoanId, kind: newtype, of: Uuid}
  - {name: lib.loan.MemberId, kind: newtype, of: Uuid}
  - {name: lib.loan.Isbn, kind: newtype, of: String, prefix: "978", invariants: [value.count==13]}
  - {name: lib.loan.Label, kind: newtype, of: String}
  - name: lib.loan.Tier
    kind: enum
    ordered: true
    attributes: [{name: limit, type: Integer}, {name: fee, type: Optional<Decimal>}]
    variants:
      - {name: Basic, wire: basic, attributes: {limit: 3, fee: 1.50}}
      - {name: Gold, attributes: {limit: 10}}
  - name: lib.loan.Note
    kind: struct
    shorthand: text
    undeclared_fields: ignored
    fields: [{name: text, type: String}, {name: page, type: Optional<Integer>, presence: omitted_or_null}]
  - {name: lib.loan.Remark, kind: struct, fields: [{name: note, type: Optional<lib.loan.Note>}]}
  - {name: lib.loan.Source, kind: union, tag: by, variants: {staff: lib.loan.Note, robot: null}}
entities:
  - name: lib.loan.Member
    identity: {name: member_id, type: lib.loan.MemberId}
    fields:
      - {name: tier, type: lib.loan.Tier}
      - {name: fines, type: "Map<lib.loan.Isbn, Decimal>"}
      - {name: nick, type: Optional<String>, presence: null_when_absent}
    provided: true
    lifecycle: {initial: Active, states: [Active], terminal: [Active]}
  - name: lib.loan.Loan
    identity: {name: loan_id, type: lib.loan.LoanId}
    fields:
      - {name: member_id, type: lib.loan.MemberId}
      - {name: days, type: Integer, naming: {wire: d}}
      - {name: most, type: Integer}
      - {name: taken, type: Timestamp}
      - {name: due, type: Timestamp}
      - {name: tags, type: List<String>}
      - {name: note, type: Optional<lib.loan.Note>}
    relations: [{name: member, kind: references, target: lib.loan.Member, cardinality: one, via: member_id}]
    invariants: [days>0, days <= most, {most: {lt: 100}}]
    lifecycle:
      initial: Out
      states: [{name: Out, wire: out}, Back]
      terminal: [Back]
      transitions: [{name: hand_in, from: [Out], to: Back, summary: The book returns.}]
events:
  - {name: lib.loan.Joined, fields: [{name: member_id, type: lib.loan.MemberId}]}
  - name: lib.loan.Changed
    fields:
      - {name: loan_id, type: lib.loan.LoanId}
      - {name: tier, type: Optional<lib.loan.Tier>}
      - {name: was, type: Optional<lib.loan.Loan.State>}
      - {name: source, type: Optional<lib.loan.Source>}
      - {name: isbn, type: Optional<lib.loan.Isbn>}
  - {name: lib.loan.Failed}
errors:
  - {name: lib.loan.Declined, naming: {wire: declined}, summary: Nothing was done., fields: [{name: days, type: Integer}]}
  - {name: lib.loan.Offline}
commands:
  - name: lib.loan.Join
    input: [{name: tier, type: lib.loan.Tier}, {name: age, type: Integer, example: 7}, {name: card, type: String}]
    fixture_inputs: {card: spare-card}
    outcomes:
      - {name: young, when: age < 18, emits: [lib.loan.Failed]}
      - name: joined
        creates: lib.loan.Member
        instance: member_id
        sets: {tier: input.tier}
        emits: [lib.loan.Joined]
        payload: {lib.loan.Joined: {member_id: {generated: true}}}
  - name: lib.loan.Borrow
    input:
      - {name: member_id, type: lib.loan.MemberId}
      - {name: days, type: Optional<Integer>}
      - {name: tier, type: lib.loan.Tier}
      - {name: remark, type: Optional<lib.loan.Remark>}
    refs: ["jira:LIB-2", "jira:LIB-1"]
    outcomes:
      - {name: no-days, when: missing(days), error: lib.loan.Declined}
      - {name: too-long, when: days > 30, error: lib.loan.Declined, payload: {lib.loan.Declined: {days: 30}}}
      - {name: stranger, when_related: {via: input.member_id, exists: false}, error: lib.loan.Declined}
      - name: lent
        creates: lib.loan.Loan
        instance: loan_id
        sets: {tags: [], days: input.days, member_id: input.member_id, note: input.remark.note, most: {expr: "(coalesce(input.days,1))*2"}}
        emits: [lib.loan.Changed]
        payload: {lib.loan.Changed: {loan_id: {generated: true}, tier: {related: {via: input.member_id, field: tier}}}}
  - name: lib.loan.HandIn
    input: [{name: loan_id, type: lib.loan.LoanId}, {name: tag, type: String}, {name: label, type: Optional<lib.loan.Label>}]
    outcomes:
      - {name: foreign, when_subject: {predicate: member_id != caller.member_id}, error: lib.loan.Declined}
      - {name: untagged, when: tag == "", error: lib.loan.Declined}
      - name: returned
        moves: lib.loan.Loan.hand_in
        instance: loan_id
        sets: {tags: {append: input.tag}, most: {increment: "1.50"}, note: {cleared: true}}
        emits: [lib.loan.Changed]
        payload: {lib.loan.Changed: {was: {subject: state}, loan_id: {subject: loan_id}}}
      - {name: not-out, wrong_state: true, error: lib.loan.Declined}
  - name: lib.loan.Sweep
    await_within: PT60S
    outcomes:
      - name: swept
        moves: lib.loan.Loan.hand_in
        instances: {where: due < now}
        emits: [{event: lib.loan.Changed, each: changed, when_state: Out}]
        payload: {lib.loan.Changed: {loan_id: {changed: loan_id}}}
outcome_groups:
  - {name: storage, actor: lib.loan.Reader, except: [lib.loan.Join], outcomes: [{name: offline, external: The store is down., error: lib.loan.Offline}]}
views:
  - name: lib.loan.Outstanding
    source: lib.loan.Loan
    params: [{name: least, type: Integer}]
    filter: [state == Out, days >= param.least]
    order_by: [days desc, loan_id]
    fields:
      - {name: loan_id, type: lib.loan.LoanId}
      - {name: days, type: Integer}
      - {name: left, type: Integer, expr: most-days}
      - {name: tier, type: lib.loan.Tier, field: {related: {via: member_id, field: tier}}}
  - name: lib.loan.Card
    source: lib.loan.Member
    params: [{name: id, type: lib.loan.MemberId}]
    filter: member_id == param.id
    absent: {row: {tier: Basic}}
    fields: [{name: tier, type: lib.loan.Tier}, {name: nick, type: Optional<String>}]
  - name: lib.loan.Totals
    source: lib.loan.Loan
    fields: [{name: span, type: Optional<Duration>, aggregate: {max: {expr: due - taken}, where: days > 1}}]
actors:
  - {name: lib.loan.Reader, attributes: [{name: member_id, type: lib.loan.MemberId}], may: [lib.loan.Join, lib.loan.HandIn, lib.loan.Card, lib.loan.Borrow, lib.loan.Borrow]}
  - {name: lib.loan.Clock, system: true, may: [lib.loan.Sweep]}
components:
  - component: desk
    summary: The front desk.
    owns: {domains: [lib.loan]}
    accepts: {commands: [lib.loan.Join, lib.loan.HandIn], events: [lib.loan.Changed]}
    reached_by: command_line
    cli: {binary: lib, commands: [lib.loan.Join], groups: [{name: loan, commands: [lib.loan.HandIn], views: [lib.loan.Outstanding]}]}
    settings: [{name: token, type: String, secret: true}, {name: label, type: Optional<lib.loan.Label>, value: front}]
bindings:
  - id: again
    when: {event: lib.loan.Changed, where: [defined(event.isbn), event.tier == Gold]}
    invoke: {command: lib.loan.HandIn}
    mapping: {label: event.isbn, tag: event.source.text, loan_id: event.loan_id}
    delivery: at_least_once
    on_failure: {drop: [not-out], retry: {except: [not-out], attempts: 3, final: [lib.loan.Offline]}}
conversions:
  - {from: Optional<lib.loan.Isbn>, to: Optional<lib.loan.Label>, because: An ISBN labels a book.}
  - {from: lib.loan.Label, to: String, because: A label is text.}
  - {from: Integer, to: Decimal, because: Whole numbers are numbers.}
topology:
  workloads:
    desk: {requires: [{queue: loans}, {postgres: loans}]}
