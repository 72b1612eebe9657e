package compile

import (
	"cmp"
	"iter"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/syntax"
)

// applyDefaultSummary returns naming, with summary as its summary if it has none.
func applyDefaultSummary(naming model.Naming, summary model.OptionalText) model.Naming {
	naming.Summary = cmp.Or(naming.Summary, summary)
	return naming
}

// convertField converts a field to its model form without checking it, for use by another declaration.
func (r *resolver) convertField(f *syntax.Field) model.Field {
	compiled := model.Field{Name: f.Name.Text, Type: *r.resolveType(f.Type.Ref), Naming: f.Naming}
	if f.Nested != nil {
		compiled.Naming = *f.Nested
	}
	compiled.Naming.Presence = f.Presence
	return compiled
}

func (r *resolver) convertFields(list []syntax.Field) []model.Field {
	return sliceutil.MapPointers(list, r.convertField)
}

// compileFields checks and compiles fields that the unit declares.
func (r *resolver) compileFields(list []syntax.Field) []model.Field {
	return compileFieldList(r, list, func(f *syntax.Field) *syntax.Field { return f })
}

// compileFieldList is compileFields for items from which getField extracts the field.
func compileFieldList[T any](r *resolver, list []T, getField func(*T) *syntax.Field) []model.Field {
	before := len(r.diagnostics)
	checkUniqueNames(r, diag.DuplicateDeclaration, "field", list, func(item *T) syntax.Token { return getField(item).Name })
	distinct, renamed := len(r.diagnostics) == before, false
	compiled := sliceutil.MapPointers(list, func(item *T) model.Field {
		f := r.compileField(getField(item))
		renamed = renamed || f.Naming.Wire.Or(f.Name) != f.Name
		return f
	})
	if distinct && renamed {
		checkUniqueNames(r, diag.DuplicateDeclaration, "wire name", list, func(item *T) syntax.Token {
			f := getField(item)
			return syntax.Token{Text: r.convertField(f).Naming.Wire.Or(f.Name.Text), Pos: f.Name.Pos}
		})
	}
	return compiled
}

func (r *resolver) compileField(f *syntax.Field) model.Field {
	t := r.compileTypeExpr(f.Type)
	if f.Nested != nil && f.Naming != (model.Naming{}) {
		r.reportConflict(f.Name.Pos, "put them all under `naming`", "the field `%s` has both `naming` and flat naming keys", f.Name.Text)
	}
	if f.Presence == "omitted_or_null" {
		r.requireFormat(31, f.Name.Pos, f.Presence)
	}
	if f.Presence != "" && !r.isOptional(t) {
		r.reportError(f.Name, diag.TypeMismatch, "make the type Optional, or remove `presence`", "the field `%s` is not Optional, so it cannot have `presence`", f.Name.Text)
	}
	return r.convertField(f)
}

func yieldFieldNames(fields []model.Field) iter.Seq[string] {
	return mapLazily(fields, func(f *model.Field) string { return f.Name })
}

// indexFieldsByName maps each field name to its index. For a duplicate name, reported elsewhere, the first wins.
func indexFieldsByName(fields []model.Field) map[string]int {
	indexes := make(map[string]int, len(fields))
	for i := len(fields) - 1; i >= 0; i-- {
		indexes[fields[i].Name] = i
	}
	return indexes
}

// requireField returns the named field of owner, or reports an error and returns nil.
func (r *resolver) requireField(owner string, fields []model.Field, name syntax.Token) *model.Field {
	found := model.FindField(fields, name.Text)
	if found == nil {
		r.reportUnknownMember(diag.UndeclaredReference, owner, "field", name, yieldFieldNames(fields))
	}
	return found
}

func quoteName(name string) string { return "`" + name + "`" }

func toSourceField(f *model.Field) model.SourceField {
	return model.SourceField{Name: f.Name, Type: f.Type.String(), Naming: f.Naming}
}

// compileTypeExpr checks and compiles a type expression in the unit's own declaration.
func (r *resolver) compileTypeExpr(source syntax.TypeExpr) *model.TypeRef {
	for t := source.Ref; t != nil; t = t.Inner() {
		switch {
		case t.Kind == model.Declared:
			r.requireDeclaration(model.KindType, syntax.Token{Text: t.Name, Pos: source.Pos})
		case t.Kind == model.Map:
			r.checkMapKey(syntax.Token{Text: t.Key, Pos: source.Pos})
		case t.Name == "binary64":
			r.requireFormat(2, source.Pos, "Binary64")
		case t.Name == "json":
			r.requireFormat(15, source.Pos, "Json")
		}
	}
	return r.resolveType(source.Ref)
}

