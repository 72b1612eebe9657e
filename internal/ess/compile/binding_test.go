package compile_test

import (
	"strings"
	"testing"

	"ripple/internal/dev/testutil"
)

const bindingSpecification = `
format: ess/27
system: s
domain: s.d
types:
  - {name: s.d.Card, kind: struct, fields: [{name: holder, type: String}, {name: note, type: Optional<Optional<String>>}]}
  - {name: s.d.Cash, kind: struct, fields: [{name: holder, type: String}]}
  - {name: s.d.Means, kind: union, tag: kind, variants: {card: s.d.Card, cash: s.d.Cash}}
events:
  - name: s.d.Paid
    fields:
      - {name: card, type: s.d.Card}
      - {name: means, type: s.d.Means}
      - {name: settled, type: Boolean}
      - {name: flagged, type: Optional<Boolean>}
commands:
  - name: s.d.Record
    input: [{name: holder, type: Optional<String>}, {name: note, type: Optional<Optional<String>>}]
    outcomes: [{name: recorded, accepts: nothing}]
bindings:
  - id: record
    when: {event: s.d.Paid, where: [event.settled == true, not defined(event.flagged)]}
    invoke: {command: s.d.Record}
    mapping: {holder: event.means.holder, note: event.card.note}
    delivery: at_least_once
    on_failure: drop
`

func TestCompileBinding_Plans(t *testing.T) {
	m := testutil.Must(compileText(bindingSpecification))(t)
	for path, expected := range map[string]string{
		// The path may be absent even though every variant has the member `holder`.
		"mapping/0/value/type_ref":                                       `{O:{P:"string"}}`,
		`mapping/0/value/plan/nodes/#(operation/kind=="union")/may_miss`: `true`,
		`mapping/1/value/plan/nodes/#(operation/kind=="leaf")/shape`:     `{O:{P:"string"}}`,
		"mapping/1/value/type_ref":                                       `{O:{O:{P:"string"}}}`,
		"where/reads/event.settled/leaf":                                 `{"kind":"boolean"}`,
		"where/reads/event.flagged/leaf":                                 `{"kind":"boolean"}`,
	} {
		if actual := getJSON(t, m, "bindings/record/"+path); actual != expected {
			t.Errorf("%s\n  actual %s\nexpected %s", path, actual, expected)
		}
	}
	older := testutil.Must(compileText(strings.NewReplacer("ess/27", "ess/26", "event.settled == true, ", "").Replace(bindingSpecification)))(t)
	if actual := getJSON(t, older, "bindings/record/where/reads/event.flagged/leaf"); actual != `{"kind":"other"}` {
		t.Errorf("before ess/27 a Boolean is %s", actual)
	}
}

func TestCompileNaming_KeepsEmptyText(t *testing.T) {
	m := testutil.Must(compileText(`{system: s, domain: s.d, summary: "", events: [{name: s.d.E, naming: {display: "", code: ""}}]}`))(t)
	for path, expected := range map[string]string{
		"summary":             `""`,
		"domains/s.d/naming":  `{"summary":""}`,
		"events/s.d.E/naming": `{"display":"","code":""}`,
	} {
		if actual := getJSON(t, m, path); actual != expected {
			t.Errorf("%s is %s, expected %s", path, actual, expected)
		}
	}
}

func TestCompileSelections_ListsTraversedTypes(t *testing.T) {
	m := testutil.Must(compileText(`
format: ess/22
system: s
domain: s.d
types:
  - {name: s.d.Tested, kind: enum, variants: [on, off]}
  - {name: s.d.Mapped, kind: newtype, of: String}
  - {name: s.d.Unread, kind: newtype, of: String}
  - {name: s.d.Lamp, kind: struct, fields: [{name: a, type: s.d.Tested}, {name: b, type: s.d.Mapped}, {name: c, type: s.d.Unread}]}
  - {name: s.d.Room, kind: struct, fields: [{name: lamps, type: List<s.d.Lamp>}, {name: c, type: s.d.Unread}]}
events: [{name: s.d.Entered, fields: [{name: room, type: s.d.Room}]}]
commands: [{name: s.d.Dim, input: [{name: b, type: Optional<s.d.Mapped>}], outcomes: [{name: dimmed, accepts: nothing}]}]
bindings:
  - id: dim
    when: {event: s.d.Entered}
    selection_inputs: [{name: lamps, from: event.room.lamps, as: List<s.d.Lamp>}]
    selections: [{name: lit, first: {in: lamps, where: item.a == on}}]
    invoke: {command: s.d.Dim}
    mapping: {b: {selection: lit, path: [b]}}
    delivery: at_least_once
    on_failure: drop
`))(t)
	const expected = `{"s.d.Lamp":"s.d.Lamp","s.d.Mapped":"s.d.Mapped","s.d.Room":"s.d.Room","s.d.Tested":"s.d.Tested"}`
	if actual := getJSON(t, m, "bindings/dim/selection/types"); actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
}

func TestCompileBinding_ConvertsFromPresentType(t *testing.T) {
	const text = `
format: ess/22
system: s
domain: s.d
types:
  - {name: s.d.Code, kind: newtype, of: String}
  - {name: s.d.Box, kind: struct, fields: [{name: code, type: s.d.Code}]}
events: [{name: s.d.Seen, fields: [{name: code, type: Optional<s.d.Code>}, {name: box, type: Optional<s.d.Box>}]}]
commands: [{name: s.d.Note, input: [{name: a, type: String}, {name: b, type: String}], outcomes: [{name: noted, accepts: nothing}]}]
conversions: [{from: s.d.Code, to: String, because: present}, {from: Optional<s.d.Code>, to: String, because: optional}]
bindings:
  - id: note
    when: {event: s.d.Seen, where: `
	const rest = `}
    invoke: {command: s.d.Note}
    mapping: {a: event.code, b: event.box.code}
    delivery: at_least_once
    on_failure: drop
`
	for where, expected := range map[string]string{
		"defined(event.box)":                        `["optional","present"]`,
		"[defined(event.box), event.code != empty]": `["present","present"]`,
	} {
		if actual := getJSON(t, testutil.Must(compileText(text+where+rest))(t), "bindings/note/mapping/#/conversion"); actual != expected {
			t.Errorf("%s: got %s, expected %s", where, actual, expected)
		}
	}
}
