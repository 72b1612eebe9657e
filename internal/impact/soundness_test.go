package impact_test

import (
	"flag"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ripple/internal/analysis"
	"ripple/internal/delta"
	"ripple/internal/dev/bench/synth"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
	"ripple/internal/impact"
)

var editCount = flag.Int("edits", 2*testutil.SampleCount(5), "random edits of each specification in the soundness tests")

// soundness counts the checked cases, so that the property cannot pass vacuously.
type soundness struct{ pairs, narrowed, artifacts, scenarios int }

func (s *soundness) checkPair(t *testing.T, before, after *analysis.Revision) {
	t.Helper()
	beforeModel, afterModel := readJSONModel(before.Model), readJSONModel(after.Model)
	moved := findChangedArtifacts(beforeModel, afterModel)
	var stale []string
	for _, sc := range expandScenarios(before) {
		if slices.ContainsFunc(before.Model.Expand(sc.Sources, sc.Sets), func(ref model.Ref) bool {
			return beforeModel.content[ref.String()] != afterModel.content[ref.String()]
		}) {
			stale = append(stale, sc.ID)
		}
	}
	grown := findExtendedScenarios(before, after)
	for _, rules := range []delta.Rules{delta.ESS14, delta.ESS25, delta.Strict} {
		result, explanation := analyzeAndExplain(t, buildInput(t, before, after, rules))
		requireOwed(t, rules, result, result.Artifacts.Items, moved)
		if rules != delta.Strict { // precise selection has its own oracle, in precise_soundness_test.go
			requireOwed(t, rules, result, result.Scenarios.Items, stale)
			requireOwed(t, rules, result, slices.Concat(result.Scenarios.Items, result.NewScenarios), grown)
		}
		if s.pairs++; result.Artifacts.Whole == nil {
			s.narrowed, s.artifacts, s.scenarios = s.narrowed+1, s.artifacts+len(moved), s.scenarios+len(stale)
		}
		if rules == delta.ESS14 {
			requireShortestPaths(t, result, explanation, beforeModel, afterModel)
		}
	}
}

func expandScenarios(revision *analysis.Revision) []*scenario.Scenario {
	scenarios := scenario.Flatten(revision.Scenarios)
	for i, s := range scenarios {
		scenarios[i] = revision.Sets.Expand(s)
	}
	return scenarios
}

// findExtendedScenarios returns the after revision's scenarios that are new, or have a source that they lacked.
func findExtendedScenarios(before, after *analysis.Revision) []string {
	had := map[string][]model.Ref{}
	for _, sc := range expandScenarios(before) {
		had[sc.ID] = sc.Sources
	}
	var grown []string
	for _, sc := range expandScenarios(after) {
		if slices.ContainsFunc(sc.Sources, func(ref model.Ref) bool { return !slices.Contains(had[sc.ID], ref) }) {
			grown = append(grown, sc.ID)
		}
	}
	return grown
}

func requireOwed(t *testing.T, rules delta.Rules, result *impact.Result, items impact.Items, names []string) {
	t.Helper()
	owed := indexByName(items)
	for _, name := range names {
		if _, found := owed[name]; !found {
			t.Errorf("under %s, %s depends on something that differs, and is not owed by %v", rules, name, listCauseIDs(result))
			return
		}
	}
}

