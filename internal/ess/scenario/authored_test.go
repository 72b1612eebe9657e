package scenario_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ripple/internal/ess/compile"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/source"
)

const authoredSpecification = `
format: ess/30
system: s
version: v1
domain: s.d
types:
  - {name: s.d.Code, kind: newtype, of: String}
  - {name: s.d.Box, kind: struct, fields: [{name: code, type: s.d.Code}]}
entities:
  - {name: s.d.Row, identity: {name: id, type: Uuid}, lifecycle: {initial: Open, states: [Open], terminal: [Open]}}
events:
  - {name: s.d.Made, fields: [{name: id, type: Uuid}]}
  - {name: s.d.Sent}
  - {name: s.d.Logged}
  - {name: s.d.Packed}
  - {name: s.d.Issued}
errors:
  - {name: s.d.Full}
commands:
  - {name: s.d.Make, outcomes: [{name: made, creates: s.d.Row, instance: id, emits: [s.d.Made], payload: {s.d.Made: {id: {generated: true}}}}]}
  - {name: s.d.Send, outcomes: [{name: sent, emits: [s.d.Sent]}]}
  - {name: s.d.Log, outcomes: [{name: logged, emits: [s.d.Logged]}]}
  - name: s.d.Pack
    input: [{name: box, type: s.d.Box}, {name: size, type: Integer}]
    outcomes: [{name: full, when: size > 9, error: s.d.Full}, {name: packed, emits: [s.d.Packed]}]
  - name: s.d.Issue
    response: [{name: secret, type: String}]
    outcomes: [{name: issued, emits: [s.d.Issued], returns: true, one_time_response: [secret]}]
views:
  - {name: s.d.Rows, source: s.d.Row, fields: [{name: id, type: Uuid}]}
actors:
  - {name: s.d.Clerk, may: [s.d.Send]}
bindings:
  - {id: log, when: {event: s.d.Sent}, invoke: {command: s.d.Log}, mapping: {}, delivery: at_least_once, on_failure: drop}
components:
  - {component: desk, owns: {domains: [s.d]}}
`

const authoredHeader = "type: ess-scenario/7\ndomain: s.d\nscenario: one\nsummary: A summary.\n"

// resolveFiles resolves scenario files named a.yaml, b.yaml and so on against authoredSpecification.
func resolveFiles(t *testing.T, texts ...string) (m *model.Model, scenarios []*scenario.Scenario, warnings []string) {
	t.Helper()
	m, err := compile.New().Compile([]source.File{source.NewFile("system.yaml", []byte(authoredSpecification))})
	if err != nil {
		t.Fatal(err)
	}
	inventory, diagnostics := scenario.ResolveAuthored(m, new(scenario.AuthoredParser).Parse(buildFiles(texts...)))
	return m, inventory.ExpandScenarios(), scenario.FormatWarnings(diagnostics)
}

func buildFiles(texts ...string) (files []source.File) {
	for i, text := range texts {
		files = append(files, source.NewFile(string(rune('a'+i))+".yaml", []byte(text)))
	}
	return files
}

func TestResolveAuthored_Dependencies(t *testing.T) {
	for name, test := range map[string]struct{ body, expected string }{
		"fixture":  {"fixtures: {f: List<s.d.Box>}", "Box Code"},
		"arranged": {"arrange: [{instance: r, entity: s.d.Row}]", "Row"},
		"view":     {"assert: [{view: s.d.Rows, contains: {id: {$observed: {event: s.d.Made, field: id}}}}]", "Row Made Rows"},
		"outcome":  {"timeline: [{at: t, command: s.d.Pack, outcome: full, error: {name: s.d.Full}}]", "Box Code Pack Pack/full Full"},
		"any outcome": {
			"timeline: [{at: t, command: s.d.Pack}]", "Box Code Pack Pack/full Pack/packed Packed",
		},
		"binding": {
			"timeline: [{at: t, command: s.d.Send, actor: s.d.Clerk, outcome: sent}]", "Log Send Log/logged Send/sent Logged Sent Clerk log",
		},
		"no actor": {
			"timeline: [{at: t, command: s.d.Send}]", "Log Send Log/logged Send/sent Logged Sent log arranger:Clerk",
		},
		"absent events trigger no binding": {
			"timeline: [{at: t, command: s.d.Make, no_events: [s.d.Sent], elapsed: [{since: m, quiet: {for: 1s, events: [s.d.Packed]}}]}]",
			"Row Make Make/made Made Packed Sent",
		},
		"not granted":       {"timeline: [{at: t, command: s.d.Make, actor: s.d.Clerk, refused: not_granted}]", "Make Clerk desk"},
		"one-time response": {"timeline: [{at: t, command: s.d.Issue, outcome: issued}]", "Issue Issue/issued Issued set:all events"},
	} {
		t.Run(name, func(t *testing.T) {
			_, scenarios, warnings := resolveFiles(t, authoredHeader+test.body)
			var names []string
			for _, ref := range scenarios[0].Sources {
				names = append(names, model.LastSegment(ref.Path()))
			}
			for _, ref := range scenarios[0].Arrangers {
				names = append(names, "arranger:"+model.LastSegment(ref.Name))
			}
			for _, set := range scenarios[0].Sets {
				names = append(names, "set:"+set.String())
			}
			if actual := strings.Join(names, " "); actual != "d "+test.expected || scenarios[0].ID != "s.d/authored/one" || warnings != nil {
				t.Errorf("%s depends on %q with warnings %q, expected the domain and %q", scenarios[0].ID, actual, warnings, test.expected)
			}
		})
	}
}

