package store

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
)

// The files are edited in any order, so the delta encoder both keeps and replaces its dictionary.
func TestPackBlob_ReusedEncodersEqualNewEncoders(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var originals [3][]byte
	for i := range 300 {
		originals[i%3] = fmt.Appendln(originals[i%3], "name:", random.Uint32())
	}
	newDraft := func(snapshot *Snapshot) *Draft {
		return &Draft{Snapshot: snapshot, baseEncoder: newEncoder(), deltaEncoder: newEncoder()}
	}
	reused := newDraft(newEmptySnapshot(nil, Head{}, nil))
	var lastHashes [len(originals)]model.Hash
	for version, file := range rapid.SliceOfN(rapid.IntRange(0, len(originals)-1), 60, 60).Example(1) {
		content := fmt.Appendf(slices.Clone(originals[file]), "version %d: %x", version, originals[(file+1)%3][:version*10])
		hash := model.Sum(content)
		expected := testutil.Must(newDraft(reused.Snapshot).PackBlob(t.Context(), hash, content, lastHashes[file]))(t)
		actual := testutil.Must(reused.PackBlob(t.Context(), hash, content, lastHashes[file]))(t)
		testutil.RequireEqual(t, fmt.Sprint("version ", version), expected, actual)
		reused.blobs.add(actual)
		if lastHashes[file] = hash; !bytes.Equal(testutil.Must(reused.ReadBlob(t.Context(), hash))(t), content) {
			t.Fatalf("version %d: the unpacked content differs", version)
		}
	}
}
