// The caller holds the system's lock, so no draft is published meanwhile.
MATCH (g:RippleGeneration {system: $system, state: 'draft'})
SET g.state = 'retired'
