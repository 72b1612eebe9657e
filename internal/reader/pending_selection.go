package reader

import (
	"context"
	"maps"
	"slices"
	"sync"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
	"ripple/internal/history"
	"ripple/internal/impact"
	"ripple/internal/store"
)

// The statuses of a scenario whose last run is a pass.
const (
	statusSelected = "selected"
	statusRevised  = "revised"
	statusEdited   = "edited"
)

// selection is the first step after a baseline that selected, revised or edited a scenario.
type selection struct {
	pair   revisionPair
	status string
	// description and changeID are the reason, unless needsPath is set and a path is found.
	description, changeID string
	needsPath             bool
	// suiteSeq is the revision whose suite has the scenario's steps, or 0 for the derived inventory.
	suiteSeq store.Seq
	// link is the edge of a revised scenario to the changed construct.
	link *graph.Link
}

// pendingStep is a step under precise selection, with what Comparison.Impact adds to a stored one.
type pendingStep struct {
	*history.StepResult
	getJoin func() *history.Join
	// revisions is the result of findScenarioRevisions.
	revisions map[string]*selection
}

// candidate is a scenario that no step has selected yet.
type candidate struct {
	id   string
	node graph.ID
	// fromSuite is the scenario in the baseline's suite, or nil. isDerived is set if the baseline's inventory has it.
	fromSuite *impact.SuiteScenario
	isDerived bool
}

// selectionFinder finds the selections of one query, and shares the steps between its baselines.
type selectionFinder struct {
	view      suiteView
	ancestors ancestry
	steps     map[revisionPair]*pendingStep
	parser    scenario.AuthoredParser
}

// findSelections returns, by baseline and scenario id, the first selection after that baseline, if there is one.
func findSelections(ctx context.Context, s *Snapshot, ancestors ancestry, idsByBaseline map[store.Seq][]string) (map[store.Seq]map[string]*selection, error) {
	delete(idsByBaseline, ancestors.newestFirst[0]) // no step follows it
	view, err := s.withAttachedSuites(ctx, slices.Collect(maps.Keys(idsByBaseline)))
	if err != nil {
		return nil, err
	}
	finder := selectionFinder{view: view, ancestors: ancestors, steps: map[revisionPair]*pendingStep{}}
	selections := map[store.Seq]map[string]*selection{}
	for baseline, ids := range idsByBaseline {
		if selections[baseline], err = finder.findAfter(ctx, baseline, ids); err != nil {
			return nil, err
		}
	}
	return selections, nil
}

// findAfter returns the first selection of each of ids after the revision baseline, which has a model.
func (f *selectionFinder) findAfter(ctx context.Context, baseline store.Seq, ids []string) (map[string]*selection, error) {
	s, index := f.view.snapshot, f.view.getIndex()
	var suite []*impact.SuiteScenario
	if s.hasSuite(baseline) {
		suite = f.view.listOwableScenarios(baseline)
	}
	selections := map[string]*selection{}
	remaining := sliceutil.Map(ids, func(id string) (c candidate) {
		node, isKnown := index.Lookup(graph.NamedNode(graph.Scenario, id))
		if c = (candidate{id: id, node: node, isDerived: s.hasScenario(baseline, id)}); isKnown {
			c.fromSuite = findScenario(suite, node)
		}
		return c
	})
	for _, pair := range f.listStepsAfter(baseline) {
		if len(remaining) == 0 {
			break
		}
		step, err := f.loadStep(ctx, pair)
		if err != nil {
			return nil, err
		}
		whole := step.Scenarios.Whole
		if pair.from == baseline {
			if ungraphed := impact.FindUngraphed(suite, index.Nodes(), s.Presence(pair.from, pair.to)); ungraphed != nil {
				whole = ungraphed.String()
			}
		}
		remaining = slices.DeleteFunc(remaining, func(c candidate) bool {
			selected := selection{pair: pair, status: statusSelected, description: whole, needsPath: true}
			isSelected := false
			if c.fromSuite != nil {
				isSelected, _ = step.getJoin().Owes(c.fromSuite)
				selected.suiteSeq = baseline
			} else if c.isDerived {
				isSelected = step.Scenarios.All.Contains(uint32(c.node))
			} else if first := slices.IndexFunc(step.Changes, func(c delta.Change) bool { return !c.IsDocumentation() }); first >= 0 {
				isSelected, selected.needsPath, selected.changeID = true, false, step.Changes[first].ID()
				selected.description = "the model changed, and no suite of the revision where the scenario passed shows what it exercises"
			}
			if isSelected || whole != "" {
				selections[c.id] = new(selected)
			} else if revision := step.revisions[c.id]; revision != nil {
				selections[c.id] = revision
			} else {
				return false
			}
			return true
		})
	}
	return selections, nil
}

