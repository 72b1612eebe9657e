CREATE TABLE generations (
    id         INTEGER PRIMARY KEY,
    generation TEXT NOT NULL UNIQUE,
    system     TEXT NOT NULL,
    state      TEXT NOT NULL CHECK (state IN ('draft', 'published', 'retired')),
    derivation INTEGER NOT NULL,
    seq        INTEGER NOT NULL,
    tick       INTEGER NOT NULL, -- Head.LSN
    mark       INTEGER NOT NULL, -- Head.Nonce
    written    INTEGER NOT NULL -- Unix seconds
) STRICT;

CREATE UNIQUE INDEX published ON generations (system) WHERE state = 'published';

CREATE TABLE log (
    generation INTEGER NOT NULL REFERENCES generations ON DELETE CASCADE,
    tick       INTEGER NOT NULL,
    entry      BLOB NOT NULL,
    UNIQUE (generation, tick)
) STRICT;

CREATE TABLE blobs (
    generation INTEGER NOT NULL REFERENCES generations ON DELETE CASCADE,
    hash       BLOB NOT NULL,
    packed     BLOB NOT NULL,
    UNIQUE (generation, hash)
) STRICT;
