package diff_test

import (
	"strings"
	"testing"

	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/diff"
	"ripple/internal/project"
)

// unreferencedTypes adds to the fixture Config, which contains Limits, Level and the command input Urgency, and a cycle.
var unreferencedTypes = [2]string{"  - name: zoo.pen.Size\n", `  - {name: zoo.pen.Config, kind: struct, fields: [{name: limits, type: List<zoo.pen.Limits>}, {name: urgency, type: zoo.pen.Urgency}]}
  - {name: zoo.pen.Limits, kind: struct, fields: [{name: level, type: zoo.pen.Level}]}
  - {name: zoo.pen.Level, kind: enum, variants: [Info, Debug]}
  - {name: zoo.pen.Branch, kind: struct, fields: [{name: twigs, type: List<zoo.pen.Twig>}]}
  - {name: zoo.pen.Twig, kind: struct, fields: [{name: parent, type: Optional<zoo.pen.Branch>}]}
  - name: zoo.pen.Size
`}

// parsePolicy returns the policy of a project file that has lines from line 4 on, at column 7.
func parsePolicy(t *testing.T, lines string) *project.Policy {
	t.Helper()
	if lines == "" {
		return nil
	}
	text := "systems:\n  - path: spec\n    policy:\n      " + strings.ReplaceAll(lines, "\n", "\n      ")
	return testutil.Must(project.Parse(project.FileName, []byte(text)))(t).Systems[0].Policy
}

// formatPolicyResult returns the verdicts, rule, unreferenced types, policy entries and level of c.
func formatPolicyResult(c *delta.Change) string {
	result := c.Compatibility
	words := append([]string{result.Initials(), result.Rule.String()}, result.UnreferencedTypes...)
	if result.Policy != nil {
		words = append(words, "default="+result.Policy.Default.Initials())
		for _, entry := range result.Policy.Entries {
			words = append(words, entry.Key+"@"+entry.Location)
		}
	}
	if result.Level != nil {
		words = append(words, result.Level.Name+"@"+result.Level.Location)
	}
	return strings.NewReplacer("zoo.pen.", "", project.FileName+":", "").Replace(strings.Join(words, " "))
}

