package model

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Type is a declared type, or the state enum of an entity.
type Type struct {
	Name    string   `json:"name"`
	Body    Body     `json:"body"`
	Naming  Naming   `json:"naming"`
	Reading *Reading `json:"reading,omitzero"`
	Ordered bool     `json:"ordered,omitzero"`
	ResidualContent
}

// Ref implements [Declaration].
func (t *Type) Ref() Ref { return Ref{Kind: KindType, Name: t.Name} }

// The kinds of a [Body].
const (
	Newtype = "newtype"
	Struct  = "struct"
	Enum    = "enum"
	Union   = "union"
)

// Body is a type's definition. A nil list is left out and an empty one is written, so a newtype
// needs non-nil Invariants, and a struct non-nil Fields too.
type Body struct {
	Kind       string      `json:"kind"`
	Of         *TypeRef    `json:"of,omitzero"`
	Alphabet   string      `json:"alphabet,omitzero"`
	Prefix     string      `json:"prefix,omitzero"`
	Fields     []Field     `json:"fields,omitzero"`
	Invariants []Predicate `json:"invariants,omitzero"`
	Tag        string      `json:"tag,omitzero"`
	Variants   Variants    `json:"variants,omitzero"`
}

// Variants is a list for an enum and an object for a union, where a nil payload is a unit variant.
type Variants struct {
	Enum  []Variant
	Union Object[*TypeRef]
}

// MarshalJSONTo implements [json.MarshalerTo].
func (v *Variants) MarshalJSONTo(enc *jsontext.Encoder) error {
	if v.Union != nil {
		return v.Union.MarshalJSONTo(enc)
	}
	return json.MarshalEncode(enc, &v.Enum)
}

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (v *Variants) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == '{' {
		return v.Union.UnmarshalJSONFrom(dec)
	}
	return json.UnmarshalDecode(dec, &v.Enum)
}

// Variant is one value of an enum. It is written as a bare string when it has only a name.
type Variant struct {
	Name string `json:"name"`
	Naming
	Attributes []Attribute `json:"attributes,omitempty"`
}

type variantObject Variant

// MarshalJSONTo implements [json.MarshalerTo].
func (v *Variant) MarshalJSONTo(enc *jsontext.Encoder) error {
	if v.Naming == (Naming{}) && len(v.Attributes) == 0 {
		return enc.WriteToken(jsontext.String(v.Name))
	}
	return json.MarshalEncode(enc, (*variantObject)(v))
}

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (v *Variant) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == '"' {
		return json.UnmarshalDecode(dec, &v.Name)
	}
	return json.UnmarshalDecode(dec, (*variantObject)(v))
}

// Attribute is a variant's value for one attribute of its enum.
type Attribute struct {
	Name  string  `json:"name"`
	Type  string  `json:"type"`
	Value *string `json:"value,omitzero"`
}

// Reading describes how a newtype encodes a clock reading.
type Reading struct {
	Encoding string   `json:"encoding" ess:"encoding,required,oneof=offset_date_time_text|local_date_time_millis_literal_z|unix_seconds"`
	Origins  []Origin `json:"origins" ess:"origins,required"`
}

// Origin is one source of a clock reading.
type Origin struct {
	Role   string `json:"role" ess:"role,required,oneof=producer_process|consumer_process|unknown"`
	Offset string `json:"offset" ess:"offset,required,oneof=encoded_offset|encoding_defined_epoch|requires_observation|unknown"`
}
