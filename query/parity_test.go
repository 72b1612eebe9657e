package query_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ripple/ingest"
	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

// cyclicSpecification has a dependency cycle and two constructs named Tree. Its parameter is the type of Label.
const cyclicSpecification = `format: ess/1
system: forest
version: v1
domain: forest.core
types:
  - {name: forest.core.Label, kind: newtype, of: %s}
  - {name: forest.core.Unused, kind: newtype, of: String}
  - {name: forest.core.Tree, kind: struct, fields: [{name: branches, type: List<forest.core.Branch>}]}
  - name: forest.core.Branch
    kind: struct
    fields:
      - {name: label, type: forest.core.Label}
      - {name: trees, type: List<forest.core.Tree>}
  - {name: forest.core.old.Tree, kind: newtype, of: forest.core.Label}
`

// parityCase is the directories before and after, and the arguments of the queries about after.
type parityCase struct {
	name      string
	directory string
	// valid are lists of constructs. invalid maps other lists to a substring of their what-if error.
	valid   [][]string
	invalid map[string][]string
	paths   [][2]string
	// expected are substrings of the results, which show that the queries are not trivial.
	expected []string
}

func newParityCases(t *testing.T) []parityCase {
	const scenario = "scenario studio.bookings.RequestRoom/outcome/requested"
	studio := t.TempDir()
	testutil.RequireNoError(t, os.CopyFS(studio, os.DirFS(testutil.RootPath("examples", "revision-pair"))))
	return []parityCase{{
		name: "studio", directory: studio,
		valid:    [][]string{{"Setup"}, {"type studio.bookings.Instrument", "Booking", "Instrument"}, {"RequestRoom/requested"}},
		invalid:  map[string][]string{"`Setap`": {"Setup", "Setap"}, "is not a construct": {scenario}},
		paths:    [][2]string{{"Instrument", "Booking"}, {"Booking", "Instrument"}, {"Setup", scenario}, {"Setup", "Setup"}, {"Setup", "Setap"}},
		expected: []string{"but one leads back", "0 dependency cycle(s)", `"line"`},
	}, {
		name: "forest",
		directory: testutil.WriteFiles(t, t.TempDir(), map[string]string{
			"before/system.yaml": fmt.Sprintf(cyclicSpecification, "String") + "  - {name: forest.core.Removed, kind: newtype, of: forest.core.Label}\n",
			"after/system.yaml":  fmt.Sprintf(cyclicSpecification, "Uuid"),
		}),
		valid:    [][]string{{"Label"}, {"Unused"}},
		invalid:  map[string][]string{"2 nodes": {"Tree"}, "`Removed`": {"Removed"}},
		paths:    [][2]string{{"Label", "core.Tree"}, {"Label", "Unused"}, {"Tree", "Label"}, {"Removed", "Label"}},
		expected: []string{", or back", "1 dependency cycle(s)", `"revision": "before"`},
	}}
}

func TestQueries_FilesEqualSQLite(t *testing.T) {
	testParity(t, filepath.Join(t.TempDir(), "ripple.db"))
}

func TestQueries_FilesEqualNeo4j(t *testing.T) { testParity(t, neo4jdev.URL(t)) }

