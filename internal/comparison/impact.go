package comparison

import (
	"context"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/diff"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/impact"
)

// Impact is the constructs that some changes reach, and the scenarios and artifacts that they owe.
type Impact struct {
	*impact.Result
	Comparison *Comparison
	Rules      delta.Rules
	// Changes are those that the result starts from. A what-if has none.
	Changes  []delta.Change
	IsWhatIf bool
	// HasScenarios is false if the Comparison has neither derived scenarios nor a suite.
	HasScenarios bool

	// isSingleChange is set by ImpactOfChange.
	isSingleChange bool
}

// Delta returns the delta of the Comparison under i.Rules. That of a what-if has no changes.
func (i *Impact) Delta() (*delta.Delta, error) {
	if i.IsWhatIf {
		revision := diff.IdentifyRevision(i.Comparison.After())
		return &delta.Delta{Before: revision, After: revision}, nil
	}
	return i.Comparison.Diff(i.Rules)
}

// CountESSScenarios returns the number of scenarios that ESS's selection owes for the same query: under
// i.Rules if those are ESS's, and otherwise under ESS's newest rule set.
func (i *Impact) CountESSScenarios(ctx context.Context) (int, error) {
	if i.Rules != delta.Strict {
		return len(i.Scenarios.Items), nil
	}
	rules, input := delta.RulesAt(delta.NewestVersion), impact.Input{Suite: i.Suite}
	switch {
	case i.IsWhatIf:
		constructs := sliceutil.Map(i.Causes, func(cause impact.Cause) model.Ref { return cause.Origin })
		input.Causes = impact.HypotheticalCauses(constructs, rules, i.Comparison.After())
	case i.isSingleChange:
		input.Causes = impact.CausesOf(i.Changes)
	default:
		changes, err := i.Comparison.Diff(rules)
		if err != nil {
			return 0, err
		}
		input.Causes = impact.CausesOf(changes.Changes)
	}
	var err error
	if input.Graph, err = i.Comparison.Graph(ctx); err != nil {
		return 0, err
	}
	return impact.CountESSScenarios(ctx, input)
}

// Impact returns the impact of all changes under rules. It includes the findings of the generated
// tree and the edited authored scenarios.
func (c *Comparison) Impact(ctx context.Context, rules delta.Rules) (*Impact, error) {
	changes, err := c.Diff(rules)
	if err != nil {
		return nil, err
	}
	input := impact.Input{AfterSuite: c.afterSuite}
	if input.Tree, err = c.input.LoadTree.load(ctx); err != nil {
		return nil, err
	}
	// Building the graph parses the scenario files in parallel with its other work, so it comes first.
	if _, err = c.Graph(ctx); err != nil {
		return nil, err
	}
	if input.EditedScenarios, err = c.findEditedScenarios(ctx); err != nil {
		return nil, err
	}
	return c.analyze(ctx, Impact{Rules: rules, Changes: changes.Changes}, input)
}

// ImpactOfChange returns the impact of one change of Diff(rules). The findings of the generated
// tree, the edited scenarios and the new scenarios of other changes are not effects of that change, and are omitted.
func (c *Comparison) ImpactOfChange(ctx context.Context, rules delta.Rules, change *delta.Change) (*Impact, error) {
	return c.analyze(ctx, Impact{Rules: rules, Changes: []delta.Change{*change}, isSingleChange: true}, impact.Input{IsSingleChange: true})
}

// WhatIf returns the impact of a hypothetical change to each named construct. See ResolveNodes for the names.
func (c *Comparison) WhatIf(ctx context.Context, rules delta.Rules, names ...string) (*Impact, error) {
	g, ids, err := c.ResolveNodes(ctx, names...)
	if err != nil {
		return nil, err
	}
	constructs := make([]model.Ref, len(ids))
	for i, id := range ids {
		node := g.Index.Node(id)
		if node.Class != graph.Construct {
			return nil, newError(ErrInvalidArgument, "`%s` is not a construct: a what-if starts from a construct", node)
		}
		constructs[i] = node.Ref
	}
	return c.analyze(ctx, Impact{IsWhatIf: true, Rules: rules}, impact.Input{Causes: impact.HypotheticalCauses(constructs, rules, c.After())})
}

// FindCauses is impact.FindCauses for changes between the revisions. Its calls share their lookups in the models.
func (c *Comparison) FindCauses(changes []delta.Change, rules delta.Rules) []impact.Cause {
	return impact.FindCausesWith(c.cache.finder, changes, rules)
}

// analyze adds the graph, the suite and the causes of result.Changes to input, and returns result
// with the outcome of impact.Analyze. Every impact query goes through it.
func (c *Comparison) analyze(ctx context.Context, result Impact, input impact.Input) (_ *Impact, err error) {
	if input.Graph, err = c.Graph(ctx); err != nil {
		return nil, err
	}
	if input.Suite, err = c.input.LoadSuite.load(ctx); err != nil {
		return nil, err
	}
	if !result.IsWhatIf {
		input.Causes = c.FindCauses(result.Changes, result.Rules)
	}
	if result.Result, err = impact.Analyze(ctx, input); err != nil {
		return nil, err
	}
	result.Comparison, result.HasScenarios = c, !c.skipScenarios || input.Suite != nil
	return &result, nil
}
