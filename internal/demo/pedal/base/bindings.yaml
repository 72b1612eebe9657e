bindings:
  - id: release-bike
    summary: A ride unlocks its bike.
    when: {event: pedal.rides.RideStarted}
    invoke: {command: pedal.fleet.CheckOutBike}
    mapping:
      bike_id: event.bike_id
    delivery: at_least_once
    on_failure: retry

  - id: dock-returned-bike
    summary: A finished ride leaves its bike at the destination.
    when: {event: pedal.rides.RideFinished}
    invoke: {command: pedal.fleet.DockBike}
    mapping:
      bike_id: event.bike_id
      station_id: event.destination
    delivery: at_least_once
    on_failure: retry

  - id: charge-finished-ride
    summary: Every finished ride is billed.
    when: {event: pedal.rides.RideFinished}
    invoke: {command: pedal.billing.RaiseCharge}
    mapping:
      rider_id: event.rider_id
      ride_id: event.ride_id
      total: event.total
    delivery: at_least_once
    on_failure: retry

  - id: queue-repair
    summary: A withdrawn bike joins the repair queue.
    when: {event: pedal.fleet.BikeWithdrawn}
    invoke: {command: pedal.workshop.OpenWorkOrder}
    mapping:
      bike_id: event.bike_id
      fault: event.fault
    delivery: at_least_once
    on_failure: retry

  - id: restore-repaired-bike
    summary: A repaired bike goes back into service.
    when: {event: pedal.workshop.RepairCompleted}
    invoke: {command: pedal.fleet.RestoreBike}
    mapping:
      bike_id: event.bike_id
    delivery: at_least_once
    on_failure: retry

  - id: welcome-rider
    summary: Greet a new rider.
    when: {event: pedal.riders.RiderRegistered}
    invoke: {command: pedal.messages.SendMessage}
    mapping:
      recipient: event.rider_id
      template: Welcome
    delivery: at_least_once
    on_failure: drop

  - id: send-receipt
    summary: A payment gets a receipt.
    when: {event: pedal.billing.ChargeSettled}
    invoke: {command: pedal.messages.SendMessage}
    mapping:
      recipient: event.rider_id
      template: Receipt
    delivery: at_least_once
    on_failure: {escalate: {emits: pedal.messages.MessageEscalated}}

conversions:
  - from: pedal.riders.RiderId
    to: pedal.messages.Recipient
    because: Messages go to riders, and the messenger does not need to know what a rider is.
