package testutil

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Must unwraps a call's value and fails the test on its error: Must(os.ReadFile(path))(t).
func Must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		RequireNoError(tb, err)
		return value
	}
}

// ValueOrPanic is Must for code that has no testing.TB: it returns value, or panics with err.
func ValueOrPanic[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// RequireNoError fails the test unless err is nil.
func RequireNoError(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// RequireEqual fails the test with label and a diff unless actual equals expected.
func RequireEqual[T any](tb testing.TB, label string, expected, actual T, options ...cmp.Option) {
	tb.Helper()
	if difference := cmp.Diff(expected, actual, options...); difference != "" {
		tb.Fatalf("%s (-expected +actual):\n%.4000s", label, difference)
	}
}
