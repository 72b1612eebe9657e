// Package source finds and reads the files of one revision of a specification.
package source

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"path"

	"ripple/internal/base/yamltree"
	"ripple/query/input"
)

// The limits of one specification.
const (
	MaxFileBytes  = yamltree.MaxBytes
	MaxTotalBytes = 512 << 20 // all files together, or one compiled model
	MaxFiles      = 20_000
	MaxEntries    = 200_000 // files and directories of any kind that a scan visits
)

// LimitError reports a specification that exceeds one of these limits.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// File is one file of a specification.
type File = input.File

// NewFile returns a File with the hash of data.
func NewFile(path string, data []byte) File {
	return File{Path: path, Data: data, Hash: sha256.Sum256(data)}
}

// isYAML reports whether a scan reads a file of this name.
func isYAML(name string) bool {
	ext := path.Ext(name)
	return ext == ".yaml" || ext == ".yml"
}

// readLimited reads r, and fails if it exceeds limit bytes. size is the size from Stat, which is zero for a pipe.
func readLimited(r io.Reader, name string, size, limit int64) ([]byte, error) {
	if size <= limit {
		buffer := bytes.NewBuffer(make([]byte, 0, max(0, size)+bytes.MinRead))
		if _, err := buffer.ReadFrom(io.LimitReader(r, limit+1)); err != nil {
			return nil, fmt.Errorf("read %s: %w", name, err)
		}
		if int64(buffer.Len()) <= limit {
			return buffer.Bytes(), nil
		}
	}
	return nil, newSizeLimitError(name, limit)
}

func newSizeLimitError(name string, limit int64) error {
	return LimitError(fmt.Sprintf("%s is larger than the limit of %d MiB", name, limit>>20))
}
