CALL () {
  MATCH (n:RippleEntry {generation: $generation}) WHERE n.tick > $lsn RETURN n
  UNION ALL
  MATCH (n:RippleBlob {generation: $generation}) WHERE n.hash IS NOT NULL AND n.tick > $lsn RETURN n
}
DETACH DELETE n
