// Other scenarios check only a shared set that contains the construct.
CALL (reached) {
  UNWIND reached AS hit
  WITH hit.node AS construct, hit.distance AS distance
  MATCH (construct)<-[r:RIPPLE_HOLDS]-(node) WHERE r.since <= $before < r.until
  WITH node, min(distance) AS distance
  RETURN collect({node: node, distance: distance}) AS scenarioSets
}
CALL (scenarioSets) {
  UNWIND scenarioSets AS hit
  WITH hit.node AS shared, hit.distance AS distance
  MATCH (shared)<-[r:RIPPLE_CHECKS]-(scenario) WHERE r.since <= $before < r.until
  WITH scenario, min(distance) AS distance
  RETURN [collect(scenario.id), collect(distance)] AS scenariosThroughSets
}
