package diff_test

import (
	"fmt"
	"strings"
	"testing"

	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/diff"
	"ripple/internal/ess/model"
	"ripple/internal/gate"
)

// sampledRules are the oldest and the newest ESS rule set, and strict.
var sampledRules = []delta.Rules{delta.ESS14, delta.ESS25, delta.Strict}

// checkCompareUnderAllRules requires the shared results of CompareUnderAllRules to equal separate comparisons.
func checkCompareUnderAllRules(t *testing.T, before, after *model.Model) {
	t.Helper()
	differ := diff.New()
	for rules, actual := range differ.CompareUnderAllRules(before, after, nil) {
		expected := differ.CompareAcrossRename(before, after, delta.Rules(rules), nil)
		assertEqual(t, fmt.Sprint("CompareUnderAllRules under ", expected.Rules), string(model.JSONOf(expected)), string(model.JSONOf(&actual)))
	}
}

func formatVerdict(change *delta.Change) string {
	return fmt.Sprint(change.ID(), " ", change.Compatibility.Initials(), map[bool]string{true: " whole"}[change.OwesWhole])
}

func TestCompare_FeatureStartsAtItsVersion(t *testing.T) {
	const residual = "system/zoo/unclassified-changed UUU"
	for _, c := range []struct {
		first             delta.Rules
		text, replacement string
		earlier, expected string
	}{
		{delta.ESS15, "-- shop.yaml --", "-- farm.yaml --\ndomain: zoo.farm\n-- shop.yaml --", residual, "domain/zoo.farm/added CCC"},
		{delta.ESS16, "referrer, type: Uuid", "referrer, type: List<Uuid>",
			"command/zoo.pen.Admit/input-type-changed/referrer UUC", "command/zoo.pen.Admit/input-type-changed/referrer BUC"},
		{delta.ESS17, "day == Sunday", "day != Sunday",
			"command/zoo.pen.Ticket/outcome-condition-changed/sold-out UUC", "command/zoo.pen.Ticket/outcome-condition-changed/sold-out BUC"},
		{delta.ESS20, "domain: zoo.shop", "domain: zoo.shop\nsummary: Sells.", residual, "domain/zoo.shop/summary-changed CCC whole"},
		{delta.ESS20, ", system: true", "", residual, "actor/zoo.pen.Clock/system-changed CCC whole"},
		{delta.ESS23, "ordered: true, ", "", residual, "type/zoo.pen.Rank/ordered-changed UUU"},
		{delta.ESS25, "Chip, kind: newtype, of: String", "Chip, kind: newtype, of: zoo.pen.Ring",
			"type/zoo.pen.Chip/representation-changed UUU", "type/zoo.pen.Chip/representation-changed BCB"},
	} {
		before, after := compileZoo(t), compileZoo(t, [2]string{c.text, c.replacement})
		assertEqual(t, fmt.Sprint("under ", c.first-1), []string{c.earlier}, formatChanges(compareModels(t, before, after, c.first-1), formatVerdict))
		assertEqual(t, fmt.Sprint("under ", c.first), []string{c.expected}, formatChanges(compareModels(t, before, after, c.first), formatVerdict))
		checkCompareUnderAllRules(t, before, after)
	}
}

func TestCompare_RewrappedNewtype(t *testing.T) {
	compileWithBase := func(name, constraints string) *model.Model {
		return compileZoo(t, [2]string{"Chip, kind: newtype, of: String}",
			fmt.Sprintf("Chip, kind: newtype, of: %s}\n  - {name: %[1]s, kind: newtype, %s}", name, constraints)})
	}
	for _, c := range []struct{ before, after, verdict, admits string }{
		{"of: String", "of: String", "CCC", `{"before":{},"after":{}}`},
		{"of: String, alphabet: cba", "of: zoo.pen.Ring, alphabet: abz", "BCB", `{"before":{"alphabet":"abc"},"after":{"alphabet":"ab","prefixes":["ab"]}}`},
		{"of: String, prefix: ab", "of: String, prefix: a", "CBC", `{"before":{"prefixes":["ab"]},"after":{"prefixes":["a"]}}`},
		{"of: String, prefix: a", "of: String, alphabet: a", "UUU", `{"before":{"prefixes":["a"]},"after":{"alphabet":"a"}}`},
		{"of: Integer", "of: Integer, invariants: [value > 0]", "UUU", `{"before":{},"after":{"invariants":["value > 0"]}}`},
		{"of: String", "of: Uuid", "UUU", "null"},
	} {
		d := compareModels(t, compileWithBase("zoo.pen.Old", c.before), compileWithBase("zoo.pen.New", c.after), delta.ESS25)
		assertEqual(t, c.after, "type/zoo.pen.Chip/representation-changed "+c.verdict, formatVerdict(&d.Changes[0]))
		assertEqual(t, c.after, c.admits, string(model.JSONOf(d.Changes[0].Admits)))
		checkDelta(t, d)
	}
}

func TestCompare_StepsShareOneID(t *testing.T) {
	header := [2]string{"format: ess/36", "format: ess/38"}
	before, after := compileZoo(t, header), compileZoo(t, header, [2]string{"    reached_by: network", `    reached_by: network
    steps:
      - {form: time, command: zoo.pen.Book, actor: zoo.pen.Clock, every: PT60S}
      - {form: time, command: zoo.pen.Note, actor: zoo.pen.Clock, every: PT5S}`}, [2]string{"may: [zoo.pen.Note]", "may: [zoo.pen.Note, zoo.pen.Book]"})
	const id = "component/keeper/step-added"
	listStepIDs := func(d *delta.Delta) (ids []string) {
		for _, id := range formatChanges(d, (*delta.Change).ID) {
			if strings.HasPrefix(id, "component/") {
				ids = append(ids, id)
			}
		}
		return ids
	}
	assertEqual(t, "ids before version 24", nil, listStepIDs(compareModels(t, before, after, delta.ESS23)))
	assertEqual(t, "strict ids", []string{id + "/time,zoo.pen.Book", id + "/time,zoo.pen.Note"}, listStepIDs(compareModels(t, before, after, delta.Strict)))
	d := compareModels(t, before, after, delta.ESS24)
	assertEqual(t, "ids", []string{id, id}, listStepIDs(d))
	checkDocument(t, d, true)

	policy := gate.Policy{Threshold: gate.Threshold{FailOn: gate.BreakingOrUnknown}, Acknowledgements: gate.Acknowledge(d, listStepIDs(d))}
	result := testutil.Must(gate.Evaluate(d, policy))(t)
	assertEqual(t, "acknowledged changes", 2, len(result.FilterByStatus(gate.Acknowledged)))
}

func TestCompare_ChangedStep(t *testing.T) {
	compileWithPeriod := func(period string) *model.Model {
		return compileZoo(t, [2]string{"format: ess/36", "format: ess/38"},
			[2]string{"    reached_by: network", "    reached_by: network\n    steps: [{form: time, command: zoo.pen.Note, every: " + period + "}]"})
	}
	d := compareModels(t, compileWithPeriod("PT5S"), compileWithPeriod("PT9S"), delta.ESS24)
	assertEqual(t, "verdicts", []string{"component/keeper/step-changed UUC"}, formatChanges(d, formatVerdict))
	assertEqual(t, "after", `"time `+"`zoo.pen.Note` as `zoo.pen.Clock`"+` every PT9S"`, string(d.Changes[0].After))
	checkDelta(t, d)
}
