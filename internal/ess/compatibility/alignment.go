package compatibility

import (
	"cmp"
	"slices"
	"strings"

	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
)

// aligner rewrites the before revision to use the after revision's names for renamed members. The rules then compare a
// renamed member with itself, instead of treating it as new and as absent from old requests.
//
// A declaration keeps the old member beside the renamed one. A reference that is not rewritten, such as one inside an
// expression, thus reads an independent value, and no search proves it equal to its counterpart.
type aligner struct {
	before, after revision
	renames       renames
}

// buildAlignedModel returns the rewritten before model.
func (a aligner) buildAlignedModel() *model.Model {
	aligned := map[*model.Decl]*model.Decl{}
	for before, after := range model.Differences(a.before.Model, a.after.Model) {
		if before != nil && after != nil {
			aligned[before] = a.alignDeclaration(before)
		}
	}
	decls := editClones(a.before.Decls, func(decl **model.Decl) { *decl = cmp.Or(aligned[*decl], *decl) })
	return model.New(a.alignDeclaration(a.before.Header), decls)
}

func (a aligner) alignDeclaration(decl *model.Decl) *model.Decl {
	owner, value := decl.Ref, model.NewStoredDecl(decl.Ref, decl.JSON).Value() // a deep copy
	switch declared := value.(type) {
	case *model.Header:
		for i, shorthand := range declared.Shorthands {
			a.renamePath(newTypeRef(shorthand.Key), &declared.Shorthands[i].Value)
		}
	case *model.Type:
		a.alignType(declared)
	case *model.Entity:
		a.alignEntity(declared)
	case *model.Command:
		a.alignCommand(declared)
	case *model.Event:
		a.appendRenamedFields(owner, &declared.Fields)
	case *model.Error:
		a.appendRenamedFields(owner, &declared.Fields)
	case *model.View:
		a.alignView(declared)
	case *model.Binding:
		event := model.Ref{Kind: model.KindEvent, Name: declared.Event}
		a.renameAssignments(model.Ref{Kind: model.KindCommand, Name: declared.Command}, event, declared.Mapping)
	}
	return model.NewStoredDecl(owner, model.JSONOf(value))
}

func newTypeRef(name string) model.Ref { return model.Ref{Kind: model.KindType, Name: name} }

func newEntityRef(name string) model.Ref { return model.Ref{Kind: model.KindEntity, Name: name} }

func withList(owner model.Ref, list string) model.Ref {
	owner.Member = list
	return owner
}

// listOwnedFields is listFields that also resolves the response and params lists.
func (r revision) listOwnedFields(owner model.Ref) []model.Field {
	switch owner.Member {
	case responseList:
		return cmp.Or(findDecl[model.Command](r, owner.Name), &model.Command{}).Response
	case paramsList:
		return cmp.Or(findDecl[model.View](r, owner.Name), &model.View{}).Params
	}
	if owner.Kind == model.KindEntity {
		return r.listRowFields(owner.Name, "")
	}
	return r.listFields(owner.Kind, owner.Name)
}

// renameField gives field its new name, and reports whether it has one.
func (a aligner) renameField(owner model.Ref, field *model.Field) bool {
	name, isRenamed := a.renames[owner][field.Name]
	if isRenamed {
		field.Name, field.Naming.Wire = name, model.FindField(a.after.listOwnedFields(owner), name).Naming.Wire
	}
	return isRenamed
}

func (a aligner) renameFields(owner model.Ref, fields []model.Field) {
	for i := range fields {
		a.renameField(owner, &fields[i])
	}
}

func (a aligner) appendRenamedFields(owner model.Ref, fields *[]model.Field) {
	for _, field := range *fields {
		if a.renameField(owner, &field) {
			*fields = append(*fields, field)
		}
	}
}

// renameMembers replaces each of names that is an old name of a member of owner.
func (a aligner) renameMembers(owner model.Ref, names []string) {
	for i := range names {
		a.renameMember(owner, &names[i])
	}
}

func (a aligner) renameMember(owner model.Ref, name *string) {
	*name = cmp.Or(a.renames[owner][*name], *name)
}

// renamePath rewrites a dotted path that starts at a field of owner, and returns the declared base type at its end, if any.
func (a aligner) renamePath(owner model.Ref, path *string) model.Ref {
	segments := strings.Split(*path, ".")
	for i := range segments {
		field := model.FindField(a.before.listOwnedFields(owner), segments[i])
		if field == nil {
			owner = newTypeRef("")
			break
		}
		a.renameMember(owner, &segments[i])
		owner = a.findBase(&field.Type)
	}
	*path = strings.Join(segments, ".")
	return owner
}

