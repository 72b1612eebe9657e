// The property tick is the log sequence number, and mark is the nonce of the last batch.
MATCH (g:RippleGeneration {generation: $generation})
SET g.seq = $seq, g.tick = $lsn, g.mark = $nonce
REMOVE g.lease, g.leaseEnds
