package compile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/syntax"
)

// isInNamespace reports whether name starts with outer and a dot.
func isInNamespace(name, outer string) bool {
	return len(name) > len(outer) && name[len(outer)] == '.' && strings.HasPrefix(name, outer)
}

// checkName checks that the unit's name is unique and is inside its domain or system.
func (r *resolver) checkName() {
	u, name := r.unit, r.unit.Name
	if u.Kind != model.KindDomain && len(r.lookUpUnits(byName, name.Text)) > 1 && r.checkDuplicateName() {
		return
	}
	switch domain := r.getDomainName(); {
	case u.stateOf != nil || u.file.Diagnostics != nil: // the error is already reported for the entity or the file
	case requiresDomain(u.Kind) && domain == "":
		r.reportMissing(name.Pos, "add `domain: <name>` at the top of the file", "the %s `%s` is in a file without a `domain`", u.Kind, name.Text)
	case requiresDomain(u.Kind) && !isInNamespace(name.Text, domain):
		r.reportConflict(name.Pos, fmt.Sprintf("name it `%s.%s`, or move it to a file of its domain", domain, model.LastSegment(name.Text)),
			"`%s` is outside this file's domain `%s`", name.Text, domain)
	case u.Kind == model.KindDomain && name.Text == r.system:
		r.reportError(name, diag.SelfReference, fmt.Sprintf("name it `%s.<domain>`", r.system), "the domain has the name of the system")
	case (u.Kind == model.KindDomain || u.Kind == model.KindType) && r.system != "" && !isInNamespace(name.Text, r.system):
		r.reportConflict(name.Pos, fmt.Sprintf("start the name with `%s.`", r.system), "`%s` is outside the system `%s`", name.Text, r.system)
	}
}

// checkDuplicateName reports an error unless the unit is the first declaration of its name, and returns
// whether the name is declared more than once. Types and the members of domains share one namespace.
func (r *resolver) checkDuplicateName() bool {
	u, count := r.unit, 0
	sharesNamespace := func(kind model.Kind) bool { return kind == model.KindType || requiresDomain(kind) }
	first := u
	for kind := range model.KindComponent + 1 {
		if duplicates := r.findUnits(kind, u.Name.Text); len(duplicates) > 0 && (kind == u.Kind || sharesNamespace(kind) && sharesNamespace(u.Kind)) {
			count += len(duplicates)
			// If a declaration collides with a state enum, the error is reported for the declaration.
			if duplicate := duplicates[0]; duplicate != u && (duplicate.stateOf != nil || compareLocations(duplicate, first) <= 0) {
				first = duplicate
			} else if len(duplicates) > 1 && duplicates[1].stateOf != nil {
				first = duplicates[1]
			}
		}
	}
	location := fmt.Sprintf("%s:%d", first.file.path, first.Name.Pos.Line)
	switch {
	case first == u || u.stateOf != nil:
	case first.stateOf != nil:
		r.reportError(u.Name, diag.DuplicateDeclaration, "the entity is at "+location+": rename this declaration", "`%s` is the name of an entity's state enum", u.Name.Text)
	case u.Kind == model.KindSystem:
		r.reportError(syntax.Token{Pos: u.Name.Pos}, diag.DuplicateDeclaration, "the first is at "+location+": remove one", "the conversion from %s is declared twice", u.Name.Text)
	default:
		r.reportError(u.Name, diag.DuplicateDeclaration, "the first is at "+location+": rename or remove one", "`%s` is declared twice", u.Name.Text)
	}
	return count > 1
}

// compileDomain compiles the domain if the unit is its first declaration, and returns nil otherwise.
func (r *resolver) compileDomain() model.Declaration {
	name := r.unit.Name
	parts := r.findUnits(model.KindDomain, name.Text)
	if parts[0] != r.unit {
		return nil
	}
	for dot := range len(name.Text) {
		if outer := name.Text[:dot]; name.Text[dot] == '.' && outer != r.system && r.isDeclared(model.KindDomain, outer) {
			r.reportConflict(name.Pos, "domains do not nest: rename one", "the domain `%s` is inside the domain `%s`", name.Text, outer)
		}
	}
	d := &model.Domain{Name: name.Text, Naming: r.mergeDomainNaming(parts)}
	lists := [...]*[]string{
		model.KindType: &d.Types, model.KindEntity: &d.Entities, model.KindCommand: &d.Commands, model.KindEvent: &d.Events,
		model.KindError: &d.Errors, model.KindView: &d.Views, model.KindActor: &d.Actors,
	}
	for _, member := range r.lookUpUnits(byDomain, name.Text) {
		*lists[member.Kind] = append(*lists[member.Kind], member.Name.Text)
	}
	return d
}

