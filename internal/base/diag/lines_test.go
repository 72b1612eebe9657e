package diag

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

func TestSanitizeLine_ControlCharactersAndLogCommands(t *testing.T) {
	for text, expected := range map[string]string{
		"a.b/C std::io #1 é":          "a.b/C std::io #1 é",
		"a\r\nb\x1b\x7f\u009b\u2028c": "a  b    c",
		"::error::x":                  ": :error::x",
		"\n\u00a0:::error::x":         " \u00a0: ::error::x",
		"a ###[error] ##vso[task.x]":  "a ### [error] ## vso[task.x]",
	} {
		if actual := SanitizeLine(text); actual != expected || SanitizeLine(actual) != actual {
			t.Errorf("%q: got %q, expected %q", text, actual, expected)
		}
	}
}

func TestListErrorLines_KeepsOnlyStructuralLineBreaks(t *testing.T) {
	first, second := errors.New("open a\n::error::b"), errors.New("::error::c")
	list := List{{File: "a", Name: "n", Code: "c", Message: "m\nm", Hint: "h"}}
	for _, testCase := range []struct {
		err      error
		expected []string
	}{
		{first, []string{"open a ::error::b"}},
		{fmt.Errorf("x\ny: %w (z)", errors.Join(first, second)), []string{"x y: open a ::error::b", ": :error::c (z)"}},
		{fmt.Errorf("%w and %w", first, second), []string{"open a ::error::b and ::error::c"}},
		{fmt.Errorf("invalid:\n%w", list), []string{"invalid:", "a: n [c]: m m", "  hint: h"}},
	} {
		if actual := ListErrorLines(testCase.err); !slices.Equal(actual, testCase.expected) {
			t.Errorf("got %q, expected %q", actual, testCase.expected)
		}
	}
}

// The value is larger than the encoder's buffer, so that it takes several writes.
func TestJSONWriter_KeepsTheValue(t *testing.T) {
	expected := slices.Repeat([]string{`\##[error]`, "###vso[x]\u009b\x7f©"}, 5000)
	var out strings.Builder
	var actual []string
	err := json.MarshalEncode(jsontext.NewEncoder(JSONWriter{&out}), expected)
	if err = errors.Join(err, json.Unmarshal([]byte(out.String()), &actual)); err != nil || !slices.Equal(actual, expected) {
		t.Fatalf("the value changed: %v", err)
	}
	if text := strings.TrimSpace(out.String()); SanitizeLine(text) != text {
		t.Errorf("the JSON has a control character or a log command: %.80q", text)
	}
}
