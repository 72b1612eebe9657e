package ingest_test

import (
	"path/filepath"
	"testing"

	"ripple/ingest"
	"ripple/internal/dev/bench/synth"
	"ripple/internal/dev/testutil"
)

// BenchmarkHistory is for profiles. The project's benchmark command times whole processes.
func BenchmarkHistory(b *testing.B) {
	repo := filepath.Join(b.TempDir(), "repo")
	testutil.RequireNoError(b, synth.WriteHistory(b.Context(), repo, synth.New(10_000, 1), 300))
	for b.Loop() {
		store, err := ingest.Open(b.Context(), ingest.StoreOptions{Location: filepath.Join(b.TempDir(), "store.db")})
		testutil.RequireNoError(b, err)
		if _, err := ingest.New(store).History(b.Context(), ingest.HistoryRequest{Path: filepath.Join(repo, "spec")}); err != nil {
			b.Fatal(err)
		}
		store.Close()
	}
}
