package yamltree_test

import (
	"fmt"
	"strings"
	"testing"

	"ripple/internal/base/diag"
	"ripple/internal/base/yamltree"
)

func TestParse_CoreSchemaScalars(t *testing.T) {
	for _, c := range []struct {
		kind    yamltree.Kind
		text    string // empty where it is as written
		written []string
	}{
		{yamltree.String, "", []string{"yes", "no", "on", "off", "017", "1_000", "2024-01-01", "12:30:00", "0x", "1.2.3", "e3", "None", "v1", "0xZ", "+"}},
		{yamltree.String, "12", []string{"'12'", `"12"`, "!!str 12", ">-\n  12"}},
		{yamltree.Bool, "true", []string{"true", "True", "TRUE", "!mine true"}},
		{yamltree.Int, "31", []string{"31", "+31", "0x1F", "0o37", "0b11111"}},
		{yamltree.Int, "", []string{"0", "-7", "18446744073709551615"}},
		{yamltree.Float, "", []string{"1e3", ".5", "1.", "-0.25"}},
	} {
		for _, written := range c.written {
			root, diagnostics := yamltree.Parse([]byte("a: " + written))
			expected := c.text
			if expected == "" {
				expected = written
			}
			if actual := root.Get("a"); diagnostics != nil || actual.Kind != c.kind || actual.Text != expected {
				t.Errorf("%s: got %+v and %v, expected %v %q", written, actual, diagnostics, c.kind, expected)
			}
		}
	}
	for _, written := range []string{"", "~", "null", "Null"} {
		if root, _ := yamltree.Parse([]byte("a: " + written)); root.Get("a").Kind != yamltree.Null {
			t.Errorf("%q is not null", written)
		}
	}
}

func TestParse_EmptyFile(t *testing.T) {
	for _, text := range []string{"", "\ufeff", "# only a comment\r\n", "---\n", "\n\n"} {
		if root, diagnostics := yamltree.Parse([]byte(text)); diagnostics != nil || root.Kind != yamltree.Null {
			t.Errorf("%q: %+v, %v", text, root, diagnostics)
		}
	}
}

func TestParse_VersionDirective(t *testing.T) {
	for _, start := range []string{"", "%YAML 1.1\n---\n", "%YAML 1.2\n---\n", "\ufeff# Licence\r\n\r\n%YAML 1.2\r\n---\r\n"} {
		const expected = "x %YAML 1.2"
		if root, diagnostics := yamltree.Parse([]byte(start + "a: |-\n  " + expected)); diagnostics != nil || root.Get("a").Text != expected {
			t.Errorf("%q: %+v, %v", start, root, diagnostics)
		}
	}
}

func TestParse_Aliases(t *testing.T) {
	root, diagnostics := yamltree.Parse([]byte("a: &x [1, {b: é, c: 2}]\nd: *x\n"))
	if actual := root.Get("d").Items[1].Get("c"); diagnostics != nil || actual.Text != "2" || actual.Pos != (diag.Pos{Line: 1, Column: 21}) {
		t.Errorf("got %+v, %v", actual, diagnostics)
	}
}

func TestParse_Errors(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	nested := func(depth int, inner string) string {
		return strings.Repeat("[", depth) + inner + strings.Repeat("]", depth)
	}
	for name, c := range map[string]struct {
		text string
		name diag.Name
		line int
	}{
		"repeated key":     {"a:\n  b: 1\n  'b': 2", diag.DuplicateKey, 3},
		"second document":  {"a: 1\n---\nb: 2", diag.InvalidYAML, 2},
		"list as key":      {"a: 1\n[b]: 2", diag.InvalidYAML, 2},
		"own anchor":       {"a: &x\n  b: *x", diag.InvalidYAML, 2},
		"unknown anchor":   {"a: 1\nb: *x", diag.InvalidYAML, 2},
		"Latin-1":          {"a: 1\nb: caf\xe9 au lait\n", diag.InvalidYAML, 2},
		"alias bomb":       {bomb, diag.LimitExceeded, 6},
		"long aliases":     {"a: &x " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*x,", 40) + "]", diag.LimitExceeded, 2},
		"deep":             {nested(yamltree.MaxDepth+1, ""), diag.LimitExceeded, 1},
		"very deep":        {nested(1<<20, ""), diag.LimitExceeded, 1},
		"very deep blocks": {strings.Repeat("- ", 1<<20), diag.LimitExceeded, 1},
		"deep by an alias": {"a: &x " + nested(100, "") + "\nb: " + nested(100, "*x"), diag.LimitExceeded, 2},
		"large":            {strings.Repeat("#", yamltree.MaxBytes+1), diag.LimitExceeded, 0},
	} {
		if _, actual := yamltree.Parse([]byte(c.text)); len(actual) != 1 || actual[0].Name != c.name || actual[0].Line != c.line {
			t.Errorf("%s: expected %s on line %d, got %+v", name, c.name, c.line, actual)
		}
	}
	if _, diagnostics := yamltree.Parse([]byte(nested(yamltree.MaxDepth, ""))); diagnostics != nil {
		t.Errorf("the deepest nesting allowed: %v", diagnostics)
	}
}
