// Package delta describes what changed between two revisions: the changes, the table of their
// kinds, the rules that classify them, and the reader and writer of ESS's `ess-diff` documents.
package delta

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/ess/model"
)

// Delta is every change between two revisions of one system, classified and in change order.
// Its JSON encoding is lossless; see Document for ESS's formats.
type Delta struct {
	Rules   Rules    `json:"rules"`
	Before  Revision `json:"before"`
	After   Revision `json:"after"`
	Changes []Change `json:"changes"`
}

// Revision identifies one of the two revisions.
type Revision struct {
	System  string `json:"system"`
	Version uint64 `json:"specification_version"`
	Digest  string `json:"spec_digest"`
}

// Change is one difference of one kind.
type Change struct {
	Kind *Kind `json:"kind"`
	// Subject names the declaration, or the system.
	Subject string `json:"subject"`
	// Member names the field, variant, outcome or the like, for kinds that have one. Under Strict
	// it also names a component's step, which ESS's ids do not distinguish.
	Member string `json:"member,omitempty"`
	// Before and After are ESS's payload, written under Kind.BeforeKey and Kind.AfterKey.
	Before jsontext.Value `json:"before,omitzero"`
	After  jsontext.Value `json:"after,omitzero"`
	// Admits is the additional payload of `representation-changed` under `ess-diff/25`.
	Admits *Admits `json:"admits,omitzero"`
	// OwesWhole is set on a change to a construct for which the rule set owes every scenario and artifact.
	OwesWhole bool `json:"owes_whole,omitzero"`

	Compatibility Compatibility `json:"compatibility"`
	// Path is the source keys from the subject's declaration to the changed value, with list items
	// identified by name. The source may contain only a prefix of it.
	Path []string `json:"path,omitempty"`
	// Content is the compiled JSON of the member or declaration that the change concerns.
	Content Content `json:"content,omitzero"`
	// Differences are the differences behind `unclassified-changed`.
	Differences []UnclassifiedDifference `json:"places,omitempty"`
	// Rename is the ID of the matching addition or removal, if the two probably are one rename.
	Rename string `json:"rename,omitempty"`
}

// Content is a fragment of the compiled model in both revisions. It has nil for a revision that lacks it.
type Content struct {
	Before jsontext.Value `json:"before,omitzero"`
	After  jsontext.Value `json:"after,omitzero"`
}

// UnclassifiedDifference is a difference that no kind of the rule set describes.
type UnclassifiedDifference struct {
	Category model.Kind `json:"category"`
	Subject  string     `json:"subject"`
	// Path is as in Change.
	Path    []string `json:"path,omitempty"`
	Content Content  `json:"content"`
}

// String returns the location, such as "command shop.Pay: outcomes.paid.refs".
func (u UnclassifiedDifference) String() string {
	owner := u.Category.String() + " " + u.Subject
	if len(u.Path) == 0 {
		return owner
	}
	return owner + ": " + strings.Join(u.Path, ".")
}

// ID returns the change's stable identifier: "category/subject/kind", then "/member" if it has one.
func (c *Change) ID() string {
	if c.Kind.MemberKey == "" && c.Member == "" {
		return c.Kind.Category.String() + "/" + c.Subject + "/" + c.Kind.Name
	}
	return c.Kind.Category.String() + "/" + c.Subject + "/" + c.Kind.Name + "/" + c.Member
}

// Relation returns whether the change widens, narrows or otherwise changes its subject.
func (c *Change) Relation() Relation {
	if c.Kind.computeRelation != nil {
		return c.Kind.computeRelation(c)
	}
	return c.Kind.Relation
}

// IsUnclassified reports whether this is the residual change.
func (c *Change) IsUnclassified() bool {
	return c.Kind.Category == model.KindSystem && c.Kind.Name == UnclassifiedKind
}

// IsDocumentation reports whether only display names, summaries, examples or references changed.
func (c *Change) IsDocumentation() bool {
	return c.Kind.Documentation || c.Compatibility.Rule == RuleDocumentation
}

// Compare orders changes by category, subject, kind and member. Sorting ids is not the same:
// `a.B` comes before `a.B.State`.
func (c *Change) Compare(other *Change) int {
	return cmp.Or(
		cmp.Compare(rankCategory(c.Kind.Category), rankCategory(other.Kind.Category)),
		strings.Compare(c.Subject, other.Subject),
		strings.Compare(c.Kind.Name, other.Kind.Name),
		strings.Compare(c.Member, other.Member),
	)
}

// Counts is the number of a delta's changes by relation and by overall verdict.
type Counts struct {
	Widening, Narrowing, Other    int
	Breaking, Unknown, Compatible int
}

// Count counts the changes by relation and by overall verdict.
func (d *Delta) Count() Counts {
	var relations [Narrowed + 1]int
	var verdicts [Breaking + 1]int
	for i := range d.Changes {
		relations[d.Changes[i].Relation()]++
		verdicts[d.Changes[i].Compatibility.Overall()]++
	}
	return Counts{
		Widening: relations[Expanded], Narrowing: relations[Narrowed], Other: relations[Changed],
		Breaking: verdicts[Breaking], Unknown: verdicts[Unknown], Compatible: verdicts[Compatible],
	}
}

// UnmarshalJSONFrom decodes a change and resolves its Kind in the table of kinds.
func (c *Change) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	type fields Change
	decoded := struct {
		*fields `json:",inline"`
		Kind    string `json:"kind"`
	}{fields: (*fields)(c)}
	if err := json.UnmarshalDecode(decoder, &decoded); err != nil {
		return err
	}
	categoryName, name, _ := strings.Cut(decoded.Kind, "/")
	var category model.Kind
	if err := category.UnmarshalText([]byte(categoryName)); err != nil {
		return err
	}
	if c.Kind = FindKind(category, name); c.Kind == nil {
		return fmt.Errorf("unknown change kind %q", decoded.Kind)
	}
	return nil
}
