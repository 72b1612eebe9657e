// Passes a row to the rest of the statement if this server has the given head, or a later one of its generation.
MATCH (g:RippleGeneration {generation: $generation})
WITH g.head AS head WHERE head[1] > $lsn OR head[1..] = [$lsn, $nonce]
