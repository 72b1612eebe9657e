// Rolls back the staged writes of a crashed writer, for the next $limit nodes by id. Returns the last id, or -1.
MATCH (n:RippleNode {generation: $generation}) WHERE n.id >= $from
WITH n ORDER BY n.id LIMIT $limit
WITH collect(n) AS nodes, max(n.id) AS last
CALL (nodes) {
  UNWIND nodes AS n
  MATCH (n)-[r]->() WHERE type(r) STARTS WITH 'RIPPLE_' AND r.since > $seq
  DELETE r
}
CALL (nodes) {
  UNWIND nodes AS n
  MATCH (n)-[r]->() WHERE type(r) STARTS WITH 'RIPPLE_' AND $seq < r.until < $open
  SET r.until = $open
}
CALL (nodes) {
  UNWIND nodes AS n
  WITH n WHERE n.flips[-1] > $seq
  SET n.flips = [flip IN n.flips WHERE flip <= $seq]
}
CALL (nodes) {
  UNWIND nodes AS n
  WITH n WHERE n.tick > $lsn
  DETACH DELETE n
}
RETURN coalesce(last, -1)