// listStepsAfter returns the comparisons that contain every change that baseline lacks, oldest first. Each
// revision counts by itself, so a revert does not cancel a change. A merge is compared with a parent that
// descends from baseline, because the difference from another parent repeats changes that baseline has.
func (f *selectionFinder) listStepsAfter(baseline store.Seq) (pairs []revisionPair) {
	s := f.view.snapshot
	// nearest maps a descendant of baseline to the nearest revision with a model on a path to it.
	nearest := map[store.Seq]store.Seq{baseline: baseline}
	for _, seq := range slices.Backward(f.ancestors.newestFirst) {
		if f.ancestors.hasAncestor(baseline, seq) {
			continue
		}
		parents, hasModel := f.ancestors.parents[seq], s.Revision(seq).HasModel()
		if index := slices.IndexFunc(parents, func(parent store.Seq) bool { return nearest[parent] != 0 }); index >= 0 {
			if nearest[seq] = nearest[parents[index]]; hasModel {
				pairs, nearest[seq] = append(pairs, revisionPair{nearest[seq], seq}), seq
			}
		} else if len(parents) == 1 && s.Base(seq) != 0 {
			pairs = append(pairs, revisionPair{s.Base(seq), seq})
		}
	}
	return pairs
}

// loadStep returns the step between two revisions that have models.
func (f *selectionFinder) loadStep(ctx context.Context, pair revisionPair) (*pendingStep, error) {
	if step := f.steps[pair]; step != nil {
		return step, ctx.Err()
	}
	s := f.view.snapshot
	stored, err := s.loadStepBetween(ctx, pair)
	if err != nil {
		return nil, err
	}
	step := &pendingStep{StepResult: stored.ResultFor(delta.Strict)}
	step.getJoin = sync.OnceValue(func() *history.Join { return step.Join(f.view.getIndex().Nodes(), s.Presence(pair.from, pair.to)) })
	step.revisions, err = s.replica.scenarioRevisions.getOrCompute(ctx, pair, func() (map[string]*selection, error) {
		return f.findScenarioRevisions(ctx, pair, step.StepResult)
	})
	f.steps[pair] = step
	return step, err
}

// findScenarioRevisions returns, by id, the scenarios that impact.Analyze lists as new, revised or edited unless it selects them.
func (f *selectionFinder) findScenarioRevisions(ctx context.Context, pair revisionPair, step *history.StepResult) (map[string]*selection, error) {
	s, revisions := f.view.snapshot, map[string]*selection{}
	g := s.getGraph(pair)
	nodes := g.Index.Nodes()
	for id, presence := range g.Presence {
		if presence == graph.After && nodes[id].Class == graph.Scenario {
			revisions[nodes[id].Name()] = &selection{pair: pair, status: statusRevised, description: "the revision adds the scenario to the inventory"}
		}
	}
	changeIDs := map[graph.ID]string{}
	for i, cause := range slices.Backward(impact.CausesOf(step.Changes)) {
		if cause.CanEnterScenario() {
			for _, id := range step.Causes[i].Affected.ToArray() {
				changeIDs[graph.ID(id)] = cause.ID
			}
		}
	}
	links, err := g.FindAfterChecks(ctx, slices.Sorted(maps.Keys(changeIDs)))
	if err != nil {
		return nil, err
	}
	for _, link := range links {
		// The first construct in node order wins, so that the result does not depend on the store.
		id := nodes[link.From].Name()
		if other := revisions[id]; other == nil || other.link != nil && nodes[link.To].Compare(nodes[other.link.To]) < 0 {
			revisions[id] = &selection{
				pair: pair, status: statusRevised, changeID: changeIDs[link.To], link: &link,
				description: "after the change, the scenario may check a changed construct",
			}
		}
	}
	if slices.Equal(s.ListScenarioFiles(pair.from), s.ListScenarioFiles(pair.to)) {
		return revisions, nil
	}
	before, err := s.ReadScenarioFiles(ctx, pair.from)
	if err != nil {
		return nil, err
	}
	after, err := s.ReadScenarioFiles(ctx, pair.to)
	for _, id := range scenario.FindEdited(f.parser.Parse(before), f.parser.Parse(after)) {
		revisions[id] = &selection{pair: pair, status: statusEdited, description: "the content of its scenario file differs between the revisions"}
	}
	return revisions, err
}
