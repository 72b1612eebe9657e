package model

import (
	"errors"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Declaration is a pointer to the typed form of a model's entry, such as *Type or *Header.
type Declaration interface {
	Ref() Ref
	SetResidual(residual jsontext.Value)
	getResidual() jsontext.Value
}

// ResidualContent is embedded as the last field of every declaration.
type ResidualContent struct {
	// Residual is source content under a header newer than Ripple knows. ESS has no such key.
	Residual jsontext.Value `json:"residual,omitzero"`
}

// SetResidual sets the residual content, before the declaration is encoded.
func (t *ResidualContent) SetResidual(residual jsontext.Value) { t.Residual = residual }

func (t *ResidualContent) getResidual() jsontext.Value { return t.Residual }

// Decl is one entry of a model. It is immutable, so revisions share the entries that they have in common.
type Decl struct {
	Ref  Ref
	Hash Hash           // of JSON
	JSON jsontext.Value // compact

	decodeOnce     sync.Once
	value          Declaration
	hasUnknownKeys bool // JSON has keys that value lacks
	err            error
}

// Encode returns the entry for a typed declaration, which must not be modified afterwards.
func Encode(value Declaration) (*Decl, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("encoding %s: %w", value.Ref(), err)
	}
	d := &Decl{Ref: value.Ref(), Hash: Sum(data), JSON: data}
	d.decodeOnce.Do(func() { d.value = value })
	return d, nil
}

// NewStoredDecl returns the entry for the JSON of an earlier Decl. It is decoded on first use.
func NewStoredDecl(ref Ref, data []byte) *Decl { return &Decl{Ref: ref, Hash: Sum(data), JSON: data} }

// Value returns the typed form, which callers must not change.
func (d *Decl) Value() Declaration {
	if err := d.decodeJSON(); err != nil {
		// Encode and FromJSON have verified that these bytes decode, and a partial value would understate the impact.
		panic(fmt.Sprintf("model: %s is corrupt: %v", d.Ref, err))
	}
	return d.value
}

// UnreadJSON returns JSON that includes all content missing from the typed form, or nil if there is none.
func (d *Decl) UnreadJSON() jsontext.Value {
	if value := d.Value(); !d.hasUnknownKeys {
		return value.getResidual()
	}
	return d.JSON
}

func (d *Decl) decodeJSON() error {
	d.decodeOnce.Do(func() {
		d.value = newDeclaration(d.Ref.Kind)
		d.err = json.Unmarshal(d.JSON, d.value, json.RejectUnknownMembers(true))
		if d.hasUnknownKeys = errors.Is(d.err, json.ErrUnknownName); d.hasUnknownKeys {
			d.value = newDeclaration(d.Ref.Kind)
			d.err = json.Unmarshal(d.JSON, d.value)
		}
	})
	return d.err
}

func newDeclaration(kind Kind) Declaration {
	switch kind {
	case KindDomain:
		return new(Domain)
	case KindType:
		return new(Type)
	case KindEntity:
		return new(Entity)
	case KindCommand:
		return new(Command)
	case KindEvent:
		return new(Event)
	case KindError:
		return new(Error)
	case KindView:
		return new(View)
	case KindActor:
		return new(Actor)
	case KindBinding:
		return new(Binding)
	case KindComponent:
		return new(Component)
	default:
		return new(Header)
	}
}

// As returns an entry's typed form, or nil if d is nil or of another kind: As[*Type](d).
func As[T Declaration](d *Decl) T {
	var value T
	if d != nil {
		value, _ = d.Value().(T)
	}
	return value
}

// JSONOf encodes a part of a declaration, which cannot fail for the types of this package.
func JSONOf[T any](part T, options ...json.Options) jsontext.Value {
	data, err := json.Marshal(&part, options...)
	if err != nil {
		panic(fmt.Sprintf("model: a %T does not encode: %v", part, err))
	}
	return data
}

// Quote is a faster JSONOf for a string. Invalid UTF-8 is replaced.
func Quote(text string) jsontext.Value {
	quoted, _ := jsontext.AppendQuote(make([]byte, 0, len(text)+2), text)
	return quoted
}
