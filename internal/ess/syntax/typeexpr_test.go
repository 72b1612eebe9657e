package syntax_test

import (
	"strings"
	"testing"

	"ripple/internal/ess/syntax"
)

func formatNestedList(depth int) string {
	return strings.Repeat("List<", depth-1) + "String" + strings.Repeat(">", depth-1)
}

func TestParseType_ValidAndInvalid(t *testing.T) {
	for source, expected := range map[string]string{
		" Map < Uuid ,List<a.b-c.D> > ":       "Map<Uuid, List<a.b-c.D>>",
		"Optional<Optional<Json>>":            "Optional<Optional<Json>>",
		"Map<a.Key, Map<String, a.B.State>>":  "Map<a.Key, Map<String, a.B.State>>",
		formatNestedList(syntax.MaxTypeDepth): formatNestedList(syntax.MaxTypeDepth),
	} {
		if actual, err := syntax.ParseType(source); err != nil || actual.String() != expected {
			t.Errorf("%q: got %v, %v", source, actual, err)
		}
	}
	for _, source := range []string{
		"", "List<>", "List<A", "List<A>>", "Set<A>", "Map<String>", "Map<List<String>, A>", "Map<string, A>", "a..B", "A B", "List<A, B>",
		formatNestedList(syntax.MaxTypeDepth + 1),
	} {
		if actual, err := syntax.ParseType(source); err == nil {
			t.Errorf("%q parsed as %v, expected an error", source, actual)
		}
	}
}

func FuzzType(f *testing.F) {
	f.Add("Map<a.Key, Optional<List<a.b-c.D>>>")
	f.Add(" Map < Uuid , Json > ")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := syntax.ParseType(text)
		if err != nil {
			return
		}
		if reparsed, err := syntax.ParseType(parsed.String()); err != nil || !reparsed.Equal(parsed) {
			t.Errorf("%q prints as %q, which parses as %v, %v", text, parsed, reparsed, err)
		}
	})
}
