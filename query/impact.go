package query

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/comparison"
	"ripple/internal/ess/artifact"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
	"ripple/internal/impact"
)

// GeneratedTree maps the files of generated directories to their stamps. Its Merge method combines two.
type GeneratedTree = artifact.Tree

// ReadGenerated reads the stamps of a generated directory, or of the output directories under it.
func ReadGenerated(generated fs.FS) (GeneratedTree, error) { return artifact.ReadTree(generated) }

// ImpactOptions selects what an Impact covers. The zero value matches ESS's result without a suite.
type ImpactOptions struct {
	// Scenarios derives the scenario inventory of both revisions. With a suite, that only finds
	// the scenarios that are new.
	Scenarios bool
	// Suite must be of the before revision.
	Suite *Suite
	// ToSuite must be of the after revision. Its new and revised scenarios join NewScenarios. FormatIDs requires it.
	ToSuite *Suite
	// Generated is the before revision's committed generated directory, whose stamps are checked.
	Generated fs.FS
	// GeneratedTree contains the stamps of further generated directories, from ReadGenerated.
	GeneratedTree GeneratedTree
}

// applyTo returns a copy of c with the suite and the generated tree of o.
func (o ImpactOptions) applyTo(c *comparison.Comparison) (_ *comparison.Comparison, err error) {
	if !o.Scenarios && (o.ToSuite == nil || o.Suite != nil) {
		c = c.WithoutScenarios()
	}
	if o.ToSuite != nil {
		if c, err = c.WithAfterSuite(scenario.UnwrapSuite(o.ToSuite)); err != nil {
			return nil, err
		}
	}
	if o.Scenarios || o.Suite != nil {
		if c, err = c.WithSuite(scenario.UnwrapSuite(o.Suite)); err != nil {
			return nil, err
		}
	}
	tree := o.GeneratedTree
	if o.Generated != nil {
		if tree, err = artifact.ReadTree(o.Generated); err == nil {
			err = tree.Merge(o.GeneratedTree)
		}
		if err != nil {
			return nil, fmt.Errorf("reading the generated directory: %w", err)
		}
	}
	if tree != nil {
		c = c.WithTree(tree)
	}
	return c, nil
}

// Impact is what the changes between two revisions, or those of a what-if, reach and owe.
type Impact struct {
	// Delta has no changes in a what-if.
	Delta  *Delta
	Answer *ImpactAnswer
	// Dependents has the owners, and what is reached in other systems. It is empty unless the result comes from a store.
	Dependents DependentReport

	impact  *comparison.Impact
	locator comparison.Locator
	// scenarioNotes are the warnings about the authored scenario files.
	scenarioNotes []string
}

// Impact finds what the diff's changes reach and owe.
func (d *Diff) Impact(ctx context.Context, options ImpactOptions) (*Impact, error) {
	return d.Pair.computeImpact(ctx, d.comparison, d.Delta.Rules, options)
}

// CountESSScenarios returns the number of scenarios that ESS's newest rule set selects for the same query.
// Under a rule set of ESS, it is the number that the result owes.
func (i *Impact) CountESSScenarios(ctx context.Context) (int, error) {
	return i.impact.CountESSScenarios(ctx)
}

// computeImpact returns the impact of all changes of c, which compares the revisions of p.
func (p *Pair) computeImpact(ctx context.Context, c *comparison.Comparison, rules Rules, options ImpactOptions) (*Impact, error) {
	c, err := options.applyTo(c)
	if err != nil {
		return nil, err
	}
	result, err := c.Impact(ctx, rules)
	if err != nil {
		return nil, err
	}
	return p.newImpact(ctx, result)
}

