// All edges of some types.
MATCH (dependent:RippleNode {generation: $generation}) WHERE dependent.id IS NOT NULL
WITH dependent SKIP 0
MATCH (dependent)-[r]->(dependency)
