package compile

import (
	"slices"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
	"ripple/internal/ess/syntax"
)

func toToken(n *yamltree.Node) syntax.Token { return syntax.Token{Text: n.Text, Pos: n.Pos} }

// toTokens returns the tokens of a list's items, or the single token of any other node.
func toTokens(n *yamltree.Node) []syntax.Token {
	if n.Kind == yamltree.List {
		return sliceutil.MapPointers(n.Items, toToken)
	}
	return []syntax.Token{toToken(n)}
}

// hasKeys reports whether a node is a mapping with exactly these keys.
func hasKeys(n *yamltree.Node, keys ...string) bool {
	return n.Kind == yamltree.Map && len(n.Items) == 2*len(keys) && !slices.ContainsFunc(keys, func(key string) bool { return n.Get(key) == nil })
}

// compileValues compiles the outcome's row filter, `sets`, `payload` and `affects`.
func (b *outcomeBuilder) compileValues() {
	o := b.source
	if b.out.Instances != nil {
		b.out.Instances.Filter = encodePredicate(b.compilePredicate(o.Instances.Where, b.buildSetEffectScope(b.entity)))
	}
	if b.entity != nil && len(o.Sets) > 0 {
		b.out.Sets = b.compileAssignments(quoteName(b.entity.Name.Text), b.getStoredFields(b.entity), o.Sets)
	}
	for _, block := range o.Payload {
		switch name := block.Key.Text; {
		case name == o.Error.Text:
			if declaration := getBody[*syntax.Error](b.findUnit(model.KindError, name)); declaration != nil && b.requireFormat(19, block.Key.Pos, "a payload for the error") {
				b.out.ErrorPayload = b.compileAssignments(quoteName(name), b.convertFields(declaration.Fields), block.Value)
			}
		case !slices.Contains(b.out.Emits, name):
			b.reportUnknownMember(diag.UndeclaredReference, quoteName(o.Name.Text), "emitted event", block.Key, slices.Values(b.out.Emits))
		case b.findEvent(name) != nil:
			b.out.Payload = append(b.out.Payload, model.Payload{Event: name, Fields: b.compileAssignments(quoteName(name), b.convertFields(b.findEvent(name).Fields), block.Value)})
		}
	}
	slices.SortFunc(b.out.Payload, func(x, y model.Payload) int { return model.CompareNames(x.Event, y.Event) })
	b.inAffects = true
	b.out.Affects = sliceutil.MapPointers(o.Affects, b.compileAffect)
	b.sortPayloadReads()
}

func (b *outcomeBuilder) compileAssignments(owner string, targets []model.Field, sources syntax.Pairs[syntax.Raw]) []model.Assignment {
	return b.assignFields(owner, targets, sources, b.compileValue)
}

// assignFields compiles each of sources with compileValue, and returns the assignments in the order of targets.
func (r *resolver) assignFields(owner string, targets []model.Field, sources syntax.Pairs[syntax.Raw], compileValue func(*yamltree.Node, *model.TypeRef) model.Value) []model.Assignment {
	indexes := indexFieldsByName(targets)
	assignments := make([]model.Assignment, 0, len(sources))
	for _, source := range sources {
		index, known := indexes[source.Key.Text]
		if !known {
			r.reportUnknownMember(diag.UndeclaredReference, owner, "field", source.Key, yieldFieldNames(targets))
			continue
		}
		a := model.Assignment{Target: source.Key.Text, TargetType: targets[index].Type, Value: compileValue(source.Value.Node, &targets[index].Type)}
		if from := a.Value.Type; from != nil && a.Value.Kind != "append" {
			if a.Value.Kind == "input_or_generated" && from.Kind == model.Optional {
				from = from.Of
			}
			a.Conversion = r.requireConversion(from, &a.TargetType, syntax.Token{Text: a.Target, Pos: source.Key.Pos})
		}
		if a.Value.Kind == "payload_read" {
			a.Conversion = "" // ESS records none
		}
		assignments = append(assignments, a)
	}
	slices.SortFunc(assignments, func(x, y model.Assignment) int { return indexes[x.Target] - indexes[y.Target] })
	return assignments
}

// findConversion returns the declared conversion between two types, or nil.
func (r *resolver) findConversion(from, to *model.TypeRef) *syntax.Conversion {
	for _, u := range r.lookUpUnits(byConversion, formatConversionKey(from, to)) {
		if c := getBody[*syntax.Conversion](u); c != nil && r.resolveType(c.From.Ref).Equal(from) && r.resolveType(c.To.Ref).Equal(to) {
			return c
		}
	}
	return nil
}

func (r *resolver) isConvertible(from, to *model.TypeRef) bool {
	return isAssignable(from, to) || r.findConversion(from, to) != nil
}

