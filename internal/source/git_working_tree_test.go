package source

import (
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"ripple/internal/dev/testutil"
)

func TestFindWorkingTree_EqualsOpenRepo(t *testing.T) {
	repository := testutil.NewRepository(t)
	for _, name := range []string{"a/b/system.yaml", "a/nested/b/system.yaml"} {
		testutil.WriteFile(t, repository.Path(name), "system: shop\n")
	}
	repository.CommitAll("Add")
	repository.RunGit("init", "a/nested")
	repository.RunGit("worktree", "add", "--detach", "linked")
	testutil.RequireNoError(t, os.Mkdir(repository.Path("a/b/.git"), 0o700))
	testutil.RequireNoError(t, os.Symlink("a", repository.Path("link")))
	paths := rapid.Custom(func(t *rapid.T) string {
		return filepath.Join(rapid.SampledFrom([]string{".", "a", "a/nested", "linked", "linked/a", "link"}).Draw(t, "directory"),
			rapid.SampledFrom([]string{".", "b", "b/system.yaml"}).Draw(t, "name"))
	})
	for seed := range 50 {
		diskPath, expected := repository.Path(paths.Example(seed)), [2]string{}
		if repo, treePath, err := OpenRepo(t.Context(), diskPath); err == nil {
			expected = [2]string{repo.Dir, treePath}
		}
		root, treePath := findWorkingTree(diskPath)
		testutil.RequireEqual(t, diskPath, expected, [2]string{root, treePath})
	}
}
