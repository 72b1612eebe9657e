// A revision's domains and components, and the members of the expanded domains, each with its owner.
CALL () {
  MATCH (node:RippleConstruct {generation: $generation})
  WHERE node.kind IN ['domain', 'component'] AND size([flip IN node.flips WHERE flip <= $revision]) % 2 = 1
  OPTIONAL MATCH (node)<-[r:RIPPLE_DEPENDS_ON {relation: 'owns'}]-(owner) WHERE r.since <= $revision < r.until
  RETURN node, owner
  UNION
  UNWIND $expanded AS id
  MATCH (owner:RippleNode {generation: $generation, id: id})<-[r:RIPPLE_DEPENDS_ON|RIPPLE_ALSO_DEPENDS_ON {relation: 'declared-in'}]-(node)
  WHERE r.since <= $revision < r.until AND ($kinds = [] OR node.kind IN $kinds)
  RETURN node, owner
}
RETURN node.kind AS kind, node.name AS name, owner.name AS owner
ORDER BY kind, name
