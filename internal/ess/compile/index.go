package compile

import (
	"slices"
	"strings"

	"ripple/internal/ess/model"
	"ripple/internal/ess/syntax"
)

// indexKind selects one of the indexes through which a declaration looks up others.
type indexKind uint8

const (
	byName         indexKind = iota // the declarations of a name, of any kind
	kindsByName                     // only their kinds, which usually survive an edit of their file
	byDomain                        // the declarations that may belong to a domain
	byIdentityType                  // the entities whose identity has this innermost type
	byGrant                         // the actors that may invoke a command or read a view
	byConversion                    // the conversions between two innermost types
	byOwned                         // the entities that own an entity, or the components that own a domain
	byGroupMember                   // the outcome groups that name a command, an actor or a domain
)

type indexKey struct {
	kind indexKind
	name string
}

// indexEntry is the value of an indexKey. The memo table compares entries to detect changes.
type indexEntry struct {
	bucket *indexBucket
	stamp  uint64 // the generation that last changed the bucket, or for kindsByName a bit set of kinds
}

// indexBucket contains the units of one key, in model order.
type indexBucket struct {
	units []*unit
	added []*unit // the units that updateIndex has yet to merge
}

// updateIndex updates the index for the removed and added units. added must be in model order.
func (c *Compiler) updateIndex(removed, added []*unit) {
	entries := &c.table.Facts
	type change struct {
		indexKey
		*indexBucket
	}
	changes := make([]change, 0, len(removed)+len(added))
	touchBucket := func(key indexKey) *indexBucket {
		current := entries.Get(key)
		if current.stamp != c.generation {
			if current.bucket == nil {
				current.bucket = new(indexBucket)
			}
			entries.Set(key, indexEntry{current.bucket, c.generation})
			changes = append(changes, change{key, current.bucket})
		}
		return current.bucket
	}
	for _, u := range removed {
		u.visitIndexKeys(func(key indexKey) { touchBucket(key) })
	}
	for _, u := range added {
		u.visitIndexKeys(func(key indexKey) {
			if bucket := touchBucket(key); len(bucket.added) == 0 || bucket.added[len(bucket.added)-1] != u {
				bucket.added = append(bucket.added, u)
			}
		})
	}
	for _, changed := range changes {
		if changed.units = slices.DeleteFunc(changed.units, c.isRemoved); len(changed.units) > 0 {
			changed.added = mergeUnits(changed.units, changed.added)
		}
		if changed.units, changed.added = changed.added, nil; changed.kind == byName {
			var kindSet uint64
			for _, u := range changed.units {
				kindSet |= 1 << u.Kind
			}
			entries.Set(indexKey{kindsByName, changed.name}, indexEntry{stamp: kindSet})
		}
	}
}

// visitIndexKeys calls visit with each key under which u is indexed.
func (u *unit) visitIndexKeys(visit func(indexKey)) {
	name := u.Name.Text
	visit(indexKey{byName, name})
	switch {
	case u.Kind == model.KindType:
		// A type belongs to whichever domain prefixes its name; a domain's name has a dot.
		for dot := strings.LastIndexByte(name, '.'); dot > strings.IndexByte(name, '.'); dot = strings.LastIndexByte(name[:dot], '.') {
			visit(indexKey{byDomain, name[:dot]})
		}
	case requiresDomain(u.Kind):
		visit(indexKey{byDomain, u.file.Domain.Text})
	}
	visitTokens := func(kind indexKind, tokens ...syntax.Token) {
		for _, token := range tokens {
			visit(indexKey{kind, token.Text})
		}
	}
	switch body := u.Body.(type) {
	case *syntax.Entity:
		visit(indexKey{byIdentityType, getInnermostName(body.Identity.Type.Ref)})
		for _, relation := range body.Relations {
			if relation.Kind == "owns" {
				visitTokens(byOwned, relation.Target)
			}
		}
	case *syntax.Actor:
		visitTokens(byGrant, body.May...)
	case *syntax.Conversion:
		visit(indexKey{byConversion, formatConversionKey(body.From.Ref, body.To.Ref)})
	case *syntax.Component:
		visitTokens(byOwned, body.Owns.Domains...)
	case *syntax.OutcomeGroup:
		visitTokens(byGroupMember, body.Commands...)
		visitTokens(byGroupMember, body.Actor, body.Domain)
	}
}

// getInnermostName returns the name of the type inside all wrappers, which does not depend on map key resolution.
func getInnermostName(t *model.TypeRef) string {
	for ; t != nil; t = t.Inner() {
		if t.Name != "" {
			return t.Name
		}
	}
	return ""
}

// formatConversionKey returns the name under which byConversion indexes a conversion.
func formatConversionKey(from, to *model.TypeRef) string {
	return getInnermostName(from) + " " + getInnermostName(to)
}

func requiresDomain(kind model.Kind) bool {
	return kind >= model.KindEntity && kind <= model.KindActor && kind != model.KindOutcome
}

// lookUpUnits returns the units indexed under kind and name, in model order, and records the dependency.
// The result must not be modified.
func (r *resolver) lookUpUnits(kind indexKind, name string) []*unit {
	if bucket := r.trace.Read(indexKey{kind, name}).bucket; bucket != nil {
		return bucket.units
	}
	return nil
}

func (r *resolver) isDeclared(kind model.Kind, name string) bool {
	return r.trace.Read(indexKey{kindsByName, name}).stamp&(1<<kind) != 0
}

// findUnits returns the declarations of one kind and name, ordered by source location.
func (r *resolver) findUnits(kind model.Kind, name string) []*unit {
	all := r.lookUpUnits(byName, name)
	byKind := func(u *unit, kind model.Kind) int { return int(u.Kind) - int(kind) }
	from, _ := slices.BinarySearchFunc(all, kind, byKind)
	to, _ := slices.BinarySearchFunc(all, kind+1, byKind)
	return all[from:to]
}

// findUnit returns a declaration, or nil if it is absent or has parse errors. Callers then skip
// their checks, so that one error causes no further diagnostics.
func (r *resolver) findUnit(kind model.Kind, name string) *unit {
	if found := r.findUnits(kind, name); len(found) > 0 && !found[0].hasParseErrors() {
		return found[0]
	}
	return nil
}

// getBody returns the body of u as T. It returns nil if u is nil, has parse errors or has another kind.
func getBody[T syntax.Body](u *unit) (body T) {
	if u != nil && !u.hasParseErrors() {
		body, _ = u.Body.(T)
	}
	return body
}

func (r *resolver) findType(name string) *syntax.Type {
	return getBody[*syntax.Type](r.findUnit(model.KindType, name))
}

func (r *resolver) findEntity(name string) *syntax.Entity {
	return getBody[*syntax.Entity](r.findUnit(model.KindEntity, name))
}

func (r *resolver) findEvent(name string) *syntax.Event {
	return getBody[*syntax.Event](r.findUnit(model.KindEvent, name))
}
