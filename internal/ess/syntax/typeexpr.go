package syntax

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
)

// MaxTypeDepth bounds the nesting of a type expression.
const MaxTypeDepth = 32

// TypeExpr is a type expression with its source position. Ref is nil if the key is absent; it is shared
// and must not be modified. A map's Key is a primitive, or a declared name that the compiler resolves to one.
type TypeExpr struct {
	Ref *model.TypeRef
	Pos diag.Pos
}

func (t *TypeExpr) decodeYAML(d *decoder, n *yamltree.Node) {
	if !d.expectKind(n, yamltree.String) {
		return
	}
	if t.Ref, t.Pos = d.typeCache[n.Text], n.Pos; t.Ref != nil {
		return
	}
	var err error
	if t.Ref, err = ParseType(n.Text); err != nil {
		hint := "write a primitive, a declared type, Optional<T>, List<T> or Map<K, V>"
		if strings.Contains(n.Text, "Map<") && !strings.Contains(n.Text, ",") {
			hint = "inside `{…}` or `[…]` a comma ends the value: put the entire type in quotes"
		}
		d.reportError(n.Pos, diag.InvalidValue, fmt.Sprintf("`%s` is not a type: %v", n.Text, err), hint)
	}
	d.typeCache[n.Text] = t.Ref
}

var (
	sourcePrimitives   = [...]string{"String", "Boolean", "Integer", "Decimal", "Binary64", "Timestamp", "Duration", "Uuid", "Bytes", "Json"}
	compiledPrimitives = [...]string{"string", "boolean", "integer", "decimal", "binary64", "timestamp", "duration", "uuid", "bytes", "json"}
)

// ListPrimitives returns the names of the primitive types in source form, such as "String".
func ListPrimitives() []string { return sourcePrimitives[:] }

// RankPrimitive returns the index of a compiled primitive name in ESS's type order, or -1 for any other name.
func RankPrimitive(name string) int { return slices.Index(compiledPrimitives[:], name) }

// ParseType parses a type expression such as `Map<String, List<a.B>>`.
func ParseType(text string) (*model.TypeRef, error) { return parseType(text, 1) }

func parseType(text string, depth int) (*model.TypeRef, error) {
	if depth > MaxTypeDepth {
		return nil, fmt.Errorf("the nesting depth exceeds %d", MaxTypeDepth)
	}
	head, rest, hasArguments := strings.Cut(text, "<")
	head = strings.TrimSpace(head)
	if !hasArguments {
		if i := slices.Index(sourcePrimitives[:], head); i >= 0 {
			return &model.TypeRef{Kind: model.Primitive, Name: compiledPrimitives[i]}, nil
		}
		if !isQualifiedName(head) {
			return nil, fmt.Errorf("`%s` is not a qualified name", head)
		}
		return &model.TypeRef{Kind: model.Declared, Name: head}, nil
	}
	inner, closed := strings.CutSuffix(strings.TrimSpace(rest), ">")
	if !closed {
		return nil, errors.New("the closing `>` is missing")
	}
	ref := new(model.TypeRef)
	var err error
	switch head {
	case "Optional", "List":
		ref.Kind = strings.ToLower(head)
		ref.Of, err = parseType(inner, depth+1)
	case "Map":
		ref, err = parseMap(inner, depth)
	default:
		err = fmt.Errorf("`%s` has no type parameters", head)
	}
	if err != nil {
		return nil, err
	}
	return ref, nil
}

func parseMap(inner string, depth int) (*model.TypeRef, error) {
	keyText, valueText, hasComma := strings.Cut(inner, ",")
	if !hasComma {
		return nil, errors.New("`Map` requires a key type and a value type")
	}
	key, err := parseType(keyText, depth+1)
	if err != nil {
		return nil, err
	}
	// A declared type's name starts with the system's name, so unlike a primitive's it contains a dot.
	if key.Inner() != nil || key.Kind == model.Declared && !strings.Contains(key.Name, ".") {
		return nil, fmt.Errorf("`%s` is not a valid key type: expected a primitive or a newtype of one", key)
	}
	value, err := parseType(valueText, depth+1)
	return &model.TypeRef{Kind: model.Map, Key: key.Name, Value: value}, err
}
