package compile_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ripple/internal/base/diag"
	"ripple/internal/ess/compile"
	"ripple/internal/source"
)

func collectDiagnostics(texts ...string) diag.List {
	_, err := compileText(texts...)
	diagnostics, _ := errors.AsType[diag.List](err)
	return diagnostics
}

// Each edit introduces one error. The column of its diagnostic must point at the text in token.
func TestCompile_OneDiagnosticPerError(t *testing.T) {
	for _, c := range []struct{ before, after, name, token, hint string }{
		{"format: ess/37", "format: ess/037", "unsupported_format_version", "ess/037", "ess/N"},
		{"system: lib", "system: lib.", "invalid_value", "lib.", "segments"},
		{"domain: lib.loan", "domain: lib loan", "invalid_value", "lib loan", "segments"},
		{"    provided: true", "    provided:\u00a0true", "invalid_yaml", "", "no-break space"},
		{"version: v2", "version: 2.1", "invalid_value", "2.1", "v1"},
		{"version: v2", "domains: [lib.loan, lib.fine]", "undeclared_reference", "lib.fine", "directory"},
		{"version: v2", "domain: lib.other", "duplicate_key", "domain", "line 3"},
		{"\nevents:", "\nevnets:", "unknown_key", "evnets", "`events`"},
		{"    provided: true", "    <<: {provided: true}", "unknown_key", "<<", "merge"},
		{"    provided: true", "    provided: yes", "invalid_value", "yes", "true"},
		{"    provided: true", "\tprovided: true", "invalid_yaml", "\tprovided", "tab"},
		{"{name: @Failed}", "{name: @Failed, summary: x}", "unknown_key", "summary", "naming"},
		{"{name: most, type: Integer}", "{name: most, tpye: Integer}", "unknown_key", "tpye", "`type`"},
		{"{name: most, type: Integer}", "{name: most}", "missing_key", "{name", "type"},
		{"{name: most, type: Integer}", "{name: möst, type: Integer}", "invalid_value", "möst", "ASCII"},
		{"{name: most, type: Integer}", "{name: most, type: Integr}", "undeclared_reference", "Integr", "`Integer`"},
		{"{name: most, type: Integer}", "{name: most, type: Integer, wire: d}", "duplicate_declaration", "d}", "line"},
		{"type: List<String>", "type: List<@Lable>", "undeclared_reference", "@Lable>", "`@Label`"},
		{"type: List<String>", "type: List<Label>", "undeclared_reference", "Label>", "`@Label`"},
		{"type: List<String>", "type: List<@Member>", "undeclared_reference", "@Member>", "entity"},
		{"type: List<String>", "type: List<String", "invalid_value", "List<String", ""},
		{`"Map<@Isbn, Decimal>"`, `"Map<@Note, Decimal>"`, "type_mismatch", "@Note", "primitive"},
		{`"Map<@Isbn, Decimal>"`, `Map<String, Decimal>`, "invalid_value", "Map<", "quotes"},
		{"{name: @Label, kind: newtype, of: String}", "{name: @Label, kind: newtype, of: @Label}", "self_reference", "@Label", ""},
		{"{name: @Label, kind: newtype, of: String}", "{name: @Label, kind: enum, variants: []}", "empty_declaration", "@Label", ""},
		{"{name: @Label, kind: newtype, of: String}", "{name: @Label, kind: enum, variants: [A, 1]}", "invalid_value", "1]", "quotes"},
		{"{name: @Label, kind: newtype, of: String}", "{name: @Label, kind: newtype, of: String, tag: x}", "unknown_key", "newtype", "union"},
		{"types:\n", "types:\n  - {name: @Loan.State, kind: enum, variants: [Back, Out]}\n", "duplicate_declaration", "@Loan.State", "entity"},
		{"types:\n", "types:\n  - {name: other.T, kind: newtype, of: String}\n", "conflicting_declaration", "other.T", "`lib.`"},
		{"{name: @Offline}", "{name: @Offline}\n  - {name: @Failed}", "duplicate_declaration", "@Failed", "a.yaml:"},
		{"{name: @Offline}", "{name: @Offline}\n  - {name: lib.Late}", "conflicting_declaration", "lib.Late", "`@Late`"},
		{"initial: Out", "initial: Lost", "unknown_initial_state", "Lost", "expected one of `Out`, `Back`"},
		{"to: Back", "to: Bock", "unknown_state", "Bock", "`Back`"},
		{"transitions: [", "transitions: [{name: hand_in, from: [Out], to: Back}, ", "duplicate_transition", "hand_in, from: [Out], to: Back, s", ""},
		{"days>0", "dais>0", "unobservable_fact", "dais", "`days`"},
		{"when: age < 18", "when: age == null", "null_comparison", "age", "defined"},
		{"when: age < 18", "when: age < 18 && age > 0", "unparsable_predicate", "age", "all:"},
		{"when: age < 18", "when: tier == Gol", "undeclared_reference", "Gol", "`Gold`"},
		{"when: age < 18", "when: age < 18, wrong_state: true", "conflicting_declaration", "young", ""},
		{"example: 7", "example: null", "type_mismatch", "age", ""},
		{"@Loan.hand_in", "@Loan.handin", "undeclared_reference", "handin", "`hand_in`"},
		{"        instance: loan_id\n        sets: {tags: {", "        instance: tag\n        sets: {tags: {", "type_mismatch", "tag", ""},
		{"{tier: input.tier}", "{tier: input.teir}", "undeclared_reference", "teir", "`tier`"},
		{"{tier: input.tier}", "{tire: input.tier}", "undeclared_reference", "tire", "`tier`"},
		{"{tier: input.tier}", "{tier: input.age}", "type_mismatch", "tier", "conversions"},
		{"{tier: input.tier}", "{tier: Iron}", "undeclared_reference", "Iron", "`Gold`"},
		{"{tier: input.tier}", "{tier: subject.tier}", "misspelled_reference", "subject.tier", "{subject: tier}"},
		{"{cleared: true}", "{claered: true}", "invalid_value", "claered", "`cleared`"},
		{"input.remark.note", "input.remark.nose", "undeclared_reference", "nose", "`note`"},
		{"{@Joined: {member_id", "{@Changed: {member_id", "undeclared_reference", "@Changed", "`@Joined`"},
		{"{name: untagged,", "{name: offline,", "duplicate_declaration", "@HandIn", ""},
		{"most-days", "most-", "unparsable_predicate", "most-", ""},
		{"[days desc,", "[days down,", "invalid_value", "days down", "desc"},
		{"may: [@Sweep]", "may: [@Sweep, @Swep]", "undeclared_reference", "@Swep", "`@Sweep`"},
		{"component: desk", "component: desk\n    name: desk", "duplicate_key", "name", ""},
		{"    desk: {requires", "    deks: {requires", "undeclared_reference", "deks", "`desk`"},
		{"event.source.text", "event.loan_id.text", "accessor_traversal", "event.loan_id.text", ""},
		{"drop: [not-out]", "drop: [not-in]", "undeclared_reference", "not-in", ""},
		{"\ntopology:", "\n  - {from: Integer, to: Decimal, because: Again.}\ntopology:", "duplicate_declaration", "Integer", ""},
	} {
		actual := collectDiagnostics(editLibrary(t, c.before, c.after))
		if len(actual) != 1 {
			t.Errorf("%s: expected one %s, got\n%v", c.after, c.name, actual)
			continue
		}
		d := actual[0]
		if string(d.Name) != c.name || !strings.HasPrefix(string([]rune(d.Source)[d.Column-1:]), expandDomain(c.token)) || d.Hint == "" || !strings.Contains(d.Hint, expandDomain(c.hint)) {
			t.Errorf("%s: expected %s at %q with a hint of %q, got\n%v", c.after, c.name, c.token, c.hint, d)
		}
	}
}