func (a aligner) findBase(ref *model.TypeRef) model.Ref {
	return newTypeRef(cmp.Or(a.before.resolveType(ref).base, ref).Name)
}

// renamePredicate rewrites the paths and variants in written. A path starts at a field of owner, or of
// parameters if it has the prefix "input." or "param.".
func (a aligner) renamePredicate(written *model.Predicate, owner, parameters model.Ref) {
	root, err := predicate.FromJSON(*written)
	if err != nil {
		return
	}
	prefix := "input."
	if parameters.Member == paramsList {
		prefix = "param."
	}
	original := root.JSON()
	for node, binders := range root.Walk() {
		renameOperand := func(operand *predicate.Operand) (base model.Ref) {
			isPath := operand.Kind == predicate.Path || operand.Kind == predicate.Offset || operand.Kind == predicate.UTF8Bytes
			if !isPath || slices.Contains(binders, predicate.RootSegment(operand.Text)) {
				return base
			}
			path, isParameter := strings.CutPrefix(operand.Text, prefix)
			if !isParameter || parameters.Name == "" {
				return a.renamePath(owner, &operand.Text)
			}
			base = a.renamePath(parameters, &path)
			operand.Text = prefix + path
			return base
		}
		enum := renameOperand(&node.Left)
		renameOperand(&node.Right)
		if node.Right.Kind == predicate.Text {
			a.renameMember(enum, &node.Right.Text)
		}
		for i := range node.Values {
			a.renameMember(enum, &node.Values[i].Text)
		}
	}
	if renamed := root.JSON(); !slices.Equal(renamed, original) {
		*written = renamed
	}
}

func (a aligner) renameInvariants(owner model.Ref, invariants []model.Predicate) {
	for i := range invariants {
		a.renamePredicate(&invariants[i], owner, model.Ref{})
	}
}

// renameAssignments rewrites assignments to the fields of target, which read the command or event source.
func (a aligner) renameAssignments(target, source model.Ref, assignments []model.Assignment) {
	for i := range assignments {
		value, base := &assignments[i].Value, a.findBase(&assignments[i].TargetType)
		a.renameMember(target, &assignments[i].Target)
		switch value.Kind {
		case "input_field", "input_or_generated", "event_field":
			a.renamePath(source, &value.Field)
		case "response_field":
			a.renamePath(withList(source, responseList), &value.Field)
		case "literal":
			a.renameMember(base, cmp.Or(value.Literal, new("")))
		}
		a.renameAssignments(base, source, value.Fields)
	}
}

func (a aligner) alignType(declared *model.Type) {
	owner, body := declared.Ref(), &declared.Body
	a.appendRenamedFields(owner, &body.Fields)
	a.renameInvariants(owner, body.Invariants)
	for i, variant := range slices.Backward(slices.Clone(body.Variants.Enum)) {
		if name, isRenamed := a.renames[owner][variant.Name]; isRenamed {
			variant.Name, variant.Wire = name, model.NewText(getVariantWireName(&variant))
			body.Variants.Enum = slices.Insert(body.Variants.Enum, i, variant)
		}
	}
}

func (a aligner) alignEntity(entity *model.Entity) {
	owner, states, lifecycle := entity.Ref(), newTypeRef(entity.Name+model.StateSuffix), &entity.Lifecycle
	a.appendRenamedFields(owner, &entity.Fields)
	if identity := entity.Identity; a.renameField(owner, &entity.Identity) {
		entity.Fields = append(entity.Fields, identity)
	}
	a.renameInvariants(owner, entity.Invariants)
	for i := range entity.Relations {
		relation, holder := &entity.Relations[i], owner
		if relation.Kind == "owns" {
			holder = newEntityRef(relation.Target)
		}
		a.renameMember(holder, &relation.Via)
	}
	a.renameMember(states, &lifecycle.Initial)
	a.renameMembers(states, lifecycle.States)
	a.renameMembers(states, lifecycle.Terminal)
	for i := range lifecycle.Transitions {
		transition := &lifecycle.Transitions[i]
		a.renameMember(states, &transition.To)
		a.renameMembers(states, transition.From)
		slices.Sort(transition.From)
	}
}

