package compile

import (
	"cmp"
	"slices"

	"ripple/internal/base/diag"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
	"ripple/internal/ess/syntax"
)

// commandBuilder contains the state for compiling one command.
type commandBuilder struct {
	*resolver
	*model.Command
	outcomeBuilders []outcomeBuilder
	actors          []*syntax.Actor // the actors that may invoke the command, in name order
	// The first outcome entity whose row an input identifies, and the first outcome entity of any kind.
	addressedEntity, firstEntity *syntax.Entity
	hasEffect                    bool // some outcome has an effect, even if its entity did not resolve
	acceptanceReadsCaller        bool // the guard of an accepting outcome derived so far reads the caller

	callerAttributes []model.Field // the attributes that all actors have
}

// outcomeBuilder contains the state for compiling one outcome.
type outcomeBuilder struct {
	*commandBuilder
	source *syntax.Outcome
	out    *model.Outcome
	entity *syntax.Entity // the entity whose rows the effect changes
	// The resolved predicates over the input, and over the subject or the related row.
	inputGuard, rowGuard *predicate.Node
	guardReadsCaller     bool
	inAffects            bool               // an entry of `affects` is being compiled
	unsortedSelections   []*model.Selection // the selections with several `payload.` reads
}

func (r *resolver) compileCommand(c *syntax.Command) *model.Command {
	b := &commandBuilder{resolver: r, actors: r.findGrantees(c.Name.Text), Command: &model.Command{
		Name: c.Name.Text, Domain: r.getDomainName(), Input: compileFieldList(r, c.Input, func(in *syntax.Input) *syntax.Field { return &in.Field }),
		Response: r.compileFields(c.Response), AwaitWithin: c.AwaitWithin, Naming: c.Naming, Refs: c.Refs,
	}}
	if c.UndeclaredFields != "refused" {
		b.UndeclaredFields = c.UndeclaredFields
	}
	b.SystemIssued = len(b.actors) > 0 && !slices.ContainsFunc(b.actors, func(a *syntax.Actor) bool { return !a.System })
	b.callerAttributes = r.intersectAttributes(b.actors)
	b.compileExamplesAndFixtures(c)

	outcomes := r.listOutcomes(r.unit)
	checkUniqueNames(r, diag.DuplicateDeclaration, "outcome", outcomes, func(o *syntax.Outcome) syntax.Token { return o.Name })
	if len(outcomes) == 0 && r.format <= NewestFormat && !r.partial {
		r.reportError(c.Name, diag.EmptyDeclaration, "add `outcomes`", "`%s` has no outcome", c.Name.Text)
	}
	b.Outcomes, b.outcomeBuilders = make([]model.Outcome, len(outcomes)), make([]outcomeBuilder, len(outcomes))
	for i := range outcomes {
		b.outcomeBuilders[i] = outcomeBuilder{commandBuilder: b, source: &outcomes[i], out: &b.Outcomes[i]}
	}
	// A condition depends on the effects of all outcomes, and a value depends on their conditions.
	for _, pass := range [...]func(*outcomeBuilder){(*outcomeBuilder).compileEffect, (*outcomeBuilder).compileCondition, (*outcomeBuilder).compileValues, (*outcomeBuilder).deriveProperties} {
		for i := range b.outcomeBuilders {
			pass(&b.outcomeBuilders[i])
		}
	}
	return b.Command
}

// findGrantees returns the actors that may invoke the named command or read the named view.
// It returns nil before ess/12, where grants do not affect other declarations.
func (r *resolver) findGrantees(name string) (actors []*syntax.Actor) {
	if r.format < 12 {
		return nil
	}
	for _, u := range r.lookUpUnits(byGrant, name) {
		if actor := getBody[*syntax.Actor](u); actor != nil {
			actors = append(actors, actor)
		}
	}
	return actors
}

// intersectAttributes returns the attributes that every actor declares.
func (r *resolver) intersectAttributes(actors []*syntax.Actor) (shared []model.Field) {
	for i, actor := range actors {
		own := r.convertFields(actor.Attributes)
		if i == 0 {
			shared = own
		}
		shared = slices.DeleteFunc(shared, func(f model.Field) bool { return i > 0 && model.FindField(own, f.Name) == nil })
	}
	return shared
}

func (b *commandBuilder) compileExamplesAndFixtures(c *syntax.Command) {
	for i := range c.Input {
		in := &c.Input[i]
		if in.Example.Node == nil {
			continue
		}
		switch in.Example.Kind {
		case yamltree.Null:
			b.reportError(in.Name, diag.TypeMismatch, "set a value, or remove `example`", "the example of `%s` is null", in.Name.Text)
		case yamltree.List:
			b.requireFormat(31, in.Example.Pos, "a list as an example")
		case yamltree.Map:
			b.requireFormat(33, in.Example.Pos, "a mapping as an example")
		default:
		}
		b.Examples = append(b.Examples, newEntry(in.Name.Text, encodeData(in.Example.Node)))
	}
	for _, fixture := range c.FixtureInputs {
		if b.requireInput(fixture.Key); !syntax.IsKebab(fixture.Value.Text) {
			b.reportError(fixture.Key, diag.InvalidValue, "use lower-case words joined by `-`", "`%s` is not the name of a fixture", fixture.Value.Text)
		}
		b.FixtureInputs = append(b.FixtureInputs, newEntry(fixture.Key.Text, fixture.Value.Text))
	}
	b.Examples.Sorted()
	b.FixtureInputs.Sorted()
}

func newEntry[V any](key string, value V) model.Entry[V] {
	return model.Entry[V]{Key: key, Value: value}
}

func (b *commandBuilder) requireInput(name syntax.Token) *model.Field {
	return b.requireField("the input of "+quoteName(b.Name), b.Input, name)
}

