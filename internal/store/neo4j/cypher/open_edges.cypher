// Each node is looked up once. A row is the edges that have equal properties, each as two indexes into the sorted $ids.
UNWIND $ids AS id
OPTIONAL MATCH (n:RippleNode {generation: $generation, id: id})
WITH n ORDER BY id
WITH collect(coalesce(n, false)) AS nodes // a missing node keeps its index, and makes CREATE fail
UNWIND $rows AS row
WITH nodes, row[0] AS type, row[1] AS since, row[2] AS until, row[3] AS code, row[4] AS relation, row[5] AS pairs
UNWIND pairs AS pair
WITH type, since, until, code, relation, nodes[pair / size(nodes)] AS dependent, nodes[pair % size(nodes)] AS dependency
CREATE (dependent)-[:$(type) {since: since, until: until, code: code, relation: relation}]->(dependency)
