package analysis_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"ripple/internal/analysis"
	"ripple/internal/dev/bench/synth"
	"ripple/internal/dev/testutil"
	"ripple/internal/graph"
	"ripple/internal/source"
)

func analyzeFiles(tb testing.TB, analyzer *analysis.Analyzer, files fs.FS) *analysis.Revision {
	tb.Helper()
	found, err := source.Discover(files)
	if err != nil {
		tb.Fatal(err)
	}
	revision, err := analyzer.Analyze(tb.Context(), found)
	if err != nil {
		tb.Fatal(err)
	}
	return revision
}

// describeGraph lists a revision's nodes and edges by name, each as often as the graph has it.
func describeGraph(t *testing.T, index *graph.Index, view graph.View) []string {
	t.Helper()
	links, err := view.Edges(t.Context(), graph.Filter{Types: graph.AllTypes})
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	presence := view.Presence()
	for id, node := range index.Nodes() {
		if presence.Of(graph.ID(id)) != 0 {
			lines = append(lines, node.String())
		}
	}
	for _, link := range links {
		if presence.Of(link.From) == 0 || presence.Of(link.To) == 0 {
			t.Errorf("%s %s %s has an end that is no node", index.Node(link.From), link.Token(), index.Node(link.To))
		}
		if index.Node(link.To).Class == graph.Set && (link.Type == graph.Checks) != (index.Node(link.To).Name() == "all events") {
			t.Errorf("%s points at %s, which has no edges for its walk", index.Node(link.From), index.Node(link.To))
		}
		lines = append(lines, fmt.Sprint(index.Node(link.From), link.Type, link.Relation, index.Node(link.To)))
	}
	slices.Sort(lines)
	return lines
}

// requireIncrementalEqualsFull applies the revisions in a random order, through one analyzer and one graph,
// and compares each with the result of a new analyzer and a new graph.
func requireIncrementalEqualsFull(t *testing.T, revisions []fs.FS, steps int) {
	t.Helper()
	plain := make([][]string, len(revisions))
	for i, files := range revisions {
		var index graph.Index
		var g graph.Graph
		g.Apply(1, analysis.ComputeDifference(nil, analyzeFiles(t, analysis.New(), files), &index))
		plain[i] = describeGraph(t, &index, g.Between(1, 1))
	}
	random, analyzer := rand.New(rand.NewPCG(1, 2)), analysis.New()
	var index graph.Index
	var g graph.Graph
	var previous *analysis.Revision
	order := make([]int, steps)
	for seq := range order {
		order[seq] = random.IntN(len(revisions))
		next := analyzeFiles(t, analyzer, revisions[order[seq]])
		g.Apply(graph.Seq(seq), analysis.ComputeDifference(previous, next, &index))
		previous = next
	}
	for seq, revision := range order {
		if actual := describeGraph(t, &index, g.Between(graph.Seq(seq), graph.Seq(seq))); !slices.Equal(plain[revision], actual) {
			t.Fatalf("after the revisions %v:\n%s", order[:seq+1], cmp.Diff(plain[revision], actual))
		}
	}
}

func TestComputeDifference_GeneratedHistory(t *testing.T) {
	system := synth.New(200, 7)
	var revisions []fs.FS
	for range 12 {
		revisions = append(revisions, system.Files())
		system.Revise(4)
	}
	requireIncrementalEqualsFull(t, revisions, 30)
}

func TestComputeDifference_EdgesThatReadOtherDeclarations(t *testing.T) {
	depot, err := os.ReadFile(testutil.RootPath("internal", "graph", "testdata", "depot.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	var revisions []fs.FS
	for _, edit := range [][2]string{
		{"version: v1", "version: v2"},
		// The served component exposes the new view, although its own declaration stays the same.
		{"\nviews:\n", "\nviews:\n  - {name: depot.yard.Permits, source: depot.yard.Permit, fields: [{name: holder, type: String}]}\n"},
		// Guard's unread content names Keeper.
		{"name: depot.yard.Keeper", "name: depot.yard.Warden"},
		{"may: [depot.yard.ShutBay]", "may: [depot.yard.OpenBay, depot.yard.Sweep]"},
		{"    reached_by: network\n", ""},
		{"{name: depot.yard.Stuck}", "{name: depot.yard.Stuck}\n  - {name: depot.yard.Freed}"},
	} {
		if !strings.Contains(string(depot), edit[0]) {
			t.Fatalf("the fixture lacks %q", edit[0])
		}
		// Comment out the component's step, which needs the actor that an edit renames.
		text := strings.NewReplacer(edit[0], edit[1], "    steps: [", "# [").Replace(string(depot))
		revisions = append(revisions, fstest.MapFS{"system.yaml": {Data: []byte(text)}})
	}
	requireIncrementalEqualsFull(t, revisions, 60)
}

func TestComputeDifference_SharedDomainPage(t *testing.T) {
	revision := func(domains ...string) fs.FS {
		files := fstest.MapFS{"system.yaml": {Data: fmt.Appendf(nil, "format: ess/1\nsystem: s\nversion: v1\ndomains: [%s]\n", strings.Join(domains, ", "))}}
		for _, name := range domains {
			files[name+".yaml"] = &fstest.MapFile{Data: fmt.Appendf(nil, "domain: %s\ntypes: [{name: %[1]s.Id, kind: newtype, of: Uuid}]\n", name)}
		}
		return files
	}
	requireIncrementalEqualsFull(t, []fs.FS{revision("s.a.b-c"), revision("s.a-b.c"), revision("s.a.b-c", "s.a-b.c")}, 30)
}

func BenchmarkBuildGraph(b *testing.B) {
	system, analyzer := synth.New(10_000, 1), analysis.New()
	before := analyzeFiles(b, analyzer, system.Files())
	system.Revise(10)
	after := analyzeFiles(b, analyzer, system.Files())
	for b.Loop() {
		if _, err := analysis.BuildGraph(b.Context(), before.Model, after.Model, func() (analysis.Authored, error) { return analysis.Authored{}, nil }); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkDifferenceOfOneCommit(b *testing.B) {
	system, analyzer := synth.New(10_000, 1), analysis.New()
	revisions := []*analysis.Revision{analyzeFiles(b, analyzer, system.Files())}
	for range 20 {
		system.Revise(3)
		revisions = append(revisions, analyzeFiles(b, analyzer, system.Files()))
	}
	var index graph.Index
	analysis.ComputeDifference(nil, revisions[0], &index)
	for i := 0; b.Loop(); i = (i + 1) % 20 {
		analysis.ComputeDifference(revisions[i], revisions[i+1], &index)
	}
}
