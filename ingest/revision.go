package ingest

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/artifact"
	"ripple/internal/ess/scenario"
	"ripple/internal/project"
	"ripple/internal/source"
	"ripple/internal/store"
	"ripple/query/input"
)

type (
	// File is one source file. Its path is relative to the specification's root, and its Hash may be left zero.
	File = input.File
	// Suite is a conformance suite, reduced to ids and sources.
	Suite = scenario.SuiteHandle
	// Report is the report of a conformance run, reduced to the status of each scenario.
	Report = scenario.Report
	// Tree is a generated directory, reduced to paths and stamps.
	Tree = artifact.Tree
)

// Revision is a specification's files, and their metadata.
// Its JSON is the revision.json of an uploaded archive.
type Revision struct {
	Files []File `json:"-"`
	// Scenarios are the authored scenario files that the manifest lists, with paths like those of Files.
	Scenarios []File `json:"-"`
	// Project is the content of the repository's ripple.yaml, or nil. It is stored unless it is valid and has no
	// entry whose `path` is EntryPath. EntryPath defaults to Path.
	Project   []byte `json:"-"`
	EntryPath string `json:"entry_path,omitempty"`

	// Commit is a commit's id in lower-case hex, if the files come from one. Such a revision is
	// recorded with its errors if it does not compile; any other is rejected.
	Commit string `json:"commit,omitempty"`
	// Path is the specification's path in the commit.
	Path string `json:"path,omitempty"`
	// Parents are the commits of the revisions before it, first parent first. They need not be stored yet.
	Parents []string `json:"parents,omitempty"`
	// Shallow means that Parents were read in a shallow clone, and that a full one may correct them.
	Shallow bool `json:"shallow,omitzero"`
	// Parent names a stored revision, and overrides Parents. With neither it nor a
	// commit, the parent is the revision stored last.
	Parent string `json:"parent,omitempty"`

	Author string `json:"author,omitempty"`
	// Time is the author date. It defaults to the current time.
	Time time.Time `json:"time,omitzero"`
	// CommitTime is the commit date. If it is set, queries use it in place of Time.
	CommitTime time.Time `json:"commit_time,omitzero"`
	Subject    string    `json:"subject,omitempty"`

	// Errors or Limit is why a commit has no Files: they could not be read.
	Errors []string `json:"errors,omitempty"`
	Limit  string   `json:"limit,omitempty"`

	// Force moves the branches and tags even if the revision does not descend from their stored ones.
	Force bool `json:"force,omitzero"`
	// Reassign makes the repository and path that Read found the system's, even if it has others.
	Reassign bool `json:"-"`

	// These names are moved to the revision. A branch is not moved back to one of its own ancestors.
	Labels   []string `json:"labels,omitempty"`
	Tags     []string `json:"tags,omitempty"`
	Branches []string `json:"branches,omitempty"`
	// DefaultBranch, if it is one of Branches, becomes the default branch of queries.
	DefaultBranch string `json:"default_branch,omitempty"`
	// Aliases are later commits that do not change the specification.
	Aliases []string `json:"aliases,omitempty"`

	// Suite must have been made from this revision.
	Suite     *Suite `json:"-"`
	Generated Tree   `json:"-"`
	// Reports are runs of this revision, oldest first. They are added to those that it has.
	Reports []*Report `json:"-"`

	// root is the directory that Read read the files from, for messages.
	root string
	// manifestWarnings locate the listed scenario files that Read could not read.
	manifestWarnings diag.List
	// projectReadErr is the error of Read for ripple.yaml. It matters only if Project is nil.
	projectReadErr error
	// origin and evidence are set by Read. An upload has claim in place of origin.
	origin   gitOrigin
	evidence map[string]refEvidence
	claim    *sourceClaim
}

// Discover reads the files of the specification at the root of fsys.
func Discover(fsys fs.FS) ([]File, error) { return source.Discover(fsys) }

// ReadSuite reads a conformance suite or a ripple-scenarios/1 file. The name is for messages.
func ReadSuite(name string, data []byte) (*Suite, error) {
	return scenario.WrapSuite(scenario.ReadSuite(name, data))
}

// ReadReport reads an ess-conformance-report/2 file. The name is for messages.
func ReadReport(name string, data []byte) (*Report, error) { return scenario.ReadReport(name, data) }

// ReadGenerated reads the stamps of a generated directory.
func ReadGenerated(generated fs.FS) (Tree, error) { return artifact.ReadTree(generated) }

// Length limits of a revision's metadata.
const (
	maxNameBytes = 255
	maxTextBytes = 1000
)

