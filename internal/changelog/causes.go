package changelog

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// qualifiedName matches the name of a domain's member in compiled JSON.
var qualifiedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w[\w-]*(\.\w[\w-]*)+`) })

// editKey identifies the addition or the removal of a declaration or a field.
type editKey struct {
	name      string
	isRemoval bool
}

// causeFinder indexes the changes that can cause others.
type causeFinder struct {
	domains map[model.Ref]string
	byID    map[string]*delta.Change
	// declarations are keyed by qualified name, and fields by DECLARATION.FIELD.
	declarations, fields map[editKey]*delta.Change
	// users are the changes that introduce or drop a reference to a name.
	users map[editKey][]*delta.Change
}

// findRootCauses maps each consequence to the change that it is listed under. That change is no consequence
// itself, and is at least as severe, so folding never hides a breaking change in a later section.
func findRootCauses(changes []delta.Change, domains map[model.Ref]string) map[*delta.Change]*delta.Change {
	finder := newCauseFinder(changes, domains)
	causes := map[*delta.Change]*delta.Change{}
	findRoot := func(change *delta.Change) *delta.Change {
		for causes[change] != nil {
			change = causes[change]
		}
		return change
	}
	addCause := func(change, cause *delta.Change) {
		if cause != nil && causes[change] == nil && getSeverity(cause) <= getSeverity(change) && findRoot(cause) != change {
			causes[change] = cause
		}
	}
	for i := range changes {
		addCause(&changes[i], finder.findCause(&changes[i]))
	}
	// A declaration follows from its users if they have one root cause. Folding one may unify the users of another.
	for count := -1; count != len(causes); {
		count = len(causes)
		for i := range changes {
			users := finder.listUsers(&changes[i])
			if len(users) > 0 && !slices.ContainsFunc(users, func(user *delta.Change) bool { return findRoot(user) != findRoot(users[0]) }) {
				addCause(&changes[i], findRoot(users[0]))
			}
		}
	}
	for change := range causes {
		causes[change] = findRoot(change)
	}
	return causes
}

func newCauseFinder(changes []delta.Change, domains map[model.Ref]string) causeFinder {
	f := causeFinder{domains, map[string]*delta.Change{}, map[editKey]*delta.Change{}, map[editKey]*delta.Change{}, map[editKey][]*delta.Change{}}
	for i := range changes {
		change := &changes[i]
		f.byID[change.ID()] = change
		switch name := change.Kind.Name; {
		case delta.IsDeclarationEdit(change.Kind.Name):
			f.declarations[editKey{change.Subject, change.Kind.IsRemoval()}] = change
		case name == "field-added" || name == "field-removed":
			f.fields[editKey{change.Subject + "." + change.Member, change.Kind.IsRemoval()}] = change
		}
		// Components and actors list declarations without being the reason for them.
		if change.IsDocumentation() || isListing(change) {
			continue
		}
		findNames := func(content []byte) []string {
			return sliceutil.SortUnique(qualifiedName().FindAllString(string(content), -1))
		}
		for _, key := range listEdits(findNames(change.Content.Before), findNames(change.Content.After)) {
			if key.name != change.Subject {
				f.users[key] = append(f.users[key], change)
			}
		}
	}
	return f
}

func isListing(change *delta.Change) bool {
	return change.Kind.Category == model.KindComponent || change.Kind.Category == model.KindActor
}

// listEdits returns the items that only after has, and then those that only before has.
func listEdits(before, after []string) (edits []editKey) {
	for i, items := range [][]string{sliceutil.Subtract(after, before), sliceutil.Subtract(before, after)} {
		edits = append(edits, sliceutil.Map(items, func(item string) editKey { return editKey{item, i == 1} })...)
	}
	return edits
}

// findCause returns the change that directly requires change, or nil.
func (f causeFinder) findCause(change *delta.Change) *delta.Change {
	isRemoval := change.Kind.IsRemoval()
	switch {
	case change.Rename != "" && !isRemoval:
		return f.byID[change.Rename]
	case delta.IsDeclarationEdit(change.Kind.Name):
		if entity, isState := strings.CutSuffix(change.Subject, model.StateSuffix); isState && f.declarations[editKey{entity, isRemoval}] != nil {
			return f.declarations[editKey{entity, isRemoval}]
		}
		return f.declarations[editKey{f.domains[getSubject(change)], isRemoval}]
	case isListing(change) && strings.Contains(change.Member, "."):
		return f.declarations[editKey{change.Member, isRemoval}]
	case strings.HasPrefix(change.Kind.Name, "outcome-") && (strings.Contains(change.Kind.Name, "payload-") || change.Kind.Name == "outcome-sets-changed"):
		return f.findAssignedField(change)
	}
	return nil
}

// findAssignedField returns the most severe field addition or removal behind a change of an outcome's
// assignments, or nil if any edited assignment has no such cause.
func (f causeFinder) findAssignedField(change *delta.Change) (cause *delta.Change) {
	for _, key := range listEdits(delta.DecodeTexts(change.Before), delta.DecodeTexts(change.After)) {
		key.name, _, _ = strings.Cut(key.name, " ")
		if change.Kind.Name == "outcome-sets-changed" {
			key.name = gjson.GetBytes(change.Content.After, "subject.entity").Str + "." + key.name
		}
		field := f.fields[key]
		if field == nil {
			return nil
		}
		if cause == nil || getSeverity(field) < getSeverity(cause) {
			cause = field
		}
	}
	return cause
}

// listUsers returns the changes that refer to the type, event or error that change adds or removes.
func (f causeFinder) listUsers(change *delta.Change) []*delta.Change {
	if !delta.IsDeclarationEdit(change.Kind.Name) || !slices.Contains([]model.Kind{model.KindType, model.KindEvent, model.KindError}, change.Kind.Category) {
		return nil
	}
	return f.users[editKey{change.Subject, change.Kind.IsRemoval()}]
}
