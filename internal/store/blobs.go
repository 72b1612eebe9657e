package store

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/source"
)

const (
	contentCacheBytes = 128 << 20
	// baseDictionary is the zstd dictionary ID by which a packed blob refers to its base.
	baseDictionary = 1
)

// blobCache has the metadata of all blobs of a generation, and caches their unpacked contents.
type blobCache struct {
	mu          sync.Mutex
	byHash      map[model.Hash]Blob
	deltaBytes  map[model.Hash]int // by base: the total size of the blobs packed against it
	contents    map[model.Hash][]byte
	cachedBytes int
}

func newBlobCache() *blobCache {
	return &blobCache{byHash: map[model.Hash]Blob{}, deltaBytes: map[model.Hash]int{}, contents: map[model.Hash][]byte{}}
}

// add registers blobs. It retains Packed if set, since a writer reads blobs that are not yet written.
func (b *blobCache) add(added []Blob) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, blob := range added {
		b.byHash[blob.Hash] = blob
		b.deltaBytes[blob.Base] += blob.Size
	}
}

func (b *blobCache) lookup(hash model.Hash) (blob Blob, content []byte, known bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	blob, known = b.byHash[hash]
	return blob, b.contents[hash], known
}

func (b *blobCache) cacheContent(hash model.Hash, content []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.cachedBytes += len(content); b.cachedBytes > contentCacheBytes {
		b.contents, b.cachedBytes = map[model.Hash][]byte{}, len(content)
	}
	b.contents[hash] = content
}

// ListFiles returns a revision's files without their contents, sorted by path.
func (s *Snapshot) ListFiles(seq Seq) []File {
	return listValues(s.files, seq, func(path string, hash model.Hash) File { return File{path, hash} })
}

// ReadFiles returns a revision's specification, scenario files and ripple.yaml, as source.JoinFiles combines them.
func (s *Snapshot) ReadFiles(ctx context.Context, seq Seq) ([]source.File, error) {
	return s.readFiles(ctx, s.ListFiles(seq))
}

func (s *Snapshot) readFiles(ctx context.Context, paths []File) ([]source.File, error) {
	contents, err := s.readContents(ctx, sliceutil.Map(paths, func(file File) model.Hash { return file.Hash })...)
	if err != nil {
		return nil, err
	}
	return sliceutil.Map(paths, func(file File) source.File {
		return source.File{Path: file.Path, Data: contents[file.Hash], Hash: file.Hash}
	}), nil
}

// ReadBlob returns the content that is stored under hash.
func (s *Snapshot) ReadBlob(ctx context.Context, hash model.Hash) ([]byte, error) {
	contents, err := s.readContents(ctx, hash)
	return contents[hash], err
}

// readContents returns the unpacked content of each hash. It fetches uncached blobs and their bases in one request.
func (s *Snapshot) readContents(ctx context.Context, hashes ...model.Hash) (map[model.Hash][]byte, error) {
	contents := map[model.Hash][]byte{{}: nil}
	var packed []Blob // each base precedes the blobs packed against it
	var collect func(hash model.Hash)
	collect = func(hash model.Hash) {
		if _, seen := contents[hash]; seen {
			return
		}
		blob, content, _ := s.blobs.lookup(hash)
		if contents[hash] = content; content == nil {
			collect(blob.Base)
			packed = append(packed, blob)
		}
	}
	for _, hash := range hashes {
		collect(hash)
	}
	if err := s.fetchPacked(ctx, packed); err != nil {
		return nil, err
	}
	for _, blob := range packed {
		content, err := unpackBlob(blob, contents[blob.Base])
		if err != nil {
			return nil, fmt.Errorf("the stored file %s is corrupt: %w", blob.Hash, err)
		}
		contents[blob.Hash] = content
		s.blobs.cacheContent(blob.Hash, content)
	}
	return contents, nil
}

// fetchPacked reads Packed from the store for each of blobs that lacks it.
func (s *Snapshot) fetchPacked(ctx context.Context, blobs []Blob) error {
	var keys []model.Hash
	for _, blob := range blobs {
		if blob.Packed == nil {
			keys = append(keys, blob.Hash)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	fetched, err := s.store.ReadBlobs(ctx, s.Head, keys)
	if err != nil {
		return err
	}
	for i := range blobs {
		if blobs[i].Packed == nil {
			blobs[i].Packed, fetched = fetched[0], fetched[1:]
		}
	}
	return nil
}

func unpackBlob(blob Blob, base []byte) ([]byte, error) {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderDictRaw(baseDictionary, base))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	content, err := decoder.DecodeAll(blob.Packed, []byte{})
	if err == nil && model.Sum(content) != blob.Hash {
		err = fmt.Errorf("its content has the hash %s", model.Sum(content))
	}
	return slices.Clip(content), err
}
