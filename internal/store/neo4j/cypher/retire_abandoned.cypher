MATCH (g:RippleGeneration {state: 'draft'}) WHERE g.written < timestamp() - $milliseconds
SET g.locked = true // acquires the write lock before the condition is checked again
REMOVE g.locked
WITH g WHERE g.state = 'draft' AND g.written < timestamp() - $milliseconds
SET g.state = 'retired'
