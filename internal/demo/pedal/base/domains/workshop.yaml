domain: pedal.workshop
summary: Repairs.
naming:
  display: Workshop

types:
  - name: pedal.workshop.Part
    kind: struct
    fields:
      - {name: code, type: String}
      - {name: quantity, type: Integer}
    invariants:
      - quantity > 0

  - name: pedal.workshop.Repair
    naming:
      summary: What was done to a bike.
    kind: struct
    fields:
      - {name: notes, type: String}
      - {name: parts, type: List<pedal.workshop.Part>}

  - name: pedal.workshop.WorkOrderId
    kind: newtype
    of: Uuid

entities:
  - name: pedal.workshop.WorkOrder
    naming:
      summary: One fault on one bike.
    identity: {name: work_order_id, type: pedal.workshop.WorkOrderId}
    fields:
      - {name: bike_id, type: pedal.fleet.BikeId}
      - {name: fault, type: pedal.fleet.Fault}
      - {name: repair, type: Optional<pedal.workshop.Repair>}
    relations:
      - {name: bike, kind: references, target: pedal.fleet.Bike, cardinality: one, via: bike_id}
    lifecycle:
      initial: Queued
      states: [Queued, OnBench, Done]
      terminal: [Done]
      transitions:
        - {name: start, from: [Queued], to: OnBench}
        - {name: complete, from: [OnBench], to: Done}

commands:
  - name: pedal.workshop.OpenWorkOrder
    naming:
      summary: Queue a repair.
    input:
      - {name: bike_id, type: pedal.fleet.BikeId}
      - {name: fault, type: pedal.fleet.Fault}
    outcomes:
      - name: queued
        creates: pedal.workshop.WorkOrder
        instance: work_order_id
        sets:
          bike_id: input.bike_id
          fault: input.fault
        emits: [pedal.workshop.WorkOrderOpened]
        payload:
          pedal.workshop.WorkOrderOpened:
            work_order_id: {generated: true}
            bike_id: input.bike_id

  - name: pedal.workshop.StartRepair
    naming:
      summary: Put a bike on the bench.
    input:
      - {name: work_order_id, type: pedal.workshop.WorkOrderId}
    outcomes:
      - name: started
        moves: pedal.workshop.WorkOrder.start
        instance: work_order_id
        emits: [pedal.workshop.RepairStarted]
        payload:
          pedal.workshop.RepairStarted:
            work_order_id: input.work_order_id
      - name: wrong-state
        wrong_state: true
        error: pedal.workshop.WorkOrderStateConflict

  - name: pedal.workshop.CompleteRepair
    naming:
      summary: Sign a repair off.
    input:
      - {name: work_order_id, type: pedal.workshop.WorkOrderId}
      - {name: repair, type: pedal.workshop.Repair}
    outcomes:
      - name: completed
        moves: pedal.workshop.WorkOrder.complete
        instance: work_order_id
        sets:
          repair: input.repair
        emits: [pedal.workshop.RepairCompleted]
        payload:
          pedal.workshop.RepairCompleted:
            work_order_id: input.work_order_id
            bike_id: {subject: bike_id}
      - name: wrong-state
        wrong_state: true
        error: pedal.workshop.WorkOrderStateConflict

events:
  - name: pedal.workshop.WorkOrderOpened
    fields:
      - {name: work_order_id, type: pedal.workshop.WorkOrderId}
      - {name: bike_id, type: pedal.fleet.BikeId}

  - name: pedal.workshop.RepairStarted
    fields:
      - {name: work_order_id, type: pedal.workshop.WorkOrderId}

  - name: pedal.workshop.RepairCompleted
    fields:
      - {name: work_order_id, type: pedal.workshop.WorkOrderId}
      - {name: bike_id, type: pedal.fleet.BikeId}

errors:
  - name: pedal.workshop.WorkOrderStateConflict
    summary: The work order is not in a state that allows this.

views:
  - name: pedal.workshop.RepairQueue
    naming:
      summary: Bikes waiting for a bench.
    source: pedal.workshop.WorkOrder
    filter: state == Queued
    fields:
      - {name: work_order_id, type: pedal.workshop.WorkOrderId}
      - {name: bike_id, type: pedal.fleet.BikeId}
      - {name: fault, type: pedal.fleet.Fault}

actors:
  - name: pedal.workshop.Mechanic
    naming:
      summary: Repairs bikes.
    may:
      - pedal.workshop.OpenWorkOrder
      - pedal.workshop.StartRepair
      - pedal.workshop.CompleteRepair
