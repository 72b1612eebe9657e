package compile

import (
	"iter"
	"slices"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
	"ripple/internal/ess/syntax"
)

// resolveVia resolves the field that identifies a related row, and that row's entity, which is nil after an error.
func (b *outcomeBuilder) resolveVia(source syntax.Token) (*model.Via, *syntax.Entity) {
	name, fromInput := strings.CutPrefix(source.Text, "input.")
	if !fromInput {
		subject := b.requireSubject(source.Pos)
		if subject == nil {
			return nil, nil
		}
		field := b.requireField(quoteName(subject.Name.Text), b.getStoredFields(subject), source)
		if field == nil || !b.isTypeDeclared(&field.Type) {
			return nil, nil
		}
		return &model.Via{From: "subject", Field: name, Type: field.Type}, b.requireReferencedEntity(source, &field.Type, yieldForeignKey(subject, name))
	}
	t := b.requireInputPath(syntax.Token{Text: name, Pos: source.Pos})
	if !b.isTypeDeclared(t) {
		return nil, nil
	}
	if stripOptional(t).Kind == model.List {
		b.requireFormat(28, source.Pos, "a list as `via`")
	}
	return &model.Via{From: "input", Field: name, Type: *t}, b.requireReferencedEntity(source, t, b.findForeignKeys(name))
}

// findForeignKeys yields the stored fields that input is assigned to or identifies, this outcome's first.
func (b *outcomeBuilder) findForeignKeys(input string) iter.Seq[foreignKey] {
	return func(yield func(foreignKey) bool) {
		more := b.yieldOwnForeignKeys(input, yield)
		for i := 0; more && i < len(b.outcomeBuilders); i++ {
			more = b.outcomeBuilders[i].yieldOwnForeignKeys(input, yield)
		}
	}
}

// yieldOwnForeignKeys is findForeignKeys for this outcome alone. It returns false if yield did.
func (b *outcomeBuilder) yieldOwnForeignKeys(input string, yield func(foreignKey) bool) (more bool) {
	if b.entity == nil {
		return true
	}
	for _, set := range b.source.Sets {
		if set.Value.Text == "input."+input && !yield(foreignKey{b.entity, set.Key.Text}) {
			return false
		}
	}
	return !b.isIdentifiedBy(input) || yield(foreignKey{b.entity, b.entity.Identity.Name.Text})
}

// isIdentifiedBy reports whether input identifies the outcome's row, or sets the event field that identifies a created row.
func (b *outcomeBuilder) isIdentifiedBy(input string) bool {
	o := b.source
	return o.Instance.Text == input || o.Creates.Text != "" && slices.ContainsFunc(o.Payload, func(block syntax.Pair[syntax.Pairs[syntax.Raw]]) bool {
		return slices.ContainsFunc(block.Value, func(field syntax.Pair[syntax.Raw]) bool {
			return field.Key.Text == o.Instance.Text && field.Value.Text == "input."+input
		})
	})
}

// compileSelection compiles the predicate that selects rows of entity, and also returns its tree.
func (b *outcomeBuilder) compileSelection(entity *syntax.Entity, where syntax.Raw) (*model.Selection, *predicate.Node) {
	selection := &model.Selection{Entity: entity.Name.Text}
	s := b.buildRowScope(entity).addNamespaces(namespace{name: "payload"})
	s.verbatim = b.inAffects
	node := b.compilePredicate(where, s)
	if selection.Where = encodePredicate(node); node == nil || model.FindField(b.getObservableFields(entity), "payload") != nil {
		return selection, node
	}
	for path := range node.Reads() {
		if rest, isPayload := strings.CutPrefix(path, "payload."); isPayload && b.requireFormat(27, where.Pos, "`payload.` in a selector") {
			read := b.resolvePayloadRead(syntax.Token{Text: rest, Pos: where.Pos})
			if read != nil && !slices.ContainsFunc(selection.Reads, func(seen model.PublishedRead) bool { return seen.Event == read.Event && seen.Field == read.Field }) {
				selection.Reads = append(selection.Reads, *read)
			}
		}
	}
	if len(selection.Reads) > 1 {
		b.unsortedSelections = append(b.unsortedSelections, selection)
	}
	return selection, node
}

// sortPayloadReads sorts each selector's `payload.` reads in dependency order: by the longest chain of
// selectors that each depends on, and then in source order.
func (b *outcomeBuilder) sortPayloadReads() {
	if b.unsortedSelections == nil {
		return
	}
	type payloadField struct{ event, field string }
	sources, depths := map[payloadField]*model.Value{}, map[payloadField]int{}
	for _, block := range b.out.Payload {
		for i := range block.Fields {
			sources[payloadField{block.Event, block.Fields[i].Target}] = &block.Fields[i].Value
		}
	}
	var computeValueDepth func(*model.Value) int
	computeReadDepth := func(read model.PublishedRead) int {
		key := payloadField{read.Event, read.Field}
		if source := sources[key]; source != nil {
			delete(sources, key) // visit each source once, so that a cycle terminates
			depths[key] = computeValueDepth(source)
		}
		return depths[key]
	}
	computeValueDepth = func(v *model.Value) (depth int) {
		for i := range v.Fields {
			depth = max(depth, computeValueDepth(&v.Fields[i].Value))
		}
		if v.Selection != nil {
			for _, read := range v.Selection.Reads {
				depth = max(depth, computeReadDepth(read)+1)
			}
		}
		return depth
	}
	for _, selection := range b.unsortedSelections {
		selection.Reads = slices.SortedStableFunc(slices.Values(selection.Reads), func(x, y model.PublishedRead) int { return computeReadDepth(x) - computeReadDepth(y) })
	}
}

