package model

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/go-json-experiment/json/jsontext"
)

// objectMember is a value of an object, with its byte offset in that object's text.
type objectMember struct {
	value  jsontext.Value
	offset int
}

// iterateMembers yields the members of a valid, compact JSON object.
func iterateMembers(object jsontext.Value) iter.Seq2[string, objectMember] {
	return func(yield func(string, objectMember) bool) {
		dec := jsontext.NewDecoder(bytes.NewBuffer(object), jsontext.AllowDuplicateNames(true))
		_, _ = dec.ReadToken() // the object is valid, so no read fails
		for dec.PeekKind() == '"' {
			key, _ := dec.ReadToken()
			name, start := key.String(), int(dec.InputOffset())+len(":")
			_ = dec.SkipValue()
			if end := dec.InputOffset(); !yield(name, objectMember{object[start:end:end], start}) {
				return
			}
		}
	}
}

// WriteCompact writes the JSON that the digest is taken of: the header, with the declarations
// spliced into its empty maps.
func (m *Model) WriteCompact(w io.Writer) error {
	out := bufio.NewWriterSize(w, 32<<10) // Flush reports the first failed write
	header, written := m.Header.JSON, 0
	for key, member := range iterateMembers(header) {
		kind, isSection := ParseSection(key)
		if !isSection {
			continue
		}
		_, _ = out.Write(header[written : member.offset+len("{")])
		written = member.offset + len("{")
		for i, d := range m.DeclsOfKind(kind) {
			name := out.AvailableBuffer()
			if i > 0 {
				name = append(name, ',')
			}
			name, _ = jsontext.AppendQuote(name, d.Ref.Name) // names are valid UTF-8
			_, _ = out.Write(append(name, ':'))
			_, _ = out.Write(d.JSON)
		}
	}
	_, _ = out.Write(header[written:])
	return out.Flush()
}

// WritePretty writes the model as `ess specify compile --format json` prints it.
func (m *Model) WritePretty(w io.Writer) error {
	var compact bytes.Buffer
	if err := m.WriteCompact(&compact); err != nil {
		return err
	}
	return jsontext.NewEncoder(w, jsontext.WithIndent("  "), jsontext.PreserveRawStrings(true)).WriteValue(compact.Bytes())
}

// FromJSON reads a compiled model. Its digest is the hash of its own tokens, and keys that the typed
// forms lack stay in each entry's JSON. A syntax error is a [*jsontext.SyntacticError] with an offset
// into data; a declaration of the wrong shape is a [*ShapeError].
func FromJSON(data []byte) (*Model, error) {
	document := jsontext.Value(bytes.Clone(data))
	if err := document.Compact(jsontext.AllowDuplicateNames(false), jsontext.AllowInvalidUTF8(false)); err != nil {
		return nil, err
	}
	if document.Kind() != '{' {
		return nil, &ShapeError{Err: errors.New("a compiled model is a JSON object")}
	}
	var header []byte
	var decls []*Decl
	written, sectionCount := 0, 0
	for key, section := range iterateMembers(document) {
		kind, isSection := ParseSection(key)
		if !isSection {
			continue
		}
		if section.value.Kind() != '{' {
			return nil, &ShapeError{jsontext.Pointer("").AppendToken(key), errors.New("expected an object")}
		}
		sectionCount++
		header = append(append(header, document[written:section.offset]...), "{}"...)
		written = section.offset + len(section.value)
		for name, member := range iterateMembers(section.value) {
			d := NewStoredDecl(Ref{Kind: kind, Name: name}, member.value)
			if err := d.validateName(); err != nil {
				return nil, &ShapeError{jsontext.Pointer("").AppendToken(key).AppendToken(name), err}
			}
			decls = append(decls, d)
		}
	}
	head := NewStoredDecl(Ref{}, append(header, document[written:]...))
	if err := head.decodeJSON(); err != nil {
		return nil, &ShapeError{Err: err}
	}
	if sectionCount == 0 || As[*Header](head).System == "" {
		return nil, &ShapeError{Err: errors.New("not a compiled model: the key `system` or the declarations are missing")}
	}
	return Restore(head, New(head, decls).Decls, Sum(document)), nil
}

// validateName decodes d and checks that the declaration has the name that it is listed under.
func (d *Decl) validateName() error {
	if err := d.decodeJSON(); err != nil {
		return err
	}
	if named := d.value.Ref(); named != d.Ref {
		return fmt.Errorf("the declaration under this key is named %q", named.Name)
	}
	return nil
}

// ShapeError reports valid JSON that is not a compiled model.
type ShapeError struct {
	Pointer jsontext.Pointer // the declaration, or empty for the header
	Err     error
}

func (e *ShapeError) Error() string {
	if e.Pointer == "" {
		return e.Err.Error()
	}
	return fmt.Sprintf("%s: %v", e.Pointer, e.Err)
}

func (e *ShapeError) Unwrap() error { return e.Err }
