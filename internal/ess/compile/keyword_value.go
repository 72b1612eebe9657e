package compile

import (
	"cmp"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
	"ripple/internal/ess/syntax"
)

// keywordSource is a value source of the form `{key: operand}`. Before the format since, a key that is
// not reserved is a field of a nested mapping.
type keywordSource struct {
	key      string
	since    int
	reserved bool
}

var keywordSources = []keywordSource{
	{"response", 4, true}, {"generated", 4, true}, {"cleared", 1, true}, {"subject", 14, true}, {"increment", 14, true}, {"input", 14, true},
	{"caller", 16, false}, {"count", 16, false}, {"related", 16, false}, {"changed", 25, false}, {"payload", 27, false},
	{"expr", 27, false}, {"missing", 28, false}, {"append", 31, false},
}

var keywordNames = mapLazily(keywordSources, func(s *keywordSource) string { return s.key })

// compileMappingValue compiles a value source that is a mapping: a keyword source or the fields of a struct.
func (b *outcomeBuilder) compileMappingValue(n *yamltree.Node, target *model.TypeRef) model.Value {
	structType := b.findUnderlyingType(target, model.Struct)
	switch {
	case hasKeys(n, "input", "else"):
		b.requireFormat(14, n.Pos, "else")
		return b.compileInputWithFallback(n, target)
	case hasKeys(n, "generated", "present") && n.Get("generated").Text == "true" && n.Get("present").Text == "true" && (structType == nil || b.format >= 27):
		b.requireFormat(27, n.Pos, "present")
		return model.Value{Kind: "generated", Present: true}
	case len(n.Items) == 2:
		for _, source := range keywordSources {
			if source.key == "missing" && strings.Count(n.Items[1].Text, ".") > 1 {
				source.since = 38 // a member of a struct input
			} else if source.key == "related" && structType != nil && hasKeys(&n.Items[1], "entity", "where", "field") {
				source.since = 22 // a selector
			}
			if source.key == n.Items[0].Text && isKeywordOperand(source.key, &n.Items[1]) && (source.reserved || structType == nil || b.format >= source.since) {
				b.requireFormat(source.since, n.Pos, source.key)
				return b.compileKeywordValue(source.key, &n.Items[1], target)
			}
		}
	}
	if structType == nil {
		if name := b.unwrapType(target, true); name.Kind == model.Declared && b.findType(name.Name) == nil {
			return model.Value{}
		}
		return b.compileUnknownValue(n)
	}
	if len(n.Items) == 2 && model.FindField(b.convertFields(structType.Fields), n.Items[0].Text) == nil &&
		(b.format > NewestFormat || diag.FindNearestName(n.Items[0].Text, keywordNames) != "") {
		return b.compileUnknownValue(n)
	}
	var members syntax.Pairs[syntax.Raw]
	for key, value := range n.Entries() {
		members = append(members, syntax.Pair[syntax.Raw]{Key: toToken(key), Value: syntax.Raw{Node: value}})
	}
	b.requireFormat(14, n.Pos, "a nested mapping")
	return model.Value{Kind: "struct", Fields: b.compileAssignments(quoteName(structType.Name.Text), b.convertFields(structType.Fields), members)}
}

// isKeywordOperand reports whether operand has the form that the keyword source key requires.
func isKeywordOperand(key string, operand *yamltree.Node) bool {
	switch key {
	case "generated", "cleared":
		return operand.Kind == yamltree.Bool && operand.Text == "true"
	case "increment":
		_, isNumber := predicate.FormatDecimal(operand.Text)
		return isNumber
	case "count":
		return operand.Text == "changed"
	case "related":
		return isRelatedShape(operand)
	case "missing", "append":
		return strings.HasPrefix(operand.Text, "input.")
	case "caller", "changed", "subject", "response":
		return operand.Kind == yamltree.String && !strings.HasPrefix(operand.Text, "input.")
	default:
		return key != "input" && operand.Kind == yamltree.String
	}
}

