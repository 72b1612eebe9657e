package compatibility

import (
	"maps"
	"slices"
	"sync"

	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// namespace is a scope in which wire names must be unique: an enum, or a domain's declarations of one kind.
type namespace struct {
	kind  model.Kind
	owner string
}

// classifyWireName returns wire-shared if an added command, event, view or variant has the wire name of a
// retained one, which it records in c.Compatibility.Example, and the fallback rule if not. Example:
// [Paid] → [Paid, Settled with wire name Paid]: wire-shared.
func (c classification) classifyWireName() delta.Rule {
	var wire string
	scope := namespace{c.Kind.Category, c.Subject}
	if scope.kind == model.KindType {
		wire = c.after.getWireNames(scope)[c.Member]
	} else {
		scope.owner, wire = getDomainAndWireName(c.after.Find(scope.kind, c.Subject))
	}
	for _, owner := range c.getRetainedWireNames(scope)[wire] {
		if scope.kind == model.KindType || !c.areSeparatedByCLI(scope, c.Subject, owner) {
			c.Compatibility.Example = "`" + owner + "`"
			return delta.RuleWireShared
		}
	}
	return c.getFallbackRule()
}

// getRetainedWireNames maps each wire name in scope to the sorted names that have it in both revisions.
func (c *Classifier) getRetainedWireNames(scope namespace) map[string][]string {
	return loadOrCompute(&c.retainedWireNames, scope, func() map[string][]string {
		owners, afterWireNames := map[string][]string{}, c.after.getWireNames(scope)
		beforeWireNames := c.before.getWireNames(scope)
		for _, name := range slices.Sorted(maps.Keys(beforeWireNames)) {
			if wire, isRetained := afterWireNames[name]; isRetained && wire == beforeWireNames[name] {
				owners[wire] = append(owners[wire], name)
			}
		}
		return owners
	})
}

// getWireNames maps each name in scope to its wire name.
func (r revision) getWireNames(scope namespace) map[string]string {
	return loadOrCompute(r.wireNames, scope, func() map[string]string {
		wires := map[string]string{}
		if scope.kind == model.KindType {
			for _, variant := range findDecl[model.Type](r, scope.owner).Body.Variants.Enum {
				wires[variant.Name] = variant.Wire.Or(variant.Name)
			}
		} else if domain := findDecl[model.Domain](r, scope.owner); domain != nil {
			for _, member := range domain.Members() {
				if entry := r.Find(scope.kind, member.Name); entry != nil && member.Kind == scope.kind {
					_, wires[member.Name] = getDomainAndWireName(entry)
				}
			}
		}
		return wires
	})
}

// loadOrCompute returns the value of key in cache, and calls build at most once for each key.
func loadOrCompute[T any](cache *sync.Map, key namespace, build func() T) T {
	stored, _ := cache.LoadOrStore(key, sync.OnceValue(build))
	return stored.(func() T)() // the only value type in cache
}

func getDomainAndWireName(entry *model.Decl) (domain, wire string) {
	var naming model.Naming
	switch declared := entry.Value().(type) {
	case *model.Command:
		domain, naming = declared.Domain, declared.Naming
	case *model.Event:
		domain, naming = declared.Domain, declared.Naming
	case *model.View:
		domain, naming = declared.Domain, declared.Naming
	}
	return domain, naming.Wire.Or(model.LastSegment(entry.Ref.Name))
}
