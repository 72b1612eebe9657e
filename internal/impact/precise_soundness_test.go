package impact_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ripple/internal/analysis"
	"ripple/internal/delta"
	"ripple/internal/dev/bench/synth"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/scenario"
	"ripple/internal/impact"
)

// preciseCounts counts the checked cases, so that the property cannot pass vacuously.
type preciseCounts struct {
	// pairs counts the edits whose result is not whole.
	pairs int
	// changed counts the scenarios whose facts differ, and unselected those that the selection omits.
	changed, unselected int
}

// preciseBase is a specification with the steps of its scenarios, by id. suite is nil for a generated one.
type preciseBase struct {
	files  specFiles
	before *analysis.Revision
	steps  map[string][]object
	suite  *scenario.Suite
}

// listChangedFacts returns the sorted names of the facts that differ. The oracle cannot decide whether two
// predicates are equivalent, so it omits those of a declaration for which one of causes has proved that.
func listChangedFacts(before, after facts, causes []impact.Cause) (names []string) {
	union := maps.Clone(before)
	maps.Copy(union, after)
	for name := range union {
		if before[name] != after[name] && !slices.ContainsFunc(causes, func(cause impact.Cause) bool {
			rule := cause.Change.Compatibility.Rule
			isEquivalent := rule == delta.RuleSameMeaning || (rule == delta.RuleOrder || rule == delta.RuleGuardUndecidable) &&
				cause.Change.Kind.Name == "outcome-order-changed"
			return isEquivalent && strings.HasPrefix(name+" ", predicatesPrefix+cause.Origin.Name+" ")
		}) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// checkRandomEdits requires, for count random edits of base, that each scenario whose facts differ is selected,
// from the derived inventory and from the suite.
func (counts *preciseCounts) checkRandomEdits(t *testing.T, base preciseBase, count int) {
	t.Helper()
	beforeModel, beforeFacts, isDerived := readFactModel(base.before.Model), map[string]facts{}, map[string]bool{}
	for id, steps := range base.steps {
		beforeFacts[id] = beforeModel.collectFacts(steps)
	}
	for _, derived := range scenario.Flatten(base.before.Scenarios) {
		isDerived[derived.ID] = true
	}
	random, analyzer := rand.New(rand.NewPCG(uint64(len(base.steps)), 15)), analysis.New()
	for attempts := 30 * count; count > 0 && attempts > 0; attempts-- {
		edited, description := behaviorEdit(random, base.files)
		after, err := edited.analyze(analyzer)
		if err != nil || after.Model.Digest() == base.before.Model.Digest() {
			continue
		}
		count--
		input, afterModel := buildInput(t, base.before, after, delta.Strict), readFactModel(after.Model)
		if whole, _ := impact.FindWholeReasons(input.Causes); whole != nil {
			continue
		}
		changed := map[string][]string{}
		for id, steps := range base.steps {
			if names := listChangedFacts(beforeFacts[id], afterModel.collectFacts(steps), input.Causes); names != nil {
				changed[id] = names
			}
		}
		counts.pairs, counts.changed = counts.pairs+1, counts.changed+len(changed)
		for _, input.Suite = range slices.Compact([]*scenario.Suite{nil, base.suite}) {
			result := testutil.Must(impact.Analyze(t.Context(), input))(t)
			selected := indexByName(result.Scenarios.Items)
			counts.unselected += result.Scenarios.Total - len(selected)
			for _, id := range slices.Sorted(maps.Keys(changed)) {
				if _, isSelected := selected[id]; !isSelected && (input.Suite != nil || isDerived[id]) {
					t.Errorf("%s, suite %t: %v does not select %s, which exercises %q", description, input.Suite != nil, listCauseIDs(result), id, changed[id])
					break
				}
			}
		}
	}
}

func (counts *preciseCounts) requireMinimum(t *testing.T, pairs int) {
	t.Helper()
	if t.Logf("%+v", *counts); !testutil.IsRaceEnabled && (counts.pairs < pairs || counts.changed < 2*pairs || counts.unselected < 2*pairs) {
		t.Errorf("checked %+v, expected at least %d pairs and %d scenarios of each kind", *counts, pairs, 2*pairs)
	}
}

func TestAnalyze_PreciseSelectionIsSoundOnRecordedSuites(t *testing.T) {
	var counts preciseCounts
	for _, name := range []string{"cortex-cc9735d440", "spindle-0e455be840", "surf-d17ea69333", "swell-191aa5204c"} {
		t.Run(name, func(t *testing.T) {
			adopter, commit, _ := strings.Cut(name, "-")
			base := preciseBase{files: readSpecFiles(testutil.ExportSpecification(t, testutil.CloneAdopter(t, adopter), commit)), steps: map[string][]object{}}
			base.before = testutil.Must(base.files.analyze(analysis.New()))(t)
			data := testutil.ReadAdopterFile(t, "suites/"+name+".json.gz")
			base.suite = admitSuite(t, data, base.before.Model)
			var suite object
			testutil.RequireNoError(t, json.Unmarshal(data, &suite))
			for id, recorded := range suite["scenarios"].(object) {
				base.steps[id] = selectObjects(recorded, "steps")
			}
			counts.checkRandomEdits(t, base, *editCount)
		})
	}
	counts.requireMinimum(t, 3**editCount)
}

func TestAnalyze_PreciseSelectionIsSoundOnLibrary(t *testing.T) {
	var counts preciseCounts
	base := preciseBase{files: readSpecFiles(libraryPath), steps: listLibrarySteps()}
	base.before = testutil.Must(base.files.analyze(analysis.New()))(t)
	base.suite = admitSuite(t, encodeSuite(base.before.Model, base.steps), base.before.Model)
	counts.checkRandomEdits(t, base, 6**editCount)
	counts.requireMinimum(t, 4**editCount)
}

// The scenario COMMAND/outcome/NAME executes that command and takes that outcome, whatever else synthesis chooses.
func TestAnalyze_PreciseSelectionIsSoundOnGeneratedSpecifications(t *testing.T) {
	var counts preciseCounts
	for seed := range uint64(2) {
		base := preciseBase{files: specFiles(synth.New(80, seed).Files()), steps: map[string][]object{}}
		base.before = testutil.Must(base.files.analyze(analysis.New()))(t)
		for _, derived := range scenario.Flatten(base.before.Scenarios) {
			if command, outcome, found := strings.Cut(derived.ID, "/outcome/"); found && !strings.Contains(outcome, "/") {
				base.steps[derived.ID] = []object{
					{"step": "execute_command", "command": command},
					{"step": "expect_outcome", "outcome": object{"command": command, "outcome": outcome}},
				}
			}
		}
		counts.checkRandomEdits(t, base, 2**editCount)
	}
	counts.requireMinimum(t, 2**editCount)
}
