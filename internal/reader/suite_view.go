package reader

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/graph"
	"ripple/internal/history"
	"ripple/internal/impact"
	"ripple/internal/store"
	"ripple/query/api"
)

// suiteView is an immutable snapshot extended with the scenarios of some attached suites. Stored
// nodes have the same ID in every view. The ID of a suite-only scenario is valid only in its view.
type suiteView struct {
	snapshot *Snapshot
	suites   *suiteSet // nil if the view has no suites
}

// withoutSuites returns the view of the stored nodes only.
func (s *Snapshot) withoutSuites() suiteView { return suiteView{snapshot: s} }

// withSuites returns the view with the effective suites of the given revisions. Reading a suite is
// slow, so a query passes only the revisions that it needs.
func (s *Snapshot) withSuites(ctx context.Context, revisions ...store.Seq) (suiteView, error) {
	if !s.HasAttachments() {
		return s.withoutSuites(), nil
	}
	var seqs []store.Seq
	visited := map[store.Seq]bool{0: true}
	for _, seq := range revisions {
		for ; !visited[seq]; seq = s.FirstParent(seq) {
			visited[seq] = true
			if s.hasSuite(seq) {
				seqs = append(seqs, seq)
				break
			}
		}
	}
	if len(seqs) == 0 {
		return s.withoutSuites(), nil
	}
	slices.Sort(seqs)
	key := suiteSetKey{s.ReplicaID(), s.Head.LSN, fmt.Sprint(seqs)}
	suites, err := s.reader.suiteSets.getOrCompute(ctx, key, func() (*suiteSet, error) { return loadSuiteSet(ctx, s, seqs) })
	return suiteView{s, suites}, err
}

// withAllSuites returns the view with every attached suite.
func (s *Snapshot) withAllSuites(ctx context.Context) (suiteView, error) {
	return s.withSuites(ctx, sliceutil.Map(s.Revisions(), func(revision *store.Revision) store.Seq { return revision.Seq })...)
}

// withBaseSuites returns the view with the suites that are attached to the bases of the given revisions.
func (s *Snapshot) withBaseSuites(ctx context.Context, revisions ...store.Seq) (suiteView, error) {
	return s.withAttachedSuites(ctx, sliceutil.Map(revisions, s.Base))
}

// withAttachedSuites returns the view with the suites that are attached to revisions, which it modifies.
func (s *Snapshot) withAttachedSuites(ctx context.Context, revisions []store.Seq) (suiteView, error) {
	return s.withSuites(ctx, slices.DeleteFunc(revisions, func(seq store.Seq) bool { return !s.hasSuite(seq) })...)
}

func (s *Snapshot) hasSuite(seq store.Seq) bool {
	_, found := s.AttachmentHash(seq, store.Suite)
	return found
}

func (v suiteView) getIndex() *graph.Index {
	if v.suites == nil {
		return v.snapshot.Index()
	}
	return v.suites.index
}

func (v suiteView) getCatalog() *catalog {
	if v.suites == nil {
		return v.snapshot.getCatalog()
	}
	return v.suites.catalog
}

func (v suiteView) describeNode(id graph.ID) api.Node { return describeNode(v.getIndex().Node(id)) }

// hasNode reports whether revision seq or its effective suite contains the node.
func (v suiteView) hasNode(seq store.Seq, id graph.ID) bool {
	return v.snapshot.HasNode(seq, id) || findScenario(v.listSuiteOnlyScenarios(seq), id) != nil
}

// getPresence returns which of two revisions contain each node, including suite-only scenarios.
func (v suiteView) getPresence(before, after store.Seq) graph.Presence {
	presence := make(graph.Presence, len(v.getIndex().Nodes()))
	copy(presence, v.snapshot.Presence(before, after))
	for flag, seq := range map[graph.Revisions]store.Seq{graph.Before: before, graph.After: after} {
		for _, scenario := range v.listSuiteOnlyScenarios(seq) {
			presence[scenario.ID] |= flag
		}
	}
	return presence
}

// getWalker returns the walker of revision seq, including the edges of suite-only scenarios.
func (v suiteView) getWalker(seq store.Seq) graph.Walker {
	walker, scenarios := v.snapshot.Walker(seq, seq), v.listSuiteOnlyScenarios(seq)
	if len(scenarios) == 0 {
		return walker
	}
	return impact.Graph{Walker: walker, Presence: v.snapshot.Presence(seq, seq)}.WithScenarios(scenarios).Walker
}

// listSuiteOnlyScenarios returns the scenarios that revision seq has only through its effective suite.
func (v suiteView) listSuiteOnlyScenarios(seq store.Seq) []*impact.SuiteScenario {
	if v.suites == nil || v.suites.effective[seq] == nil || !v.snapshot.Revision(seq).HasModel() {
		return nil
	}
	return v.suites.effective[seq].suiteOnly
}

// listOwableScenarios returns the suite scenarios that a step from base can owe: the entire suite
// if it is attached to base, and otherwise the suite-only scenarios of the inherited suite.
func (v suiteView) listOwableScenarios(base store.Seq) []*impact.SuiteScenario {
	if v.suites != nil && v.suites.effective[base] != nil && v.suites.effective[base].seq == base {
		return v.suites.effective[base].scenarios
	}
	return v.listSuiteOnlyScenarios(base)
}

// listReplacingScenarios returns the suite scenarios whose own edges replace those of the derived scenarios with
// the same ids in entry's step. Under precise selection those are the suite that is attached to the base.
func (v suiteView) listReplacingScenarios(entry history.Entry) []*impact.SuiteScenario {
	if !entry.IsPrecise || !v.snapshot.hasSuite(entry.Base) {
		return nil
	}
	return v.listOwableScenarios(entry.Base)
}

// stepKey identifies a step under one rule set.
type stepKey struct {
	base   store.Seq
	effect *history.Effect
}

// findOwedScenarios returns those of listOwableScenarios that entry's step owes. v must include the suite of entry.Base.
func (v suiteView) findOwedScenarios(entry history.Entry) history.Owed {
	key := stepKey{entry.Base, entry.Effect}
	if owed, found := v.suites.owedScenarios.Load(key); found {
		return owed.(history.Owed)
	}
	scenarios := v.listOwableScenarios(entry.Base)
	nodes, presence, whole := v.getIndex().Nodes(), v.snapshot.Presence(entry.Base, entry.Seq), entry.Scenarios.Whole
	if ungraphed := impact.FindUngraphed(scenarios, nodes, presence); ungraphed != nil && v.snapshot.hasSuite(entry.Base) {
		whole = ungraphed.String()
	}
	owed := entry.Join(nodes, presence).Owed(scenarios, whole)
	v.suites.owedScenarios.Store(key, owed)
	return owed
}

// findScenario returns the element of scenarios, which is sorted by ID, with the given id, or nil.
func findScenario(scenarios []*impact.SuiteScenario, id graph.ID) *impact.SuiteScenario {
	if index, found := slices.BinarySearchFunc(scenarios, id, func(s *impact.SuiteScenario, id graph.ID) int { return cmp.Compare(s.ID, id) }); found {
		return scenarios[index]
	}
	return nil
}
