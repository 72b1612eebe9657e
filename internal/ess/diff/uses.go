package diff

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"ripple/internal/base/parallel"
	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/compatibility"
	"ripple/internal/ess/model"
	"ripple/internal/project"
)

// mentionIndex maps a name to the declaration versions that mention it. Each version is scanned once,
// however many revisions contain it. Switching revisions costs time proportional to their difference.
type mentionIndex struct {
	mu       sync.Mutex
	system   string
	versions map[model.Hash]*declarationVersion
	byName   map[string]*[]referrer
	current  *model.Model
}

type declarationVersion struct {
	ref     model.Ref
	current bool // the index's current model has it
}

type referrer struct {
	*declarationVersion
	usage usage
}

// findUsages returns, for each of changes, how its subject is used in either revision if it is a type:
// without and with policy.
func (x *mentionIndex) findUsages(changes []delta.Change, before, after *model.Model, rules delta.Rules, policy *project.Policy) (defaults, usages []compatibility.TypeUsage) {
	defaults, usages = make([]compatibility.TypeUsage, len(changes)), make([]compatibility.TypeUsage, len(changes))
	if !slices.ContainsFunc(changes, func(c delta.Change) bool { return c.Kind.Category == model.KindType }) {
		return defaults, usages
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, m := range []*model.Model{before, after} {
		x.resetIfStale(m)
		x.switchModel(m)
		addUsages := func(results []compatibility.TypeUsage, policy *project.Policy) {
			subjects, nodes := x.propagateUses(changes, policy)
			if rules == delta.Strict && (policy != nil || m == before) {
				nodes = sortOutermostFirst(nodes)
				applyDeclaredUses(nodes, policy)
				if m == before { // a type that is new or newly unreferenced has no consumers that the model omits
					markUnreferenced(nodes)
				}
			}
			for i, node := range subjects {
				if node != nil {
					node.addTo(&results[i], rules)
				}
			}
		}
		addUsages(defaults, nil)
		if policy != nil {
			addUsages(usages, policy)
		}
	}
	return defaults, usages
}

// resetIfStale empties the index if m is another system, or if the indexed versions far outnumber m's declarations.
func (x *mentionIndex) resetIfStale(m *model.Model) {
	const versionsPerDeclaration, spare = 8, 1 << 16
	if system := m.System().System; system != x.system || len(x.versions) > versionsPerDeclaration*len(m.Decls)+spare {
		x.system, x.current = system, nil
		x.versions, x.byName = make(map[model.Hash]*declarationVersion, len(m.Decls)), make(map[string]*[]referrer, len(m.Decls))
	}
}

// switchModel makes m the current model, and indexes its declaration versions that are new.
func (x *mentionIndex) switchModel(m *model.Model) {
	var unindexed []*model.Decl
	replace := func(before, after *model.Decl) {
		if before != nil {
			x.versions[before.Hash].current = false
		}
		if after == nil {
			return
		}
		if known := x.versions[after.Hash]; known != nil {
			known.current = true
		} else {
			unindexed = append(unindexed, after)
		}
	}
	replace(cmp.Or(x.current, &model.Model{}).Header, m.Header)
	for before, after := range model.Differences(x.current, m) {
		replace(before, after)
	}
	x.current = m

	prefix := x.system + "."
	mentions := make([][]mention, len(unindexed))
	parallel.For(len(unindexed), chunkSize, func(i int) { mentions[i] = findMentions(unindexed[i], prefix) })
	for i, entry := range unindexed {
		version := &declarationVersion{entry.Ref, true}
		x.versions[entry.Hash] = version
		x.addMentions(version, mentions[i])
	}
}

func (x *mentionIndex) addMentions(version *declarationVersion, mentions []mention) {
	for _, mention := range mentions {
		list := x.byName[mention.name]
		if list == nil {
			list = new([]referrer)
			x.byName[strings.Clone(mention.name)] = list // the name is a substring of the declaration's JSON
		}
		if last := len(*list) - 1; last >= 0 && (*list)[last].declarationVersion == version {
			(*list)[last].usage |= mention.usage
		} else {
			*list = append(*list, referrer{version, mention.usage})
		}
	}
}

// typeNode is a type that propagateUses visited, with the visited types nested in it.
type typeNode struct {
	name        string
	uses        usage
	nestedTypes []*typeNode
	// transientEvents are the locations of the policy entries that match an event with a field of this type.
	transientEvents []string
	// The remaining fields are those of compatibility.TypeUsage, in one revision.
	declaredUses, directUses delta.Uses
	policyEntries            []delta.PolicyEntry
	unreferencedTypes        []string
}

// addTo adds the usage of n in one revision to result.
func (n *typeNode) addTo(result *compatibility.TypeUsage, rules delta.Rules) {
	result.Uses |= resolveUses(rules, n.uses) | n.declaredUses
	result.DirectUses |= n.directUses
	result.UnreferencedTypes = slices.Concat(result.UnreferencedTypes, n.unreferencedTypes)
	slices.Sort(result.UnreferencedTypes)
	result.UnreferencedTypes = slices.Compact(result.UnreferencedTypes)
	result.PolicyEntries = slices.Concat(result.PolicyEntries, n.policyEntries)
	slices.SortFunc(result.PolicyEntries, func(a, b delta.PolicyEntry) int {
		return cmp.Or(cmp.Compare(a.Location, b.Location), cmp.Compare(a.Key, b.Key))
	})
	result.PolicyEntries = slices.Compact(result.PolicyEntries)
}

// propagateUses finds every type that contains a changed type, then propagates each type's uses to the
// types nested in it. It returns the node of each change's subject, or nil if that is no type, and all nodes.
func (x *mentionIndex) propagateUses(changes []delta.Change, policy *project.Policy) (subjects, nodes []*typeNode) {
	visited := make(map[string]*typeNode, len(changes))
	var queue []string
	visit := func(name string) *typeNode {
		found := visited[name]
		if found == nil {
			found = &typeNode{name: name}
			visited[name], queue, nodes = found, append(queue, name), append(nodes, found)
		}
		return found
	}
	subjects = sliceutil.Map(changes, func(change delta.Change) *typeNode {
		// Where the type is not declared, its name may be another construct's.
		if change.Kind.Category != model.KindType || change.Member == "" && x.current.Find(model.KindType, change.Subject) == nil {
			return nil
		}
		return visit(change.Subject)
	})
	delivered := x.current.DeliveredEvents()
	var worklist []*typeNode
	for ; len(queue) > 0; queue = queue[1:] {
		current, referrers := visited[queue[0]], x.byName[queue[0]]
		if referrers == nil {
			continue
		}
		for _, referrer := range *referrers {
			if !referrer.current {
				continue
			}
			uses := referrer.usage &^ nested
			if event := policy.FindTransientEvent(referrer.ref.Name); event != nil && referrer.ref.Kind == model.KindEvent && uses.Has(delta.Stored) {
				uses, current.transientEvents = uses&^delta.Stored, append(current.transientEvents, event.Location.String())
			}
			current.uses |= uses
			if delivered[referrer.ref.Name] && referrer.usage.Has(delta.Output) {
				current.uses |= supplied
			}
			if referrer.usage.Has(nested) {
				outer := visit(referrer.ref.Name)
				outer.nestedTypes = append(outer.nestedTypes, current)
			}
		}
		worklist = append(worklist, current)
	}
	for i := 0; i < len(worklist); i++ {
		for _, inner := range worklist[i].nestedTypes {
			if worklist[i].uses&^inner.uses != 0 {
				inner.uses |= worklist[i].uses
				worklist = append(worklist, inner)
			}
		}
	}
	return subjects, nodes
}