func TestCompile_ConstructsRequireFormat(t *testing.T) {
	var actual []string
	for _, d := range collectDiagnostics(editLibrary(t, "ess/37", "ess/30")) {
		if d.Name != diag.UnsupportedFormatVersion {
			t.Errorf("unexpected %v", d)
		}
		actual = append(actual, strings.TrimSuffix(d.Message, ", but the specification is ess/30"))
	}
	expected := []string{
		"`ordered` requires ess/36", "`omitted_or_null` requires ess/31", "`provided` requires ess/33", "`wire` requires ess/32", "`summary` requires ess/33",
		"`[]` as a value requires ess/31", "`append` requires ess/31", "`expr` requires ess/36",
	}
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Error(diff)
	}
}

func TestCompile_ReportsIndependentErrors(t *testing.T) {
	actual := collectDiagnostics(
		"\ufeffsystem: s\r\ndomain: s.d\r\nevents:\r\n  - {name: s.d.Größe}\r\n  - name: s.d.Done\r\n    fields: [{name: né, type: String}, {name: b, type: 'List<s.d.Dome>'}]\r\n  - {name: s.d.Late, fields: [{name: a, type: 'List<s.d.Nope>'}]}\r\n",
		"format: ess/3\nsystem: t\n",
		"version: 2\nerrors: [{name: s.d.No}]\n",
	)
	const expected = "a.yaml:4:12: invalid_value [ESS-EVENT-000]: `s.d.Größe` is not a qualified name\n" +
		"  4 |   - {name: s.d.Größe}\n" +
		"    |            ^\n" +
		"  hint: join segments with dots, up to 1024 bytes in all; each starts with a letter and contains letters, digits, `_` and `-`"
	if len(actual) == 0 || actual[0].String() != expected {
		t.Fatalf("got\n%v\nexpected first\n%s", actual, expected)
	}
	var positions []string
	for _, d := range actual {
		positions = append(positions, strings.Join(strings.Fields(d.String())[:3], " "))
	}
	if diff := cmp.Diff([]string{
		"a.yaml:4:12: invalid_value [ESS-EVENT-000]:", "a.yaml:6:21: invalid_value [ESS-EVENT-000]:", "a.yaml:7:53: undeclared_reference [ESS-EVENT-001]:",
		"b.yaml:2:9: duplicate_declaration [ESS-SPEC-006]:", "c.yaml:1:10: missing_declaration [ESS-SPEC-005]:", "c.yaml:2:17: missing_declaration [ESS-ERROR-005]:",
	}, positions); diff != "" {
		t.Error(diff)
	}
}

