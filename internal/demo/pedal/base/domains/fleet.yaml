domain: pedal.fleet
summary: Stations, and the bikes that move between them.
naming:
  display: Fleet

types:
  - name: pedal.fleet.BikeKind
    kind: enum
    variants: [Classic, Electric, Tandem]

  - name: pedal.fleet.FrameNumber
    naming:
      summary: The number stamped on the frame.
    kind: newtype
    of: String

  - name: pedal.fleet.Fault
    kind: enum
    variants: [Brakes, Tyre, Lights, Battery]

  - name: pedal.fleet.BikeModel
    kind: struct
    fields:
      - {name: kind, type: pedal.fleet.BikeKind}
      - {name: maker, type: String}
      - {name: gears, type: Integer}

  - name: pedal.fleet.StationId
    kind: newtype
    of: Uuid

  - name: pedal.fleet.BikeId
    kind: newtype
    of: Uuid

entities:
  - name: pedal.fleet.Station
    naming:
      summary: A row of docks.
    identity: {name: station_id, type: pedal.fleet.StationId}
    fields:
      - {name: name, type: String}
      - {name: location, type: pedal.common.Location}
      - {name: docks, type: Integer}
    invariants:
      - docks > 0
    lifecycle:
      initial: Open
      states: [Open, Paused, Dismantled]
      terminal: [Dismantled]
      transitions:
        - {name: pause, from: [Open], to: Paused}
        - {name: reopen, from: [Paused], to: Open}
        - {name: dismantle, from: [Paused], to: Dismantled}

  - name: pedal.fleet.Bike
    naming:
      summary: One bike, from delivery to scrapping.
    identity: {name: bike_id, type: pedal.fleet.BikeId}
    fields:
      - {name: frame, type: pedal.fleet.FrameNumber}
      - {name: model, type: pedal.fleet.BikeModel}
      - {name: station_id, type: pedal.fleet.StationId}
      - {name: battery, type: Optional<pedal.common.Percentage>}
    relations:
      - {name: last_station, kind: references, target: pedal.fleet.Station, cardinality: one, via: station_id}
    lifecycle:
      initial: Docked
      states: [Docked, Riding, InRepair, Scrapped]
      terminal: [Scrapped]
      transitions:
        - {name: check_out, from: [Docked], to: Riding}
        - {name: dock, from: [Riding], to: Docked}
        - {name: withdraw, from: [Docked], to: InRepair}
        - {name: restore, from: [InRepair], to: Docked}
        - {name: scrap, from: [InRepair], to: Scrapped}

