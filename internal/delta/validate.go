package delta

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/ess/model"
)

// validator collects a document's problems in ESS's order.
type validator struct {
	Document
	problems Problems
}

// require records a problem unless condition is true, and returns condition.
func (v *validator) require(condition bool, code, location, format string, args ...any) bool {
	if !condition {
		v.problems = append(v.problems, Problem{Code: code, Location: location, Message: fmt.Sprintf(format, args...)})
	}
	return condition
}

// validateDocument checks that what entries declare matches what is derived from the parsed changes.
func validateDocument(document Document, entries []wireEntry) Problems {
	v, delta := validator{Document: document}, document.Delta
	v.require(v.Version <= NewestVersion, UnsupportedFormatVersion, "delta.format", "%s is not implemented", v.Format())
	v.require(delta.Before.System == delta.After.System, ConflictingDeclaration, "delta.after.system()",
		"a delta is of one system, not of `%s` and `%s`", delta.Before.System, delta.After.System)
	for i, entry := range entries {
		change, location := &delta.Changes[i], fmt.Sprintf("delta.changes[%d]", i)
		v.require(change.getMinimumVersion(false) <= v.Version, UnsupportedFormatVersion, location+".change", "%s has no such change", v.Format())
		v.require(entry.ID == change.ID(), ConflictingDeclaration, location+".id", "the change's id is `%s`", change.ID())
		v.require(entry.Relation == change.Relation(), ConflictingDeclaration, location+".relation", "the change's relation is `%s`", change.Relation())
		if i > 0 {
			previous := &delta.Changes[i-1]
			v.require(change.ID() != previous.ID() || change.Kind.Repeatable && !bytes.Equal(entry.Change.Changed, entries[i-1].Change.Changed),
				DuplicateDeclaration, location+".id", "`%s` is listed twice", change.ID())
			v.require(change.Compare(previous) >= 0, ConflictingDeclaration, location, "it sorts before `%s`", previous.ID())
		}
		v.validateCompatibility(change, entry.Compatibility, location+".compatibility")
	}
	return v.problems
}

func (v *validator) validateCompatibility(change *Change, declared *wireCompatibility, location string) {
	if declared == nil {
		v.require(!v.Classified(), MissingDeclaration, location, "every change of %s is classified", v.Format())
		return
	}
	if !v.require(v.Classified(), UnsupportedFormatVersion, location, "%s is not classified", v.Format()) ||
		!v.require((declared.Uses != nil) == (change.Kind.Category == model.KindType), ConflictingDeclaration, location+".uses", "`uses` is required for type changes and not allowed for others") {
		return
	}
	if declared.Shapes != nil && v.require(v.Version >= ShapesVersion, UnsupportedFormatVersion, location+".shapes", "%s records no shapes", v.Format()) {
		v.require(change.RetypesInput() && declared.Shapes.Differ(), ConflictingDeclaration, location+".shapes", "the change moves no input to another container")
	}
	if declared.Narrows != NoNarrowing && v.require(v.Version >= NarrowsVersion, UnsupportedFormatVersion, location+".narrows", "%s records no narrowing", v.Format()) {
		v.require(declared.Narrows == change.Narrowing(), ConflictingDeclaration, location+".narrows", "`%s` does not fit the change", declared.Narrows)
	}
	derived := change.Compatibility
	v.require(declared.Verdict == derived.Overall(), ConflictingDeclaration, location+".verdict", "the change's verdict is `%s`", derived.Overall())
	for _, dimension := range Dimensions() {
		v.require(declared.For(dimension) == derived.For(dimension), ConflictingDeclaration, location+"."+dimension.String(),
			"the derived verdict is `%s`", derived.For(dimension))
	}
}

// RetypesInput reports whether the change retypes something that callers send.
func (c *Change) RetypesInput() bool {
	if c.Kind.Category != model.KindType {
		return c.Kind.Name == "input-type-changed"
	}
	retyping := []string{"kind-changed", "representation-changed", "field-type-changed", "variant-type-changed"}
	return c.Compatibility.Uses.Has(Input) && slices.Contains(retyping, c.Kind.Name)
}

// Narrowing returns the only narrowing that a change of this kind can cause, or NoNarrowing.
func (c *Change) Narrowing() Narrowing {
	switch c.Kind.Name {
	case "input-added":
		if !strings.HasPrefix(decodeText(c.After), "Optional<") {
			return RequiredInput
		}
	case "outcome-added":
		return RefusalAdded
	case "outcome-condition-changed":
		return RefusalWidened
	}
	return NoNarrowing
}

// ESS's codes for validation problems.
const (
	UnsupportedFormatVersion = "unsupported_format_version"
	ConflictingDeclaration   = "conflicting_declaration"
	DuplicateDeclaration     = "duplicate_declaration"
	MissingDeclaration       = "missing_declaration"
	UndeclaredReference      = "undeclared_reference"
)

// Problem is one validation failure of a document.
type Problem struct {
	Code, Location, Message, Hint string
}

func (p Problem) String() string {
	line := fmt.Sprintf("[%s] %s: %s", p.Code, p.Location, p.Message)
	if p.Hint != "" {
		line += " (hint: " + p.Hint + ")"
	}
	return line
}

// Problems is every validation failure of a document, as an error in ESS's format.
type Problems []Problem

func (p Problems) Error() string { return strings.Join(p.ListLines(), "\n") }

// ListLines implements diag.MultilineError.
func (p Problems) ListLines() []string {
	if len(p) == 1 {
		return []string{p[0].String()}
	}
	lines := []string{fmt.Sprintf("%d validation errors:", len(p))}
	for _, problem := range p {
		lines = append(lines, "  - "+problem.String())
	}
	return lines
}
