package comparison

import (
	"cmp"
	"context"

	"ripple/internal/base/diag"
	"ripple/internal/base/memo"
	"ripple/internal/base/parallel"
	"ripple/internal/ess/scenario"
	"ripple/internal/source"
)

// ScenarioFiles reads and parses the authored scenario files of two revisions, once. It is safe for concurrent use.
type ScenarioFiles struct {
	loaders [2]Loader[source.Scenarios]
	parsed  memo.Lazy[[2]parsedFiles]
}

// parsedFiles is the scenario files of one revision, with the warnings from reading them.
type parsedFiles struct {
	scenarios []*scenario.Authored
	warnings  diag.List
}

// NewScenarioFiles returns the files that loadBefore and loadAfter read. It calls them on first use, in parallel.
func NewScenarioFiles(loadBefore, loadAfter Loader[source.Scenarios]) *ScenarioFiles {
	return &ScenarioFiles{loaders: [...]Loader[source.Scenarios]{loadBefore, loadAfter}}
}

// Prefetch parses the files in the background, which needs no model.
func (f *ScenarioFiles) Prefetch(ctx context.Context) {
	parse := parallel.RecoverPanics(func() error {
		_, err := f.parse(ctx)
		return err
	})
	go func() { _ = parse() }() // a failure is not cached, so the query that needs the files reports it
}

// parse returns the files of the before and the after revision. It parses a common file once.
func (f *ScenarioFiles) parse(ctx context.Context) ([2]parsedFiles, error) {
	return f.parsed.Get(ctx, func() (parsed [2]parsedFiles, _ error) {
		var listed [2]source.Scenarios
		var errs [2]error
		parallel.For(len(listed), 1, func(i int) { listed[i], errs[i] = f.loaders[i].load(ctx) })
		if err := cmp.Or(errs[:]...); err != nil {
			return parsed, err
		}
		var parser scenario.AuthoredParser
		for i := range listed {
			parsed[i] = parsedFiles{parser.Parse(listed[i].Files), listed[i].Warnings}
		}
		return parsed, nil
	})
}
