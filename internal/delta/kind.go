package delta

import (
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
)

// Versions of the `ess-diff` format.
const (
	defaultVersion = 2
	// ClassifiedVersion is the first whose changes carry `compatibility`.
	ClassifiedVersion = 14
	// ShapesVersion, NarrowsVersion and AdmitsVersion are the first that record that evidence.
	ShapesVersion  = 16
	NarrowsVersion = 17
	AdmitsVersion  = 25
	// NewestVersion is the last that is read and written.
	NewestVersion = 25
	// StrictOnly is the Since of a kind that no ESS format has.
	StrictOnly = 1 << 30
)

// UnclassifiedKind is the name of the system kind that represents the residual.
const UnclassifiedKind = "unclassified-changed"

// Kind is one row of the table of change kinds. Kinds are compared by pointer.
type Kind struct {
	Category model.Kind
	Name     string
	// MemberKey, BeforeKey and AfterKey are the payload's keys, in order; "" for one that it lacks.
	MemberKey, BeforeKey, AfterKey string
	// Relation is the fixed relation, unless the payload determines it; see Change.Relation.
	Relation Relation
	// Since is the first `ess-diff` version that has the kind, or StrictOnly.
	Since int
	// Verdicts are ESS's, or nil where they depend on the type's uses or on the payload.
	Verdicts      *Verdicts
	Documentation bool
	// Repeatable is set if several changes of the kind can have the same ID in ESS's formats.
	Repeatable bool
	// Strict lists the rules that the strict rule set may apply; the last is the fallback.
	Strict []Rule
	// Text is the template of the report's clause, with the placeholders {member}, {before} and {after}.
	Text string

	shape                 payloadShape
	formatValue           func(jsontext.Value) string
	nullBefore, nullAfter string // the text for a null payload value
	computeRelation       func(*Change) Relation
	computeVerdicts       func(*Change) Verdicts
}

// ID returns "category/name".
func (k *Kind) ID() string { return k.Category.String() + "/" + k.Name }

// RelationText returns the kind's relation, or "by payload".
func (k *Kind) RelationText() string {
	if k.computeRelation != nil {
		return "by payload"
	}
	return k.Relation.String()
}

// VerdictsText returns the initials of ESS's verdicts, or "by payload" or "by use".
func (k *Kind) VerdictsText() string {
	switch {
	case k.Verdicts != nil:
		return k.Verdicts.Initials()
	case k.computeVerdicts != nil:
		return "by payload"
	}
	return "by use"
}

// Rules returns the oldest rule set that has the kind.
func (k *Kind) Rules() Rules {
	return *sliceutil.Find(AllRules(), func(r Rules) bool { return r.Includes(k) })
}

// Mirror returns the kind that the same difference has when before and after are swapped.
func (k *Kind) Mirror() *Kind {
	if stem, ok := strings.CutSuffix(k.Name, "added"); ok {
		return FindKind(k.Category, stem+"removed")
	}
	if stem, ok := strings.CutSuffix(k.Name, "removed"); ok {
		return FindKind(k.Category, stem+"added")
	}
	return k
}

// rankCategory returns the sort key of a category in ESS's change order. That is the node order of
// model.Kind, except that bindings follow components.
func rankCategory(category model.Kind) int {
	if category == model.KindBinding {
		return int(model.KindComponent) + 1
	}
	return int(category)
}

type kindKey struct {
	category model.Kind
	name     string
}

// getKindTable returns every kind, as a list in category order and as an index.
var getKindTable = sync.OnceValues(func() (kinds []*Kind, index map[kindKey]*Kind) {
	index = map[kindKey]*Kind{}
	for category, rows := range buildKindsByCategory() {
		for _, kind := range rows {
			kind.Category, index[kindKey{category, kind.Name}] = category, kind
		}
		kinds = append(kinds, rows...)
	}
	slices.SortStableFunc(kinds, func(a, b *Kind) int { return rankCategory(a.Category) - rankCategory(b.Category) })
	return kinds, index
})

// Kinds lists every kind of every rule set, by category.
func Kinds() []*Kind {
	kinds, _ := getKindTable()
	return kinds
}

// FindKind returns the named kind of category, or nil.
func FindKind(category model.Kind, name string) *Kind {
	_, index := getKindTable()
	return index[kindKey{category, name}]
}

// IsRemoval reports whether the kind is a removal, whose source location is in the before revision.
func (k *Kind) IsRemoval() bool { return strings.HasSuffix(k.Name, "removed") }

// IsDeclarationEdit reports whether the kind called name adds or removes an entire declaration.
func IsDeclarationEdit(name string) bool { return name == "added" || name == "removed" }

// MarshalText implements encoding.TextMarshaler with the kind's ID.
func (k *Kind) MarshalText() ([]byte, error) { return []byte(k.ID()), nil }
