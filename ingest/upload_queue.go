package ingest

import (
	"context"
	"io"
	"net"

	"golang.org/x/sync/semaphore"
)

const (
	uploadChunkBytes = 64 << 10
	// maxArchiveChunks is enough to detect an archive that exceeds MaxArchiveBytes.
	maxArchiveChunks = MaxArchiveBytes/uploadChunkBytes + 1
)

// uploadQueue bounds the memory of concurrent uploads. They are received in parallel, so that a stalled
// client delays no other, and are expanded and stored one at a time.
type uploadQueue struct{ chunks, worker *semaphore.Weighted }

func newUploadQueue() uploadQueue {
	return uploadQueue{chunks: semaphore.NewWeighted(2 * maxArchiveChunks), worker: semaphore.NewWeighted(1)}
}

// run buffers body, waits for the worker, and calls process with the buffered bytes.
func (q uploadQueue) run(ctx context.Context, body io.Reader, process func(io.Reader) (Result, error)) (Result, error) {
	var buffered net.Buffers
	for isComplete := false; !isComplete && len(buffered) < maxArchiveChunks; {
		// Waiting here could deadlock, because the other uploads also hold chunks.
		if !q.chunks.TryAcquire(1) {
			return Result{}, ErrBusy
		}
		defer q.chunks.Release(1) // each chunk is held until run returns
		chunk, err := io.ReadAll(io.LimitReader(body, uploadChunkBytes))
		if err != nil {
			return Result{}, newInvalidError("receiving the archive: %w", err)
		}
		buffered, isComplete = append(buffered, chunk), len(chunk) < uploadChunkBytes
	}
	if err := q.worker.Acquire(ctx, 1); err != nil {
		return Result{}, err
	}
	defer q.worker.Release(1)
	return process(&buffered)
}
