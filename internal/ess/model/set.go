package model

import (
	"slices"

	"ripple/internal/base/enum"
)

// Set is a set of declarations that many scenarios or artifacts depend on. Naming it once keeps
// their dependencies linear in the size of the model.
type Set uint8

// The values of Set.
const (
	AllEvents       Set = iota // all events
	AllActors                  // all actors
	AllBindings                // all bindings
	AllComponents              // all components
	AllCommands                // all commands
	OneTimeCommands            // commands with a one-time response
)

var memberKinds = [...]Kind{
	AllEvents: KindEvent, AllActors: KindActor, AllBindings: KindBinding,
	AllComponents: KindComponent, AllCommands: KindCommand, OneTimeCommands: KindCommand,
}

// Sets lists every set.
func Sets() []Set { return enum.Values[Set]() }

// Contains reports whether the declaration is a member.
func (s Set) Contains(d *Decl) bool {
	if d.Ref.Kind != memberKinds[s] {
		return false
	}
	return s != OneTimeCommands ||
		slices.ContainsFunc(As[*Command](d).Outcomes, func(o Outcome) bool { return len(o.OneTimeResponse) > 0 })
}

// Members returns the set's members in a model, in node order.
func (s Set) Members(m *Model) []Ref {
	var members []Ref
	for _, d := range m.DeclsOfKind(memberKinds[s]) {
		if s.Contains(d) {
			members = append(members, d.Ref)
		}
	}
	return members
}

// Expand returns refs together with the members of the sets, in node order and without duplicates.
func (m *Model) Expand(refs []Ref, sets []Set) []Ref {
	all := slices.Clone(refs)
	for _, s := range sets {
		all = append(all, s.Members(m)...)
	}
	slices.SortFunc(all, Ref.Compare)
	return slices.Compact(all)
}

// MarshalText implements encoding.TextMarshaler.
func (s Set) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Set) UnmarshalText(text []byte) error { return enum.Unmarshal(s, "declaration set", text) }
