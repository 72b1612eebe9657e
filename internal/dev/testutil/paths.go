// Package testutil has the helpers that all tests share: assertions, files, git repositories and reference data.
package testutil

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// SkipOrFail skips a test whose prerequisite is absent. Under CI=true it fails instead,
// so that a green pipeline means that everything ran.
func SkipOrFail(tb testing.TB, reason string) {
	tb.Helper()
	if os.Getenv("CI") == "true" {
		tb.Fatalf("required under CI=true: %s", reason)
	}
	tb.Skip(reason)
}

// RootPath returns a path under the repository's root.
func RootPath(elem ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", "..", ".."}, elem...)...)
}

// SharedPath returns a path under the reference data in ../shared.
func SharedPath(tb testing.TB, elem ...string) string {
	tb.Helper()
	path := RootPath(append([]string{"..", "shared"}, elem...)...)
	if _, err := os.Stat(path); err != nil {
		SkipOrFail(tb, "the reference data in ../shared is absent: "+err.Error())
	}
	return path
}