// requireConversion returns the `because` of the conversion between two types, or "" if none applies.
// It reports an error at target if the types are incompatible.
func (r *resolver) requireConversion(from, to *model.TypeRef, target syntax.Token) string {
	if isAssignable(from, to) {
		return ""
	}
	if c := r.findConversion(from, to); c != nil {
		return c.Because
	}
	// From ess/16 a guard may prove an Optional present, and each later format accepts more proofs.
	mayBeValid := r.format > NewestFormat || r.format >= 16 && r.isConvertible(stripOptional(from), stripOptional(to))
	if !mayBeValid && r.isTypeDeclared(from) && r.isTypeDeclared(to) && !slices.ContainsFunc(r.lookUpUnits(byConversion, formatConversionKey(from, to)), (*unit).hasParseErrors) && !r.partial {
		r.reportError(target, diag.TypeMismatch, "use the same type, or declare a conversion under `conversions`", "`%s` is `%s`, and its source is `%s`", target.Text, to, from)
	}
	return ""
}

// narrowOptional strips Optional from declared if the value is proved present and target does not accept it otherwise.
func (r *resolver) narrowOptional(declared, target *model.TypeRef, isPresent bool) *model.TypeRef {
	return stripOptionalIf(isPresent && declared != nil && !r.isConvertible(declared, target), declared)
}

// requireInputPath returns the type of an input or of one of its members. After an error its Kind is empty.
func (b *commandBuilder) requireInputPath(path syntax.Token) *model.TypeRef {
	if !strings.Contains(path.Text, ".") {
		if field := b.requireInput(path); field != nil {
			return &field.Type
		}
	} else if resolved := b.requirePath(&scope{fields: b.Input}, path, diag.UndeclaredReference); resolved.valueType != nil && b.requireFormat(22, path.Pos, "a path into an input") {
		return wrapOptionalIf(resolved.mayBeAbsent, resolved.valueType)
	} else if b.diagnostics == nil && b.isInputTypeDeclared(path) {
		b.reportError(path, diag.TypeMismatch, "name a member of a struct", "`%s` leads into a union, a map or Json", path.Text)
	}
	return new(model.TypeRef)
}

// isInputTypeDeclared reports whether the type of the input at which path starts resolves without parse errors.
func (b *commandBuilder) isInputTypeDeclared(path syntax.Token) bool {
	root := model.FindField(b.Input, predicate.RootSegment(path.Text))
	return root != nil && (root.Type.DeclaredName() == "" || b.findType(root.Type.DeclaredName()) != nil)
}

// isInputPresent reports whether the outcome is selected only if the named input is present.
func (b *outcomeBuilder) isInputPresent(name string) bool {
	c := &b.out.Condition
	switch {
	case b.format < 16 || strings.Contains(name, "."):
		return false
	case c.Kind == model.Otherwise:
		return slices.ContainsFunc(b.outcomeBuilders, func(other outcomeBuilder) bool {
			return other.out.Error != "" && other.out.Condition.Kind == model.When && other.inputGuard.Kind == predicate.Not &&
				other.inputGuard.Children[0].Kind == predicate.Defined && impliesPresence(other.inputGuard.Children[0], name)
		})
	default:
		return impliesPresence(b.inputGuard, name) || b.format >= 27 && c.Kind == model.Related && c.Via.From == "input" && c.Via.Field == name
	}
}

// compileValue compiles the source n of a value for a field of type target.
func (b *outcomeBuilder) compileValue(n *yamltree.Node, target *model.TypeRef) model.Value {
	if path, isInput := strings.CutPrefix(n.Text, "input."); isInput {
		declared := b.requireInputPath(syntax.Token{Text: path, Pos: n.Pos})
		return model.Value{Kind: "input_field", Field: path, Type: b.narrowOptional(declared, target, b.isInputPresent(path))}
	}
	switch field, isSubject := strings.CutPrefix(n.Text, "subject."); {
	case isSubject && predicate.IsPath(field) && !strings.ContainsAny(field, ".-"):
		b.reportError(toToken(n), diag.MisspelledReference, "write `{subject: "+field+"}`", "`%s` would be a literal", n.Text)
	case n.IsScalar():
		return b.compileLiteral(n, target)
	case n.Kind == yamltree.List && len(n.Items) == 0:
		b.requireFormat(31, n.Pos, "`[]` as a value")
		return model.Value{Kind: "empty_list"}
	case n.Kind == yamltree.Map:
		return b.compileMappingValue(n, target)
	default:
		return b.compileUnknownValue(n)
	}
	return model.Value{}
}

func (r *resolver) compileLiteral(n *yamltree.Node, target *model.TypeRef) model.Value {
	r.checkVariant(target, toToken(n))
	return model.Value{Kind: "literal", Literal: new(formatLiteral(n))}
}

// compileUnknownValue keeps an unknown value source as residual content, or reports an error under a known header.
func (r *resolver) compileUnknownValue(n *yamltree.Node) model.Value {
	if r.keepResidual("value", n) {
		return model.Value{Kind: "unread", Field: buildUnreadName(n)}
	}
	hint, token := "write `input.<field>`, a literal, or a source such as `{generated: true}`", syntax.Token{Pos: n.Pos}
	if n.Kind == yamltree.Map && len(n.Items) > 0 {
		hint, token = diag.SuggestName(n.Items[0].Text, keywordNames, hint), toToken(&n.Items[0])
	}
	r.reportError(token, diag.InvalidValue, hint, "invalid value source")
	return model.Value{}
}
