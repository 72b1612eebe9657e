package history

import (
	"cmp"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/bits-and-blooms/bitset"

	"ripple/internal/delta"
	"ripple/internal/graph"
)

// Entry is a revision with its step under one rule set. A window is a list of entries along first
// parents, newest first, so that a merged change counts once.
type Entry struct {
	Seq graph.Seq
	// Base is zero, and StepResult nil, for a revision that has no step.
	Base graph.Seq
	*StepResult
}

// NodeStatistics is a node's record over a window.
type NodeStatistics struct {
	ID graph.ID
	// Revisions counts those that changed or reached the node, and Last is the newest of them.
	Revisions int
	Last      graph.Seq
	// Direct counts the revisions that reached the node other than only through a shared set.
	Direct int
	// Changes and Breaking count the node's own changes, and Reach is the most constructs that one reached.
	Changes, Breaking, Reach int
}

// CountChanges returns a record for each construct that the window changed, in no particular order.
func CountChanges(window []Entry) []NodeStatistics {
	var statistics []NodeStatistics
	positions := map[graph.ID]int{}
	for _, entry := range FilterWithStep(window) {
		for i, cause := range entry.Causes {
			if cause.Origin == nil {
				continue
			}
			index, known := positions[*cause.Origin]
			if !known {
				index, positions[*cause.Origin] = len(statistics), len(statistics)
				statistics = append(statistics, NodeStatistics{ID: *cause.Origin, Last: entry.Seq})
			}
			record := &statistics[index]
			// The changes of one construct are adjacent.
			if i == 0 || !entry.Causes[i-1].HasOrigin(record.ID) {
				record.Revisions++
				record.Direct++
			}
			record.Changes++
			record.Reach = max(record.Reach, cause.Constructs)
			if entry.Changes[i].Compatibility.Overall() == delta.Breaking {
				record.Breaking++
			}
		}
	}
	return statistics
}

// CountReached returns a record for each node of class that the window reached, in no particular
// order. nodeCount is the size of the index.
func CountReached(window []Entry, class graph.Class, nodeCount int) []NodeStatistics {
	type counter struct {
		all, direct int32
		last        graph.Seq
	}
	counters := make([]counter, nodeCount)
	batch := make([]uint32, 1024)
	forEachBatch := func(set *roaring.Bitmap, count func(ids []uint32)) {
		ids := set.ManyIterator()
		for n := ids.NextMany(batch); n > 0; n = ids.NextMany(batch) {
			count(batch[:n])
		}
	}
	for _, entry := range FilterWithStep(window) {
		owed := entry.Owed(class)
		forEachBatch(owed.All, func(ids []uint32) {
			for _, id := range ids {
				if counters[id].all++; counters[id].last == 0 {
					counters[id].last = entry.Seq
				}
			}
		})
		forEachBatch(owed.Direct, func(ids []uint32) {
			for _, id := range ids {
				counters[id].direct++
			}
		})
	}
	var statistics []NodeStatistics
	for id, t := range counters {
		if t.all > 0 {
			statistics = append(statistics, NodeStatistics{ID: graph.ID(id), Revisions: int(t.all), Direct: int(t.direct), Last: t.last})
		}
	}
	return statistics
}

// FilterWithStep returns the entries that have a step.
func FilterWithStep(window []Entry) []Entry {
	filtered := make([]Entry, 0, len(window))
	for _, entry := range window {
		if entry.StepResult != nil {
			filtered = append(filtered, entry)
		}
	}
	return filtered
}

// Union returns all that some step of the window reached, without causes, couplings and totals.
func Union(window []Entry) *Effect {
	var byClass [graph.Set]Owed
	for class := range graph.Set {
		var all, direct []*roaring.Bitmap
		for _, entry := range FilterWithStep(window) {
			owed := entry.Owed(class)
			all, direct = append(all, owed.All), append(direct, owed.Direct)
			byClass[class].Whole = cmp.Or(byClass[class].Whole, owed.Whole)
		}
		byClass[class].All, byClass[class].Direct = unionBitmaps(all), unionBitmaps(direct)
	}
	return &Effect{Constructs: byClass[graph.Construct].All, Scenarios: byClass[graph.Scenario], Artifacts: byClass[graph.Artifact]}
}

// unionBitmaps returns the union of sets. It is many times as fast as Roaring's own union on bitmaps of short runs.
func unionBitmaps(sets []*roaring.Bitmap) *roaring.Bitmap {
	var union bitset.BitSet
	for _, set := range sets {
		union.InPlaceUnion(set.ToBitSet())
	}
	return compressBitSet(&union)
}

// FindCouplings returns, for each pair that keep accepts, the revisions in which a change of its source reached its target, newest first.
func FindCouplings(window []Entry, keep func(Pair) bool) map[Pair][]graph.Seq {
	revisions := map[Pair][]graph.Seq{}
	for _, entry := range FilterWithStep(window) {
		for _, pair := range entry.Couplings {
			if keep(pair) {
				revisions[pair] = append(revisions[pair], entry.Seq)
			}
		}
	}
	return revisions
}
