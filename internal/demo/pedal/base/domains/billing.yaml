domain: pedal.billing
summary: Prices, and collecting them.
naming:
  display: Billing

types:
  - name: pedal.billing.Rate
    naming:
      summary: The price of one kind of bike.
    kind: struct
    fields:
      - {name: kind, type: pedal.fleet.BikeKind}
      - {name: unlock, type: pedal.common.Money}
      - {name: per_minute, type: pedal.common.Money}

  - name: pedal.billing.DeclineReason
    kind: enum
    variants: [InsufficientFunds, CardExpired, Fraud]

  - name: pedal.billing.ProviderReference
    kind: newtype
    of: String

  - name: pedal.billing.TariffId
    kind: newtype
    of: Uuid

  - name: pedal.billing.ChargeId
    kind: newtype
    of: Uuid

entities:
  - name: pedal.billing.Tariff
    naming:
      summary: A city's price list.
    identity: {name: tariff_id, type: pedal.billing.TariffId}
    fields:
      - {name: city, type: String}
      - {name: rates, type: List<pedal.billing.Rate>}
    lifecycle:
      initial: Draft
      states: [Draft, InForce, Withdrawn]
      terminal: [Withdrawn]
      transitions:
        - {name: publish, from: [Draft], to: InForce}
        - {name: withdraw, from: [Draft, InForce], to: Withdrawn}

  - name: pedal.billing.Charge
    naming:
      summary: What a rider owes for one ride.
    identity: {name: charge_id, type: pedal.billing.ChargeId}
    fields:
      - {name: rider_id, type: pedal.riders.RiderId}
      - {name: ride_id, type: pedal.rides.RideId}
      - {name: total, type: pedal.common.Money}
      - {name: reference, type: Optional<pedal.billing.ProviderReference>}
    invariants:
      - total.amount >= 0
    relations:
      - {name: ride, kind: references, target: pedal.rides.Ride, cardinality: one, via: ride_id}
    lifecycle:
      initial: Due
      states: [Due, Settled, Declined, Refunded]
      terminal: [Refunded]
      transitions:
        - {name: settle, from: [Due, Declined], to: Settled}
        - {name: decline, from: [Due], to: Declined}
        - {name: refund, from: [Settled], to: Refunded}

commands:
  - name: pedal.billing.DraftTariff
    naming:
      summary: Propose a price list.
    input:
      - {name: city, type: String}
      - {name: rates, type: List<pedal.billing.Rate>}
    outcomes:
      - name: drafted
        creates: pedal.billing.Tariff
        instance: tariff_id
        sets:
          city: input.city
          rates: input.rates
        emits: [pedal.billing.TariffDrafted]
        payload:
          pedal.billing.TariffDrafted:
            tariff_id: {generated: true}

  - name: pedal.billing.PublishTariff
    naming:
      summary: Put a price list in force.
    input:
      - {name: tariff_id, type: pedal.billing.TariffId}
    outcomes:
      - name: published
        moves: pedal.billing.Tariff.publish
        instance: tariff_id
        emits: [pedal.billing.TariffPublished]
        payload:
          pedal.billing.TariffPublished:
            tariff_id: input.tariff_id
      - name: wrong-state
        wrong_state: true
        error: pedal.billing.TariffStateConflict

  - name: pedal.billing.WithdrawTariff
    naming:
      summary: Stop using a price list.
    input:
      - {name: tariff_id, type: pedal.billing.TariffId}
    outcomes:
      - name: withdrawn
        moves: pedal.billing.Tariff.withdraw
        instance: tariff_id
        emits: [pedal.billing.TariffWithdrawn]
        payload:
          pedal.billing.TariffWithdrawn:
            tariff_id: input.tariff_id
      - name: wrong-state
        wrong_state: true
        error: pedal.billing.TariffStateConflict

  - name: pedal.billing.RaiseCharge
    naming:
      summary: Bill a rider.
    input:
      - {name: rider_id, type: pedal.riders.RiderId}
      - {name: ride_id, type: pedal.rides.RideId}
      - {name: total, type: pedal.common.Money}
    outcomes:
      - name: raised
        creates: pedal.billing.Charge
        instance: charge_id
        sets:
          rider_id: input.rider_id
          ride_id: input.ride_id
          total: input.total
        emits: [pedal.billing.ChargeRaised]
        payload:
          pedal.billing.ChargeRaised:
            charge_id: {generated: true}
            rider_id: input.rider_id
            total: input.total
      - name: provider-down
        external: The payment provider times out.
        error: pedal.billing.ProviderUnavailable

  - name: pedal.billing.SettleCharge
    naming:
      summary: Record a payment.
    input:
      - {name: charge_id, type: pedal.billing.ChargeId}
      - {name: reference, type: pedal.billing.ProviderReference}
    outcomes:
      - name: settled
        moves: pedal.billing.Charge.settle
        instance: charge_id
        sets:
          reference: input.reference
        emits: [pedal.billing.ChargeSettled]
        payload:
          pedal.billing.ChargeSettled:
            charge_id: input.charge_id
            rider_id: {subject: rider_id}
            total: {subject: total}
      - name: wrong-state
        wrong_state: true
        error: pedal.billing.ChargeStateConflict

  - name: pedal.billing.DeclineCharge
    naming:
      summary: Record a failed payment.
    input:
      - {name: charge_id, type: pedal.billing.ChargeId}
      - {name: reason, type: pedal.billing.DeclineReason}
    outcomes:
      - name: declined
        moves: pedal.billing.Charge.decline
        instance: charge_id
        emits: [pedal.billing.ChargeDeclined]
        payload:
          pedal.billing.ChargeDeclined:
            charge_id: input.charge_id
            rider_id: {subject: rider_id}
            reason: input.reason
      - name: wrong-state
        wrong_state: true
        error: pedal.billing.ChargeStateConflict

  - name: pedal.billing.RefundCharge
    naming:
      summary: Pay a charge back.
    input:
      - {name: charge_id, type: pedal.billing.ChargeId}
    outcomes:
      - name: refunded
        moves: pedal.billing.Charge.refund
        instance: charge_id
        emits: [pedal.billing.ChargeRefunded]
        payload:
          pedal.billing.ChargeRefunded:
            charge_id: input.charge_id
            rider_id: {subject: rider_id}
            total: {subject: total}
      - name: wrong-state
        wrong_state: true
        error: pedal.billing.ChargeStateConflict

