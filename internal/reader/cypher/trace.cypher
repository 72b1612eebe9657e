// The nodes of a trace, each with its relationships to the one before. Ripple chose $path among the shortest paths.
UNWIND range(0, size($path) - 1) AS hop
OPTIONAL MATCH (node:RippleNode {generation: $generation, kind: $path[hop][0], name: $path[hop][1]})
RETURN $path[hop][0] AS kind, $path[hop][1] AS name, node, COLLECT {
  MATCH (node)-[r]->(previous:RippleNode)
  WHERE hop > 0 AND [previous.kind, previous.name] = $path[hop - 1] AND r.since <= $revision < r.until
  RETURN r
} AS relationships
ORDER BY hop
