package diff

import (
	"slices"
	"strings"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
)

func (s scope) compareType(before, after *model.Type) {
	s.compareSubjectNaming(&before.Naming, &after.Naming)
	compareValues(s, "reading-contract-changed", &before.Reading, &after.Reading, encodeJSON)
	compareValues(s, "ordered-changed", &before.Ordered, &after.Ordered, encodeJSON)
	if !s.isStrict() {
		s.withPath("variants").compareVariantAttributes(before.Body.Variants.Enum, after.Body.Variants.Enum)
	}
	if before.Body.Kind != after.Body.Kind {
		s.withPath("fields").compareFieldResiduals(before.Body.Fields, after.Body.Fields)
		compareValues(s, "kind-changed", &before.Body, &after.Body, newTextEncoder(func(body model.Body) string { return body.Kind }))
		return
	}
	s.compareTypeBody(&before.Body, &after.Body)
}

// compareVariantAttributes adds differing attributes to the residual. ESS also counts those of a
// variant that is added, removed or reordered.
func (s scope) compareVariantAttributes(before, after []model.Variant) {
	type attributes struct {
		Attributes []model.Attribute `json:"attributes"`
	}
	compareMemberResiduals(s, before, after, getVariantName, func(variant model.Variant) (attributes, bool) {
		return attributes{variant.Attributes}, len(variant.Attributes) > 0
	})
}

func getVariantName(variant *model.Variant) string { return variant.Name }

func (s scope) compareTypeBody(before, after *model.Body) {
	s.compareRepresentation(before, after)
	compareText(s, "alphabet-changed", &before.Alphabet, &after.Alphabet, "")
	compareText(s, formatPartKind("prefix-", before.Prefix == "", after.Prefix == ""), &before.Prefix, &after.Prefix, "")
	s.withPath("fields").compareFields("field", &before.Fields, &after.Fields)
	s.compareInvariants(&before.Invariants, &after.Invariants)
	compareText(s, "union-tag-changed", &before.Tag, &after.Tag, "")
	listComparer[model.Variant]{
		kindPrefix: "variant", getName: getVariantName, compareMember: scope.compareVariant,
	}.compareLists(s.withPath("variants"), &before.Variants.Enum, &after.Variants.Enum)
	s.withPath("variants").compareUnionVariants((*[]unionVariant)(&before.Variants.Union), (*[]unionVariant)(&after.Variants.Union))
}

func (s scope) compareVariant(before, after *model.Variant) {
	compareTextWithDefault(s, "variant-summary-changed", &before.Summary, &after.Summary, "")
	s.compareNaming("variant-", &before.Naming, &after.Naming, before.Name)
	compareValues(s, "variant-attributes-changed", &before.Attributes, &after.Attributes, newListEncoder(formatAttribute))
	// A variant with nothing but its name is written as a string, so its keys would not be found.
	compareResidual(s, &before.Naming, &after.Naming)
	ignoreValues(&before.Naming, &after.Naming)
	ignoreValues(&before.Attributes, &after.Attributes) // under ESS's rules, compareVariantAttributes has compared them
}

func formatAttribute(attribute model.Attribute) string {
	if attribute.Value == nil {
		return attribute.Name + ": " + attribute.Type
	}
	return attribute.Name + ": " + attribute.Type + " = " + *attribute.Value
}

type unionVariant = model.Entry[*model.TypeRef]

func (s scope) compareUnionVariants(before, after *[]unionVariant) {
	formatPayloadType := func(payload *model.TypeRef) string {
		if payload == nil {
			return delta.UnitVariant
		}
		return payload.String()
	}
	listComparer[unionVariant]{
		kindPrefix: "variant", getName: getEntryKey[*model.TypeRef], unordered: true,
		compareMember: func(s scope, before, after *unionVariant) {
			compareValues(s, "variant-type-changed", &before.Value, &after.Value, newTextEncoder(formatPayloadType))
		},
	}.compareLists(s, before, after)
}

func (s scope) compareInvariants(before, after *[]model.Predicate) {
	if _, differs := diffAsJSON(before, after); !differs {
		return
	}
	format := formatInvariant
	if slices.Equal(sliceutil.Map(*before, format), sliceutil.Map(*after, format)) { // the same text has another meaning
		format = predicate.Render
	}
	compareValues(s, "invariants-changed", before, after, newListEncoder(format))
}

// compareRepresentation reports a newtype that wraps another type, with the constraints of both
// revisions where the rule set records them.
func (s scope) compareRepresentation(before, after *model.Body) {
	content, differs := diffAsJSON(&before.Of, &after.Of)
	if !differs {
		return
	}
	change := s.reportChange("representation-changed", model.Quote(takeValue(&before.Of).String()), model.Quote(takeValue(&after.Of).String()), content)
	beforeBase, beforeConstraints := collectConstraints(s.before, s.subject)
	afterBase, afterConstraints := collectConstraints(s.after, s.subject)
	if beforeBase != nil && beforeBase.Equal(afterBase) && !s.isStrict() && s.supportsVersion(delta.AdmitsVersion) {
		change.Admits = &delta.Admits{Before: beforeConstraints, After: afterConstraints}
	}
}

// collectConstraints follows the chain of newtypes that starts at the type name, and returns the type
// at its end with all constraints on the chain. base is nil if the chain has a clock reading or a cycle.
func collectConstraints(m *model.Model, name string) (base *model.TypeRef, constraints delta.Constraints) {
	base = &model.TypeRef{Kind: model.Declared, Name: name}
	for visited := map[string]bool{}; base != nil && base.Kind == model.Declared; {
		declared := model.As[*model.Type](m.Find(model.KindType, base.Name))
		if declared == nil || declared.Reading != nil || visited[base.Name] {
			return nil, constraints
		}
		body := &declared.Body
		if body.Kind != model.Newtype {
			break
		}
		if body.Alphabet != "" {
			constraints.Alphabet = new(intersectAlphabets(body.Alphabet, constraints.Alphabet))
		}
		if body.Prefix != "" {
			constraints.Prefixes = append(constraints.Prefixes, body.Prefix)
		}
		constraints.Invariants = append(constraints.Invariants, sliceutil.Map(body.Invariants, predicate.Render)...)
		visited[base.Name], base = true, body.Of
	}
	constraints.Prefixes, constraints.Invariants = sliceutil.SortUnique(constraints.Prefixes), sliceutil.SortUnique(constraints.Invariants)
	return base, constraints
}

// intersectAlphabets returns the sorted characters of alphabet that other has. A nil other has all.
func intersectAlphabets(alphabet string, other *string) string {
	return string(sliceutil.SortUnique(sliceutil.Filter([]rune(alphabet), func(character rune) bool {
		return other == nil || strings.ContainsRune(*other, character)
	})))
}
