package ingest_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/klauspost/compress/zstd"

	"ripple/internal/dev/testutil"
	"ripple/internal/store"
)

var pinDerivation = flag.Bool("pin-derivation", false, "record what this store.Derivation derives")

// A revision is stored as its difference from the one before, so a system that two derivations wrote
// would return wrong results. Raising store.Derivation makes it migrate first.
func TestDerivation_PinsDerivedData(t *testing.T) {
	ctx, s := t.Context(), openSystem(t, copyStoreFile(t, sqliteFixture), fixtureSystem)
	testutil.Must(s.Rebuild(ctx, s.system))(t)
	hash := sha256.New()
	for _, b := range testutil.Must(s.store.ReadBatches(ctx, *testutil.Must(store.FindHead(ctx, s.store, s.system))(t), 0))(t) {
		derived := store.Batch{Declarations: b.Declarations, Graph: b.Graph, Nodes: b.Nodes, Steps: b.Steps, Attachments: b.Attachments}
		hash.Write(testutil.Must(zstd.DecodeTo(nil, testutil.Must(store.EncodeBatches(derived))(t)[0]))(t))
	}
	const pin = "testdata/derivation.txt"
	actual := fmt.Sprintf("%d %x\n", store.Derivation, hash.Sum(nil))
	if *pinDerivation {
		testutil.RequireNoError(t, os.WriteFile(pin, []byte(actual), 0o600))
	}
	testutil.RequireEqual(t, "if the pinned version was released, raise store.Derivation; then run this test with -pin-derivation", string(testutil.Must(os.ReadFile(pin))(t)), actual)
}
