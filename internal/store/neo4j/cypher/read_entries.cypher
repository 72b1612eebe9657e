// An empty range yields one null.
OPTIONAL CALL () {
  MATCH (entry:RippleEntry {generation: $generation}) WHERE $after < entry.tick <= $upTo
  RETURN entry.data AS data ORDER BY entry.tick
}
RETURN data
