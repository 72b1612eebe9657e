components:
  - component: map-service
    summary: Serves the map.
    reached_by: network
    owns:
      domains: [atlas.map]
    accepts:
      commands: [atlas.map.AddMarker, atlas.map.RemoveMarker]
    publishes:
      events: [atlas.map.MarkerAdded, atlas.map.MarkerRemoved]
