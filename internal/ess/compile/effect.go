package compile

import (
	"cmp"
	"slices"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
	"ripple/internal/ess/syntax"
)

type effectEntry struct {
	key    string
	target syntax.Token
}

// listEffects returns the effect keys that the outcome has, with their targets.
func (b *outcomeBuilder) listEffects() []effectEntry {
	o := b.source
	return slices.DeleteFunc([]effectEntry{
		{model.Creates, o.Creates}, {model.Moves, o.Moves}, {model.Updates, o.Updates}, {model.Preserves, o.Preserves}, {model.Deletes, o.Deletes},
	}, func(e effectEntry) bool { return e.target.Text == "" })
}

// compileEffect compiles the outcome's results and the rows that it acts on.
func (b *outcomeBuilder) compileEffect() {
	o := b.source
	b.compileResults()
	effects := b.listEffects()
	if len(effects) == 0 {
		if o.Instance.Text != "" || o.Instances != nil || o.Into.Text != "" || len(o.Sets) > 0 {
			b.reportMissing(o.Name.Pos, "add `creates`, `moves` or `updates`", "`%s` has `instance`, `into` or `sets`, but acts on no entity", o.Name.Text)
		}
		return
	}
	key, target := effects[0].key, effects[0].target
	if len(effects) > 1 {
		b.reportConflict(effects[1].target.Pos, "keep one; `affects` changes further rows", "`%s` and `%s` exclude each other", key, effects[1].key)
	}
	if o.Error.Text != "" && !o.Compensates && key != model.Preserves {
		b.reportError(o.Error, diag.RefusalMutatedState, "remove the effect, or write `compensates: true` on an external refusal", "`%s` reports an error and changes a row", o.Name.Text)
	}
	var transition *model.Transition
	if key == model.Moves {
		b.entity, transition = b.requireTransition(target)
	} else {
		b.entity = b.requireEntity(target)
	}
	b.hasEffect, b.firstEntity = true, cmp.Or(b.firstEntity, b.entity)
	switch {
	case o.Instances != nil && o.Instance.Text != "":
		b.reportConflict(o.Instance.Pos, "keep one", "`instance` and `instances` exclude each other")
	case o.Instances == nil && o.Instance.Text == "":
		b.reportMissing(target.Pos, "add `instance:` with the field that contains the row's identity", "`%s` does not specify which row it %s", o.Name.Text, key)
	case b.entity == nil:
	case o.Instances != nil:
		b.out.Instances = &model.Instances{Entity: b.entity.Name.Text, Effect: key, Transition: transition, Events: b.compilePerRowEvents()}
		if key == model.Deletes {
			b.requireFormat(23, target.Pos, "`deletes` with `instances`")
		}
	default:
		b.out.Subject = &model.Subject{Entity: b.entity.Name.Text, Effect: key, Transition: transition, Instance: b.compileInstance(key), Into: o.Into.Text}
		if key != model.Creates {
			b.addressedEntity = cmp.Or(b.addressedEntity, b.entity)
		}
	}
	if o.Into.Text != "" && key != model.Creates {
		b.reportConflict(o.Into.Pos, "remove `into`", "`into` requires `creates`")
	} else if o.Into.Text != "" && b.entity != nil {
		b.requireStates(b.entity, diag.UnknownState, o.Into)
	}
}

// compileResults initializes b.out with the outcome's events, error and response options.
func (b *outcomeBuilder) compileResults() {
	o := b.source
	*b.out = model.Outcome{
		Name: o.Name.Text, Error: o.Error.Text, AcceptsNothing: o.Accepts != "", Returns: o.Returns, Compensates: o.Compensates,
		BeforeRow: o.BeforeRow, OneTimeResponse: getTexts(o.OneTimeResponse), Summary: o.Summary, Refs: o.Refs,
		Emits: sliceutil.MapPointers(o.Emits, func(e *syntax.Emit) string {
			if b.requireDeclaration(model.KindEvent, e.Event); e.Each != "" && o.Instances == nil {
				b.reportConflict(e.Event.Pos, "add `instances`, or write the event's name alone", "only an outcome with `instances` emits an event for each row")
			}
			return e.Event.Text
		}),
	}
	if o.Error.Text != "" {
		b.requireDeclaration(model.KindError, o.Error)
	}
	if o.Refuses != nil && !*o.Refuses {
		b.out.Refuses = o.Refuses
	}
	for _, name := range o.OneTimeResponse {
		b.requireField("the response of "+quoteName(b.Name), b.Response, name)
	}
}

