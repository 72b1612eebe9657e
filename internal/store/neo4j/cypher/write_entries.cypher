UNWIND $rows AS row
CREATE (:RippleEntry {generation: $generation, tick: row[0], data: row[1]})
