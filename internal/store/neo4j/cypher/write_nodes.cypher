UNWIND $rows AS row
CREATE (:RippleNode:$(row[0]) {generation: $generation, tick: row[1], id: row[2], kind: row[3], name: row[4], flips: row[5]})
