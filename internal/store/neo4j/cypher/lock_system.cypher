MERGE (system:RippleSystem {name: $system})
SET system.written = timestamp()
RETURN coalesce(system.generation, '')
