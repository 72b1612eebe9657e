package ingest_test

import (
	"path/filepath"
	"testing"

	"ripple/ingest"
	"ripple/internal/dev/bench/synth"
	"ripple/internal/dev/testutil"
	"ripple/internal/source"
)

func ingestText(tb testing.TB, text []byte) error {
	tb.Helper()
	store := testutil.Must(ingest.Open(tb.Context(), ingest.StoreOptions{Location: filepath.Join(tb.TempDir(), "store.db")}))(tb)
	defer store.Close()
	_, err := ingest.New(store).Store(tb.Context(), "", ingest.Revision{Files: []ingest.File{source.NewFile("system.yaml", text)}})
	return err
}

// BenchmarkScale ingests each shape at two sizes. The larger has ten times the scenarios.
func BenchmarkScale(b *testing.B) {
	for _, c := range []struct {
		name string
		text []byte
	}{
		{"states=95", synth.GenerateLifecycle(95)},
		{"states=300", synth.GenerateLifecycle(300)},
		{"guarded=200", synth.GenerateGuardedCommands(200)},
		{"guarded=2000", synth.GenerateGuardedCommands(2000)},
		{"disclosure-entities=8", synth.GenerateDisclosures(8, 8, 16)},
		{"disclosure-entities=80", synth.GenerateDisclosures(80, 80, 16)},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				testutil.RequireNoError(b, ingestText(b, c.text))
			}
		})
	}
}
