package testutil

import (
	"os"
	"path/filepath"
	"testing"

	"ripple/internal/ess/model"
)

// ListSpecifications returns the path of each distinct real specification in the reference data: a
// directory, or its file if it has only one.
func ListSpecifications(tb testing.TB) []string {
	tb.Helper()
	// The patterns are well formed, which is all that Glob reports.
	paths, _ := filepath.Glob(filepath.Join(SharedPath(tb, "ess", "vectors", "digests"), "*", "source"))
	for _, name := range []string{"swell", "tally", "ledger-aggregates"} {
		paths = append(paths, SharedPath(tb, "ess", "corpus", name))
	}
	for i, dir := range paths {
		if files, _ := filepath.Glob(filepath.Join(dir, "*")); len(files) == 1 {
			paths[i] = files[0]
		}
	}
	return paths
}

// ReadPublishedModel returns a compiled model that ESS itself wrote.
func ReadPublishedModel(tb testing.TB, name string) *model.Model {
	tb.Helper()
	data := Must(os.ReadFile(SharedPath(tb, "ess", "vectors", "digests", name, "model.json")))(tb)
	return Must(model.FromJSON(data))(tb)
}