func (b *outcomeBuilder) compileKeywordValue(key string, operand *yamltree.Node, target *model.TypeRef) model.Value {
	name := toToken(operand)
	switch key {
	case "response":
		return model.Value{Kind: "response_field", Field: name.Text, Type: getFieldType(b.requireField("the response of "+quoteName(b.Name), b.Response, name))}
	case "caller":
		return model.Value{Kind: "caller_attribute", Attribute: name.Text, Type: getFieldType(b.requireField("the caller of "+quoteName(b.Name), b.callerAttributes, name))}
	case "subject", "changed":
		return b.compileRowValue(key, name)
	case "increment":
		return model.Value{Kind: key, By: formatLiteral(operand)}
	case "count":
		return model.Value{Kind: "changed_count"}
	case "related":
		value, c := b.compileRelatedValue(operand), &b.out.Condition
		sameRow := value.Via != nil && c.Kind == model.Related && value.Through == nil && c.Via.From == value.Via.From && c.Via.Field == value.Via.Field
		if isPresent := sameRow && b.isStoredFieldPresent(value.Field); isPresent && value.Via.Type.Kind == model.Optional {
			value.Type = b.narrowOptional(value.Type, target, true)
		} else {
			value.Type = stripOptionalIf(isPresent, value.Type)
		}
		return value
	case "payload":
		if read := b.resolvePayloadRead(name); read != nil {
			return model.Value{Kind: "payload_read", Event: read.Event, Field: read.Field, Type: &read.Type}
		}
	case "expr":
		c := b.compileExpression(&scope{namespaces: []namespace{newPrefix("input", b.Input), {name: "subject", fields: b.getSubjectFields()}}}, name)
		return model.Value{Kind: "expression", Expr: c.text, Computes: c.primitive, Optional: c.optional}
	case "missing":
		name.Text = strings.TrimPrefix(name.Text, "input.")
		list := b.requireInputPath(name)
		return model.Value{Kind: "missing_element", Field: name.Text, Type: cmp.Or(b.unwrapType(list, true).Of, list)}
	case "append":
		name.Text = strings.TrimPrefix(name.Text, "input.")
		return model.Value{Kind: key, Field: name.Text, Type: b.requireInputPath(name)}
	}
	return model.Value{Kind: key}
}

// compileRowValue compiles a read of a field's value before the outcome. row is "subject" or "changed".
func (b *outcomeBuilder) compileRowValue(row string, name syntax.Token) model.Value {
	entity := b.requireSubject(name.Pos)
	if row == "changed" && b.entity != nil {
		entity = b.entity
	}
	if entity == nil {
		return model.Value{}
	}
	t := getFieldType(b.requireEntityField(entity, name))
	if name.Text == stateField {
		b.requireFormat(23, name.Pos, "`state` as a source")
		return model.Value{Kind: row + "_state", Type: t}
	}
	isPresent := row == "subject" && b.out.Condition.Kind == model.SubjectPredicate && b.isStoredFieldPresent(name.Text)
	return model.Value{Kind: row + "_field", Field: name.Text, Type: stripOptionalIf(isPresent, t)}
}

// isStoredFieldPresent reports whether the outcome's row guard proves that field is present.
func (b *outcomeBuilder) isStoredFieldPresent(field string) bool {
	return b.format >= 27 && impliesPresence(b.rowGuard, field)
}

// stripOptionalIf narrows the type of a stored field that is proved present. Unlike narrowOptional, it ignores the target.
func stripOptionalIf(isPresent bool, t *model.TypeRef) *model.TypeRef {
	if isPresent && t != nil && t.Kind == model.Optional {
		return t.Of
	}
	return t
}

func (b *outcomeBuilder) compileInputWithFallback(n *yamltree.Node, target *model.TypeRef) model.Value {
	name, fallback := toToken(n.Get("input")), n.Get("else")
	value := model.Value{Kind: "input_or_generated", Field: name.Text, Type: b.requireInputPath(name)}
	switch path, isInput := strings.CutPrefix(fallback.Text, "input."); {
	case isInput:
		b.requireFormat(22, fallback.Pos, "an input after `else`")
		value.Otherwise = encodeSingleEntry("input", struct {
			Field string         `json:"field"`
			Type  *model.TypeRef `json:"type_ref"`
		}{path, b.requireInputPath(syntax.Token{Text: path, Pos: fallback.Pos})})
	case fallback.IsScalar():
		b.requireFormat(16, fallback.Pos, "a literal after `else`")
		value.Otherwise = model.JSONOf(b.compileLiteral(fallback, target).Literal)
	case !hasKeys(fallback, "generated") || !isKeywordOperand("generated", &fallback.Items[1]):
		value.Otherwise = model.JSONOf(b.compileUnknownValue(fallback).Field)
	}
	return value
}
