package model

import (
	"slices"
	"strings"

	"ripple/internal/base/enum"
)

//go:generate go tool stringer -linecomment -output enums_string.go -type Kind,Set

// Kind is a kind of construct. The values from KindDomain on are in ESS's node order.
type Kind uint8

// The values of Kind. KindSystem is the kind of the header, which is a model entry but not a graph node.
const (
	KindSystem     Kind = iota // system
	KindDomain                 // domain
	KindType                   // type
	KindEntity                 // entity
	KindCommand                // command
	KindOutcome                // outcome
	KindEvent                  // event
	KindError                  // error
	KindView                   // view
	KindActor                  // actor
	KindTransition             // transition
	KindBinding                // binding
	KindComponent              // component
)

var allKinds = enum.Values[Kind]()

// ParseKind is the inverse of [Kind.String].
func ParseKind(name string) (Kind, bool) {
	index := slices.IndexFunc(allKinds, func(kind Kind) bool { return kind.String() == name })
	return Kind(max(index, 0)), index >= 0
}

// ParseSection returns the kind of the declarations that a source file or a compiled model lists under key.
func ParseSection(key string) (Kind, bool) {
	if key == "entities" {
		return KindEntity, true
	}
	name, isPlural := strings.CutSuffix(key, "s")
	kind, found := ParseKind(name)
	return kind, isPlural && found && !slices.Contains([]Kind{KindSystem, KindEntity, KindOutcome, KindTransition}, kind)
}

// MarshalText implements encoding.TextMarshaler.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (k *Kind) UnmarshalText(text []byte) error { return enum.Unmarshal(k, "construct kind", text) }
