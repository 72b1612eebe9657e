// Package demo embeds the histories of Pedal, a bike-sharing service, and of two systems that depend on it, and loads
// them into a store.
//
// Each system has a directory, in which base is the first revision. Each file in story is one commit, in order: mail-style
// headers, then a section of hunks for each file that it changes. A hunk is lines prefixed with ' ', '-' or '+', and its
// old lines occur once in the file; "@@" separates hunks. A merge applies the hunks of the branch that it names.
package demo

import (
	"bufio"
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"net/textproto"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"ripple/internal/ess/model"
	"ripple/internal/source"
)

// System is the name of the demo's main system.
const System = "pedal"

const mainBranch = "main"

//go:embed pedal ledger atlas
var embedded embed.FS

// Commit is one revision of the demo history.
type Commit struct {
	ID      string
	Parents []string
	Branch  string
	Tag     string
	Author  string
	Time    time.Time
	Subject string
	Files   []source.File
}

// branchState is the state of one branch while the history is built.
type branchState struct {
	tip   []string // its last commit, if any
	files map[string]source.File
	edits []txtar.File // since it forked from main
}

// BuildCommits returns the commits of [System] by date. Commit.Branch is set even if that branch was later merged.
func BuildCommits() ([]Commit, error) { return buildCommits(System) }

func buildCommits(system string) ([]Commit, error) {
	base, err := source.ReadFS(embedded, system+"/base")
	if err != nil {
		return nil, err
	}
	branches := map[string]*branchState{mainBranch: {files: map[string]source.File{}}}
	for _, file := range base {
		branches[mainBranch].files[file.Path] = file
	}
	names, err := fs.Glob(embedded, system+"/story/*.txtar")
	commits := make([]Commit, len(names))
	for i, name := range names {
		if commits[i], err = buildCommit(name, branches); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return commits, err
}

// buildCommit applies the embedded commit file name to its branch in branches, and returns the commit.
func buildCommit(name string, branches map[string]*branchState) (Commit, error) {
	data, err := embedded.ReadFile(name)
	if err != nil {
		return Commit{}, err
	}
	archive := txtar.Parse(data)
	header, err := textproto.NewReader(bufio.NewReader(bytes.NewReader(slices.Concat(archive.Comment, []byte("\n"))))).ReadMIMEHeader()
	if err != nil {
		return Commit{}, err
	}
	c := Commit{Branch: cmp.Or(header.Get("Branch"), mainBranch), Tag: header.Get("Tag"), Author: header.Get("Author"), Subject: header.Get("Subject")}
	if c.Time, err = time.Parse(time.RFC3339, header.Get("Date")); err != nil {
		return c, err
	}
	if trunk := branches[mainBranch]; branches[c.Branch] == nil {
		branches[c.Branch] = &branchState{tip: trunk.tip, files: maps.Clone(trunk.files)}
	}
	target, edits := branches[c.Branch], archive.Files
	c.Parents = target.tip
	if merged := branches[header.Get("Merge")]; merged != nil {
		c.Parents, edits = slices.Concat(target.tip, merged.tip), merged.edits
	}
	for _, edit := range edits {
		text, err := applyHunks(string(target.files[edit.Name].Data), string(edit.Data))
		if err != nil {
			return c, fmt.Errorf("%s: %w", edit.Name, err)
		}
		target.files[edit.Name] = source.NewFile(edit.Name, []byte(text))
	}
	const commitIDLength = 40
	c.ID = model.Sum(fmt.Append(data, c.Parents)).String()[:commitIDLength]
	c.Files = slices.SortedFunc(maps.Values(target.files), func(a, b source.File) int { return strings.Compare(a.Path, b.Path) })
	target.tip, target.edits = []string{c.ID}, append(target.edits, edits...)
	return c, nil
}

// applyHunks returns text after hunks, which have the format described in the package comment.
func applyHunks(text, hunks string) (string, error) {
	// With a newline in front of the text and of each hunk, only whole lines match.
	text = "\n" + text
	for hunk := range strings.SplitSeq(hunks, "@@\n") {
		before, after := []byte("\n"), []byte("\n")
		for line := range strings.Lines(hunk) {
			content := cmp.Or(line[1:], "\n") // an empty context line has no prefix
			if line[0] != '+' {
				before = append(before, content...)
			}
			if line[0] != '-' {
				after = append(after, content...)
			}
		}
		if found := strings.Count(text, string(before)); found != 1 {
			return "", fmt.Errorf("these lines occur %d times:%s", found, before)
		}
		text = strings.Replace(text, string(before), string(after), 1)
	}
	return text[1:], nil
}
