UNWIND $rows AS row
CREATE (:RippleBlob {generation: $generation, tick: row[0], hash: row[1], packed: row[2]})