// toJobItem validates r and converts it to a job item.
func (r Revision) toJobItem() (*jobItem, error) {
	readErr := r.getReadError()
	if len(r.Files) == 0 && readErr == nil {
		return nil, newInvalidError("the revision has no files")
	}
	if err := r.checkReports(); err != nil {
		return nil, err
	}
	specification, err := normalizeFiles(r.Files, fs.ValidPath)
	if err != nil {
		return nil, err
	}
	scenarios, err := normalizeFiles(r.Scenarios, source.IsManifestPath)
	if err != nil {
		return nil, err
	}
	entry, err := r.parseProjectEntry()
	if err != nil {
		return nil, err
	}
	files := source.JoinFiles(specification, scenarios, entry.listFiles()...)
	commits := slices.Concat(r.Parents, r.Aliases)
	if r.Commit != "" {
		commits = append(commits, r.Commit)
	} else if len(commits) > 0 {
		return nil, newInvalidError("parents and aliases need a commit")
	}
	if err := checkCommitIDs(commits); err != nil {
		return nil, err
	}
	item := newItem(source.Commit{
		ID: r.Commit, Path: r.Path, Parents: r.Parents, Provisional: r.Shallow,
		Author: r.Author, Time: cmp.Or(r.Time, time.Now().Truncate(time.Second)), CommitTime: r.CommitTime, Subject: r.Subject,
	}, func(context.Context) ([]File, error) { return files, readErr })
	item.parentName, item.mustCompile, item.followsLast = r.Parent, r.Commit == "", r.Commit == ""
	item.root, item.manifestWarnings, item.reports = r.root, r.manifestWarnings, r.Reports
	item.projectNotes = entry.formatNotes(r.Commit)
	item.suite, item.generated = r.Suite, r.Generated
	kinds := []store.RefKind{store.Label, store.Tag, store.Branch, store.Alias}
	for i, names := range [][]string{r.Labels, r.Tags, r.Branches, r.Aliases} {
		for _, name := range names {
			if !isValidName(name) {
				return nil, newInvalidError("the %s %q must be 1 to %d bytes of text without control characters", kinds[i], name, maxNameBytes)
			}
			item.refs = append(item.refs, store.Ref{Kind: kinds[i], Name: name, Default: kinds[i] == store.Branch && name == r.DefaultBranch})
		}
	}
	return item, nil
}

// getReadError returns r.Errors or r.Limit as an error of jobItem.readFiles, if r is a commit without files.
func (r Revision) getReadError() error {
	switch {
	case len(r.Files) > 0 || r.Commit == "":
	case r.Limit != "":
		return source.LimitError(sanitizeText(r.Limit))
	case len(r.Errors) > 0:
		return unreadableError(sliceutil.Map(r.Errors[:min(len(r.Errors), maxStoredErrors+1)], sanitizeText))
	}
	return nil
}

func checkCommitIDs(commits []string) error {
	for _, commit := range commits {
		if len(commit) < 4 || len(commit) > 64 || strings.Trim(commit, "0123456789abcdef") != "" {
			return newInvalidError("%q is not a commit's id in lower-case hex", commit)
		}
	}
	return nil
}

// parseProjectEntry returns the entry of r in r.Project. An invalid file is an error unless r has a commit.
func (r Revision) parseProjectEntry() (projectEntry, error) {
	entry := projectEntry{err: r.projectReadErr}
	if r.Project != nil {
		entryPath := path.Clean(cmp.Or(r.EntryPath, r.Path, "/"))
		if !fs.ValidPath(entryPath) {
			return entry, newInvalidError("a revision with %s requires `entry_path` or `path`, relative to the repository root, got %q",
				project.FileName, cmp.Or(r.EntryPath, r.Path))
		}
		entry = parseProjectEntry(r.Project, entryPath)
	}
	if entry.err != nil && r.Commit == "" {
		return entry, newInvalidError("%s is invalid:\n%w", project.FileName, entry.err)
	}
	return entry, nil
}

func (r Revision) checkReports() error {
	for index, report := range r.Reports {
		if report == nil {
			return newInvalidError("Reports[%d] is nil: set it to a result of ReadReport", index)
		}
		if !isValidName(report.Implementation()) {
			return newInvalidError("%s: `implementation` must be 1 to %d bytes of text", report.Name(), maxNameBytes)
		}
	}
	return nil
}

// normalizeFiles validates the paths of unsorted, and returns the files sorted by path, with their hashes.
func normalizeFiles(unsorted []File, isValidPath func(string) bool) ([]File, error) {
	files := slices.SortedFunc(slices.Values(unsorted), func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	for i, file := range files {
		if !isValidPath(file.Path) || i > 0 && file.Path == files[i-1].Path {
			return nil, newInvalidError("file path %q must be a unique, plain relative path", file.Path)
		}
		files[i] = source.NewFile(file.Path, file.Data)
	}
	return files, nil
}

func isValidName(name string) bool {
	return name != "" && len(name) <= maxNameBytes && utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl)
}

// sanitizeText converts text to valid UTF-8, as JSON and Neo4j require, and truncates it to maxTextBytes.
func sanitizeText(text string) string {
	text = strings.ToValidUTF8(text, "\ufffd")
	if len(text) > maxTextBytes {
		return strings.ToValidUTF8(text[:maxTextBytes], "") + "…"
	}
	return text
}
