package impact_test

import (
	"context"
	"maps"
	"slices"
	"testing"
	"testing/fstest"

	"ripple/internal/analysis"
	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/diff"
	"ripple/internal/impact"
	"ripple/internal/source"
)

// specFiles is a specification that a test can edit.
type specFiles fstest.MapFS

func readSpecFiles(dir string) specFiles {
	files := specFiles{}
	for _, file := range testutil.ValueOrPanic(source.Read(dir)) {
		files[file.Path] = &fstest.MapFile{Data: file.Data}
	}
	return files
}

func (f specFiles) replaceFiles(replaced map[string]string) specFiles {
	edited := maps.Clone(f)
	for path, text := range replaced {
		edited[path] = &fstest.MapFile{Data: []byte(text)}
	}
	return edited
}

func (f specFiles) analyze(analyzer *analysis.Analyzer) (*analysis.Revision, error) {
	var files []source.File
	for _, path := range slices.Sorted(maps.Keys(f)) {
		files = append(files, source.NewFile(path, f[path].Data))
	}
	return analyzer.Analyze(context.Background(), files)
}

func buildInput(t *testing.T, before, after *analysis.Revision, rules delta.Rules) impact.Input {
	t.Helper()
	changes, err := diff.Compare(before.Model, after.Model, rules)
	if err != nil {
		t.Fatal(err)
	}
	return impact.Input{Graph: testutil.ValueOrPanic(analysis.BuildGraph(t.Context(), before.Model, after.Model, func() (analysis.Authored, error) { return analysis.Authored{}, nil })), Causes: impact.FindCauses(changes.Changes, rules, before.Model, after.Model)}
}

func indexByName(items impact.Items) map[string]impact.Item {
	named := make(map[string]impact.Item, len(items))
	for _, item := range items {
		named[item.Node.Name()] = item
	}
	return named
}
