domain: atlas.map
summary: One marker for each station.

types:
  - name: atlas.map.MarkerId
    kind: newtype
    of: Uuid

  - name: atlas.map.Icon
    kind: enum
    variants: [Dock, Charger, Kiosk]

  - name: atlas.map.Position
    kind: struct
    fields:
      - {name: latitude, type: Decimal}
      - {name: longitude, type: Decimal}
    invariants:
      - latitude >= -90
      - latitude <= 90

entities:
  - name: atlas.map.Marker
    identity: {name: marker_id, type: atlas.map.MarkerId}
    fields:
      - {name: icon, type: atlas.map.Icon}
      - {name: position, type: atlas.map.Position}
    lifecycle:
      initial: Shown
      states: [Shown, Removed]
      terminal: [Removed]
      transitions:
        - {name: remove, from: [Shown], to: Removed}

commands:
  - name: atlas.map.AddMarker
    naming:
      summary: Show a station that has opened.
    input:
      - {name: icon, type: atlas.map.Icon}
      - {name: position, type: atlas.map.Position}
    outcomes:
      - name: added
        creates: atlas.map.Marker
        instance: marker_id
        sets:
          icon: input.icon
          position: input.position
        emits: [atlas.map.MarkerAdded]
        payload:
          atlas.map.MarkerAdded:
            marker_id: {generated: true}

  - name: atlas.map.RemoveMarker
    naming:
      summary: Remove a station that was dismantled.
    input:
      - {name: marker_id, type: atlas.map.MarkerId}
    outcomes:
      - name: removed
        moves: atlas.map.Marker.remove
        instance: marker_id
        emits: [atlas.map.MarkerRemoved]
        payload:
          atlas.map.MarkerRemoved:
            marker_id: input.marker_id
      - name: wrong-state
        wrong_state: true
        error: atlas.map.AlreadyRemoved

events:
  - name: atlas.map.MarkerAdded
    fields:
      - {name: marker_id, type: atlas.map.MarkerId}

  - name: atlas.map.MarkerRemoved
    fields:
      - {name: marker_id, type: atlas.map.MarkerId}

errors:
  - name: atlas.map.AlreadyRemoved
    summary: The marker is no longer on the map.

views:
  - name: atlas.map.VisibleMarkers
    source: atlas.map.Marker
    filter: state == Shown
    fields:
      - {name: marker_id, type: atlas.map.MarkerId}
      - {name: icon, type: atlas.map.Icon}
      - {name: position, type: atlas.map.Position}

actors:
  - name: atlas.map.Importer
    may:
      - atlas.map.AddMarker
      - atlas.map.RemoveMarker
