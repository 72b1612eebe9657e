domain: pedal.rides
summary: A ride, from one dock to another.
naming:
  display: Rides

types:
  - name: pedal.rides.Fare
    naming:
      summary: What a ride cost, by part.
    kind: struct
    fields:
      - {name: unlock, type: pedal.common.Money}
      - {name: time, type: pedal.common.Money}

  - name: pedal.rides.RideId
    kind: newtype
    of: Uuid

entities:
  - name: pedal.rides.Ride
    naming:
      summary: One trip by one rider.
    identity: {name: ride_id, type: pedal.rides.RideId}
    fields:
      - {name: rider_id, type: pedal.riders.RiderId}
      - {name: bike_id, type: pedal.fleet.BikeId}
      - {name: origin, type: pedal.fleet.StationId}
      - {name: destination, type: Optional<pedal.fleet.StationId>}
      - {name: minutes, type: Optional<Integer>}
      - {name: fare, type: Optional<pedal.rides.Fare>}
    relations:
      - {name: rider, kind: references, target: pedal.riders.Rider, cardinality: one, via: rider_id}
      - {name: bike, kind: references, target: pedal.fleet.Bike, cardinality: one, via: bike_id}
    lifecycle:
      initial: Underway
      states: [Underway, Finished, Abandoned]
      terminal: [Finished, Abandoned]
      transitions:
        - {name: finish, from: [Underway], to: Finished}
        - {name: abandon, from: [Underway], to: Abandoned}

commands:
  - name: pedal.rides.StartRide
    naming:
      summary: Take a bike.
    input:
      - {name: rider_id, type: pedal.riders.RiderId}
      - {name: bike_id, type: pedal.fleet.BikeId}
      - {name: origin, type: pedal.fleet.StationId}
    outcomes:
      - name: started
        creates: pedal.rides.Ride
        instance: ride_id
        sets:
          rider_id: input.rider_id
          bike_id: input.bike_id
          origin: input.origin
        emits: [pedal.rides.RideStarted]
        payload:
          pedal.rides.RideStarted:
            ride_id: {generated: true}
            rider_id: input.rider_id
            bike_id: input.bike_id
      - name: station-offline
        external: The station does not answer.
        error: pedal.rides.NoBikeReleased

  - name: pedal.rides.FinishRide
    naming:
      summary: Return the bike and price the ride.
    input:
      - {name: ride_id, type: pedal.rides.RideId}
      - {name: destination, type: pedal.fleet.StationId}
      - {name: minutes, type: Integer}
      - {name: fare, type: pedal.rides.Fare}
      - {name: total, type: pedal.common.Money}
    outcomes:
      - name: negative-duration
        when: minutes < 0
        error: pedal.rides.ImplausibleDuration
      - name: finished
        moves: pedal.rides.Ride.finish
        instance: ride_id
        sets:
          destination: input.destination
          minutes: input.minutes
          fare: input.fare
        emits: [pedal.rides.RideFinished]
        payload:
          pedal.rides.RideFinished:
            ride_id: input.ride_id
            rider_id: {subject: rider_id}
            bike_id: {subject: bike_id}
            destination: input.destination
            total: input.total
      - name: wrong-state
        wrong_state: true
        error: pedal.rides.RideStateConflict

  - name: pedal.rides.AbandonRide
    naming:
      summary: End a ride whose bike never came back.
    input:
      - {name: ride_id, type: pedal.rides.RideId}
      - {name: last_seen, type: pedal.common.Coordinates}
    outcomes:
      - name: abandoned
        moves: pedal.rides.Ride.abandon
        instance: ride_id
        emits: [pedal.rides.RideAbandoned]
        payload:
          pedal.rides.RideAbandoned:
            ride_id: input.ride_id
            rider_id: {subject: rider_id}
            bike_id: {subject: bike_id}
      - name: wrong-state
        wrong_state: true
        error: pedal.rides.RideStateConflict

events:
  - name: pedal.rides.RideStarted
    fields:
      - {name: ride_id, type: pedal.rides.RideId}
      - {name: rider_id, type: pedal.riders.RiderId}
      - {name: bike_id, type: pedal.fleet.BikeId}

  - name: pedal.rides.RideFinished
    fields:
      - {name: ride_id, type: pedal.rides.RideId}
      - {name: rider_id, type: pedal.riders.RiderId}
      - {name: bike_id, type: pedal.fleet.BikeId}
      - {name: destination, type: pedal.fleet.StationId}
      - {name: total, type: pedal.common.Money}

  - name: pedal.rides.RideAbandoned
    fields:
      - {name: ride_id, type: pedal.rides.RideId}
      - {name: rider_id, type: pedal.riders.RiderId}
      - {name: bike_id, type: pedal.fleet.BikeId}

errors:
  - name: pedal.rides.RideStateConflict
    summary: The ride is not in a state that allows this.

  - name: pedal.rides.NoBikeReleased
    summary: The station could not release a bike.

  - name: pedal.rides.ImplausibleDuration
    summary: No ride lasts that long.

views:
  - name: pedal.rides.RidesUnderway
    naming:
      summary: Bikes that are out now.
    source: pedal.rides.Ride
    consistency: read_your_writes
    filter: state == Underway
    fields:
      - {name: ride_id, type: pedal.rides.RideId}
      - {name: rider_id, type: pedal.riders.RiderId}
      - {name: bike_id, type: pedal.fleet.BikeId}
      - {name: origin, type: pedal.fleet.StationId}

  - name: pedal.rides.RideHistory
    naming:
      summary: One rider's trips.
    source: pedal.rides.Ride
    params:
      - {name: rider_id, type: pedal.riders.RiderId}
    filter: rider_id == param.rider_id
    fields:
      - {name: ride_id, type: pedal.rides.RideId}
      - {name: rider_id, type: pedal.riders.RiderId}
      - {name: state, type: pedal.rides.Ride.State}
      - {name: minutes, type: Optional<Integer>}
      - {name: fare, type: Optional<pedal.rides.Fare>}
