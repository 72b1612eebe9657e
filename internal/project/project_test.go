package project_test

import (
	"errors"
	"flag"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"ripple/internal/base/diag"
	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/project"
	"ripple/internal/source"
)

var update = flag.Bool("update", false, "rewrite the rule names in docs/ripple.schema.json")

const example = `systems:
  - name: shop
    path: ./services/shop/
    owners: {"*": [platform], "shop.order.*": [sales], "shop.order.Refund": [finance, audit]}
    policy:
      type_uses: {"shop.config.*": [input], "shop.config.Scratch": [], "*.Pair": [output], "shop.*": [stored]}
      open_enums: [shop.log.Level]
      open_outcomes: ["shop.order.*"]
      transient_events: ["shop.metrics.*"]
      levels:
        - {rule: undecided, level: warning}
        - {subject: "shop.order.*", level: error}
    dependencies:
      - {from: shop.order.Place, system: stock, to: stock.item.Reserve}
    mirrors:
      - {type: shop.common.Money, system: stock, of: stock.common.Money}
  - path: .
    policy:
`

func parseSystem(t *testing.T, text string) *project.System {
	t.Helper()
	return testutil.Must(project.Parse("ripple.yaml", []byte(text)))(t).Systems[0]
}

func TestParse_Example(t *testing.T) {
	parsed := testutil.Must(project.Parse("ripple.yaml", []byte(example)))(t)
	shop := parsed.FindByPath("services/shop")
	testutil.RequireEqual(t, "dependencies", []project.Dependency{
		{From: "shop.order.Place", System: "stock", To: "stock.item.Reserve", Location: project.Location{File: "ripple.yaml", Line: 14, Column: 9}},
	}, shop.Dependencies)
	testutil.RequireEqual(t, "original of the mirror", "stock.common.Money", shop.Mirrors[0].Of)
	testutil.RequireEqual(t, "location of the open enum", "ripple.yaml:7:20", shop.Policy.FindOpenEnum("shop.log.Level").Location.String())
	testutil.RequireEqual(t, "empty policy", nil, parsed.FindByPath(".").GetPolicy())
	testutil.RequireEqual(t, "unlisted path", nil, parsed.FindByPath("other").GetPolicy().FindOpenEnum("shop.log.Level"))
}

func TestMostSpecificPatternApplies(t *testing.T) {
	shop := parseSystem(t, example)
	for name, expected := range map[string][]string{
		"shop.log.Level": {"platform"}, "shop.order.Place": {"sales"}, "shop.order.Refund": {"audit", "finance"},
	} {
		testutil.RequireEqual(t, name, expected, shop.FindOwners(name))
	}
	for name, expected := range map[string]delta.Uses{
		"shop.config.File": delta.Input, "shop.config.Scratch": 0, "shop.log.Pair": delta.Output | delta.Stored,
	} {
		testutil.RequireEqual(t, name, expected, shop.Policy.FindTypeUses(name).Uses)
	}
}

func TestFindLevel_LastEntryApplies(t *testing.T) {
	policy := parseSystem(t, example).Policy
	testutil.RequireEqual(t, "rule only", project.LevelWarning, policy.FindLevel(delta.RuleUndecided, "shop.log.Level").Level)
	testutil.RequireEqual(t, "both entries", project.LevelError, policy.FindLevel(delta.RuleUndecided, "shop.order.Place").Level)
	testutil.RequireEqual(t, "neither entry", nil, policy.FindLevel(delta.RuleFieldRemoved, "shop.log.Level"))
}

func TestFingerprint_DependsOnContentOnly(t *testing.T) {
	expected := parseSystem(t, example).Fingerprint()
	reordered := strings.Replace(example, `"*": [platform], "shop.order.*": [sales]`, `"shop.order.*": [sales], "*": [platform]`, 1)
	testutil.RequireEqual(t, "reformatted", expected, parseSystem(t, "\ufeff# Comment\r\n"+strings.ReplaceAll(reordered, "\n", "\r\n")).Fingerprint())
	for _, word := range []string{"sales", "log.Level", "metrics", "undecided", "Reserve", "stock.common"} {
		replacement := map[bool]string{true: "addition", false: "other"}[word == "undecided"]
		if parseSystem(t, strings.Replace(example, word, replacement, 1)).Fingerprint() == expected {
			t.Errorf("replacing %q does not change the fingerprint", word)
		}
	}
}

func TestListUnmatched(t *testing.T) {
	const specification = `format: ess/1
system: shop
version: v1
domain: shop.log
types:
  - {name: shop.log.Level, kind: enum, variants: [Low]}
  - {name: shop.log.Line, kind: newtype, of: String}
`
	compiled := testutil.Must(compile.New().Compile([]source.File{source.NewFile("system.yaml", []byte(specification))}))(t)
	policy := parseSystem(t, `systems:
  - path: spec
    policy:
      type_uses: {"shop.log.*": [input], "shop.logs.*": []}
      open_enums: [shop.log.Level, shop.log.Line]
      transient_events: ["shop.log.*"]
      levels: [{subject: shop, level: ignore}]`).Policy
	testutil.RequireEqual(t, "unmatched patterns", "[ripple.yaml:4:42: the pattern `shop.logs.*` in `type_uses` matches no type "+
		"ripple.yaml:5:36: the pattern `shop.log.Line` in `open_enums` matches no enum or union "+
		"ripple.yaml:6:26: the pattern `shop.log.*` in `transient_events` matches no event]", fmt.Sprint(policy.ListUnmatched(compiled)))
}

