// Package query runs every query that Ripple supports. Package ingest opens and writes the stores
// that it reads.
//
// # Without a store
//
// [Compile] returns one revision on disk or in git as a [Spec], and [LoadPair] two as a [Pair].
//
//   - [Pair.Diff] lists their changes, and [Diff.Check] gates them.
//   - [Check] gates one specification or all of a repository, as `ripple check` does.
//   - [Diff.Impact] finds what the changes reach and owe.
//   - [Spec.Explore] finds what a hypothetical change would reach.
//
// Each result has a Write method, for the formats of the command line.
//
// # Over a store
//
// A [Reader] has one method for each route of the HTTP API. Each takes a request and returns plain
// data, a [Page] at a time. To write stored revisions in the formats of the command line instead,
// [Reader.Pair], [Reader.ImpactReport] and [Reader.Explore] return the types above.
package query
