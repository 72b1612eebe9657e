domain: pedal.riders
summary: People who ride, and the cards that they pay with.
naming:
  display: Riders

types:
  - name: pedal.riders.Profile
    kind: struct
    fields:
      - {name: name, type: String}
      - {name: contact, type: pedal.common.Contact}
      - {name: language, type: pedal.common.Language}

  - name: pedal.riders.SuspensionReason
    kind: enum
    variants: [UnpaidCharge, Misuse]

  - name: pedal.riders.CardScheme
    kind: enum
    variants: [Visa, Mastercard]

  - name: pedal.riders.CardToken
    naming:
      summary: The payment provider's stand-in for a card number.
    kind: newtype
    of: String

  - name: pedal.riders.RiderId
    kind: newtype
    of: Uuid

  - name: pedal.riders.CardId
    kind: newtype
    of: Uuid

entities:
  - name: pedal.riders.Rider
    naming:
      summary: A person with an account.
    identity: {name: rider_id, type: pedal.riders.RiderId}
    fields:
      - {name: profile, type: pedal.riders.Profile}
      - {name: age, type: Integer}
    invariants:
      - age >= 14
    relations:
      - {name: cards, kind: owns, target: pedal.riders.Card, cardinality: many, via: rider_id}
    lifecycle:
      initial: Pending
      states: [Pending, Active, Suspended, Closed]
      terminal: [Closed]
      transitions:
        - {name: verify, from: [Pending], to: Active}
        - {name: suspend, from: [Active], to: Suspended}
        - {name: reinstate, from: [Suspended], to: Active}
        - {name: close, from: [Pending, Active], to: Closed}

  - name: pedal.riders.Card
    naming:
      summary: A card on file.
    identity: {name: card_id, type: pedal.riders.CardId}
    fields:
      - {name: rider_id, type: pedal.riders.RiderId}
      - {name: scheme, type: pedal.riders.CardScheme}
      - {name: token, type: pedal.riders.CardToken}
    lifecycle:
      initial: Usable
      states: [Usable, Removed]
      terminal: [Removed]
      transitions:
        - {name: remove, from: [Usable], to: Removed}

commands:
  - name: pedal.riders.RegisterRider
    naming:
      summary: Open an account.
    input:
      - {name: profile, type: pedal.riders.Profile}
      - {name: age, type: Integer}
    outcomes:
      - name: too-young
        when: age < 16
        error: pedal.riders.TooYoung
      - name: registered
        creates: pedal.riders.Rider
        instance: rider_id
        sets:
          profile: input.profile
          age: input.age
        emits: [pedal.riders.RiderRegistered]
        payload:
          pedal.riders.RiderRegistered:
            rider_id: {generated: true}

  - name: pedal.riders.VerifyRider
    naming:
      summary: Confirm that the contact details work.
    input:
      - {name: rider_id, type: pedal.riders.RiderId}
    outcomes:
      - name: verified
        moves: pedal.riders.Rider.verify
        instance: rider_id
        emits: [pedal.riders.RiderVerified]
        payload:
          pedal.riders.RiderVerified:
            rider_id: input.rider_id
      - name: wrong-state
        wrong_state: true
        error: pedal.riders.RiderStateConflict

  - name: pedal.riders.SuspendRider
    naming:
      summary: Stop a rider from starting rides.
    input:
      - {name: rider_id, type: pedal.riders.RiderId}
      - {name: reason, type: pedal.riders.SuspensionReason}
    outcomes:
      - name: suspended
        moves: pedal.riders.Rider.suspend
        instance: rider_id
        emits: [pedal.riders.RiderSuspended]
        payload:
          pedal.riders.RiderSuspended:
            rider_id: input.rider_id
            reason: input.reason
      - name: wrong-state
        wrong_state: true
        error: pedal.riders.RiderStateConflict

  - name: pedal.riders.ReinstateRider
    naming:
      summary: Lift a suspension.
    input:
      - {name: rider_id, type: pedal.riders.RiderId}
    outcomes:
      - name: reinstated
        moves: pedal.riders.Rider.reinstate
        instance: rider_id
        emits: [pedal.riders.RiderReinstated]
        payload:
          pedal.riders.RiderReinstated:
            rider_id: input.rider_id
      - name: wrong-state
        wrong_state: true
        error: pedal.riders.RiderStateConflict

  - name: pedal.riders.CloseAccount
    naming:
      summary: Close an account for good.
    input:
      - {name: rider_id, type: pedal.riders.RiderId}
    outcomes:
      - name: closed
        moves: pedal.riders.Rider.close
        instance: rider_id
        emits: [pedal.riders.AccountClosed]
        payload:
          pedal.riders.AccountClosed:
            rider_id: input.rider_id
      - name: wrong-state
        wrong_state: true
        error: pedal.riders.RiderStateConflict

  - name: pedal.riders.AddCard
    naming:
      summary: Put a card on file.
    input:
      - {name: rider_id, type: pedal.riders.RiderId}
      - {name: scheme, type: pedal.riders.CardScheme}
      - {name: token, type: pedal.riders.CardToken}
    outcomes:
      - name: added
        creates: pedal.riders.Card
        instance: card_id
        sets:
          rider_id: input.rider_id
          scheme: input.scheme
          token: input.token
        emits: [pedal.riders.CardAdded]
        payload:
          pedal.riders.CardAdded:
            card_id: {generated: true}
            rider_id: input.rider_id
      - name: rejected
        external: The payment provider rejects the card.
        error: pedal.riders.CardRejected

  - name: pedal.riders.RemoveCard
    naming:
      summary: Take a card off file.
    input:
      - {name: card_id, type: pedal.riders.CardId}
    outcomes:
      - name: removed
        moves: pedal.riders.Card.remove
        instance: card_id
        emits: [pedal.riders.CardRemoved]
        payload:
          pedal.riders.CardRemoved:
            card_id: input.card_id
      - name: wrong-state
        wrong_state: true
        error: pedal.riders.CardStateConflict

