package syntax_test

import (
	"fmt"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/syntax"
)

func TestParse_CachedTypesEqualParseType(t *testing.T) {
	expressions := rapid.SampledFrom([]string{"String", "s.d.Box", "s.d.box", "List<s.d.Box>", "List<String>", "Map<String, s.d.Box>", "List<"})
	testutil.CheckProperty(t, func(t *rapid.T) {
		text, drawn := []byte("events:\n"), rapid.SliceOfN(expressions, 2, 10).Draw(t, "expressions")
		for i, expression := range drawn {
			text = fmt.Appendf(text, "- {name: s.d.Event%d, fields: [{name: f, type: %q}]}\n", i, expression)
		}
		for i, decl := range syntax.Parse(text).Decls {
			expected, err := syntax.ParseType(drawn[i])
			if actual := decl.Body.(*syntax.Event).Fields[0].Type; !reflect.DeepEqual(actual.Ref, expected) || (decl.Diagnostics != nil) != (err != nil) {
				t.Fatalf("%s: got %v and %v, expected %v and %v", drawn[i], actual.Ref, decl.Diagnostics, expected, err)
			}
		}
	})
}