func TestCompare_PolicyAndUnreferencedTypes(t *testing.T) {
	type edits = [][2]string
	deleteLine := func(prefix string) [2]string { return [2]string{prefix, "# "} }
	var (
		addLevel       = edits{{"[Info, Debug]", "[Info, Debug, Trace]"}}
		removeLevel    = edits{{"[Info, Debug]", "[Info]"}}
		addUrgency     = edits{{"[Low, High]", "[Low, High, Top]"}}
		removeUrgency  = edits{{"[Low, High]", "[Low]"}}
		addMood        = edits{{"[Calm, Wild]", "[Calm, Wild, Shy]"}}
		removeConfig   = edits{deleteLine("- {name: zoo.pen.Config,"), deleteLine("- {name: zoo.pen.Limits,")}
		addEventField  = edits{{"Escaped, fields: [", "Escaped, fields: [{name: hour, type: Integer}, "}}
		addHealOutcome = func(outcome string) edits {
			return edits{{"      - {name: vet-away,", "      - " + outcome + "\n      - {name: vet-away,"}}
		}
	)
	moveSpare := func(variants string) edits {
		return edits{deleteLine("- {name: zoo.pen.Spare,"), {"domain: zoo.shop", "domain: zoo.shop\ntypes: [{name: zoo.shop.Spare, kind: enum, variants: " + variants + "}]"}}
	}
	before := compileZoo(t, unreferencedTypes)
	for _, c := range []struct {
		name, policy string
		edits        edits
		expected     string
	}{
		{"a contained type is widened", "", addLevel, "CUC values-widened Config"},
		{"a contained type is narrowed", "", removeLevel, "UCU values-narrowed Config"},
		{"a command input is also in an unreferenced type", "", addUrgency, "CUC values-widened Config"},
		{"a modelled use stays breaking", "", removeUrgency, "BCU values-narrowed Config"},
		{"a cycle is unreferenced", "", edits{{"{name: parent,", "{name: size, type: Integer}, {name: parent,"}}, "UCU required-added Branch"},
		{"an optional field breaks no use", "", edits{{"{name: level,", "{name: note, type: Optional<String>}, {name: level,"}}, "CCC optional-added"},
		{"only the outermost removal is unknown", "", removeConfig, "UUU type-removed Config; CCC unused-removed"},
		{"an unreferenced type is moved", "", moveSpare("[One, Two]"), "CCC unused-removed; CCC addition"},
		{"an unreferenced type is moved and narrowed", "", moveSpare("[One]"), "UUU type-removed Spare; CCC addition"},
		{"a new unreferenced type has no old consumers", "", edits{
			{"{name: what, type: String}", "{name: what, type: Optional<String>}"},
			{"  - {name: zoo.pen.Level,", "  - {name: zoo.pen.Draft, kind: newtype, of: zoo.pen.Wish}\n  - {name: zoo.pen.Level,"},
		}, "CCC addition; CCC values-widened"},

		{"a declared use propagates", "type_uses: {zoo.pen.Config: [input]}", removeLevel, "BCC values-narrowed default=UCU type_uses@4:19"},
		{"a declared use settles the other dimensions", "type_uses: {zoo.pen.Config: [input]}", addLevel, "CCC values-widened default=CUC type_uses@4:19"},
		{"no use", "type_uses: {zoo.pen.Config: []}", removeLevel, "CCC values-narrowed default=UCU type_uses@4:19"},
		{"no use keeps a modelled use", `type_uses: {"*": []}`, removeUrgency, "BCC values-narrowed default=BCU type_uses@4:19"},
		{"a declared use adds to a modelled use", "type_uses: {zoo.pen.Mood: [stored]}", edits{{"[Calm, Wild]", "[Calm]"}}, "CCB values-narrowed default=CCC type_uses@4:19"},
		{"an inner declaration does not settle the outer type", "type_uses: {zoo.pen.Level: [input]}", addLevel, "CUC values-widened Config"},
		{"a declared type is removed", `type_uses: {"zoo.*": [input]}`, removeConfig, "BCC type-removed default=UUU type_uses@4:19; CCC unused-removed"},
		{"a contained type with its own entry is removed", "type_uses: {zoo.pen.Config: [], zoo.pen.Limits: [stored]}", removeConfig,
			"CCC unused-removed default=UUU type_uses@4:19; CCB type-removed default=CCC type_uses@4:19 type_uses@4:39"},

		{"an open enum gains a variant", "open_enums: [zoo.pen.Mood]", addMood, "CCC values-widened default=CBC open_enums@4:20"},
		{"an unreferenced open enum gains a variant", "open_enums: [zoo.pen.Level]", addLevel, "CCC values-widened default=CUC open_enums@4:20"},
		{"another enum gains a variant", "open_enums: [zoo.pen.Diet]", addMood, "CBC values-widened"},
		{"an open enum loses a variant", `open_enums: ["*"]`, removeUrgency, "BCU values-narrowed Config"},

		{"an external failure is added", "open_outcomes: [zoo.pen.Heal]", addHealOutcome("{name: flood, external: a flood, error: zoo.pen.Refused}"),
			"CCC undecided default=UUC open_outcomes@4:23"},
		{"an external failure is added to another command", "open_outcomes: [zoo.pen.Log]",
			addHealOutcome("{name: flood, external: a flood, error: zoo.pen.Refused}"), "UUC undecided"},
		{"an external success is added", `open_outcomes: ["*"]`, addHealOutcome("{name: luck, external: luck, emits: [zoo.pen.Treated]}"), "UUC undecided"},
		{"a refusal is added", `open_outcomes: ["*"]`, addHealOutcome("{name: heavy, when_subject: {predicate: weight > 9}, error: zoo.pen.Refused}"),
			"BUC request-refused"},

		{"a transient event gains a field", "transient_events: [zoo.pen.Escaped]", addEventField, "CCC required-added default=CCB transient_events@4:26"},
		{"a transient event is removed", "transient_events: [zoo.pen.Escaped]", edits{deleteLine("- {name: zoo.pen.Escaped,")},
			"CBC event-removed default=CBB transient_events@4:26"},
		{"a type in a delivered transient event stays an input", `transient_events: ["*"]`, edits{{"[Hay, Straw]", "[Hay]"}},
			"BCC values-narrowed default=BCB transient_events@4:26"},
		{"a type in a transient event and an entity stays stored", `transient_events: ["*"]`, edits{{"[Meat, Plants, Fish]", "[Meat, Plants]"}}, "BCB values-narrowed"},

		{"a level", "levels: [{rule: values-widened, level: warning}]", addMood, "CBC values-widened warning@4:16"},
		{"a level of another subject", `levels: [{subject: "zoo.gate.*", level: ignore}]`, addMood, "CBC values-widened"},
		{"a compatible change has no level", "open_enums: [zoo.pen.Mood]\nlevels: [{rule: values-widened, level: error}]", addMood,
			"CCC values-widened default=CBC open_enums@4:20"},
	} {
		t.Run(c.name, func(t *testing.T) {
			after, policy := compileZoo(t, append(edits{unreferencedTypes}, c.edits...)...), parsePolicy(t, c.policy)
			deltas := diff.New().CompareUnderAllRules(before, after, policy)
			assertEqual(t, "changes", c.expected, strings.Join(formatChanges(&deltas[delta.Strict], formatPolicyResult), "; "))
			checkDelta(t, &deltas[delta.Strict])
			assertEqual(t, "ESS's delta", compareModels(t, before, after, delta.ESS25), &deltas[delta.ESS25])
		})
	}
}

func TestCompare_SuggestedTypeUsesDecideTheVerdict(t *testing.T) {
	manyRoots := [2]string{"  - {name: zoo.pen.Level,", `  - {name: zoo.pen.A, kind: newtype, of: zoo.pen.Level}
  - {name: zoo.pen.B, kind: newtype, of: zoo.pen.Level}
  - {name: zoo.pen.C, kind: newtype, of: zoo.pen.Level}
  - {name: zoo.pen.Level,`}
	for pattern, setup := range map[string][][2]string{"zoo.pen.Config": {unreferencedTypes}, "zoo.pen.*": {unreferencedTypes, manyRoots}} {
		before, after := compileZoo(t, setup...), compileZoo(t, append(setup, [2]string{"[Info, Debug]", "[Info]"})...)
		line := strings.Split(compareModels(t, before, after, delta.Strict).Changes[0].Compatibility.Reason(), "`")[1]
		assertEqual(t, "the suggested line", `type_uses: {"`+pattern+`": [input, output, stored]}`, line)
		decided := testutil.Must(diff.New().Compare(before, after, delta.Strict, parsePolicy(t, line)))(t)
		assertEqual(t, "the reason", "A value that could be sent or stored is no longer allowed. "+
			"The verdict follows `type_uses` at ripple.yaml:4:19; without the policy it is unknown for callers, history.", decided.Changes[0].Compatibility.Reason())
	}
}
