// The lock on this node serializes the writers of links, and those of state, so RippleState needs no constraint.
MATCH (store:RippleStore {name: 'ripple'})
SET store.written = timestamp()
