package mirror_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/mirror"
	"ripple/internal/ess/model"
	"ripple/internal/project"
	"ripple/internal/source"
)

// compileTypes compiles a system with one domain, for which "$" stands in types.
func compileTypes(t *testing.T, system, types string) *model.Model {
	t.Helper()
	domain := system + ".d"
	return testutil.Must(compile.New().Compile([]source.File{
		source.NewFile("d.yaml", []byte("domain: "+domain+"\ntypes:"+strings.ReplaceAll(types, "$", domain+"."))),
		source.NewFile("system.yaml", fmt.Appendf(nil, "{format: ess/36, system: %s, version: v1, domains: [%s]}", system, domain)),
	}))(t)
}

const orderTypes = `
- {name: $Code, kind: newtype, of: String, prefix: c}
- {name: $Risk, kind: newtype, of: Integer}
- {name: $Unit, kind: enum, variants: [Gram, Liter]}
- {name: $Tier, kind: enum, attributes: [{name: risk, type: $Risk}], variants: [{name: Low, attributes: {risk: 1}}]}
- {name: $Source, kind: union, tag: via, variants: {shop: $Code, web: String}}
- {name: $Line, kind: struct, fields: [{name: count, type: Integer}, {name: unit, type: $Unit}], invariants: [count > 0]}
- name: $Order
  kind: struct
  fields:
    - {name: lines, type: "List<$Line>"}
    - {name: source, type: $Source}
    - {name: tier, type: $Tier}
    - {name: note, type: Optional<String>}
    - {name: parts, type: "Map<String, $Order>"}
`

func TestCompare_ReportsEachDifference(t *testing.T) {
	original := compileTypes(t, "a", orderTypes)
	for _, c := range []struct{ name, old, replacement, expected string }{
		{"equal", "", "", ""},
		{"renamed contained type", "$Line", "$Item", ""},
		{"renamed attribute type", "$Risk", "$Level", ""},
		{"type documentation", "$Unit, kind", "$Unit, naming: {display: U, summary: Text.}, kind", ""},
		{"field documentation", "name: note,", "name: note, summary: Text., display: N,", ""},
		{"explicit default wire name", "$Unit, kind", "$Unit, naming: {wire: Unit}, kind", ""},
		{"missing field", "    - {name: note, type: Optional<String>}\n", "", "note|field|Optional<String>|"},
		{"field type", "Optional<String>", "String", "note|field-type|Optional<String>|String"},
		{"field wire name", "name: note,", "name: note, wire: memo,", "note|field-wire-name|note|memo"},
		{"field presence", "name: note,", "name: note, presence: null_when_absent,", "note|field-presence||null_when_absent"},
		{"wrapper", "List<$Line>", "Optional<$Line>", "lines|field-type|List<a.d.Line>|Optional<b.d.Line>"},
		{"type wire name", "$Unit, kind", "$Unit, naming: {wire: u}, kind", "lines.unit|wire-name|Unit|u"},
		{"variants", "[Gram, Liter]", "[Gram, Meter]", "lines.unit.Meter|variant||Meter\nlines.unit.Liter|variant|Liter|"},
		{"variant wire name", "[Gram,", "[{name: Gram, wire: g},", "lines.unit.Gram|variant-wire-name|Gram|g"},
		{"variant order", "[Gram, Liter]", "[Liter, Gram]", "lines.unit|variant-order|Gram, Liter|Liter, Gram"},
		{"attribute value", "risk: 1", "risk: 2", "tier.Low|variant-attributes|risk: b.d.Risk = 1|risk: b.d.Risk = 2"},
		{"invariant", "count > 0", "count > 1", "lines|invariants|count > 0|count > 1"},
		{"prefix", "prefix: c", "prefix: d", "source.shop|prefix|c|d"},
		{"union tag", "tag: via", "tag: by", "source|union-tag|via|by"},
		{"union payload", "web: String", "web: Integer", "source.web|variant-type|String|Integer"},
		{"kind", "kind: enum, variants: [Gram, Liter]", "kind: newtype, of: String", "lines.unit|kind|enum|newtype"},
		{"undeclared fields", "$Line, kind", "$Line, undeclared_fields: ignored, kind", "lines|undeclared-fields|refused|ignored"},
		{"unclassified", "$Unit, kind", "$Unit, naming: {code: U}, kind", "lines.unit.naming.code|unclassified||U"},
	} {
		t.Run(c.name, func(t *testing.T) {
			copied := compileTypes(t, "b", strings.ReplaceAll(strings.ReplaceAll(orderTypes, c.old, c.replacement), "$Order", "$Purchase"))
			var lines []string
			for _, d := range mirror.Compare(original, "a.d.Order", copied, "b.d.Purchase") {
				lines = append(lines, strings.Join([]string{d.Path, d.Property, d.Original, d.Copy}, "|"))
			}
			testutil.RequireEqual(t, "differences", c.expected, strings.Join(lines, "\n"))
		})
	}
}

func TestSuggest(t *testing.T) {
	const trivialTypes = `
- {name: $UserId, kind: newtype, of: Uuid}
- {name: $Refusal, kind: struct, fields: [{name: reason, type: String}]}
- {name: $Pair, kind: struct, fields: [{name: name, type: String}, {name: value, type: String}]}
`
	replace := strings.ReplaceAll
	for _, c := range []struct {
		name string
		// types and entries are those of the systems a, b and c, which were created in that order.
		types    []string
		entries  [3]project.System
		expected []string
	}{
		{name: "only the outermost type", types: []string{orderTypes, orderTypes}, expected: []string{"b.d.Order of a.d.Order"}},
		{name: "another name", types: []string{orderTypes, replace(orderTypes, "$Order", "$Sale")}, expected: []string{"b.d.Sale of a.d.Order"}},
		{name: "trivial types", types: []string{trivialTypes, replace(trivialTypes, "$Pair", "$Label")}},
		{
			name: "one original for several copies", types: []string{orderTypes, orderTypes, orderTypes},
			expected: []string{"b.d.Order of a.d.Order", "c.d.Order of a.d.Order"},
		},
		{
			name: "the equal parts of types that differ", types: []string{orderTypes, replace(orderTypes, "count > 0", "count > 1")},
			expected: []string{"b.d.Source of a.d.Source", "b.d.Unit of a.d.Unit"},
		},
		{
			name: "a dependency sets the direction", types: []string{orderTypes, orderTypes},
			entries: [3]project.System{{Dependencies: []project.Dependency{{System: "b"}}}}, expected: []string{"a.d.Order of b.d.Order"},
		},
		{
			name: "a declared mirror", types: []string{orderTypes, orderTypes},
			entries: [3]project.System{{Mirrors: []project.Mirror{{Type: "a.d.Order", System: "b", Of: "b.d.Order"}}}},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var systems []*mirror.System
			for i, types := range c.types {
				name := "abc"[i : i+1]
				systems = append(systems, &mirror.System{
					Name: name, Model: compileTypes(t, name, types), Entry: &c.entries[i],
					GetCreationTime: func(string) time.Time { return time.Unix(int64(i), 0) },
				})
			}
			var actual []string
			for _, s := range mirror.Suggest(systems) {
				actual = append(actual, s.Copy.Name+" of "+s.Original.Name)
			}
			testutil.RequireEqual(t, "suggestions", c.expected, actual)
		})
	}
}
