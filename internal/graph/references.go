package graph

import "ripple/internal/ess/model"

// Reference is an edge between two constructs, by name.
type Reference struct {
	From, To model.Ref
	Type     Type
	Relation Relation
}

// Constructs returns the constructs of decl: itself, then its outcomes or transitions.
func Constructs(decl *model.Decl) []model.Ref {
	refs := []model.Ref{decl.Ref}
	switch value := decl.Value().(type) {
	case *model.Command:
		for i := range value.Outcomes {
			refs = append(refs, model.NewOutcomeRef(value.Name, value.Outcomes[i].Name))
		}
	case *model.Entity:
		for _, transition := range value.Lifecycle.Transitions {
			refs = append(refs, newTransitionRef(value.Name, transition.Name))
		}
	}
	return refs
}

// ListReferences returns the edges of decl: ESS's, Ripple's additions, and those of precise selection. An edge may
// be repeated, but no other declaration produces it. The next call overwrites the result.
func (r *Rules) ListReferences(decl *model.Decl) []Reference {
	r.list = r.list[:0]
	r.addESSEdges(decl)
	r.addRippleEdges(decl)
	r.addExercisedEdges(decl)
	return r.list
}

// ReadsModel reports whether a declaration's edges can change when others are added or removed.
// Otherwise they follow from its own content.
func ReadsModel(decl *model.Decl) bool {
	return decl.UnreadJSON() != nil || decl.Ref.Kind == model.KindComponent
}

// Rules produces the edges of the declarations of one model. It is not safe for concurrent use.
type Rules struct {
	model *model.Model
	list  []Reference
	// edgeType is the type of the edges that the current rule adds.
	edgeType Type
	// outcomesByEntity, viewsByEntity and commandsByEvent are built on first use, by indexRowUsers and findViews.
	outcomesByEntity, viewsByEntity map[string][]model.Ref
	commandsByEvent                 map[string][]string
}

// NewRules returns the Rules of m.
func NewRules(m *model.Model) *Rules { return &Rules{model: m} }

func newTransitionRef(entity, name string) model.Ref {
	return model.Ref{Kind: model.KindTransition, Name: entity, Member: name}
}

func (r *Rules) addEdge(from model.Ref, relation Relation, to model.Ref) {
	r.list = append(r.list, Reference{from, to, r.edgeType, relation})
}

// addNamed adds an edge to each name that is not empty.
func (r *Rules) addNamed(from model.Ref, relation Relation, kind model.Kind, names ...string) {
	for _, name := range names {
		if name != "" {
			r.addEdge(from, relation, model.Ref{Kind: kind, Name: name})
		}
	}
}

func (r *Rules) addType(from model.Ref, relation Relation, expression *model.TypeRef) {
	r.addNamed(from, relation, model.KindType, expression.DeclaredName())
}

func (r *Rules) addFieldTypes(from model.Ref, relation Relation, fields []model.Field) {
	for i := range fields {
		r.addType(from, relation, &fields[i].Type)
	}
}

func (r *Rules) addTypeNames(from model.Ref, relation Relation, names model.Object[string]) {
	for _, entry := range names {
		r.addNamed(from, relation, model.KindType, entry.Key)
	}
}