func (b *outcomeBuilder) compilePerRowEvents() (events []model.PerRowEvent) {
	for _, e := range b.source.Emits {
		if e.Each != "" {
			events = append(events, model.PerRowEvent{Event: e.Event.Text, WhenState: b.requireStates(b.entity, diag.UnknownState, e.WhenState...)})
		}
	}
	return events
}

// requireTransition resolves `<entity>.<transition>`. After an error, either result may be nil.
func (r *resolver) requireTransition(move syntax.Token) (*syntax.Entity, *model.Transition) {
	dot := strings.LastIndexByte(move.Text, '.')
	if dot < 0 || r.isDeclared(model.KindEntity, move.Text) {
		r.reportError(move, diag.UndeclaredReference, "write `<entity>.<transition>`, with the entity's full name", "`%s` is not a transition", move.Text)
		return nil, nil
	}
	entity := r.requireEntity(syntax.Token{Text: move.Text[:dot], Pos: move.Pos})
	if entity == nil {
		return nil, nil
	}
	name, transitions := move.Text[dot+1:], entity.Lifecycle.Transitions
	for i := range transitions {
		if transitions[i].Name.Text == name {
			return entity, new(compileTransition(&transitions[i]))
		}
	}
	r.reportUnknownMember(diag.UndeclaredReference, quoteName(entity.Name.Text), "transition", syntax.Token{Text: name, Pos: move.Pos},
		mapLazily(transitions, func(t *syntax.Transition) string { return t.Name.Text }))
	return entity, nil
}

// compileInstance compiles `instance`, the field that identifies the subject's row.
func (b *outcomeBuilder) compileInstance(effect string) model.Instance {
	name, identity := b.source.Instance, b.resolveType(b.entity.Identity.Type.Ref)
	if effect == model.Creates {
		return b.compileObservedInstance(identity)
	}
	supplied := model.Instance{From: "supplied", Field: model.Field{Name: name.Text}}
	if strings.Contains(name.Text, ".") && !b.requireFormat(38, name.Pos, "a member of an input as `instance`") {
		return supplied
	}
	t := b.requireInputPath(name)
	if root := model.FindField(b.Input, predicate.RootSegment(name.Text)); root != nil {
		supplied.Field.Type, supplied.Field.Naming = *t, root.Naming
	}
	if b.isTypeDeclared(t) && b.isTypeDeclared(identity) && !stripOptional(t).Equal(stripOptional(identity)) {
		b.reportError(name, diag.TypeMismatch, "name the input that contains the row's identity", "`%s` is `%s`, and `%s` is identified by `%s`", name.Text, t, b.entity.Name.Text, identity)
	}
	return supplied
}

// compileObservedInstance finds the first emitted event that publishes the identity of the created row.
func (b *outcomeBuilder) compileObservedInstance(identity *model.TypeRef) model.Instance {
	name, errorName, allResolved := b.source.Instance, diag.UndeclaredReference, b.isTypeDeclared(identity)
	for _, emitted := range b.out.Emits {
		event := b.findEvent(emitted)
		if event == nil {
			allResolved = false
			continue
		}
		if index := slices.IndexFunc(event.Fields, func(f syntax.Field) bool { return f.Name.Text == name.Text }); index >= 0 {
			field := b.convertField(&event.Fields[index])
			if field.Type.Equal(identity) {
				return model.Instance{From: "observed", Event: emitted, Field: field}
			}
			errorName, allResolved = diag.TypeMismatch, allResolved && b.isTypeDeclared(&field.Type)
		}
	}
	if allResolved && b.format <= NewestFormat {
		b.reportError(name, errorName, "with `creates`, `instance` names the field in which an emitted event publishes the new identity",
			"no event of this outcome has a field `%s` of type `%s`", name.Text, identity)
	}
	return model.Instance{From: "observed", Field: model.Field{Name: name.Text, Type: *identity}}
}

