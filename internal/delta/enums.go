package delta

import "ripple/internal/base/enum"

//go:generate go tool stringer -linecomment -output enums_string.go -type Relation,Verdict,Dimension,Container,Narrowing

// Relation is the effect of a change on the set of values that its subject admits.
type Relation uint8

// The values of Relation.
const (
	Changed  Relation = iota // changed
	Expanded                 // expanded
	Narrowed                 // narrowed
)

// MarshalText implements encoding.TextMarshaler.
func (r Relation) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (r *Relation) UnmarshalText(text []byte) error { return enum.Unmarshal(r, "relation", text) }

// Verb returns the relation's verb in the text report.
func (r Relation) Verb() string { return [...]string{"changes", "widens", "narrows"}[r] }

// Verdict is the compatibility of a change. A greater value is worse.
type Verdict uint8

// The values of Verdict.
const (
	Compatible Verdict = iota // compatible
	Unknown                   // unknown
	Breaking                  // breaking
)

// MarshalText implements encoding.TextMarshaler.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (v *Verdict) UnmarshalText(text []byte) error { return enum.Unmarshal(v, "verdict", text) }

// Dimension is the party that a verdict applies to.
type Dimension uint8

// The values of Dimension.
const (
	Callers Dimension = iota // callers
	Readers                  // readers
	History                  // history
)

// MarshalText implements encoding.TextMarshaler.
func (d Dimension) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Dimension) UnmarshalText(text []byte) error { return enum.Unmarshal(d, "dimension", text) }

// Dimensions lists the dimensions in report order.
func Dimensions() []Dimension { return []Dimension{Callers, Readers, History} }

// Container is the JSON structure of a value.
type Container uint8

// The values of Container.
const (
	Scalar Container = iota // scalar
	Record                  // record
	List                    // list
	Map                     // map
)

// MarshalText implements encoding.TextMarshaler.
func (c Container) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Container) UnmarshalText(text []byte) error { return enum.Unmarshal(c, "shape", text) }

// Narrowing is the reason why a command accepts fewer requests.
type Narrowing uint8

// The values of Narrowing.
const (
	NoNarrowing    Narrowing = iota // none
	RequiredInput                   // required-input
	RefusalAdded                    // refusal-added
	RefusalWidened                  // refusal-widened
)

// MarshalText implements encoding.TextMarshaler.
func (n Narrowing) MarshalText() ([]byte, error) { return []byte(n.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (n *Narrowing) UnmarshalText(text []byte) error { return enum.Unmarshal(n, "narrowing", text) }
