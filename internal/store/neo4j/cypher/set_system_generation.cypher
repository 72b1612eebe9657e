// Sets the published generation of a system, or deletes the system if $generation is null.
MATCH (system:RippleSystem {name: $system})
SET system.generation = $generation
WITH system WHERE $generation IS NULL
DETACH DELETE system