// requireShortestPaths checks the paths against the edges of the JSON models. An edge that ESS lacks must
// lead to a name that the declaration mentions, and can only shorten a path.
func requireShortestPaths(t *testing.T, result *impact.Result, explanation *impact.Explanation, beforeModel, afterModel *jsonModel) {
	t.Helper()
	check := func(reason impact.Reason, ends []string, ofArtifact bool) {
		index, added := reason.Cause.Origin.String(), false
		for _, link := range reason.Path {
			from, to := result.Node(link.From), result.Node(link.To)
			exists := beforeModel.hasEdge(from.String(), to.String(), ofArtifact) || afterModel.hasEdge(from.String(), to.String(), ofArtifact)
			if link.Type == graph.AlsoDependsOn {
				exists, added = beforeModel.mentionsName(from.String(), to.Ref.Name) || afterModel.mentionsName(from.String(), to.Ref.Name), true
			}
			if !exists || to.String() != index {
				t.Fatalf("%s: no edge leads from %s to %s", reason.Cause.ID, from, index)
			}
			index = from.String()
		}
		minimum, joined := computeDistance(ends, reason.Cause.Origin.String(), ofArtifact, beforeModel, afterModel)
		if !slices.Contains(ends, index) || joined && len(reason.Path) > minimum || !added && len(reason.Path) != minimum {
			t.Fatalf("%s reaches %s in %d hops, and the nearest of %v in %d", reason.Cause.ID, index, len(reason.Path), ends, minimum)
		}
	}
	paths := explanation.Paths()
	for reason := range paths.Constructs() {
		check(reason, []string{result.Node(reason.Target).String()}, false)
	}
	for _, item := range result.Scenarios.Items {
		for reason := range paths.Of(item) {
			check(reason, []string{result.Node(reason.Target).String()}, false)
		}
	}
	for _, item := range result.Artifacts.Items {
		for reason := range paths.Of(item) {
			name := item.Node.Name()
			check(reason, slices.Concat(beforeModel.seeds[name], afterModel.seeds[name], beforeModel.shared[path.Dir(name)], afterModel.shared[path.Dir(name)]), true)
		}
	}
}

func (s *soundness) requireCoverage(t *testing.T, minimum int) {
	t.Helper()
	t.Logf("%+v", *s)
	if min(s.narrowed, s.artifacts, s.scenarios) < minimum && !testutil.IsRaceEnabled {
		t.Errorf("too few narrowed results were tried: %+v", *s)
	}
}

// checkRandomEdits checks random edits of a specification, each as a step forward and as a step back.
func (s *soundness) checkRandomEdits(t *testing.T, base specFiles, seed uint64) {
	t.Helper()
	random, analyzer := rand.New(rand.NewPCG(seed, 11)), analysis.New()
	before := testutil.ValueOrPanic(base.analyze(analyzer))
	for tried, made := 0, 0; made < *editCount && tried < 20**editCount && !t.Failed(); tried++ {
		edited, what := randomEdit(random, base)
		// One change must not hide another.
		if tried%3 == 0 {
			var extraEdges string
			edited, extraEdges = randomEdit(random, edited)
			what += ", and " + extraEdges
		}
		after, err := edited.analyze(analyzer)
		if err != nil || after.Model.System().System != before.Model.System().System || after.Model.Digest() == before.Model.Digest() {
			continue
		}
		if made++; made%2 == 0 {
			s.checkPair(t, before, after)
		} else {
			s.checkPair(t, after, before)
		}
		if t.Failed() {
			t.Log("the edit:", what)
		}
		if made%5 != 0 {
			continue
		}
		base, before = edited, after
	}
}

func TestAnalyze_SoundOnRealSpecifications(t *testing.T) {
	var s soundness
	for i, dir := range testutil.Sample(testutil.ListSpecifications(t)) {
		t.Run(strings.TrimPrefix(dir, testutil.SharedPath(t, "ess")), func(t *testing.T) { s.checkRandomEdits(t, readSpecFiles(dir), uint64(i)) })
	}
	s.requireCoverage(t, 300)
}

func TestAnalyze_SoundOnGeneratedSpecifications(t *testing.T) {
	var s soundness
	system, analyzer := synth.New(150, 1), analysis.New()
	before := testutil.ValueOrPanic(specFiles(system.Files()).analyze(analyzer))
	for range *editCount {
		system.Revise(2)
		after := testutil.ValueOrPanic(specFiles(system.Files()).analyze(analyzer))
		s.checkPair(t, before, after)
		before = after
	}
	s.checkRandomEdits(t, specFiles(system.Files()), 1)
	s.checkRandomEdits(t, readSpecFiles(testutil.RootPath("internal", "graph", "testdata", "depot.yaml")), 1)
	s.requireCoverage(t, 30)
}

