// The dependents of the origins in either of two revisions. Each column is [ids, distances].
// A walk stops at another origin, because every node beyond it is nearer to that origin.
CALL () {
  UNWIND $lists.origins AS id
  MATCH (origin:RippleNode {generation: $generation, id: id})
  MATCH p = (origin)<-[:RIPPLE_DEPENDS_ON|RIPPLE_ALSO_DEPENDS_ON*0..]-(construct)
  WHERE all(r IN relationships(p) WHERE r.since <= $before < r.until OR r.since <= $after < r.until)
    AND all(n IN nodes(p) WHERE n = origin OR NOT n.id IN $lists.origins)
  WITH construct, min(length(p)) AS distance
  RETURN collect({node: construct, distance: distance}) AS reached,
         [collect(construct.id), collect(distance)] AS constructs
}
// Scenarios are those of the before revision. They check a construct, or use a dependency set that groups it,
// perhaps through nested sets. An expansion reads all of a node's relationships, so one finds both kinds.
CALL (reached) {
  UNWIND reached AS hit
  WITH hit.node AS construct, hit.distance AS distance
  MATCH (construct)<-[r:RIPPLE_CHECKS|RIPPLE_GROUPS]-(node) WHERE r.since <= $before < r.until
  WITH node, min(distance) AS distance
  WITH {node: node, distance: distance} AS hit, node:RippleSet AS isSet
  RETURN collect(CASE WHEN isSet THEN hit END) AS innerSets, collect(CASE WHEN NOT isSet THEN hit END) AS checking
}
CALL (innerSets, checking) {
  CALL (innerSets, checking) {
    UNWIND checking AS hit
    RETURN hit.node AS scenario, hit.distance AS distance
    UNION ALL
    UNWIND innerSets AS hit
    WITH hit.node AS inner, hit.distance AS distance
    CALL (inner) {
      MATCH p = (inner)<-[:RIPPLE_GROUPS*0..]-(outer)
      WHERE all(r IN relationships(p) WHERE r.since <= $before < r.until)
      RETURN DISTINCT outer
    }
    WITH outer, min(distance) AS distance
    MATCH (outer)<-[r:RIPPLE_CHECKS|RIPPLE_USES]-(scenario) WHERE r.since <= $before < r.until
    RETURN scenario, distance
  }
  WITH scenario, min(distance) AS distance
  RETURN [collect(scenario.id), collect(distance)] AS scenarios
}
