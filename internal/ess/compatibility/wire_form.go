package compatibility

import (
	"slices"

	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// wireComparison compares the JSON values that a type of the before revision and a type of the after revision admit.
type wireComparison struct {
	*Classifier
	// visited contains the pairs of types whose result is, or will be, part of the overall result. It ends recursion.
	visited map[[2]string]bool
}

func (c *Classifier) newWireComparison() wireComparison {
	return wireComparison{c, map[[2]string]bool{}}
}

// compareFields compares the presence and the types of two fields. Example:
// `Optional<String>` → the same with `presence: omitted_or_null`: breaking forward.
func (w wireComparison) compareFields(before, after *model.Field) assignability {
	return compareSupport(before.IsOmittable(), after.IsOmittable()).combineWorst(w.compareTypes(getValueType(before), getValueType(after)))
}

// isNullable reports whether the presence of field admits null.
func isNullable(field *model.Field) bool {
	return field.Naming.Presence == model.NullWhenAbsent || field.Naming.Presence == model.OmittedOrNull
}

// getValueType returns the type of the value under the key of field, in which Optional means nullable.
func getValueType(field *model.Field) *model.TypeRef {
	if field.Type.Kind == model.Optional && !isNullable(field) {
		return field.Type.Of
	}
	return &field.Type
}

func unwrapOptional(ref *model.TypeRef) *model.TypeRef {
	for ref != nil && ref.Kind == model.Optional {
		ref = ref.Of
	}
	return ref
}

// compareTypes compares two type expressions. A declared type with the same name in both counts as equal: its own
// changes are classified separately.
func (w wireComparison) compareTypes(before, after *model.TypeRef) assignability {
	pair := [2]string{before.String(), after.String()}
	if before.Equal(after) || w.visited[pair] {
		return assignability{}
	}
	w.visited[pair] = true
	beforeType, afterType := w.before.resolveType(before), w.after.resolveType(after)
	if unwrapOptional(before).Equal(unwrapOptional(after)) {
		return compareSupport(beforeType.optional, afterType.optional)
	}
	return w.compareResolved(beforeType, afterType)
}

// compareResolved is compareTypes that also reads a type with the same name in both revisions.
func (w wireComparison) compareResolved(before, after resolvedType) assignability {
	if before.kind == "" || after.kind == "" { // compiled JSON can contain a wrapper without an inner type
		return unknownAssignability
	}
	result := compareSupport(before.optional, after.optional)
	if shorthand := w.after.findShorthand(after); shorthand != nil && before.getEncoding() != "object" {
		expanded := w.compareTypes(unwrapOptional(before.written), &shorthand.Type)
		return result.combineWorst(assignability{max(expanded.backward, after.checkUnconstrained()), delta.Breaking})
	}
	if shorthand := w.before.findShorthand(before); shorthand != nil && after.getEncoding() != "object" {
		reduced := w.compareTypes(&shorthand.Type, unwrapOptional(after.written))
		return result.combineWorst(assignability{delta.Breaking, max(reduced.forward, before.checkUnconstrained())})
	}
	if w.areDistinct(before.chain, after.chain) {
		result = result.combineWorst(unknownAssignability)
	}
	return result.combineWorst(w.compareBases(before, after)).combineWorst(w.compareConstraints(before, after))
}

// findShorthand returns the field whose value alone is an encoding of the struct resolved, or nil.
func (r revision) findShorthand(resolved resolvedType) *model.Field {
	if resolved.kind != model.Struct {
		return nil
	}
	name, _ := r.System().Shorthands.Get(resolved.base.Name)
	return model.FindField(r.listFields(model.KindType, resolved.base.Name), name)
}

// checkUnconstrained returns unknown if an invariant may refuse a value of r.
func (r resolvedType) checkUnconstrained() delta.Verdict {
	if slices.ContainsFunc(r.chain, func(declared *model.Type) bool { return len(declared.Body.Invariants) > 0 }) {
		return delta.Unknown
	}
	return delta.Compatible
}

// areDistinct reports whether two chains of declared types may differ in meaning even if they admit the same values:
// a type is replaced by one that it did not move to, or has content that Ripple does not know. Example:
// OrderId → InvoiceId, where both still exist: true.
func (w wireComparison) areDistinct(before, after []*model.Type) bool {
	hasUnreadContent := func(r revision, chain []*model.Type) bool {
		return slices.ContainsFunc(chain, func(declared *model.Type) bool { return r.Find(model.KindType, declared.Name).UnreadJSON() != nil })
	}
	for i := range min(len(before), len(after)) {
		beforeName, afterName := before[i].Name, after[i].Name
		isMerged := model.LastSegment(beforeName) == model.LastSegment(afterName)
		isMoved := w.after.Find(model.KindType, beforeName) == nil && (isMerged || w.before.Find(model.KindType, afterName) == nil)
		if beforeName != afterName && !isMoved {
			return true
		}
	}
	return hasUnreadContent(w.before, before) || hasUnreadContent(w.after, after)
}

// compareBases compares two types without their optionals and newtypes.
func (w wireComparison) compareBases(before, after resolvedType) assignability {
	switch {
	case before.kind != after.kind:
		result := assignability{checkKindAssignable(after, before), checkKindAssignable(before, after)}
		// Guards read an instant by its time and a variant by its name, but plain text by its characters.
		if before.kind != "string" && before.kind != "uuid" {
			result.backward = max(result.backward, delta.Unknown)
		}
		return result
	case before.base.Equal(after.base):
		return assignability{}
	case before.base.Key != after.base.Key:
		return unknownAssignability.combineWorst(w.compareTypes(before.base.Inner(), after.base.Inner()))
	case before.base.Kind != model.Declared:
		return w.compareTypes(before.base.Inner(), after.base.Inner())
	}
	beforeType, afterType := findDecl[model.Type](w.before, before.base.Name), findDecl[model.Type](w.after, after.base.Name)
	switch before.kind {
	case model.Struct:
		beforeShorthand, afterShorthand := w.before.findShorthand(before), w.after.findShorthand(after)
		if beforeShorthand != nil && afterShorthand != nil && getFieldWireName(beforeShorthand) != getFieldWireName(afterShorthand) {
			return newAssignability(true, true)
		}
		return compareSupport(beforeShorthand != nil, afterShorthand != nil).combineWorst(w.compareStructs(beforeType, afterType))
	case model.Union:
		return w.compareUnions(&beforeType.Body, &afterType.Body)
	}
	return compareEnums(beforeType, afterType)
}

func getFieldName(field *model.Field) string { return field.Name }

func getFieldWireName(field *model.Field) string { return field.Naming.Wire.Or(field.Name) }

func getVariantWireName(variant *model.Variant) string { return variant.Wire.Or(variant.Name) }

// ignoresUndeclaredFields reports whether the struct typeName accepts keys that it does not declare.
func (r revision) ignoresUndeclaredFields(typeName string) bool {
	return slices.Contains(r.System().UndeclaredFieldsIgnored, typeName)
}

// compareStructs compares two structs with different names, by the rules for the fields of one struct.
func (w wireComparison) compareStructs(before, after *model.Type) assignability {
	wasOpen := w.before.ignoresUndeclaredFields(before.Name)
	result := compareSupport(wasOpen, w.after.ignoresUndeclaredFields(after.Name))
	added := indexByName(after.Body.Fields, getFieldWireName)
	for i := range before.Body.Fields {
		field := &before.Body.Fields[i]
		counterpart := added[getFieldWireName(field)]
		if counterpart == nil {
			return newAssignability(true, true)
		}
		delete(added, getFieldWireName(field))
		if counterpart.Name != field.Name { // the searches would treat the new name as absent from old requests
			result = result.combineWorst(unknownAssignability)
		}
		result = result.combineWorst(w.compareFields(field, counterpart))
	}
	for _, field := range added {
		result.backward = max(result.backward, classifyAddedField(field, wasOpen).Row().Verdicts.Callers)
	}
	return result.combineWorst(w.compareInvariants(&before.Body, &after.Body))
}

func (w wireComparison) compareUnions(before, after *model.Body) assignability {
	result := newAssignability(before.Tag != after.Tag, before.Tag != after.Tag)
	for _, variant := range slices.Concat(before.Variants.Union, after.Variants.Union) {
		beforePayload, isInBefore := before.Variants.Union.Get(variant.Key)
		afterPayload, isInAfter := after.Variants.Union.Get(variant.Key)
		if result = result.combineWorst(compareSupport(isInBefore, isInAfter)); isInBefore && isInAfter {
			result = result.combineWorst(w.comparePayloads(beforePayload, afterPayload))
		}
	}
	return result
}

// comparePayloads compares the payloads of a union variant, which are nil for a unit variant. Example:
// no payload → Optional<String>: breaking forward.
func (w wireComparison) comparePayloads(before, after *model.TypeRef) assignability {
	switch {
	case before == nil && after != nil:
		return newAssignability(after.Kind != model.Optional, true)
	case before != nil && after == nil:
		return newAssignability(true, before.Kind != model.Optional)
	}
	return w.compareTypes(before, after)
}

// compareEnums compares two enums with different names. Guards read the names, attributes and order of the variants.
func compareEnums(before, after *model.Type) assignability {
	beforeVariants, afterVariants := before.Body.Variants.Enum, after.Body.Variants.Enum
	afterByWireName := indexByName(afterVariants, getVariantWireName)
	var result assignability
	isSameMeaning, previousIndex, commonCount := before.Ordered == after.Ordered, -1, 0
	for i := range beforeVariants {
		variant := &beforeVariants[i]
		counterpart := afterByWireName[getVariantWireName(variant)]
		if counterpart == nil {
			result.backward = delta.Breaking
			continue
		}
		isSameMeaning = isSameMeaning && variant.Name == counterpart.Name && isEqualJSON(variant.Attributes, counterpart.Attributes)
		if commonCount++; before.Ordered {
			index := findVariantIndex(after, counterpart.Name)
			isSameMeaning, previousIndex = isSameMeaning && index > previousIndex, index
		}
	}
	if !isSameMeaning {
		result = result.combineWorst(unknownAssignability)
	}
	return result.combineWorst(newAssignability(false, commonCount < len(afterVariants)))
}

func findVariantIndex(enum *model.Type, name string) int {
	return slices.IndexFunc(enum.Body.Variants.Enum, func(variant model.Variant) bool { return variant.Name == name })
}
