// The edges that leave or end in the given nodes.
CALL () {
  UNWIND $lists.from AS id
  MATCH (dependent:RippleNode {generation: $generation, id: id})-[r]->(dependency)
  RETURN dependent, r, dependency
  UNION ALL
  UNWIND $lists.to AS id
  MATCH (dependency:RippleNode {generation: $generation, id: id})<-[r]-(dependent)
  RETURN dependent, r, dependency
}
