package source

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ripple/internal/base/yamltree"
)

// fixturePattern matches the paths of test data and of third-party packages. A directory named
// fixtures matches only under a test directory, because it may be a service's name.
const fixturePattern = `(^|/)(testdata|node_modules|__fixtures__|[^/]+[-_]fixtures?|(tests?|__tests__)/(.*/)?fixtures?)/`

// FindSpecifications returns the sorted, repository-relative directories of the specifications in commit, or
// in the working tree if commit is "". It skips ignored files, test fixtures and another program's system.yaml.
func FindSpecifications(ctx context.Context, repo *Repo, commit string) ([]string, error) {
	args := []string{"ls-tree", "-r", "-z", "--name-only", commit}
	if commit == "" {
		args = []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard"}
	}
	out, err := repo.runGit(ctx, args...)
	if err != nil {
		return nil, err
	}
	files, root, err := repo.openFiles(commit)
	if err != nil {
		return nil, err
	}
	var directories, headers []string
	isFixture := regexp.MustCompile(fixturePattern).MatchString
	isInManifest := map[string]bool{}
	for _, name := range splitNUL(out) {
		base, fullPath := path.Base(name), path.Join(root, name)
		switch {
		case base != ManifestName && base != SystemName, isFixture(name), !pathExists(files, fullPath):
		case base == ManifestName:
			directories = append(directories, path.Dir(name))
			// An invalid manifest is reported when its specification is read.
			if m, _ := readManifest(files, path.Dir(fullPath)); m != nil {
				for _, item := range m.specification {
					isInManifest[path.Join(path.Dir(name), item.Text)] = true
				}
			}
		case maybeSystemHeader(files, fullPath):
			headers = append(headers, name)
		}
	}
	for _, name := range headers {
		if !isInManifest[name] {
			directories = append(directories, path.Dir(name))
		}
	}
	slices.Sort(directories)
	return slices.Compact(directories), nil
}

// maybeSystemHeader reports whether the file name declares a system, names an ESS format, or is unreadable.
func maybeSystemHeader(files linkResolvingFS, name string) bool {
	resolvedPath, err := files.resolveLinks(name)
	if err != nil {
		return true
	}
	file, err := readFile(files, fileEntry{name, resolvedPath}, MaxFileBytes)
	return err != nil || regexp.MustCompile(`\bess/\d`).Match(file.Data) || FindDeclaredName([]File{file}) != ""
}

// FindDeclaredName returns the value of the top-level `system` key in system.yaml, else in the first of files that
// has one, else "". It does not compile them.
func FindDeclaredName(files []File) string {
	if index := slices.IndexFunc(files, func(file File) bool { return path.Base(file.Path) == SystemName }); index > 0 {
		files = slices.Concat(files[index:index+1], files[:index], files[index+1:])
	}
	for _, file := range files {
		if !bytes.Contains(file.Data, []byte("system")) {
			continue
		}
		if document, diagnostics := yamltree.Parse(file.Data); diagnostics == nil {
			if name := document.Get("system"); name != nil && name.Kind == yamltree.String {
				return name.Text
			}
		}
	}
	return ""
}

// openFiles returns the files of commit, or of the working tree if commit is "", and the path of their root.
func (r *Repo) openFiles(commit string) (files linkResolvingFS, root string, err error) {
	if commit == "" {
		return diskFS{}, filepath.ToSlash(r.Dir), nil
	}
	tree, err := r.OpenTree(commit)
	return confinedFS{tree}, ".", err
}

// splitNUL splits the output of a git command that ran with -z.
func splitNUL(out []byte) []string {
	return strings.FieldsFunc(string(out), func(c rune) bool { return c == 0 })
}