// deriveProperties sets the properties that depend on the other outcomes and on the format.
func (b *outcomeBuilder) deriveProperties() {
	o := b.out
	if origin := b.source.Replays; origin.Text != "" {
		index := slices.IndexFunc(b.Outcomes, func(other model.Outcome) bool { return other.Name == origin.Text && other.Name != o.Name })
		if index < 0 {
			b.reportUnknownMember(diag.UndeclaredReference, quoteName(b.Name), "other outcome", origin, mapLazily(b.Outcomes, func(o *model.Outcome) string { return o.Name }))
			return
		}
		if replayed := &b.outcomeBuilders[index]; len(replayed.listEffects()) == 0 || replayed.source.Instances != nil {
			b.reportConflict(origin.Pos, "replay an outcome that acts on one row", "`%s` has no subject to replay", origin.Text)
		}
		o.Replays, o.TestStrategy = &model.Replay{Origin: origin.Text, Subject: b.Outcomes[index].Subject}, "replay_result"
		o.RetainsResult, b.Outcomes[index].RetainsResult = true, true
	}
	o.CompleteRefusal = o.Error != "" && b.isCompleteRefusal()
	o.DecidedByCaller = b.guardReadsCaller || o.Condition.Kind == model.Otherwise && o.Error != "" && b.acceptanceReadsCaller
	b.acceptanceReadsCaller = b.acceptanceReadsCaller || o.Error == "" && o.DecidedByCaller
}

// isCompleteRefusal reports whether a test of this refusal must verify that the subject is unchanged.
// Later formats require that for more kinds of refusal.
func (b *outcomeBuilder) isCompleteRefusal() bool {
	hasSiblingSubject := func(since int) bool { return b.format >= since && b.out.Subject == nil && b.addressedEntity != nil }
	switch b.out.Condition.Kind {
	case model.WrongState:
		return b.format >= 7
	case model.SubjectField, model.SubjectPredicate, model.ExternalSubject:
		return b.format >= 23 && b.out.Subject == nil
	case model.External, model.ExternalWhen:
		return hasSiblingSubject(26)
	case model.When, model.Related:
		return hasSiblingSubject(34)
	default:
		return false
	}
}

// findSubject returns the outcome's subject entity: its own, or else that of another outcome of the command.
func (b *outcomeBuilder) findSubject() *syntax.Entity {
	if b.out.Subject != nil {
		return b.entity
	}
	return cmp.Or(b.addressedEntity, b.entity, b.firstEntity)
}

// requireSubject is findSubject, but reports an error at pos if no outcome has an effect.
func (b *outcomeBuilder) requireSubject(pos diag.Pos) *syntax.Entity {
	if !b.hasEffect {
		b.reportMissing(pos, "add `moves`, `updates`, `preserves` or `deletes` to an outcome", "a subject is required, but no outcome of `%s` has one", b.Name)
	}
	return b.findSubject()
}

func (b *outcomeBuilder) getSubjectFields() []model.Field {
	if entity := b.findSubject(); entity != nil {
		return b.getObservableFields(entity)
	}
	return nil
}

func (r *resolver) checkGroup(g *syntax.OutcomeGroup) {
	if countTrue(g.Commands != nil, g.Actor.Text != "", g.Domain.Text != "") != 1 {
		r.reportConflict(g.Name.Pos, "write exactly one of them", "a group requires one of `commands`, `actor` and `domain`")
	} else if g.Commands != nil && len(g.Except) > 0 {
		r.reportConflict(g.Except[0].Pos, "remove the command from `commands`", "`except` requires `actor` or `domain`")
	}
	r.requireDeclarations(model.KindCommand, slices.Concat(g.Commands, g.Except))
	if g.Actor.Text != "" {
		r.requireDeclaration(model.KindActor, g.Actor)
	}
	if g.Domain.Text != "" {
		r.requireDeclaration(model.KindDomain, g.Domain)
	}
	checkUniqueNames(r, diag.DuplicateDeclaration, "outcome", g.Outcomes, func(o *syntax.GroupOutcome) syntax.Token { return o.Name })
	for i := range g.Outcomes {
		r.requireDeclaration(model.KindError, g.Outcomes[i].Error)
	}
	r.prefixResidualPaths("outcome_groups/")
}

// listOutcomes returns a command's own outcomes, followed by those of its groups in name order.
func (r *resolver) listOutcomes(command *unit) []syntax.Outcome {
	name, outcomes := command.Name, slices.Clip(getBody[*syntax.Command](command).Outcomes)
	if r.format < 12 {
		return outcomes
	}
	groups := slices.Concat(r.lookUpUnits(byGroupMember, name.Text), r.lookUpUnits(byGroupMember, command.file.Domain.Text))
	for _, actor := range r.lookUpUnits(byGrant, name.Text) {
		groups = append(groups, r.lookUpUnits(byGroupMember, actor.Name.Text)...)
	}
	slices.SortFunc(groups, compareUnits)
	for _, u := range slices.CompactFunc(groups, func(a, b *unit) bool { return a.Name.Text == b.Name.Text }) {
		g := getBody[*syntax.OutcomeGroup](u)
		if g == nil || slices.ContainsFunc(g.Except, func(token syntax.Token) bool { return token.Text == name.Text }) {
			continue
		}
		for _, o := range g.Outcomes {
			// The group reports its own errors; a duplicate outcome name is reported at the command.
			if r.isDeclared(model.KindError, o.Error.Text) {
				outcomes = append(outcomes, syntax.Outcome{
					Name: syntax.Token{Text: o.Name.Text, Pos: name.Pos}, External: o.External, Error: o.Error, Summary: o.Summary, Refs: o.Refs,
				})
			}
		}
	}
	return outcomes
}
