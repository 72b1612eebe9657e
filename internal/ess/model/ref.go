package model

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Ref names a construct. For an outcome or a transition, Name is its command or entity.
type Ref struct {
	Kind   Kind
	Name   string
	Member string
}

// NewOutcomeRef returns the Ref of a command's outcome.
func NewOutcomeRef(command, outcome string) Ref {
	return Ref{Kind: KindOutcome, Name: command, Member: outcome}
}

// Owner returns the declaration that contains the construct: r itself, except for outcomes and transitions.
func (r Ref) Owner() Ref {
	switch r.Kind {
	case KindOutcome:
		return Ref{Kind: KindCommand, Name: r.Name}
	case KindTransition:
		return Ref{Kind: KindEntity, Name: r.Name}
	default:
		return r
	}
}

// Path is the name without the kind: "a.b.Money" or "a.b.Pay/settled".
func (r Ref) Path() string {
	if r.Member == "" {
		return r.Name
	}
	return r.Name + "/" + r.Member
}

// String is ESS's text form: "type a.b.Money" or "outcome a.b.Pay/settled".
func (r Ref) String() string { return r.Kind.String() + " " + r.Path() }

// ParseRef is the inverse of [Ref.String].
func ParseRef(text string) (Ref, bool) {
	kindName, path, _ := strings.Cut(text, " ")
	kind, known := ParseKind(kindName)
	name, member, _ := strings.Cut(path, "/")
	r := Ref{kind, name, member}
	return r, known && r.isWellFormed()
}

func (r Ref) isWellFormed() bool {
	return r.Kind != KindSystem && r.Name != "" && (r.Member != "") == (r.Owner().Kind != r.Kind)
}

// Compare is ESS's node order.
func (r Ref) Compare(other Ref) int {
	if r.Kind != other.Kind {
		return cmp.Compare(r.Kind, other.Kind)
	}
	if order := CompareNames(r.Name, other.Name); order != 0 {
		return order
	}
	return strings.Compare(r.Member, other.Member)
}

// CompareNames is ESS's name order: segment by segment, so that "a.b.X" precedes "a.b-c.X".
func CompareNames(a, b string) int {
	for i := range min(len(a), len(b)) {
		switch {
		case a[i] == b[i]:
		case a[i] == '.':
			return -1
		case b[i] == '.':
			return 1
		default:
			return cmp.Compare(a[i], b[i])
		}
	}
	return cmp.Compare(len(a), len(b))
}

// LastSegment returns what follows a qualified name's last dot.
func LastSegment(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

type refJSON[Name any] struct {
	Kind string `json:"kind"`
	Name Name   `json:"name"`
}

type memberJSON struct {
	Command    string `json:"command,omitzero"`
	Outcome    string `json:"outcome,omitzero"`
	Entity     string `json:"entity,omitzero"`
	Transition string `json:"transition,omitzero"`
}

// MarshalJSONTo writes ESS's JSON form of a node.
func (r Ref) MarshalJSONTo(enc *jsontext.Encoder) error {
	switch r.Kind {
	case KindOutcome:
		return json.MarshalEncode(enc, &refJSON[memberJSON]{r.Kind.String(), memberJSON{Command: r.Name, Outcome: r.Member}})
	case KindTransition:
		return json.MarshalEncode(enc, &refJSON[memberJSON]{r.Kind.String(), memberJSON{Entity: r.Name, Transition: r.Member}})
	default:
		return json.MarshalEncode(enc, &refJSON[string]{r.Kind.String(), r.Name})
	}
}

// UnmarshalJSONFrom reads ESS's JSON form of a node.
func (r *Ref) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	var wire refJSON[jsontext.Value]
	if err := json.UnmarshalDecode(dec, &wire); err != nil {
		return err
	}
	kind, known := ParseKind(wire.Kind)
	if !known {
		return fmt.Errorf("unknown construct kind %q", wire.Kind)
	}
	*r = Ref{Kind: kind}
	var err error
	if wire.Name.Kind() == '{' {
		var member memberJSON
		err = json.Unmarshal(wire.Name, &member)
		r.Name, r.Member = member.Command+member.Entity, member.Outcome+member.Transition
	} else {
		err = json.Unmarshal(wire.Name, &r.Name)
	}
	if err != nil || !r.isWellFormed() {
		return fmt.Errorf("%s is not the name of a construct of kind %s", wire.Name, kind)
	}
	return nil
}
