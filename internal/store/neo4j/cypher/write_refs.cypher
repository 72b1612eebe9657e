UNWIND $rows AS row
MERGE (ref:RippleRef {generation: $generation, kind: row[0], name: row[1]})
WITH ref, row
CALL (ref) {
  MATCH (ref)-[old:RIPPLE_NAMES]->()
  DELETE old
}
CALL (ref, row) {
  MATCH (revision:RippleRevision {generation: $generation, seq: row[2]})
  CREATE (ref)-[:RIPPLE_NAMES]->(revision)
}
WITH ref WHERE row[2] = 0
DETACH DELETE ref
