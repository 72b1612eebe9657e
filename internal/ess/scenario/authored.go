package scenario

import (
	"fmt"
	"slices"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/parallel"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/syntax"
	"ripple/internal/source"
)

// Authored is a parsed scenario file. It does not depend on a model, and is immutable.
type Authored struct {
	// ID is ESS's `<domain>/authored/<name>`, or `authored/<path>` if the file declares no unique valid id.
	ID   string
	File source.File
	// Steps contains the fixtures, the arranged rows, the timeline and the view assertions. It is
	// incomplete if there are Diagnostics.
	Steps *syntax.Scenario
	// Diagnostics have positions but no file path.
	Diagnostics diag.List

	// root is nil if the file is empty or not YAML.
	root *yamltree.Node
}

// AuthoredParser parses the scenario files of successive revisions, and reuses the results for
// unchanged files. The zero value is ready to use. It is not safe for concurrent use.
type AuthoredParser struct{ previous map[string]*Authored }

// Parse returns one scenario for each of files, in the same order, whether or not the file is valid.
func (p *AuthoredParser) Parse(files []source.File) []*Authored {
	scenarios := make([]*Authored, len(files))
	parallel.For(len(files), 1, func(i int) {
		if scenarios[i] = p.previous[files[i].Path]; scenarios[i] == nil || scenarios[i].File.Hash != files[i].Hash {
			scenarios[i] = parseAuthored(files[i])
		}
	})
	p.previous = make(map[string]*Authored, len(files))
	pathByID := make(map[string]string, len(files))
	for i, scenario := range scenarios {
		p.previous[scenario.File.Path] = scenario
		if firstPath, duplicate := pathByID[scenario.ID]; duplicate {
			scenarios[i] = scenario.markDuplicate(firstPath)
		} else {
			pathByID[scenario.ID] = scenario.File.Path
		}
	}
	return scenarios
}

func parseAuthored(file source.File) *Authored {
	scenario := &Authored{ID: formatFallbackID(file), File: file, Steps: new(syntax.Scenario)}
	root, diagnostics := yamltree.Parse(file.Data)
	if scenario.Diagnostics = diagnostics; diagnostics != nil {
		return scenario
	}
	if root.Kind == yamltree.Null {
		scenario.Diagnostics = diag.List{newAuthoredDiagnostic(diag.Pos{Line: 1, Column: 1}, "the scenario file is empty or unreadable")}
		return scenario
	}
	scenario.Steps, scenario.Diagnostics = syntax.DecodeScenario(root)
	if id, valid := scenario.Steps.FormatID(); valid {
		scenario.ID = id
	}
	scenario.root = root
	return scenario
}

func formatFallbackID(file source.File) string { return "authored/" + file.Path }

// markDuplicate returns a copy of a scenario whose id the file at firstPath already declares.
func (a *Authored) markDuplicate(firstPath string) *Authored {
	duplicate := *a
	duplicate.ID = formatFallbackID(a.File)
	duplicate.Diagnostics = append(slices.Clip(a.Diagnostics),
		newAuthoredDiagnostic(a.Steps.Name.Pos, fmt.Sprintf("scenario `%s` is already declared in %s", a.ID, firstPath)))
	return &duplicate
}

func newAuthoredDiagnostic(position diag.Pos, message string) diag.Diagnostic {
	return diag.New(position, syntax.ScenarioFamily, diag.InvalidValue, message, "")
}

// hasEqualContent reports whether two files differ at most in comments, key order and YAML style.
func (a *Authored) hasEqualContent(other *Authored) bool {
	return a.File.Hash == other.File.Hash || a.root != nil && other.root != nil && areEqualNodes(*a.root, *other.root)
}

func areEqualNodes(a, b yamltree.Node) bool {
	return a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(sortChildren(a), sortChildren(b), areEqualNodes)
}

// sortChildren returns the items of node, with the entries of a mapping sorted by key.
func sortChildren(node yamltree.Node) []yamltree.Node {
	if node.Kind != yamltree.Map {
		return node.Items
	}
	compareKeys := func(a, b []yamltree.Node) int { return strings.Compare(a[0].Text, b[0].Text) }
	return slices.Concat(slices.SortedFunc(slices.Chunk(node.Items, 2), compareKeys)...)
}

// FindEdited returns the ids of the scenarios that both lists have with different content.
// A comment, the key order, the YAML style and the file's path are not content.
func FindEdited(before, after []*Authored) (ids []string) {
	beforeByID := make(map[string]*Authored, len(before))
	for _, scenario := range before {
		beforeByID[scenario.ID] = scenario
	}
	for _, scenario := range after {
		if earlier := beforeByID[scenario.ID]; earlier != nil && !earlier.hasEqualContent(scenario) {
			ids = append(ids, scenario.ID)
		}
	}
	return ids
}

// FormatWarnings returns a `file:line:column: message` line for each of the first warnings about
// scenario files, and a count of the rest.
func FormatWarnings(warnings diag.List) []string {
	const maxLines = 50
	var lines []string
	for _, warning := range warnings[:min(len(warnings), maxLines)] {
		lines = append(lines, diag.SanitizeLine(fmt.Sprintf("%s:%d:%d: %s", warning.File, max(1, warning.Line), max(1, warning.Column), warning.Message)))
	}
	if len(warnings) > maxLines {
		lines = append(lines, fmt.Sprintf("%d more warning(s) about scenario files", len(warnings)-maxLines))
	}
	return lines
}
