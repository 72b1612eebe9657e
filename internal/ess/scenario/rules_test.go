package scenario_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/source"
)

func compileText(text string) *model.Model {
	return testutil.ValueOrPanic(compile.New().Compile([]source.File{source.NewFile("system.yaml", []byte(text))}))
}

func readFixture(name string) string {
	return string(testutil.ValueOrPanic(os.ReadFile("testdata/" + name + ".yaml")))
}

func TestDerive_SetupStepsAndViews(t *testing.T) {
	const (
		room   = " Wake/awake Build/built "
		free   = room + " Fit/fitted Locker "
		ranked = free + " Take/taken InUse " // the ordered view needs taken lockers
	)
	m := compileText(readFixture("lockers"))
	expected := map[string]string{
		"Wake/outcome/awake":                   formatSources(4, "Wake/awake Operator"),
		"Build/outcome/built":                  formatSources(4, room+"Room RoomId Builder"),
		"Fit/outcome/fitted":                   formatSources(4, ranked+"RoomId LockerId Size Depth Fitter"),
		"Take/outcome/taken":                   formatSources(4, ranked+"LockerId"),
		"Take/outcome/missing":                 formatSources(4, "Wake/awake Take/missing Missing Locker"),
		"Scrap/outcome/scrapped":               formatSources(4, ranked+"Scrap/scrapped Scrap/gone Gone LockerId"),
		"Scrap/outcome/gone":                   formatSources(4, "Wake/awake Scrap/gone Gone Locker"),
		"Locker/transition/take/by/Take/taken": formatSources(4, ranked+"LockerId"),
		"Locker/state/Taken/accepts/Take":      formatSources(4, ranked+"Take/again Dented"),
		"Locker/invariant/after/Take/taken":    formatSources(2, ranked+"LockerId"),
		"Depth/invariant/at/InUse/size.depth":  formatSources(2, ranked+"LockerId Depth"),
		// Size.spare is optional.
		"Depth/invariant-wrapped/at/InUse/size/0698e1751ca965c2641495eb1c9d7ebfd1d67fdadf055bf6efb92a9530ae4824": formatSources(2, ranked+"LockerId Depth Size"),
	}
	if diff := cmp.Diff(expected, summarizeSources(t, m, "gym.lockers.")); diff != "" {
		t.Error(diff)
	}
	if actual := formatShortNames(indexByID(testutil.ValueOrPanic(scenario.Derive(t.Context(), m)))["gym.lockers.Take/outcome/taken"].Arrangers); actual != "Builder Fitter Operator" {
		t.Errorf("arranged by %s", actual)
	}
}

func TestDerive_GrantDisclosureAndClockScenarios(t *testing.T) {
	actual := summarizeSources(t, compileText(readFixture("keys")), "door.keys.")
	const cell = "Issue/disclosure/issued/secret/"
	// Force is served and granted to nobody, so it has only its denial.
	expectedIDs := []string{
		"Count/aggregate", "Count/grant/read/admitted/Admin", "Count/grant/read/denied", "Force/grant/denied",
		cell + "command/Issue/issued/as/actor/Admin", cell + "denied/Issue/as/actor/Guest",
		cell + "origin/as/actor/Admin", cell + "read/Count/as/actor/Admin", cell + "retry/as/actor/Admin", cell + "rotation/as/actor/Admin",
		"Issue/grant/denied", "Issue/outcome/issued",
		"Ring/grant/denied", "Ring/outcome/past", "Ring/outcome/rung", "Ring/outcome/rung/held/at/-300",
	}
	if diff := cmp.Diff(expectedIDs, slices.Sorted(maps.Keys(actual))); diff != "" {
		t.Error(diff)
	}
	const issuing = "Issue/issued Key KeyId Count Admin "
	for id, expected := range map[string]string{
		"Count/aggregate":                    formatSources(1, "Issue/issued Key Count Admin"),
		"Count/grant/read/admitted/Admin":    formatSources(0, "Count Admin"),
		"Count/grant/read/denied":            formatSources(0, "Count Guest"),
		"Issue/grant/denied":                 formatSources(2, issuing+"Guest"),
		cell + "denied/Issue/as/actor/Guest": formatSources(2, issuing+"Guest"),
		"Ring/outcome/rung/held/at/-300":     actual["Ring/outcome/rung"],
	} {
		if actual[id] != expected {
			t.Errorf("%s: got %s, expected %s", id, actual[id], expected)
		}
	}
}

func TestDerive_ServedCommandRotatesCallers(t *testing.T) {
	text := strings.Replace(readFixture("keys"), "components:", `  - {name: door.keys.Porter, may: [door.keys.Force]}
  - {name: door.keys.Warden, may: [door.keys.Force]}
components:`, 1)
	actual := summarizeSources(t, compileText(text), "door.keys.")
	both := formatSources(2, "Force/forced Porter Warden")
	if actual["Force/outcome/forced"] != both || actual["Force/grant/admitted/Warden"] != both || actual["Force/grant/admitted/Porter"] != "" {
		t.Errorf("expected Porter in the outcome scenario and a grant scenario for Warden only, got %v", actual)
	}
}

