// Package compile turns the files of a specification into ESS's compiled model.
//
// A compilation has four steps:
//
//  1. Files and chunks that the previous compilation did not have are parsed in parallel (files.go, chunks.go).
//  2. Each declaration is indexed by the keys under which others look it up (index.go).
//  3. Each declaration is resolved, checked and encoded independently, in parallel (resolver.go). It
//     reads other declarations only through the index, so its result is reused until one changes.
//  4. The header is compiled from the keys outside the declarations (header.go).
package compile

import (
	"cmp"
	"slices"
	"sync"

	"ripple/internal/base/memo"
	"ripple/internal/base/parallel"
	"ripple/internal/ess/model"
	"ripple/internal/source"
)

// NewestFormat is the highest `ess/N` whose keys are all known. Under a newer header, unknown content
// is kept as residual content instead of being an error.
const NewestFormat = 40

// Compiler compiles revisions incrementally, reusing the results of the previous compilation.
// It is safe for concurrent use; compilations are serialized.
type Compiler struct {
	mu sync.Mutex
	// wholeFiles locates the errors of a revision that has chunks, whose positions are relative.
	wholeFiles       *Compiler
	parsesWholeFiles bool

	filesByPath map[string]*file
	fragments   []*file // the current files and their chunks
	units       []*unit // in model order
	table       memo.Table[*unit, headerContext, indexKey, indexEntry, *unitResult]
	generation  uint64 // the number of compilations so far
	previous    *model.Model
}

// New returns a compiler with an empty cache.
func New() *Compiler { return new(Compiler) }

// Compile returns the model of a specification's files, or of one file of compiled JSON.
// Its error is a diag.List of all independent errors.
func (c *Compiler) Compile(sources []source.File) (*model.Model, error) {
	if document, ok := detectCompiledJSON(sources); ok {
		return readCompiledModel(sources[0].Path, document)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	defer c.table.Sweep()

	files := c.loadFiles(sources)
	headerFile, context := findHeader(files)
	results := make([]*unitResult, len(c.units))
	parallel.For(len(results), 16, func(i int) {
		results[i] = c.resolveUnit(c.units[i], context, (*resolver).compileDeclaration)
	})
	// The header reads every file, so it is never reused: its key is new each time.
	header := c.resolveUnit(&unit{file: headerFile}, context, func(r *resolver) model.Declaration {
		return r.compileHeader(files, results)
	})
	results = append(results, header)
	if slices.ContainsFunc(results, func(res *unitResult) bool { return res.diagnostics != nil }) {
		if len(c.fragments) == len(files) {
			return nil, c.collectDiagnostics(results, sources)
		}
		c.wholeFiles = cmp.Or(c.wholeFiles, &Compiler{parsesWholeFiles: true})
		return c.wholeFiles.Compile(sources)
	}
	c.previous = assembleModel(results, context)
	return c.previous, nil
}

// resolveUnit returns the cached result for u, or runs build and records the index entries that it reads.
func (c *Compiler) resolveUnit(u *unit, context headerContext, build func(*resolver) model.Declaration) *unitResult {
	return c.table.Get(u, context, func(trace *memo.Trace[indexKey, indexEntry]) *unitResult {
		r := &resolver{headerContext: context, trace: trace, unit: u, unitResult: new(unitResult)}
		if value := build(r); value != nil && r.diagnostics == nil {
			r.encodeDeclaration(value, c.previous)
		}
		return r.unitResult
	})
}

// assembleModel builds the model from results, which are in model order with the header's result last.
func assembleModel(results []*unitResult, context headerContext) *model.Model {
	decls := make([]*model.Decl, 0, len(results))
	var unread []string
	for _, res := range results {
		if res.decl != nil {
			decls = append(decls, res.decl)
		}
		if res.extras != nil {
			unread = append(unread, res.extras.unreadLocations...)
		}
	}
	last := len(decls) - 1
	m := &model.Model{Header: decls[last], Decls: decls[:last:last]}
	if context.format > NewestFormat {
		m.Unestablished = []string{describeNewerHeader(context.format)}
		m.Notes = []string{describeNewerHeader(context.format) + ": " + describeResidual(unread)}
	}
	return m
}
