package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"ripple/internal/dev/testutil"
)

// commitFiles makes a repository of one commit. Content that begins with "-> " is a link's target.
func commitFiles(t *testing.T, objectFormat string, files map[string]string) (dir string, git func(...string) string) {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	r := testutil.NewRepository(t, "--object-format", objectFormat)
	for name, content := range files {
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			testutil.RequireNoError(t, errors.Join(os.MkdirAll(filepath.Dir(r.Path(name)), 0o750), os.Symlink(target, r.Path(name))))
		} else {
			testutil.WriteFile(t, r.Path(name), content)
		}
	}
	r.CommitAll("Start")
	return r.Dir, r.RunGit
}

func openHead(t *testing.T, diskPath string) (repo *Repo, treePath, head string) {
	t.Helper()
	repo, treePath, err := OpenRepo(t.Context(), diskPath)
	testutil.RequireNoError(t, err)
	t.Cleanup(func() {
		if err := repo.Close(); err != nil {
			t.Error(err)
		}
	})
	if head, err = repo.ResolveCommit(t.Context(), "HEAD"); err != nil {
		t.Fatal(err)
	}
	return repo, treePath, head
}

func TestOpenTree_ImplementsFS(t *testing.T) {
	for _, objectFormat := range []string{"sha1", "sha256"} {
		dir, _ := commitFiles(t, objectFormat, map[string]string{"a/b.yaml": "b", "a.yaml": "a", "a0": "", "größe/-x y.yaml": "x"})
		repo, _, head := openHead(t, dir)
		files, err := repo.OpenTree(head)
		if err == nil {
			err = fstest.TestFS(files, "a/b.yaml", "a.yaml", "a0", "größe/-x y.yaml")
		}
		if err != nil {
			t.Errorf("%s: %v", objectFormat, err)
		}
	}
}

func TestRepoRead_MatchesCheckout(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("symbolic links need a privilege on Windows")
	}
	dir, _ := commitFiles(t, "sha1", map[string]string{
		"api/spec/system.yaml": "system: shop", "api/spec/notes.txt": "", "api/spec/common": "-> ../../common",
		"api/spec/again": "-> .", "api/spec/one.yaml": "-> ../one.txt", "api/one.txt": "one", "common/money.yml": "money",
	})
	for _, name := range []string{"api/spec", "api/one.txt"} {
		expected, err := Read(filepath.Join(dir, name))
		testutil.RequireNoError(t, err)
		repo, treePath, head := openHead(t, filepath.Join(dir, name))
		actual, err := repo.Read(head, treePath)
		if difference := cmp.Diff(expected, actual); err != nil || treePath != name || difference != "" {
			t.Errorf("%s read as %s: %v\n%s", name, treePath, err, difference)
		}
	}
}

func TestRepoRead_RejectsSubmodule(t *testing.T) {
	dir, git := commitFiles(t, "sha1", map[string]string{"system.yaml": "system: shop"})
	git("update-index", "--add", "--cacheinfo", "160000,"+git("rev-parse", "HEAD")+",common")
	git("commit", "--quiet", "--message", "Add a submodule")
	repo, treePath, head := openHead(t, dir)
	if _, err := repo.Read(head, treePath); err == nil || !strings.Contains(err.Error(), "common is a submodule") {
		t.Errorf("got %v", err)
	}
}

func TestRepo_UnknownNames(t *testing.T) {
	dir, _ := commitFiles(t, "sha1", map[string]string{"system.yaml": "system: shop"})
	repo, _, head := openHead(t, dir)
	for _, revision := range []string{"", "nope", "--all", "-h", "^HEAD", "HEAD..HEAD", "HEAD:system.yaml", "HEAD\nHEAD"} {
		if commit, err := repo.ResolveCommit(t.Context(), revision); !errors.Is(err, ErrUnknownRevision) {
			t.Errorf("%q resolved to %q, %v", revision, commit, err)
		}
	}
	if _, err := repo.OpenTree(strings.Repeat("0", len(head))); err == nil {
		t.Error("read a commit that the repository lacks")
	}
	// The object reader recovers after a failure.
	if _, err := repo.Read(head, "nope"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
