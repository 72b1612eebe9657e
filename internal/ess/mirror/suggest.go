package mirror

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ripple/internal/ess/model"
	"ripple/internal/project"
)

// The fewest fields or variants for which an equal shape is evidence of a copy.
const (
	minMembersWithSameName  = 2
	minMembersWithOtherName = 4
)

// System is one revision of a system.
type System struct {
	// Name is its name in the store.
	Name  string
	Model *model.Model
	// Entry is never nil.
	Entry *project.System
	// GetCreationTime returns when the type of that name was added.
	GetCreationTime func(name string) time.Time
}

// hasLinkTo reports whether s declares a dependency on other, or a mirror of one of its types.
func (s *System) hasLinkTo(other *System) bool {
	return slices.ContainsFunc(s.Entry.Dependencies, func(d project.Dependency) bool { return d.System == other.Name }) ||
		slices.ContainsFunc(s.Entry.Mirrors, func(m project.Mirror) bool { return m.System == other.Name })
}

// Type is a type of a system.
type Type struct {
	System *System
	Name   string
}

// Suggestion is a mirror that no system declares, between two types without a Difference.
type Suggestion struct {
	Original, Copy Type
	// Contained are the pairs inside the two types, which the mirror also compares.
	Contained []Pair
}

// candidate is a type with the time at which it was added.
type candidate struct {
	Type
	creationTime time.Time
}

// Suggest returns at most one original for each type, sorted by the copy's system and name. It omits a type
// that a declared or a suggested mirror already compares.
func Suggest(systems []*System) []Suggestion {
	var found []Suggestion
	covered := listDeclared(systems)
	for _, group := range groupByMembers(systems) {
		for _, copied := range group {
			if suggestion, exists := findOriginal(copied, group, covered); exists {
				found = append(found, suggestion)
			}
		}
	}
	compareCopies := func(a, b Suggestion) int { return compareTypes(a.Copy, b.Copy) }
	// An outer type precedes the types that it contains.
	slices.SortFunc(found, func(a, b Suggestion) int { return cmp.Or(len(b.Contained)-len(a.Contained), compareCopies(a, b)) })
	var outermost []Suggestion
	for _, s := range found {
		if !covered.contains(s.Original, s.Copy) {
			outermost = append(outermost, s)
			covered.addPairs(s.Original.System, s.Copy.System, s.Contained)
		}
	}
	slices.SortFunc(outermost, compareCopies)
	return outermost
}

// coverage contains the originals of each type that a mirror compares.
type coverage map[Type][]Type

func (c coverage) addPairs(original, copied *System, pairs []Pair) {
	for _, pair := range pairs {
		key := Type{copied, pair.Copy}
		c[key] = append(c[key], Type{original, pair.Original})
	}
}

// contains reports whether copied has an original, or is itself the original of original.
func (c coverage) contains(original, copied Type) bool {
	return c[copied] != nil || slices.Contains(c[original], copied)
}

// listDeclared returns the coverage of the mirrors that systems declare.
func listDeclared(systems []*System) coverage {
	covered := coverage{}
	for _, copied := range systems {
		for _, m := range copied.Entry.Mirrors {
			index := slices.IndexFunc(systems, func(s *System) bool { return s.Name == m.System })
			if index >= 0 && findType(systems[index].Model, m.Of) != nil && findType(copied.Model, m.Type) != nil {
				covered.addPairs(systems[index], copied, compareAll(systems[index].Model, copied.Model, Pair{m.Of, m.Type}).pairs)
			}
		}
	}
	return covered
}

// groupByMembers returns the groups of types that can be equal and are in several systems. Each is sorted oldest first.
func groupByMembers(systems []*System) (groups [][]candidate) {
	bySignature := map[string][]candidate{}
	for _, system := range systems {
		for _, entry := range system.Model.DeclsOfKind(model.KindType) {
			t := model.As[*model.Type](entry)
			if entity, isState := strings.CutSuffix(t.Name, model.StateSuffix); isState && system.Model.Find(model.KindEntity, entity) != nil {
				continue // the compiler derives it from a lifecycle
			}
			members := listMemberNames(&t.Body)
			if len(members) < minMembersWithSameName && len(t.Body.Invariants) == 0 && t.Body.Prefix == "" && t.Body.Alphabet == "" {
				continue
			}
			signature := t.Body.Kind + " " + strings.Join(members, " ")
			if len(members) < minMembersWithOtherName {
				signature += "/" + model.LastSegment(t.Name)
			}
			bySignature[signature] = append(bySignature[signature], candidate{Type: Type{system, t.Name}})
		}
	}
	for _, group := range bySignature {
		if group[0].System == group[len(group)-1].System {
			continue
		}
		for i := range group {
			group[i].creationTime = group[i].System.GetCreationTime(group[i].Name)
		}
		slices.SortFunc(group, compareAges)
		groups = append(groups, group)
	}
	return groups
}

// findOriginal returns the oldest type of group that can be the original of copied and has no Difference from it.
func findOriginal(copied candidate, group []candidate, covered coverage) (suggestion Suggestion, exists bool) {
	for _, original := range group {
		if original.System == copied.System || covered.contains(original.Type, copied.Type) || !canBeOriginal(original, copied) {
			continue
		}
		if c := compareAll(original.System.Model, copied.System.Model, Pair{original.Name, copied.Name}); len(c.differences) == 0 {
			return Suggestion{original.Type, copied.Type, c.pairs[1:]}, true
		}
	}
	return suggestion, false
}

// canBeOriginal chooses a direction: a system copies from one that it depends on, and otherwise from an older type.
func canBeOriginal(original, copied candidate) bool {
	if isDependent := copied.System.hasLinkTo(original.System); isDependent != original.System.hasLinkTo(copied.System) {
		return isDependent
	}
	return compareAges(original, copied) < 0
}

func compareAges(a, b candidate) int {
	return cmp.Or(a.creationTime.Compare(b.creationTime), compareTypes(a.Type, b.Type))
}

func compareTypes(a, b Type) int {
	return cmp.Or(strings.Compare(a.System.Name, b.System.Name), strings.Compare(a.Name, b.Name))
}