// testParity requires each query to have the same output or error from files and from the store at location.
func testParity(t *testing.T, location string) {
	store := testutil.Must(ingest.Open(t.Context(), ingest.StoreOptions{Location: location}))(t)
	t.Cleanup(func() { _ = store.Close() })
	reader := query.NewReader(store)
	for _, c := range newParityCases(t) {
		t.Run(c.name, func(t *testing.T) {
			t.Chdir(c.directory)
			ctx, system := t.Context(), query.InSystem{System: "parity-" + strings.ToLower(rand.Text())}
			t.Cleanup(func() { testutil.RequireNoError(t, ingest.New(store).Delete(context.Background(), system.System)) })
			for _, label := range []string{"before", "after"} {
				revision := testutil.Must(ingest.Read(ctx, label))(t)
				revision.Labels, revision.Path = []string{label}, label
				testutil.Must(ingest.New(store).Store(ctx, system.System, revision))(t)
			}
			filePair := testutil.Must(query.LoadPair(ctx, query.PairRequest{From: "before", To: "after"}))(t)
			fromFiles, fromStore := queryOutputs{}, queryOutputs{}
			suite := testutil.Must(filePair.Before.Scenarios())(t)
			for _, rules := range []query.Rules{query.RulesESS14, query.RulesESS25, query.RulesStrict} {
				between := query.Between{InSystem: system, From: "before", To: "after"}
				between.Rules = rules.String()
				diff := testutil.Must(filePair.Diff(rules))(t)
				fromFiles.addDiff(ctx, diff)
				fromStore.addDiff(ctx, testutil.Must(testutil.Must(reader.Pair(ctx, between))(t).Diff(rules))(t))
				for name, options := range map[string]query.ImpactOptions{
					"derived":     {Scenarios: true},
					"suite":       {Scenarios: true, Suite: suite},
					"wrong suite": {Scenarios: true, Suite: testutil.Must(filePair.After.Scenarios())(t)},
					"tree":        {Scenarios: true, GeneratedTree: query.GeneratedTree{"schema/types/Stale.schema.json": ""}},
				} {
					impact, err := diff.Impact(ctx, options)
					fromFiles.addImpact(ctx, fmt.Sprint("impact ", rules, " ", name), impact, err)
					impact, err = reader.ImpactReport(ctx, between, options)
					fromStore.addImpact(ctx, fmt.Sprint("impact ", rules, " ", name), impact, err)
				}
			}
			explorer, after := testutil.Must(filePair.After.Explore())(t), query.AtRevision{InSystem: system, Revision: "after"}
			fromFiles.addGraphQueries(ctx, explorer, c)
			testutil.RequireNoError(t, reader.Explore(ctx, after, func(stored *query.Explorer) error {
				fromStore.addGraphQueries(ctx, stored, c)
				return nil
			}))
			testutil.RequireEqual(t, "outputs", fromFiles, fromStore)
			for _, expected := range c.expected {
				if !strings.Contains(fmt.Sprint(fromFiles), expected) {
					t.Errorf("no output contains %q", expected)
				}
			}
			checkWhatIfRoute(t, reader, after, explorer, c)
			checkTraceRoutes(t, reader, after, fromFiles, c)
		})
	}
}

// queryOutputs maps the name of a query to its output, followed by its error if it has one.
type queryOutputs map[string]string

func (o queryOutputs) add(name string, err error, write func(io.Writer) error) {
	var output strings.Builder
	if err == nil {
		err = write(&output)
	}
	if o[name] = output.String(); err != nil {
		o[name] += "error: " + err.Error()
	}
}

func (o queryOutputs) addDiff(ctx context.Context, diff *query.Diff) {
	_, err := diff.Check(ctx, query.GatePolicy{})
	for _, format := range append(query.DiffFormats(), "unknown") {
		o.add(fmt.Sprint("diff ", diff.Delta.Rules, " ", format), err, func(w io.Writer) error { return diff.Write(ctx, w, query.DiffOutput{Format: format}) })
	}
}

func (o queryOutputs) addImpact(ctx context.Context, name string, impact *query.Impact, err error) {
	for _, format := range append(query.ImpactFormats(), "unknown") {
		o.add(fmt.Sprint(name, " ", format), err, func(w io.Writer) error {
			output := query.ImpactOutput{Format: format}
			fmt.Fprintln(w, impact.GetNotes(output))
			return impact.Write(ctx, w, output)
		})
	}
}

func (o queryOutputs) addPaths(name string, paths *query.Paths, err error) {
	for _, format := range append(query.PathsFormats(), "unknown") {
		o.add(fmt.Sprint(name, " ", format), err, func(w io.Writer) error { return paths.Write(w, format) })
	}
}

