package scenario

import (
	"cmp"
	"slices"
	"strings"

	"ripple/internal/ess/model"
)

// authoredIndex contains the lookups in one model that its authored scenarios share.
type authoredIndex struct {
	model      *model.Model
	constructs map[model.Ref]*construct
	// executedBy maps an outcome to the last resolver that executed it.
	executedBy      map[*model.Outcome]*authoredResolver
	actorsByCommand map[string][]model.Ref
}

// construct is a declaration or an outcome, with the constructs that depending on it implies.
type construct struct {
	ref model.Ref
	// decl is the declaration that owns ref, and declIndex its index in the model.
	decl      *model.Decl
	declIndex int
	// types are those that the declaration contains directly, and entities those that a command reads or writes.
	types, entities []*construct
	// bindings are those that an event causes, or the periodic ones whose command touches an entity.
	bindings []*model.Binding
	// sourceOf and triggerOf are the last resolvers that added the construct as a source and as a trigger.
	sourceOf, triggerOf *authoredResolver
}

// compare is Ref.Compare without the comparison of qualified names.
func (c *construct) compare(other *construct) int {
	if order := cmp.Or(cmp.Compare(c.ref.Kind, other.ref.Kind), cmp.Compare(c.declIndex, other.declIndex)); order != 0 {
		return order
	}
	return strings.Compare(c.ref.Member, other.ref.Member)
}

func newAuthoredIndex(m *model.Model) *authoredIndex {
	x := &authoredIndex{m, map[model.Ref]*construct{}, map[*model.Outcome]*authoredResolver{}, map[string][]model.Ref{}}
	for _, declaration := range m.DeclsOfKind(model.KindBinding) {
		binding := model.As[*model.Binding](declaration)
		triggers := x.findAll(model.KindEvent, binding.Event)
		if binding.Periodic != nil {
			if command := x.findNamed(model.KindCommand, binding.Command); command != nil {
				triggers = command.entities
			}
		}
		for _, trigger := range triggers {
			trigger.bindings = append(trigger.bindings, binding)
		}
	}
	for _, declaration := range m.DeclsOfKind(model.KindActor) {
		for _, command := range model.As[*model.Actor](declaration).May {
			x.actorsByCommand[command] = append(x.actorsByCommand[command], declaration.Ref)
		}
	}
	return x
}

// findConstruct returns the construct ref, or nil if the model lacks the declaration that owns it.
func (x *authoredIndex) findConstruct(ref model.Ref) *construct {
	if cached := x.constructs[ref]; cached != nil {
		return cached
	}
	index, isDeclared := slices.BinarySearchFunc(x.model.Decls, ref.Owner(), func(d *model.Decl, owner model.Ref) int { return d.Ref.Compare(owner) })
	if !isDeclared {
		return nil
	}
	c := &construct{ref: ref, decl: x.model.Decls[index], declIndex: index}
	x.constructs[ref] = c // before the recursion, since types may form cycles
	if ref.Kind != model.KindOutcome {
		c.types = x.findAll(model.KindType, listContainedTypes(c.decl)...)
	}
	if ref.Kind == model.KindCommand {
		c.entities = x.findAll(model.KindEntity, listCommandEntities(model.As[*model.Command](c.decl))...)
	}
	return c
}

func (x *authoredIndex) findNamed(kind model.Kind, name string) *construct {
	return x.findConstruct(model.Ref{Kind: kind, Name: name})
}

// findAll returns the declared constructs of kind among names, omitting adjacent duplicates.
func (x *authoredIndex) findAll(kind model.Kind, names ...string) (constructs []*construct) {
	for _, name := range slices.Compact(names) {
		if c := x.findNamed(kind, name); c != nil {
			constructs = append(constructs, c)
		}
	}
	return constructs
}
