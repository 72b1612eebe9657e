package query

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"ripple/internal/base/parallel"
	"ripple/internal/project"
	"ripple/internal/source"
)

// ProjectTemplate is a new ripple.yaml.
type ProjectTemplate struct {
	// Path is where the file belongs: at the root of the repository.
	Path string
	Data []byte
	// Systems are the paths of the specifications that it lists.
	Systems []string
}

// BuildProjectTemplate finds the specifications in the working tree of the repository that contains directory,
// and returns a commented ripple.yaml for them. It writes nothing.
func BuildProjectTemplate(ctx context.Context, directory string) (_ *ProjectTemplate, err error) {
	repo, _, err := source.OpenRepo(ctx, directory)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, repo.Close()) }()
	paths, err := source.FindSpecifications(ctx, repo, "")
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s has no specification: no directory contains %s or %s", repo.Dir, source.SystemName, source.ManifestName)
	}
	specifications := make([]project.Specification, len(paths))
	parallel.For(len(paths), 1, func(i int) {
		specifications[i].Path = paths[i]
		// One that does not compile is listed without a name, and `ripple check` reports its errors.
		if spec, err := Compile(ctx, filepath.Join(repo.Dir, paths[i])); err == nil {
			specifications[i].DeclaredName = spec.Model.System().System
		}
	})
	return &ProjectTemplate{filepath.Join(repo.Dir, project.FileName), project.RenderTemplate(specifications), paths}, nil
}