// addGraphQueries adds the what-if, dependencies, path and cycles queries of c.
func (o queryOutputs) addGraphQueries(ctx context.Context, explorer *query.Explorer, c parityCase) {
	nameLists := append(slices.Clone(c.valid), nil)
	for _, names := range c.invalid {
		nameLists = append(nameLists, names)
	}
	for _, names := range nameLists {
		impact, err := explorer.WhatIf(ctx, names...)
		o.addImpact(ctx, fmt.Sprint("what-if ", names), impact, err)
		paths, err := explorer.RestsOn(ctx, names...)
		o.addPaths(fmt.Sprint("dependencies ", names), paths, err)
	}
	for _, ends := range c.paths {
		paths, err := explorer.Path(ctx, ends[0], ends[1])
		o.addPaths(fmt.Sprint("path ", ends), paths, err)
	}
	paths, err := explorer.Cycles(ctx)
	o.addPaths("cycles", paths, err)
}

// checkWhatIfRoute requires Reader.Owed, which `history whatif` calls, to agree with the explorer of the files.
func checkWhatIfRoute(t *testing.T, reader *query.Reader, at query.AtRevision, explorer *query.Explorer, c parityCase) {
	request := query.OwedRequest{}
	request.InSystem, request.To, request.Limit = at.InSystem, at.Revision, query.NoLimit
	for _, request.WhatIf = range c.valid {
		result := testutil.Must(explorer.WhatIf(t.Context(), request.WhatIf...))(t).Answer
		var expected, actual []string
		for _, item := range slices.Concat(result.Constructs.Ranked(), result.Scenarios.Items.Ranked(), result.Artifacts.Items.Ranked()) {
			expected = append(expected, fmt.Sprint(item.Node, " ", item.Distance))
		}
		for _, item := range testutil.Must(reader.Owed(t.Context(), request))(t).Items {
			actual = append(actual, fmt.Sprint(item.Node.ID, " ", item.Distance))
		}
		testutil.RequireEqual(t, fmt.Sprint("what-if ", request.WhatIf), expected, actual)
	}
	for message, names := range c.invalid {
		request.WhatIf = names
		_, expected := explorer.WhatIf(t.Context(), names...)
		_, actual := reader.Owed(t.Context(), request)
		if !strings.Contains(fmt.Sprint(expected), message) || fmt.Sprint(expected) != fmt.Sprint(actual) {
			t.Errorf("what-if %q: expected the same error with %q, got %v from files and %v from the store", names, message, expected, actual)
		}
	}
}

// checkTraceRoutes requires Reader.Trace and Reader.Cycles to have the edges, locations and errors of the text in fromFiles.
func checkTraceRoutes(t *testing.T, reader *query.Reader, at query.AtRevision, fromFiles queryOutputs, c parityCase) {
	checkHops := func(name string, hops []query.Hop) {
		var expected, actual []string
		for line := range strings.Lines(fromFiles[name+" text"]) {
			if strings.HasPrefix(line, "  ") {
				expected = append(expected, strings.TrimSpace(line))
			}
		}
		for _, hop := range hops {
			line := hop.Sentence
			if hop.Dependent.Kind != "scenario" { // the API also locates a scenario's edge, at the construct
				line += fmt.Sprintf("  (%s:%d)", hop.Place.File, hop.Place.Line)
			}
			actual = append(actual, line)
		}
		testutil.RequireEqual(t, name, expected, actual)
	}
	for _, ends := range c.paths {
		name := fmt.Sprint("path ", ends)
		trace, err := reader.Trace(t.Context(), query.TraceRequest{AtRevision: at, Source: ends[0], Target: ends[1]})
		if expected := fromFiles[name+" text"]; (err != nil || strings.HasPrefix(expected, "error: ")) && expected != fmt.Sprint("error: ", err) {
			t.Errorf("%s: expected %q, got the error %v", name, expected, err)
		}
		checkHops(name, trace.Hops)
	}
	var hops []query.Hop
	for _, cycle := range testutil.Must(reader.Cycles(t.Context(), query.CyclesRequest{AtRevision: at}))(t).Items {
		hops = append(hops, cycle.Hops...)
	}
	checkHops("cycles", hops)
}
