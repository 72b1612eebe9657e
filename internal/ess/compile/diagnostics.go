package compile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/syntax"
	"ripple/internal/source"
)

// pendingDiagnostic is a diagnostic without its file path and source line.
type pendingDiagnostic struct {
	diag.Diagnostic
	file  *file
	token string // the text at which the column should point
	// expectedKind is the kind of an undeclared reference, whose hint depends on all declared names.
	expectedKind model.Kind
}

// collectDiagnostics returns the sorted diagnostics of all results.
func (c *Compiler) collectDiagnostics(results []*unitResult, sources []source.File) diag.List {
	const maxSuggestions = 50 // each suggestion scans all names
	byPath := map[string][]pendingDiagnostic{}
	hints := map[model.Ref]string{}
	for _, res := range results {
		for _, pending := range res.diagnostics {
			if expected := (model.Ref{Kind: pending.expectedKind, Name: pending.token}); pending.expectedKind != 0 {
				if hints[expected] == "" && len(hints) < maxSuggestions {
					hints[expected] = c.suggestDeclaration(expected, pending.Hint)
				}
				pending.Hint = cmp.Or(hints[expected], pending.Hint)
			}
			byPath[pending.file.path] = append(byPath[pending.file.path], pending)
		}
	}
	data := map[string][]byte{}
	for _, input := range sources {
		data[input.Path] = input.Data
	}
	var all diag.List
	for path, diagnostics := range byPath {
		located := diag.List(sliceutil.MapPointers(diagnostics, func(pending *pendingDiagnostic) diag.Diagnostic { return pending.Diagnostic })).WithFile(path, data[path])
		for i := range located {
			narrowColumn(&located[i], diagnostics[i].token)
		}
		all = append(all, located...)
	}
	return all.Sorted()
}

// suggestDeclaration returns a hint for an undeclared reference, or fallback if no name is similar.
func (c *Compiler) suggestDeclaration(expected model.Ref, fallback string) string {
	var candidates []string
	if expected.Kind == model.KindType {
		candidates = syntax.ListPrimitives()
	}
	for _, u := range c.units {
		switch {
		case u.Name.Text == expected.Name && u.Kind != model.KindOutcome:
			return fmt.Sprintf("that is the name of the %s in %s", u.Kind, u.file.path)
		case u.Kind == expected.Kind && model.LastSegment(u.Name.Text) == expected.Name:
			return fmt.Sprintf("names must be fully qualified: did you mean `%s`?", u.Name.Text)
		case u.Kind == expected.Kind:
			candidates = append(candidates, u.Name.Text)
		}
	}
	return diag.SuggestName(expected.Name, slices.Values(candidates), fallback)
}

// narrowColumn moves the column from the start of a value, such as `List<a.B>`, to token inside it.
func narrowColumn(d *diag.Diagnostic, token string) {
	line := []rune(d.Source)
	if token == "" || d.Column < 1 || d.Column > len(line) {
		return
	}
	if before, _, found := strings.Cut(string(line[d.Column-1:]), token); found {
		d.Column += utf8.RuneCountInString(before)
	}
}
