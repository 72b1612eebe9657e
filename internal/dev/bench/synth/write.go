package synth

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
	"time"
)

// WritePair applies edits random edits to s, and writes dir/before, dir/after and dir/expected-ids.txt.
func WritePair(dir string, s *System, edits int) error {
	if err := os.CopyFS(filepath.Join(dir, "before"), s.Files()); err != nil {
		return err
	}
	ids := strings.Join(s.Revise(edits).ChangeIDs, "\n") + "\n"
	if err := os.WriteFile(filepath.Join(dir, "expected-ids.txt"), []byte(ids), 0o600); err != nil {
		return err
	}
	return os.CopyFS(filepath.Join(dir, "after"), s.Files())
}

// WriteHistory makes dir a git repository with s under spec/, one to three edits a commit and a tag every 50
// commits. Each further branch forks from main at its first commit and is never merged; the branches take turns, so
// their dates interleave. The subject of commit N, after the first, is "Revision N".
func WriteHistory(ctx context.Context, dir string, s *System, commits int, branches ...string) error {
	if err := runGit(ctx, ".", nil, "init", "--quiet", "--initial-branch=main", "--", dir); err != nil {
		return err
	}
	reader, writer := io.Pipe()
	written := make(chan struct{})
	go func() {
		defer close(written)
		stream := bufio.NewWriter(writer)
		writeCommits(stream, s, commits, branches)
		writer.CloseWithError(stream.Flush())
	}()
	err := errors.Join(runGit(ctx, dir, reader, "fast-import", "--quiet"), reader.Close())
	<-written
	if err != nil {
		return err
	}
	return runGit(ctx, dir, nil, "reset", "--quiet", "--hard")
}

// writeCommits writes the history of WriteHistory to stream, in the format of git fast-import.
func writeCommits(stream *bufio.Writer, s *System, commits int, branches []string) {
	commit := func(branch string, number int, subject string, files fstest.MapFS) {
		commitTime := time.Date(2026, time.January, 1, 6*number, 0, 0, 0, time.UTC)
		fmt.Fprintf(stream, "commit refs/heads/%s\nmark :%d\ncommitter Team %d <team@example.com> %d +0000\ndata %d\n%s\n",
			branch, number, number%7, commitTime.Unix(), len(subject), subject)
		for _, path := range slices.Sorted(maps.Keys(files)) {
			fmt.Fprintf(stream, "M 100644 inline spec/%s\ndata %d\n%s\n", path, len(files[path].Data), files[path].Data)
		}
	}
	commit("main", 1, "Describe the system", s.Files())
	names, systems := append([]string{"main"}, branches...), []*System{s}
	for _, branch := range branches {
		fmt.Fprintf(stream, "reset refs/heads/%s\nfrom :1\n", branch)
		systems = append(systems, s.Fork())
	}
	for number := 2; number <= commits; number++ {
		branchIndex := number % len(names)
		system := systems[branchIndex]
		revision := system.Revise(1 + system.random.IntN(3))
		commit(names[branchIndex], number, fmt.Sprint("Revision ", number), system.RenderChangedFiles(revision))
		if number%50 == 0 {
			fmt.Fprintf(stream, "reset refs/tags/v1.%d.0\nfrom :%d\n", number/50, number)
		}
	}
}

func runGit(ctx context.Context, dir string, input io.Reader, args ...string) error {
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir, command.Stdin = dir, input
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(string(output)))
	}
	return nil
}
