// A reader can see one part of a commit before another, so the head that readers use is a single
// property that is updated in a separate transaction.
MATCH (g:RippleGeneration {generation: $generation})
SET g.written = timestamp()
WITH g
SET g.head = [g.seq, g.tick, g.mark]
