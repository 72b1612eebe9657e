package source

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	maxObjectSize = 256 << 20
	maxCacheSize  = 128 << 20
	// Above minCacheSize, the cache keeps only the objects that were used for the last retainedCommitCount commits.
	minCacheSize        = 2 << 20
	retainedCommitCount = 3
)

// gitObject is a commit, a tree or a blob. It is shared, and its content never changes.
type gitObject struct {
	kind    string
	data    []byte
	hash    [sha256.Size]byte // of data
	entries []treeEntry       // a tree's entries, sorted by name
	// lastUse is objectReader.commitCount at the last read of the object.
	lastUse int
}

type treeEntry struct {
	name, mode, id string
}

// objectReader reads objects through one `git cat-file --batch` process, with an LRU cache by ID.
type objectReader struct {
	newCommand func() *exec.Cmd

	mu         sync.Mutex
	batch      *batchProcess
	cache      *simplelru.LRU[string, *gitObject]
	cachedSize int
	// commitCount is the number of commit objects that the process has returned.
	commitCount int
	firstErr    error
}

type batchProcess struct {
	cmd       *exec.Cmd
	requests  io.WriteCloser
	responses *bufio.Reader
	stderr    bytes.Buffer
}

func newObjectReader(newCommand func() *exec.Cmd) *objectReader {
	r := &objectReader{newCommand: newCommand}
	// The size is positive, which is all that NewLRU checks. Bytes bound the cache, not entries.
	r.cache, _ = simplelru.NewLRU(math.MaxInt, func(_ string, evicted *gitObject) { r.cachedSize -= len(evicted.data) })
	return r
}

func (r *objectReader) readObject(id string) (_ *gitObject, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer func() { r.firstErr = cmp.Or(r.firstErr, err) }()
	if object, ok := r.cache.Get(id); ok {
		object.lastUse = r.commitCount
		return object, nil
	}
	if _, err := hex.DecodeString(id); err != nil {
		return nil, fmt.Errorf("%q is not an object id", id)
	}
	if r.batch == nil {
		batch, err := startBatch(r.newCommand())
		if err != nil {
			return nil, fmt.Errorf("git cat-file: %w", err)
		}
		r.batch = batch
	}
	object, err := r.batch.readObject(id)
	if err != nil {
		// Requests and responses may be out of sync now, so the next read starts a new process.
		failed := r.batch
		r.batch = nil
		_ = failed.cmd.Process.Kill()
		_ = failed.cmd.Wait()
		return nil, errors.New(strings.TrimSpace(fmt.Sprintf("git object %s: %v\n%s", id, err, &failed.stderr)))
	}
	r.cacheObject(id, object)
	return object, nil
}

// cacheObject adds object to the cache, and evicts what exceeds its limits.
func (r *objectReader) cacheObject(id string, object *gitObject) {
	if object.kind == "commit" {
		r.commitCount++
	}
	object.lastUse = r.commitCount
	r.cache.Add(id, object)
	for r.cachedSize += len(object.data); r.cachedSize > minCacheSize; r.cache.RemoveOldest() {
		if _, oldest, _ := r.cache.GetOldest(); r.cachedSize <= maxCacheSize && r.commitCount-oldest.lastUse < retainedCommitCount {
			return
		}
	}
}

func (r *objectReader) close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	batch := r.batch
	if batch == nil {
		return nil
	}
	r.batch = nil
	err := batch.requests.Close()
	_ = batch.cmd.Wait() // it only read, and a canceled context may have killed it
	return err
}

func startBatch(cmd *exec.Cmd) (*batchProcess, error) {
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	responses, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	batch := &batchProcess{cmd: cmd, requests: requests, responses: bufio.NewReaderSize(responses, 64<<10)}
	cmd.Stderr = &batch.stderr
	return batch, cmd.Start()
}

// readObject requests one object. The response is "id type size", the content and a newline, or "id missing".
func (b *batchProcess) readObject(id string) (*gitObject, error) {
	if _, err := io.WriteString(b.requests, id+"\n"); err != nil {
		return nil, err
	}
	header, err := b.responses.ReadString('\n')
	if err != nil {
		return nil, err
	}
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return nil, errors.New("missing from the repository")
	}
	size, err := strconv.Atoi(fields[2])
	if err != nil {
		return nil, err
	}
	if size > maxObjectSize {
		return nil, fmt.Errorf("larger than %d MiB", maxObjectSize>>20)
	}
	data := make([]byte, size+1)
	if _, err := io.ReadFull(b.responses, data); err != nil {
		return nil, err
	}
	object := &gitObject{kind: fields[1], data: data[:size:size], hash: sha256.Sum256(data[:size])}
	if object.kind == "tree" {
		object.entries, err = parseTree(object.data, len(fields[0])/2)
	}
	return object, err
}

// parseTree reads entries of the form "mode name\x00id", where the id is raw bytes.
func parseTree(data []byte, idSize int) ([]treeEntry, error) {
	var entries []treeEntry
	for len(data) > 0 {
		head, rest, _ := bytes.Cut(data, []byte{0})
		mode, name, _ := strings.Cut(string(head), " ")
		if len(rest) < idSize || name == "" || name == "." || name == ".." || strings.Contains(name, "/") {
			return nil, errors.New("malformed tree")
		}
		entries = append(entries, treeEntry{name: name, mode: strings.TrimLeft(mode, "0"), id: hex.EncodeToString(rest[:idSize])})
		data = rest[idSize:]
	}
	// Git sorts a directory as if its name ended in a slash.
	slices.SortFunc(entries, func(a, b treeEntry) int { return strings.Compare(a.name, b.name) })
	return entries, nil
}
