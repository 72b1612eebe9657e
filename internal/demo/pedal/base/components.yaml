components:
  - component: rider-service
    summary: Keeps accounts and cards.
    reached_by: network
    owns:
      domains: [pedal.riders]
    accepts:
      commands:
        - pedal.riders.RegisterRider
        - pedal.riders.VerifyRider
        - pedal.riders.SuspendRider
        - pedal.riders.ReinstateRider
        - pedal.riders.CloseAccount
        - pedal.riders.AddCard
        - pedal.riders.RemoveCard
    publishes:
      events:
        - pedal.riders.RiderRegistered
        - pedal.riders.RiderVerified
        - pedal.riders.RiderSuspended
        - pedal.riders.RiderReinstated
        - pedal.riders.AccountClosed
        - pedal.riders.CardAdded
        - pedal.riders.CardRemoved

  - component: fleet-service
    summary: Knows where every bike is.
    reached_by: network
    owns:
      domains: [pedal.fleet]
    accepts:
      commands:
        - pedal.fleet.OpenStation
        - pedal.fleet.PauseStation
        - pedal.fleet.ReopenStation
        - pedal.fleet.DismantleStation
        - pedal.fleet.CommissionBike
        - pedal.fleet.CheckOutBike
        - pedal.fleet.DockBike
        - pedal.fleet.WithdrawBike
        - pedal.fleet.RestoreBike
        - pedal.fleet.ScrapBike
    publishes:
      events:
        - pedal.fleet.StationOpened
        - pedal.fleet.StationPaused
        - pedal.fleet.StationReopened
        - pedal.fleet.StationDismantled
        - pedal.fleet.BikeCommissioned
        - pedal.fleet.BikeCheckedOut
        - pedal.fleet.BikeDocked
        - pedal.fleet.BikeWithdrawn
        - pedal.fleet.BikeRestored
        - pedal.fleet.BikeScrapped

  - component: ride-service
    summary: Follows rides as they happen.
    reached_by: network
    owns:
      domains: [pedal.rides]
    accepts:
      commands:
        - pedal.rides.StartRide
        - pedal.rides.FinishRide
        - pedal.rides.AbandonRide
    publishes:
      events:
        - pedal.rides.RideStarted
        - pedal.rides.RideFinished
        - pedal.rides.RideAbandoned

  - component: billing-service
    summary: Prices rides and collects payment.
    reached_by: network
    owns:
      domains: [pedal.billing]
    accepts:
      commands:
        - pedal.billing.DraftTariff
        - pedal.billing.PublishTariff
        - pedal.billing.WithdrawTariff
        - pedal.billing.RaiseCharge
        - pedal.billing.SettleCharge
        - pedal.billing.DeclineCharge
        - pedal.billing.RefundCharge
    publishes:
      events:
        - pedal.billing.TariffDrafted
        - pedal.billing.TariffPublished
        - pedal.billing.TariffWithdrawn
        - pedal.billing.ChargeRaised
        - pedal.billing.ChargeSettled
        - pedal.billing.ChargeDeclined
        - pedal.billing.ChargeRefunded

  - component: workshop-app
    summary: The tablet at each bench.
    owns:
      domains: [pedal.workshop]
    accepts:
      commands:
        - pedal.workshop.OpenWorkOrder
        - pedal.workshop.StartRepair
        - pedal.workshop.CompleteRepair
    publishes:
      events:
        - pedal.workshop.WorkOrderOpened
        - pedal.workshop.RepairStarted
        - pedal.workshop.RepairCompleted

  - component: messenger
    summary: Sends email and text messages.
    owns:
      domains: [pedal.messages]
    accepts:
      commands:
        - pedal.messages.SendMessage
        - pedal.messages.ConfirmDelivery
        - pedal.messages.RecordBounce
    publishes:
      events:
        - pedal.messages.MessageSent
        - pedal.messages.MessageDelivered
        - pedal.messages.MessageBounced
        - pedal.messages.MessageEscalated
