package model

// Entity is stored state with an identity and a lifecycle.
type Entity struct {
	Name       string      `json:"name"`
	Domain     string      `json:"domain"`
	Identity   Field       `json:"identity"`
	Fields     []Field     `json:"fields"`
	StateType  string      `json:"state_type"`
	Lifecycle  Lifecycle   `json:"lifecycle"`
	Invariants []Predicate `json:"invariants"`
	Relations  []Relation  `json:"relations,omitempty"`
	Naming     Naming      `json:"naming"`
	Provided   bool        `json:"provided,omitzero"`
	ResidualContent
}

// Ref implements [Declaration].
func (e *Entity) Ref() Ref { return Ref{Kind: KindEntity, Name: e.Name} }

// Lifecycle is an entity's states and transitions.
type Lifecycle struct {
	States      []string       `json:"states"`
	Initial     string         `json:"initial"`
	Terminal    []string       `json:"terminal,omitempty"`
	Transitions []Transition   `json:"transitions,omitempty"`
	Naming      Object[Naming] `json:"naming,omitempty"` // by state; the state enum repeats it
}

// Transition is a state change that a lifecycle permits.
type Transition struct {
	Name    string       `json:"name"`
	From    []string     `json:"from"`
	To      string       `json:"to"`
	Summary OptionalText `json:"summary,omitzero"`
}

// Relation links an entity to another that it owns or references.
type Relation struct {
	Name        string `json:"name"`
	Kind        string `json:"kind"`
	Target      string `json:"target"`
	Cardinality string `json:"cardinality"`
	Via         string `json:"via"`
}

// StateSuffix is appended to an entity's name to form the name of its state enum.
const StateSuffix = ".State"
