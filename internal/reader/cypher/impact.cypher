UNWIND range(0, size(reached[0]) - 1) AS position
MATCH (node:RippleNode {generation: $generation, id: reached[0][position]})
RETURN node.kind AS kind, node.name AS name, min(reached[1][position] + extraHops) AS distance
ORDER BY distance, kind, name
