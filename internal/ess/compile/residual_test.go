package compile_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/model"
	"ripple/internal/source"
)

func TestCompile_NewerFormatKeepsResidual(t *testing.T) {
	for _, edit := range [][2]string{
		{"    provided: true\n", "    provided: true\n    readers: [@Reader, X]\n"},
		{"{name: most, type: Integer}", "{name: most, type: Integer, unit: X}"},
		{"    summary: The front desk.\n", "    jobs: [{command: @Sweep, every: X}]\n"},
		{"delivery: at_least_once", "delivery: X"},
		{"{name: @Label, kind: newtype, of: String}", "{name: @Label, kind: X, of: String}"},
		{"when: age < 18", "when: {age: {within: X}}"},
		{"{cleared: true}", "{forgotten: X}"},
		{"most-days", "X(most)"},
		{"because: A label is text.", "because: Text., lossy: X"},
		{"except: [@Join],", "except: [@Join], first: X,"},
		{"desk: {requires", "desk: {zone: X, requires"},
		{"input: {tier: Gold, age: 30}}", "input: {tier: Gold, age: 30}, times: X}"},
		{"\ntopology:", "\npolicies: [{name: a, rule: X}]\ntopology:"},
	} {
		if _, err := compileText(editLibrary(t, edit[0], edit[1])); err == nil {
			t.Errorf("ess/37 accepts %s", edit[1])
		}
		compileNewer := func(value string) *model.Model {
			return testutil.Must(compileText(editLibrary(t, "ess/37", "ess/41", edit[0], strings.ReplaceAll(edit[1], "X", value))))(t)
		}
		one, other := compileNewer("one"), compileNewer("other")
		if one.Digest() == other.Digest() {
			t.Errorf("an edit of %s does not change the digest", edit[1])
		}
		unread := string(one.Header.UnreadJSON())
		for _, d := range one.Decls {
			unread += string(d.UnreadJSON())
		}
		if !strings.Contains(unread, "one") || len(one.Notes) != 1 || !strings.Contains(one.Notes[0], "residual") {
			t.Errorf("%s: residual %s, notes %q", edit[1], unread, one.Notes)
		}
	}
	if plain := testutil.Must(compileText(editLibrary(t, "ess/37", "ess/99")))(t); plain.Digest() != testutil.Must(compileText(editLibrary(t)))(t).Digest() {
		t.Error("a newer header alone changes the digest")
	}
}

func TestCompile_ResidualIgnoresLayout(t *testing.T) {
	const head, a, b = "format: ess/41\nsystem: s\n", "{name: s.A, n: 1}", "{n: 2, name: s.B}"
	together := testutil.Must(compileText(head + "policies: [" + a + ", " + b + "]"))(t)
	apart := testutil.Must(compileText(head+"policies: ["+b+"]", "policies: ["+a+"]"))(t)
	if together.Digest() != apart.Digest() {
		t.Errorf("%s\n%s", together.Header.JSON, apart.Header.JSON)
	}
}

func TestCompile_CompiledJSONPreservesTokens(t *testing.T) {
	own := formatPretty(t, testutil.Must(compileText(editLibrary(t)))(t))
	later := strings.Replace(own, `"state_type":`, `"shards": 1.50, "state_type":`, 1)
	m := testutil.Must(compile.New().Compile([]source.File{source.NewFile("model", []byte("\ufeff"+strings.ReplaceAll(later, "\n", "\r\n")))}))(t)
	if expected := model.Sum([]byte(gjson.Get(later, "@ugly").Raw)); m.Digest() != expected {
		t.Errorf("digest %s, expected %s", m.Digest(), expected)
	}
	if len(m.Notes) != 1 || !strings.Contains(m.Notes[0], "entity lib.loan.Loan") {
		t.Errorf("notes %q", m.Notes)
	}
	asSource := testutil.Must(compile.New().Compile([]source.File{source.NewFile("spec.json", []byte(`{"system": "s", "domains": ["s.d"], "domain": "s.d"}`))}))(t)
	if asSource.Find(model.KindDomain, "s.d") == nil {
		t.Error("a source file in JSON was not compiled")
	}
}
