package impact_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ripple/internal/analysis"
	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/artifact"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/impact"
)

const (
	libraryPath     = "testdata/library.yaml"
	libraryIDPrefix = "library.desk.Test/outcome/"
)

// newStep returns a step of kind whose key names a declaration of library.yaml.
func newStep(kind, key, name string) []object {
	return []object{{"step": kind, key: "library.desk." + name}}
}

// newExecution returns the steps that execute command as actor, with the literals of input, and expect outcome.
// actor may be "". If outcome is "", they expect that the caller is not admitted.
func newExecution(actor, command, outcome string, input object) []object {
	execution, values := newStep("execute_command", "command", command)[0], object{}
	for name, value := range input {
		values[name] = object{"kind": "literal", "value": value}
	}
	if execution["input"] = values; actor != "" {
		execution["actor"] = "library.desk." + actor
	}
	if outcome == "" {
		return []object{execution, {"step": "expect_not_granted"}}
	}
	return []object{execution, {"step": "expect_outcome", "outcome": object{"command": execution["command"], "outcome": outcome}}}
}

// listLibrarySteps returns the steps of each scenario of library.yaml, by id.
func listLibrarySteps() map[string][]object {
	const id = "00000000-0000-4000-8000-000000000001"
	addBook := func(details any) []object {
		return newExecution("Clerk", "Add", "added", object{"title": "Odes", "details": details})
	}
	lendBook := func(outcome string, days int) []object {
		return newExecution("Clerk", "Lend", outcome, object{"book_id": id, "days": days})
	}
	card := object{"card_id": id, "other_id": id}
	steps := map[string][]object{}
	for name, list := range map[string][]object{
		"add":         slices.Concat(addBook(nil), newStep("expect_no_event", "event", "Lent")),
		"add-details": addBook(object{"genre": "Poetry"}),
		"add-remark":  addBook(object{"genre": "Poetry", "remark": "signed"}),
		"add-denied":  newExecution("Member", "Add", "", object{"title": "Odes"}),
		"too-short":   lendBook("too-short", 0),
		"too-long":    lendBook("too-long", 31),
		"lend":        slices.Concat(addBook(nil), lendBook("lent", 7)),
		"not-lent":    slices.Concat(addBook(nil), newExecution("Clerk", "Lose", "not-lent", object{"book_id": id})),
		"books":       newStep("query_view", "view", "Books"),
		"book-row":    newStep("establish_entity", "entity", "Book"),
		"unrated":     newExecution("Member", "Rate", "unrated", nil),
		"rated":       newExecution("Member", "Rate", "rated", object{"stars": 3}),
		"issue":       newExecution("", "Issue", "issued", card),
		"duplicate":   slices.Concat(newStep("establish_entity", "entity", "Card"), newExecution("", "Issue", "duplicate", card)),
		"build":       newExecution("", "Build", "built", nil),
		"audit":       newStep("await_outcome", "command", "Audit"),
	} {
		steps[libraryIDPrefix+name] = list
	}
	return steps
}

// encodeSuite returns a conformance suite of m that has steps, by scenario id.
func encodeSuite(m *model.Model, steps map[string][]object) []byte {
	scenarios := object{}
	for id := range steps {
		scenarios[id] = object{"steps": steps[id], "source": []object{{"kind": "domain", "name": "library.desk"}}}
	}
	return testutil.ValueOrPanic(json.Marshal(object{"scenarios": scenarios, "provenance": object{
		"suite_version": "ess-conformance/62", "system": m.System().System, "specification_version": fmt.Sprint("v", m.System().Version),
		"spec_digest": m.Digest().String(), "contract_digest": artifact.ContractDigest(m).String(),
	}}))
}

func admitSuite(t *testing.T, data []byte, m *model.Model) *scenario.Suite {
	t.Helper()
	return testutil.Must(testutil.Must(scenario.ReadSuite("suite.json", data))(t).Admit(m, nil))(t)
}

