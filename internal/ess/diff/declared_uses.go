package diff

import (
	"slices"
	"strings"

	"ripple/internal/delta"
	"ripple/internal/project"
)

// walk calls visit on n and the types that it contains. It skips those inside a type for which visit returns false.
func (n *typeNode) walk(visit func(*typeNode) bool) {
	if visit(n) {
		for _, inner := range n.nestedTypes {
			inner.walk(visit)
		}
	}
}

// declare adds entry and the uses that it declares to n and the types that it contains.
func (n *typeNode) declare(entry delta.PolicyEntry, uses delta.Uses) {
	n.walk(func(inner *typeNode) bool {
		isNew, addsUses := !slices.Contains(inner.policyEntries, entry), uses&^inner.declaredUses != 0
		if inner.declaredUses |= uses; isNew {
			inner.policyEntries = append(inner.policyEntries, entry)
		}
		return isNew || addsUses
	})
}

// isUsed reports whether the model or the policy determines the uses of n.
func (n *typeNode) isUsed() bool {
	return resolveUses(delta.Strict, n.uses) != 0 || len(n.policyEntries) > 0
}

// applyDeclaredUses propagates the entries of policy through nodes, which are sorted by sortOutermostFirst.
func applyDeclaredUses(nodes []*typeNode, policy *project.Policy) {
	for _, node := range nodes {
		for _, event := range node.transientEvents {
			node.declare(delta.PolicyEntry{Key: "transient_events", Location: event}, 0)
		}
		entry := policy.FindTypeUses(node.name)
		if entry == nil || entry.Uses == 0 && node.isUsed() {
			continue
		}
		// A wildcard also matches the types that only inherit the use from the type that contains them.
		if node.directUses = entry.Uses; entry.Text != node.name {
			node.directUses &^= node.declaredUses
		}
		node.declare(delta.PolicyEntry{Key: "type_uses", Location: entry.Location.String()}, entry.Uses)
	}
}

// markUnreferenced adds the name of each outermost type without a use to itself and the types that it contains.
// nodes are sorted by sortOutermostFirst, so one type represents a cycle.
func markUnreferenced(nodes []*typeNode) {
	for _, root := range nodes {
		if root.isUsed() || len(root.unreferencedTypes) > 0 {
			continue
		}
		root.walk(func(inner *typeNode) bool {
			last := len(inner.unreferencedTypes) - 1
			if last >= 0 && inner.unreferencedTypes[last] == root.name {
				return false
			}
			inner.unreferencedTypes = append(inner.unreferencedTypes, root.name)
			return true
		})
	}
}

// sortOutermostFirst returns nodes in reverse postorder. It visits them by name, so the result does not depend on
// the order in which the index saw earlier revisions.
func sortOutermostFirst(nodes []*typeNode) []*typeNode {
	var sorted []*typeNode
	isVisited := make(map[*typeNode]bool, len(nodes))
	var visitAll func([]*typeNode)
	visitAll = func(siblings []*typeNode) {
		slices.SortFunc(siblings, func(a, b *typeNode) int { return strings.Compare(a.name, b.name) })
		for _, node := range siblings {
			if !isVisited[node] {
				isVisited[node] = true
				visitAll(node.nestedTypes)
				sorted = append(sorted, node)
			}
		}
	}
	visitAll(nodes)
	slices.Reverse(sorted)
	return sorted
}
