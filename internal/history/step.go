// Package history records what each revision changed and reached as a Step, and aggregates steps
// across revisions.
package history

import (
	"github.com/RoaringBitmap/roaring/v2"
	"github.com/bits-and-blooms/bitset"

	"ripple/internal/delta"
	"ripple/internal/graph"
	"ripple/internal/impact"
)

// Step is the comparison of a revision with its base under every rule set. It is immutable.
type Step struct {
	Before, After delta.Revision
	// Results are by rule set.
	Results []StepResult
}

// ResultFor returns the step's result under rules.
func (s *Step) ResultFor(rules delta.Rules) *StepResult { return &s.Results[rules] }

// StepResult is a step under one rule set.
type StepResult struct {
	// Changes lack their compiled content, which the models contain.
	Changes []delta.Change
	*Effect
}

// SameSlice reports whether two lists of changes are one slice, as those of rule sets with equal results are.
func SameSlice(a, b []delta.Change) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// Effect is the set of nodes that a list of changes reaches. Rule sets that find the same changes share one.
type Effect struct {
	// IsPrecise is set if the scenarios are those of precise selection.
	IsPrecise bool `json:"precise,omitzero"`
	// Causes are parallel to the changes.
	Causes     []Cause         `json:"causes"`
	Constructs *roaring.Bitmap `json:"-"`
	Scenarios  Owed            `json:"scenarios"`
	Artifacts  Owed            `json:"artifacts"`
	// Couplings lists each pair of different domains, and of different components, once.
	Couplings []Pair `json:"couplings,omitempty"`
}

// Cause is the set of nodes that one change reaches, ignoring whole results.
type Cause struct {
	// Origin is the changed construct, or nil for a system-wide change.
	Origin     *graph.ID `json:"origin,omitzero"`
	Constructs int       `json:"constructs,omitzero"`
	// Subjects are the changed declarations under precise selection. A residual difference can have several.
	Subjects []graph.ID `json:"subjects,omitempty"`
	// Direct contains constructs, scenarios and artifacts. Shared contains the dependents of reached shared sets.
	Direct *roaring.Bitmap `json:"-"`
	Shared *roaring.Bitmap `json:"-"`
	// Affected and Exercised are those of impact.Reached, and empty under ESS's selection.
	Affected  *roaring.Bitmap `json:"-"`
	Exercised *roaring.Bitmap `json:"-"`
}

// HasOrigin reports whether the change is to this construct.
func (c *Cause) HasOrigin(id graph.ID) bool { return c.Origin != nil && *c.Origin == id }

// Reaches reports whether a path leads from the change to the node.
func (c *Cause) Reaches(id graph.ID) bool {
	return c.Direct.Contains(uint32(id)) || c.Shared.Contains(uint32(id))
}

// Owed is the owed scenarios or the owed artifacts of an Effect.
type Owed struct {
	// Whole is the reason why everything is owed, or empty.
	Whole string `json:"whole,omitempty"`
	Total int    `json:"total"`
	// All and Direct contain the entire inventory if the result is whole. Otherwise Direct omits
	// what is owed only through a shared set.
	All    *roaring.Bitmap `json:"-"`
	Direct *roaring.Bitmap `json:"-"`
}

// Pair records that a change in one domain or component reached another.
type Pair struct {
	Source graph.ID `json:"source"`
	Target graph.ID `json:"target"`
}

// EffectOf returns the nodes of result as bitmaps, without causes and couplings.
func EffectOf(result *impact.Result) *Effect {
	return &Effect{Constructs: collectItemIDs(result.Constructs, true), Scenarios: convertOwed(result.Scenarios), Artifacts: convertOwed(result.Artifacts)}
}

func convertOwed(source impact.Owed) Owed {
	owed := Owed{Total: source.Total, All: collectItemIDs(source.Items, true), Direct: collectItemIDs(source.Items, source.Whole != nil)}
	if source.Whole != nil {
		owed.Whole = source.Whole.String()
	}
	return owed
}

func collectItemIDs(items impact.Items, withShared bool) *roaring.Bitmap {
	var set bitset.BitSet
	for i := range items {
		if withShared || !items[i].Shared {
			set.Set(uint(items[i].ID))
		}
	}
	return compressBitSet(&set)
}

// HitSet returns the nodes of some lists as a bitmap.
func HitSet(lists ...[]graph.Hit) *roaring.Bitmap {
	var set bitset.BitSet
	for _, hits := range lists {
		for _, hit := range hits {
			set.Set(uint(hit.ID))
		}
	}
	return compressBitSet(&set)
}

// SetOf returns ids as a bitmap.
func SetOf(ids []graph.ID) *roaring.Bitmap {
	var set bitset.BitSet
	for _, id := range ids {
		set.Set(uint(id))
	}
	return compressBitSet(&set)
}

// compressBitSet converts set to a bitmap. IDs are collected in a BitSet because it is faster to fill in random order.
func compressBitSet(set *bitset.BitSet) *roaring.Bitmap {
	bitmap := roaring.FromDense(set.Words(), true)
	bitmap.RunOptimize()
	return bitmap
}

// Owed returns the effect's nodes of class. Constructs count as owed directly.
func (e *Effect) Owed(class graph.Class) Owed {
	switch class {
	case graph.Scenario:
		return e.Scenarios
	case graph.Artifact:
		return e.Artifacts
	default:
		return Owed{All: e.Constructs, Direct: e.Constructs}
	}
}
