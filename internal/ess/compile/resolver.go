package compile

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/memo"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/syntax"
)

// headerContext is the header information on which every declaration depends.
type headerContext struct {
	system string
	format int
	// partial is true if a file or a name did not parse, so that an undeclared name may be a consequence.
	partial bool
}

// unitResult is the result of compiling one unit. It is shared between revisions and must not be modified.
type unitResult struct {
	decl        *model.Decl
	diagnostics []pendingDiagnostic
	extras      *resultExtras
}

// resultExtras is the part of a unitResult that few declarations have, allocated on demand.
type resultExtras struct {
	unreadLocations []string
	residual        []residualEntry

	// These are merged into the header.
	conversion    *model.Conversion
	lenientStruct string // the name of a struct that ignores undeclared fields
	shorthand     *model.Entry[string]
}

// resolver checks and compiles one unit. It continues after an error, to find independent errors.
type resolver struct {
	headerContext
	*unitResult
	trace *memo.Trace[indexKey, indexEntry]
	unit  *unit
	// observableFields caches getObservableFields, which each guard and assignment of a command calls.
	observableFields map[*syntax.Entity][]model.Field
}

func (r *resolver) ensureExtras() *resultExtras {
	if r.extras == nil {
		r.extras = new(resultExtras)
	}
	return r.extras
}

// newIsolatedResolver returns a resolver for another unit u, whose diagnostics are not added to those of r.
func (r *resolver) newIsolatedResolver(u *unit) *resolver {
	return &resolver{headerContext: r.headerContext, unitResult: new(unitResult), trace: r.trace, unit: u}
}

// compileDeclaration compiles the unit. It returns nil if the unit has no model entry of its own.
func (r *resolver) compileDeclaration() model.Declaration {
	u := r.unit
	if r.checkParseReport(&u.ParseReport); u.hasParseErrors() {
		return nil
	}
	r.checkName()
	switch body := u.Body.(type) {
	case *syntax.Type:
		return r.compileType(body)
	case *syntax.Entity:
		return r.compileEntity(body)
	case *syntax.Command:
		return r.compileCommand(body)
	case *syntax.Event:
		return &model.Event{Name: body.Name.Text, Domain: r.getDomainName(), Fields: r.compileFields(body.Fields), Naming: body.Naming}
	case *syntax.Error:
		return &model.Error{Name: body.Name.Text, Naming: body.Naming, Domain: r.getDomainName(), Summary: body.Summary, Fields: r.compileFields(body.Fields)}
	case *syntax.View:
		return r.compileView(body)
	case *syntax.Actor:
		return r.compileActor(body)
	case *syntax.Component:
		return r.compileComponent(body)
	case *syntax.Binding:
		return r.compileBinding(body)
	case *syntax.Conversion:
		r.compileConversion(body)
	case *syntax.OutcomeGroup:
		r.checkGroup(body)
	default:
		return r.compileDomain()
	}
	return nil
}

func (r *resolver) getDomainName() string { return r.unit.file.Domain.Text }

// checkParseReport reports the parser's errors, and checks its other findings against the header's format.
func (r *resolver) checkParseReport(report *syntax.ParseReport) {
	for _, d := range report.Diagnostics {
		r.diagnostics = append(r.diagnostics, pendingDiagnostic{Diagnostic: d, file: r.unit.file})
	}
	for _, use := range report.Uses {
		r.requireFormat(use.Since, use.Pos, use.Text)
	}
	for i := range report.Unknown {
		unknown := &report.Unknown[i]
		if !r.keepResidual(unknown.Path, &unknown.Value) {
			r.diagnostics = append(r.diagnostics, pendingDiagnostic{Diagnostic: unknown.Diagnostic, file: r.unit.file})
		}
	}
}

// requireFormat returns whether the header is ess/format or later, and reports an error for construct if not.
func (r *resolver) requireFormat(format int, pos diag.Pos, construct string) bool {
	if r.format >= format {
		return true
	}
	if !strings.Contains(construct, " ") {
		construct = "`" + construct + "`"
	}
	r.reportError(syntax.Token{Pos: pos}, diag.UnsupportedFormatVersion, fmt.Sprintf("raise the header to `format: ess/%d` or later", format),
		"%s requires ess/%d, but the specification is ess/%d", construct, format, r.format)
	return false
}

// describeUnit returns the unit's kind and name for use in a note.
func (r *resolver) describeUnit() string {
	switch {
	case r.unit.Decl == nil || r.unit.Kind == model.KindSystem:
		return "the system"
	case r.unit.Kind == model.KindOutcome:
		return "outcome group " + r.unit.Name.Text
	default:
		return r.unit.getRef().String()
	}
}

