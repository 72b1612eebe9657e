MATCH (g:RippleGeneration {generation: $generation})
SET g.state = $state
