// Setting a property acquires the write lock on the node, so the values read after it are stable until the commit.
MATCH (g:RippleGeneration {generation: $generation})
SET g.written = timestamp()
RETURN g.state, g.tick, g.mark, coalesce(g.lease, ''), coalesce(g.leaseEnds > timestamp(), false)