// reportError records a diagnostic at token. If token.Text occurs on that line, the column points to it.
func (r *resolver) reportError(token syntax.Token, name diag.Name, hint, format string, args ...any) {
	family := diag.Spec
	if r.unit.Decl != nil {
		family = syntax.GetDiagnosticFamily(r.unit.Kind)
	}
	r.diagnostics = append(r.diagnostics, pendingDiagnostic{
		Diagnostic: diag.New(token.Pos, family, name, fmt.Sprintf(format, args...), hint), file: r.unit.file, token: token.Text,
	})
}

func (r *resolver) reportConflict(pos diag.Pos, hint, format string, args ...any) {
	r.reportError(syntax.Token{Pos: pos}, diag.ConflictingDeclaration, hint, format, args...)
}

func (r *resolver) reportMissing(pos diag.Pos, hint, format string, args ...any) {
	r.reportError(syntax.Token{Pos: pos}, diag.MissingDeclaration, hint, format, args...)
}

// requireDeclaration returns whether name is declared with the given kind, and reports an error if not.
func (r *resolver) requireDeclaration(kind model.Kind, name syntax.Token) bool {
	if r.isDeclared(kind, name.Text) {
		return true
	}
	if !r.partial {
		r.reportError(name, diag.UndeclaredReference, "declare it, or write the full name of a declared "+kind.String(),
			"no %s is named `%s`", kind, name.Text)
		r.diagnostics[len(r.diagnostics)-1].expectedKind = kind
	}
	return false
}

// requireDeclarations checks each of names, and returns them sorted without duplicates.
func (r *resolver) requireDeclarations(kind model.Kind, names []syntax.Token) []string {
	for _, name := range names {
		r.requireDeclaration(kind, name)
	}
	return sortUniqueNames(getTexts(names))
}

// requireEntity returns the named entity, or nil if it is undeclared (an error) or has parse errors.
func (r *resolver) requireEntity(name syntax.Token) *syntax.Entity {
	r.requireDeclaration(model.KindEntity, name)
	return r.findEntity(name.Text)
}

// reportUnknownMember reports that owner has no member, such as a field or a state, and suggests one of candidates.
func (r *resolver) reportUnknownMember(name diag.Name, owner, memberKind string, member syntax.Token, candidates iter.Seq[string]) {
	const maxListed, maxCompared = 8, 200
	var known []string
	for candidate := range candidates {
		if known = append(known, candidate); len(known) == maxCompared {
			break
		}
	}
	hint := "declare the " + memberKind + " first"
	if len(known) > 0 {
		hint = "expected one of " + formatNameList(known, maxListed)
	}
	r.reportError(member, name, diag.SuggestName(member.Text, slices.Values(known), hint), "%s has no %s `%s`", owner, memberKind, member.Text)
}

// checkUniqueNames reports an error for each item whose name duplicates an earlier item's.
func checkUniqueNames[T any](r *resolver, errorName diag.Name, itemKind string, items []T, getName func(*T) syntax.Token) {
	if len(items) < 2 {
		return
	}
	lines := make(map[string]int32, min(len(items), 8))
	for i := range items {
		token := getName(&items[i])
		if line, seen := lines[token.Text]; seen {
			r.reportError(token, errorName, fmt.Sprintf("the first is on line %d: rename or remove one", line), "the %s `%s` is declared twice", itemKind, token.Text)
		} else {
			lines[token.Text] = token.Pos.Line
		}
	}
}

func mapLazily[T, U any](items []T, convert func(*T) U) iter.Seq[U] {
	return func(yield func(U) bool) {
		for i := range items {
			if !yield(convert(&items[i])) {
				return
			}
		}
	}
}

func getTexts(tokens []syntax.Token) []string {
	return sliceutil.MapPointers(tokens, func(token *syntax.Token) string { return token.Text })
}

// sortUniqueNames sorts names in ESS's name order and removes duplicates, in place.
func sortUniqueNames(names []string) []string {
	slices.SortFunc(names, model.CompareNames)
	return slices.Compact(names)
}

// formatNameList quotes and joins at most limit names.
func formatNameList(names []string, limit int) string {
	text := "`" + strings.Join(names[:min(limit, len(names))], "`, `") + "`"
	if len(names) > limit {
		text += " and more"
	}
	return text
}

// countTrue returns the number of true conditions. Callers use it to check mutually exclusive keys.
func countTrue(conditions ...bool) (count int) {
	for _, condition := range conditions {
		if condition {
			count++
		}
	}
	return count
}
