domain: lib.loan
types:
  - {name: lib.loan.LoanId, kind: newtype, of: Uuid}
  - name: lib.loan.Medium
    kind: enum
    variants:
      - Paper
      - Audio
      - Film
  - name: lib.loan.Item
    kind: struct
    fields:
      - {name: media, type: List<lib.loan.Medium>}
  - {name: lib.loan.Channel, kind: enum, variants: [Counter, Phone]}
  - {name: lib.loan.Fault, kind: enum, variants: [Short, Long]}
  - {name: lib.loan.Branch, kind: enum, variants: [North, South]}
  - {name: lib.loan.Spare, kind: enum, variants: [One, Two]}
entities:
  - name: lib.loan.Loan
    identity: {name: loan_id, type: lib.loan.LoanId}
    fields:
      - {name: days, type: Integer}
      - {name: item, type: lib.loan.Item}
    invariants: [days > 0]
    lifecycle:
      initial: Out
      states: [Out, Back]
      terminal: [Back]
      transitions:
        - {name: hand_in, from: [Out], to: Back}
events:
  - name: lib.loan.Lent
    fields:
      - {name: loan_id, type: lib.loan.LoanId}
  - name: lib.loan.Returned
    fields: [{name: loan_id, type: lib.loan.LoanId}]
  - name: lib.loan.Thanked
errors:
  - name: lib.loan.Declined
    summary: Nothing was done.
    fields: [{name: fault, type: Optional<lib.loan.Fault>}, {name: asked, type: Optional<Integer>}]
commands:
  - name: lib.loan.Borrow
    input:
      - {name: days, type: Integer}
      - {name: item, type: lib.loan.Item}
      - {name: channel, type: lib.loan.Channel}
    outcomes:
      - name: too-short
        when: days < 1
        error: lib.loan.Declined
      - name: lent
        creates: lib.loan.Loan
        instance: loan_id
        sets: {days: input.days, item: input.item}
        emits: [lib.loan.Lent]
        payload: {lib.loan.Lent: {loan_id: {generated: true}}}
  - name: lib.loan.HandIn
    input: [{name: loan_id, type: lib.loan.LoanId}]
    outcomes:
      - name: returned
        moves: lib.loan.Loan.hand_in
        instance: loan_id
        emits: [lib.loan.Returned]
        payload: {lib.loan.Returned: {loan_id: input.loan_id}}
      - {name: not-out, wrong_state: true, error: lib.loan.Declined}
  - name: lib.loan.Thank
    input:
      - {name: loan_id, type: lib.loan.LoanId}
    outcomes:
      - {name: thanked, emits: [lib.loan.Thanked]}
views:
  - name: lib.loan.Outstanding
    source: lib.loan.Loan
    filter: state == Out
    fields:
      - {name: loan_id, type: lib.loan.LoanId}
      - {name: state, type: lib.loan.Loan.State}
actors:
  - name: lib.loan.Member
    may:
      - lib.loan.Borrow
      - lib.loan.HandIn
  - name: lib.loan.Clerk
    attributes: [{name: branch, type: lib.loan.Branch}]
    may: [lib.loan.HandIn, lib.loan.Thank]
