MATCH (store:RippleStore {name: 'ripple'})
RETURN store.format, COLLECT {
  MATCH (system:RippleSystem) WHERE size($systems) = 0 OR system.name IN $systems
  MATCH (g:RippleGeneration {generation: system.generation})
  WITH system, g, g.head AS head
  RETURN [system.name, g.generation, g.derivation, head[0], head[1], head[2]] ORDER BY system.name
}
