// An artifact's slice also includes a command's outcomes and an entity's transitions.
CALL () {
  UNWIND $lists.origins AS id
  MATCH (origin:RippleNode {generation: $generation, id: id})
  MATCH p = (origin)<-[:RIPPLE_DEPENDS_ON|RIPPLE_ALSO_DEPENDS_ON|RIPPLE_CONTAINS*0..]-(construct)
  WHERE all(r IN relationships(p) WHERE r.since <= $before < r.until OR r.since <= $after < r.until)
    AND all(n IN nodes(p) WHERE n = origin OR NOT n.id IN $lists.origins)
  WITH construct, min(length(p)) AS distance
  MATCH (construct)<-[r:RIPPLE_GENERATED_FROM|RIPPLE_INCLUDES]-(node)
  WHERE r.since <= $before < r.until OR r.since <= $after < r.until
  WITH node, min(distance) AS distance
  WITH node, distance, node:RippleSet AS shared
  RETURN [collect(CASE WHEN NOT shared THEN node.id END), collect(CASE WHEN NOT shared THEN distance END)] AS artifacts,
         collect(CASE WHEN shared THEN {node: node, distance: distance} END) AS artifactSets
}
CALL (artifactSets) {
  UNWIND artifactSets AS hit
  WITH hit.node AS shared, hit.distance AS distance
  MATCH (shared)<-[r:RIPPLE_GENERATED_FROM]-(artifact)
  WHERE r.since <= $before < r.until OR r.since <= $after < r.until
  WITH artifact, min(distance) AS distance
  RETURN [collect(artifact.id), collect(distance)] AS artifactsThroughSets
}
