CALL () {
%[1]s
}
// Ripple computed $omitted and $added. They are where the view differs from this traversal, as with
// attached suites and generated trees, grants, and new or revised scenarios.
WITH * WHERE NOT [kind, name] IN $omitted
RETURN kind, name, %[2]s, null AS addedAs
UNION ALL
UNWIND $added AS row
RETURN row[0] AS kind, row[1] AS name, null AS %[2]s, nullIf(row[2], '') AS addedAs
