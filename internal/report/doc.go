// Package report writes diffs, gate results, compile errors, impact results and traces. format.go
// registers every output format.
package report
