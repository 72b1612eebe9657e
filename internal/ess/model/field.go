package model

import (
	"cmp"
	"strings"
)

// Naming contains the naming keys that the source declares, without defaults.
type Naming struct {
	Wire     OptionalText `json:"wire,omitzero" ess:"wire"`
	Display  OptionalText `json:"display,omitzero" ess:"display"`
	Summary  OptionalText `json:"summary,omitzero" ess:"summary"`
	Code     OptionalText `json:"code,omitzero" ess:"code"`
	Presence string       `json:"presence,omitzero"` // in source, a key of the field instead
}

// The values of Naming.Presence that admit null. Under any other, an absent value has no key.
const (
	NullWhenAbsent = "null_when_absent"
	OmittedOrNull  = "omitted_or_null"
)

// Field is a named, typed member of a declaration.
type Field struct {
	Name   string  `json:"name"`
	Type   TypeRef `json:"type_ref"`
	Naming Naming  `json:"naming"`
}

// IsOmittable reports whether a message can lack the key of f. The key of a newtype of an Optional is required and nullable.
func (f *Field) IsOmittable() bool {
	return f.Type.Kind == Optional && f.Naming.Presence != NullWhenAbsent
}

// FindField returns the field of that name, or nil.
func FindField(fields []Field, name string) *Field {
	for i := range fields {
		if fields[i].Name == name {
			return &fields[i]
		}
	}
	return nil
}

// SourceField is a field whose type is kept as text.
type SourceField struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Naming
}

// The constructors of a [TypeRef].
const (
	Primitive = "primitive"
	Declared  = "declared"
	Optional  = "optional"
	List      = "list"
	Map       = "map"
)

// TypeRef is a type expression. Primitives are named in lower case.
type TypeRef struct {
	Kind  string   `json:"kind"`
	Name  string   `json:"name,omitzero"`  // primitive, declared
	Of    *TypeRef `json:"of,omitzero"`    // optional, list
	Key   string   `json:"key,omitzero"`   // map
	Value *TypeRef `json:"value,omitzero"` // map
}

// Inner returns the element type of an optional, a list or a map, else nil.
func (t *TypeRef) Inner() *TypeRef { return cmp.Or(t.Of, t.Value) }

// DeclaredName returns the declared type inside any wrappers, or "" for a primitive or nil.
func (t *TypeRef) DeclaredName() string {
	for ; t != nil; t = t.Inner() {
		if t.Kind == Declared {
			return t.Name
		}
	}
	return ""
}

// Equal reports whether two expressions, either of which may be nil, are the same.
func (t *TypeRef) Equal(other *TypeRef) bool {
	if t == nil || other == nil {
		return t == other
	}
	return t.Kind == other.Kind && t.Name == other.Name && t.Key == other.Key && t.Inner().Equal(other.Inner())
}

// String returns the type in source syntax, such as "Map<String, a.B>".
func (t *TypeRef) String() string {
	if t == nil {
		return ""
	}
	switch t.Kind {
	case Primitive:
		return Capitalize(t.Name)
	case Declared:
		return t.Name
	case Map:
		key := t.Key
		if !strings.Contains(key, ".") { // until it is resolved, a key may be a declared name
			key = Capitalize(key)
		}
		return "Map<" + key + ", " + t.Value.String() + ">"
	default:
		return Capitalize(t.Kind) + "<" + t.Of.String() + ">"
	}
}

// Capitalize converts the first byte of an ASCII name to upper case.
func Capitalize(name string) string {
	first := min(1, len(name))
	return strings.ToUpper(name[:first]) + name[first:]
}
