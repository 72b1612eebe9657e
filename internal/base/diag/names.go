package diag

import (
	"iter"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Family is the middle part of an ESS error code.
type Family string

// The families that are named in code. That of any declaration is its kind in capitals.
const (
	Spec      Family = "SPEC"
	Command   Family = "COMMAND"
	Component Family = "COMPONENT"
	Topology  Family = "TOPOLOGY"
)

// Name is the kind of a diagnostic.
type Name string

// ESS's diagnostic names.
const (
	UndeclaredReference      Name = "undeclared_reference"
	TypeMismatch             Name = "type_mismatch"
	UnobservableFact         Name = "unobservable_fact"
	ConflictingDeclaration   Name = "conflicting_declaration"
	RefusalMutatedState      Name = "refusal_mutated_state"
	MissingDeclaration       Name = "missing_declaration"
	DuplicateDeclaration     Name = "duplicate_declaration"
	DuplicateTransition      Name = "duplicate_transition"
	EmptyDeclaration         Name = "empty_declaration"
	SelfReference            Name = "self_reference"
	UnsupportedFormatVersion Name = "unsupported_format_version"
	MisspelledReference      Name = "misspelled_reference"
	UnknownState             Name = "unknown_state"
	UnknownInitialState      Name = "unknown_initial_state"
	UnparsablePredicate      Name = "unparsable_predicate"
	AccessorDepth            Name = "accessor_depth"
	AccessorTraversal        Name = "accessor_traversal"
	AccessorResource         Name = "accessor_resource"
	NullComparison           Name = "null_comparison"
)

// Ripple's names for structural errors, which ESS leaves unnamed. Their code number is 000.
const (
	InvalidYAML   Name = "invalid_yaml"
	InvalidJSON   Name = "invalid_json"
	DuplicateKey  Name = "duplicate_key"
	UnknownKey    Name = "unknown_key"
	MissingKey    Name = "missing_key"
	InvalidValue  Name = "invalid_value"
	LimitExceeded Name = "limit_exceeded"
)

func (n Name) getCodeNumber() int {
	return map[Name]int{
		UndeclaredReference: 1, TypeMismatch: 2, UnobservableFact: 3, ConflictingDeclaration: 4, RefusalMutatedState: 4,
		MissingDeclaration: 5, DuplicateDeclaration: 6, DuplicateTransition: 6, EmptyDeclaration: 7, SelfReference: 8,
		UnsupportedFormatVersion: 9, MisspelledReference: 10, UnknownState: 11, UnknownInitialState: 11,
		UnparsablePredicate: 12, AccessorDepth: 13, AccessorTraversal: 14, AccessorResource: 16, NullComparison: 17,
	}[n]
}

// SuggestName returns a "did you mean" hint for the candidate nearest to name, or fallback if none is near.
func SuggestName(name string, candidates iter.Seq[string], fallback string) string {
	if nearest := FindNearestName(name, candidates); nearest != "" {
		return "did you mean `" + nearest + "`?"
	}
	return fallback
}

// FindNearestName returns the candidate of which name is most likely a misspelling, or "".
func FindNearestName(name string, candidates iter.Seq[string]) string {
	const maxNameLength = 200
	if len(name) > maxNameLength {
		return ""
	}
	lower := strings.ToLower(name)
	best, minDistance := "", min(3, 1+len(name)/4)+1
	for candidate := range candidates {
		if candidate == name || max(len(candidate)-len(name), len(name)-len(candidate)) > minDistance {
			continue
		}
		distance := levenshtein.ComputeDistance(lower, strings.ToLower(candidate))
		const short = 5 // two edits turn a short name into any other, unless they swap letters
		if distance > 1 && len(name) <= short && len(candidate) != len(name) {
			continue
		}
		if distance < minDistance || distance == minDistance && candidate < best {
			best, minDistance = candidate, distance
		}
	}
	return best
}
