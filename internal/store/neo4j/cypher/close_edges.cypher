UNWIND $rows AS row
MATCH (dependent:RippleNode {generation: $generation, id: row[0]})
MATCH (dependency:RippleNode {generation: $generation, id: row[1]})
WITH row, dependent, dependency SKIP 0 // keeps the planner from expanding a hub to find the other end
MATCH (dependent)-[r]->(dependency) WHERE r.code = row[2] AND r.until = $open AND type(r) STARTS WITH 'RIPPLE_'
SET r.until = row[3]
