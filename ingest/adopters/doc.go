// Package adopters contains the test that syncs every real history into both stores. As a package of its own,
// it does not count against the timeout of package ingest's tests.
package adopters
