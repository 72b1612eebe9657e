// Package affected maps each change to the constructs whose behavior it alters directly. Precise
// selection starts its walk at those, where ESS starts at the whole changed declaration.
package affected

import (
	"slices"
	"strings"
	"sync"

	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// Scope is a changed declaration with the constructs that the change affects directly.
type Scope struct {
	Subject model.Ref
	// Affected is in node order. It contains Subject only if everything that uses Subject is affected.
	Affected []model.Ref
}

// Extent is what a change owes beyond its scopes.
type Extent uint8

// The extents.
const (
	ScopesOnly Extent = iota
	AllArtifacts
	Everything
)

// Finder finds the scopes of the changes between two models. It is safe for concurrent use.
type Finder struct {
	// models are the before and the after model.
	models               [2]*model.Model
	listCommandsAndViews func() []*model.Decl
	// getOpenedOrClosed returns the commands and views that have a grant in only one of the models.
	getOpenedOrClosed func() []model.Ref

	mu sync.Mutex
	// usersByEntity caches findEntityUsers, and usersByDecl listUsers.
	usersByEntity map[string][]entityUser
	usersByDecl   map[*model.Decl][]entityUser
	affected      []model.Ref
}

// NewFinder returns the Finder of two models, which are the same for a what-if.
func NewFinder(before, after *model.Model) *Finder {
	return &Finder{
		models: [2]*model.Model{before, after}, usersByEntity: map[string][]entityUser{}, usersByDecl: map[*model.Decl][]entityUser{},
		listCommandsAndViews: sync.OnceValue(func() []*model.Decl { return listCommandsAndViews(before, after) }),
		getOpenedOrClosed:    sync.OnceValue(func() []model.Ref { return findSymmetricDifference(listGrants(before), listGrants(after)) }),
	}
}

// FindScopes returns the scopes of change, which must be classified under the strict rules.
func (f *Finder) FindScopes(change *delta.Change) ([]Scope, Extent) {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case change.IsUnclassified():
		return f.findResidualScopes(change.Differences)
	case change.Kind.Category == model.KindSystem && change.Kind.Name == "version-changed":
		return nil, Everything
	case change.Kind.Category == model.KindSystem:
		// No step exercises a summary or a workload. An assignment that uses a conversion has a change of its own.
		return nil, AllArtifacts
	}
	subject := model.Ref{Kind: change.Kind.Category, Name: change.Subject}
	if rule := change.Compatibility.Rule; rule == delta.RuleSameMeaning || rule == delta.RuleOrder ||
		rule == delta.RuleGuardUndecidable && change.Kind.Name != "outcome-added" {
		f.addUndecidable(subject.Name, change.Kind.Name, change.Member)
	} else if !change.IsDocumentation() {
		f.addChange(subject, change)
	}
	if change.OwesWhole {
		return []Scope{f.takeScope(subject)}, Everything
	}
	return []Scope{f.takeScope(subject)}, ScopesOnly
}

// FindWholeScope returns the scope of any change to construct.
func (f *Finder) FindWholeScope(construct model.Ref) Scope {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.addWhole(construct)
	return f.takeScope(construct)
}

// findResidualScopes treats each difference as a change to all of its declaration. A difference in the
// header, or in a declaration with keys that Ripple does not know, can affect anything.
func (f *Finder) findResidualScopes(differences []delta.UnclassifiedDifference) ([]Scope, Extent) {
	var scopes []Scope
	for _, difference := range differences {
		subject := model.Ref{Kind: difference.Category, Name: difference.Subject}
		for _, m := range f.models {
			if decl := m.Find(subject.Kind, subject.Name); decl == nil || decl.UnreadJSON() != nil {
				return nil, Everything
			}
		}
		if !slices.ContainsFunc(scopes, func(scope Scope) bool { return scope.Subject == subject }) {
			f.addWhole(subject)
			scopes = append(scopes, f.takeScope(subject))
		}
	}
	if scopes == nil {
		return nil, Everything
	}
	return scopes, ScopesOnly
}

// takeScope returns the constructs that were added since its last call.
func (f *Finder) takeScope(subject model.Ref) Scope {
	affected := f.affected
	f.affected = nil
	slices.SortFunc(affected, model.Ref.Compare)
	return Scope{subject, slices.Compact(affected)}
}

// addChange adds what change affects. A kind without a narrower rule affects all of subject.
func (f *Finder) addChange(subject model.Ref, change *delta.Change) {
	kind, member := change.Kind.Name, change.Member
	switch {
	case subject.Kind == model.KindCommand && strings.HasPrefix(kind, "outcome-"):
		f.addOutcomeChange(subject.Name, kind, member)
	case subject.Kind == model.KindEntity && f.addEntityChange(subject.Name, kind, member):
	case subject.Kind == model.KindComponent && f.addComponentChange(subject.Name, kind, member):
	case subject.Kind == model.KindActor && strings.Contains(kind, "grant-"):
		// The scenarios of this actor are found by their edges. The others depend only on whether any grant exists.
		f.addOpenedOrClosed(subject.Name)
	case subject.Kind == model.KindDomain && (kind == "added" || kind == "removed"):
	case subject.Kind == model.KindDomain && kind == "wire-name-changed":
		f.addRoutedMembers(subject.Name)
	default:
		f.addWhole(subject)
	}
}

// addWhole adds construct with everything that any change to it can affect.
func (f *Finder) addWhole(construct model.Ref) {
	f.affected = append(f.affected, construct)
	switch construct.Kind {
	case model.KindOutcome:
		f.addOutcomeChange(construct.Name, anyOutcomeChange, construct.Member)
	case model.KindTransition:
		f.addTransitionCommands(construct.Name, construct.Member)
	case model.KindEntity:
		for _, user := range f.findEntityUsers(construct.Name) {
			if user.namesEntity {
				f.affected = append(f.affected, user.ref)
			}
		}
	case model.KindActor:
		f.addOpenedOrClosed(construct.Name)
	case model.KindComponent:
		f.addServed(construct.Name)
	case model.KindDomain:
		f.addDomainMembers(construct.Name)
	default:
	}
}

// add adds the constructs of kind that have one of names.
func (f *Finder) add(kind model.Kind, names ...string) {
	for _, name := range names {
		f.affected = append(f.affected, model.Ref{Kind: kind, Name: name})
	}
}

// findBoth returns a declaration of the before and of the after model. Either is nil if that model lacks it.
func findBoth[T model.Declaration](f *Finder, kind model.Kind, name string) [2]T {
	return [2]T{model.As[T](f.models[0].Find(kind, name)), model.As[T](f.models[1].Find(kind, name))}
}

// findExisting returns the declaration of each model that has it.
func findExisting[T model.Declaration](f *Finder, kind model.Kind, name string) (declarations []T) {
	for _, m := range f.models {
		if decl := m.Find(kind, name); decl != nil {
			declarations = append(declarations, model.As[T](decl))
		}
	}
	return declarations
}

// findSymmetricDifference returns the elements that only one of a and b contains.
func findSymmetricDifference[T comparable](a, b []T) (difference []T) {
	membership := map[T]uint8{}
	for bit, list := range [...][]T{a, b} {
		for _, element := range list {
			membership[element] |= 1 << bit
		}
	}
	for element, bits := range membership {
		if bits != 0b11 {
			difference = append(difference, element)
		}
	}
	return difference
}
