package compile

import (
	"iter"
	"slices"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
	"ripple/internal/ess/syntax"
)

func (r *resolver) compileType(t *syntax.Type) *model.Type {
	compiled := &model.Type{Name: t.Name.Text, Naming: t.Naming, Ordered: t.Ordered != nil && *t.Ordered}
	if !r.checkKindKeys(t) {
		return compiled
	}
	// Only known kinds have their keys checked, so under a newer header an unknown kind keeps all its keys.
	body := model.Body{Kind: t.Kind.Text, Alphabet: t.Alphabet, Prefix: t.Prefix, Tag: t.Tag}
	var invariantFields []model.Field
	if t.Of.Ref != nil {
		body.Of = r.compileTypeExpr(t.Of)
		invariantFields = []model.Field{{Name: "value", Type: *body.Of}}
		if last := r.findTypeDeclaration(r.unwrapType(body.Of, false)); last != nil && last.Of.Ref != nil {
			r.reportError(t.Name, diag.SelfReference, "end the chain of newtypes in another type", "`%s` wraps itself, or more than %d newtypes", t.Name.Text, maxNewtypeDepth)
		}
	}
	if t.Fields != nil {
		body.Fields = r.compileFields(t.Fields)
		invariantFields = body.Fields
		r.compileStructOptions(t, body.Fields)
	}
	if body.Of != nil || body.Fields != nil || t.Invariants != nil {
		body.Invariants = r.compileInvariants(t.Invariants, invariantFields)
	}
	if t.Variants.Enum != nil {
		body.Variants.Enum = r.compileEnumVariants(t)
	}
	if t.Variants.Union != nil {
		body.Variants.Union = model.Object[*model.TypeRef](sliceutil.MapPointers(t.Variants.Union, r.compileUnionVariant)).Sorted()
	}
	compiled.Body, compiled.Reading = body, t.Reading
	return compiled
}

// checkKindKeys checks that the type has the keys of its kind and no others.
func (r *resolver) checkKindKeys(t *syntax.Type) bool {
	kind, before := t.Kind.Text, len(r.diagnostics)
	if kind != model.Newtype && kind != model.Struct && kind != model.Enum && kind != model.Union {
		return r.format > NewestFormat
	}
	for _, key := range [...]struct {
		name, kinds       string
		required, present bool
	}{
		{"of", "newtype", true, t.Of.Ref != nil},
		{"fields", "struct", true, t.Fields != nil},
		{"variants", "enum or union", true, t.Variants.Enum != nil || t.Variants.Union != nil},
		{"tag", "union", true, t.Tag != ""},
		{"invariants", "newtype or struct", false, t.Invariants != nil},
		{"alphabet", "newtype", false, t.Alphabet != ""},
		{"prefix", "newtype", false, t.Prefix != ""},
		{"reading", "newtype", false, t.Reading != nil},
		{"undeclared_fields", "struct", false, t.UndeclaredFields != ""},
		{"shorthand", "struct", false, t.Shorthand.Text != ""},
		{"attributes", "enum", false, t.Attributes != nil},
		{"ordered", "enum", false, t.Ordered != nil},
	} {
		if key.present && !strings.Contains(key.kinds, kind) {
			r.reportError(t.Kind, diag.UnknownKey, "remove it, or change `kind` to "+key.kinds, "a type of kind %s has no key `%s`", kind, key.name)
		} else if !key.present && key.required && strings.Contains(key.kinds, kind) {
			r.reportError(t.Kind, diag.MissingKey, "add `"+key.name+":` with a value", "a type of kind %s requires the key `%s`", kind, key.name)
		}
	}
	switch variants := t.Variants; {
	case len(r.diagnostics) > before || r.unit.stateOf != nil:
	case kind == model.Enum && variants.Enum == nil || kind == model.Union && variants.Union == nil:
		r.reportError(t.Kind, diag.InvalidValue, "an enum lists its variants, and a union maps each tag to a type", "`variants` has the wrong shape for %s", quoteName(t.Name.Text))
	case (kind == model.Enum || kind == model.Union) && len(variants.Enum)+len(variants.Union) == 0:
		r.reportError(t.Name, diag.EmptyDeclaration, "add a variant", "`%s` has no variants, so it has no values", t.Name.Text)
	case kind == model.Struct && len(t.Fields) == 0:
		r.requireFormat(32, t.Name.Pos, "a struct without fields")
	}
	return len(r.diagnostics) == before
}

