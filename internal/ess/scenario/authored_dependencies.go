package scenario

import (
	"fmt"
	"maps"
	"slices"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/syntax"
)

// allConstructsSet names the dependency set of the authored scenarios whose dependencies are unknown.
const allConstructsSet = "all constructs"

// ResolveAuthored returns the inventory of authored scenarios in m, as one group without an owner, and
// the warnings about their files. A scenario with a warning depends on every construct of m.
func ResolveAuthored(m *model.Model, authored []*Authored) (inventory Inventory, warnings diag.List) {
	if len(authored) == 0 {
		return inventory, nil
	}
	index, group, dependencyCount := newAuthoredIndex(m), new(Group), 0
	for _, file := range authored {
		resolver := &authoredResolver{index: index, diagnostics: file.Diagnostics}
		if file.Diagnostics == nil && dependencyCount > MaxDependencies {
			resolver.addDiagnostic(file.Steps.Name.Pos, "the authored scenarios exceed the limit of %d dependencies", MaxDependencies)
		} else if file.Diagnostics == nil {
			resolver.addScenario(file.Steps)
		}
		dependencyCount += len(resolver.sources) + len(resolver.arrangers)
		for _, warning := range resolver.diagnostics {
			warning.File = file.File.Path
			warning.Message += "; scenario " + file.ID + " is treated as depending on every construct"
			warnings = append(warnings, warning)
		}
		group.Scenarios = append(group.Scenarios, resolver.buildScenario(file.ID))
	}
	slices.SortFunc(group.Scenarios, compareByID)
	if inventory.Groups = []*Group{group}; warnings != nil {
		inventory.Sets = DependencySets{allConstructsSet: {Sources: listConstructs(m)}}
	}
	return inventory, warnings.Sorted()
}

// AddAuthored returns the union of a derived inventory and one from [ResolveAuthored].
func (i Inventory) AddAuthored(authored Inventory) Inventory {
	union := Inventory{Groups: slices.Concat(authored.Groups, i.Groups), Sets: i.Sets}
	if len(authored.Sets) > 0 {
		union.Sets = maps.Clone(authored.Sets)
		maps.Copy(union.Sets, i.Sets)
	}
	return union
}

// listConstructs returns the declarations of m and the outcomes of its commands, in node order.
func listConstructs(m *model.Model) (refs []model.Ref) {
	for _, declaration := range m.Decls {
		refs = append(refs, declaration.Ref)
		if command := model.As[*model.Command](declaration); command != nil {
			for i := range command.Outcomes {
				refs = append(refs, model.NewOutcomeRef(command.Name, command.Outcomes[i].Name))
			}
		}
	}
	return normalizeRefs(refs)
}

// authoredResolver collects the dependencies of one authored scenario.
type authoredResolver struct {
	index       *authoredIndex
	sources     []*construct
	arrangers   []model.Ref
	sets        []model.Set
	diagnostics diag.List
}

func (r *authoredResolver) addDiagnostic(position diag.Pos, format string, args ...any) {
	r.diagnostics = append(r.diagnostics, newAuthoredDiagnostic(position, fmt.Sprintf(format, args...)))
}

func (r *authoredResolver) buildScenario(id string) *Scenario {
	if r.diagnostics != nil {
		return &Scenario{ID: id, Uses: []string{allConstructsSet}}
	}
	slices.SortFunc(r.sources, (*construct).compare)
	sources := sliceutil.Map(r.sources, func(c *construct) model.Ref { return c.ref })
	return &Scenario{ID: id, Sources: sources, Sets: r.sets, Arrangers: copyExact(subtractRefs(normalizeRefs(r.arrangers), sources))}
}

func (r *authoredResolver) addScenario(steps *syntax.Scenario) {
	r.resolveName(model.KindDomain, steps.Domain)
	for _, precondition := range r.index.model.System().Preconditions {
		r.addExecution(r.index.findNamed(model.KindCommand, precondition.Command), precondition.Outcome)
		if precondition.Actor != "" {
			r.arrangers = append(r.arrangers, model.Ref{Kind: model.KindActor, Name: precondition.Actor})
		}
	}
	for _, fixture := range steps.Fixtures {
		r.resolveName(model.KindType, syntax.Token{Text: fixture.Value.Ref.DeclaredName(), Pos: fixture.Value.Pos})
	}
	for _, arrangement := range steps.Arrange {
		r.addTrigger(r.resolveName(model.KindEntity, arrangement.Entity))
	}
	for i := range steps.Timeline {
		r.addStep(&steps.Timeline[i])
	}
	for _, assertion := range steps.Assert {
		if queried := r.resolveName(model.KindView, assertion.View); queried != nil {
			view := model.As[*model.View](queried.decl)
			r.addTriggers(model.KindEntity, append(view.ListJoinedEntities(), view.Source)...)
		}
	}
	r.resolveEvents(steps.ObservedEvents...)
}

