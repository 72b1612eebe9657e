package store

import (
	"context"
	"slices"

	"ripple/internal/project"
	"ripple/internal/source"
)

// ReadProjectEntry returns the entry of revision seq in its ripple.yaml. It returns nil, which has no policy,
// if the revision has no such file or the file is invalid.
func (s *Snapshot) ReadProjectEntry(ctx context.Context, seq Seq) (*project.System, error) {
	files := s.ListProjectFiles(seq)
	if len(files) == 0 {
		return nil, nil
	}
	if cached, isCached := s.projectEntries.Load(files[0]); isCached {
		return cached.(*project.System), nil
	}
	data, err := s.ReadBlob(ctx, files[0].Hash)
	if err != nil {
		return nil, err
	}
	parsed, _ := project.Parse(project.FileName, data) // the ingest has reported the error
	entryPath, _ := source.CutProjectPath(files[0].Path)
	entry := parsed.FindByPath(entryPath)
	s.projectEntries.Store(files[0], entry)
	return entry, nil
}

// ListProjectFiles returns the entry of ListFiles that is the revision's ripple.yaml, if it has one.
func (s *Snapshot) ListProjectFiles(seq Seq) []File {
	return slices.DeleteFunc(s.ListFiles(seq), func(file File) bool {
		_, isProjectFile := source.CutProjectPath(file.Path)
		return !isProjectFile
	})
}
