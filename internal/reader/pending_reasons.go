package reader

import (
	"cmp"
	"context"

	"ripple/internal/comparison"
	"ripple/internal/delta"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
	"ripple/internal/store"
	"ripple/query/api"
)

// selectionImpactKey identifies the impact of a step on the suite of revision suiteSeq, or on the derived inventory.
type selectionImpactKey struct {
	pair     revisionPair
	suiteSeq store.Seq
}

// pendingDescriber converts the entries of one page, and computes each impact that their paths need once.
type pendingDescriber struct {
	snapshot  *Snapshot
	omitPaths bool
	impacts   map[selectionImpactKey]*impactResult
}

func (d pendingDescriber) describeEntry(ctx context.Context, entry *pendingEntry) (api.PendingScenario, error) {
	log, run, selected := d.snapshot.revisions, entry.lastRun, entry.selection
	result := api.PendingScenario{ID: entry.id, Status: entry.getStatus(), Description: "no report of the implementation on the revision or an ancestor names the scenario"}
	if run == nil {
		return result, nil
	}
	result.LastRun, result.Implementation = new(log.getRef(run.seq)), run.report.Implementation()
	if selected == nil {
		result.Description = "the status of the scenario in its last run is " + run.status
		return result, nil
	}
	result.Revision, result.Base = new(log.getRef(selected.pair.to)), log.getID(selected.pair.from)
	result.Change, result.Description = selected.changeID, cmp.Or(selected.description, "the scenario exercises a change of the revision")
	if selected.link != nil {
		result.Hops = []api.Hop{describeHop(*selected.link, d.snapshot.Index().Node)}
	}
	if !selected.needsPath || d.omitPaths {
		return result, nil
	}
	reason, err := entry.reason.Get(ctx, func() (api.OwedReason, error) { return d.findNearestReason(ctx, entry.id, selected) })
	result.Change, result.Description, result.Hops = reason.Change, cmp.Or(reason.Description, result.Description), reason.Hops
	return result, err
}

// findNearestReason returns the nearest change of the selecting step with its path to the scenario id.
// Without a path, it returns the change that makes the result whole, if there is one.
func (d pendingDescriber) findNearestReason(ctx context.Context, id string, selected *selection) (reason api.OwedReason, err error) {
	result, err := d.loadImpact(ctx, selectionImpactKey{selected.pair, selected.suiteSeq})
	if err != nil {
		return reason, err
	}
	if whole := result.Scenarios.Whole; whole != nil {
		reason.Change = whole.Change
	}
	if _, isKnown := result.Lookup(graph.NamedNode(graph.Scenario, id)); !isKnown {
		return reason, nil
	}
	node, reasons, err := findReasons(ctx, d.snapshot, result, graph.NamedNode(graph.Scenario, id).String())
	if err != nil || len(reasons) == 0 {
		return reason, err
	}
	locator, err := loadLocator(ctx, d.snapshot, selected.pair)
	if err != nil {
		return reason, err
	}
	return result.describeReason(locator, node, reasons[0], nil), nil
}

// loadImpact returns the impact of a step with the suite of an earlier revision, which need not be its base.
func (d pendingDescriber) loadImpact(ctx context.Context, key selectionImpactKey) (_ *impactResult, err error) {
	if result := d.impacts[key]; result != nil {
		return result, nil
	}
	s := d.snapshot
	input := s.buildComparisonInput(key.pair)
	input.LoadSuite, input.LoadTree, input.Stored.EqualScenarioFiles = nil, nil, true // only paths are needed
	if input.Stored.LoadDelta, err = s.newStepDeltaLoader(ctx, key.pair); err != nil {
		return nil, err
	}
	if key.suiteSeq != 0 {
		input.LoadSuite = func(ctx context.Context) (*scenario.Suite, error) {
			scenarios, err := s.replica.suites.loadScenarios(ctx, s.Snapshot, key.suiteSeq)
			return &scenario.Suite{Scenarios: scenarios}, err
		}
	}
	result, err := comparison.New(input).Impact(ctx, delta.Strict)
	if err != nil {
		return nil, err
	}
	d.impacts[key] = &impactResult{Impact: result, pair: key.pair}
	return d.impacts[key], nil
}