// analyzeLibrary analyzes library.yaml after replacing each even element of edits by the next.
func analyzeLibrary(t *testing.T, edits ...string) *analysis.Revision {
	t.Helper()
	text := string(testutil.Must(os.ReadFile(libraryPath))(t))
	for pair := range slices.Chunk(edits, 2) {
		if count := strings.Count(text, pair[0]); count != 1 {
			t.Fatalf("%q occurs %d times in %s, expected once", pair[0], count, libraryPath)
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	return testutil.Must(specFiles{}.replaceFiles(map[string]string{"system.yaml": text}).analyze(analysis.New()))(t)
}

func TestAnalyze_PreciseSelection(t *testing.T) {
	const (
		adding    = "add add-details add-remark lend not-lent "
		asClerk   = adding + "too-short too-long "
		lending   = "too-short too-long lend "
		cardUsers = "issue duplicate"
		tooShort  = "      - {name: too-short, when: days < 1, error: library.desk.TooShort}\n"
		tooLong   = "      - {name: too-long, when: days > 30, error: library.desk.TooLong}\n"
		unrated   = "      - {name: unrated, when: not defined(stars), error: library.desk.TooShort}\n"
		excessive = "      - {name: excessive, when: stars > 5, error: library.desk.TooLong}\n"
	)
	before := analyzeLibrary(t)
	suite := admitSuite(t, encodeSuite(before.Model, listLibrarySteps()), before.Model)
	for _, test := range []struct {
		name     string
		edits    []string
		expected string
	}{
		{"input", []string{"BookId}, {name: days, type: Integer}]", "BookId}, {name: days, type: Integer}, {name: note, type: Optional<String>}]"}, lending},
		{"wire name", []string{"  - name: library.desk.Rate\n", "  - name: library.desk.Rate\n    naming: {wire: review}\n"}, "unrated rated"},
		{"summary", []string{"      - name: lent\n", "      - name: lent\n        summary: The book is lent.\n"}, ""},
		{"equal guard", []string{"days < 1", "days <= 0"}, ""},
		{"equal invariant", []string{"[pages > 0]", "[pages >= 1]"}, ""},
		{"equal filter", []string{"pages > 10", "pages >= 11"}, ""},
		{"equal guard of an absent input", []string{"when: stars > 5", "when: {all: [defined(stars), stars > 5]}"}, "rated"},

		{"first guard", []string{"days < 1", "days < 2"}, lending},
		{"later guard", []string{"days > 30", "days > 20"}, "too-long lend"},
		{"added guard", []string{tooLong, tooLong + "      - {name: odd, when: days == 7, error: library.desk.TooLong}\n"}, "lend"},
		{"order of disjoint guards", []string{tooShort + tooLong, tooLong + tooShort}, ""},
		{"order of overlapping guards", []string{tooShort + tooLong, tooLong + tooShort, "days > 30", "days != 7"}, lending},
		{"order of a guard of an absent input", []string{unrated + excessive, excessive + unrated}, "unrated"},
		{"from states of another outcome", []string{"from: [Lent]", "from: [Available, Lent]"}, "not-lent"},
		{"identity of the row to create", []string{"{card_id: input.card_id}", "{card_id: input.other_id}"}, cardUsers},

		{"sets", []string{"sets: {days: input.days}", `sets: {days: "3"}`}, "lend"},
		{"payload", []string{"Lent: {days: input.days}", `Lent: {days: "3"}`}, "lend"},
		{"error", []string{"days > 30, error: library.desk.TooLong", "days > 30, error: library.desk.TooShort"}, "too-long"},
		{"event", []string{"library.desk.Lent, fields: [{name: days, type: Integer}]", "library.desk.Lent, fields: [{name: days, type: Integer, wire: term}]"}, "lend"},

		{"invariant", []string{"[pages > 0]", "[pages > 200]"}, adding + "books book-row"},
		{"field", []string{"{name: days, type: Optional<Integer>}", "{name: days, type: Optional<Integer>, wire: term}"}, lending + "book-row"},
		{"unused optional field", []string{"    invariants: [pages", "      - {name: isbn, type: Optional<String>}\n    invariants: [pages"}, "book-row"},
		{"required field", []string{"    invariants: [pages", "      - {name: isbn, type: String}\n    invariants: [pages"}, adding + "book-row"},
		{"target of a relation", []string{"{name: width, type: Integer}]", "{name: width, type: Integer}]\n    invariants: [width > 0]"}, "build audit"},

		{"removed grant", []string{"may: [library.desk.Add, library.desk.Lend, library.desk.Lose]", "may: [library.desk.Add, library.desk.Lend]"}, "not-lent"},
		{"added grant", []string{"may: [library.desk.Rate]", "may: [library.desk.Rate, library.desk.Add]"}, "add-denied"},
		{"first grant of a command", []string{"may: [library.desk.Rate]", "may: [library.desk.Rate, library.desk.Issue]"}, cardUsers},
		{"first grant of a view", []string{"may: [library.desk.Rate]", "may: [library.desk.Rate, library.desk.Books]"}, "books"},
		{"attribute of the caller", []string{"{name: branch,", "{name: office,"}, asClerk},
		{"type of an attribute", []string{"Branch, kind: newtype, of: String", "Branch, kind: newtype, of: Integer"}, asClerk},

		{"accepted command", []string{"library.desk.Lose, library.desk.Charge", "library.desk.Charge"}, "not-lent"},
		{"component step", []string{"every: PT5S", "every: PT9S"}, "build audit"},
		{"view of a component step", []string{"    fields: [{name: shelf_id, type: Uuid}]\nactors", "    fields: [{name: shelf_id, type: Uuid}]\n    filter: width > 90\nactors"}, "build audit"},
		{"command of a component step", []string{"{name: audited, emits: [library.desk.Audited]}", "{name: audited, emits: [library.desk.Rated]}"}, "build audit"},

		{"view filter", []string{"pages > 10", "pages > 20"}, "books"},
		{"binding", []string{"delivery: at_least_once", "delivery: at_most_once"}, "lend"},
		{"command of a binding", []string{"emits: [library.desk.Notified]", "emits: [library.desk.Notified, library.desk.Rated]"}, "lend"},
		{"periodic binding", []string{"every: PT60S", "every: PT30S"}, cardUsers},
		{"command of a periodic binding", []string{`{fee: "5"}`, `{fee: "6"}`}, cardUsers},

		{"sent type", []string{"[Poetry, Drama]", "[Poetry, Drama, Crime]"}, "add-details add-remark"},
		{"type of an optional member", []string{"Remark, kind: newtype, of: String", "Remark, kind: newtype, of: Integer"}, "add-remark"},
		{"stored type", []string{"value.count > 0", "value.count > 9"}, adding + "add-denied book-row"},
	} {
		t.Run(test.name, func(t *testing.T) {
			input := buildInput(t, before, analyzeLibrary(t, test.edits...), delta.Strict)
			input.Suite = suite
			result, _ := analyzeAndExplain(t, input)
			var actual []string
			for id := range indexByName(result.Scenarios.Items) {
				actual = append(actual, strings.TrimPrefix(id, libraryIDPrefix))
			}
			slices.Sort(actual)
			if expected := slices.Sorted(strings.FieldsSeq(test.expected)); len(input.Causes) == 0 || !slices.Equal(actual, expected) {
				t.Errorf("%v selects %v, expected %v", listCauseIDs(result), actual, expected)
			}
		})
	}
}

// Synthesis makes some scenarios take further outcomes of their command, so the derived ones must depend on those.
func TestAnalyze_DerivedScenarioTakesOtherOutcomes(t *testing.T) {
	const base = `format: ess/38
system: s
version: v1
domain: s.d
types: [{name: s.d.DoorId, kind: newtype, of: Uuid}]
errors: [{name: s.d.Before}, {name: s.d.After}, {name: s.d.Refused}]
events: [{name: s.d.Opened, fields: [{name: id, type: s.d.DoorId}]}, {name: s.d.Done}]
entities:
  - name: s.d.Door
    identity: {name: id, type: s.d.DoorId}
    lifecycle: {initial: Open, states: [Open, Shut], terminal: [Shut], transitions: [{name: shut, from: [Open], to: Shut}]}
commands:
  - name: s.d.Open
    outcomes: [{name: opened, creates: s.d.Door, instance: id, emits: [s.d.Opened], payload: {s.d.Opened: {id: {generated: true}}}}]
  - name: s.d.Shut
    input: [{name: id, type: s.d.DoorId}]
    outcomes: [{name: shut, moves: s.d.Door.shut, instance: id, emits: [s.d.Done]}]
  - name: s.d.Run
    input: [{name: id, type: s.d.DoorId}, {name: other, type: s.d.DoorId}, {name: force, type: Integer}]
    outcomes:
`
	for name, outcomes := range map[string]string{
		"input refusal before a related row": `[{name: weak, when: force < 1, error: s.d.Before},
        {name: tested, when_related: {via: input.id, exists: false}, error: s.d.Refused}, {name: ran, emits: [s.d.Done]}]`,
		"former identity": `[{name: tested, updates: s.d.Door, instance: id, sets: {id: input.other}, emits: [s.d.Done]},
        {name: taken, when_related: {entity: s.d.Door, where: id == input.other, exists: true}, error: s.d.Refused},
        {name: unknown, unknown_instance: true, error: s.d.Before}]`,
		"state without a view": `[{name: tested, when: force < 1, error: s.d.Refused},
        {name: ran, when_subject_state: Open, moves: s.d.Door.shut, instance: id, emits: [s.d.Done]}, {name: late, error: s.d.Before}]`,
	} {
		t.Run(name, func(t *testing.T) {
			analyzeWithError := func(errorName string) *analysis.Revision {
				text := base + "      " + strings.Replace(outcomes, "s.d.Before", errorName, 1)
				return testutil.Must(specFiles{}.replaceFiles(map[string]string{"system.yaml": text}).analyze(analysis.New()))(t)
			}
			result, _ := analyzeAndExplain(t, buildInput(t, analyzeWithError("s.d.Before"), analyzeWithError("s.d.After"), delta.Strict))
			selected := indexByName(result.Scenarios.Items)
			if _, isSelected := selected["s.d.Run/outcome/tested"]; !isSelected || result.Scenarios.Whole != nil {
				t.Errorf("%v selects %v, expected s.d.Run/outcome/tested", listCauseIDs(result), slices.Sorted(maps.Keys(selected)))
			}
		})
	}
}

func TestAnalyze_AttributeOfSetupActor(t *testing.T) {
	const id = "library.desk.Lose/outcome/lost"
	grants := []string{"library.desk.Lend, library.desk.Lose]", "library.desk.Lend]", "may: [library.desk.Rate]", "may: [library.desk.Lose]"}
	before := analyzeLibrary(t, grants...)
	after := analyzeLibrary(t, append(grants, "Branch, kind: newtype, of: String", "Branch, kind: newtype, of: Integer")...)
	result, _ := analyzeAndExplain(t, buildInput(t, before, after, delta.Strict))
	if _, isSelected := indexByName(result.Scenarios.Items)[id]; !isSelected {
		t.Errorf("%v does not select %s", listCauseIDs(result), id)
	}
}

func TestAnalyze_RequiredFieldOfRowsCreatedFromList(t *testing.T) {
	createShelves := []string{
		"types:\n", "types:\n  - {name: library.desk.Plan, kind: struct, fields: [{name: id, type: Uuid}, {name: size, type: Integer}]}\n",
		"{name: book_id, type: library.desk.BookId}]\n    outcomes:\n      - {name: lost,",
		"{name: book_id, type: library.desk.BookId}, {name: plans, type: List<library.desk.Plan>}]\n    outcomes:\n      - {name: lost, " +
			"affects: [{entity: library.desk.Shelf, each: {in: input.plans, as: plan}, instance: plan.id, sets: {width: plan.size}}],",
	}
	before := analyzeLibrary(t, createShelves...)
	after := analyzeLibrary(t, append(createShelves, "{name: width, type: Integer}]", "{name: width, type: Integer}, {name: depth, type: Integer}]")...)
	causes := buildInput(t, before, after, delta.Strict).Causes
	expected := model.Ref{Kind: model.KindOutcome, Name: "library.desk.Lose", Member: "lost"}
	if len(causes) != 1 || !slices.Contains(causes[0].Scopes[0].Affected, expected) {
		t.Errorf("the causes %+v do not affect %s", causes, expected)
	}
}

func listCauseIDs(result *impact.Result) (ids []string) {
	for _, cause := range result.Causes {
		ids = append(ids, cause.ID)
	}
	return ids
}

func TestAnalyze_ReportedCases(t *testing.T) {
	for _, name := range []string{"dbt-768-respaced-invariant", "ess-domain-summary-impact", "dbt-10343-through-reference"} {
		t.Run(name, func(t *testing.T) {
			directory := testutil.SharedPath(t, "cases", name)
			var expected struct {
				Selected    []string `json:"lists"`
				NotSelected []string `json:"does_not_list"`
			}
			testutil.RequireNoError(t, json.Unmarshal(testutil.Must(os.ReadFile(filepath.Join(directory, "expected.json")))(t), &expected))
			before := testutil.Must(readSpecFiles(filepath.Join(directory, "before")).analyze(analysis.New()))(t)
			after := testutil.Must(readSpecFiles(filepath.Join(directory, "after")).analyze(analysis.New()))(t)
			result, _ := analyzeAndExplain(t, buildInput(t, before, after, delta.Strict))
			selected := indexByName(slices.Concat(result.Scenarios.Items, result.NewScenarios))
			for _, id := range slices.Concat(expected.Selected, expected.NotSelected) {
				if !slices.ContainsFunc(expandScenarios(before), func(s *scenario.Scenario) bool { return s.ID == id }) {
					t.Errorf("the before revision lacks %s", id)
				}
				if _, isSelected := selected[id]; isSelected != slices.Contains(expected.Selected, id) {
					t.Errorf("%s: selected is %t, in %v", id, isSelected, slices.Sorted(maps.Keys(selected)))
				}
			}
		})
	}
}