events:
  - name: pedal.billing.TariffDrafted
    fields:
      - {name: tariff_id, type: pedal.billing.TariffId}

  - name: pedal.billing.TariffPublished
    fields:
      - {name: tariff_id, type: pedal.billing.TariffId}

  - name: pedal.billing.TariffWithdrawn
    fields:
      - {name: tariff_id, type: pedal.billing.TariffId}

  - name: pedal.billing.ChargeRaised
    fields:
      - {name: charge_id, type: pedal.billing.ChargeId}
      - {name: rider_id, type: pedal.riders.RiderId}
      - {name: total, type: pedal.common.Money}

  - name: pedal.billing.ChargeSettled
    fields:
      - {name: charge_id, type: pedal.billing.ChargeId}
      - {name: rider_id, type: pedal.riders.RiderId}
      - {name: total, type: pedal.common.Money}

  - name: pedal.billing.ChargeDeclined
    fields:
      - {name: charge_id, type: pedal.billing.ChargeId}
      - {name: rider_id, type: pedal.riders.RiderId}
      - {name: reason, type: pedal.billing.DeclineReason}

  - name: pedal.billing.ChargeRefunded
    fields:
      - {name: charge_id, type: pedal.billing.ChargeId}
      - {name: rider_id, type: pedal.riders.RiderId}
      - {name: total, type: pedal.common.Money}

errors:
  - name: pedal.billing.TariffStateConflict
    summary: The tariff is not in a state that allows this.

  - name: pedal.billing.ChargeStateConflict
    summary: The charge is not in a state that allows this.

  - name: pedal.billing.AmountOutOfRange
    summary: The amount is not one that a ride can cost.

  - name: pedal.billing.ProviderUnavailable
    summary: The payment provider did not answer.

views:
  - name: pedal.billing.TariffsInForce
    naming:
      summary: The prices that the app shows.
    source: pedal.billing.Tariff
    filter: state == InForce
    fields:
      - {name: tariff_id, type: pedal.billing.TariffId}
      - {name: city, type: String}
      - {name: rates, type: List<pedal.billing.Rate>}

  - name: pedal.billing.ChargeById
    naming:
      summary: One charge, for a receipt.
    source: pedal.billing.Charge
    consistency: read_your_writes
    params:
      - {name: charge_id, type: pedal.billing.ChargeId}
    filter: charge_id == param.charge_id
    fields:
      - {name: charge_id, type: pedal.billing.ChargeId}
      - {name: state, type: pedal.billing.Charge.State}
      - {name: total, type: pedal.common.Money}

  - name: pedal.billing.DeclinedCharges
    naming:
      summary: Money to chase.
    source: pedal.billing.Charge
    filter: state == Declined
    fields:
      - {name: charge_id, type: pedal.billing.ChargeId}
      - {name: rider_id, type: pedal.riders.RiderId}
      - {name: total, type: pedal.common.Money}

actors:
  - name: pedal.billing.Accountant
    naming:
      summary: Sets prices and answers for the books.
    may:
      - pedal.billing.DraftTariff
      - pedal.billing.PublishTariff
      - pedal.billing.WithdrawTariff
      - pedal.billing.RaiseCharge
      - pedal.billing.RefundCharge

  - name: pedal.billing.PaymentGateway
    naming:
      summary: The payment provider, calling back.
    may:
      - pedal.billing.SettleCharge
      - pedal.billing.DeclineCharge