// resolvePayloadRead resolves `<event>.<field>`, with optional members, among the outcome's events. It returns nil after an error.
func (b *outcomeBuilder) resolvePayloadRead(path syntax.Token) *model.PublishedRead {
	for _, emitted := range b.out.Emits {
		if !isInNamespace(path.Text, emitted) {
			continue
		}
		if event := b.findEvent(emitted); event != nil {
			name, _, _ := strings.Cut(path.Text[len(emitted)+1:], ".")
			if field := b.requireField(quoteName(emitted), b.convertFields(event.Fields), syntax.Token{Text: name, Pos: path.Pos}); field != nil {
				return &model.PublishedRead{Event: emitted, Field: name, Type: field.Type}
			}
		}
		return nil
	}
	b.reportError(path, diag.UndeclaredReference, "write `<event>.<field>`, with the full name of an event under `emits`", "`%s` is not a field of an event of this outcome", path.Text)
	return nil
}

// compileRelatedValue compiles `{related: …}`.
func (b *outcomeBuilder) compileRelatedValue(n *yamltree.Node) model.Value {
	switch {
	case hasKeys(n, "via", "field"):
		return b.compileRelatedField(n.Get("via"), toToken(n.Get("field")))
	case hasKeys(n, "entity", "where", "field"):
		b.requireFormat(22, n.Pos, "a selector in `related`")
		return b.compileSelectedField("related_selection", n, toToken(n.Get("field")))
	default:
		b.requireFormat(27, n.Pos, "`order_by` in `related`")
		value := b.compileSelectedField("related_head", n, toToken(n.Get("first")))
		if ties := n.Get("ties"); ties != nil {
			if value.Ties = ties.Text; ties.Text != "unordered" {
				b.reportError(toToken(ties), diag.InvalidValue, "write `ties: unordered`, or remove it", "`%s` is not a value of `ties`", ties.Text)
			}
		}
		return value
	}
}

func isRelatedShape(n *yamltree.Node) bool {
	return hasKeys(n, "via", "field") || hasKeys(n, "entity", "where", "field") ||
		hasKeys(n, "entity", "where", "order_by", "first") || hasKeys(n, "entity", "where", "order_by", "first", "ties")
}

// compileSelectedField compiles a read of the field name from the row that the selector n selects.
func (b *outcomeBuilder) compileSelectedField(kind string, n *yamltree.Node, name syntax.Token) model.Value {
	value := model.Value{Kind: kind, Field: name.Text}
	entity := b.requireEntity(toToken(n.Get("entity")))
	if entity == nil {
		return value
	}
	owner, fields := quoteName(entity.Name.Text), b.getObservableFields(entity)
	value.Selection, _ = b.compileSelection(entity, syntax.Raw{Node: n.Get("where")})
	value.Type = getFieldType(b.requireField(owner, fields, name))
	if order := n.Get("order_by"); order != nil {
		value.OrderBy = b.compileOrderBy(owner, fields, toTokens(order))
	}
	return value
}

// compileRelatedField compiles a read of the field name from the row that the `via` steps lead to.
func (b *outcomeBuilder) compileRelatedField(steps *yamltree.Node, name syntax.Token) model.Value {
	value := model.Value{Kind: "related_field", Field: name.Text}
	path := toTokens(steps)
	if steps.Kind == yamltree.List && b.requireFormat(22, steps.Pos, "a list of steps as `via`") && len(path) != 2 && (b.format <= NewestFormat || len(path) == 0) {
		b.reportError(syntax.Token{Pos: steps.Pos}, diag.InvalidValue, "write one field, or a list of two", "`via` has %d steps", len(path))
	}
	if len(path) == 0 {
		return value
	}
	var entity *syntax.Entity
	if value.Via, entity = b.resolveVia(path[0]); entity == nil {
		return value
	}
	mayBeAbsent := value.Via.Type.Kind == model.Optional
	for _, step := range path[1:] {
		hop := b.requireField(quoteName(entity.Name.Text), b.getStoredFields(entity), step)
		if hop == nil || !b.isTypeDeclared(&hop.Type) {
			return value
		}
		value.Through = append(value.Through, model.Hop{Entity: entity.Name.Text, Field: hop.Name, Type: hop.Type})
		mayBeAbsent = mayBeAbsent || hop.Type.Kind == model.Optional
		if entity = b.requireReferencedEntity(step, &hop.Type, yieldForeignKey(entity, hop.Name)); entity == nil {
			return value
		}
	}
	if name.Text == stateField {
		b.requireFormat(28, name.Pos, "`state` of a related row")
		value.Kind, value.Field = "related_state", ""
	}
	if field := b.requireEntityField(entity, name); field != nil {
		value.Entity, value.Type = entity.Name.Text, wrapOptionalIf(mayBeAbsent, &field.Type)
	}
	return value
}

func getFieldType(f *model.Field) *model.TypeRef {
	if f == nil {
		return nil
	}
	return &f.Type
}

// compileOrderBy compiles the keys of an `order_by` to `<field> asc` or `<field> desc`.
func (r *resolver) compileOrderBy(owner string, fields []model.Field, keys []syntax.Token) []string {
	return sliceutil.MapPointers(keys, func(key *syntax.Token) string {
		parts := append(strings.Fields(key.Text), "asc")
		if len(parts) < 2 || len(parts) > 3 || !slices.Contains([]string{"asc", "ascending", "desc", "descending"}, parts[1]) {
			r.reportError(*key, diag.InvalidValue, "write `<field>`, `<field> asc` or `<field> desc`", "`%s` is not a valid `order_by` key", key.Text)
			return ""
		}
		r.requireField(owner, fields, syntax.Token{Text: parts[0], Pos: key.Pos})
		return parts[0] + " " + strings.TrimSuffix(parts[1], "ending")
	})
}
