WITH dependent, r, dependency WHERE type(r) IN $lists.types
WITH dependent, r, dependency, r.since <= $before < r.until AS before, r.since <= $after < r.until AS after
WHERE before OR (after AND type(r) IN $lists.typesAfter)
RETURN collect(dependent.id) AS dependents, collect(dependency.id) AS dependencies,
       collect(r.code) AS codes, collect(toInteger(before) + 2 * toInteger(after)) AS revisions
