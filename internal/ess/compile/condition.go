package compile

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/diag"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
	"ripple/internal/ess/syntax"
)

// compileCondition compiles the condition under which the outcome is selected.
func (b *outcomeBuilder) compileCondition() {
	o, c := b.source, &b.out.Condition
	if o.When.Node != nil {
		b.inputGuard = b.compileConditionGuard(o.When, scope{fields: b.Input, namespaces: []namespace{newLatePrefix("caller", b.callerAttributes)}, allowsInputPrefix: b.format >= 22})
	}
	b.checkConditionKeys()
	guard, guardOrNull := encodePredicate(b.inputGuard), jsontext.Value("null")
	if guard != nil {
		guardOrNull = guard
	}
	switch {
	case o.WhenSubject != nil:
		b.compileSubjectGuard(guard, guardOrNull)
	case o.WhenRelated != nil:
		b.compileRelatedGuard()
		c.Input = guard
	case o.WhenSubjectState != nil:
		*c = model.Condition{Kind: model.SubjectState, State: b.compileHeldStates(), Predicate: guardOrNull}
	case o.WhenStateChanges != nil:
		*c = model.Condition{Kind: model.StateChange, Changes: o.WhenStateChanges, States: b.findChangingStates(), Predicate: guardOrNull}
	case o.External.Text != "" && guard != nil:
		*c = model.Condition{Kind: model.ExternalWhen, Predicate: guard}
	case o.External.Text != "":
		c.Kind = model.External
	case o.WrongState:
		c.Kind = model.WrongState
	case o.UnknownInstance:
		c.Kind = model.UnknownInstance
	case o.ExistingInstance:
		c.Kind = model.ExistingInstance
	case o.InputAbsent:
		c.Kind = model.InputAbsent
	case guard != nil:
		*c = model.Condition{Kind: model.When, Predicate: guard}
	default:
		c.Kind = model.Otherwise
	}
	c.Cause, b.out.TestStrategy = o.External.Text, testStrategies[c.Kind]
}

// compileConditionGuard compiles a predicate of the outcome's condition, and records whether it reads the caller.
func (b *outcomeBuilder) compileConditionGuard(source syntax.Raw, s scope) *predicate.Node {
	node := b.compilePredicate(source, s)
	b.guardReadsCaller = b.guardReadsCaller || s.readsCaller(node)
	return node
}

// resolveGuardVia resolves the `via` of a `when_related`.
func (b *outcomeBuilder) resolveGuardVia(field syntax.Token) (*model.Via, *syntax.Entity) {
	via, entity := b.resolveVia(field)
	if via != nil && strings.Contains(via.Field, ".") {
		b.requireFormat(38, field.Pos, "a member of an input as `via`")
	}
	return via, entity
}

// checkConditionKeys checks that the outcome's condition keys can be combined.
func (b *outcomeBuilder) checkConditionKeys() {
	o := b.source
	markers := countTrue(o.WrongState, o.UnknownInstance, o.ExistingInstance, o.InputAbsent)
	guards := countTrue(o.WhenSubject != nil, o.WhenRelated != nil, o.WhenSubjectState != nil, o.WhenStateChanges != nil, o.External.Text != "")
	switch {
	case guards == 2 && markers == 0 && o.WhenSubject != nil && o.WhenSubject.Predicate.Node != nil && o.External.Text != "":
		b.requireFormat(29, o.WhenSubject.Pos, "`when_subject` with `external`")
	case markers+guards > 1 || markers == 1 && o.When.Node != nil:
		b.reportConflict(o.Name.Pos, "keep one; only `when` combines with another condition, except `wrong_state`, `unknown_instance`, `existing_instance` and `input_absent`", "the conditions of `%s` exclude each other", o.Name.Text)
	case o.External.Text != "" && o.When.Node != nil:
		b.requireFormat(6, o.When.Pos, "`when` with `external`")
	}
}

// testStrategies maps each kind of condition to the strategy by which ESS's tests reach the outcome.
var testStrategies = map[string]string{
	model.Otherwise: "default_branch", model.When: "construct_input", model.InputAbsent: "send_no_input", model.WrongState: "arrange_state",
	model.External: "inject_fault", model.ExternalWhen: "inject_fault", model.ExternalSubject: "inject_fault",
	model.UnknownInstance: "send_unknown_identity", model.ExistingInstance: "send_existing_identity",
	model.SubjectField: "observe_subject_fact", model.SubjectPredicate: "observe_subject_fact",
	model.SubjectState: "construct_input_in_state", model.StateChange: "construct_input_in_state",
	model.Related: "arrange_related_row", model.RelatedSet: "arrange_related_row",
}

func (b *outcomeBuilder) compileHeldStates() jsontext.Value {
	held := b.source.WhenSubjectState
	states := getTexts(held.States)
	if entity := b.requireSubject(held.States[0].Pos); entity != nil {
		states = b.requireStates(entity, diag.UnknownState, held.States...)
	}
	if held.IsList {
		return model.JSONOf(states)
	}
	return model.JSONOf(states[0])
}

