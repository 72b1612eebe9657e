format: ess/23
system: pedal
version: v1
summary: A city bike-sharing service, from signing up to paying for a ride.

domains:
  - pedal.common
  - pedal.riders
  - pedal.fleet
  - pedal.rides
  - pedal.billing
  - pedal.workshop
  - pedal.messages

topology:
  workloads:
    rider-service:
      replicas: {min: 2}
      requires:
        - postgres: riders
    fleet-service:
      replicas: {min: 2}
      requires:
        - postgres: fleet
    ride-service:
      replicas: {min: 3}
      requires:
        - postgres: rides
    billing-service:
      replicas: {min: 2}
      requires:
        - postgres: billing
    workshop-app:
      replicas: {min: 1}
      requires:
        - sqlite: work-orders
    messenger:
      replicas: {min: 1}
      requires:
        - queue: outbound-messages
