package analysis

import (
	"context"

	"ripple/internal/ess/compile"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/source"
)

// Analyzer analyzes successive revisions, reusing the results for unchanged declarations. It is not
// safe for concurrent use.
type Analyzer struct {
	compiler *compile.Compiler
	deriver  *scenario.Deriver
	parser   scenario.AuthoredParser
}

// New returns an Analyzer with empty caches.
func New() *Analyzer { return &Analyzer{compiler: compile.New(), deriver: scenario.NewDeriver()} }

// Compile compiles the specification among files, which source.JoinFiles may have combined with
// scenario files. It derives no scenarios. An error contains the compiler's diagnostics.
func (a *Analyzer) Compile(files []source.File) (*model.Model, error) {
	specification, _ := source.SplitFiles(files)
	return a.compiler.Compile(specification)
}

// Analyze is Compile followed by Derive.
func (a *Analyzer) Analyze(ctx context.Context, files []source.File) (*Revision, error) {
	m, err := a.Compile(files)
	if err != nil {
		return nil, err
	}
	return a.Derive(ctx, m, files)
}

// Derive adds to m its scenario inventory, with the authored scenarios among files.
// The error is a [*scenario.LimitError] or that of ctx.
func (a *Analyzer) Derive(ctx context.Context, m *model.Model, files []source.File) (*Revision, error) {
	inventory, err := a.deriver.Derive(ctx, m)
	if err != nil {
		return nil, err
	}
	_, scenarioFiles := source.SplitFiles(files)
	authored, warnings := scenario.ResolveAuthored(m, a.parser.Parse(scenarioFiles))
	inventory = inventory.AddAuthored(authored)
	return &Revision{Model: m, Scenarios: inventory.Groups, Sets: inventory.Sets, Warnings: warnings}, nil
}
