package diff_test

import (
	"slices"
	"strings"
	"testing"

	"ripple/internal/delta"
)

type replacements = [][2]string

// wireCase is an edit of the zoo fixture after setup. expected omits added and removed types.
type wireCase struct {
	setup, edit replacements
	expected    []string
}

func runWireCases(t *testing.T, cases map[string]wireCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			d := compareModels(t, compileZoo(t, c.setup...), compileZoo(t, slices.Concat(c.setup, c.edit)...), delta.Strict)
			checkDelta(t, d)
			d.Changes = slices.DeleteFunc(d.Changes, func(change delta.Change) bool {
				return change.Kind.ID() == "type/added" || change.Kind.ID() == "type/removed"
			})
			assertEqual(t, "changes", c.expected, formatChanges(d, formatVerdictAndRule))
		})
	}
}

// declareTypes returns the replacement that adds the given type declarations to the fixture.
func declareTypes(declarations ...string) [2]string {
	return [2]string{"types:\n", "types:\n  - " + strings.Join(declarations, "\n  - ") + "\n"}
}

func TestCompare_AddedFieldIsOptionalOnlyIfItsKeyIs(t *testing.T) {
	addField := func(field string) replacements {
		return replacements{{"{name: girth, type: Integer}", "{name: girth, type: Integer}\n      - {name: extra, " + field + "}"}}
	}
	const id = "type/zoo.pen.Size/field-added/extra "
	runWireCases(t, map[string]wireCase{
		"null_when_absent": {nil, addField("type: Optional<String>, presence: null_when_absent"), []string{id + "BCB required-added"}},
		"omitted_or_null":  {nil, addField("type: Optional<String>, presence: omitted_or_null"), []string{id + "CCC optional-added"}},
		"newtype of an Optional": {
			replacements{declareTypes("{name: zoo.pen.Maybe, kind: newtype, of: Optional<String>}")},
			addField("type: zoo.pen.Maybe"), []string{id + "BCB required-added"},
		},
		"view parameter": {
			nil, replacements{
				{"{name: least, type: Integer}", "{name: least, type: Integer}, {name: most, type: Optional<Integer>, presence: null_when_absent}"},
				{"filter: weight >= param.least", "filter: {all: [weight >= param.least, {not: defined(param.most)}]}"},
			},
			[]string{"view/zoo.pen.Search/filter-changed CCC same-meaning", "view/zoo.pen.Search/params-changed BCC required-added"},
		},
	})
}

