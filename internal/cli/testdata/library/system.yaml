format: ess/22
system: lib
version: v1
summary: Lends books.
components:
  - name: desk
    summary: The front desk.
    owns: {domains: [lib.loan]}
    accepts: {commands: [lib.loan.Borrow, lib.loan.HandIn, lib.loan.Thank]}
    publishes: {events: [lib.loan.Lent, lib.loan.Returned, lib.loan.Thanked]}
bindings:
  - name: thank-on-return
    when: {event: lib.loan.Returned}
    invoke: {command: lib.loan.Thank}
    mapping: {loan_id: event.loan_id}
    delivery: at_least_once
    on_failure: retry
topology:
  workloads:
    desk:
      replicas: {min: 1}
      requires:
        - postgres: loans