events:
  - name: pedal.riders.RiderRegistered
    fields:
      - {name: rider_id, type: pedal.riders.RiderId}

  - name: pedal.riders.RiderVerified
    fields:
      - {name: rider_id, type: pedal.riders.RiderId}

  - name: pedal.riders.RiderSuspended
    fields:
      - {name: rider_id, type: pedal.riders.RiderId}
      - {name: reason, type: pedal.riders.SuspensionReason}

  - name: pedal.riders.RiderReinstated
    fields:
      - {name: rider_id, type: pedal.riders.RiderId}

  - name: pedal.riders.AccountClosed
    fields:
      - {name: rider_id, type: pedal.riders.RiderId}

  - name: pedal.riders.CardAdded
    fields:
      - {name: card_id, type: pedal.riders.CardId}
      - {name: rider_id, type: pedal.riders.RiderId}

  - name: pedal.riders.CardRemoved
    fields:
      - {name: card_id, type: pedal.riders.CardId}

errors:
  - name: pedal.riders.RiderStateConflict
    summary: The rider is not in a state that allows this.

  - name: pedal.riders.CardStateConflict
    summary: The card is not in a state that allows this.

  - name: pedal.riders.TooYoung
    summary: The rider is below the minimum age.

  - name: pedal.riders.CardRejected
    summary: The payment provider did not accept the card.

views:
  - name: pedal.riders.RiderById
    naming:
      summary: One account, as its owner and support see it.
    source: pedal.riders.Rider
    consistency: read_your_writes
    params:
      - {name: rider_id, type: pedal.riders.RiderId}
    filter: rider_id == param.rider_id
    fields:
      - {name: rider_id, type: pedal.riders.RiderId}
      - {name: state, type: pedal.riders.Rider.State}
      - {name: profile, type: pedal.riders.Profile}
      - {name: age, type: Integer}

  - name: pedal.riders.UsableCards
    naming:
      summary: The cards that can be charged.
    source: pedal.riders.Card
    filter: state == Usable
    fields:
      - {name: card_id, type: pedal.riders.CardId}
      - {name: rider_id, type: pedal.riders.RiderId}
      - {name: scheme, type: pedal.riders.CardScheme}

actors:
  - name: pedal.riders.Member
    naming:
      summary: A person using the app.
    may:
      - pedal.riders.RegisterRider
      - pedal.riders.VerifyRider
      - pedal.riders.CloseAccount
      - pedal.riders.AddCard
      - pedal.riders.RemoveCard
      - pedal.rides.StartRide

  - name: pedal.riders.SupportAgent
    naming:
      summary: Answers riders and corrects their accounts.
    may:
      - pedal.riders.SuspendRider
      - pedal.riders.ReinstateRider
      - pedal.rides.AbandonRide
      - pedal.billing.RefundCharge