// newImpact converts result, which is about the revisions of p.
func (p *Pair) newImpact(ctx context.Context, result *comparison.Impact) (*Impact, error) {
	changes, err := result.Delta()
	if err != nil {
		return nil, err
	}
	authored, err := result.Comparison.ResolveAuthored(ctx)
	if err != nil {
		return nil, err
	}
	locator, err := result.Comparison.LoadLocator(ctx)
	if err != nil {
		return nil, err
	}
	return &Impact{
		Delta: newDelta(changes), Answer: newImpactAnswer(result.Result), impact: result, locator: locator,
		scenarioNotes: append(p.Before.formatWarnings(authored.BeforeWarnings), p.After.formatWarnings(authored.AfterWarnings)...),
	}, nil
}

// ImpactAnswer lists the constructs that are reached, and the scenarios and artifacts that are owed.
type ImpactAnswer struct {
	// Suite is the source of the scenarios, or nil if they are derived.
	Suite                *Suite
	Constructs           ImpactItems
	Scenarios, Artifacts ImpactOwed
	// NewScenarios are new or revised in the after revision, and need a first run.
	NewScenarios ImpactItems
	// Unfollowed are the committed generated files that belong to no artifact.
	Unfollowed ImpactItems
	// AbsentKinds are the generator kinds that the generated tree has no file of. They were not checked.
	AbsentKinds []string
}

// ImpactOwed is the owed scenarios or the owed artifacts.
type ImpactOwed struct {
	// Whole, if set, is the reason why everything is owed. Items then lists everything.
	Whole fmt.Stringer
	// Total counts the owed and the other scenarios or artifacts.
	Total int
	Items ImpactItems
}

// ImpactItem is a construct that is reached, or a scenario or artifact that is owed.
type ImpactItem struct {
	Node ImpactNode
	// Distance is the number of edges from the nearest change, or -1 if no path leads to the item.
	Distance int
	// Finding, if set, is what the check of the generated tree found for an artifact.
	Finding fmt.Stringer

	item *impact.Item
}

// ImpactItems is a list in no particular order.
type ImpactItems []ImpactItem

// ImpactNode is a construct, scenario or artifact.
type ImpactNode struct{ node graph.Node }

// Kind returns a construct kind, "scenario" or "artifact".
func (n ImpactNode) Kind() string { return n.node.Kind() }

// Name returns the name of a construct, the id of a scenario or the path of an artifact.
func (n ImpactNode) Name() string { return n.node.Name() }

// String returns the kind and the name.
func (n ImpactNode) String() string { return n.node.String() }

// Ranked returns the items with the most directly affected first.
func (items ImpactItems) Ranked() ImpactItems { return newImpactItems(items.unwrap().Ranked()) }

// Ordered returns the items in ESS's order.
func (items ImpactItems) Ordered() ImpactItems { return newImpactItems(items.unwrap().Ordered()) }

func (items ImpactItems) unwrap() impact.Items {
	return sliceutil.MapPointers(items, func(item *ImpactItem) impact.Item { return *item.item })
}

func newImpactItems(items impact.Items) ImpactItems {
	return sliceutil.MapPointers(items, func(item *impact.Item) ImpactItem {
		converted := ImpactItem{Node: ImpactNode{item.Node}, Distance: item.Distance, item: item}
		if item.Finding != nil {
			converted.Finding = item.Finding
		}
		return converted
	})
}

func newImpactOwed(owed impact.Owed) ImpactOwed {
	converted := ImpactOwed{Total: owed.Total, Items: newImpactItems(owed.Items)}
	if owed.Whole != nil {
		converted.Whole = owed.Whole
	}
	return converted
}

func newImpactAnswer(r *impact.Result) *ImpactAnswer {
	suite, _ := scenario.WrapSuite(r.Suite, nil)
	return &ImpactAnswer{
		Suite: suite, Constructs: newImpactItems(r.Constructs), Scenarios: newImpactOwed(r.Scenarios), Artifacts: newImpactOwed(r.Artifacts),
		NewScenarios: newImpactItems(r.NewScenarios), Unfollowed: newImpactItems(r.Unfollowed), AbsentKinds: slices.Clone(r.AbsentKinds),
	}
}
