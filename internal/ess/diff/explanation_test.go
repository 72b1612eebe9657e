package diff_test

import (
	"slices"
	"testing"

	"ripple/internal/delta"
)

func TestCompare_NamesMovedEntry(t *testing.T) {
	const (
		light    = "      - {name: too-light, when: weight < 1, error: zoo.pen.Refused}\n"
		heavy    = "      - {name: too-heavy, when: weight > 900, error: zoo.pen.Refused}\n"
		unnamed  = "      - {name: unnamed, when: nickname == none, error: zoo.pen.Refused}\n"
		fish     = "      - {name: fish, when: {not: defined(profile.diet)}, error: zoo.pen.Refused}\n"
		meat     = "      - {name: meat, when: profile.diet == Meat, error: zoo.pen.Refused}\n"
		gate     = "{name: gate, summary: Gates., commands: [zoo.gate.main.Open]}"
		doors    = "{name: doors, views: [zoo.gate.main.Doors]}"
		orderID  = "command/zoo.pen.Admit/outcome-order-changed"
		cliID    = "component/console/cli-changed"
		outcomes = light + heavy
	)
	for _, test := range []struct{ original, before, after, id, expected string }{
		{outcomes, outcomes, heavy + light, orderID, "`too-heavy` moved before `too-light`"},
		{outcomes, outcomes + unnamed, unnamed + outcomes, orderID, "`unnamed` moved before `too-light`"},
		{outcomes, unnamed + outcomes, outcomes + unnamed, orderID, "`unnamed` moved after `too-light`"},
		{outcomes, outcomes + unnamed, heavy + unnamed + light, orderID, "`too-light` moved after `unnamed`"},
		{outcomes, fish + meat, meat + fish, orderID, "profile.diet absent; `meat` moved before `fish`"},
		{gate, gate, "{name: door, commands: [zoo.gate.main.Open]}", cliID, "`zoo.gate.main.Open` moved from `zoo gate` to `zoo door`"},
		{gate, gate, gate + ", " + doors, cliID, "`zoo.gate.main.Doors` added to `zoo doors`"},
		{gate, gate + ", " + doors, gate, cliID, "`zoo.gate.main.Doors` removed from `zoo doors`"},
		{gate, gate + ", " + doors, doors + ", " + gate, cliID, "`doors` moved before `gate`"},
	} {
		before, after := compileZoo(t, [2]string{test.original, test.before}), compileZoo(t, [2]string{test.original, test.after})
		actual := formatChanges(compareModels(t, before, after, delta.Strict), func(c *delta.Change) string { return c.ID() + " " + c.Compatibility.Example })
		assertEqual(t, "examples", []string{test.id + " " + test.expected}, actual)
	}
}

// Each test replaces original by failing, which must have the suggestion, and by suggested, which must be compatible.
func TestSuggestCompatibleForm_IsCompatible(t *testing.T) {
	const (
		referrer = "{name: referrer, type: Uuid}"
		nextItem = "\n      - "
		outcomes = referrer + "\n    outcomes:"
		trial    = "{name: trial, type: Optional<Boolean>}" + nextItem + outcomes + nextItem
		guarded  = trial + "{name: tried, when: {all: [defined(trial), trial == true]}, error: zoo.pen.Refused}"
		heal     = "- name: zoo.pen.Heal"
		cure     = ", input: [], outcomes: [{name: cured, emits: [zoo.pen.Treated]}]}\n  " + heal
		escaped  = "{name: zoo.pen.Escaped, fields: [{name: nickname, type: String}]}"
		fled     = "{name: zoo.pen.Fled, fields: [{name: nickname, type: String}]}"
	)
	before := compileZoo(t)
	for _, test := range []struct{ original, failing, suggested, expected string }{
		{referrer, referrer + nextItem + "{name: fee, type: Integer}", referrer + nextItem + "{name: fee, type: Optional<Integer>}", "make it Optional"},
		{nextItem + referrer, "", nextItem + "{name: referrer, type: Optional<Uuid>}", "keep the input, and make it Optional"},
		{
			referrer, "{name: referrer, type: Integer}", referrer + nextItem + "{name: number, type: Optional<Integer>}",
			"keep its type, and add an Optional field of the new type beside it",
		},
		{referrer, "{name: referrer, type: Uuid, wire: by}", "{name: referrer, type: Uuid, display: by}", "keep the wire name, and change only `display`"},
		{
			heal, "- {name: zoo.pen.Cure, naming: {wire: Heal}" + cure, "- {name: zoo.pen.Cure, naming: {wire: Cure}" + cure,
			"give it a wire name that no other declaration has",
		},
		{
			outcomes, outcomes + nextItem + "{name: tried, when: weight == 7, error: zoo.pen.Refused}", guarded,
			"add an Optional input, and refuse only the requests in which it is `defined`",
		},
		{outcomes, trial + "{name: tried, when: trial == true, error: zoo.pen.Refused}", guarded, "test presence first, as in `all: [defined(x), x == 1]`"},
		{referrer, "{name: sponsor, type: Uuid}", "{name: sponsor, type: Uuid, wire: referrer}", "if this is a rename, set `wire` to the old wire name"},
		{escaped, fled, escaped + "\n  - " + fled, "keep the old declaration beside the new one"},
	} {
		t.Run(test.expected, func(t *testing.T) {
			failing := compileZoo(t, [2]string{test.original, test.failing})
			listSuggestions := func(rules delta.Rules) []string {
				suggestions := formatChanges(compareModels(t, before, failing, rules), (*delta.Change).SuggestCompatibleForm)
				return slices.Compact(slices.DeleteFunc(suggestions, func(suggestion string) bool { return suggestion == "" }))
			}
			assertEqual(t, "suggestions", []string{test.expected}, listSuggestions(delta.Strict))
			assertEqual(t, "suggestions under ESS's rules", []string{}, listSuggestions(delta.ESS25))
			for _, change := range compareModels(t, before, compileZoo(t, [2]string{test.original, test.suggested}), delta.Strict).Changes {
				if change.Compatibility.Overall() != delta.Compatible {
					t.Errorf("the suggested form has %s", formatVerdictAndRule(&change))
				}
			}
		})
	}
}
