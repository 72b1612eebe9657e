package witness

import (
	"math/big"
	"slices"
	"strings"

	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
)

// Space is the values that a search may try.
type Space struct {
	// Model declares the types of Fields.
	Model *model.Model
	// Fields are the roots of paths. A name may have dots, as in "subject.total".
	Fields []model.Field
	// Absent reports whether a path that does not resolve in this space is known to have no value.
	Absent func(path string) bool
	// Stored contains additional paths, whose types another model declares.
	Stored *Space
	// Invariants are predicates over Fields that no value of the space makes false.
	Invariants []*predicate.Node
}

// variable is a path or a free variable, with one representative value for each equivalence class.
type variable struct {
	name          string
	kind          valueKind
	parent        *variable // the nearest prefix that may be absent
	length        *variable // the count of a text
	isNonNegative bool
	// Before the search these are the literals that the path is tested against.
	values      []predicate.Operand
	optional    bool
	readerCount int // the number of distinct tests that read it

	valueIndex int // an index into values, len(values) for absent, or unassigned
}

const unassigned = -1

type valueKind uint8

const (
	opaque valueKind = iota // only presence is known
	missing
	boolean
	integer
	decimal
	text
	enum
)

// pathType is the resolved type of a path.
type pathType struct {
	kind      valueKind
	primitive string
	optional  bool
	hasCount  bool // a text or a collection
	isCount   bool // the `count` of one, which is not negative
	variants  []model.Variant
	fields    []model.Field
	// invariants are those of the unwrapped types, rewritten to read the resolved path.
	invariants []*predicate.Node
}

// Resolves reports whether path refers to a declared field.
func (s Space) Resolves(path string) bool { return s.resolvePath(path).kind != missing }

// resolvePath returns the type of path. Its kind is missing if path does not resolve.
func (s Space) resolvePath(path string) pathType {
	if field := model.FindField(s.Fields, path); field != nil {
		return s.resolveType(&field.Type, path)
	}
	dot := strings.LastIndexByte(path, '.')
	if dot < 0 {
		return pathType{kind: missing}
	}
	outer, member := s.resolvePath(path[:dot]), path[dot+1:]
	switch field := model.FindField(outer.fields, member); {
	case field != nil:
		return s.resolveType(&field.Type, path)
	case outer.kind == missing || outer.fields != nil:
		return pathType{kind: missing}
	case member == "count" && outer.hasCount:
		return pathType{kind: integer, isCount: true}
	}
	return pathType{kind: opaque, optional: true}
}

// resolveType unwraps the optionals and newtypes of ref.
func (s Space) resolveType(ref *model.TypeRef, path string) pathType {
	var found pathType
	for seen := map[string]bool{}; ref != nil && !seen[ref.Name]; {
		switch ref.Kind {
		case model.Optional:
			found.optional, ref = true, ref.Of
		case model.Primitive:
			found.primitive, found.kind, found.hasCount = ref.Name, primitiveKinds[ref.Name], ref.Name == "string"
			return found
		case model.Declared:
			seen[ref.Name] = true
			declared := model.As[*model.Type](s.Model.Find(model.KindType, ref.Name))
			if declared == nil {
				return found
			}
			body := &declared.Body
			found.invariants = append(found.invariants, listInvariantsAtPath(body, path)...)
			found.fields, found.variants, ref = body.Fields, body.Variants.Enum, body.Of
			if body.Kind == model.Enum {
				found.kind = enum
			}
		default:
			found.hasCount = true
			return found
		}
	}
	return found
}

// primitiveKinds maps a primitive's name to its kind. Any other primitive is opaque.
var primitiveKinds = map[string]valueKind{"boolean": boolean, "integer": integer, "decimal": decimal, "binary64": decimal, "string": text}

// listInvariantsAtPath returns the invariants of body, rewritten for a value at path.
func listInvariantsAtPath(body *model.Body, path string) []*predicate.Node {
	var nodes []*predicate.Node
	for _, encoded := range body.Invariants {
		if node, err := predicate.FromJSON(encoded); err == nil { // skipping one only enlarges the space
			nodes = append(nodes, RenamePaths(node, func(inner string) string {
				if body.Kind == model.Newtype {
					return path + strings.TrimPrefix(inner, "value")
				}
				return path + "." + inner
			}))
		}
	}
	return nodes
}

// canDecide reports whether one value from each equivalence class decides a test of v against literal.
func (v *variable) canDecide(literal predicate.Operand, ordering bool) bool {
	switch v.kind {
	case integer, decimal:
		return literal.Kind == predicate.Number
	case boolean:
		return literal.Kind == predicate.Bool && !ordering
	case text, enum:
		return literal.Kind == predicate.Text && !ordering
	default:
		return v.kind == missing
	}
}

// listRepresentatives returns one value from each equivalence class that literals define.
func listRepresentatives(kind valueKind, literals []predicate.Operand, isNonNegative bool) []predicate.Operand {
	switch kind {
	case boolean:
		return []predicate.Operand{{Kind: predicate.Bool, Text: "true"}, {Kind: predicate.Bool, Text: "false"}}
	case integer, decimal:
		return listBoundaryNumbers(literals, kind == integer, isNonNegative)
	case text:
		slices.SortFunc(literals, func(a, b predicate.Operand) int { return strings.Compare(a.Text, b.Text) })
		literals = slices.CompactFunc(literals, func(a, b predicate.Operand) bool { return a.Text == b.Text })
		other := predicate.Operand{Kind: predicate.Text, Text: "x"}
		for slices.ContainsFunc(literals, func(o predicate.Operand) bool { return o.Text == other.Text }) {
			other.Text += "x"
		}
		return append(literals, other) // must be last: see isOtherText
	case missing:
		return nil
	default:
		return []predicate.Operand{{Kind: predicate.Path}}
	}
}

// listBoundaryNumbers returns zero and each literal with its neighbors, and the midpoints for decimals.
func listBoundaryNumbers(literals []predicate.Operand, isInteger, isNonNegative bool) []predicate.Operand {
	bounds := []*big.Rat{new(big.Rat)}
	for _, literal := range literals {
		if bound, ok := new(big.Rat).SetString(literal.Text); ok {
			bounds = append(bounds, bound)
		}
	}
	slices.SortFunc(bounds, (*big.Rat).Cmp)
	var numbers []*big.Rat
	for i, bound := range bounds {
		if isInteger {
			bound = new(big.Rat).SetInt(new(big.Int).Div(bound.Num(), bound.Denom()))
		} else if i > 0 {
			between := new(big.Rat).Add(bounds[i-1], bound)
			numbers = append(numbers, between.Quo(between, big.NewRat(2, 1)))
		}
		numbers = append(numbers, bound, new(big.Rat).Add(bound, big.NewRat(1, 1)), new(big.Rat).Sub(bound, big.NewRat(1, 1)))
	}
	// Small non-negative numbers come first, because they make the simplest examples.
	slices.SortFunc(numbers, func(a, b *big.Rat) int {
		if a.Sign() < 0 || b.Sign() < 0 {
			return b.Cmp(a)
		}
		return a.Cmp(b)
	})
	var values []predicate.Operand
	for _, number := range slices.CompactFunc(numbers, func(a, b *big.Rat) bool { return a.Cmp(b) == 0 }) {
		if digits, _ := number.FloatPrec(); !isNonNegative || number.Sign() >= 0 {
			values = append(values, predicate.Operand{Kind: predicate.Number, Text: number.FloatString(digits)})
		}
	}
	return values
}
