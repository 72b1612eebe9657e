CALL () {
  MATCH (r:RippleRevision {generation: $generation})-[:RIPPLE_HAS]->(n:RippleChange) WHERE r.seq IS NOT NULL RETURN n
  UNION ALL
  MATCH (n:RippleRevision {generation: $generation}) WHERE n.seq IS NOT NULL RETURN n
  UNION ALL
  MATCH (n:RippleRef {generation: $generation}) WHERE n.kind IS NOT NULL AND n.name IS NOT NULL RETURN n
  UNION ALL
  MATCH (n:RippleEntry {generation: $generation}) WHERE n.tick IS NOT NULL RETURN n
  UNION ALL
  MATCH (n:RippleBlob {generation: $generation}) WHERE n.hash IS NOT NULL RETURN n
  UNION ALL
  MATCH (n:RippleLink|RippleOwner {generation: $generation}) RETURN n
  UNION ALL
  MATCH (n:RippleNode {generation: $generation}) WHERE n.id IS NOT NULL RETURN n
  UNION ALL
  MATCH (n:RippleGeneration {generation: $generation}) RETURN n
}
WITH n LIMIT $limit
WITH collect(n) AS deleted
FOREACH (n IN deleted | DETACH DELETE n)
RETURN size(deleted)
