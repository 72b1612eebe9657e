// Package parallel runs work on other goroutines and propagates their panics to the caller, where a
// server can recover from them.
package parallel

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// For calls work for each index below n, in parallel batches. A single batch runs on the caller's
// goroutine. A panic in work is raised again in the caller.
func For(n, batch int, work func(i int)) {
	var next atomic.Int64
	run := func() error {
		for {
			end := int(next.Add(int64(batch)))
			if end-batch >= n {
				return nil
			}
			for i := end - batch; i < min(end, n); i++ {
				work(i)
			}
		}
	}
	var others Group
	for range min(runtime.GOMAXPROCS(0), (n+batch-1)/batch) - 1 {
		others.Go(run)
	}
	if err := cmp.Or(RecoverPanics(run)(), others.Wait()); err != nil {
		panic(err)
	}
}

// Group is an [errgroup.Group] whose Wait returns a goroutine's panic as an error.
type Group struct{ errgroup.Group }

// Go calls work on a new goroutine.
func (g *Group) Go(work func() error) { g.Group.Go(RecoverPanics(work)) }

// RecoverPanics wraps work so that a panic is returned as an error.
func RecoverPanics(work func() error) func() error {
	return func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		return work()
	}
}
