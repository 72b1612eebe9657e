UNWIND $rows AS row
MATCH (revision:RippleRevision {generation: $generation, seq: row.seq})
SET revision += row.step
WITH revision, row
CALL (revision) {
  MATCH (revision)-[:RIPPLE_HAS]->(old:RippleChange)
  DETACH DELETE old
}
UNWIND row.changes AS item
CREATE (revision)-[:RIPPLE_HAS]->(change:RippleChange)
SET change = item.change
WITH change, item
MATCH (construct:RippleNode {generation: $generation, id: item.origin})
CREATE (change)-[:RIPPLE_MARKS]->(construct)