// Each case replaces the type of a field that is sent, read and stored. Old is declared only before, and New only after.
func TestCompare_ReplacedTypeIsJudgedByWireForm(t *testing.T) {
	const (
		text     = "kind: newtype, of: String"
		fields   = "kind: struct, fields: [{name: a, type: String}"
		optional = ", {name: b, type: Optional<String>"
	)
	cases := map[string]wireCase{}
	for name, c := range map[string][3]string{
		"same struct":            {fields + "]", fields + "]", "CCC same-wire"},
		"recursive struct":       {fields + ", {name: next, type: Optional<zoo.pen.Old>}]", fields + ", {name: next, type: Optional<zoo.pen.New>}]", "CCC same-wire"},
		"optional field added":   {fields + "]", fields + optional + "}]", "CCC same-wire"},
		"nullable field added":   {fields + "]", fields + optional + ", presence: null_when_absent}]", "BCB values-narrowed"},
		"field removed":          {fields + optional + "}]", fields + "]", "BBB values-replaced"},
		"presence widened":       {fields + optional + "}]", fields + optional + ", presence: omitted_or_null}]", "CBC values-widened"},
		"wire name changed":      {fields + optional + "}]", fields + optional + ", wire: c}]", "BBB values-replaced"},
		"field renamed":          {fields + optional + "}]", fields + ", {name: c, wire: b, type: Optional<String>}]", "UUU undecided"},
		"struct closed":          {fields + "], undeclared_fields: ignored", fields + "]", "BCB values-narrowed"},
		"open struct extended":   {fields + "], undeclared_fields: ignored", fields + optional + "}], undeclared_fields: ignored", "UUU undecided"},
		"shorthand removed":      {fields + "], shorthand: a", fields + "]", "BCB values-narrowed"},
		"text to shorthand":      {text, fields + "], shorthand: a", "CBC values-widened"},
		"struct invariant added": {fields + "]", fields + "], invariants: [a != x]", "BCB values-narrowed"},
		"distinct field types":   {"kind: struct, fields: [{name: a, type: zoo.pen.Tag}]", "kind: struct, fields: [{name: a, type: zoo.pen.Label}]", "UUU undecided"},
		"distinct bases":         {"kind: newtype, of: zoo.pen.Tag", "kind: newtype, of: zoo.pen.Label", "UUU undecided"},
		"same enum":              {"kind: enum, variants: [A, B]", "kind: enum, variants: [B, A]", "CCC same-wire"},
		"ordered enum reordered": {"kind: enum, ordered: true, variants: [A, B]", "kind: enum, ordered: true, variants: [B, A]", "UUU undecided"},
		"variant added":          {"kind: enum, variants: [A]", "kind: enum, variants: [A, B]", "CBC values-widened"},
		"variant wire changed":   {"kind: enum, variants: [A]", "kind: enum, variants: [{name: A, wire: a}]", "BBB values-replaced"},
		"union variant removed":  {"kind: union, tag: t, variants: {a: String, b: null}", "kind: union, tag: t, variants: {a: String}", "BCB values-narrowed"},
		"union tag changed":      {"kind: union, tag: t, variants: {a: String}", "kind: union, tag: u, variants: {a: String}", "BBB values-replaced"},
		"list element changed":   {"kind: newtype, of: List<String>", "kind: newtype, of: List<Uuid>", "BCB values-narrowed"},
		"constraints in a base":  {text + ", alphabet: cba, prefix: ab", "kind: newtype, of: zoo.pen.Ring", "CCC same-wire"},
		"stricter base":          {text + ", alphabet: abc", "kind: newtype, of: zoo.pen.Ring", "BCB values-narrowed"},
		"invariant in a base":    {"kind: newtype, of: Integer, invariants: [value > 0]", "kind: newtype, of: zoo.pen.Age", "CBC values-widened"},
	} {
		before, after := "{name: zoo.pen.Old, "+c[0]+"}", "{name: zoo.pen.New, "+c[1]+"}"
		cases[name] = wireCase{
			replacements{declareTypes(before), {"{name: girth, type: Integer}", "{name: girth, type: zoo.pen.Old}"}},
			replacements{{before, after}, {"type: zoo.pen.Old}", "type: zoo.pen.New}"}},
			[]string{"type/zoo.pen.Size/field-type-changed/girth " + c[2]},
		}
	}
	runWireCases(t, cases)
}

func TestCompare_ConstraintsAreReadThroughBases(t *testing.T) {
	const ring, id = "of: String, alphabet: abc, prefix: ab", "type/zoo.pen.Ring/"
	runWireCases(t, map[string]wireCase{
		"moved into a base": {
			nil, replacements{{ring, "of: zoo.pen.Base"}, declareTypes("{name: zoo.pen.Base, kind: newtype, " + ring + "}")},
			[]string{id + "alphabet-changed CCC same-wire", id + "prefix-removed CCC same-wire", id + "representation-changed CCC same-wire"},
		},
		"moved into a stricter base": {
			nil, replacements{{ring, "of: zoo.pen.Base"}, declareTypes("{name: zoo.pen.Base, kind: newtype, of: String, alphabet: ab, prefix: aba}")},
			[]string{id + "alphabet-changed BCB values-narrowed", id + "prefix-removed BCB values-narrowed", id + "representation-changed BCB values-narrowed"},
		},
	})
}