// invalidFiles maps each file to its one diagnostic. The schema must reject them too.
var invalidFiles = map[string]string{
	"system: []":                              "1:1: the file has no key `system`",
	"- path: a":                               "1:1: expected a mapping, found a list",
	"systems: [spec]":                         "1:11: expected a mapping, found text",
	"systems: [{name: a}]":                    "1:11: the key `path` is missing",
	"systems: [null]":                         "1:11: the key `path` is missing",
	"systems: [{path: 1.0}]":                  "1:18: expected text, found a number",
	"systems: [{path: a, name: a/b}]":         "1:27: the name `a/b` contains a slash",
	"systems: [{path: a, open_enums: []}]":    "1:21: a system has no key `open_enums`",
	"systems: [{path: a, owners: {a: team}}]": "1:33: expected a list, found text",
	"systems: [{path: a, mirrors: [{type: a, system: b}]}]":                 "1:31: the key `of` is missing",
	"systems: [{path: a, policy: {type_uses: {a: null}}}]":                  "1:45: expected a list, found null",
	"systems: [{path: a, policy: {type_uses: {a: [inputs]}}}]":              "1:46: `inputs` is not a use",
	"systems: [{path: a, policy: {open_enums: ['a,b']}}]":                   "1:43: the pattern `a,b` contains ','",
	"systems: [{path: a, policy: {levels: [{level: ignore}]}}]":             "1:39: an entry of `levels` has neither `rule` nor `subject`",
	"systems: [{path: a, policy: {levels: [{rule: x, level: ignore}]}}]":    "1:46: `x` is not a rule",
	"systems: [{path: a, policy: {levels: [{subject: a, level: warn}]}}]":   "1:59: `warn` is not a level",
	"systems: [{path: a, policy: {levels: [{subject: '', level: error}]}}]": `1:49: "" is empty, or has a control character or surrounding spaces`,
}

func requireDiagnostic(t *testing.T, text, expected string) {
	t.Helper()
	_, err := project.Parse("ripple.yaml", []byte(text))
	diagnostics, _ := errors.AsType[diag.List](err)
	var actual []string
	for _, d := range diagnostics {
		actual = append(actual, fmt.Sprintf("%s:%d:%d: %s", d.File, d.Line, d.Column, d.Message))
	}
	testutil.RequireEqual(t, text, []string{"ripple.yaml:" + expected}, actual)
}

func TestParse_Errors(t *testing.T) {
	for text, expected := range invalidFiles {
		requireDiagnostic(t, text, expected)
	}
	requireDiagnostic(t, "systems: [{path: ../a}]", "1:18: `../a` is not a path inside the repository")
	requireDiagnostic(t, "systems: [{path: a}, {path: a/}]", "1:22: the system on line 1 has the same `path` or `name`")
	requireDiagnostic(t, "systems: [{path: a, policy: {<<: {}}}]", "1:30: YAML 1.2 has no merge key `<<`")
}

func TestSchema_AgreesWithParse(t *testing.T) {
	path := testutil.RootPath("docs", "ripple.schema.json")
	var names []string
	for _, row := range delta.RuleTable() {
		names = append(names, `"`+row.Name+`"`)
	}
	committed := testutil.ReadText(t, path)
	expected := regexp.MustCompile(`(?s)(compatibility rule\.",\s+"enum": \[).*?\]`).
		ReplaceAllString(committed, "${1}\n        "+strings.Join(names, ",\n        ")+"\n      ]")
	if *update {
		testutil.WriteFile(t, path, expected)
	} else {
		testutil.RequireEqual(t, "rule names; run `go test ./internal/project -update`", expected, committed)
	}
	schema := testutil.Must(jsonschema.NewCompiler().Compile(path))(t)
	validate := func(text string) error {
		var document any
		testutil.RequireNoError(t, yaml.Unmarshal([]byte(text), &document))
		return schema.Validate(document)
	}
	testutil.RequireNoError(t, validate(example))
	for text := range invalidFiles {
		if validate(text) == nil {
			t.Errorf("the schema accepts %s", text)
		}
	}
}

func TestRenderTemplate_ParsesWithAndWithoutItsExamples(t *testing.T) {
	template := string(project.RenderTemplate([]project.Specification{
		{Path: "spec", DeclaredName: "shop"}, {Path: "spec/a b", DeclaredName: "shop"}, {Path: "1.0"},
	}))
	var names []string
	for _, system := range testutil.Must(project.Parse("ripple.yaml", []byte(template)))(t).Systems {
		names = append(names, system.Path+"="+system.Name)
	}
	testutil.RequireEqual(t, "systems", []string{"spec=shop", "spec/a b=shop-spec-a b", "1.0="}, names)
	uncommented := parseSystem(t, strings.ReplaceAll(template, "    # ", "    "))
	testutil.RequireEqual(t, "declared use", delta.Input, uncommented.Policy.FindTypeUses("shop.config.File").Uses)
}
