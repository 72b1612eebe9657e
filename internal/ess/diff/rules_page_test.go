package diff_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
)

var update = flag.Bool("update", false, "rewrite docs/reference/rules.md")

// ruleExample is an edit of testdata/zoo.txtar: pairs of a text and its replacement.
type ruleExample [][2]string

var ruleExamples = map[delta.Rule]ruleExample{
	delta.RuleESSTable:       {{"  - name: zoo.pen.Ticket\n", "  - name: zoo.pen.Ticket\n    undeclared_fields: ignored\n"}},
	delta.RuleESSTypeUse:     {{"[Calm, Wild]", "[Calm, Wild, Shy]"}},
	delta.RuleESSInputShape:  {{"referrer, type: Uuid", "referrer, type: List<Uuid>"}},
	delta.RuleESSNarrows:     {{"day == Sunday", "day != Sunday"}},
	delta.RuleDocumentation:  {{"Nothing was done.", "The request was refused."}},
	delta.RuleUndecided:      {{"weight > 900", "weight > 1000"}},
	delta.RuleAddition:       {{"may: [zoo.pen.Heal, zoo.pen.Sicken]", "may: [zoo.pen.Heal, zoo.pen.Sicken, zoo.pen.Release]"}},
	delta.RuleUnused:         {{"errors: [{name: zoo.gate.main.Stuck}]\n", ""}},
	delta.RuleOrder:          {{"[Low, High]", "[High, Low]"}},
	delta.RuleVersion:        {{"version: v1", "version: v2"}},
	delta.RuleDeployment:     {{"min: 1", "min: 2"}},
	delta.RuleSameMeaning:    {{"weight > 900", "weight >= 901"}},
	delta.RuleOptionalAdded:  {{"{name: referrer, type: Uuid}", "{name: referrer, type: Uuid}\n      - {name: note, type: Optional<String>}"}},
	delta.RuleRequiredAdded:  {{"{name: referrer, type: Uuid}", "{name: referrer, type: Uuid}\n      - {name: note, type: String}"}},
	delta.RuleFieldRemoved:   {{"      - {name: girth, type: Integer}\n", ""}},
	delta.RuleValuesWidened:  {{"[Meat, Plants, Fish]", "[Meat, Plants, Fish, Insects]"}},
	delta.RuleValuesNarrowed: {{"[Meat, Plants, Fish]", "[Meat, Plants]"}},
	delta.RuleValuesReplaced: {{"girth, type: Integer", "girth, type: Boolean"}},
	delta.RuleValuesGained:   {{"girth, type: Integer", "girth, type: Decimal"}},
	delta.RuleValuesLost:     {{"girth, type: Integer", "girth, type: Decimal"}},
	delta.RuleWireRenamed:    {{"girth, type: Integer", "girth, type: Integer, wire: width"}},
	delta.RuleSameWire:       {{"name: girth, type: Integer", "name: width, type: Integer, wire: girth"}},
	delta.RuleWireShared:     {{"  - {name: zoo.pen.Treated, fields: []}\n", "  - {name: zoo.pen.Treated, fields: []}\n  - {name: zoo.pen.Cured, naming: {wire: Treated}, fields: []}\n"}},
	delta.RuleFollows: {
		{"Logged, fields: [{name: line, type: String}", "Logged, fields: [{name: line, type: String}, {name: topic, type: Optional<String>}"},
		{"{line: input.line}", "{line: input.line, topic: input.topic}"},
	},
	delta.RuleUnreached: {
		{"[Low, High]", "[Low, High, Critical]"},
		{"      - name: admitted\n", "      - {name: too-urgent, when: urgency == Critical, error: zoo.pen.Refused}\n      - name: admitted\n"},
	},
	delta.RuleGuardUndecidable: {
		{"{name: referrer, type: Uuid}", "{name: referrer, type: Uuid}\n      - {name: trial, type: Optional<Boolean>}"},
		{"      - name: admitted\n", "      - {name: no-trial, when: trial == true, error: zoo.pen.Refused}\n      - name: admitted\n"},
	},
	delta.RuleInvariantStricter: {{"[weight > 0]", "[weight > 10]"}},
	delta.RuleRequestRefused:    {{"weight > 900", "weight > 500"}},
	delta.RuleMoveWithdrawn:     {{"from: [Housed, Sick]", "from: [Housed]"}},
	delta.RuleCallWithdrawn:     {{"may: [zoo.pen.Heal, zoo.pen.Sicken]", "may: [zoo.pen.Heal]"}},
	delta.RuleOutputWithdrawn:   {{"[zoo.pen.Admitted, zoo.pen.Released]", "[zoo.pen.Admitted]"}},
	delta.RuleResultDropped:     {{"issued, returns: true, ", "issued, "}},
	delta.RuleEventRemoved:      {{"  - {name: zoo.pen.Escaped, fields: [{name: nickname, type: String}]}\n", ""}},
	delta.RuleEntityRemoved: {
		{"entities:\n  - name: zoo.gate.main.Door\n    identity: {name: door_id, type: Bytes}\n    lifecycle: {initial: Hung, states: [Hung], terminal: [Hung]}\n", ""},
		{"views: [{name: zoo.gate.main.Doors, source: zoo.gate.main.Door, fields: [{name: door_id, type: Bytes}]}]\n", ""},
	},
	delta.RuleTypeRemoved:             {{"  - {name: zoo.pen.Spare, kind: enum, variants: [One, Two]}\n", ""}},
	delta.RuleSurfaceRemoved:          {{"    reached_by: network\n", ""}},
	delta.RuleViewClosed:              {{"may: [zoo.pen.Heal, zoo.pen.Sicken]", "may: [zoo.pen.Heal, zoo.pen.Sicken, zoo.pen.Animals]"}},
	delta.RuleViewUnguarded:           {{", zoo.pen.Census]", "]"}},
	delta.RuleConsistencyWeakened:     {{"state == Housed\n", "state == Housed\n    consistency: read_your_writes\n"}},
	delta.RuleConsistencyStrengthened: {{"state == Housed\n", "state == Housed\n    consistency: read_your_writes\n"}},
	delta.RuleOpenStructExtended:      {{"[{name: note, type: String}]", "[{name: note, type: String}, {name: author, type: Optional<String>}]"}},
}

