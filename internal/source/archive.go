package source

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
)

// MaxArchiveBytes limits an archive, both compressed and expanded.
const MaxArchiveBytes = 128 << 20

// ErrArchiveTooLarge is returned, wrapped, for an archive that exceeds a limit.
var ErrArchiveTooLarge = errors.New("the archive is too large")

var errExpandedTooLarge = fmt.Errorf("%w: the limit is %d MiB once expanded", ErrArchiveTooLarge, MaxArchiveBytes>>20)

// WriteArchive writes files as a gzipped tar archive.
func WriteArchive(w io.Writer, files []File) error {
	zipped := gzip.NewWriter(w)
	archive := tar.NewWriter(zipped)
	for _, file := range files {
		if err := archive.WriteHeader(&tar.Header{Name: file.Path, Size: int64(len(file.Data)), Mode: 0o644}); err != nil {
			return err
		}
		if _, err := archive.Write(file.Data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), zipped.Close())
}

// ReadArchive reads the files of a gzipped tar archive into memory, in the archive's order. It
// rejects links, devices, duplicate names and paths that escape the archive.
func ReadArchive(r io.Reader) ([]File, error) {
	unzipped, err := gzip.NewReader(&limitedReader{r, MaxArchiveBytes})
	if err != nil {
		return nil, fmt.Errorf("not a gzipped tar archive: %w", err)
	}
	expanded := &limitedReader{unzipped, MaxArchiveBytes}
	archive := tar.NewReader(expanded)
	var files []File
	seen := map[string]bool{}
	for remainingBytes := int64(MaxArchiveBytes); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, expanded) // gzip's checksum comes last
			return files, err
		}
		if err != nil {
			return nil, fmt.Errorf("reading the archive: %w", err)
		}
		name, err := validateEntryName(header)
		switch remainingBytes -= header.Size; { // a sparse file expands beyond its archived bytes
		case err != nil:
			return nil, err
		case remainingBytes < 0:
			return nil, errExpandedTooLarge
		case name == "":
			continue
		case seen[name]:
			return nil, fmt.Errorf("the archive contains %q twice", name)
		case len(files) == MaxFiles:
			return nil, fmt.Errorf("%w: the limit is %d files", ErrArchiveTooLarge, MaxFiles)
		}
		data, err := io.ReadAll(archive)
		if err != nil {
			return nil, fmt.Errorf("reading %q in the archive: %w", name, err)
		}
		seen[name], files = true, append(files, NewFile(name, data))
	}
}

// validateEntryName returns the path of a regular file, and "" for a directory or a global header.
func validateEntryName(header *tar.Header) (string, error) {
	name := strings.TrimSuffix(strings.TrimPrefix(header.Name, "./"), "/")
	switch {
	case header.Typeflag == tar.TypeXGlobalHeader: // git archive writes one
		return "", nil
	case name != "" && !fs.ValidPath(name), strings.Contains(name, `\`), header.Name == "/":
		return "", fmt.Errorf("%q in the archive is not a plain relative path", header.Name)
	case header.Typeflag == tar.TypeDir:
		return "", nil
	case header.Typeflag != tar.TypeReg || name == "":
		return "", fmt.Errorf("%q in the archive is a link or a special file: only regular files are accepted", header.Name)
	}
	return name, nil
}

// limitedReader fails once more than remaining bytes are read, where io.LimitReader would report EOF.
type limitedReader struct {
	r         io.Reader
	remaining int64
}

func (c *limitedReader) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	if c.remaining -= int64(n); c.remaining < 0 {
		return 0, errExpandedTooLarge
	}
	return n, err
}
