package compile

import (
	"slices"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/syntax"
)

// compileSelections compiles the selection inputs and selections of source into b.plan, and sets b.Selection.
func (b *bindingBuilder) compileSelections(source *syntax.Binding) {
	checkUniqueNames(b.resolver, diag.DuplicateDeclaration, "selection input", source.SelectionInputs, func(in *syntax.SelectionInput) syntax.Token { return in.Name })
	checkUniqueNames(b.resolver, diag.DuplicateDeclaration, "selection", source.Selections, func(s *syntax.Selection) syntax.Token { return s.Name })
	b.itemTypes = map[int]*model.TypeRef{}
	for i := range source.SelectionInputs {
		b.plan.Inputs = append(b.plan.Inputs, b.compileSelectionInput(i, &source.SelectionInputs[i]))
	}
	for i := range source.Selections {
		b.plan.Selectors = append(b.plan.Selectors, b.compileSelector(&source.Selections[i]))
	}
	b.Selection = &model.BindingSelection{Plan: model.JSONOf(b.plan)}
}

// compileSelectionInput compiles one list input, and records its item type in b.itemTypes[index].
func (b *bindingBuilder) compileSelectionInput(index int, source *syntax.SelectionInput) model.SelectionInput {
	list := b.compileTypeExpr(source.As)
	in := model.SelectionInput{Name: source.Name.Text, ListType: list.String()}
	if shape := b.unwrapType(list, false); shape.Kind == model.List {
		b.itemTypes[index] = shape.Of
		if element := b.unwrapType(shape.Of, false); element.Kind == model.Optional {
			b.itemTypes[index], in.OptionalItems = element.Of, true
		}
		in.ItemType = b.itemTypes[index].String()
	} else if b.isTypeDeclared(list) {
		b.reportError(syntax.Token{Pos: source.As.Pos}, diag.TypeMismatch, "write `List<…>`", "`%s` is not a list", list)
	}
	path, fromEvent := strings.CutPrefix(source.From.Text, "event.")
	if !fromEvent {
		b.reportError(source.From, diag.InvalidValue, "write `event.<field>`", "`%s` is not a path into the event", source.From.Text)
		return in
	}
	eventValue := b.compileEventValue(syntax.Token{Text: path, Pos: source.From.Pos})
	if eventValue.Type == nil {
		return in
	}
	for _, t := range [...]*model.TypeRef{list, b.itemTypes[index], eventValue.Type} {
		if name := t.DeclaredName(); name != "" {
			b.traversedTypes = append(b.traversedTypes, name)
		}
	}
	for _, entry := range eventValue.Types {
		b.traversedTypes = append(b.traversedTypes, entry.Key)
	}
	if in.Source.Kind, in.Source.Plan = "accessor", eventValue.Plan; eventValue.Plan == nil {
		in.Source.Kind, in.Source.Field = "field", new(toSourceField(model.FindField(b.eventFields, path)))
	}
	if reason := b.requireConversion(eventValue.Type, list, source.Name); reason != "" {
		in.Conversion = &reason
	}
	return in
}

// planItemAccessor plans a path that starts at `item`, and returns the type that it reads.
func (b *bindingBuilder) planItemAccessor(item *model.TypeRef, segments []string, pos diag.Pos) (*model.AccessorPlan, *model.TypeRef) {
	plan, t, types := b.planAccessor(&model.Field{Name: "item", Type: *item}, segments, pos)
	b.traversedTypes = append(b.traversedTypes, types...)
	return plan, t
}

// requireEarlierSelection returns the index of an already compiled selection, or reports an error and returns -1.
func (b *bindingBuilder) requireEarlierSelection(name *syntax.Token) int {
	names := sliceutil.MapPointers(b.plan.Selectors, func(s *model.Selector) string { return s.Name })
	index := slices.Index(names, name.Text)
	if index < 0 {
		b.reportUnknownMember(diag.UndeclaredReference, "the binding", "earlier selection", *name, slices.Values(names))
	}
	return index
}

// compileSelector compiles one selection. If its input does not resolve, the result's Input is -1.
func (b *bindingBuilder) compileSelector(source *syntax.Selection) model.Selector {
	s := model.Selector{Name: source.Name.Text, Input: -1}
	if (source.First != nil) == (len(source.FirstPresent) > 0) {
		b.reportConflict(source.Name.Pos, "write exactly one of them", "a selection requires either `first` or `first_present`")
		return s
	}
	if source.First == nil {
		s.Operation.Kind, s.Operation.Selections = "first_present", sliceutil.MapPointers(source.FirstPresent, b.requireEarlierSelection)
		if first := s.Operation.Selections[0]; first >= 0 {
			s.Input = b.plan.Selectors[first].Input
		}
		return s
	}
	inputs := sliceutil.MapPointers(b.plan.Inputs, func(in *model.SelectionInput) string { return in.Name })
	if s.Input = slices.Index(inputs, source.First.In.Text); s.Input < 0 {
		b.reportUnknownMember(diag.UndeclaredReference, "the binding", "selection input", source.First.In, slices.Values(inputs))
		return s
	}
	item := b.itemTypes[s.Input]
	s.Operation.Kind, s.Operation.Excluding = "first", sliceutil.MapPointers(source.First.Excluding, b.requireEarlierSelection)
	before := len(b.diagnostics)
	if node := b.compilePredicate(source.First.Where, scope{namespaces: []namespace{{name: "item", valueType: item}}}); node != nil && item != nil && len(b.diagnostics) == before {
		s.Operation.Predicate = node.JSON()
		s.Operation.Reads = sliceutil.MapPointers(node.Paths(), func(path *string) model.Entry[*model.AccessorPlan] {
			plan, _ := b.planItemAccessor(item, strings.Split(*path, "."), source.First.Where.Pos)
			return newEntry(*path, plan)
		})
	}
	return s
}

// compileSelectionValue compiles a `mapping` source that reads path from the named selection.
func (b *bindingBuilder) compileSelectionValue(name syntax.Token, path []syntax.Token) model.Value {
	if b.eventFields == nil && b.Event != "" {
		return model.Value{}
	}
	index := b.requireEarlierSelection(&name)
	if index < 0 || b.itemTypes[b.plan.Selectors[index].Input] == nil {
		return model.Value{}
	}
	plan, t := b.planItemAccessor(b.itemTypes[b.plan.Selectors[index].Input], append([]string{"item"}, getTexts(path)...), name.Pos)
	if plan == nil {
		return model.Value{}
	}
	return model.Value{Kind: "selection", Selector: &index, Projection: model.JSONOf(plan), Type: wrapOptionalIf(true, t)}
}