const rulesPageHeader = "# Compatibility rules\n\n" +
	"<!-- Generated: go test ./internal/ess/diff -run RulesPage -update -->\n\n" +
	"Each example edits [one specification](../../internal/ess/diff/testdata/zoo.txtar) and lists every resulting change, " +
	"under `--rules strict` unless it names another rule set. A dimension that is not named is `compatible`. " +
	"[Compatibility](../compatibility.md) defines the dimensions and [by use](../compatibility.md#uses), and says when each rule applies.\n"

// renderReplacement returns the lines that differ between before and after, below their parent YAML keys.
func renderReplacement(before, after string) string {
	removed, added := strings.SplitAfter(before, "\n"), strings.SplitAfter(after, "\n")
	var preceding []string
	for removed[0] == added[0] {
		preceding, removed, added = append(preceding, removed[0]), removed[1:], added[1:]
	}
	for len(removed) > 0 && len(added) > 0 && removed[len(removed)-1] == added[len(added)-1] {
		removed, added = removed[:len(removed)-1], added[:len(added)-1]
	}
	measureIndent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
	var lines []string
	for _, line := range removed {
		lines = append(lines, "-"+line)
	}
	for _, line := range added {
		lines = append(lines, "+"+line)
	}
	indent := measureIndent(lines[0][1:])
	for _, line := range slices.Backward(preceding) {
		if measureIndent(line) < indent {
			lines, indent = slices.Insert(lines, 0, " "+line), measureIndent(line)
		}
	}
	return strings.Join(lines, "")
}

// renderRuleSection renders the example of rule, and fails unless the rule classifies one of its changes.
func renderRuleSection(t *testing.T, rule delta.Rule) string {
	t.Helper()
	example, row := ruleExamples[rule], rule.Row()
	if len(example) == 0 {
		t.Fatalf("ruleExamples has no entry for %s", rule)
	}
	// The fixture lacks the before side of these two examples, so their edits apply in reverse.
	isReversed := rule == delta.RuleConsistencyWeakened || rule == delta.RuleValuesLost
	before, after := compileZoo(t), compileZoo(t, example...)
	if isReversed {
		before, after = after, before
	}

	verdicts, rules := "as ESS", delta.Strict
	if row.Verdicts != nil {
		verdicts = row.Verdicts.Text()
	} else if rule != delta.RuleUndecided {
		rules = delta.ESS25
	}
	if row.ByUse {
		verdicts += ", by use"
	}
	var section strings.Builder
	fmt.Fprintf(&section, "\n## %s\n\n%s\n\nVerdicts: %s.\n\n```diff\n", rule, row.Reason, verdicts)
	fixture := testutil.ReadText(t, "testdata/zoo.txtar")
	for _, replacement := range example {
		from, to := fixture, strings.Replace(fixture, replacement[0], replacement[1], 1)
		if isReversed {
			from, to = to, from
		}
		section.WriteString(renderReplacement(from, to))
	}
	section.WriteString("```\n\n")
	if rules != delta.Strict {
		fmt.Fprintf(&section, "Under `--rules %s`:\n\n", rules)
	}

	d := compareModels(t, before, after, rules)
	if !slices.ContainsFunc(d.Changes, func(c delta.Change) bool { return c.Compatibility.Rule == rule }) {
		t.Errorf("the example of %s produces only %q", rule, formatChanges(d, formatVerdictAndRule))
	}
	for _, change := range d.Changes {
		fmt.Fprintf(&section, "- `%s`: **%s**", change.ID(), change.Compatibility.Text())
		if other := change.Compatibility.Rule; other != rule {
			fmt.Fprintf(&section, " ([%s](#%[1]s))", other)
		}
		if len(change.Compatibility.UnreferencedTypes) > 0 {
			section.WriteString(", because the type is [unreferenced](../compatibility.md#unreferenced-types)")
		}
		section.WriteString("\n")
	}
	return section.String()
}

func TestRulesPage_HasCurrentExampleOfEveryRule(t *testing.T) {
	manual := testutil.ReadText(t, testutil.RootPath("docs", "compatibility.md"))
	var sections []string
	for index := range delta.RuleTable() {
		rule := delta.Rule(index)
		sections = append(sections, renderRuleSection(t, rule))
		if link := fmt.Sprintf("[`%s`](reference/rules.md#%[1]s)", rule); !strings.Contains(manual, link) {
			t.Errorf("docs/compatibility.md lacks the link %s", link)
		}
	}
	slices.Sort(sections)
	path, page := testutil.RootPath("docs", "reference", "rules.md"), rulesPageHeader+strings.Join(sections, "")
	if *update && !t.Failed() {
		testutil.WriteFile(t, path, page)
	}
	assertEqual(t, "docs/reference/rules.md is stale; run this test with -update", page, testutil.ReadText(t, path))
}
