package affected

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
)

// entityUser is an outcome or a view that can read or write the rows of an entity.
type entityUser struct {
	ref model.Ref
	// command and outcome are nil for a view.
	command *model.Command
	outcome *model.Outcome
	// namesEntity is false for an outcome that only belongs to a command of which another outcome names the entity.
	namesEntity bool
	// encoded is the user's compiled form. That of an outcome omits its prose.
	encoded []byte
}

// findEntityUsers returns the users of entity in both models.
func (f *Finder) findEntityUsers(entity string) []entityUser {
	users, isCached := f.usersByEntity[entity]
	if isCached {
		return users
	}
	quotedName := model.Quote(entity)
	for _, decl := range f.listCommandsAndViews() {
		if !containsQuoted(decl.JSON, quotedName) {
			continue
		}
		if f.usersByDecl[decl] == nil {
			f.usersByDecl[decl] = listUsers(decl)
		}
		for _, user := range f.usersByDecl[decl] {
			user.namesEntity = containsQuoted(user.encoded, quotedName)
			users = append(users, user)
		}
	}
	f.usersByEntity[entity] = users
	return users
}

// containsQuoted is bytes.Contains for a JSON string. It first searches for the last segment of a
// qualified name, whose first byte is far less frequent than a quote.
func containsQuoted(text, quoted []byte) bool {
	return bytes.Contains(text, quoted[max(1, bytes.LastIndexByte(quoted, '.')+1):]) && bytes.Contains(text, quoted)
}

// listCommandsAndViews returns the distinct commands and views of both models.
func listCommandsAndViews(before, after *model.Model) []*model.Decl {
	decls := slices.Concat(before.DeclsOfKind(model.KindCommand), before.DeclsOfKind(model.KindView))
	for _, changed := range model.Differences(before, after) {
		if changed != nil && (changed.Ref.Kind == model.KindCommand || changed.Ref.Kind == model.KindView) {
			decls = append(decls, changed)
		}
	}
	return decls
}

// listUsers returns the view decl, or each outcome of the command decl.
func listUsers(decl *model.Decl) []entityUser {
	command := model.As[*model.Command](decl)
	if command == nil {
		return []entityUser{{ref: decl.Ref, encoded: decl.JSON}}
	}
	return sliceutil.MapPointers(command.Outcomes, func(outcome *model.Outcome) entityUser {
		withoutProse := *outcome
		withoutProse.Summary, withoutProse.Refs, withoutProse.Condition.Cause = model.OptionalText{}, nil, ""
		return entityUser{ref: model.NewOutcomeRef(command.Name, outcome.Name), command: command, outcome: outcome, encoded: model.JSONOf(withoutProse)}
	})
}

// containsIdentifier reports whether identifier occurs in JSON text. That is true of every field name that the
// text can read or write, whatever the syntax, and of some that are only keys or literals.
func containsIdentifier(text []byte, identifier string) bool {
	if !bytes.Contains(text, []byte(identifier)) {
		return false
	}
	for word := range bytes.FieldsFuncSeq(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' }) {
		if string(word) == identifier {
			return true
		}
	}
	return false
}

// addEntityChange adds what a change of kind to a member of entity affects. It reports false for a kind
// that affects the whole entity.
func (f *Finder) addEntityChange(entity, kind, member string) bool {
	switch {
	case kind == "transition-added", kind == "transition-removed", kind == "transition-route-changed":
		// A command whose transition starts from other states has a change of its own.
		f.affected = append(f.affected, model.Ref{Kind: model.KindTransition, Name: entity, Member: member})
	case strings.HasPrefix(kind, "terminal-"):
		f.add(model.KindEntity, entity)
	case strings.HasPrefix(kind, "field-") && member != "":
		f.addFieldUsers(entity, member)
	case kind == "relations-changed":
		f.addRelationUsers(entity)
	default:
		return false
	}
	return true
}

// addFieldUsers adds entity, which stands for fixtures, and the outcomes and views that read or write its field.
func (f *Finder) addFieldUsers(entity, field string) {
	f.add(model.KindEntity, entity)
	isRequired := false
	for _, declaration := range findExisting[*model.Entity](f, model.KindEntity, entity) {
		// Every write checks the invariants.
		if containsIdentifier(model.JSONOf(declaration.Invariants), field) {
			f.addWhole(declaration.Ref())
		}
		declared := model.FindField(declaration.Fields, field)
		isRequired = isRequired || declared != nil && declared.Type.Kind != model.Optional
	}
	for _, user := range f.findEntityUsers(entity) {
		namesField := containsIdentifier(user.encoded, field)
		if namesField || isRequired && user.canCreate(entity) {
			f.affected = append(f.affected, user.ref)
		}
		if namesField && user.outcome != nil && containsIdentifier(encodeCondition(user.outcome), field) {
			f.addDecided(user.command, user.outcome.Name, false)
		}
	}
}

// hasEffect reports whether the user is an outcome that has effect on a row of entity as its subject.
func (u *entityUser) hasEffect(entity, effect string) bool {
	return u.outcome != nil && u.outcome.Subject != nil && u.outcome.Subject.Entity == entity && u.outcome.Subject.Effect == effect
}

// canCreate reports whether the user is an outcome that can create a row of entity, as its subject or for each element of a list.
func (u *entityUser) canCreate(entity string) bool {
	return u.hasEffect(entity, model.Creates) || u.outcome != nil && slices.ContainsFunc(u.outcome.Affects, func(affect model.Affect) bool {
		return affect.Entity == entity && affect.Each != nil
	})
}

// addRelationUsers adds, for each relation of entity that differs, the users of the field that carries it and
// the outcomes that can delete a row at either end.
func (f *Finder) addRelationUsers(entity string) {
	f.add(model.KindEntity, entity)
	entities := findBoth[*model.Entity](f, model.KindEntity, entity)
	for _, relation := range findSymmetricDifference(entities[0].Relations, entities[1].Relations) {
		for _, end := range [...]string{entity, relation.Target} {
			for _, declaration := range findExisting[*model.Entity](f, model.KindEntity, end) {
				if model.FindField(declaration.Fields, relation.Via) != nil {
					f.addFieldUsers(end, relation.Via)
				} else if declaration.Identity.Name == relation.Via && (end == entity) != (relation.Kind == "owns") {
					f.addWhole(declaration.Ref())
				}
			}
			for _, user := range f.findEntityUsers(end) {
				if user.namesEntity && containsIdentifier(user.encoded, model.Deletes) {
					f.affected = append(f.affected, user.ref)
				}
			}
		}
	}
}

// addTransitionCommands adds the commands of which an outcome moves its subject by a transition of entity.
func (f *Finder) addTransitionCommands(entity, transition string) {
	for _, user := range f.findEntityUsers(entity) {
		if user.hasEffect(entity, model.Moves) && user.outcome.Subject.Transition.Name == transition {
			f.add(model.KindCommand, user.command.Name)
		}
	}
}
