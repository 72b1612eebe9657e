package store

import (
	"math"
	"runtime/debug"
)

// defaultMaxBytes is the default of Replicas.MaxBytes in a process without GOMEMLIMIT.
const defaultMaxBytes = 512 << 20

// The heap bytes that each part of a replica takes once queries have decoded it, fitted to real histories.
const (
	bytesPerBatch       = 1024
	bytesPerDeclaration = 400
	bytesPerBlob        = 400
	bytesPerNode        = 400
	bytesPerEdge        = 40
	// These apply to each byte of a declaration's JSON and of an encoded step.
	bytesPerJSONByte = 4
	bytesPerStepByte = 8
)

// getDefaultMaxBytes leaves two thirds of GOMEMLIMIT to running requests and the garbage collector.
func getDefaultMaxBytes() int64 {
	if limit := debug.SetMemoryLimit(-1); limit != math.MaxInt64 {
		return limit / 3
	}
	return defaultMaxBytes
}

// estimateBytes returns the heap size that b adds to a replica.
func (b *Batch) estimateBytes() int64 {
	contentBytes := 0
	for _, declaration := range b.Declarations {
		contentBytes += bytesPerJSONByte * len(declaration.JSON)
	}
	for _, step := range b.Steps {
		contentBytes += bytesPerStepByte * len(step.Data)
	}
	return int64(bytesPerBatch + contentBytes + bytesPerDeclaration*len(b.Declarations) +
		bytesPerBlob*len(b.Blobs) + bytesPerNode*len(b.Nodes) + bytesPerEdge*len(b.Graph.AddedEdges))
}

// estimateBytes returns the heap size of the replica of s.
func (s *Snapshot) estimateBytes() int64 {
	s.blobs.mu.Lock()
	defer s.blobs.mu.Unlock()
	return s.logBytes + int64(s.blobs.cachedBytes)
}

// evictOverLimit enforces r.MaxBytes. A request keeps the snapshot that it is reading.
func (r *Replicas) evictOverLimit() {
	r.mu.Lock()
	snapshots := r.latest.Values() // least recently used first
	var totalBytes int64
	for _, snapshot := range snapshots {
		totalBytes += snapshot.estimateBytes()
	}
	evictedCount := 0
	for ; totalBytes > r.MaxBytes && r.latest.Len() > 1; evictedCount++ {
		totalBytes -= snapshots[evictedCount].estimateBytes()
		r.latest.RemoveOldest()
	}
	r.mu.Unlock()
	if evictedCount > 0 && r.OnEvict != nil {
		r.OnEvict()
	}
}

// GetReplicaCache returns the caller's cache of values derived from the replica of s, which is freed with that
// replica. The first call creates it. All calls must use the same Cache type.
func GetReplicaCache[Cache any](s *Snapshot, create func() *Cache) *Cache {
	if s.cache.Load() == nil {
		s.cache.CompareAndSwap(nil, create())
	}
	return s.cache.Load().(*Cache)
}
