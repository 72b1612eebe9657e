package impact

import (
	"cmp"
	"context"
	"slices"

	"ripple/internal/base/parallel"
	"ripple/internal/ess/artifact"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
)

// Input is the argument of Analyze.
type Input struct {
	Graph
	// Causes come from FindCauses or HypotheticalCauses.
	Causes []Cause
	// Suite, if set, replaces the derived scenarios. It comes from Suite.Admit.
	Suite *scenario.Suite
	// AfterSuite, if set, is the after revision's suite, whose new and revised scenarios are listed. It comes from Suite.AdmitAfter.
	AfterSuite *scenario.Suite
	// Tree, if set, is the check of a committed tree against the before revision.
	Tree *artifact.CheckResult
	// EditedScenarios are the ids of the authored scenarios whose content differs between the revisions.
	EditedScenarios []string
	// IsSingleChange is set if Causes has exactly one change of a comparison. The new scenarios of the others are then omitted.
	IsSingleChange bool
}

// Analyze finds the reached constructs and the owed scenarios and artifacts, in one walk from all
// origins. Result.Explain computes the paths on demand.
func Analyze(ctx context.Context, in Input) (*Result, error) {
	a, scenarios, artifacts := newResult(in)
	var changedChecks []graph.Link
	var group parallel.Group
	group.Go(func() (err error) {
		changedChecks, err = a.findChangedChecks(ctx, in.IsSingleChange)
		return err
	})
	reached, behavioral, err := a.reachCauses(ctx)
	if err := cmp.Or(err, group.Wait()); err != nil {
		return nil, err
	}
	flags := a.newReachTable(behavioral)
	a.Constructs = flags.listItems(reached.Constructs, nil)
	a.Scenarios.Items = flags.listItems(reached.Scenarios, reached.SetScenarios)
	a.Artifacts.Items = flags.listItems(reached.Artifacts, reached.SetArtifacts)
	flags.completeOwed(&a.Scenarios, scenarios)
	flags.completeOwed(&a.Artifacts, artifacts)
	if in.Tree != nil && a.Artifacts.Whole == nil {
		a.addTreeFindings(in.Tree.Findings)
	}
	a.addEditedScenarios(in.EditedScenarios)
	a.addRevisedScenarios(changedChecks)
	if in.AfterSuite != nil {
		err = a.addAfterSuiteScenarios(ctx, in, scenarios)
	}
	if err != nil {
		return nil, err
	}
	return a, nil
}

// CountESSScenarios returns the number of scenarios that Analyze owes for in, whose causes are under ESS's selection.
// It does not walk to artifacts, and reads only the causes, the graph and the suite of in.
func CountESSScenarios(ctx context.Context, in Input) (int, error) {
	a, inventory, _ := newResult(in)
	if a.Scenarios.Whole != nil {
		return len(inventory), nil
	}
	reached, err := a.graph.reachWithWalk(ctx, a.Causes, graph.ScenarioWalk)
	return len(keepNearestHits(append(reached.Scenarios, reached.SetScenarios...))), err
}

// newResult returns a Result that has the causes, whole reasons and overlays of in, and the inventories of that Result.
func newResult(in Input) (a *Result, scenarios, artifacts []graph.ID) {
	a = &Result{Causes: slices.Clone(in.Causes), Suite: in.Suite, AfterSuite: in.AfterSuite, graph: in.Graph, nodes: in.Index.Nodes()}
	a.extra.first = graph.ID(len(a.nodes))
	for i := range a.Causes {
		a.Causes[i].index = i
	}
	a.Scenarios.Whole, a.Artifacts.Whole = FindWholeReasons(a.Causes)
	scenarios, artifacts = a.listInventories()
	if in.Suite != nil {
		scenarios = a.overlaySuite(in.Suite)
	}
	if in.Tree != nil {
		artifacts = a.overlayTree(artifacts, in.Tree)
	}
	return a, scenarios, artifacts
}

