package source

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// linkResolvingFS is a file system whose symbolic links can be resolved.
type linkResolvingFS interface {
	fs.FS
	// resolveLinks returns the canonical, link-free path of name.
	resolveLinks(name string) (string, error)
}

// diskFS accepts any path on disk, since a link in a specification may point outside its directory.
type diskFS struct{}

func (diskFS) Open(name string) (fs.File, error)      { return os.Open(name) }
func (diskFS) Stat(name string) (fs.FileInfo, error)  { return os.Stat(name) }
func (diskFS) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(name) }
func (diskFS) ReadLink(name string) (string, error)   { return os.Readlink(name) }

func (diskFS) resolveLinks(name string) (string, error) {
	target, err := ResolveRealPath(name)
	return filepath.ToSlash(target), err
}

// ResolveRealPath returns the absolute, link-free form of diskPath.
func ResolveRealPath(diskPath string) (string, error) {
	resolved, err := filepath.EvalSymlinks(diskPath)
	if err != nil || filepath.IsAbs(resolved) {
		return resolved, err
	}
	workingDir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	workingDir, err = filepath.EvalSymlinks(workingDir) // Getwd may return $PWD, which can contain links
	return filepath.Join(workingDir, resolved), err
}

// confinedFS resolves links itself, and rejects those that escape the file system.
type confinedFS struct{ fs.FS }

var (
	errLinkEscapes = errors.New("a symbolic link leads out of the tree")
	errLinkLoop    = errors.New("too many symbolic links")
)

func (c confinedFS) Stat(name string) (fs.FileInfo, error)      { return fs.Stat(c.FS, name) }
func (c confinedFS) Lstat(name string) (fs.FileInfo, error)     { return fs.Lstat(c.FS, name) }
func (c confinedFS) ReadLink(name string) (string, error)       { return fs.ReadLink(c.FS, name) }
func (c confinedFS) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(c.FS, name) }

func (c confinedFS) resolveLinks(name string) (string, error) {
	const maxLinks = 40
	resolved, rest := ".", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(resolved, rest[0])
		rest = rest[1:]
		if !fs.ValidPath(next) {
			return "", &fs.PathError{Op: "open", Path: name, Err: errLinkEscapes}
		}
		info, err := c.Lstat(next)
		if err != nil {
			return "", err
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			resolved = next
			continue
		}
		target, err := c.ReadLink(next)
		switch links++; {
		case err != nil:
			return "", err
		case path.IsAbs(target):
			return "", &fs.PathError{Op: "open", Path: name, Err: errLinkEscapes}
		case links > maxLinks:
			return "", &fs.PathError{Op: "open", Path: name, Err: errLinkLoop}
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return resolved, nil
}
