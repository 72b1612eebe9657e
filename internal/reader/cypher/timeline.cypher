// The revisions of a timeline, with their changes. Ripple computed $entries: the graph does not record what a revision reached.
UNWIND $entries AS entry
MATCH (revision:RippleRevision {generation: $generation, seq: entry[0]})
RETURN revision.id AS revision_id, entry[1] AS event, COLLECT {
  MATCH (revision)-[:RIPPLE_HAS]->(change) WHERE change.id IN entry[2] AND $rules IN change.rules
  RETURN change.id + ' (' + change.verdict + ')' ORDER BY change.id
} AS changes, revision.author AS author, revision.time AS time
