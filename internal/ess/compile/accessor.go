package compile

import (
	"cmp"
	"slices"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/syntax"
)

// accessorNode is a plan node under construction. Other nodes point to its index, which is set after sorting.
type accessorNode struct {
	model.AccessorNode
	source   *model.TypeRef
	leaf     *model.TypeRef
	index    int
	finished bool
}

type accessorNodeKey struct {
	source   string
	position int
}

// accessorPlanner builds the plan that reads a path from a value.
type accessorPlanner struct {
	*resolver
	segments   []string
	pos        diag.Pos
	nodesByKey map[accessorNodeKey]*accessorNode
	nodes      []*accessorNode
	// failed is true if an error, possibly of another declaration, stopped the traversal.
	failed bool
}

// planAccessor returns the plan for a path from root, the type that it reads and the declared types that it traverses.
func (r *resolver) planAccessor(root *model.Field, segments []string, pos diag.Pos) (*model.AccessorPlan, *model.TypeRef, []string) {
	const maxSegments = 4 // three, after `item`
	if len(segments) > maxSegments || len(segments) == maxSegments && root.Name != "item" {
		r.reportError(syntax.Token{Pos: pos}, diag.AccessorDepth, "move the value closer to the top level of the event", "a path has at most three members")
		return nil, nil, nil
	}
	p := accessorPlanner{resolver: r, segments: segments, pos: pos, nodesByKey: map[accessorNodeKey]*accessorNode{}}
	start := p.visitType(&root.Type, 1, false, 0)
	if start.leaf == nil {
		p.reportFailure(diag.UndeclaredReference, "no variant has the member `%s`", segments[len(segments)-1])
		return nil, nil, nil
	}
	slices.SortFunc(p.nodes, func(a, b *accessorNode) int { return cmp.Or(compareTypes(a.source, b.source), a.Position-b.Position) })
	var types []string
	for i, node := range p.nodes {
		if node.index = i; node.source.DeclaredName() != "" {
			types = append(types, node.source.DeclaredName())
		}
	}
	nodes := sliceutil.MapPointers(p.nodes, func(node **accessorNode) model.AccessorNode { return (*node).AccessorNode })
	return &model.AccessorPlan{Segments: segments, Root: toSourceField(root), Start: start.index, Nodes: nodes}, wrapOptionalIf(start.MayMiss, start.leaf), types
}

// buildTypeTable returns the sorted JSON object that maps each of names to itself.
func buildTypeTable(names []string) model.Object[string] {
	return sliceutil.MapPointers(sortUniqueNames(names), func(name *string) model.Entry[string] { return newEntry(*name, *name) })
}

// reportFailure reports the planner's first error only.
func (p *accessorPlanner) reportFailure(name diag.Name, format string, args ...any) {
	if !p.failed {
		p.reportError(syntax.Token{Pos: p.pos}, name, "a path consists of struct members, and may pass through newtypes, Optional and unions", format, args...)
	}
	p.failed = true
}

