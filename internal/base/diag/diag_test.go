package diag_test

import (
	"slices"
	"strings"
	"testing"

	"ripple/internal/base/diag"
	"ripple/internal/dev/testutil"
)

func TestFindPosition_CountsCharacters(t *testing.T) {
	text := []byte("a\nné: x")
	testutil.RequireEqual(t, "after a two-byte character", diag.Pos{Line: 2, Column: 3}, diag.FindPosition(text, 5))
	testutil.RequireEqual(t, "beyond the end", diag.Pos{Line: 2, Column: 6}, diag.FindPosition(text, 99))
}

func TestList_Error_QuotesTheSourceLine(t *testing.T) {
	list := diag.List{diag.New(diag.Pos{Line: 2, Column: 7}, diag.Spec, diag.UndeclaredReference, "no type `X`\n::error::", "declare it")}
	expected := "spec/a.yaml:2:7: undeclared_reference [ESS-SPEC-001]: no type `X` ::error::\n" +
		"  2 | type: X\n" +
		"    |       ^\n" +
		"  hint: declare it"
	for name, data := range map[string]string{"LF": "a: 1\ntype: X\n", "BOM and CRLF": "\ufeffa: 1\r\ntype: X\r\n"} {
		testutil.RequireEqual(t, name, expected, list.WithFile("a.yaml", []byte(data)).WithDirectory("spec").Error())
	}
}

func TestDiagnostic_String_TruncatesLongLines(t *testing.T) {
	source := strings.Repeat("a", 500) + "X" + strings.Repeat("b", 500)
	lines := strings.Split(diag.Diagnostic{File: "a.yaml", Line: 1, Column: 501, Source: source}.String(), "\n")
	testutil.RequireEqual(t, "excerpt", "  1 | …"+source[420:580]+"…", lines[1])
	testutil.RequireEqual(t, "character above the caret", 'X', []rune(lines[1])[strings.Index(lines[2], "^")])
}

func TestList_Sorted_RemovesDuplicates(t *testing.T) {
	first, second, third := diag.Diagnostic{File: "a", Line: 2}, diag.Diagnostic{File: "a", Line: 10}, diag.Diagnostic{File: "b", Line: 1}
	testutil.RequireEqual(t, "sorted", diag.List{first, second, third}, diag.List{third, second, first, second}.Sorted())
}

func TestSuggestName(t *testing.T) {
	candidates := slices.Values([]string{"Label", "Invoice", "id"})
	for name, expected := range map[string]string{
		"Lable": "did you mean `Label`?", "invoice": "did you mean `Invoice`?", "Payment": "fallback", "idea": "fallback",
	} {
		testutil.RequireEqual(t, name, expected, diag.SuggestName(name, candidates, "fallback"))
	}
}
