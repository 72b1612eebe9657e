package source_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"ripple/internal/dev/testutil"
	"ripple/internal/source"
)

// buildTree makes a tree from "path", "path=content" and "path->target" entries.
func buildTree(entries ...string) fstest.MapFS {
	tree := fstest.MapFS{}
	for _, entry := range entries {
		if name, target, isLink := strings.Cut(entry, "->"); isLink {
			tree[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		} else {
			name, content, _ := strings.Cut(entry, "=")
			tree[name] = &fstest.MapFile{Data: []byte(content)}
		}
	}
	return tree
}

func formatResult(files []source.File, err error) string {
	if err != nil {
		return err.Error()
	}
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path
	}
	return "[" + strings.Join(paths, " ") + "]"
}

func TestRead_DiskAndFS(t *testing.T) {
	const manifest = "spec/ess-inputs.yaml=format: ess-inputs/1\nscenarios: [later/absent.yaml]\nspecification: "
	for name, c := range map[string]struct {
		tree     fstest.MapFS
		expected string
	}{
		"scan": {
			buildTree("spec/system.yaml", "spec/.hidden/a.yml", "spec/b/c/d.yaml", "spec/b.yaml", "spec/e.YAML", "spec/f.json", "other.yaml"),
			"[.hidden/a.yml b.yaml b/c/d.yaml system.yaml]",
		},
		"links": {
			buildTree("spec/system.yaml", "spec/a->z", "spec/z/d.yaml", "spec/z/up->..", "spec/self->self", "spec/gone->nowhere", "spec/common->../common", "spec/one.yaml->../one.txt", "common/c.yaml", "one.txt"),
			"[common/c.yaml one.yaml system.yaml z/d.yaml]",
		},
		"broken link":       {buildTree("spec/system.yaml", "spec/a.yaml->a.yaml"), "follow the link a.yaml"},
		"no marker":         {buildTree("spec/system.yml", "spec/d/system.yaml"), "no specification here"},
		"single file":       {buildTree("spec=system: s"), "[spec]"},
		"manifest":          {buildTree(manifest+"[z.txt, 域/a.yaml]", "spec/z.txt", "spec/域/a.yaml", "spec/system.yaml"), "[z.txt 域/a.yaml]"},
		"manifest with BOM": {buildTree("spec/ess-inputs.yaml=\ufeffformat: ess-inputs/2\r\nrequires: ess 0.96\r\nscenarios: []\r\nspecification:\r\n- a.yml\r\n", "spec/a.yml"), "[a.yml]"},
		"missing file":      {buildTree(manifest+"[a.yaml]", "spec/system.yaml"), "ess-inputs.yaml:3:17: invalid_value [ESS-SPEC-000]: `a.yaml` does not exist"},
		"listed twice":      {buildTree(manifest+"[a.yaml, a.yaml]", "spec/a.yaml"), "3:25: duplicate_declaration"},
		"listed outside":    {buildTree(manifest+"[../a.yaml]", "a.yaml"), "not a plain relative path"},
		"listed link":       {buildTree(manifest+"[d/a.yaml]", "spec/d->e", "spec/e/a.yaml"), "symbolic link"},
		"lists nothing":     {buildTree(manifest + "[]"), "empty_declaration"},
		"unknown key":       {buildTree(manifest + "[a]\nrequirs: x"), "did you mean `requires`?"},
		"requires too soon": {buildTree(manifest+"[a]\nrequires: ess 0.9", "spec/a"), "needs ess-inputs/2"},
		"empty manifest":    {buildTree("spec/ess-inputs.yaml", "spec/system.yaml"), "lacks `format`"},
	} {
		dir := t.TempDir()
		testutil.RequireNoError(t, os.CopyFS(dir, c.tree))
		for origin, actual := range map[string]string{
			"tree": formatResult(source.ReadFS(c.tree, "spec")), "disk": formatResult(source.Read(filepath.Join(dir, "spec"))),
		} {
			if !strings.Contains(actual, c.expected) {
				t.Errorf("%s, %s: got %s, expected %s", name, origin, actual, c.expected)
			}
		}
	}
}

func TestDiscover_RejectsEscapingLinks(t *testing.T) {
	for _, link := range []string{"up->..", "etc->/etc", "a.yaml->d/../../x.yaml"} {
		if actual := formatResult(source.Discover(buildTree("system.yaml", "d/e", link))); !strings.Contains(actual, "leads out of the tree") {
			t.Errorf("%s: %s", link, actual)
		}
	}
}

func TestRead_AbsentSpecificationErrors(t *testing.T) {
	if _, err := source.Read(filepath.Join(t.TempDir(), "absent")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent path: %v", err)
	}
	if _, err := source.Discover(buildTree("notes.md")); !errors.Is(err, source.ErrNoSpecification) {
		t.Errorf("a directory without a specification: %v", err)
	}
}

func TestRead_ChecksLimitsFirst(t *testing.T) {
	createSparseFiles := func(sizes ...int64) string {
		dir := t.TempDir()
		for i, size := range sizes {
			name := filepath.Join(dir, strings.Repeat("x", i)+source.SystemName)
			testutil.RequireNoError(t, errors.Join(os.WriteFile(name, nil, 0o600), os.Truncate(name, size)))
		}
		return dir
	}
	many := buildTree(source.SystemName)
	for i := range source.MaxFiles {
		many[fmt.Sprint(i, ".yaml")] = &fstest.MapFile{}
	}
	large := make([]int64, source.MaxTotalBytes/source.MaxFileBytes+1)
	for i := range large {
		large[i] = source.MaxFileBytes
	}
	for expected, actual := range map[string]string{
		"xsystem.yaml is larger than the limit of 4 MiB":        formatResult(source.Read(createSparseFiles(0, source.MaxFileBytes+1))),
		"system.yaml is larger than the limit of 4 MiB":         formatResult(source.Read(filepath.Join(createSparseFiles(source.MaxFileBytes+1), source.SystemName))),
		"the specification is larger than the limit of 512 MiB": formatResult(source.Read(createSparseFiles(large...))),
		"more than the limit of 20000 files":                    formatResult(source.Discover(many)),
	} {
		if !strings.Contains(actual, expected) {
			t.Errorf("got %.200s, expected %s", actual, expected)
		}
	}
}
