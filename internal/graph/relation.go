package graph

// Relation is the kind of reference from one construct to another. The order is ESS's, and breaks ties
// between parallel edges.
type Relation uint8

// ESS's 28 relations, and Ripple's. An edge that does not join two constructs has NoRelation.
const (
	NoRelation Relation = iota
	DeclaredIn
	Wraps
	FieldType
	VariantType
	StateType
	Moves
	Projects
	BranchOf
	Emits
	RefusesWith
	ActsOn
	Takes
	Observes
	Replays
	MayInvoke
	ReactsTo
	HostedBy
	Invokes
	EscalatesTo
	Maps
	Owns
	Accepts
	Publishes
	RelationTarget
	OwnershipCarrier
	ExposesView
	ParameterType
	RowShape
	// Triggers and SharesRows occur only on Exercises edges.
	Triggers
	SharesRows
)

var relations = [...]struct{ token, phrase string }{
	DeclaredIn:       {"declared-in", "is declared in"},
	Wraps:            {"wraps", "wraps"},
	FieldType:        {"field-type", "has a field of type"},
	VariantType:      {"variant-type", "has a variant carrying"},
	StateType:        {"state-type", "takes its state from"},
	Moves:            {"moves", "is a move of"},
	Projects:         {"projects", "projects"},
	BranchOf:         {"branch-of", "is a branch of"},
	Emits:            {"emits", "emits"},
	RefusesWith:      {"refuses-with", "refuses with"},
	ActsOn:           {"acts-on", "acts on"},
	Takes:            {"takes", "takes"},
	Observes:         {"observes", "reads the new identity from"},
	Replays:          {"replays", "retains the result of"},
	MayInvoke:        {"may-invoke", "may invoke"},
	ReactsTo:         {"reacts-to", "reacts to"},
	HostedBy:         {"hosted-by", "is hosted by"},
	Invokes:          {"invokes", "invokes"},
	EscalatesTo:      {"escalates-to", "escalates into"},
	Maps:             {"maps", "maps a value of type"},
	Owns:             {"owns", "owns"},
	Accepts:          {"accepts", "accepts"},
	Publishes:        {"publishes", "publishes"},
	RelationTarget:   {"relation-target", "relates to"},
	OwnershipCarrier: {"ownership-carrier", "carries an ownership relation declared by"},
	ExposesView:      {"exposes-view", "exposes view"},
	ParameterType:    {"parameter-type", "requires a parameter of type"},
	RowShape:         {"row-shape", "uses the row shape"},
	Triggers:         {"triggers", "triggers"},
	SharesRows:       {"shares-rows", "uses rows that are also used by"},
}

// String returns the relation's token in JSON, or "" for NoRelation.
func (r Relation) String() string { return relations[r].token }

// Phrase returns the text between the dependent and the dependency in a sentence.
func (r Relation) Phrase() string { return relations[r].phrase }
