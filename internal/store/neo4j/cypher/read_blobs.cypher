UNWIND $lists.hashes AS hash
MATCH (blob:RippleBlob {generation: $generation, hash: hash})
RETURN hash, blob.packed
