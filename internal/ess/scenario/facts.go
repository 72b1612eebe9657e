package scenario

import (
	"cmp"
	"slices"

	"ripple/internal/ess/model"
)

// A factKind identifies a lookup by name that a derivation can read. The value of each but the first three is a
// list of names, so an edit that changes no list invalidates only the readers of the edited declaration.
type factKind uint8

const (
	declarationOf  factKind = iota
	lifecycleOf             // entity
	followUpsOf             // command
	typesOf                 // type, event or error: the declared types that it mentions
	writersOf               // entity: the commands that act on its rows
	viewsOf                 // entity: the views that project it
	ownersOf                // entity: the entities that own it
	granteesOf              // command or view: the actors that may use it
	withAttribute           // actor: itself, if it has attributes
	hostsOf                 // command: the components that accept it
	serversOf               // command or domain: the network components that accept or own it
	emittersOf              // event: the commands that emit it
	reactionsTo             // event: the bindings that it causes
	enforcersOf             // entity: the commands that rely on an enforced reference from or to it
	commandsNaming          // entity: the commands that name it anywhere
	viewsJoining            // entity: the views that read it through a reference
	everyActor
	everyCommand
	everyView
)

// fact is the key of one lookup.
type fact struct {
	kind     factKind
	declKind model.Kind // for declarationOf
	name     string
}

// factValue is both a fact's content and its fingerprint: different content has a different pointer.
type factValue struct {
	decl      *model.Decl
	names     *[]string
	lifecycle *lifecycle
	followUps *followUps
}

// getNames returns the list of a fact that is one.
func (v factValue) getNames() []string {
	if v.names == nil {
		return nil
	}
	return *v.names
}

// A listEntry is one name in a fact's list. No two declarations produce the same entry.
type listEntry struct {
	fact fact
	name string
}

type listEntries []listEntry

// addToLists adds name to the list of that kind for each of subjects.
func (s *listEntries) addToLists(kind factKind, name string, subjects ...string) {
	for _, subject := range subjects {
		*s = append(*s, listEntry{fact{kind: kind, name: subject}, name})
	}
}

// appendListEntries appends the entries that d contributes, possibly with duplicates. d may be nil.
func appendListEntries(s listEntries, d *model.Decl) listEntries {
	if d == nil || d.Ref.Kind == model.KindDomain {
		return s
	}
	self := d.Ref.Name
	switch v := d.Value().(type) {
	case *model.Type, *model.Event, *model.Error:
		for _, name := range listContainedTypes(d) {
			s.addToLists(typesOf, name, self)
		}
	case *model.Entity:
		for _, relation := range v.Relations {
			if relation.Kind == "owns" {
				s.addToLists(ownersOf, self, relation.Target)
			}
		}
	case *model.Command:
		s.addToLists(everyCommand, self, "")
		s.addToLists(commandsNaming, self, listNamedEntities(d.JSON)...)
		if referrer, target, found := findEnforcedReference(v); found {
			s.addToLists(enforcersOf, self, referrer, target)
		}
		for i := range v.Outcomes {
			s.addToLists(writersOf, self, listWrittenEntities(&v.Outcomes[i])...)
			s.addToLists(emittersOf, self, v.Outcomes[i].Emits...)
		}
	case *model.View:
		s.addToLists(everyView, self, "")
		s.addToLists(viewsOf, self, v.Source)
		s.addToLists(viewsJoining, self, v.ListJoinedEntities()...)
	case *model.Actor:
		s.addToLists(everyActor, self, "")
		s.addToLists(granteesOf, self, v.May...)
		s.addToLists(granteesOf, self, v.MayRead...)
		if len(v.Attributes) > 0 {
			s.addToLists(withAttribute, self, self)
		}
	case *model.Binding:
		s.addToLists(reactionsTo, self, v.Event)
	case *model.Component:
		s.addToLists(hostsOf, self, v.Accepts...)
		if v.ReachedBy == "network" {
			s.addToLists(serversOf, self, v.Accepts...)
			s.addToLists(serversOf, self, v.Owns...)
		}
	}
	return s
}

