package artifact_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/artifact"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/model"
	"ripple/internal/source"
)

// loadSurf returns surf's model and ESS's output for it, which has the layout KIND/KIND/FILE.
func loadSurf(t *testing.T) (*model.Model, fstest.MapFS) {
	t.Helper()
	specification := os.DirFS(filepath.Join(testutil.CloneAdopter(t, "surf"), "spec"))
	generated := os.DirFS(testutil.ExtractTar(t, testutil.ReadAdopterFile(t, "surf-generated.tar.gz")))
	return testutil.ValueOrPanic(compile.New().Compile(testutil.ValueOrPanic(source.Discover(specification)))), readFiles(generated)
}

func TestReadTree_Layouts(t *testing.T) {
	m, generated := loadSurf(t)
	for name, getDirectory := range map[string]func(kind string) string{
		"one output directory":         func(kind string) string { return kind },
		"an output directory per kind": func(kind string) string { return kind + "/" + kind },
		"nested output directories":    func(kind string) string { return "contracts/out-" + kind + "/" + kind },
		"renamed kind directories":     strings.ToUpper,
	} {
		files := fstest.MapFS{".ess-output/state.json": {}, "docs/.ess-output/state.json": {}, ".ess-output-init-1/state.json": {}}
		for path, file := range generated {
			segments := strings.SplitN(path, "/", 3)
			files[getDirectory(segments[0])+"/"+segments[2]] = file
		}
		if checked, owed := checkTree(m, files); len(owed) > 0 || !cmp.Equal(checked.AbsentKinds, []string{"site"}) {
			t.Errorf("%s: findings %v, absent kinds %v", name, owed, checked.AbsentKinds)
		}
	}
}

func TestTreeMerge_KindDirectories(t *testing.T) {
	_, generated := loadSurf(t)
	merged := artifact.Tree{}
	for _, directory := range []string{"docs", "schema/schema", "openapi/openapi", "asyncapi/asyncapi", "docs/docs"} {
		if err := merged.Merge(testutil.ValueOrPanic(artifact.ReadTree(testutil.ValueOrPanic(fs.Sub(generated, directory))))); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(testutil.ValueOrPanic(artifact.ReadTree(generated)), merged); diff != "" {
		t.Error(diff)
	}
	if err := merged.Merge(artifact.Tree{"docs/index.md": ""}); err == nil || !strings.Contains(err.Error(), "docs/index.md") {
		t.Errorf("conflicting stamps: got %v", err)
	}
}

func TestTreeCheck_Findings(t *testing.T) {
	m, generated := loadSurf(t)
	createPlan := func(digest model.Hash) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(`{"provenance": {"system": "surf", "specification_version": "v1", "contract_digest": "` + digest.String() + `"}}`)}
	}
	plan, stalePlan := createPlan(artifact.ContractDigest(m)), createPlan(model.Hash{})
	document := &fstest.MapFile{Data: []byte(`{"format": "ess-docs/1", "pages": [{"id": "index", "provenance": ` + string(plan.Data) + `}]}`)}
	type obligations = map[string]artifact.Obligation
	for name, c := range map[string]struct {
		edits    fstest.MapFS // nil deletes a file
		expected obligations
	}{
		"deleted file":       {fstest.MapFS{"openapi/openapi/net.yaml": nil}, obligations{"openapi/net.yaml": artifact.Missing}},
		"file without stamp": {fstest.MapFS{"openapi/openapi/net.yaml": {}}, obligations{"openapi/net.yaml": artifact.Unreadable}},
		"stale stamp":        {fstest.MapFS{"docs/docs/index.md": generated["docs/docs/domains/surf-net.md"]}, obligations{"docs/index.md": artifact.ContractMismatch}},
		"handwritten file":   {fstest.MapFS{"site/README.md": {}}, obligations{"site/README.md": artifact.Unfollowed}},
		"handwritten index":  {fstest.MapFS{"docs/index.md": {}}, obligations{"./docs/index.md": artifact.Unfollowed}},
		"second copy":        {fstest.MapFS{"old/a/docs/index.md": generated["docs/docs/index.md"]}, obligations{"old/a/docs/index.md": artifact.Unfollowed}},
		"current workspace":  {fstest.MapFS{"rust/plan.json": plan, "rust/crates/a/lib.rs": {}}, obligations{}},
		"stale workspace":    {fstest.MapFS{"go/surf/plan.json": stalePlan, "go/surf/go.mod": {}}, obligations{"go/surf": artifact.ContractMismatch}},
		"workspace at root":  {fstest.MapFS{"plan.json": stalePlan, "crates/a/lib.rs": {}}, obligations{".": artifact.ContractMismatch}},
		"unreadable docs-ir": {fstest.MapFS{"docs-ir/docs-ir/document.json": {}}, obligations{"docs-ir/document.json": artifact.Unreadable}},
		"current docs-ir":    {fstest.MapFS{"ir/docs-ir/document.json": document}, obligations{}},
	} {
		files := maps.Clone(generated)
		maps.Copy(files, c.edits)
		maps.DeleteFunc(files, func(_ string, file *fstest.MapFile) bool { return file == nil })
		if _, owed := checkTree(m, files); !cmp.Equal(c.expected, owed) {
			t.Errorf("%s: %s", name, cmp.Diff(c.expected, owed))
		}
	}
}

func TestTreeCheck_NoGeneratedFileOwesEveryProjection(t *testing.T) {
	m := testutil.ReadPublishedModel(t, "billing")
	checked, owed := checkTree(m, fstest.MapFS{"docs/README.md": {}})
	for _, a := range artifact.Inventory(m) {
		if a.Kind == artifact.Projection && owed[a.Path] != artifact.Missing {
			t.Errorf("%s: got %q, expected missing", a.Path, owed[a.Path])
		}
	}
	if len(checked.AbsentKinds) > 0 {
		t.Errorf("absent kinds: %v", checked.AbsentKinds)
	}
}
