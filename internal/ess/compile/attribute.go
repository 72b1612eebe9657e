package compile

import (
	"slices"
	"strings"

	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
	"ripple/internal/ess/syntax"
)

// attributeRead is a path such as `plan.max_seats`, which ends in an attribute of an enum.
type attributeRead struct {
	enum           *syntax.Type
	enumPath, name string
	value          *model.TypeRef
}

// resolveAttributeRead returns the enum attribute that o reads, or nil.
func (r *resolver) resolveAttributeRead(s *scope, o predicate.Operand) *attributeRead {
	dot := strings.LastIndexByte(o.Text, '.')
	if o.Kind != predicate.Path || dot < 0 {
		return nil
	}
	resolved, _ := r.resolvePath(s, o.Text)
	if resolved.attributeEnum == nil {
		return nil
	}
	return &attributeRead{resolved.attributeEnum, o.Text[:dot], o.Text[dot+1:], resolved.valueType}
}

// getAttributeLiteral returns the attribute's value for the variant v, and whether v has one.
func (r *resolver) getAttributeLiteral(read *attributeRead, v *syntax.Variant) (predicate.Operand, predicate.Truth) {
	value := findAttributeValue(v, read.name)
	if value == nil {
		return predicate.Operand{}, predicate.False
	}
	if kind := r.findPrimitive(read.value); kind == "boolean" || kind == "integer" || kind == "decimal" {
		return predicate.ParseLiteral(value.Text), predicate.True
	}
	return predicate.Operand{Kind: predicate.Text, Text: value.Text}, predicate.True
}

// buildVariantTest returns the predicate that the enum value is one of variants.
func (read *attributeRead) buildVariantTest(variants ...predicate.Operand) *predicate.Node {
	if len(variants) == 0 {
		return &predicate.Node{Kind: predicate.Never}
	}
	return &predicate.Node{Kind: predicate.AnyOf, Left: predicate.Operand{Kind: predicate.Path, Text: read.enumPath}, Values: variants}
}

func negateIf(negated bool, n *predicate.Node) *predicate.Node {
	if !negated {
		return n
	}
	return &predicate.Node{Kind: predicate.Not, Children: []*predicate.Node{n}}
}

// lowerAttributes replaces each test of an enum's attribute by a test of its variants (ess/23). A
// variant without the attribute satisfies neither a test nor its negation, so negations move inward.
func (r *resolver) lowerAttributes(s *scope, n *predicate.Node, negated bool) *predicate.Node {
	if r.format < 23 || !r.readsAttribute(s, n) {
		return negateIf(negated, n)
	}
	switch n.Kind {
	case predicate.Not:
		return r.lowerAttributes(s, n.Children[0], !negated)
	case predicate.All, predicate.Any:
		group := &predicate.Node{Kind: predicate.Any}
		if (n.Kind == predicate.All) != negated {
			group.Kind = predicate.All
		}
		for _, child := range n.Children {
			group.Children = append(group.Children, r.lowerAttributes(s, child, negated))
		}
		return group
	default:
		return r.lowerTest(s, n, negated)
	}
}

func (r *resolver) readsAttribute(s *scope, n *predicate.Node) bool {
	switch n.Kind {
	case predicate.All, predicate.Any, predicate.Not:
		return slices.ContainsFunc(n.Children, func(child *predicate.Node) bool { return r.readsAttribute(s, child) })
	case predicate.Compare, predicate.Truthy, predicate.Defined, predicate.AnyOf, predicate.NoneOf:
		return r.resolveAttributeRead(s, n.Left) != nil || r.resolveAttributeRead(s, n.Right) != nil
	default:
		return false
	}
}

// lowerTest is lowerAttributes for a leaf node.
func (r *resolver) lowerTest(s *scope, n *predicate.Node, negated bool) *predicate.Node {
	left, right := r.resolveAttributeRead(s, n.Left), r.resolveAttributeRead(s, n.Right)
	switch {
	case left != nil && n.Right.Kind < predicate.Path:
		expected := predicate.True
		if negated {
			expected = predicate.False
		}
		var variants []predicate.Operand
		for i := range left.enum.Variants.Enum {
			v := &left.enum.Variants.Enum[i]
			if n.Eval(func(string) (predicate.Operand, predicate.Truth) { return r.getAttributeLiteral(left, v) }) == expected {
				variants = append(variants, predicate.Operand{Kind: predicate.Text, Text: v.Name.Text})
			}
		}
		return left.buildVariantTest(variants...)
	case n.Left.Kind != predicate.Path || n.Right.Kind != predicate.Path || left != nil && right != nil:
		return negateIf(negated, n)
	case left != nil:
		return r.expandComparison(left, n.Right, strings.NewReplacer("<", ">", ">", "<").Replace(n.Op), negated)
	default:
		return r.expandComparison(right, n.Left, n.Op, negated)
	}
}

// expandComparison expands `other op attribute` into a disjunction with one term for each variant.
func (r *resolver) expandComparison(read *attributeRead, other predicate.Operand, op string, negated bool) *predicate.Node {
	branches := &predicate.Node{Kind: predicate.Any}
	for i := range read.enum.Variants.Enum {
		v := &read.enum.Variants.Enum[i]
		if value, present := r.getAttributeLiteral(read, v); present == predicate.True {
			branches.Children = append(branches.Children, predicate.Group(predicate.All,
				read.buildVariantTest(predicate.Operand{Kind: predicate.Text, Text: v.Name.Text}),
				negateIf(negated, &predicate.Node{Kind: predicate.Compare, Left: other, Op: op, Right: value})))
		}
	}
	if branches.Children == nil {
		return read.buildVariantTest()
	}
	return branches
}
