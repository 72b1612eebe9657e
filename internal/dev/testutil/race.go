//go:build race

package testutil

import "os"

// IsRaceEnabled reports whether the tests run under the race detector.
const IsRaceEnabled = true

// An instrumented process sleeps for a second before it exits, and the tests start hundreds.
func init() { _ = os.Setenv("GORACE", "atexit_sleep_ms=0 "+os.Getenv("GORACE")) } // the name and value are valid
