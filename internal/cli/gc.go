package cli

import (
	"os"
	"runtime/debug"
	"time"
)

// delayGarbageCollection raises the GC target for 100 ms, unless GOGC is set, so that the comparison of a real
// specification ends before the first collection.
func delayGarbageCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(1000) // puts the first collection at 40 MiB
	time.AfterFunc(100*time.Millisecond, func() { debug.SetGCPercent(100) })
}

// historyBallastBytes is allocated during `ingest --history`, and never written. It lets the heap grow by that much
// more between collections: a history allocates far more than it retains.
const historyBallastBytes = 32 << 20
