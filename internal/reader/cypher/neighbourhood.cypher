// The nodes within the given number of hops of a node. A path through dependency sets counts as one hop.
MATCH (start:RippleNode {generation: $generation, id: $node})
CALL (start) {
  MATCH p = (start)<-[:RIPPLE_DEPENDS_ON|RIPPLE_ALSO_DEPENDS_ON|RIPPLE_CHECKS|RIPPLE_HOLDS|RIPPLE_GENERATED_FROM|RIPPLE_INCLUDES*0..]-(neighbor)
  WHERE all(r IN relationships(p) WHERE r.since <= $revision < r.until)
  WITH neighbor, min(length(p)) AS hops WHERE hops <= $dependents
  CALL (neighbor, hops) {
    RETURN neighbor AS node
    UNION
    WITH neighbor WHERE hops < $dependents
    MATCH p = (neighbor)<-[:RIPPLE_ARRANGED_BY|RIPPLE_GROUPS|RIPPLE_USES*1..]-(node)
    WHERE all(r IN relationships(p) WHERE r.since <= $revision < r.until)
    WITH DISTINCT node WHERE node:RippleScenario
    RETURN node
  }
  RETURN node
  UNION
  MATCH p = (start)-[:RIPPLE_ARRANGED_BY|RIPPLE_GROUPS|RIPPLE_USES*0..]->(neighbor)
  WHERE all(r IN relationships(p) WHERE r.since <= $revision < r.until)
  WITH DISTINCT neighbor WHERE neighbor = start OR neighbor:RippleConstruct
  MATCH p = (neighbor)-[:RIPPLE_DEPENDS_ON|RIPPLE_ALSO_DEPENDS_ON|RIPPLE_CHECKS|RIPPLE_HOLDS|RIPPLE_GENERATED_FROM|RIPPLE_INCLUDES*0..]->(node)
  WHERE all(r IN relationships(p) WHERE r.since <= $revision < r.until)
  WITH neighbor, node, min(length(p)) AS hops WHERE hops + toInteger(neighbor <> start) <= $dependencies
  RETURN node
}
// $waypoints are the nodes of other kinds on the paths that the view shows.
WITH node WHERE $kinds = [] OR node.kind IN $kinds OR node.id IN $waypoints
RETURN node.kind AS kind, node.name AS name, node