// mergeDomainNaming merges the naming, summary and residual content of the files that declare a domain.
func (r *resolver) mergeDomainNaming(parts []*unit) model.Naming {
	var merged model.Naming
	var summary model.OptionalText
	for _, part := range parts {
		f := part.file
		if cmp.Or(merged, f.Naming) != cmp.Or(f.Naming, merged) || cmp.Or(summary, f.Summary) != cmp.Or(f.Summary, summary) {
			r.reportConflict(f.Domain.Pos, "write it in one file only, or the same in all", "the files of the domain `%s` have different namings or summaries", f.Domain.Text)
			r.diagnostics[len(r.diagnostics)-1].file = f
		}
		merged, summary = cmp.Or(merged, f.Naming), cmp.Or(summary, f.Summary)
		for i := range f.Unknown {
			if unknown := &f.Unknown[i]; belongsToDomain(f, unknown) {
				r.keepTopLevelResidual(f, unknown)
			}
		}
	}
	return applyDefaultSummary(merged, summary)
}

func (r *resolver) compileActor(a *syntax.Actor) *model.Actor {
	actor := &model.Actor{Name: a.Name.Text, Domain: r.getDomainName(), Naming: a.Naming, Attributes: r.compileFields(a.Attributes), System: a.System}
	for _, grant := range a.May {
		if r.isDeclared(model.KindView, grant.Text) {
			r.requireFormat(22, grant.Pos, "a view in `may`")
			actor.MayRead = append(actor.MayRead, grant.Text)
		} else if r.requireDeclaration(model.KindCommand, grant) {
			actor.May = append(actor.May, grant.Text)
		}
	}
	if a.System && len(a.Attributes) > 0 {
		r.reportConflict(a.Name.Pos, "remove one of the two", "an actor with `system: true` is not a caller and cannot have `attributes`")
	}
	actor.May, actor.MayRead = sortUniqueNames(actor.May), sortUniqueNames(actor.MayRead)
	return actor
}

func (r *resolver) compileComponent(c *syntax.Component) *model.Component {
	component := &model.Component{
		Name: c.Name.Text, Owns: r.requireDeclarations(model.KindDomain, c.Owns.Domains), Accepts: r.requireDeclarations(model.KindCommand, c.Accepts.Commands),
		Publishes: r.requireDeclarations(model.KindEvent, c.Publishes.Events), Naming: applyDefaultSummary(c.Naming, c.Summary),
		Settings: sliceutil.MapPointers(c.Settings, r.compileSetting), Refs: c.Refs, Steps: sliceutil.MapPointers(c.Steps, r.compileStep),
	}
	checkUniqueNames(r, diag.DuplicateDeclaration, "setting", c.Settings, func(s *syntax.Setting) syntax.Token { return s.Name })
	if len(component.Owns)+len(component.Accepts)+len(component.Publishes) == 0 && r.format <= NewestFormat {
		r.reportError(c.Name, diag.EmptyDeclaration, "add `owns`, `accepts` or `publishes`", "the component `%s` owns, accepts and publishes nothing", c.Name.Text)
	}
	for _, domain := range c.Owns.Domains {
		owners := r.lookUpUnits(byOwned, domain.Text)
		if first := owners[slices.IndexFunc(owners, func(u *unit) bool { return u.Kind == model.KindComponent })]; first.Name.Text != c.Name.Text {
			r.reportError(domain, diag.ConflictingDeclaration, "a domain has one owner", "the component `%s` also owns `%s`", first.Name.Text, domain.Text)
		}
	}
	if c.ReachedBy != "in_process" {
		component.ReachedBy = c.ReachedBy
	}
	if (c.CLI != nil) != (c.ReachedBy == "command_line") {
		r.reportConflict(c.Name.Pos, "write both or neither", "`cli` and `reached_by: command_line` require each other")
	}
	if c.CLI != nil {
		component.CLI = r.compileCLI(c.CLI)
	}
	return component
}

func (r *resolver) compileCLI(cli *syntax.CLI) *model.CLI {
	checkUniqueNames(r, diag.DuplicateDeclaration, "group", cli.Groups, func(g *syntax.CLIGroup) syntax.Token { return g.Name })
	return &model.CLI{
		Binary: cli.Binary.Text, Commands: r.requireDeclarations(model.KindCommand, cli.Commands), Views: r.requireDeclarations(model.KindView, cli.Views),
		Groups: sliceutil.MapPointers(cli.Groups, func(g *syntax.CLIGroup) model.CLIGroup {
			return model.CLIGroup{Name: g.Name.Text, Summary: g.Summary, Commands: r.requireDeclarations(model.KindCommand, g.Commands), Views: r.requireDeclarations(model.KindView, g.Views)}
		}),
	}
}

func (r *resolver) compileSetting(s *syntax.Setting) model.Setting {
	t := r.compileTypeExpr(s.Type)
	required := t.Kind != model.Optional
	if s.Required != nil && *s.Required != required {
		r.reportConflict(s.Name.Pos, "a setting is required unless its type is Optional: remove `required`", "`required` conflicts with the type `%s`", t)
	}
	if s.Secret && s.Value != nil {
		r.reportConflict(s.Name.Pos, "remove `value`", "a secret setting cannot have a `value`")
	}
	return model.Setting{Name: s.Name.Text, Type: *t, Required: required, Secret: s.Secret, Value: s.Value, Summary: s.Summary}
}