// reachCauses returns the nodes that all causes reach, and those that the non-documentation causes reach.
// Each cause is walked once, and the two results are merged.
func (a *Result) reachCauses(ctx context.Context) (all, behavioral graph.Reached, err error) {
	var behavioralCauses, documentation []Cause
	for _, cause := range a.Causes {
		if cause.Documentation {
			documentation = append(documentation, cause)
		} else {
			behavioralCauses = append(behavioralCauses, cause)
		}
	}
	reached, err := a.graph.Reach(ctx, behavioralCauses)
	if behavioral, a.admissions = reached.Reached, reached.admissions; err != nil || len(documentation) == 0 {
		return behavioral, behavioral, err
	}
	reached, err = a.graph.Reach(ctx, documentation)
	all = reached.Reached
	return graph.Reached{
		Constructs:   keepNearestHits(append(all.Constructs, behavioral.Constructs...)),
		Scenarios:    keepNearestHits(append(all.Scenarios, behavioral.Scenarios...)),
		SetScenarios: keepNearestHits(append(all.SetScenarios, behavioral.SetScenarios...)),
		Artifacts:    keepNearestHits(append(all.Artifacts, behavioral.Artifacts...)),
		SetArtifacts: keepNearestHits(append(all.SetArtifacts, behavioral.SetArtifacts...)),
	}, behavioral, err
}

// listInventories returns the scenarios of the before revision and the artifacts of both revisions.
// It adds the scenarios that only the after revision has to NewScenarios.
func (a *Result) listInventories() (scenarios, artifacts []graph.ID) {
	for index, revisions := range a.graph.Presence {
		if revisions == 0 {
			continue
		}
		switch id, node := graph.ID(index), &a.nodes[index]; {
		case node.Class == graph.Artifact:
			artifacts = append(artifacts, id)
		case node.Class == graph.Scenario && revisions == graph.After:
			a.NewScenarios = append(a.NewScenarios, Item{ID: id, Node: *node, Distance: Unreached, Label: New})
		case node.Class == graph.Scenario:
			scenarios = append(scenarios, id)
		}
	}
	return scenarios, artifacts
}

// reachTable records, by ID, how each node was reached.
type reachTable struct {
	result *Result
	flags  []uint8
}

const (
	flagListed = 1 << iota
	flagDirect // reached by a non-documentation cause
	flagShared // reached by such a cause through a shared set
)

func (a *Result) newReachTable(behavioral graph.Reached) reachTable {
	t := reachTable{a, make([]uint8, len(a.nodes)+len(a.extra.index.Nodes()))}
	setFlag := func(flag uint8, lists ...[]graph.Hit) {
		for _, hits := range lists {
			for _, hit := range hits {
				t.flags[hit.ID] |= flag
			}
		}
	}
	setFlag(flagDirect, behavioral.Constructs, behavioral.Scenarios, behavioral.Artifacts)
	setFlag(flagShared, behavioral.SetScenarios, behavioral.SetArtifacts)
	return t
}

// listItems converts hits to labeled items, skipping nodes that are already listed.
func (t reachTable) listItems(direct, shared []graph.Hit) Items {
	items := make(Items, 0, max(len(direct), len(shared)))
	for list, hits := range [...][]graph.Hit{direct, shared} {
		for _, hit := range hits {
			item := Item{ID: hit.ID, Node: t.result.Node(hit.ID), Distance: int(hit.Distance), Shared: list == 1}
			switch flags := t.flags[hit.ID]; {
			case flags&flagListed != 0:
				continue
			case flags == flagShared:
				item.Label = selectSharedSetLabel(item.Node.Class)
			case flags == 0:
				item.Label = DocumentationOnly
			}
			t.flags[hit.ID] |= flagListed
			items = append(items, item)
		}
	}
	return items
}

// completeOwed sets owed.Total and, if the result is whole, appends the unreached members of inventory.
func (t reachTable) completeOwed(owed *Owed, inventory []graph.ID) {
	owed.Total = len(inventory)
	if owed.Whole == nil {
		return
	}
	owed.Items = slices.Grow(owed.Items, max(0, len(inventory)-len(owed.Items)))
	for _, id := range inventory {
		if t.flags[id]&flagListed == 0 {
			owed.Items = append(owed.Items, Item{ID: id, Node: t.result.Node(id), Distance: Unreached, Label: OwedWhole})
		}
	}
}

// Churn counts the reached constructs by distance: 0, 1 and more.
type Churn struct {
	Changed, Direct, Transitive int
	Components                  int
	// Grants is the number of changes that add or remove a grant.
	Grants int
}

// Churn returns the counts of the result's constructs.
func (a *Result) Churn() Churn {
	var churn Churn
	classes := [...]*int{&churn.Changed, &churn.Direct, &churn.Transitive}
	for i := range a.Constructs {
		*classes[min(a.Constructs[i].Distance, len(classes)-1)]++
		if a.Constructs[i].Node.Ref.Kind == model.KindComponent {
			churn.Components++
		}
	}
	for _, cause := range a.Causes {
		if cause.Change != nil && (cause.Change.Kind.Name == "grant-added" || cause.Change.Kind.Name == "grant-removed") {
			churn.Grants++
		}
	}
	return churn
}
