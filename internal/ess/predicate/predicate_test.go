package predicate_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"ripple/internal/base/diag"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/predicate"
)

func parseYAML(source string) (*predicate.Node, error) {
	tree, diagnostics := yamltree.Parse([]byte(source))
	if len(diagnostics) > 0 {
		return nil, diagnostics
	}
	return predicate.Parse(tree)
}

func mustParse(t *testing.T, source string) *predicate.Node {
	t.Helper()
	node, err := parseYAML(source)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return node
}

var forms = []struct{ source, json, text string }{
	{`n>0`, `"n > 0"`, `n > 0`},
	{`n >= 1.50`, `"n >= 1.5"`, `n >= 1.5`},
	{`n == 9007199254740993`, `"n == 9007199254740993"`, `n == 9007199254740993`},
	{`name == "anonymous"`, `"name == anonymous"`, `name == anonymous`},
	{`name != ''`, `"name != \"\""`, `name != ""`},
	{`{sku: A.1}`, `"sku == \"A.1\""`, `sku == "A.1"`},
	{`{sku: {eq: a.b}}`, `"sku == a.b"`, `sku == a.b`},
	{`{code: "7"}`, `"code == 7"`, `code == 7`},
	{`{code: '"7"'}`, `{"code":{"==":"\"7\""}}`, `code == 7`},
	{`at < now - 60s`, `"at < now - 60s"`, `at < now - 60s`},
	{`not not gift`, `"gift"`, `gift`},
	{`not always`, `false`, `never`},
	{`[]`, `true`, `always`},
	{`{any: []}`, `false`, `never`},
	{`missing(x)`, `{"not":"defined(x)"}`, `not (defined(x))`},
	{`{x: {exists: false}}`, `{"not":"defined(x)"}`, `not (defined(x))`},
	{`{z: 1, a: {lte: 5, gte: 2}}`, `{"all":[{"all":["a >= 2","a <= 5"]},"z == 1"]}`, `((a >= 2 and a <= 5) and z == 1)`},
	{`{none: [a, b]}`, `{"not":{"any":["a","b"]}}`, `not ((a or b))`},
	{`{x: [7, A.b, true, 0.5]}`, `{"x":{"any_of":[7.0,"A.b",true,0.5]}}`, `x in [7, A.b, true, 0.5]`},
	{`{x: {not_in: A}}`, `{"x":{"none_of":["A"]}}`, `x not in [A]`},
	{`{x: ['"7"', '"true"', '" a"', "8"]}`, `{"x":{"any_of":["7","true"," a",8.0]}}`, `x in [7, true,  a, 8]`},
	{`{x: {trimmed: {equals: a.b}}}`, `{"x":{"trimmed":{"any_of":["a.b"]}}}`, `trimmed(x in [a.b])`},
	{`{x: {trimmed: {in: ["07", "", '"q"']}}}`, `{"x":{"trimmed":{"any_of":["07","","\"q\""]}}}`, `trimmed(x in [07, , "q"])`},
	{`{x: {trimmed: {ends_with: z}}}`, `{"x":{"trimmed":{"ends_with":"z"}}}`, `trimmed(x ends_with "z")`},
	{`{x: {starts_with: '+44'}}`, `{"x":{"starts_with":"+44"}}`, `x starts_with "+44"`},
	{`{x: {in_ignore_case: [a, b]}}`, `{"x":{"in_ignore_case":["a","b"]}}`, `x in_ignore_case ["a", "b"]`},
	{`{forall: {in: xs, as: x, that: y != x}}`, `{"forall":{"as":"x","in":"xs","that":"y != x"}}`, `forall x in xs: (y != x)`},
	{`{distinct: {in: xs, as: x, by: x.k, kind: string}}`, `{"distinct":{"as":"x","by":"x.k","in":"xs","kind":"string"}}`, `distinct x in xs by x.k as string`},
	{`{a: {ne: {fact: b}}}`, `{"a":{"ne":{"fact":"b"}}}`, `a != {fact: b}`},
	{`{a: {le: {offset: {fact: b, add: 5}}}}`, `{"a":{"lte":{"offset":{"add":5.0,"fact":"b"}}}}`, `a <= {offset: {fact: b, add: 5}}`},
	{
		`{compare: {left: a, op: gt, right: {fact: b}, as: timestamp}}`,
		`{"compare":{"as":"timestamp","left":"a","op":"gt","right":{"fact":"b"}}}`, `a > {fact: b} as timestamp`,
	},
	{`coalesce(n, 0) < 3`, `{"compare":{"left":{"expr":"coalesce(n, 0)"},"op":"lt","right":3.0}}`, `{expr: "coalesce(n, 0)"} < 3`},
	{
		`{window: {at: now, days: [fri, mon], from: "08:00", to: "24:00", offset: "+00:00"}}`,
		`{"window":{"at":"now","days":["mon","fri"],"from":"08:00","offset":"Z","to":"24:00"}}`, `window(at now, mon fri, 08:00-24:00, Z)`,
	},
	{`x == "a \"b\" c"`, `"x == a \\\"b\\\" c"`, `x == a \"b\" c`},
	{`x == 'o\'clock'`, `"x == o\\'clock"`, `x == o\'clock`},
	{`{x: {contains: {param: q}}}`, `{"x":{"contains":{"param":"q"}}}`, `x contains {param: q}`},
	{
		`{compare: {left: {utf8_bytes: x}, op: gt, right: most.size}}`,
		`{"compare":{"left":{"utf8_bytes":"x"},"op":"gt","right":{"fact":"most.size"}}}`, `{utf8_bytes: x} > most.size`,
	},
	{`{exists: {in: {entity: a.B}, as: b, that: b.on}}`, `{"exists":{"as":"b","in":{"entity":"a.B"},"that":"b.on"}}`, `exists b in {entity: a.B}: (b.on)`},
}

