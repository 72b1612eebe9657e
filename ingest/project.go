package ingest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"ripple/internal/ess/model"
	"ripple/internal/project"
	"ripple/internal/source"
)

// invalidFingerprint is the fingerprint of every entry of a ripple.yaml that is invalid or cannot be read.
const invalidFingerprint = "invalid"

// projectEntry is a specification's entry in ripple.yaml. The zero value means that it has none.
type projectEntry struct {
	// data is the whole file. It is kept if the file is invalid, since a later version may accept it.
	data   []byte
	path   string
	system *project.System
	err    error
}

// parseProjectEntry returns the entry of the specification at entryPath in the ripple.yaml that data contains.
func parseProjectEntry(data []byte, entryPath string) projectEntry {
	parsed, err := project.Parse(project.FileName, data)
	system := parsed.FindByPath(entryPath)
	if system == nil && err == nil {
		return projectEntry{}
	}
	return projectEntry{data, entryPath, system, err}
}

// readProjectFile returns the ripple.yaml of commit or, if commit is empty, of the working tree. It is nil if there is none.
func readProjectFile(repo *source.Repo, commit string) ([]byte, error) {
	data, err := source.Snapshot{Repo: repo, Commit: commit}.ReadFile(project.FileName)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w", project.FileName, err)
	}
	return data, nil
}

// readProjectEntry returns the entry of the specification at treePath in the result of readProjectFile.
func readProjectEntry(repo *source.Repo, commit, treePath string) projectEntry {
	data, err := readProjectFile(repo, commit)
	if data == nil {
		return projectEntry{err: err}
	}
	return parseProjectEntry(data, treePath)
}

// readDiskProjectEntry returns the entry of the specification at diskPath. Outside a git repository it has none.
func readDiskProjectEntry(ctx context.Context, diskPath string) projectEntry {
	repo, treePath, err := source.OpenRepo(ctx, diskPath)
	if err != nil {
		return projectEntry{}
	}
	defer repo.Close()
	return readProjectEntry(repo, "", treePath)
}

// findProjectEntry returns the entry in a combined file list, and the index of its file or -1.
func findProjectEntry(files []File) (projectEntry, int) {
	for index, file := range files {
		if entryPath, isProjectFile := source.CutProjectPath(file.Path); isProjectFile {
			return parseProjectEntry(file.Data, entryPath), index
		}
	}
	return projectEntry{}, -1
}

// listFiles returns the projectFiles argument of source.JoinFiles.
func (e projectEntry) listFiles() []File {
	if e.data == nil {
		return nil
	}
	return []File{source.NewProjectFile(e.path, e.data)}
}

func (e projectEntry) computeFingerprint() string {
	if e.err != nil {
		return invalidFingerprint
	}
	return e.system.Fingerprint()
}

// formatNotes returns a note if the ripple.yaml of commit is invalid.
func (e projectEntry) formatNotes(commit string) []string {
	if e.err == nil {
		return nil
	}
	return []string{fmt.Sprintf("no policy applies from commit %.12s until %s is corrected: %s", commit, project.FileName, formatErrorLines(e.err)[0])}
}

// hashSources is source.HashFiles, except that ripple.yaml counts by the fingerprint of the revision's entry.
func hashSources(files []File) model.Hash {
	if entry, index := findProjectEntry(files); index >= 0 {
		files = slices.Clone(files)
		files[index].Hash = model.Sum([]byte(entry.computeFingerprint()))
	}
	return source.HashFiles(files)
}

// readHistory returns the commits that changed the specification at c, or its entry in ripple.yaml.
func readHistory(ctx context.Context, c *source.CommitPath, allRefs bool) (*source.History, error) {
	return c.Repo.ReadHistory(ctx, c.Commit, c.Path, allRefs, source.ProjectFile{
		Name: project.FileName,
		FingerprintEntry: func(commit, treePath string) string {
			return readProjectEntry(c.Repo, commit, treePath).computeFingerprint()
		},
	})
}

// listProjectNotes returns a note for each commit of history in which ripple.yaml becomes invalid.
func listProjectNotes(repo *source.Repo, history *source.History) (notes []string) {
	isInvalid := func(id string) bool {
		commit := history.FindNearest(id)
		return commit != nil && commit.Entry == invalidFingerprint
	}
	for _, commit := range history.Commits {
		if isInvalid(commit.ID) && !slices.ContainsFunc(commit.Parents, isInvalid) {
			notes = append(notes, readProjectEntry(repo, commit.ID, commit.Path).formatNotes(commit.ID)...)
		}
	}
	return notes
}
