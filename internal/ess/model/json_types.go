package model

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Object is a JSON object that keeps the order of its entries.
type Object[V any] []Entry[V]

// Entry is one member of an [Object].
type Entry[V any] struct {
	Key   string
	Value V
}

// Get returns the value under a key.
func (o Object[V]) Get(key string) (value V, found bool) {
	for _, e := range o {
		if e.Key == key {
			return e.Value, true
		}
	}
	return value, false
}

// Sorted sorts the entries in place by the byte order of their keys, and returns o.
func (o Object[V]) Sorted() Object[V] {
	slices.SortFunc(o, func(a, b Entry[V]) int { return strings.Compare(a.Key, b.Key) })
	return o
}

// MarshalJSONTo implements [json.MarshalerTo].
func (o Object[V]) MarshalJSONTo(enc *jsontext.Encoder) error {
	if err := enc.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for i := range o {
		if err := errors.Join(enc.WriteToken(jsontext.String(o[i].Key)), json.MarshalEncode(enc, &o[i].Value)); err != nil {
			return err
		}
	}
	return enc.WriteToken(jsontext.EndObject)
}

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (o *Object[V]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if open, err := dec.ReadToken(); err != nil || open.Kind() != '{' {
		return errors.Join(err, errors.New("expected an object"))
	}
	*o = Object[V]{}
	for dec.PeekKind() != '}' {
		var e Entry[V]
		if err := json.UnmarshalDecode(dec, &e.Key); err != nil {
			return err
		}
		if err := json.UnmarshalDecode(dec, &e.Value); err != nil {
			return err
		}
		*o = append(*o, e)
	}
	_, err := dec.ReadToken()
	return err
}

// Predicate is a guard, filter or invariant in its written form; package predicate reads it.
// It is nil when absent, and "null" after a JSON null was decoded.
type Predicate = jsontext.Value

// IsPresent reports whether v is neither empty nor JSON null.
func IsPresent(v jsontext.Value) bool { return len(v) > 0 && v.Kind() != 'n' }

// OptionalText is text that the author may omit. Empty text is distinct from absent text, which is
// the zero value.
type OptionalText struct{ encoded string }

// presentEmptyText encodes empty text. It is not valid UTF-8, so no file contains it. A flag would make every
// field of a model a fifth larger.
const presentEmptyText = "\xff"

// NewText returns present text.
func NewText(text string) OptionalText { return OptionalText{cmp.Or(text, presentEmptyText)} }

// Or returns the text, or fallback if it is absent.
func (t OptionalText) Or(fallback string) string {
	if t.encoded == presentEmptyText {
		return ""
	}
	return cmp.Or(t.encoded, fallback)
}

// MarshalJSONTo implements [json.MarshalerTo]. Absent text is null.
func (t OptionalText) MarshalJSONTo(enc *jsontext.Encoder) error {
	if t.encoded == "" {
		return enc.WriteToken(jsontext.Null)
	}
	return enc.WriteToken(jsontext.String(t.Or("")))
}

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (t *OptionalText) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	isPresent := dec.PeekKind() != 'n'
	err := json.UnmarshalDecode(dec, &t.encoded)
	if isPresent {
		*t = NewText(t.encoded)
	}
	return err
}