func TestParse_JSONAndText(t *testing.T) {
	for _, form := range forms {
		encoded := mustParse(t, form.source).JSON()
		if text := predicate.Render(encoded); string(encoded) != form.json || text != form.text {
			t.Errorf("%s\n  actual %s  %s\nexpected %s  %s", form.source, encoded, text, form.json, form.text)
		}
	}
}

func TestParse_Errors(t *testing.T) {
	for name, sources := range map[diag.Name][]string{
		diag.NullComparison: {`x == null`, `~ != x`, `{x: null}`, `{x: {eq: ~}}`},
		diag.TypeMismatch:   {`{x: {starts_with: +44}}`},
		diag.UnparsablePredicate: {
			`7`, `x in [a]`, `x == a && b`, `x == "a" or b`, `x == "a\"`, `x == "`, `x ==`, `1 < x`, `{x: {matches: a}}`, `{forall: {in: xs, as: x}}`,
			`{x: {trimmed: {gt: a}}}`, `{x: {trimmed: {equals: [a]}}}`, strings.Repeat("[", 40) + "a" + strings.Repeat("]", 40),
		},
	} {
		for _, source := range sources {
			_, err := parseYAML(source)
			if parseErr, ok := errors.AsType[*predicate.Error](err); !ok || parseErr.Name != name || parseErr.Pos.Line != 1 {
				t.Errorf("%s: got %#v, expected %s on line 1", source, err, name)
			}
		}
	}
}

func TestEval_ThreeValuedLogic(t *testing.T) {
	facts := func(path string) (predicate.Operand, predicate.Truth) {
		if value, known := map[string]string{"n": "10", "s": "Héllo", "gift": "true"}[path]; known {
			return predicate.ParseLiteral(value), predicate.True
		} else if path == "absent" {
			return predicate.Operand{}, predicate.False
		}
		return predicate.Operand{}, predicate.Unknown
	}
	for expected, sources := range map[predicate.Truth][]string{
		predicate.True: {
			`n > 9`, `n >= 10`, `n != 9`, `gift`, `s.count == 5`, `missing(absent)`, `{any: [other > 1, gift]}`, `{s: [Héllo]}`,
			`{s: {equals_ignore_case: héLLO}}`, `{n: {lt: {offset: {fact: n, add: 1}}}}`,
		},
		predicate.False:   {`n < 9`, `n != 10`, `n > 10`, `[other > 1, not gift]`, `{s: {not_in: [Héllo]}}`, `{s: {equals_ignore_case: HÉLLO}}`},
		predicate.Unknown: {`absent == 1`, `not other`, `[other > 1, gift]`, `s < now - 60s`, `defined(other)`, `{exists: {in: s, as: x, that: x}}`},
	} {
		for _, source := range sources {
			if actual := mustParse(t, source).Eval(facts); actual != expected {
				t.Errorf("%s: got %d, expected %d", source, actual, expected)
			}
		}
	}
}

func TestPaths_ExcludesBinders(t *testing.T) {
	actual := mustParse(t, `[a.b == c.d, {exists: {in: xs, as: x, that: [x.k == e, f == x]}}]`).Paths()
	if expected := []string{"a.b", "c.d", "f", "xs"}; !slices.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}

// FuzzPredicate checks that the JSON form parses to the same tree.
// Run with -fuzzminimizetime=100x: by default the engine may spend a minute on shrinking one new input.
func FuzzPredicate(f *testing.F) {
	for _, form := range forms {
		f.Add(form.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		node, err := parseYAML(source)
		if err != nil {
			return
		}
		reparsed, err := predicate.FromJSON(node.JSON())
		if err != nil {
			t.Fatalf("%s does not parse: %v", node.JSON(), err)
		}
		if string(reparsed.JSON()) != string(node.JSON()) || reparsed.String() != node.String() {
			t.Fatalf("%s (%s) parses as %s (%s)", node.JSON(), node, reparsed.JSON(), reparsed)
		}
	})
}
