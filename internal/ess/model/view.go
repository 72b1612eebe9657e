package model

import "github.com/go-json-experiment/json/jsontext"

// View is a query over one entity.
type View struct {
	Name           string         `json:"name"`
	Domain         string         `json:"domain"`
	Source         string         `json:"source"`
	Shape          string         `json:"shape,omitzero"`
	Fields         []Field        `json:"fields"`
	Params         []Field        `json:"params,omitempty"`
	Filter         Predicate      `json:"filter,omitzero"`
	Computed       Object[string] `json:"computed,omitempty"` // view field to expression
	Aggregation    *Aggregation   `json:"aggregation,omitzero"`
	OrderBy        []string       `json:"order_by,omitempty"` // "<field> asc" or "<field> desc"
	Paging         *Paging        `json:"paging,omitzero"`
	Absent         jsontext.Value `json:"absent,omitzero"`
	References     []Reference    `json:"references,omitempty"`
	Consistency    string         `json:"consistency"`
	AssertionStyle string         `json:"assertion_style"`
	Naming         Naming         `json:"naming"`
	ResidualContent
}

// Ref implements [Declaration].
func (v *View) Ref() Ref { return Ref{Kind: KindView, Name: v.Name} }

// Reference is a field of a view's source through which its fields or its filter read another row.
type Reference struct {
	Via     string          `json:"via"`
	ViaType TypeRef         `json:"via_type"`
	Entity  string          `json:"entity"`
	Fields  []ReferenceRead `json:"fields,omitempty"`
}

// ReferenceRead fills a view's field with a field of the other row.
type ReferenceRead struct {
	Field string `json:"field"`
	Read  string `json:"read"`
}

// Expression is a computed value in its canonical text, with its type in source syntax.
type Expression struct {
	Text  string `json:"expr"`
	Typed string `json:"typed"`
}

// Aggregation groups a view's rows. Functions is keyed by view field.
type Aggregation struct {
	GroupBy   []string          `json:"group_by"`
	Functions Object[Aggregate] `json:"functions"`
}

// Aggregate computes one field over a group.
type Aggregate struct {
	Function   string      `json:"function"`
	Input      *Field      `json:"input,omitzero"`
	Expr       *Expression `json:"expr,omitzero"`
	SkipAbsent bool        `json:"skip_absent,omitzero"`
	Where      Predicate   `json:"where,omitzero"`
}

// Paging names the parameters that page a view.
type Paging struct {
	Page      string `json:"page"`
	Size      string `json:"size"`
	FirstPage int    `json:"first_page,omitzero"`
	Total     bool   `json:"total,omitzero"`
}