func (r *authoredResolver) addStep(step *syntax.TimelineStep) {
	r.resolveName(model.KindActor, step.Actor)
	if step.Error != nil {
		r.resolveName(model.KindError, step.Error.Name)
	}
	for _, expected := range step.Events {
		r.addTrigger(r.resolveName(model.KindEvent, expected.Event))
	}
	r.resolveEvents(step.NoEvents...)
	if step.Capture != nil {
		r.resolveEvents(step.Capture.Event)
	}
	for _, window := range step.Elapsed {
		if window.Quiet != nil {
			r.resolveEvents(window.Quiet.Events...)
		}
	}
	sent := r.resolveName(model.KindCommand, step.Command)
	if sent == nil {
		return
	}
	command := model.As[*model.Command](sent.decl)
	if step.Refused != "" {
		r.addServingComponents(command)
		return
	}
	if step.Actor.Text == "" { // a served command that loses its last grant refuses every caller
		r.arrangers = append(r.arrangers, r.index.actorsByCommand[command.Name]...)
	}
	if !r.addExecution(sent, step.Outcome.Text) && step.Outcome.Text != "" {
		r.addDiagnostic(step.Outcome.Pos, "command `%s` has no outcome `%s`", command.Name, step.Outcome.Text)
	}
	r.addOneTimeOutcomes(command, step.Outcome.Text)
}

// addOneTimeOutcomes adds what the disclosure check reads if outcomeName returns a one-time field:
// the command's outcomes that have one, and every event.
func (r *authoredResolver) addOneTimeOutcomes(command *model.Command, outcomeName string) {
	for i := range command.Outcomes {
		if outcome := &command.Outcomes[i]; len(outcome.OneTimeResponse) > 0 {
			r.addSource(r.index.findConstruct(model.NewOutcomeRef(command.Name, outcome.Name)))
			if outcome.Name == outcomeName {
				r.sets = []model.Set{model.AllEvents}
			}
		}
	}
}

// addServingComponents adds the components that enforce the grants of command.
func (r *authoredResolver) addServingComponents(command *model.Command) {
	for _, declaration := range r.index.model.DeclsOfKind(model.KindComponent) {
		component := model.As[*model.Component](declaration)
		if slices.Contains(component.Accepts, command.Name) || slices.Contains(component.Owns, command.Domain) {
			r.addSource(r.index.findConstruct(declaration.Ref))
		}
	}
}

// addExecution adds the command sent, taking the outcome outcomeName, or any outcome if that is empty, with
// the bindings that this triggers. It reports whether an outcome matched.
func (r *authoredResolver) addExecution(sent *construct, outcomeName string) (matched bool) {
	if sent == nil { // a model read from JSON may refer to an undeclared command
		return false
	}
	r.addSource(sent)
	command := model.As[*model.Command](sent.decl)
	for i := range command.Outcomes {
		outcome := &command.Outcomes[i]
		if outcomeName != "" && outcome.Name != outcomeName {
			continue
		}
		if matched = true; r.index.executedBy[outcome] == r {
			continue
		}
		r.index.executedBy[outcome] = r
		r.addSource(r.index.findConstruct(model.NewOutcomeRef(command.Name, outcome.Name)))
		r.addTriggers(model.KindEvent, append(outcome.ListPerRowEvents(), outcome.Emits...)...)
	}
	// The rows that the other outcomes' guards read also decide which outcome is taken.
	for _, entity := range sent.entities {
		r.addTrigger(entity)
	}
	return matched
}

func (r *authoredResolver) addTriggers(kind model.Kind, names ...string) {
	for _, name := range names {
		r.addTrigger(r.index.findNamed(kind, name))
	}
}

// addTrigger adds a published event or a touched entity, and transitively the bindings that it can run. trigger may be nil.
func (r *authoredResolver) addTrigger(trigger *construct) {
	if trigger == nil || trigger.triggerOf == r {
		return
	}
	trigger.triggerOf = r
	r.addSource(trigger)
	for _, binding := range trigger.bindings {
		r.addSource(r.index.findConstruct(binding.Ref()))
		r.addExecution(r.index.findNamed(model.KindCommand, binding.Command), "")
		r.addTriggers(model.KindEvent, append(binding.OnRefusal.ListEscalations(), binding.Escalation)...)
	}
}

func (r *authoredResolver) resolveEvents(names ...syntax.Token) {
	for _, name := range names {
		r.resolveName(model.KindEvent, name)
	}
}

// resolveName adds and returns the declaration that the file names. It returns nil if name is
// absent, and also records a diagnostic if it is undeclared.
func (r *authoredResolver) resolveName(kind model.Kind, name syntax.Token) *construct {
	if name.Text == "" {
		return nil
	}
	declaration := r.index.findNamed(kind, name.Text)
	if r.addSource(declaration); declaration == nil {
		r.addDiagnostic(name.Pos, "%s `%s` is not declared", kind, name.Text)
	}
	return declaration
}

// addSource adds source, which may be nil, and the types that it contains.
func (r *authoredResolver) addSource(source *construct) {
	if source == nil || source.sourceOf == r {
		return
	}
	source.sourceOf, r.sources = r, append(r.sources, source)
	for _, contained := range source.types {
		r.addSource(contained)
	}
}
