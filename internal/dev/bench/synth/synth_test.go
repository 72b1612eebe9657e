package synth_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ripple/internal/delta"
	"ripple/internal/dev/bench/synth"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/diff"
	"ripple/internal/ess/model"
	"ripple/internal/source"
)

func compileSystem(t *testing.T, s *synth.System) *model.Model {
	t.Helper()
	files, err := source.Discover(s.Files())
	testutil.RequireNoError(t, err)
	m, err := compile.New().Compile(files)
	testutil.RequireNoError(t, err)
	return m
}

func TestRevise_ChangeIDsMatchDiff(t *testing.T) {
	for _, s := range []*synth.System{synth.New(400, 1), synth.NewSingleFile(200, 2)} {
		before := compileSystem(t, s)
		for _, edits := range []int{1, 3, s.MaxEdits(), 10, s.MaxEdits()} {
			s.Fork().Revise(s.MaxEdits()) // must not modify s
			revision := s.Revise(edits)
			after := compileSystem(t, s)
			d, err := diff.Compare(before, after, delta.ESS14)
			testutil.RequireNoError(t, err)
			var ids []string
			for _, change := range d.Changes {
				ids = append(ids, change.ID())
			}
			if slices.Sort(ids); len(ids) != edits || !slices.Equal(revision.ChangeIDs, ids) {
				t.Fatalf("%d edits: %s", edits, cmp.Diff(revision.ChangeIDs, ids))
			}
			before = after
		}
	}
}
