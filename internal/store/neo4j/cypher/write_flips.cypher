UNWIND $rows AS row
MATCH (n:RippleNode {generation: $generation, id: row[0]})
SET n.flips = n.flips + row[1]
