CREATE CONSTRAINT ripple_store IF NOT EXISTS FOR (n:RippleStore) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT ripple_system IF NOT EXISTS FOR (n:RippleSystem) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT ripple_generation IF NOT EXISTS FOR (n:RippleGeneration) REQUIRE n.generation IS UNIQUE;
CREATE CONSTRAINT ripple_entry IF NOT EXISTS FOR (n:RippleEntry) REQUIRE (n.generation, n.tick) IS UNIQUE;
CREATE CONSTRAINT ripple_blob IF NOT EXISTS FOR (n:RippleBlob) REQUIRE (n.generation, n.hash) IS UNIQUE;
CREATE CONSTRAINT ripple_node IF NOT EXISTS FOR (n:RippleNode) REQUIRE (n.generation, n.id) IS UNIQUE;
CREATE CONSTRAINT ripple_revision IF NOT EXISTS FOR (n:RippleRevision) REQUIRE (n.generation, n.seq) IS UNIQUE;
CREATE CONSTRAINT ripple_ref IF NOT EXISTS FOR (n:RippleRef) REQUIRE (n.generation, n.kind, n.name) IS UNIQUE;
MERGE (store:RippleStore {name: 'ripple'}) ON CREATE SET store.format = $format
