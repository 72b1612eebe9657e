package query

import (
	"context"
	"io"

	"ripple/internal/comparison"
	"ripple/internal/reader"
	"ripple/internal/report"
)

// Explorer queries the graph of one revision. A node is named by its kind and name
// ("type a.b.Money"), by its name, or by enough of its name's last segments to be unique.
type Explorer struct {
	// pair and comparison have the revision as both before and after.
	pair       *Pair
	comparison *comparison.Comparison
	rules      Rules
	// stored is nil unless the revision comes from a store.
	stored *reader.Pair
}

// Explore returns the Explorer of a compiled specification. Its first query builds the graph.
func (s *Spec) Explore() (*Explorer, error) {
	pair := &Pair{Before: s, After: s}
	return &Explorer{pair, comparison.New(pair.buildInput()), RulesStrict, nil}, nil
}

// WithRules returns a copy of e whose WhatIf selects scenarios under rules. The default is RulesStrict.
func (e *Explorer) WithRules(rules Rules) *Explorer {
	return &Explorer{e.pair, e.comparison, rules, e.stored}
}

// WhatIf finds what a change to the constructs would reach and owe.
func (e *Explorer) WhatIf(ctx context.Context, constructs ...string) (*Impact, error) {
	result, err := e.comparison.WhatIf(ctx, e.rules, constructs...)
	if err != nil {
		return nil, err
	}
	converted, err := e.pair.newImpact(ctx, result)
	if err == nil && e.stored != nil {
		converted.Dependents, err = e.stored.LoadDependents(ctx, result)
	}
	return converted, err
}

// RestsOn finds the transitive dependencies of some constructs, scenarios or artifacts, nearest first.
func (e *Explorer) RestsOn(ctx context.Context, nodes ...string) (*Paths, error) {
	dependencies, err := e.comparison.FindDependencies(ctx, nodes...)
	if err != nil {
		return nil, err
	}
	return e.newPaths(ctx, report.NewDependenciesTrace(dependencies))
}

// Path finds a shortest path by which a change to from reaches to, or else one in the opposite direction.
func (e *Explorer) Path(ctx context.Context, from, to string) (*Paths, error) {
	path, err := e.comparison.FindPath(ctx, from, to)
	if err != nil {
		return nil, err
	}
	return e.newPaths(ctx, report.NewPathTrace(path))
}

// Cycles finds the sets of constructs that all depend on one another, each with one shortest cycle.
func (e *Explorer) Cycles(ctx context.Context) (*Paths, error) {
	cycles, err := e.comparison.FindCycles(ctx)
	if err != nil {
		return nil, err
	}
	return e.newPaths(ctx, report.NewCyclesTrace(cycles))
}

// Paths is the result of RestsOn, Path or Cycles: lists of edges.
type Paths struct{ trace report.Trace }

func (e *Explorer) newPaths(ctx context.Context, trace report.Trace) (_ *Paths, err error) {
	trace.Locator, err = e.comparison.LoadLocator(ctx)
	return &Paths{trace}, err
}

// Write writes the edges as sentences, or under either JSON format as ripple-trace/1.
func (p *Paths) Write(w io.Writer, format Format) error {
	write := report.FindFormat(string(format)).WriteTrace
	if write == nil {
		return newFormatError(format, PathsFormats())
	}
	return write(&p.trace, w)
}
