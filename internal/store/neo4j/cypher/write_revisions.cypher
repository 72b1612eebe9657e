UNWIND $rows AS row
CREATE (revision:RippleRevision)
SET revision = row, revision.generation = $generation
