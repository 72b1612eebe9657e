package reader

import (
	"context"
	"slices"
	"strings"

	"ripple/internal/graph"
	"ripple/internal/store"
)

// pendingInventory is the scenarios that may exist at a revision: the derived and authored ones, and those
// that only a suite or a report of an ancestor names.
type pendingInventory struct {
	snapshot  *Snapshot
	ancestors ancestry
	ids       map[string]bool
	// completeSuites are the suites that are not partial, except those on an ancestor of another.
	completeSuites []completeSuite
	// latestSuites are the revisions of those, and of the partial suites that none of them supersedes.
	latestSuites []store.Seq
}

// completeSuite contains the ids of all scenarios that ESS synthesizes for revision seq.
type completeSuite struct {
	seq store.Seq
	ids map[string]bool
	// hasAuthored is false if the suite was synthesized without authored scenarios.
	hasAuthored bool
}

func isAuthoredID(id string) bool { return strings.Contains("/"+id, "/authored/") }

func loadPendingInventory(ctx context.Context, s *Snapshot, ancestors ancestry, lastRuns map[string][]*scenarioRun) (*pendingInventory, error) {
	inventory := &pendingInventory{snapshot: s, ancestors: ancestors, ids: map[string]bool{}}
	for id, node := range s.Index().Nodes() {
		if node.Class == graph.Scenario && s.HasNode(ancestors.newestFirst[0], graph.ID(id)) {
			inventory.ids[node.Name()] = true
		}
	}
	for _, seq := range ancestors.newestFirst {
		isSuperseded := func(later completeSuite) bool { return ancestors.hasAncestor(later.seq, seq) }
		if !s.hasSuite(seq) || slices.ContainsFunc(inventory.completeSuites, isSuperseded) {
			continue
		}
		suite, err := s.ReadSuite(ctx, seq)
		if err != nil {
			return nil, err
		}
		inventory.latestSuites = append(inventory.latestSuites, seq)
		complete := completeSuite{seq: seq, ids: map[string]bool{}}
		for _, listed := range suite.Scenarios {
			inventory.addUnderived(listed.ID, seq)
			complete.ids[listed.ID], complete.hasAuthored = true, complete.hasAuthored || isAuthoredID(listed.ID)
		}
		if !suite.IsPartial {
			inventory.completeSuites = append(inventory.completeSuites, complete)
		}
	}
	for id, runs := range lastRuns {
		for _, run := range runs {
			if !slices.ContainsFunc(inventory.completeSuites, func(suite completeSuite) bool {
				return ancestors.hasProperAncestor(suite.seq, run.seq) && (suite.hasAuthored || !isAuthoredID(id))
			}) {
				inventory.addUnderived(id, run.seq)
			}
		}
	}
	return inventory, nil
}

// addUnderived adds the scenario id, which a suite or a report of revision seq names, unless that revision's
// own inventory has it. The graph shows whether such a scenario still exists.
func (i *pendingInventory) addUnderived(id string, seq store.Seq) {
	if !i.snapshot.hasScenario(seq, id) {
		i.ids[id] = true
	}
}

// findOmissions returns the revisions that derive the scenario id although their complete suite lacks it,
// because ESS does not synthesize it there. It returns nil unless each of runs is older than one of them.
func (i *pendingInventory) findOmissions(id string, runs []*scenarioRun) (seqs []store.Seq) {
	for _, suite := range i.completeSuites {
		if suite.ids[id] || isAuthoredID(id) {
			return nil
		}
		if i.snapshot.hasScenario(suite.seq, id) {
			seqs = append(seqs, suite.seq)
		}
	}
	for _, run := range runs {
		if !slices.ContainsFunc(seqs, func(seq store.Seq) bool { return i.ancestors.hasProperAncestor(seq, run.seq) }) {
			return nil
		}
	}
	return seqs
}

// hasScenario reports whether id is a derived or authored scenario of revision seq.
func (s *Snapshot) hasScenario(seq store.Seq, id string) bool {
	node, known := s.Index().Lookup(graph.NamedNode(graph.Scenario, id))
	return known && s.HasNode(seq, node)
}
