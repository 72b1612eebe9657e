package source

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"ripple/internal/dev/testutil"
)

func TestFindSpecifications(t *testing.T) {
	const header = "system: shop"
	dir, _ := commitFiles(t, "sha1", map[string]string{
		".gitignore": "build/", "build/system.yaml": header,
		"spec/ess-inputs.yaml":   "{format: ess-inputs/1, specification: [model/system.yaml], scenarios: []}",
		"spec/model/system.yaml": header, "spec/dashboard/system.yaml": header,
		"services/fixtures/system.yaml": header, "removed/system.yaml": header, "malformed/system.yaml": "format: ess/1\n[",
		"config/system.yaml": "system: {hostname: a}", "list/system.yaml": "[a]", "empty/system.yaml": "",
		"tests/fixtures/a/system.yaml": header, "cmd/testdata/system.yaml": header, "tools/docs-fixture/a/system.yaml": header,
	})
	testutil.RequireNoError(t, os.RemoveAll(filepath.Join(dir, "removed")))
	testutil.WriteFile(t, filepath.Join(dir, "untracked", "system.yaml"), header)
	repo, _, head := openHead(t, filepath.Join(dir, "spec"))
	for commit, expected := range map[string][]string{
		head: {"malformed", "removed", "services/fixtures", "spec", "spec/dashboard"},
		"":   {"malformed", "services/fixtures", "spec", "spec/dashboard", "untracked"},
	} {
		if actual, err := FindSpecifications(t.Context(), repo, commit); err != nil || !slices.Equal(actual, expected) {
			t.Errorf("commit %q: got %v, %v, expected %v", commit, actual, err, expected)
		}
	}
}

func TestFindDeclaredName_PrefersSystemFile(t *testing.T) {
	domain, other := NewFile("domain.yaml", []byte("system: first")), NewFile("other.yaml", []byte("system: second"))
	for content, expected := range map[string]string{"system: shop": "shop", "system: [": "first", "": "first"} {
		if actual := FindDeclaredName([]File{domain, other, NewFile(SystemName, []byte(content))}); actual != expected {
			t.Errorf("%s with %q: got %q, expected %q", SystemName, content, actual, expected)
		}
	}
}
