// Recreates the relationships from and to $system. They join the latest revisions of published generations.
CALL () {
  MATCH (s:RippleSystem {name: $system})
  MATCH (g:RippleGeneration {generation: s.generation})
  SET s.latest = g.latest
}
CALL () {
  MATCH ()-[old:RIPPLE_DEPENDS_ON_SYSTEM|RIPPLE_DEPENDS_ON_EXTERNAL|RIPPLE_MIRRORS]->() WHERE $system IN old.systems
  DELETE old
}
MATCH (link:RippleLink)
MATCH (source:RippleSystem {generation: link.generation}) WHERE $system IN [source.name, link.system]
OPTIONAL MATCH (target:RippleSystem {name: link.system})
// Names have no index, so the constructs of each pair of systems are scanned once.
WITH source, target, collect(link) AS links, collect(link.from) AS fromNames, collect(link.to) AS toNames
WITH source, target, links, [source.name, target.name] AS systems, COLLECT {
  MATCH (n:RippleNode {generation: source.generation})
  WHERE n.id IS NOT NULL AND n:RippleConstruct AND n.name IN fromNames AND size([f IN n.flips WHERE f <= source.latest]) % 2 = 1
  RETURN n
} AS dependents, COLLECT {
  MATCH (n:RippleNode {generation: target.generation})
  WHERE n.id IS NOT NULL AND n:RippleConstruct AND (n.name IN toNames OR split(n.name, '/')[0] IN toNames)
    AND size([f IN n.flips WHERE f <= target.latest]) % 2 = 1
  RETURN n
} AS dependencies
FOREACH (_ IN CASE WHEN target IS NULL THEN [] ELSE [1] END |
  CREATE (source)-[:RIPPLE_DEPENDS_ON_SYSTEM {systems: systems, links: size(links)}]->(target))
WITH target, links, systems, dependents, dependencies
UNWIND links AS link
WITH link, target, systems, [n IN dependents WHERE n.name = link.from] AS dependents,
     [n IN dependencies WHERE link.to IN [n.name, split(n.name, '/')[0]]] AS dependencies
SET link.missing = CASE WHEN target IS NULL THEN 'system' WHEN dependencies = [] THEN 'to' WHEN dependents = [] THEN 'from' END
WITH link, systems, dependents, dependencies
UNWIND dependents AS dependent
UNWIND dependencies AS dependency
CREATE (dependent)-[:$(CASE link.kind WHEN 'mirror' THEN 'RIPPLE_MIRRORS' ELSE 'RIPPLE_DEPENDS_ON_EXTERNAL' END) {systems: systems}]->(dependency)