func TestCompare_RenameKeepsWireName(t *testing.T) {
	const log, admit, ticket = "command/zoo.pen.Log/", "command/zoo.pen.Admit/", "command/zoo.pen.Ticket/"
	renameInput := func(newType, guard string) replacements {
		return replacements{
			{"input: [{name: line, type: String}", "input: [{name: text, wire: line, type: " + newType + "}"},
			{"when: line.count > 80", "when: " + guard}, {"{line: input.line}", "{line: input.text}"},
			{"{line: event.nickname}", "{text: event.nickname}"}, {"{line: context.van}", "{text: context.van}"}, {"{line: host_context.hour}", "{text: host_context.hour}"},
		}
	}
	var mappings []string
	for _, binding := range []string{"log-arrival", "log-delivery", "log-hourly"} {
		mappings = append(mappings, "binding/"+binding+"/mapping-added/text CCC follows", "binding/"+binding+"/mapping-removed/line CCC follows")
	}
	listInputChanges := func(condition string) []string {
		return append([]string{
			log + "input-added/text CCC same-wire", log + "input-removed/line CCC same-wire",
			log + "outcome-condition-changed/too-long " + condition, log + "outcome-payload-changed/logged CCC follows",
		}, mappings...)
	}
	renameCommand := [2]string{"- name: zoo.pen.Ticket", "- name: zoo.pen.Sell\n    naming: {wire: Ticket}"}
	renameVariant := [2]string{"[Low, High]", "[Low, {name: Dire, wire: High}]"}
	variantChanges := []string{"type/zoo.pen.Urgency/variant-added/Dire CCC same-wire", "type/zoo.pen.Urgency/variant-removed/High CCC same-wire"}
	refuseIf := func(guard string) [2]string {
		return [2]string{"      - {name: too-light,", "      - {name: busy, when: " + guard + ", error: zoo.pen.Refused}\n      - {name: too-light,"}
	}
	runWireCases(t, map[string]wireCase{
		"input":                       {nil, renameInput("String", "text.count > 80"), listInputChanges("CCC follows")},
		"input with a stricter guard": {nil, renameInput("String", "text.count > 70"), listInputChanges("BUC request-refused")},
		"input whose mapping is dropped": {
			replacements{{"{line: event.nickname}", "{line: event.nickname, topic: event.nickname}"}},
			replacements{{"{name: topic,", "{name: theme, wire: topic,"}, {", topic: event.nickname}", "}"}},
			[]string{log + "input-added/theme CCC same-wire", log + "input-removed/topic CCC same-wire", "binding/log-arrival/mapping-removed/topic UUU undecided"},
		},
		"input whose mapping is edited": {
			replacements{{"{line: event.nickname}", "{line: event.nickname, topic: event.nickname}"}},
			replacements{{"{name: topic,", "{name: theme, wire: topic,"}, {"topic: event.nickname}", "theme: constant}"}},
			[]string{
				log + "input-added/theme CCC same-wire", log + "input-removed/topic CCC same-wire",
				"binding/log-arrival/mapping-added/theme UUU undecided", "binding/log-arrival/mapping-removed/topic UUU undecided",
			},
		},
		"command": {
			nil, replacements{renameCommand, {"may: [zoo.pen.Ticket]", "may: [zoo.pen.Sell]"}},
			[]string{
				"command/zoo.pen.Sell/added CCC same-wire", ticket + "removed CCC same-wire",
				"actor/zoo.pen.Clerk/grant-added/zoo.pen.Sell CCC follows", "actor/zoo.pen.Clerk/grant-removed/zoo.pen.Ticket CCC follows",
			},
		},
		"command whose grant is dropped": {
			nil, replacements{renameCommand, {"may: [zoo.pen.Ticket]", "may: []"}},
			[]string{"command/zoo.pen.Sell/added CCC same-wire", ticket + "removed CCC same-wire", "actor/zoo.pen.Clerk/grant-removed/zoo.pen.Ticket BCC call-withdrawn"},
		},
		"view": {
			nil, replacements{{"{name: zoo.pen.Plots,", "{name: zoo.pen.Lots, naming: {wire: Plots},"}},
			[]string{"view/zoo.pen.Lots/added CCC same-wire", "view/zoo.pen.Plots/removed CCC same-wire"},
		},
		"view that also changes": {
			nil, replacements{{"{name: zoo.pen.Plots,", "{name: zoo.pen.Lots, naming: {wire: Plots}, filter: defined(tenant),"}},
			[]string{"view/zoo.pen.Lots/added CCC addition", "view/zoo.pen.Plots/removed CBC output-withdrawn"},
		},
		"state": {
			nil, replacements{
				{"[Housed, Sick, Free]", "[Housed, Sick, {name: Gone, wire: Free}]"}, {"terminal: [Free]", "terminal: [Gone]"}, {"to: Free}", "to: Gone}"},
			},
			[]string{
				"type/zoo.pen.Animal.State/variant-added/Gone CCC same-wire", "type/zoo.pen.Animal.State/variant-removed/Free CCC same-wire",
				"entity/zoo.pen.Animal/terminal-added/Gone CCC follows", "entity/zoo.pen.Animal/terminal-removed/Free CCC follows",
				"entity/zoo.pen.Animal/transition-route-changed/release CCC follows", "command/zoo.pen.Release/outcome-subject-changed/released CCC follows",
			},
		},
		"variant in a guard": {
			replacements{refuseIf("urgency == High")}, replacements{renameVariant, {"urgency == High", "urgency == Dire"}},
			append(slices.Clone(variantChanges), admit+"outcome-condition-changed/busy CCC follows"),
		},
		"variant in a new refusal": {
			nil, replacements{renameVariant, refuseIf("urgency == Dire")},
			append(slices.Clone(variantChanges), admit+"outcome-added/busy BUC request-refused"),
		},
		"variant that moves in an ordered enum": {
			nil, replacements{{"[Cub, Adult]", "[{name: Grown, wire: Adult}, Cub]"}},
			[]string{"type/zoo.pen.Rank/variant-added/Grown CBC ess-type-use", "type/zoo.pen.Rank/variant-removed/Adult BCB ess-type-use"},
		},
		"struct field in a new refusal": {
			nil, replacements{{"{name: what, type: String}", "{name: item, wire: what, type: String}"}, refuseIf("wish.item == x")},
			[]string{
				"type/zoo.pen.Wish/field-added/item CCC same-wire", "type/zoo.pen.Wish/field-removed/what CCC same-wire",
				admit + "outcome-added/busy BUC request-refused",
			},
		},
		"field with a narrower type": {
			nil, replacements{{"{name: what, type: String}", "{name: item, wire: what, type: Uuid}"}},
			[]string{"type/zoo.pen.Wish/field-added/item BCC values-narrowed", "type/zoo.pen.Wish/field-removed/what BCC values-narrowed"},
		},
		"event field with another source": {
			nil, replacements{{"Logged, fields: [{name: line,", "Logged, fields: [{name: text, wire: line,"}, {"{line: input.line}", "{text: constant}"}},
			[]string{
				log + "outcome-payload-changed/logged UUC undecided",
				"event/zoo.pen.Logged/field-added/text CCC same-wire", "event/zoo.pen.Logged/field-removed/line CCC same-wire",
			},
		},
		"stored field": {
			nil, replacements{{"{name: colour,", "{name: color, wire: colour,"}, {"{colour: input.hue}", "{color: input.hue}"}},
			[]string{
				"entity/zoo.pen.Animal/field-added/color CCC same-wire", "entity/zoo.pen.Animal/field-removed/colour CCC same-wire",
				"command/zoo.pen.Paint/outcome-sets-changed/painted CCC follows",
			},
		},
		"view field that reads another stored field": {
			replacements{{"{name: marks, type: Optional<String>} # stored", "{name: marks, type: String}"}, {"sets: {nickname:", "sets: {marks: none, nickname:"}},
			replacements{{"{name: nickname, type: String} # listed", "{name: marks, wire: nickname, type: String}"}},
			[]string{"view/zoo.pen.Animals/field-added/marks CCC required-added", "view/zoo.pen.Animals/field-removed/nickname CBC field-removed"},
		},
		"response field": {
			nil, replacements{{"{name: code, type: String}", "{name: serial, wire: code, type: String}"}},
			[]string{ticket + "response-changed CCC same-wire"},
		},
		"view parameter": {
			nil, replacements{{"{name: least,", "{name: minimum, wire: least,"}, {"param.least", "param.minimum"}},
			[]string{"view/zoo.pen.Search/filter-changed CCC follows", "view/zoo.pen.Search/params-changed CCC same-wire"},
		},
	})
}

func TestCompare_ConstantBecomesDefaultOfNewInput(t *testing.T) {
	setup := replacements{{"{colour: input.hue}", "{colour: red}"}}
	addInput := [2]string{"{name: hue, type: String}", "{name: hue, type: String}, {name: tint, type: Optional<String>}"}
	const added, sets = "command/zoo.pen.Paint/input-added/tint CCC optional-added", "command/zoo.pen.Paint/outcome-sets-changed/painted "
	useDefault := func(literal string) [2]string {
		return [2]string{"{colour: red}", "{colour: {input: tint, else: " + literal + "}}"}
	}
	runWireCases(t, map[string]wireCase{
		"same constant":  {setup, replacements{addInput, useDefault("red")}, []string{added, sets + "CCC follows"}},
		"other constant": {setup, replacements{addInput, useDefault("blue")}, []string{added, sets + "UUC undecided"}},
		"existing input": {append(replacements{addInput}, setup...), replacements{useDefault("red")}, []string{sets + "UUC undecided"}},
	})
}
