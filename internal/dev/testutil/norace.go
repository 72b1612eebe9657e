//go:build !race

package testutil

// IsRaceEnabled reports whether the tests run under the race detector.
const IsRaceEnabled = false
