package compile

import (
	"iter"
	"slices"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/syntax"
)

const stateField = "state"

func getStateTypeName(e *syntax.Entity) string { return e.Name.Text + model.StateSuffix }

// listStateVariants returns an entity's states in byte order, without duplicates.
func listStateVariants(e *syntax.Entity) []syntax.Variant {
	variants := sliceutil.MapPointers(e.Lifecycle.States, func(s *syntax.State) syntax.Variant {
		return syntax.Variant{Name: s.Name, Naming: model.Naming{Wire: s.Wire, Summary: s.Summary}}
	})
	slices.SortStableFunc(variants, func(a, b syntax.Variant) int { return strings.Compare(a.Name.Text, b.Name.Text) })
	return slices.CompactFunc(variants, func(a, b syntax.Variant) bool { return a.Name.Text == b.Name.Text })
}

// buildStateEnum returns the enum type that an entity's lifecycle declares implicitly.
func buildStateEnum(e *syntax.Entity) *syntax.Decl {
	name := syntax.Token{Text: getStateTypeName(e), Pos: e.Name.Pos}
	return &syntax.Decl{Kind: model.KindType, Name: name, Body: &syntax.Type{
		Name: name, Kind: syntax.Token{Text: model.Enum}, Variants: syntax.Variants{Enum: listStateVariants(e)},
	}}
}

// getObservableFields returns the entity's identity, its fields and its state, in that order.
// The result must not be modified.
func (r *resolver) getObservableFields(e *syntax.Entity) []model.Field {
	if cached := r.observableFields[e]; cached != nil {
		return cached
	}
	if r.observableFields == nil {
		r.observableFields = map[*syntax.Entity][]model.Field{}
	}
	fields := append(make([]model.Field, 0, len(e.Fields)+2), r.convertField(&e.Identity))
	for i := range e.Fields {
		fields = append(fields, r.convertField(&e.Fields[i]))
	}
	r.observableFields[e] = append(fields, model.Field{Name: stateField, Type: model.TypeRef{Kind: model.Declared, Name: getStateTypeName(e)}})
	return r.observableFields[e]
}

// getStoredFields returns the entity's identity and its fields.
func (r *resolver) getStoredFields(e *syntax.Entity) []model.Field {
	return slices.Clip(r.getObservableFields(e)[:1+len(e.Fields)])
}

// requireEntityField returns the named observable field of e, or reports an error and returns nil.
func (r *resolver) requireEntityField(e *syntax.Entity, name syntax.Token) *model.Field {
	return r.requireField(quoteName(e.Name.Text), r.getObservableFields(e), name)
}

func (r *resolver) compileEntity(e *syntax.Entity) *model.Entity {
	own := append([]syntax.Field{e.Identity}, e.Fields...)
	fields := r.compileFields(own)
	for i, f := range fields {
		if f.Name == stateField || f.Naming.Wire.Or(f.Name) == stateField {
			r.reportError(own[i].Name, diag.DuplicateDeclaration, "rename the field", "`state` is the name of the entity's lifecycle state")
		}
	}
	checkUniqueNames(r, diag.DuplicateDeclaration, "relation", e.Relations, func(rel *syntax.Relation) syntax.Token { return rel.Name })
	entity := &model.Entity{
		Name: e.Name.Text, Domain: r.getDomainName(), Identity: fields[0], Fields: fields[1:], StateType: getStateTypeName(e),
		Lifecycle: r.compileLifecycle(e), Provided: e.Provided, Naming: e.Naming,
		Relations: sliceutil.MapPointers(e.Relations, func(rel *syntax.Relation) model.Relation { return r.compileRelation(e, rel) }),
	}
	if len(e.Invariants) > 0 {
		entity.Invariants = r.compileInvariants(e.Invariants, r.getObservableFields(e))
	}
	return entity
}

func listStateNames(e *syntax.Entity) []string {
	return sliceutil.MapPointers(e.Lifecycle.States, func(s *syntax.State) string { return s.Name.Text })
}

// requireStates checks that e has each of states, and returns them in byte order without duplicates.
func (r *resolver) requireStates(e *syntax.Entity, errorName diag.Name, states ...syntax.Token) []string {
	if enum := r.findType(getStateTypeName(e)); enum != nil {
		for _, state := range states {
			_, found := slices.BinarySearchFunc(enum.Variants.Enum, state.Text, func(v syntax.Variant, name string) int { return strings.Compare(v.Name.Text, name) })
			// If the entity's name is duplicated, the enum may belong to the other entity.
			if !found && !slices.Contains(listStateNames(e), state.Text) {
				r.reportUnknownMember(errorName, quoteName(e.Name.Text), "state", state, slices.Values(listStateNames(e)))
			}
		}
	}
	return sortUniqueNames(getTexts(states))
}

