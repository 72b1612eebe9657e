UNWIND $rows AS row
MATCH (revision:RippleRevision {generation: $generation, seq: row[0]})
SET revision.authorTime = coalesce(revision.authorTime, revision.time)
SET revision.time = row[1]