commands:
  - name: pedal.fleet.OpenStation
    naming:
      summary: Put a new station on the map.
    input:
      - {name: name, type: String}
      - {name: location, type: pedal.common.Location}
      - {name: docks, type: Integer}
    outcomes:
      - name: too-small
        when: docks < 4
        error: pedal.fleet.TooFewDocks
      - name: opened
        creates: pedal.fleet.Station
        instance: station_id
        sets:
          name: input.name
          location: input.location
          docks: input.docks
        emits: [pedal.fleet.StationOpened]
        payload:
          pedal.fleet.StationOpened:
            station_id: {generated: true}
            location: input.location

  - name: pedal.fleet.PauseStation
    naming:
      summary: Close a station for roadworks or an event.
    input:
      - {name: station_id, type: pedal.fleet.StationId}
    outcomes:
      - name: paused
        moves: pedal.fleet.Station.pause
        instance: station_id
        emits: [pedal.fleet.StationPaused]
        payload:
          pedal.fleet.StationPaused:
            station_id: input.station_id
      - name: wrong-state
        wrong_state: true
        error: pedal.fleet.StationStateConflict

  - name: pedal.fleet.ReopenStation
    naming:
      summary: Open a paused station again.
    input:
      - {name: station_id, type: pedal.fleet.StationId}
    outcomes:
      - name: reopened
        moves: pedal.fleet.Station.reopen
        instance: station_id
        emits: [pedal.fleet.StationReopened]
        payload:
          pedal.fleet.StationReopened:
            station_id: input.station_id
      - name: wrong-state
        wrong_state: true
        error: pedal.fleet.StationStateConflict

  - name: pedal.fleet.DismantleStation
    naming:
      summary: Take a station off the map.
    input:
      - {name: station_id, type: pedal.fleet.StationId}
    outcomes:
      - name: dismantled
        moves: pedal.fleet.Station.dismantle
        instance: station_id
        emits: [pedal.fleet.StationDismantled]
        payload:
          pedal.fleet.StationDismantled:
            station_id: input.station_id
      - name: wrong-state
        wrong_state: true
        error: pedal.fleet.StationStateConflict

  - name: pedal.fleet.CommissionBike
    naming:
      summary: Put a new bike into a dock.
    input:
      - {name: frame, type: pedal.fleet.FrameNumber}
      - {name: model, type: pedal.fleet.BikeModel}
      - {name: station_id, type: pedal.fleet.StationId}
    outcomes:
      - name: commissioned
        creates: pedal.fleet.Bike
        instance: bike_id
        sets:
          frame: input.frame
          model: input.model
          station_id: input.station_id
        emits: [pedal.fleet.BikeCommissioned]
        payload:
          pedal.fleet.BikeCommissioned:
            bike_id: {generated: true}
            station_id: input.station_id

  - name: pedal.fleet.CheckOutBike
    naming:
      summary: Release a bike from its dock.
    input:
      - {name: bike_id, type: pedal.fleet.BikeId}
    outcomes:
      - name: released
        moves: pedal.fleet.Bike.check_out
        instance: bike_id
        emits: [pedal.fleet.BikeCheckedOut]
        payload:
          pedal.fleet.BikeCheckedOut:
            bike_id: input.bike_id
      - name: jammed
        external: The lock does not open.
        error: pedal.fleet.LockJammed
      - name: wrong-state
        wrong_state: true
        error: pedal.fleet.BikeStateConflict

  - name: pedal.fleet.DockBike
    naming:
      summary: Lock a bike into a dock.
    input:
      - {name: bike_id, type: pedal.fleet.BikeId}
      - {name: station_id, type: pedal.fleet.StationId}
    outcomes:
      - name: docked
        moves: pedal.fleet.Bike.dock
        instance: bike_id
        sets:
          station_id: input.station_id
        emits: [pedal.fleet.BikeDocked]
        payload:
          pedal.fleet.BikeDocked:
            bike_id: input.bike_id
            station_id: input.station_id
      - name: wrong-state
        wrong_state: true
        error: pedal.fleet.BikeStateConflict

  - name: pedal.fleet.WithdrawBike
    naming:
      summary: Take a faulty bike out of service.
    input:
      - {name: bike_id, type: pedal.fleet.BikeId}
      - {name: fault, type: pedal.fleet.Fault}
    outcomes:
      - name: withdrawn
        moves: pedal.fleet.Bike.withdraw
        instance: bike_id
        emits: [pedal.fleet.BikeWithdrawn]
        payload:
          pedal.fleet.BikeWithdrawn:
            bike_id: input.bike_id
            fault: input.fault
      - name: wrong-state
        wrong_state: true
        error: pedal.fleet.BikeStateConflict

  - name: pedal.fleet.RestoreBike
    naming:
      summary: Return a repaired bike to service.
    input:
      - {name: bike_id, type: pedal.fleet.BikeId}
    outcomes:
      - name: restored
        moves: pedal.fleet.Bike.restore
        instance: bike_id
        emits: [pedal.fleet.BikeRestored]
        payload:
          pedal.fleet.BikeRestored:
            bike_id: input.bike_id
      - name: wrong-state
        wrong_state: true
        error: pedal.fleet.BikeStateConflict

  - name: pedal.fleet.ScrapBike
    naming:
      summary: Write a bike off.
    input:
      - {name: bike_id, type: pedal.fleet.BikeId}
    outcomes:
      - name: scrapped
        moves: pedal.fleet.Bike.scrap
        instance: bike_id
        emits: [pedal.fleet.BikeScrapped]
        payload:
          pedal.fleet.BikeScrapped:
            bike_id: input.bike_id
      - name: wrong-state
        wrong_state: true
        error: pedal.fleet.BikeStateConflict