func TestResolveAuthored_InvalidFileDependsOnEveryConstruct(t *testing.T) {
	const declaredID, fallbackID = "s.d/authored/one", "authored/b.yaml"
	for name, test := range map[string]struct{ text, id, warning string }{
		"empty":              {"", fallbackID, "b.yaml:1:1: the scenario file is empty"},
		"invalid YAML":       {authoredHeader + "timeline: ]", fallbackID, "b.yaml:5:11: "},
		"invalid name":       {strings.Replace(authoredHeader, "one", "One", 1), fallbackID, "b.yaml:3:11: `One` is not a kebab-case name"},
		"duplicate id":       {strings.Replace(authoredHeader, "one", "other", 1), fallbackID, "b.yaml:3:11: scenario `s.d/authored/other` is already declared in a.yaml"},
		"newer format":       {strings.Replace(authoredHeader, "/7", "/8", 1), declaredID, "b.yaml:1:7: unsupported scenario format `ess-scenario/8`"},
		"unknown key":        {authoredHeader + "timeline: [{at: t, command: s.d.Log, deliver: x}]", declaredID, "b.yaml:5:38: unknown key `deliver`"},
		"undeclared command": {authoredHeader + "timeline: [{at: t, command: s.d.Gone}]", declaredID, "b.yaml:5:29: command `s.d.Gone` is not declared"},
		"undeclared outcome": {authoredHeader + "timeline: [{at: t, command: s.d.Log, outcome: x}]", declaredID, "b.yaml:5:47: command `s.d.Log` has no outcome `x`"},
	} {
		t.Run(name, func(t *testing.T) {
			m, scenarios, warnings := resolveFiles(t, strings.Replace(authoredHeader, "one", "other", 1), test.text)
			if len(warnings) != 1 || !strings.HasPrefix(warnings[0], test.warning) {
				t.Errorf("warnings are %q, expected one that starts with %q", warnings, test.warning)
			}
			index := slices.IndexFunc(scenarios, func(s *scenario.Scenario) bool { return s.ID == test.id })
			if index < 0 || len(scenarios) != 2 {
				t.Fatalf("the %d scenarios lack %s", len(scenarios), test.id)
			}
			for _, declaration := range m.Decls {
				if !slices.Contains(scenarios[index].Sources, declaration.Ref) {
					t.Errorf("%s lacks the source %s", test.id, declaration.Ref)
				}
			}
		})
	}
}

func TestFindEdited(t *testing.T) {
	const before = authoredHeader + "timeline: [{at: t, command: s.d.Pack, input: {size: 1, box: [a, b]}}]\n"
	edited := []string{"s.d/authored/one"}
	for name, test := range map[string]struct {
		original, replacement string
		expected              []string
	}{
		"comment":        {"timeline:", "# note\ntimeline:", nil},
		"BOM":            {"type:", "\ufefftype:", nil},
		"CRLF":           {"\n", "\r\n", nil},
		"key order":      {"size: 1, box: [a, b]", "box: [a, b], size: 1", nil},
		"anchor, quotes": {"[a, b]", `&list ["a", 'b']`, nil},
		"renamed":        {"one", "two", nil},
		"value":          {"size: 1", "size: 2", edited},
		"value type":     {"size: 1", "size: '1'", edited},
		"list order":     {"[a, b]", "[b, a]", edited},
		"nesting":        {"[a, b]", "[[a], b]", edited},
	} {
		t.Run(name, func(t *testing.T) {
			var parser scenario.AuthoredParser
			actual := scenario.FindEdited(parser.Parse(buildFiles(before)), parser.Parse(buildFiles(strings.ReplaceAll(before, test.original, test.replacement))))
			if difference := cmp.Diff(test.expected, actual); difference != "" {
				t.Error(difference)
			}
		})
	}
}
