package testutil

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Repository is a git repository in a temporary directory. Its methods fail the test on an error.
type Repository struct {
	tb  testing.TB
	Dir string
}

// NewRepository creates an empty repository on the branch main. initFlags are passed to git init.
func NewRepository(tb testing.TB, initFlags ...string) Repository {
	tb.Helper()
	r := Repository{tb, tb.TempDir()}
	r.RunGit(append([]string{"init", "--initial-branch=main"}, initFlags...)...)
	return r
}

// RunGit runs git in the repository and returns its trimmed standard output.
func (r Repository) RunGit(arguments ...string) string {
	r.tb.Helper()
	return strings.TrimSpace(string(runGit(r.tb, append([]string{"-C", r.Dir}, arguments...)...)))
}

// Path returns the absolute path of name in the working tree.
func (r Repository) Path(name string) string { return filepath.Join(r.Dir, filepath.FromSlash(name)) }

// CommitAll commits the whole working tree, even if it is unchanged, and returns the commit ID.
func (r Repository) CommitAll(subject string) string {
	r.tb.Helper()
	r.RunGit("add", "--all")
	r.RunGit("commit", "--allow-empty", "--message", subject)
	return r.RunGit("rev-parse", "HEAD")
}

// Clone returns a clone without a remote. flags are passed to git clone.
func (r Repository) Clone(flags ...string) Repository {
	r.tb.Helper()
	clone := Repository{r.tb, r.tb.TempDir()}
	clone.RunGit(append(append([]string{"clone"}, flags...), "file://"+filepath.ToSlash(r.Dir), ".")...)
	clone.RunGit("remote", "remove", "origin")
	return clone
}

// RequireGit calls SkipOrFail unless git is on PATH.
func RequireGit(tb testing.TB) {
	tb.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		SkipOrFail(tb, "git is not on PATH")
	}
}

// runGit runs git as the author "Platform team", without the machine's configuration, and returns its standard output.
func runGit(tb testing.TB, arguments ...string) []byte {
	tb.Helper()
	RequireGit(tb)
	identity := []string{"-c", "user.name=Platform team", "-c", "user.email=platform@example.com"}
	var stderr bytes.Buffer
	command := exec.CommandContext(tb.Context(), "git", append(identity, arguments...)...)
	command.Env, command.Stderr = append(os.Environ(), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull), &stderr
	output, err := command.Output()
	if err != nil {
		tb.Fatalf("git %s: %v: %s%s", strings.Join(arguments, " "), err, output, &stderr)
	}
	return output
}
