// The system and its transitive dependents. A system that was written after its links may be one too.
MATCH (s:RippleSystem)
MATCH (g:RippleGeneration {generation: s.generation}) WHERE s.name = $system OR g.linksTick <> g.head[1]
WITH collect(s) AS origins // without this aggregation the walk is planned without pruning
UNWIND origins AS origin
MATCH (origin)<-[:RIPPLE_DEPENDS_ON_SYSTEM*0..]-(dependent)
WITH DISTINCT dependent
RETURN dependent.name
