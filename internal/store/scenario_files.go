package store

import (
	"context"
	"slices"

	"ripple/internal/source"
)

// ReadSpecificationFiles returns the files that a revision's model is compiled from, sorted by path.
func (s *Snapshot) ReadSpecificationFiles(ctx context.Context, seq Seq) ([]source.File, error) {
	return s.readFiles(ctx, s.ListSpecificationFiles(seq))
}

// ListSpecificationFiles returns the entries of ListFiles that a revision's model is compiled from.
func (s *Snapshot) ListSpecificationFiles(seq Seq) []File {
	return slices.DeleteFunc(s.ListFiles(seq), func(file File) bool { return !source.IsSpecificationPath(file.Path) })
}

// ReadScenarioFiles returns a revision's authored scenario files, sorted by path.
func (s *Snapshot) ReadScenarioFiles(ctx context.Context, seq Seq) ([]source.File, error) {
	files, err := s.readFiles(ctx, s.ListScenarioFiles(seq))
	_, scenarios := source.SplitFiles(files)
	return scenarios, err
}

// ListScenarioFiles returns the entries of ListFiles that are authored scenario files.
func (s *Snapshot) ListScenarioFiles(seq Seq) []File {
	return slices.DeleteFunc(s.ListFiles(seq), func(file File) bool { return !source.IsScenarioPath(file.Path) })
}