func (r *resolver) checkMapKey(key syntax.Token) {
	if strings.Contains(key.Text, ".") && (!r.requireDeclaration(model.KindType, key) || r.findType(key.Text) == nil) {
		return
	}
	if primitive := r.resolveMapKey(key.Text); syntax.RankPrimitive(primitive) < 0 || primitive == "binary64" || primitive == "json" {
		r.reportError(key, diag.TypeMismatch, "a key is a primitive other than Binary64 and Json, or a newtype of one", "`%s` cannot be the key of a map", key.Text)
	}
}

// maxNewtypeDepth limits the traversal of newtypes, which may form a cycle.
const maxNewtypeDepth = 128

// resolveMapKey returns the primitive that the newtype key wraps. Any other key is returned unchanged.
func (r *resolver) resolveMapKey(key string) string {
	for range maxNewtypeDepth {
		if !strings.Contains(key, ".") {
			break
		}
		t := r.findType(key)
		if t == nil || t.Of.Ref == nil || t.Of.Ref.Inner() != nil {
			break
		}
		key = t.Of.Ref.Name
	}
	return key
}

// resolveType returns source with its map keys resolved to primitives.
func (r *resolver) resolveType(source *model.TypeRef) *model.TypeRef {
	inner := source.Inner()
	if inner == nil {
		return source
	}
	t := model.TypeRef{Kind: source.Kind, Key: r.resolveMapKey(source.Key)}
	if source.Kind == model.Map {
		t.Value = r.resolveType(inner)
	} else {
		t.Of = r.resolveType(inner)
	}
	if t == *source {
		return source
	}
	return new(t)
}

// unwrapType removes the outer newtypes of t, and also Optional if throughOptional is set.
func (r *resolver) unwrapType(t *model.TypeRef, throughOptional bool) *model.TypeRef {
	for range maxNewtypeDepth {
		if t.Kind == model.Optional && throughOptional {
			t = t.Of
			continue
		}
		declared := r.findTypeDeclaration(t)
		if declared == nil || declared.Of.Ref == nil {
			break
		}
		t = r.resolveType(declared.Of.Ref)
	}
	return t
}

// isOptional reports whether t is Optional or a newtype of an Optional.
func (r *resolver) isOptional(t *model.TypeRef) bool {
	return r.unwrapType(t, false).Kind == model.Optional
}

func (r *resolver) findTypeDeclaration(t *model.TypeRef) *syntax.Type {
	if t.Kind != model.Declared {
		return nil
	}
	return r.findType(t.Name)
}

// findUnderlyingType returns the declaration of the unwrapped t if it has the given kind, and nil otherwise.
func (r *resolver) findUnderlyingType(t *model.TypeRef, kind string) *syntax.Type {
	if t == nil {
		return nil
	}
	if declared := r.findTypeDeclaration(r.unwrapType(t, true)); declared != nil && declared.Kind.Text == kind {
		return declared
	}
	return nil
}

// findPrimitive returns the name of the unwrapped t if it is a primitive, and "" otherwise.
func (r *resolver) findPrimitive(t *model.TypeRef) string {
	if t == nil {
		return ""
	}
	if t = r.unwrapType(t, true); t.Kind != model.Primitive {
		return ""
	}
	return t.Name
}

func stripOptional(t *model.TypeRef) *model.TypeRef {
	for t.Kind == model.Optional {
		t = t.Of
	}
	return t
}

// wrapOptionalIf wraps t in Optional if condition is true and t is not Optional already.
func wrapOptionalIf(condition bool, t *model.TypeRef) *model.TypeRef {
	if !condition || t.Kind == model.Optional {
		return t
	}
	return &model.TypeRef{Kind: model.Optional, Of: t}
}

func isAssignable(from, to *model.TypeRef) bool {
	return from.Equal(to) || to.Kind == model.Optional && isAssignable(from, to.Of)
}

// compareTypes compares a and b in ESS's type order.
func compareTypes(a, b *model.TypeRef) int {
	if a == nil || b == nil {
		return 0
	}
	const constructors = model.Primitive + model.Declared + model.Optional + model.List + model.Map
	if order := cmp.Or(
		cmp.Compare(strings.Index(constructors, a.Kind), strings.Index(constructors, b.Kind)),
		cmp.Compare(syntax.RankPrimitive(a.Name+a.Key), syntax.RankPrimitive(b.Name+b.Key)),
		model.CompareNames(a.Name, b.Name),
	); order != 0 {
		return order
	}
	return compareTypes(a.Inner(), b.Inner())
}