// visitType returns the node that reads the segments from position onward in a value of type t.
func (p *accessorPlanner) visitType(t *model.TypeRef, position int, inUnion bool, depth int) *accessorNode {
	const maxNodes = 4096
	key := accessorNodeKey{t.String(), position}
	if seen := p.nodesByKey[key]; seen != nil && seen.finished {
		return seen
	} else if seen != nil || depth > maxNewtypeDepth || len(p.nodes) > maxNodes {
		p.reportFailure(diag.AccessorResource, "the path traverses a recursive type or too many types")
		return &accessorNode{}
	}
	node := &accessorNode{source: t, AccessorNode: model.AccessorNode{Source: key.source, Shape: p.getShape(t, 0), Position: position, Depth: 1}}
	p.nodesByKey[key], p.nodes = node, append(p.nodes, node)
	// visitNext visits a successor of node, and returns the pointer to its index.
	visitNext := func(t *model.TypeRef, position int, inUnion bool) *int {
		next := p.visitType(t, position, inUnion, depth+1)
		if node.leaf != nil && next.leaf != nil && !node.leaf.Equal(next.leaf) {
			p.reportFailure(diag.TypeMismatch, "the member has different types in different variants, `%s` and `%s`", node.leaf, next.leaf)
		}
		node.leaf, node.MayMiss, node.Depth = cmp.Or(node.leaf, next.leaf), node.MayMiss || next.MayMiss, max(node.Depth, next.Depth+1)
		return &next.index
	}
	switch declared := p.findTypeDeclaration(t); {
	case position == len(p.segments):
		node.Operation.Kind, node.leaf = "leaf", t
	case t.Kind == model.Optional:
		node.Operation.Kind, node.MayMiss = "optional", true
		node.Operation.Next = visitNext(t.Of, position, inUnion)
	case declared != nil && declared.Of.Ref != nil:
		node.Operation.Kind, node.Operation.Next = "newtype", visitNext(p.resolveType(declared.Of.Ref), position, inUnion)
	case declared != nil && declared.Variants.Union != nil:
		// A path through a union may be absent even if every variant has the member.
		node.Operation, node.MayMiss = model.AccessorOperation{Kind: "union", Tag: declared.Tag}, true
		for _, variant := range declared.Variants.Union {
			var next *int
			if variant.Value.Ref != nil {
				next = visitNext(p.resolveType(variant.Value.Ref), position, true)
			}
			node.Operation.Variants = append(node.Operation.Variants, newEntry(variant.Key.Text, next))
		}
		node.Operation.Variants.Sorted()
	default:
		if member := p.findMember(t, declared, p.segments[position], inUnion); member != nil {
			node.Operation = model.AccessorOperation{Kind: "field", Field: new(toSourceField(member))}
			node.Operation.Next = visitNext(&member.Type, position+1, inUnion)
		} else {
			node.Operation.Kind, node.MayMiss = "missing", true
		}
	}
	if node.leaf != nil {
		node.Leaf = new(node.leaf.String())
	}
	node.finished = true
	return node
}

// findMember returns the struct field with the given name, or nil. A missing field is an error unless inUnion is set.
func (p *accessorPlanner) findMember(t *model.TypeRef, declared *syntax.Type, name string, inUnion bool) *model.Field {
	switch {
	case declared == nil && t.Kind == model.Declared:
		p.failed = true
	case declared != nil && declared.Fields != nil && inUnion:
		return model.FindField(p.convertFields(declared.Fields), name)
	case declared != nil && declared.Fields != nil:
		field := p.requireField(quoteName(t.Name), p.convertFields(declared.Fields), syntax.Token{Text: name, Pos: p.pos})
		p.failed = p.failed || field == nil
		return field
	case !inUnion:
		p.reportFailure(diag.AccessorTraversal, "`%s` has no members", t)
	}
	return nil
}

// getShape returns the JSON shape of a value of type t.
func (p *accessorPlanner) getShape(t *model.TypeRef, depth int) model.AccessorShape {
	t = p.unwrapType(t, false)
	switch enum := p.findTypeDeclaration(t); {
	case t.Kind == model.Primitive:
		return model.AccessorShape{Kind: model.Primitive, Name: t.Name}
	case t.Kind == model.Optional && depth < maxNewtypeDepth:
		inner := p.getShape(t.Of, depth+1)
		if inner.Kind == model.Optional { // nested Optionals have the same JSON form
			return inner
		}
		return model.AccessorShape{Kind: model.Optional, Of: &inner}
	case t.Kind == model.List:
		return model.AccessorShape{Kind: "sequence"}
	case enum != nil && enum.Variants.Enum != nil:
		return model.AccessorShape{Kind: model.Enum, Variants: model.JSONOf(slices.Collect(yieldVariantNames(enum)))}
	default:
		return model.AccessorShape{Kind: "object"}
	}
}
