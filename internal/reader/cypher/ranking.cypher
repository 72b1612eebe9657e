// The nodes of a ranking. Ripple computed $ranking: the graph does not record what a revision reached.
UNWIND $ranking AS row
OPTIONAL MATCH (node:RippleNode {generation: $generation, id: row[3]})
RETURN row[0] AS kind, row[1] AS name, row[2] AS score, node