func (r *resolver) compileLifecycle(e *syntax.Entity) model.Lifecycle {
	lifecycle := &e.Lifecycle
	checkUniqueNames(r, diag.DuplicateTransition, "transition", lifecycle.Transitions, func(t *syntax.Transition) syntax.Token { return t.Name })
	r.requireStates(e, diag.UnknownInitialState, lifecycle.Initial)
	for i := range lifecycle.Transitions {
		t := &lifecycle.Transitions[i]
		r.requireStates(e, diag.UnknownState, t.From...)
		r.requireStates(e, diag.UnknownState, t.To)
		if len(t.From) == 0 {
			r.reportError(t.Name, diag.EmptyDeclaration, "list a state under `from`", "the transition `%s` has no source state", t.Name.Text)
		}
	}
	var namings model.Object[model.Naming]
	for _, state := range listStateVariants(e) {
		if state.Naming != (model.Naming{}) {
			namings = append(namings, newEntry(state.Name.Text, state.Naming))
		}
	}
	return model.Lifecycle{
		States: sortUniqueNames(listStateNames(e)), Initial: lifecycle.Initial.Text, Naming: namings,
		Terminal: r.requireStates(e, diag.UnknownState, lifecycle.Terminal...), Transitions: sliceutil.MapPointers(lifecycle.Transitions, compileTransition),
	}
}

func compileTransition(t *syntax.Transition) model.Transition {
	return model.Transition{Name: t.Name.Text, From: sortUniqueNames(getTexts(t.From)), To: t.To.Text, Summary: t.Summary}
}

func (r *resolver) compileRelation(e *syntax.Entity, rel *syntax.Relation) model.Relation {
	keyOwner := e
	if target := r.requireEntity(rel.Target); rel.Kind == "owns" {
		keyOwner = target
	}
	if keyOwner != nil && model.FindField(r.getStoredFields(keyOwner), rel.Via.Text) == nil {
		r.reportUnknownMember(diag.MissingDeclaration, quoteName(keyOwner.Name.Text), "field", rel.Via, yieldFieldNames(r.getStoredFields(keyOwner)))
	}
	return model.Relation{Name: rel.Name.Text, Kind: rel.Kind, Target: rel.Target.Text, Cardinality: rel.Cardinality, Via: rel.Via.Text}
}

// foreignKey is a field of an entity that may contain the identity of another row.
type foreignKey struct {
	entity *syntax.Entity
	field  string
}

func yieldForeignKey(entity *syntax.Entity, field string) iter.Seq[foreignKey] {
	return slices.Values([]foreignKey{{entity, field}})
}

// findReferencedEntity returns the entity that a value of type t identifies: the only entity with that
// identity type, or else the target of a relation on one of foreignKeys.
func (r *resolver) findReferencedEntity(t *model.TypeRef, foreignKeys iter.Seq[foreignKey]) (entity *syntax.Entity, ambiguous bool) {
	if t = stripOptional(t); t.Kind == model.List {
		t = stripOptional(t.Of)
	}
	hasIdentityType := func(e *syntax.Entity) bool { return e != nil && r.resolveType(e.Identity.Type.Ref).Equal(t) }
	for _, u := range r.lookUpUnits(byIdentityType, getInnermostName(t)) {
		if e := getBody[*syntax.Entity](u); hasIdentityType(e) {
			if ambiguous = entity != nil; ambiguous {
				break
			}
			entity = e
		}
	}
	if !ambiguous {
		return entity, false
	}
	for key := range foreignKeys {
		if related := r.findRelationTarget(key); hasIdentityType(related) {
			return related, false
		}
	}
	return nil, true
}

// findRelationTarget returns the entity that key refers to through a relation or as its own identity, or nil.
func (r *resolver) findRelationTarget(key foreignKey) *syntax.Entity {
	for _, rel := range key.entity.Relations {
		if rel.Kind == "references" && rel.Via.Text == key.field {
			return r.findEntity(rel.Target.Text)
		}
	}
	for _, u := range r.lookUpUnits(byOwned, key.entity.Name.Text) {
		if owner := getBody[*syntax.Entity](u); owner != nil && slices.ContainsFunc(owner.Relations, func(rel syntax.Relation) bool {
			return rel.Kind == "owns" && rel.Target.Text == key.entity.Name.Text && rel.Via.Text == key.field
		}) {
			return owner
		}
	}
	if key.field == key.entity.Identity.Name.Text {
		return key.entity
	}
	return nil
}

// requireReferencedEntity is findReferencedEntity for a `via`, and reports an error unless exactly one entity matches.
func (r *resolver) requireReferencedEntity(via syntax.Token, t *model.TypeRef, foreignKeys iter.Seq[foreignKey]) *syntax.Entity {
	entity, ambiguous := r.findReferencedEntity(t, foreignKeys)
	switch {
	case ambiguous:
		r.reportError(via, diag.ConflictingDeclaration, "declare a relation on that field, or use a distinct identity type for each entity",
			"`%s` is `%s`, which identifies several entities", via.Text, t)
	case entity == nil && !r.partial && !slices.ContainsFunc(r.lookUpUnits(byIdentityType, getInnermostName(t)), (*unit).hasParseErrors):
		r.reportError(via, diag.TypeMismatch, "name a field whose type is an entity's identity", "`%s` is `%s`, which identifies no entity", via.Text, t)
	}
	return entity
}
