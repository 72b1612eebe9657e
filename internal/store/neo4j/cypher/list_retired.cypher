MATCH (g:RippleGeneration {state: 'retired'})
RETURN g.generation