// findChangingStates returns the source states from which the outcome's transition changes the state,
// or with `when_state_changes: false` those from which it does not.
func (b *outcomeBuilder) findChangingStates() []string {
	if b.source.Moves.Text == "" || b.source.Instances != nil {
		b.reportConflict(b.source.Name.Pos, "add `moves` and `instance`, or use `when_subject_state`", "`when_state_changes` requires `moves`")
	}
	if b.out.Subject == nil || b.out.Subject.Transition == nil {
		return nil
	}
	transition := b.out.Subject.Transition
	return slices.DeleteFunc(slices.Clone(transition.From), func(from string) bool { return (from == transition.To) == *b.source.WhenStateChanges })
}

func (b *outcomeBuilder) compileSubjectGuard(guard, guardOrNull model.Predicate) {
	g := b.source.WhenSubject
	entity := b.requireSubject(g.Pos)
	switch keys := countTrue(g.Field.Text != "", g.Equals.Text != ""); {
	case keys == 0 && g.Predicate.Node != nil:
		if entity != nil {
			b.rowGuard = b.compileConditionGuard(g.Predicate, b.buildSubjectScope(entity))
		}
		b.out.Condition = model.Condition{Kind: model.SubjectPredicate, Predicate: encodePredicate(b.rowGuard), Input: guard}
		if b.source.External.Text != "" {
			b.out.Condition.Kind = model.ExternalSubject
		}
	case keys == 2 && g.Predicate.Node == nil:
		if entity != nil {
			if field := b.requireEntityField(entity, g.Field); field != nil {
				b.checkVariant(&field.Type, g.Equals)
			}
		}
		b.out.Condition = model.Condition{Kind: model.SubjectField, Field: g.Field.Text, Equals: g.Equals.Text, Predicate: guardOrNull}
	default:
		b.reportConflict(g.Pos, "write one of the two forms", "`when_subject` requires either `field` and `equals`, or `predicate`")
	}
}

func (b *outcomeBuilder) compileRelatedGuard() {
	g := b.source.WhenRelated
	byVia, bySelector := countTrue(g.Via.Text != "", g.Predicate.Node != nil), countTrue(g.Entity.Text != "", g.Where.Node != nil, g.Count != nil, g.Forall.Node != nil)
	tests := countTrue(g.Exists != nil, g.Predicate.Node != nil, g.Count != nil, g.Forall.Node != nil)
	switch {
	case len(g.All) > 0 && byVia+bySelector+tests == 0:
		b.compileRelatedRowGuard(g.All[0].Via, g.All[0].Predicate)
		for _, part := range g.All[1:] {
			if via, entity := b.resolveGuardVia(part.Via); entity != nil {
				row := model.RelatedRow{Via: *via, Entity: entity.Name.Text, Predicate: encodePredicate(b.compileConditionGuard(part.Predicate, b.buildRelatedScope(entity, via)))}
				b.out.Condition.Also = append(b.out.Condition.Also, row)
			}
		}
	case g.All == nil && tests == 1 && g.Via.Text != "" && bySelector == 0 && (g.Exists == nil || !*g.Exists):
		b.compileRelatedRowGuard(g.Via, g.Predicate)
	case g.All == nil && tests == 1 && g.Entity.Text != "" && g.Where.Node != nil && byVia == 0:
		b.compileRelatedSetGuard(g)
	default:
		b.reportConflict(g.Pos, "write `via` with `exists: false` or `predicate`; or `entity` and `where` with one of `exists`, `count` and `forall`; or `all` alone",
			"invalid combination of keys in `when_related`")
	}
}

func (b *outcomeBuilder) compileRelatedRowGuard(field syntax.Token, source syntax.Raw) {
	via, entity := b.resolveGuardVia(field)
	if entity == nil {
		return
	}
	if via.From == "subject" {
		b.requireFormat(22, field.Pos, "a stored field as `via`")
	}
	test := model.JSONOf("absent")
	if b.rowGuard = b.compileConditionGuard(source, b.buildRelatedScope(entity, via)); b.rowGuard != nil {
		test = encodeSingleEntry("holds", encodeSingleEntry("predicate", b.rowGuard.JSON()))
	}
	b.out.Condition = model.Condition{Kind: model.Related, Via: via, Entity: entity.Name.Text, Test: test}
}

func encodeSingleEntry[V any](key string, value V) jsontext.Value {
	return model.JSONOf(model.Object[V]{{Key: key, Value: value}})
}

func (b *outcomeBuilder) compileRelatedSetGuard(g *syntax.RelatedGuard) {
	entity := b.requireEntity(g.Entity)
	if entity == nil {
		return
	}
	selection, where := b.compileSelection(entity, g.Where)
	b.guardReadsCaller = b.guardReadsCaller || new(b.buildRowScope(entity)).readsCaller(where)
	c := model.Condition{Kind: model.RelatedSet, Selection: selection}
	const comparisons = "eq ne lt lte gt gte"
	switch {
	case g.Exists != nil:
		c.Test = encodeSingleEntry("exists", *g.Exists)
	case g.Forall.Node != nil:
		c.Test = encodeSingleEntry("forall", encodePredicate(b.compileConditionGuard(g.Forall, b.buildRowScope(entity))))
	case len(g.Count) == 1 && slices.Contains(strings.Fields(comparisons), g.Count[0].Key.Text):
		c.Test = encodeSingleEntry("count", encodeSingleEntry(g.Count[0].Key.Text, g.Count[0].Value))
	default:
		b.reportError(syntax.Token{Pos: g.Pos}, diag.InvalidValue, "write `count: {gt: 1}`, with one of "+comparisons, "`count` requires exactly one comparison")
	}
	b.out.Condition = c
}
