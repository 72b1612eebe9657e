MATCH (g:RippleGeneration {generation: $generation})
SET g.lease = $lease, g.leaseEnds = timestamp() + $milliseconds
