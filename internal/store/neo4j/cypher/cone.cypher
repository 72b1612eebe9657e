// The edges among the transitive dependents of the origins, from which Ripple selects the paths. Only constructs
// and sets have incoming edges, so the walk does not expand scenarios and artifacts.
UNWIND $lists.origins AS id
MATCH (origin:RippleNode {generation: $generation, id: id})
MATCH p = (origin)<-[:RIPPLE_DEPENDS_ON|RIPPLE_ALSO_DEPENDS_ON|RIPPLE_CONTAINS|RIPPLE_EXERCISES*0..]-(construct)
WHERE all(r IN relationships(p) WHERE type(r) IN $lists.types AND (r.since <= $before < r.until OR r.since <= $after < r.until))
  AND all(n IN nodes(p) WHERE n = origin OR NOT n.id IN $lists.origins)
WITH DISTINCT construct
OPTIONAL MATCH (construct)<-[r:RIPPLE_HOLDS|RIPPLE_INCLUDES|RIPPLE_GROUPS|RIPPLE_ARRANGED_BY]-(shared:RippleSet)
WHERE type(r) IN $lists.types AND (r.since <= $before < r.until OR (r.since <= $after < r.until AND r:RIPPLE_INCLUDES))
WITH collect(DISTINCT construct) AS constructs, collect(DISTINCT shared) AS innerSets
CALL (innerSets) {
  UNWIND innerSets AS inner
  MATCH p = (inner)<-[:RIPPLE_GROUPS*0..]-(outer)
  WHERE all(r IN relationships(p) WHERE type(r) IN $lists.types AND r.since <= $before < r.until)
  WITH DISTINCT outer
  RETURN collect(outer) AS sets
}
UNWIND constructs + sets AS dependency
MATCH (dependency)<-[r]-(dependent)