func TestAnalyze_AddedAndRemovedConstructs(t *testing.T) {
	var s soundness
	random := rand.New(rand.NewPCG(3, 11))
	for _, dir := range append(testutil.Sample(testutil.ListSpecifications(t)), testutil.RootPath("internal", "graph", "testdata", "depot.yaml")) {
		base, analyzer := readSpecFiles(dir), analysis.New()
		whole := testutil.ValueOrPanic(base.analyze(analyzer))
		order := random.Perm(len(whole.Model.Decls))
		for _, index := range order[:min(len(order), *editCount/2)] {
			ref := whole.Model.Decls[index].Ref
			if less, err := removeConstruct(base, ref, 1+random.IntN(2)).analyze(analyzer); err == nil {
				s.checkPair(t, whole, less)
				s.checkPair(t, less, whole)
			}
			if t.Failed() {
				t.Fatalf("%s without %s", dir, ref)
			}
		}
	}
	s.requireCoverage(t, 100)
}

// The compiler derives some of a command's content from its grants, and some from the header.
func TestAnalyze_ChangedDerivedFlags(t *testing.T) {
	var s soundness
	analyzer := analysis.New()
	const clockOnly = `{format: ess/27, system: s, version: v1, domain: s.d, events: [{name: s.d.Ran}],
commands: [{name: s.d.Run, outcomes: [{name: ran, emits: [s.d.Ran]}]}],
actors: [{name: s.d.Clock, system: true, may: [s.d.Run]}, {name: s.d.User, may: []}]}`
	s.checkPair(t, testutil.ValueOrPanic(specFiles{}.replaceFiles(map[string]string{"system.yaml": clockOnly}).analyze(analyzer)),
		testutil.ValueOrPanic(specFiles{}.replaceFiles(map[string]string{"system.yaml": strings.Replace(clockOnly, "may: []", "may: [s.d.Run]", 1)}).analyze(analyzer)))

	header := regexp.MustCompile(`(?m)^format: ess/\d+`)
	for _, path := range testutil.Sample(testutil.ListSpecifications(t)) {
		base, raised := readSpecFiles(path), map[string]string{}
		for name, file := range base {
			raised[name] = header.ReplaceAllString(string(file.Data), "format: ess/37")
		}
		if after, err := base.replaceFiles(raised).analyze(analyzer); err == nil {
			s.checkPair(t, testutil.ValueOrPanic(base.analyze(analyzer)), after)
		}
	}
	s.requireCoverage(t, 30)
}

// The header enters every stamp, and its preconditions every scenario, whichever rule set names the change.
func TestAnalyze_HeaderChangeIsWhole(t *testing.T) {
	const base = `format: ess/23
system: s
version: v1
domain: s.d
types: [{name: s.d.A, kind: newtype, of: String}, {name: s.d.B, kind: newtype, of: String}]
events: [{name: s.d.Ran}]
commands: [{name: s.d.Run, outcomes: [{name: ran, emits: [s.d.Ran]}]}]
components: [{component: c, owns: {domains: [s.d]}, accepts: {commands: [s.d.Run]}, publishes: {events: [s.d.Ran]}}]
`
	const conversion, workload = "conversions: [{from: s.d.A, to: s.d.B, because: alike}]", "topology: {workloads: {c: {replicas: {min: 1}, stateless: true}}}"
	revision := func(header string) *analysis.Revision {
		return testutil.ValueOrPanic(specFiles{}.replaceFiles(map[string]string{"system.yaml": base + header}).analyze(analysis.New()))
	}
	for _, revisions := range [][2]string{
		{"", conversion}, {conversion, ""}, {conversion, strings.Replace(conversion, "alike", "same", 1)},
		{"", workload}, {workload, strings.Replace(workload, "1", "2", 1)}, {"", "preconditions: [{command: s.d.Run}]"},
	} {
		for _, rules := range []delta.Rules{delta.ESS14, delta.ESS25, delta.Strict} {
			result := testutil.ValueOrPanic(impact.Analyze(t.Context(), buildInput(t, revision(revisions[0]), revision(revisions[1]), rules)))
			// No step exercises a workload, or a conversion that no assignment uses.
			isExercised := rules != delta.Strict || strings.HasPrefix(revisions[1], "preconditions")
			if (len(result.Scenarios.Items) == 1) != isExercised || len(result.Artifacts.Items) != result.Artifacts.Total {
				t.Errorf("under %s, %q owes %d scenario(s) and %d artifact(s)", rules, revisions, len(result.Scenarios.Items), len(result.Artifacts.Items))
			}
		}
	}
}
