// Replaces the links and owners of a generation, unless they are unchanged.
MATCH (g:RippleGeneration {generation: $generation})
SET g.latest = $latest, g.linksTick = $lsn
WITH g WHERE coalesce(g.linksFingerprint, '') <> $fingerprint
SET g.linksFingerprint = $fingerprint
WITH g
CALL () {
  MATCH (old:RippleLink|RippleOwner {generation: $generation})
  DETACH DELETE old
}
CALL () {
  UNWIND $links AS properties
  CREATE (link:RippleLink)
  SET link = properties
}
CALL () {
  UNWIND $owners AS row
  CREATE (owner:RippleOwner {generation: $generation, name: row[0]})
  WITH owner, row
  UNWIND row[1] AS id
  MATCH (construct:RippleNode {generation: $generation, id: id})
  CREATE (owner)-[:RIPPLE_OWNS]->(construct)
}
