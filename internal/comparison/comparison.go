// Package comparison implements each query about two revisions once: diff, impact, what-if,
// dependencies, path, cycles and source locations. The revisions come from files or from a store
// snapshot, and may be the same.
package comparison

import (
	"cmp"
	"context"
	"sync"

	"ripple/internal/analysis"
	"ripple/internal/base/memo"
	"ripple/internal/delta"
	"ripple/internal/ess/affected"
	"ripple/internal/ess/artifact"
	"ripple/internal/ess/diff"
	"ripple/internal/ess/locate"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
	"ripple/internal/impact"
	"ripple/internal/project"
	"ripple/internal/source"
)

// Loader reads a value when a query needs it. A nil Loader yields the zero value.
type Loader[T any] func(context.Context) (T, error)

// NewLoader returns a Loader of a value that is already in memory.
func NewLoader[T any](value T) Loader[T] {
	return func(context.Context) (T, error) { return value, nil }
}

func (l Loader[T]) load(ctx context.Context) (value T, err error) {
	if l == nil {
		return value, nil
	}
	return l(ctx)
}

// Revision is a compiled revision with access to its files.
type Revision struct {
	Model *model.Model
	// LoadSource returns the specification files, for source locations.
	LoadSource Loader[*locate.Revision]
	// LoadScenarioFiles returns the authored scenario files.
	LoadScenarioFiles Loader[source.Scenarios]
}

// Input is what a Comparison is built from. Only the two models are required.
type Input struct {
	Before, After Revision
	// ScenarioFiles, if set, replaces the LoadScenarioFiles of both revisions. It may be prefetched.
	ScenarioFiles *ScenarioFiles
	// Policy adjusts the verdicts of the strict rules. It may be nil.
	Policy *project.Policy
	// LoadSuite returns the before revision's admitted suite, or nil.
	LoadSuite Loader[*scenario.Suite]
	// LoadTree returns the check of the before revision's generated tree, or nil.
	LoadTree Loader[*artifact.CheckResult]
	// Stored is nil if the revisions come from files.
	Stored *Stored
}

// Stored is what a store snapshot already has about two revisions. They belong to one history, so
// their system names may differ.
type Stored struct {
	// Graph includes the derived and authored scenarios.
	Graph impact.Graph
	// Differ, if set, is shared with other comparisons of the system.
	Differ *diff.Differ
	// LoadDelta, if set, returns the stored delta under a rule set, or nil if there is none.
	LoadDelta func(delta.Rules) (*delta.Delta, error)
	// EqualScenarioFiles is set if the hashes of the scenario files are equal, so Impact need not read them.
	EqualScenarioFiles bool
}

// Comparison is two revisions with their graph. It is immutable and safe for concurrent use.
// Its results are shared: callers must not modify them.
type Comparison struct {
	input Input
	// skipScenarios is set by WithoutScenarios.
	skipScenarios bool
	// afterSuite is set by WithAfterSuite.
	afterSuite *scenario.Suite
	cache      *cache
}

// cache contains the results that depend only on the two revisions, so copies of a Comparison share it.
type cache struct {
	differ            *diff.Differ
	deltas            []func() (*delta.Delta, error) // by rule set
	authored          memo.Lazy[*Authored]
	graph, modelGraph memo.Lazy[impact.Graph] // with and without scenarios
	finder            *affected.Finder
}

// New returns the Comparison of input.Before and input.After. It computes nothing yet.
func New(input Input) *Comparison {
	input.ScenarioFiles = cmp.Or(input.ScenarioFiles, NewScenarioFiles(input.Before.LoadScenarioFiles, input.After.LoadScenarioFiles))
	c := &Comparison{input: input, cache: &cache{differ: diff.New(), finder: affected.NewFinder(input.Before.Model, input.After.Model)}}
	if input.Stored != nil {
		c.cache.differ = cmp.Or(input.Stored.Differ, c.cache.differ)
	}
	for _, rules := range delta.AllRules() {
		c.cache.deltas = append(c.cache.deltas, sync.OnceValues(func() (*delta.Delta, error) { return c.computeDelta(rules) }))
	}
	return c
}

// Before returns the model of the before revision.
func (c *Comparison) Before() *model.Model { return c.input.Before.Model }

// After returns the model of the after revision.
func (c *Comparison) After() *model.Model { return c.input.After.Model }

// WithSuite returns a copy of c whose scenarios are those of suite, or the derived ones if suite is nil.
// The error is a *scenario.SuiteError if suite is not of the before revision.
func (c *Comparison) WithSuite(suite *scenario.Suite) (_ *Comparison, err error) {
	if suite != nil {
		if suite, err = suite.Admit(c.Before(), c.After()); err != nil {
			return nil, err
		}
	}
	clone := *c
	clone.input.LoadSuite = NewLoader(suite)
	return &clone, nil
}

// WithAfterSuite returns a copy of c whose Impact also lists the new and revised scenarios of suite.
// The error is a *scenario.SuiteError if suite is not of the after revision.
func (c *Comparison) WithAfterSuite(suite *scenario.Suite) (_ *Comparison, err error) {
	clone := *c
	if clone.afterSuite, err = suite.AdmitAfter(c.Before(), c.After()); err != nil {
		return nil, err
	}
	return &clone, nil
}

// WithTree returns a copy of c that checks tree, the generated files of the before revision.
func (c *Comparison) WithTree(tree artifact.Tree) *Comparison {
	clone := *c
	clone.input.LoadTree = NewLoader(tree.Check(c.Before(), graph.NewSlicer(c.Before()).Slice))
	return &clone
}

// WithoutScenarios returns a copy of c that neither derives scenarios nor reads scenario files.
// A stored graph already has its scenarios, and keeps them.
func (c *Comparison) WithoutScenarios() *Comparison {
	clone := *c
	clone.skipScenarios = c.input.Stored == nil
	return &clone
}

// Graph returns the dependency graph between the revisions. For files it is built on first use.
func (c *Comparison) Graph(ctx context.Context) (impact.Graph, error) {
	switch {
	case c.input.Stored != nil:
		return c.input.Stored.Graph, nil
	case c.skipScenarios:
		return c.cache.modelGraph.Get(ctx, func() (impact.Graph, error) { return analysis.BuildGraph(ctx, c.Before(), c.After(), nil) })
	}
	return c.cache.graph.Get(ctx, func() (impact.Graph, error) {
		return analysis.BuildGraph(ctx, c.Before(), c.After(), func() (analysis.Authored, error) {
			authored, err := c.ResolveAuthored(ctx)
			if err != nil {
				return analysis.Authored{}, err
			}
			return authored.inventories, nil
		})
	})
}
