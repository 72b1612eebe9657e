package compatibility

import (
	"slices"

	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// resolvedType is a type with its optionals and newtypes unwrapped.
type resolvedType struct {
	// kind is a primitive's name, or model.List, Map, Struct, Enum or Union; "" if there is none.
	kind     string
	optional bool
	// written is the type before unwrapping, and base the type after it.
	written, base *model.TypeRef
	// chain lists the unwrapped newtypes from the outermost, then the base if that is declared.
	chain []*model.Type
}

// resolveType unwraps the optionals and newtypes of ref.
func (r revision) resolveType(ref *model.TypeRef) resolvedType {
	found := resolvedType{written: ref}
	for ref != nil {
		switch found.base = ref; ref.Kind {
		case model.Optional:
			found.optional, ref = true, ref.Of
		case model.Primitive:
			found.kind, ref = ref.Name, nil
		case model.Declared:
			declared := findDecl[model.Type](r, ref.Name)
			if declared == nil || slices.Contains(found.chain, declared) {
				return found
			}
			found.chain = append(found.chain, declared)
			if ref = declared.Body.Of; ref == nil {
				found.kind = declared.Body.Kind
			}
		default:
			found.kind, ref = ref.Kind, nil
		}
	}
	return found
}

// getContainer returns the JSON container of the type, and whether it is known.
func (r resolvedType) getContainer() (container delta.Container, known bool) {
	switch r.kind {
	case "", "json":
		return 0, false
	case model.Struct, model.Union:
		return delta.Record, true
	case model.List:
		return delta.List, true
	case model.Map:
		return delta.Map, true
	default:
		return delta.Scalar, true
	}
}

// getEncoding returns the class of kinds whose values can have the same JSON encoding as those of r.
func (r resolvedType) getEncoding() string {
	switch r.kind {
	case "string", "uuid", "timestamp", "duration", "bytes", model.Enum:
		return "text"
	case "integer", "decimal", "binary64":
		return "number"
	case model.Struct, model.Union, model.Map:
		return "object"
	}
	return r.kind
}

// checkKindAssignable returns whether every value of the base type of from is a value of the base type of to, whose kind differs.
func checkKindAssignable(to, from resolvedType) delta.Verdict {
	switch {
	case to.kind == "json":
		return delta.Compatible
	case to.kind == "string" && from.kind == "decimal": // a decimal may be encoded as a string
		return delta.Unknown
	case to.getEncoding() != from.getEncoding():
		return delta.Breaking
	case to.kind == "string":
		return delta.Compatible
	case to.getEncoding() == "text" && from.kind != model.Enum, to.kind == "integer":
		return delta.Breaking
	}
	return delta.Unknown
}

// assignability is whether the after revision accepts every value of the before revision (backward), and the reverse (forward).
type assignability struct{ backward, forward delta.Verdict }

var unknownAssignability = assignability{delta.Unknown, delta.Unknown}

// combineWorst returns the worse of a and other in each direction.
func (a assignability) combineWorst(other assignability) assignability {
	return assignability{max(a.backward, other.backward), max(a.forward, other.forward)}
}

// newAssignability returns an assignability that is breaking backward if isLost, and breaking forward if isGained.
func newAssignability(isLost, isGained bool) (result assignability) {
	if isLost {
		result.backward = delta.Breaking
	}
	if isGained {
		result.forward = delta.Breaking
	}
	return result
}

// compareSupport returns the assignability of an additional encoding, given whether each revision admits it.
func compareSupport(before, after bool) assignability {
	return newAssignability(before && !after, after && !before)
}

// selectWireRule returns same-wire if a is compatible in both directions, and otherwise the value rule.
func (a assignability) selectWireRule() delta.Rule {
	return [...][3]delta.Rule{ // by a.backward, then a.forward
		delta.Compatible: {delta.RuleSameWire, delta.RuleUndecided, delta.RuleValuesWidened},
		delta.Unknown:    {delta.RuleUndecided, delta.RuleUndecided, delta.RuleValuesGained},
		delta.Breaking:   {delta.RuleValuesNarrowed, delta.RuleValuesLost, delta.RuleValuesReplaced},
	}[a.backward][a.forward]
}

// classifyTypeChange returns the rule for a change that replaces a type. Example:
// Uuid → String: values-widened, but Timestamp → String: values-gained.
func (c classification) classifyTypeChange() delta.Rule {
	w := c.newWireComparison()
	switch c.Kind.Name {
	case "kind-changed", "representation-changed":
		return w.compareResolved(c.resolveSubjects()).selectWireRule()
	case "variant-type-changed":
		return w.comparePayloads(c.getChangedTypes()).selectWireRule()
	}
	return w.compareFields(c.findChangedField()).selectWireRule()
}

// resolveSubjects resolves the changed type in each revision.
func (c classification) resolveSubjects() (before, after resolvedType) {
	subject := &model.TypeRef{Kind: model.Declared, Name: c.Subject}
	return c.before.resolveType(subject), c.after.resolveType(subject)
}

// getChangedTypes returns the type in each revision for a change that replaces a type.
func (c classification) getChangedTypes() (before, after *model.TypeRef) {
	if c.Kind.Category != model.KindType || c.Kind.MemberKey == "field" {
		beforeField, afterField := c.findChangedField()
		return &beforeField.Type, &afterField.Type
	}
	selectType := func(t *model.Type) *model.TypeRef {
		switch c.Kind.Name {
		case "representation-changed":
			return t.Body.Of
		case "variant-type-changed":
			payload, _ := t.Body.Variants.Union.Get(c.Member)
			return payload
		}
		return &model.TypeRef{Kind: model.Declared, Name: t.Name}
	}
	beforeType, afterType := findSubjects[model.Type](c)
	return selectType(beforeType), selectType(afterType)
}