func (a aligner) alignView(view *model.View) {
	owner, params := view.Ref(), withList(view.Ref(), paramsList)
	a.appendRenamedFields(owner, &view.Fields)
	a.renameFields(params, view.Params)
	a.renamePredicate(&view.Filter, newEntityRef(view.Source), params)
	for i, key := range view.OrderBy {
		if name, direction, found := strings.Cut(key, " "); found {
			a.renameMember(owner, &name)
			view.OrderBy[i] = name + " " + direction
		}
	}
	if view.Paging != nil {
		a.renameMember(params, &view.Paging.Page)
		a.renameMember(params, &view.Paging.Size)
	}
	for i := range view.Computed {
		a.renameMember(owner, &view.Computed[i].Key)
	}
	for _, reference := range view.References {
		for i := range reference.Fields {
			a.renameMember(owner, &reference.Fields[i].Field)
			a.renameMember(newEntityRef(reference.Entity), &reference.Fields[i].Read)
		}
	}
	if aggregation := view.Aggregation; aggregation != nil {
		a.renameMembers(owner, aggregation.GroupBy)
		for i := range aggregation.Functions {
			a.renameMember(owner, &aggregation.Functions[i].Key)
			a.renameField(newEntityRef(view.Source), cmp.Or(aggregation.Functions[i].Value.Input, &model.Field{}))
		}
	}
}

func (a aligner) alignCommand(command *model.Command) {
	owner := command.Ref()
	a.appendRenamedFields(owner, &command.Input)
	a.renameFields(withList(owner, responseList), command.Response)
	for i := range command.Outcomes {
		outcome := &command.Outcomes[i]
		a.alignCondition(command, &outcome.Condition)
		entity, _ := getEffect(outcome)
		a.renameAssignments(newEntityRef(entity), owner, outcome.Sets)
		a.renameAssignments(model.Ref{Kind: model.KindError, Name: outcome.Error}, owner, outcome.ErrorPayload)
		a.renameMembers(withList(owner, responseList), outcome.OneTimeResponse)
		for _, payload := range outcome.Payload {
			a.renameAssignments(model.Ref{Kind: model.KindEvent, Name: payload.Event}, owner, payload.Fields)
		}
		if subject := outcome.Subject; subject != nil {
			source := owner
			if subject.Instance.Event != "" {
				source = model.Ref{Kind: model.KindEvent, Name: subject.Instance.Event}
			}
			a.renameField(source, &subject.Instance.Field)
			a.renameMember(newTypeRef(entity+model.StateSuffix), &subject.Into)
		}
		if outcome.Instances != nil {
			a.renamePredicate(&outcome.Instances.Filter, newEntityRef(entity), owner)
		}
		for j := range outcome.Affects {
			affect := &outcome.Affects[j]
			a.renamePredicate(&affect.Filter, newEntityRef(affect.Entity), owner)
			a.renameAssignments(newEntityRef(affect.Entity), owner, affect.Sets)
		}
	}
}

func (a aligner) alignCondition(command *model.Command, condition *model.Condition) {
	owner, row := command.Ref(), model.Ref{}
	if rows := listGuardedRows(command, condition); rows != nil {
		row = newEntityRef(rows[0].entity)
	}
	a.renamePredicate(&condition.Input, owner, model.Ref{})
	switch condition.Kind {
	case model.SubjectPredicate:
		a.renamePredicate(&condition.Predicate, row, owner)
	case model.SubjectField:
		a.renameMember(a.renamePath(row, &condition.Field), &condition.Equals)
		a.renamePredicate(&condition.Predicate, owner, model.Ref{})
	case model.SubjectState, model.StateChange:
		states := newTypeRef(row.Name + model.StateSuffix)
		a.renameMembers(states, condition.States)
		condition.State = editRaw(condition.State, func(name *string) { a.renameMember(states, name) })
		condition.State = editRaw(condition.State, func(names *[]string) { a.renameMembers(states, *names) })
		a.renamePredicate(&condition.Predicate, owner, model.Ref{})
	case model.When, model.ExternalWhen:
		a.renamePredicate(&condition.Predicate, owner, model.Ref{})
	case model.Related:
		a.renameVia(owner, condition.Via)
		if row.Name != "" {
			condition.Test = editRaw(condition.Test, func(test *model.RowTest) { a.renamePredicate(&test.Holds.Predicate, row, owner) })
		}
		for i := range condition.Also {
			a.renameVia(owner, &condition.Also[i].Via)
			a.renamePredicate(&condition.Also[i].Predicate, newEntityRef(condition.Also[i].Entity), owner)
		}
	}
}

func (a aligner) renameVia(command model.Ref, via *model.Via) {
	if via != nil && via.From == "input" {
		a.renamePath(command, &via.Field)
	}
}