func TestDerive_RelatedRowsAndBindings(t *testing.T) {
	const (
		table    = " Lay/laid Table "
		ordering = table + " Order/ordered TableId "
		note     = ordering + " print-note Print/printed "
		card     = table + " print-card "
	)
	expected := map[string]string{
		"Lay/outcome/laid":                    formatSources(4, table+"TableId"),
		"Order/outcome/no-table":              formatSources(4, table+"Order/no-table NoTable TableId"),
		"Order/outcome/ordered":               formatSources(4, ordering),
		"Print/outcome/printed":               formatSources(4, "Print/printed"),
		"Print/outcome/no-ink":                formatSources(4, "Print/no-ink NoInk"),
		"Print/outcome/jam":                   formatSources(4, "Print/jam Jam"),
		"print-note/binding/flow":             formatSources(3, note),
		"print-note/binding/condition-false":  formatSources(3, note),
		"print-note/binding/condition-absent": formatSources(3, note),
		"print-note/binding/on-failure":       formatSources(3, note+"Print/jam"),
		"print-note/binding/final-failure":    formatSources(3, note+"Print/no-ink"),
		"print-card/binding/flow":             formatSources(2, card+"Print/printed"),
		"print-card/binding/delivery":         formatSources(2, card+"Print/printed"),
		"print-card/binding/refusal/no-ink":   formatSources(2, card+"Print/no-ink"),
		"print-card/binding/refusal/jam":      formatSources(2, card+"Print/jam"),
	}
	if diff := cmp.Diff(expected, summarizeSources(t, compileText(readFixture("orders")), "cafe.orders.")); diff != "" {
		t.Error(diff)
	}
}

func TestDerive_RowSearchDependencies(t *testing.T) {
	const (
		turning  = " Wheel WheelId Wheels Hang/hung Start/started "
		anyState = turning + " Race/broke "
	)
	actual := summarizeSources(t, compileText(readFixture("mill")), "mill.floor.")
	for id, expected := range map[string]string{
		"Race/outcome/too-fast": formatSources(2, turning+"Race/too-fast TooFast"),
		"Grind/outcome/ground":  formatSources(2, anyState+"Grind/ground"),
		"Sell/outcome/sold":     formatSources(2, anyState+"Sell/sold Gauge/gauged"),
	} {
		if actual[id] != expected {
			t.Errorf("%s: got %s, expected %s", id, actual[id], expected)
		}
	}
}

func TestDerive_WrongStateDependsOnGuardedOutcome(t *testing.T) {
	text := strings.Replace(readFixture("mill"), "outcomes: [{name: started,",
		"outcomes: [{name: unfit, when_subject_state: [Turning, Broken], error: mill.floor.Unfit}, {name: started,", 1)
	actual := summarizeSources(t, compileText(text), "mill.floor.")["Wheel/state/Broken/refuses/Start"]
	if expected := formatSources(2, "Wheel WheelId Wheels Hang/hung Start/started Race/broke Start/unfit Unfit"); actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
}

// compileNestedTypes returns a model with a view of depth nested structs. Each of fields contains the next struct, down to leaf.
func compileNestedTypes(depth int, leaf string, fields ...string) *model.Model {
	text := strings.Replace(readFixture("lockers"), "{name: depth, type: gym.lockers.Depth}",
		"{name: depth, type: Integer}, {name: inner, type: gym.lockers.T0}", 1)
	var types strings.Builder
	for i := range depth {
		fmt.Fprintf(&types, "  - name: gym.lockers.T%d\n    kind: struct\n    fields:\n", i)
		for _, field := range fields {
			fmt.Fprintf(&types, "      - {name: %s, type: gym.lockers.T%d}\n", field, i+1)
		}
	}
	fmt.Fprintf(&types, "  - {name: gym.lockers.T%d, kind: newtype, of: %s}\nentities:", depth, leaf)
	return compileText(strings.Replace(text, "entities:", types.String(), 1))
}

func TestDerive_DeepAndBranchingTypesTerminate(t *testing.T) {
	fitting := indexByID(testutil.ValueOrPanic(scenario.Derive(t.Context(), compileNestedTypes(10_000, "gym.lockers.Depth", "a"))))["gym.lockers.Fit/outcome/fitted"]
	if !slices.Contains(fitting.Sources, model.Ref{Kind: model.KindType, Name: "gym.lockers.T10000"}) {
		t.Error("the last type of a long chain is missing from the sources")
	}
	if _, err := scenario.Derive(t.Context(), compileNestedTypes(60, "Integer", "a", "b")); err != nil {
		t.Errorf("2^60 positions without an invariant need no search: %v", err)
	}
	deriver := scenario.NewDeriver()
	if _, err := deriver.Derive(t.Context(), compileNestedTypes(60, "gym.lockers.Depth", "a", "b")); err == nil || !strings.Contains(err.Error(), "view gym.lockers.InUse") {
		t.Errorf("2^60 scenarios must fail with an error that names the view, got %v", err)
	}
	m := compileText(readFixture("lockers"))
	if diff := cmp.Diff(testutil.ValueOrPanic(scenario.NewDeriver().Derive(t.Context(), m)), testutil.ValueOrPanic(deriver.Derive(t.Context(), m))); diff != "" {
		t.Errorf("after a LimitError: %s", diff)
	}
}
