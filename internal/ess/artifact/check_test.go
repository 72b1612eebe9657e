package artifact_test

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/artifact"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/source"
)

func readBillingTree(t *testing.T) fstest.MapFS {
	t.Helper()
	return readFiles(os.DirFS(testutil.SharedPath(t, "ess", "vectors", "generated", "billing")))
}

func readFiles(root fs.FS) fstest.MapFS {
	files := fstest.MapFS{}
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = &fstest.MapFile{Data: testutil.ValueOrPanic(fs.ReadFile(root, path))}
		}
		return err
	})
	return testutil.ValueOrPanic(files, err)
}

func checkTree(m *model.Model, files fs.FS) (*artifact.CheckResult, map[string]artifact.Obligation) {
	checked, owed := testutil.ValueOrPanic(artifact.ReadTree(files)).Check(m, graph.NewSlicer(m).Slice), map[string]artifact.Obligation{}
	for _, f := range checked.Findings {
		owed[f.Artifact.Path] = f.Obligation
	}
	return checked, owed
}

// listObsoleteObligations returns the table in the vector's README.
func listObsoleteObligations(m *model.Model, files fstest.MapFS) map[string]artifact.Obligation {
	expected := map[string]artifact.Obligation{}
	for _, a := range artifact.Inventory(m) {
		if a.Kind == artifact.Projection && !strings.HasPrefix(a.Path, "site/") { // the vector has no site
			expected[a.Path] = artifact.Missing
		}
	}
	for path := range files {
		switch {
		case strings.HasPrefix(path, "rust/"):
		case strings.HasPrefix(path, "schema/"):
			expected[path] = artifact.ContractMismatch
		case path == "docs/README.md" || strings.HasPrefix(path, "docs/domains/"):
			expected[path] = artifact.Unfollowed
		default:
			expected[path] = artifact.Unreadable
		}
	}
	return expected
}

func TestTreeCheck_ObsoleteStampsOweEveryProjection(t *testing.T) {
	m, files := testutil.ReadPublishedModel(t, "billing"), readBillingTree(t)
	checked, owed := checkTree(m, files)
	if diff := cmp.Diff(listObsoleteObligations(m, files), owed); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]artifact.ID{{Kind: artifact.Workspace, Path: "rust/billing"}}, checked.Workspaces); diff != "" {
		t.Error(diff)
	}
}

func TestTreeCheck_CurrentStampsOweNothing(t *testing.T) {
	m, files := testutil.ReadPublishedModel(t, "billing"), readBillingTree(t)
	expected := listObsoleteObligations(m, files)
	obsoleteLine := regexp.MustCompile(`(?m)^(# )?compiler 0.*\n|^ *"?(compiler|generator)_version.*\n`)
	contractDigest := regexp.MustCompile(`(contract[ _]digest"?:? "?)`)
	for path, file := range files {
		if expected[path] == artifact.Unfollowed || strings.HasPrefix(path, "rust/") {
			continue
		}
		delete(expected, path)
		if file.Data = obsoleteLine.ReplaceAll(file.Data, nil); !strings.HasPrefix(path, "docs/") {
			file.Data = contractDigest.ReplaceAll(file.Data, []byte("${1}slice-sha256/2:"))
		}
	}
	if _, owed := checkTree(m, files); !cmp.Equal(expected, owed) {
		t.Error(cmp.Diff(expected, owed))
	}

	const money, email = "schema/types/billing.invoice.Money.schema.json", "schema/types/billing.invoice.Email.schema.json"
	files[money] = files[email]
	files[email] = &fstest.MapFile{Data: []byte(money), Mode: fs.ModeSymlink}
	files["rust/README.md"], files["go/billing/go.mod"], files["rust/other/src/lib.rs"] = files[money], files[money], files[money]
	files["rust/billing/a.rs"], files["rust/billing/z.rs"] = files[money], files[money]
	expected[money], expected[email], expected["rust/other"] = artifact.ContractMismatch, artifact.Unreadable, artifact.Unreadable
	expected["rust/README.md"], expected["go/billing/go.mod"] = artifact.Unfollowed, artifact.Unfollowed
	if _, owed := checkTree(m, files); !cmp.Equal(expected, owed) {
		t.Error(cmp.Diff(expected, owed))
	}
}

func TestTreeCheck_CollidingPageNamesAreOwed(t *testing.T) {
	domains := []string{"s.a.b-c", "s.a-b.c"}
	files := []source.File{source.NewFile("system.yaml", []byte("{format: ess/1, system: s, domains: [s.a.b-c, s.a-b.c]}"))}
	for _, name := range domains {
		files = append(files, source.NewFile(name+".yaml", []byte("{domain: "+name+", types: [{name: "+name+".Id, kind: newtype, of: Uuid}]}")))
	}
	m := testutil.ValueOrPanic(compile.New().Compile(files))
	slice := graph.NewSlicer(m).Slice
	for _, name := range domains {
		page := artifact.ListForDecl(m.Find(model.KindDomain, name))[0]
		tree := artifact.Tree{page.Path: artifact.NewContract(m).ComputeSliceDigest(slice(page.Seeds))}
		found := slices.DeleteFunc(tree.Check(m, slice).Findings, func(f artifact.Finding) bool { return f.Artifact != page.ID })
		if len(found) != 1 || found[0].Obligation != artifact.ContractMismatch {
			t.Errorf("stamped by %s: %v", name, found)
		}
	}
}
