UNWIND $rows AS row
MATCH (revision:RippleRevision {generation: $generation, seq: row.seq})
CALL (revision) {
  MATCH (revision)-[old:RIPPLE_FOLLOWS|RIPPLE_MERGES]->()
  DELETE old
}
UNWIND row.parents AS link
MATCH (parent:RippleRevision {generation: $generation, seq: link[1]})
CREATE (revision)-[:$(link[0])]->(parent)
