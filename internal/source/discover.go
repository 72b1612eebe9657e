package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"ripple/internal/base/parallel"
	"ripple/internal/base/yamltree"
)

// The files that identify a directory as a specification.
const (
	ManifestName = "ess-inputs.yaml"
	SystemName   = "system.yaml"
)

// ErrNoSpecification is returned, wrapped, for a directory that contains neither of those files.
var ErrNoSpecification = errors.New("no specification here: a directory needs " + SystemName + " or " + ManifestName + " directly inside")

// Read reads the specification at a path on disk: a directory, a single file or compiled JSON.
func Read(name string) ([]File, error) { return loadSpecification(diskFS{}, filepath.ToSlash(name)) }

// Discover reads the specification whose directory is the root of fsys.
func Discover(fsys fs.FS) ([]File, error) { return ReadFS(fsys, ".") }

// ReadFS is Read for a path inside fsys, such as a git tree or an archive. The files come sorted
// by path. Links that fsys reports through fs.ReadLinkFS are followed here, never out of fsys, so
// fsys need not follow them. Open may be called from several goroutines.
func ReadFS(fsys fs.FS, name string) ([]File, error) {
	return loadSpecification(confinedFS{fsys}, name)
}

// fileEntry is a file to read: its path in the specification, and its link-free path in the file system.
type fileEntry struct{ path, resolvedPath string }

func loadSpecification(t linkResolvingFS, name string) ([]File, error) {
	if _, onDisk := t.(diskFS); onDisk && !isDirectory(t, name) { // a pipe such as /dev/fd/63 has no name to resolve to
		return readSingleFile(t, fileEntry{path.Base(name), name})
	}
	root, err := t.resolveLinks(name)
	if err != nil {
		return nil, err
	}
	if !isDirectory(t, root) {
		return readSingleFile(t, fileEntry{path.Base(name), root})
	}
	var entries []fileEntry
	switch {
	case pathExists(t, path.Join(root, ManifestName)):
		entries, err = listManifestFiles(t, root)
	case pathExists(t, path.Join(root, SystemName)):
		entries, err = scanYAMLFiles(t, root)
	default:
		err = fmt.Errorf("%s: %w", name, ErrNoSpecification)
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(entries, func(a, b fileEntry) int { return cmp.Compare(a.path, b.path) })
	files, err := readEntries(t, entries)
	return slices.DeleteFunc(files, isProjectFile), err
}

// isProjectFile reports whether file is the ripple.yaml beside a specification at a repository's root. A
// specification file of that name cannot have the key `systems`.
func isProjectFile(file File) bool {
	if file.Path != "ripple.yaml" {
		return false
	}
	document, diagnostics := yamltree.Parse(file.Data)
	return diagnostics == nil && document.Get("systems") != nil
}

func pathExists(t linkResolvingFS, name string) bool {
	_, err := fs.Lstat(t, name)
	return !errors.Is(err, fs.ErrNotExist)
}

func readSingleFile(t linkResolvingFS, e fileEntry) ([]File, error) {
	limit := int64(MaxTotalBytes)
	if isYAML(e.path) {
		limit = MaxFileBytes
	}
	file, err := readFile(t, e, limit)
	if err != nil {
		return nil, err
	}
	return []File{file}, nil
}

func readFile(t linkResolvingFS, e fileEntry, limit int64) (File, error) {
	f, err := t.Open(e.resolvedPath)
	if err != nil {
		return File{}, err
	}
	defer f.Close()
	if blob, isBlob := f.(*openBlob); isBlob && blob.Len() <= int(limit) { // commits share the content of an unchanged file
		return File{Path: e.path, Data: blob.object.data, Hash: blob.object.hash}, nil
	}
	info, err := f.Stat()
	if err != nil {
		return File{}, err
	}
	data, err := readLimited(f, e.path, info.Size(), limit)
	return NewFile(e.path, data), err
}

func readEntries(t linkResolvingFS, entries []fileEntry) ([]File, error) {
	if err := checkLimits(t, entries); err != nil {
		return nil, err
	}
	files, failures := make([]File, len(entries)), make([]error, len(entries))
	parallel.For(len(entries), 1, func(i int) { files[i], failures[i] = readFile(t, entries[i], MaxFileBytes) })
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	return files, nil
}

var errTooManyFiles = LimitError(fmt.Sprintf("the specification has more than the limit of %d files", MaxFiles))

// checkLimits validates the number, types and sizes of entries before any is read.
func checkLimits(t linkResolvingFS, entries []fileEntry) error {
	if len(entries) > MaxFiles {
		return errTooManyFiles
	}
	var total int64
	for _, e := range entries {
		info, err := fs.Stat(t, e.resolvedPath)
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a regular file", e.path)
		}
		if info.Size() > MaxFileBytes {
			return newSizeLimitError(e.path, MaxFileBytes)
		}
		if total += info.Size(); total > MaxTotalBytes {
			return newSizeLimitError("the specification", MaxTotalBytes)
		}
	}
	return nil
}

// scanner finds every YAML file under a directory, and enters each link-resolved directory once.
type scanner struct {
	tree       linkResolvingFS
	visited    map[string]bool
	links      []fileEntry
	files      []fileEntry
	entryCount int
}

func scanYAMLFiles(t linkResolvingFS, root string) ([]fileEntry, error) {
	s := scanner{tree: t, visited: map[string]bool{}}
	err := s.scanDirectory(fileEntry{".", root})
	// Links are followed last, so that a directory inside the specification keeps its own path.
	for i := 0; err == nil && i < len(s.links); i++ {
		err = s.followLink(s.links[i])
	}
	return s.files, err
}

func (s *scanner) scanDirectory(dir fileEntry) error {
	if s.visited[dir.resolvedPath] {
		return nil
	}
	s.visited[dir.resolvedPath] = true
	children, err := fs.ReadDir(s.tree, dir.resolvedPath)
	if err != nil {
		return err
	}
	if s.entryCount += len(children); s.entryCount > MaxEntries {
		return LimitError(fmt.Sprintf("the directory contains more than the limit of %d entries: list the specification's files in %s", MaxEntries, ManifestName))
	}
	for _, child := range children {
		e := fileEntry{path.Join(dir.path, child.Name()), path.Join(dir.resolvedPath, child.Name())}
		switch {
		case child.Type()&fs.ModeSymlink != 0:
			s.links = append(s.links, e)
		case child.IsDir():
			if err := s.scanDirectory(e); err != nil {
				return err
			}
		case isYAML(e.path):
			s.files = append(s.files, e)
		}
	}
	return nil
}

func (s *scanner) followLink(link fileEntry) error {
	target, err := s.tree.resolveLinks(link.resolvedPath)
	if err != nil {
		// A link that escapes the tree may point to a directory of declarations; a broken link cannot.
		if isYAML(link.path) || errors.Is(err, errLinkEscapes) {
			return fmt.Errorf("follow the link %s: %w", link.path, err)
		}
		return nil
	}
	link.resolvedPath = target
	info, err := fs.Stat(s.tree, target)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return s.scanDirectory(link)
	case isYAML(link.path):
		s.files = append(s.files, link)
	}
	return nil
}
