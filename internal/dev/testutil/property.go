package testutil

import (
	"flag"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// The command line is parsed later, so -rapid.seed still selects other cases.
func init() { _, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true") } // rapid defines both flags

// CheckProperty is rapid.Check with a fixed default seed.
func CheckProperty(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, property)
}

// LimitPropertyCases makes CheckProperty generate caseCount cases until t ends. t must not be parallel.
func LimitPropertyCases(t *testing.T, caseCount int) {
	t.Helper()
	previous := flag.Lookup("rapid.checks").Value.String()
	RequireNoError(t, flag.Set("rapid.checks", strconv.Itoa(caseCount)))
	t.Cleanup(func() { _ = flag.Set("rapid.checks", previous) })
}
