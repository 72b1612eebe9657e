package artifact_test

import (
	"testing"

	"pgregory.net/rapid"

	"ripple/internal/base/sliceutil"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/artifact"
	"ripple/internal/ess/compile"
	"ripple/internal/graph"
	"ripple/internal/source"
)

func TestTreeCheck_CachedDigestsEqualUncached(t *testing.T) {
	file := source.NewFile("system.yaml", []byte(testutil.ReadText(t, testutil.RootPath("internal", "graph", "testdata", "depot.yaml"))))
	m := testutil.Must(compile.New().Compile([]source.File{file}))(t)
	contract, slicer := artifact.NewContract(m), graph.NewSlicer(m)
	projections := sliceutil.Filter(artifact.Inventory(m), func(a artifact.Artifact) bool { return a.Kind == artifact.Projection })
	testutil.CheckProperty(t, func(t *rapid.T) {
		tree := artifact.Tree{}
		for _, a := range rapid.Permutation(projections).Draw(t, "projections")[:len(projections)/2] {
			if a.Whole {
				tree[a.Path] = contract.ComputeWholeDigest().String()
			} else {
				tree[a.Path] = contract.ComputeSliceDigest(graph.NewSlicer(m).Slice(m.Expand(a.Seeds, a.Sets)))
			}
		}
		for _, finding := range tree.Check(m, slicer.Slice).Findings {
			if finding.Obligation != artifact.Missing {
				t.Fatalf("%s: %s", finding.Artifact, finding)
			}
		}
	})
}