func (r *resolver) compileStructOptions(t *syntax.Type, fields []model.Field) {
	if t.UndeclaredFields == "ignored" {
		r.ensureExtras().lenientStruct = t.Name.Text
	}
	if t.Shorthand.Text != "" && r.requireField(quoteName(t.Name.Text), fields, t.Shorthand) != nil {
		r.ensureExtras().shorthand = &model.Entry[string]{Key: t.Name.Text, Value: t.Shorthand.Text}
	}
}

func (r *resolver) compileEnumVariants(t *syntax.Type) []model.Variant {
	variants, before := t.Variants.Enum, len(r.diagnostics)
	if r.unit.stateOf == nil {
		checkUniqueNames(r, diag.DuplicateDeclaration, "variant", variants, func(v *syntax.Variant) syntax.Token { return v.Name })
	}
	if r.format >= 32 && len(r.diagnostics) == before {
		checkUniqueNames(r, diag.DuplicateDeclaration, "wire name", variants, func(v *syntax.Variant) syntax.Token {
			return syntax.Token{Text: v.Wire.Or(v.Name.Text), Pos: v.Name.Pos}
		})
	}
	attributes := r.compileFields(t.Attributes)
	return sliceutil.MapPointers(variants, func(v *syntax.Variant) model.Variant {
		for _, attribute := range v.Attributes {
			if r.requireField("the attribute list of "+quoteName(t.Name.Text), attributes, attribute.Key) != nil && attribute.Value.Kind >= yamltree.List {
				r.reportError(attribute.Key, diag.TypeMismatch, "write text, a number or a boolean", "the attribute `%s` is %s", attribute.Key.Text, attribute.Value.Kind)
			}
		}
		return model.Variant{Name: v.Name.Text, Naming: v.Naming, Attributes: sliceutil.MapPointers(attributes, func(a *model.Field) model.Attribute {
			attribute := model.Attribute{Name: a.Name, Type: a.Type.String()}
			if value := findAttributeValue(v, a.Name); value != nil {
				attribute.Value = new(formatLiteral(value))
			} else if a.Type.Kind != model.Optional {
				r.reportMissing(v.Name.Pos, "set it under `attributes`, or make the attribute Optional", "the variant `%s` has no value for `%s`", v.Name.Text, a.Name)
			}
			return attribute
		})}
	})
}

// findAttributeValue returns the value of the named attribute of v, or nil.
func findAttributeValue(v *syntax.Variant, name string) *yamltree.Node {
	for _, attribute := range v.Attributes {
		if attribute.Key.Text == name && attribute.Value.IsScalar() {
			return attribute.Value.Node
		}
	}
	return nil
}

func (r *resolver) compileUnionVariant(v *syntax.Pair[syntax.TypeExpr]) model.Entry[*model.TypeRef] {
	if v.Value.Ref == nil {
		r.requireFormat(22, v.Key.Pos, "a variant without a type")
		return model.Entry[*model.TypeRef]{Key: v.Key.Text}
	}
	return newEntry(v.Key.Text, r.compileTypeExpr(v.Value))
}

func yieldVariantNames(enum *syntax.Type) iter.Seq[string] {
	return mapLazily(enum.Variants.Enum, func(v *syntax.Variant) string { return v.Name.Text })
}

func hasVariant(enum *syntax.Type, name string) bool {
	return enum != nil && slices.ContainsFunc(enum.Variants.Enum, func(v syntax.Variant) bool { return v.Name.Text == name })
}

// checkVariant reports an error if t is an enum and value is not one of its variants.
func (r *resolver) checkVariant(t *model.TypeRef, value syntax.Token) {
	if enum := r.findUnderlyingType(t, model.Enum); enum != nil && !hasVariant(enum, value.Text) {
		r.reportUnknownMember(diag.UndeclaredReference, quoteName(enum.Name.Text), "variant", value, yieldVariantNames(enum))
	}
}