func TestCompile_HeaderAndDomainErrors(t *testing.T) {
	for expected, files := range map[string][]string{
		"no file has a `system` header":         {"domain: s.d"},
		"the domain has the name of the":        {"system: s.d\ndomain: s.d"},
		"is inside the domain `s.d`":            {"system: s\ndomain: s.d", "domain: s.d.e"},
		"does not list the domain `s.e`":        {"system: s\ndomains: [s.d]\ndomain: s.d", "domain: s.e"},
		"different namings or summaries":        {"system: s", "domain: s.d\nsummary: One.", "domain: s.d\nsummary: Two."},
		"a second file has a `topology`":        {"system: s\ntopology: {}", "topology: {}"},
		"also owns `s.d`":                       {"system: s\ndomain: s.d\ncomponents: [{name: a, owns: {domains: [s.d]}}, {name: b, owns: {domains: [s.d]}}]"},
		"a second YAML document":                {"system: s\n---\ndomain: s.d"},
		"is not a specification format":         {"system: s", "format: ess-scenarios/1"},
		"expected a mapping, found a list":      {"system: s", "- a"},
		"did not find expected ',' or ']'":      {"system: s\ndomains: [s.d]", "domain: s.d\ntypes: [a"},
		"`outcome_groups` requires ess/12, but": {"system: s\noutcome_groups: []"},
	} {
		if actual := collectDiagnostics(files...); len(actual) != 1 || !strings.Contains(actual[0].Message, expected) || actual[0].Line == 0 {
			t.Errorf("expected %q, got\n%v", expected, actual)
		}
	}
}

func TestCompile_InvalidJSONPosition(t *testing.T) {
	for expected, text := range map[string]string{
		"model.json:2:15": "{\"system\": \"s\",\n  \"domains\": {,}}",
		"model.json:3:3":  "{\"system\": \"s\", \"domains\": {},\n \"types\": {\n  \"s.T\": {\"name\": \"s.U\"}}}",
	} {
		_, err := compile.New().Compile([]source.File{source.NewFile("model.json", []byte(text))})
		if err == nil || !strings.HasPrefix(err.Error(), expected+": invalid_json") {
			t.Errorf("expected %s, got %v", expected, err)
		}
	}
}