// listContainedTypes returns the declared types that declaration contains directly.
func listContainedTypes(declaration *model.Decl) []string {
	switch value := declaration.Value().(type) {
	case *model.Type:
		names := appendDeclaredType(listFieldTypes(value.Body.Fields), value.Body.Of)
		for _, variant := range value.Body.Variants.Union {
			names = appendDeclaredType(names, variant.Value)
		}
		return names
	case *model.Entity:
		return appendDeclaredType(listFieldTypes(value.Fields), &value.Identity.Type)
	case *model.Command:
		return listFieldTypes(value.Input, value.Response)
	case *model.Event:
		return listFieldTypes(value.Fields)
	case *model.Error:
		return listFieldTypes(value.Fields)
	case *model.View:
		return listFieldTypes(value.Fields, value.Params)
	case *model.Actor:
		return listFieldTypes(value.Attributes)
	}
	return nil
}

// listFieldTypes returns the declared types of the fields in lists.
func listFieldTypes(lists ...[]model.Field) (names []string) {
	for _, fields := range lists {
		names = slices.Grow(names, len(fields))
		for i := range fields {
			names = appendDeclaredType(names, &fields[i].Type)
		}
	}
	return names
}

// appendDeclaredType appends the name of the declared type inside t, if there is one.
func appendDeclaredType(names []string, t *model.TypeRef) []string {
	if name := t.DeclaredName(); name != "" {
		return append(names, name)
	}
	return names
}

func listWrittenEntities(o *model.Outcome) []string {
	var names []string
	if o.Subject != nil {
		names = append(names, o.Subject.Entity)
	}
	if o.Instances != nil {
		names = append(names, o.Instances.Entity)
	}
	for i := range o.Affects {
		names = append(names, o.Affects[i].Entity)
	}
	return names
}

// listEdit is the names that one revision removes from a fact's list, and then adds to it.
type listEdit struct{ removed, added []string }

// updateFacts updates the facts from the last model to m, in time proportional to their difference.
func (d *Deriver) updateFacts(m *model.Model) {
	edits := map[fact]listEdit{}
	var beforeEntries, afterEntries listEntries
	for before, after := range model.Differences(d.lastModel, m) {
		changed := cmp.Or(after, before)
		d.table.Facts.Set(fact{declarationOf, changed.Ref.Kind, changed.Ref.Name}, factValue{decl: after})
		beforeEntries, afterEntries = appendListEntries(beforeEntries[:0], before), appendListEntries(afterEntries[:0], after)
		if changed.Ref.Kind == model.KindEntity {
			d.entities[changed.Ref.Name] = true
		}
		if after == nil && before.Ref.Kind == model.KindCommand {
			d.table.Facts.Set(fact{kind: followUpsOf, name: before.Ref.Name}, factValue{})
		}
		if slices.Equal(beforeEntries, afterEntries) {
			continue
		}
		for _, s := range beforeEntries {
			e := edits[s.fact]
			edits[s.fact] = listEdit{append(e.removed, s.name), e.added}
		}
		for _, s := range afterEntries {
			e := edits[s.fact]
			edits[s.fact] = listEdit{e.removed, append(e.added, s.name)}
		}
	}
	for f, e := range edits {
		d.applyListEdit(f, e)
		if f.kind == writersOf || f.kind == viewsOf {
			d.entities[f.name] = true
		}
	}
	d.lastModel = m
}

// applyListEdit applies e to the list of f. An unchanged list keeps its pointer.
func (d *Deriver) applyListEdit(f fact, e listEdit) {
	slices.Sort(e.removed)
	names, previous := e.added, d.table.Facts.Get(f).getNames()
	for _, name := range previous {
		if _, removed := slices.BinarySearch(e.removed, name); !removed {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, model.CompareNames)
	if names = slices.Clip(slices.Compact(names)); !slices.Equal(names, previous) {
		d.table.Facts.Set(f, factValue{names: &names})
	}
}
