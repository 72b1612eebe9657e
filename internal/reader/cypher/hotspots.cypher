// The constructs with the most changes, or the most breaking changes, in the given revisions.
UNWIND $revisions AS seq
MATCH (:RippleRevision {generation: $generation, seq: seq})-[:RIPPLE_HAS]->(change)-[:RIPPLE_MARKS]->(construct)
WHERE $rules IN change.rules
WITH construct, count(change) AS changes, count(CASE change.verdict WHEN 'breaking' THEN 1 END) AS breaking
WITH *, CASE $by WHEN 'breaking' THEN breaking ELSE changes END AS score WHERE score > 0
RETURN construct.kind AS kind, construct.name AS name, changes, breaking, score
ORDER BY score DESC, kind, name