// isTypeDeclared reports whether t resolves. If not, an error is already reported and callers skip their type checks.
func (r *resolver) isTypeDeclared(t *model.TypeRef) bool {
	name := t.DeclaredName()
	return t.Kind != "" && (name == "" || r.isDeclared(model.KindType, name))
}

func (b *outcomeBuilder) compileAffect(a *syntax.Affect) model.Affect {
	affect := model.Affect{Entity: a.Entity.Text, Deletes: a.Deletes.Text != ""}
	entity := b.requireEntity(a.Entity)
	if entity == nil {
		return affect
	}
	if (a.Where.Node == nil) == (a.Each == nil) {
		b.reportConflict(a.Entity.Pos, "write exactly one of them", "an entry of `affects` requires either `where` or `each`")
	}
	if a.Moves.Text != "" {
		var moved *syntax.Entity
		if moved, affect.Moves = b.requireTransition(a.Moves); moved != nil && moved != entity {
			b.reportConflict(a.Moves.Pos, "name a transition of "+quoteName(affect.Entity), "`moves` names a transition of an entity other than the entry's `entity`")
		}
	}
	if affect.Deletes && b.requireDeclaration(model.KindEntity, a.Deletes) && a.Deletes.Text != affect.Entity {
		b.reportConflict(a.Deletes.Pos, "write "+quoteName(affect.Entity), "`deletes` differs from the entry's `entity`")
	}
	affect.Filter = encodePredicate(b.compilePredicate(a.Where, b.buildSetEffectScope(entity)))
	sets, targets := a.Sets, b.getStoredFields(entity)
	if a.Each != nil {
		affect.Each, sets = b.compileEach(a, entity, targets)
	}
	affect.Sets = b.compileAssignments(quoteName(affect.Entity), targets, sets)
	return affect
}

// compileEach compiles the `each` of a, and also returns the entries of `sets` that do not read the list element.
func (b *outcomeBuilder) compileEach(a *syntax.Affect, entity *syntax.Entity, targets []model.Field) (*model.Each, syntax.Pairs[syntax.Raw]) {
	binder := a.Each.As.Text
	each := &model.Each{List: strings.TrimPrefix(a.Each.In.Text, "input."), Binder: binder, Repeated: a.Each.Repeated}
	if strings.Contains(each.List, ".") {
		b.requireFormat(38, a.Each.In.Pos, "a member of an input as the list of `each`")
	}
	element := namespace{name: binder, isBinder: true, valueType: b.unwrapType(b.requireInputPath(syntax.Token{Text: each.List, Pos: a.Each.In.Pos}), true).Of}
	s := b.buildRowScope(entity).addNamespaces(element)
	s.verbatim = true
	requireMember := func(path syntax.Token) string {
		b.requirePath(&s, path, diag.UndeclaredReference)
		return strings.TrimPrefix(path.Text, binder+".")
	}
	if isInNamespace(a.Instance.Text, binder) {
		each.Member = requireMember(a.Instance)
	} else {
		b.reportMissing(a.Each.As.Pos, "add `instance: "+binder+".<member>`", "`each` does not specify which member of an element identifies its row")
	}
	each.Where = encodePredicate(b.compilePredicate(a.Each.Where, s))
	readsElement := func(set syntax.Pair[syntax.Raw]) bool {
		return isInNamespace(set.Value.Text, binder) && model.FindField(targets, set.Key.Text) != nil
	}
	for _, target := range targets {
		for _, set := range a.Sets {
			if set.Key.Text == target.Name && readsElement(set) {
				each.Reads = append(each.Reads, model.EachRead{Target: target.Name, Member: requireMember(toToken(set.Value.Node)), TargetType: target.Type})
			}
		}
	}
	return each, slices.DeleteFunc(slices.Clone(a.Sets), readsElement)
}
