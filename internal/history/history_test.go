package history

import (
	"slices"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/google/go-cmp/cmp"

	"ripple/internal/delta"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
)

func newVariantAdded(member string) delta.Change {
	return delta.Change{Kind: delta.FindKind(model.KindType, "variant-added"), Subject: "a.Colour", Member: member}
}

func TestStep_RoundTrip(t *testing.T) {
	owed := Owed{Whole: "why", Total: 9, All: roaring.BitmapOf(5, 70000), Direct: roaring.BitmapOf(5)}
	result := StepResult{[]delta.Change{newVariantAdded("Red")}, &Effect{
		Causes:     []Cause{{Origin: new(graph.ID(0)), Constructs: 2, Subjects: []graph.ID{0}, Direct: roaring.BitmapOf(0, 1, 5), Shared: roaring.New(), Affected: roaring.BitmapOf(0), Exercised: roaring.BitmapOf(0, 1)}},
		Constructs: roaring.BitmapOf(0, 1), Scenarios: owed, Artifacts: Owed{All: roaring.New(), Direct: roaring.New()}, Couplings: []Pair{{3, 4}},
	}}
	other := StepResult{[]delta.Change{newVariantAdded("Blue")}, result.Effect}
	step := &Step{Before: delta.Revision{System: "a", Version: 1}, After: delta.Revision{System: "a", Version: 2}, Results: append(slices.Repeat([]StepResult{result}, int(delta.Strict)), other)}
	data, err := step.Encode()
	if err != nil {
		t.Fatal(err)
	}
	read, err := DecodeStep(data)
	if err != nil {
		t.Fatal(err)
	}
	equalSets := cmp.Comparer(func(a, b *roaring.Bitmap) bool { return a.Equals(b) })
	if diff := cmp.Diff(step, read, equalSets, cmp.Comparer(func(a, b *delta.Kind) bool { return a == b })); diff != "" {
		t.Error(diff)
	}
	if read.ResultFor(delta.ESS14).Effect != read.ResultFor(delta.Strict).Effect || &read.Results[0].Changes[0] != &read.Results[1].Changes[0] {
		t.Error("equal results were stored twice")
	}
	if _, err := DecodeStep(data[:len(data)/2]); err == nil || !strings.Contains(err.Error(), "rebuild") {
		t.Errorf("decoding a truncated step returned the error %v", err)
	}
}

func TestMerged_OmitsFirstParentAncestors(t *testing.T) {
	// 1 - 2 - 5 - 7 is the first-parent chain. 3 and 6 are a branch, which merged that chain at 4 and was merged twice.
	parents := Parents(func(seq graph.Seq) []graph.Seq {
		return map[graph.Seq][]graph.Seq{2: {1}, 3: {1}, 4: {3, 2}, 5: {2, 4}, 6: {4}, 7: {5, 6}}[seq]
	})
	if diff := cmp.Diff(map[graph.Seq][]graph.Seq{5: {3}, 7: {6}}, parents.Merged([]graph.Seq{7, 5, 2, 1})); diff != "" {
		t.Error(diff)
	}
}

func TestAttributeChanges_NewestCommitElseMerge(t *testing.T) {
	entry := func(seq graph.Seq, changes ...delta.Change) Entry {
		return Entry{Seq: seq, Base: seq - 1, StepResult: &StepResult{Changes: changes}}
	}
	red, blue, green := newVariantAdded("Red"), newVariantAdded("Blue"), newVariantAdded("Green")
	var actual []graph.Seq
	for _, maker := range AttributeChanges(entry(9, blue, green, red), []Entry{entry(8, red), {Seq: 7}, entry(6, blue, red)}) {
		actual = append(actual, maker.Seq)
	}
	if expected := []graph.Seq{6, 9, 8}; !slices.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}