events:
  - name: pedal.fleet.StationOpened
    fields:
      - {name: station_id, type: pedal.fleet.StationId}
      - {name: location, type: pedal.common.Location}

  - name: pedal.fleet.StationPaused
    fields:
      - {name: station_id, type: pedal.fleet.StationId}

  - name: pedal.fleet.StationReopened
    fields:
      - {name: station_id, type: pedal.fleet.StationId}

  - name: pedal.fleet.StationDismantled
    fields:
      - {name: station_id, type: pedal.fleet.StationId}

  - name: pedal.fleet.BikeCommissioned
    fields:
      - {name: bike_id, type: pedal.fleet.BikeId}
      - {name: station_id, type: pedal.fleet.StationId}

  - name: pedal.fleet.BikeCheckedOut
    fields:
      - {name: bike_id, type: pedal.fleet.BikeId}

  - name: pedal.fleet.BikeDocked
    fields:
      - {name: bike_id, type: pedal.fleet.BikeId}
      - {name: station_id, type: pedal.fleet.StationId}

  - name: pedal.fleet.BikeWithdrawn
    fields:
      - {name: bike_id, type: pedal.fleet.BikeId}
      - {name: fault, type: pedal.fleet.Fault}

  - name: pedal.fleet.BikeRestored
    fields:
      - {name: bike_id, type: pedal.fleet.BikeId}

  - name: pedal.fleet.BikeScrapped
    fields:
      - {name: bike_id, type: pedal.fleet.BikeId}

errors:
  - name: pedal.fleet.StationStateConflict
    summary: The station is not in a state that allows this.

  - name: pedal.fleet.BikeStateConflict
    summary: The bike is not in a state that allows this.

  - name: pedal.fleet.TooFewDocks
    summary: A station of that size is not worth servicing.

  - name: pedal.fleet.LockJammed
    summary: The dock did not release the bike.

views:
  - name: pedal.fleet.StationMap
    naming:
      summary: The stations that the app shows.
    source: pedal.fleet.Station
    filter: state == Open
    fields:
      - {name: station_id, type: pedal.fleet.StationId}
      - {name: name, type: String}
      - {name: location, type: pedal.common.Location}
      - {name: docks, type: Integer}

  - name: pedal.fleet.AvailableBikes
    naming:
      summary: Bikes that can be taken now.
    source: pedal.fleet.Bike
    filter: state == Docked
    fields:
      - {name: bike_id, type: pedal.fleet.BikeId}
      - {name: model, type: pedal.fleet.BikeModel}
      - {name: station_id, type: pedal.fleet.StationId}
      - {name: battery, type: Optional<pedal.common.Percentage>}

actors:
  - name: pedal.fleet.Dispatcher
    naming:
      summary: Runs the stations and moves bikes between them.
    may:
      - pedal.fleet.OpenStation
      - pedal.fleet.PauseStation
      - pedal.fleet.ReopenStation
      - pedal.fleet.DismantleStation
      - pedal.fleet.CommissionBike
      - pedal.fleet.WithdrawBike
      - pedal.fleet.RestoreBike
      - pedal.fleet.ScrapBike

  - name: pedal.fleet.DockController
    naming:
      summary: The lock in a station, reporting by itself.
    may:
      - pedal.fleet.CheckOutBike
      - pedal.fleet.DockBike
      - pedal.rides.FinishRide
