package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"
)

const (
	modeTree      = "40000"
	modeSymlink   = "120000"
	modeSubmodule = "160000"
)

// Tree is the files of one commit. It reports symbolic links and leaves following them to ReadFS.
type Tree struct {
	objects *objectReader
	root    treeEntry
}

// OpenTree returns the files of commit, which must be a full ID.
func (r *Repo) OpenTree(commit string) (*Tree, error) {
	object, err := r.objects.readObject(commit)
	if err != nil {
		return nil, err
	}
	firstLine, _, _ := bytes.Cut(object.data, []byte("\n"))
	id, ok := strings.CutPrefix(string(firstLine), "tree ")
	if !ok {
		return nil, fmt.Errorf("git object %s is not a commit", commit)
	}
	return &Tree{objects: r.objects, root: treeEntry{name: ".", mode: modeTree, id: id}}, nil
}

// Read reads the specification at a path of a commit.
func (r *Repo) Read(commit, treePath string) ([]File, error) {
	files, err := r.OpenTree(commit)
	if err != nil {
		return nil, err
	}
	return ReadFS(files, treePath)
}

// Lstat implements fs.ReadLinkFS.
func (t *Tree) Lstat(name string) (fs.FileInfo, error) {
	entry, err := t.findEntry(name)
	if err != nil {
		return nil, err
	}
	return entryInfo{entry, t.objects}, nil
}

// ReadLink implements fs.ReadLinkFS. Git stores a link as a file that contains its target.
func (t *Tree) ReadLink(name string) (string, error) {
	target, err := fs.ReadFile(t, name)
	return string(target), err
}

// Open implements fs.FS.
func (t *Tree) Open(name string) (fs.File, error) {
	entry, err := t.findEntry(name)
	if err != nil {
		return nil, err
	}
	object, err := t.readEntry(entry)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	info := entryInfo{entry, t.objects}
	if info.IsDir() {
		return &openDir{entryInfo: info, unread: object.entries}, nil
	}
	return &openBlob{entryInfo: info, Reader: bytes.NewReader(object.data), object: object}, nil
}

func (t *Tree) readEntry(entry treeEntry) (*gitObject, error) {
	if entry.mode == modeSubmodule {
		return nil, fmt.Errorf("%s is a submodule, whose files this repository does not contain: run Ripple inside it", entry.name)
	}
	return t.objects.readObject(entry.id)
}

func (t *Tree) findEntry(name string) (treeEntry, error) {
	if !fs.ValidPath(name) {
		return treeEntry{}, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	entry := t.root
	if name == "." {
		return entry, nil
	}
	for segment := range strings.SplitSeq(name, "/") {
		var err error
		if entry, err = t.findChild(entry, segment); err != nil {
			return treeEntry{}, &fs.PathError{Op: "open", Path: name, Err: err}
		}
	}
	return entry, nil
}

func (t *Tree) findChild(dir treeEntry, name string) (treeEntry, error) {
	object, err := t.readEntry(dir)
	if err != nil {
		return treeEntry{}, err
	}
	index, found := slices.BinarySearchFunc(object.entries, name, func(e treeEntry, name string) int {
		return strings.Compare(e.name, name)
	})
	if !found {
		return treeEntry{}, fs.ErrNotExist
	}
	return object.entries[index], nil
}

// entryInfo is the fs.FileInfo of a tree's entry.
type entryInfo struct {
	entry   treeEntry
	objects *objectReader
}

func (i entryInfo) Name() string               { return i.entry.name }
func (i entryInfo) IsDir() bool                { return i.Mode().IsDir() }
func (i entryInfo) ModTime() time.Time         { return time.Time{} }
func (i entryInfo) Sys() any                   { return nil }
func (i entryInfo) Stat() (fs.FileInfo, error) { return i, nil }
func (i entryInfo) Close() error               { return nil }

func (i entryInfo) Mode() fs.FileMode {
	switch i.entry.mode {
	case modeTree, modeSubmodule:
		return fs.ModeDir | 0o555
	case modeSymlink:
		return fs.ModeSymlink | 0o444
	}
	return 0o444
}

// Size reads the blob, since a tree does not record it. Opening the file reports a failure.
func (i entryInfo) Size() int64 {
	if i.IsDir() {
		return 0
	}
	object, err := i.objects.readObject(i.entry.id)
	if err != nil {
		return 0
	}
	return int64(len(object.data))
}

type openBlob struct {
	entryInfo
	*bytes.Reader
	object *gitObject
}

type openDir struct {
	entryInfo
	unread []treeEntry
}

func (d *openDir) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: d.Name(), Err: errors.New("is a directory")}
}

func (d *openDir) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(d.unread) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(d.unread) {
		n = len(d.unread)
	}
	list := make([]fs.DirEntry, n)
	for i, entry := range d.unread[:n] {
		list[i] = fs.FileInfoToDirEntry(entryInfo{entry, d.objects})
	}
	d.unread = d.unread[n:]
	return list, nil
}
