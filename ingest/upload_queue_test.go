package ingest

import (
	"bytes"
	"errors"
	"io"
	"testing"
)

func TestUploadQueue_BoundsBufferedBytes(t *testing.T) {
	queue := newUploadQueue()
	queue.chunks.TryAcquire(2*maxArchiveChunks - 3)
	upload := func(byteCount int) (Result, error) {
		return queue.run(t.Context(), bytes.NewReader(make([]byte, byteCount)), func(received io.Reader) (Result, error) {
			data, err := io.ReadAll(received)
			return Result{Total: len(data)}, err
		})
	}
	if _, err := upload(4 * uploadChunkBytes); !errors.Is(err, ErrBusy) {
		t.Errorf("4 chunks with 3 free: got %v, expected ErrBusy", err)
	}
	for _, byteCount := range []int{0, 2 * uploadChunkBytes, 3*uploadChunkBytes - 1} {
		if result, err := upload(byteCount); err != nil || result.Total != byteCount {
			t.Errorf("got %d bytes and %v, expected %d bytes", result.Total, err, byteCount)
		}
	}
}
