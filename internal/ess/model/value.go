package model

import "github.com/go-json-experiment/json/jsontext"

// Assignment sets one field of an event, error, entity or command input.
type Assignment struct {
	Target     string  `json:"target"`
	TargetType TypeRef `json:"target_type"`
	Value      Value   `json:"value"`
	Conversion string  `json:"conversion,omitzero"`
}

// Value is the source of an [Assignment].
type Value struct {
	Kind       string         `json:"kind"`
	Literal    *string        `json:"value,omitzero"`
	By         string         `json:"by,omitzero"`
	Present    bool           `json:"present,omitzero"`
	Expr       string         `json:"expr,omitzero"`
	Computes   string         `json:"computes,omitzero"`
	Optional   bool           `json:"optional,omitzero"`
	Event      string         `json:"event,omitzero"`
	Fields     []Assignment   `json:"fields,omitzero"`
	Via        *Via           `json:"via,omitzero"`
	Through    []Hop          `json:"through,omitempty"`
	Entity     string         `json:"entity,omitzero"`
	Selection  *Selection     `json:"selection,omitzero"`
	OrderBy    []string       `json:"order_by,omitzero"`
	Ties       string         `json:"ties,omitzero"`
	Field      string         `json:"field,omitzero"`
	Attribute  string         `json:"attribute,omitzero"`
	Plan       *AccessorPlan  `json:"plan,omitzero"`
	Selector   *int           `json:"selector,omitzero"`
	Projection jsontext.Value `json:"projection,omitzero"`
	Type       *TypeRef       `json:"type_ref,omitzero"`
	Types      Object[string] `json:"types,omitzero"`
	Otherwise  jsontext.Value `json:"otherwise,omitzero"` // a literal string, or {"input": …}
}

// Hop is one further reference on the path to a related value.
type Hop struct {
	Entity string  `json:"entity"`
	Field  string  `json:"field"`
	Type   TypeRef `json:"type_ref"`
}

// AccessorPlan is the compiled traversal of a field path within an event.
type AccessorPlan struct {
	Segments []string       `json:"segments"`
	Root     SourceField    `json:"root"`
	Start    int            `json:"start"`
	Nodes    []AccessorNode `json:"nodes"`
}

// AccessorNode is the state of an [AccessorPlan] at one type and path position.
type AccessorNode struct {
	Source    string            `json:"source"`
	Shape     AccessorShape     `json:"shape"`
	Position  int               `json:"position"`
	Operation AccessorOperation `json:"operation"`
	Leaf      *string           `json:"leaf"`
	MayMiss   bool              `json:"may_miss"`
	Depth     int               `json:"depth"`
}

// AccessorShape is the JSON structure of a type.
type AccessorShape struct {
	Kind     string         `json:"kind"`
	Name     string         `json:"name,omitzero"`
	Variants jsontext.Value `json:"variants,omitzero"`
	Of       *AccessorShape `json:"of,omitzero"`
}

// AccessorOperation is the step that leaves an [AccessorNode].
type AccessorOperation struct {
	Kind     string       `json:"kind"`
	Field    *SourceField `json:"field,omitzero"`
	Next     *int         `json:"next,omitzero"`
	Tag      string       `json:"tag,omitzero"`
	Variants Object[*int] `json:"variants,omitzero"`
}
