package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"strings"
	"sync"
	"time"
)

// loadStatistics are the measurements of a load test.
type loadStatistics struct {
	mu        sync.Mutex
	durations []quantity
	failures  int
	// resident is the server's highest memory in each half of the run.
	resident [2]float64
	// ingestTime is how long the ingest ran concurrently with the clients.
	ingestTime time.Duration
}

func (l *loadStatistics) recordRequest(elapsed time.Duration, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.durations = append(l.durations, newDuration(elapsed)); err != nil {
		if l.failures++; l.failures == 1 {
			log.Println(err)
		}
	}
}

func (r *replay) addLoadRows(ctx context.Context) {
	r.advanceTo(ctx, len(r.commitIDs))
	l := r.applyLoad(ctx)
	work := fmt.Sprintf("%d clients for %s during an ingest, %s: ", clientCount, r.loadDuration, r.title)
	p95 := computePercentile(l.durations, 95)
	summary := formatGrouped("%d errors in %d requests, %s of ingest", l.failures, len(l.durations), l.ingestTime.Round(time.Second))
	r.addRow(work+"p95", p95, r.maxImprovedRatio, compareToLimit(p95, newDuration(time.Second)), comparison{summary, true, l.failures > 0})
	// Memory counts as bounded if it has stopped growing, with a margin for uncollected garbage.
	first, second := quantity{l.resident[0], unitBytes}, quantity{l.resident[1], unitBytes}
	r.addRow(work+"the server's memory", second, noRegression, compareRatio(second, first, "the first half", 1.5))
}

// applyLoad sends random requests from clientCount clients to a new server for r.loadDuration, during an ingest.
func (r *replay) applyLoad(ctx context.Context) *loadStatistics {
	s := r.startServer(ctx, r.target)
	defer s.stop()
	subjects, l := s.fetchSubjects(ctx), &loadStatistics{}
	// The clients use ctx, so that the requests in flight at the end complete.
	running, stop := context.WithTimeout(ctx, r.loadDuration)
	defer stop()
	var workers sync.WaitGroup
	for client := range uint64(clientCount) {
		workers.Go(func() {
			random := rand.New(rand.NewPCG(r.seed, client))
			for more := true; more; more = running.Err() == nil {
				start := time.Now()
				_, err := s.getSystemPath(ctx, allRequests[random.IntN(len(allRequests))].generatePath(subjects, random))
				l.recordRequest(time.Since(start), err)
			}
		})
	}
	var ingestErr, err error
	workers.Go(func() { l.ingestTime, ingestErr = r.ingestUntil(running) })
	for start := time.Now(); err == nil && (running.Err() == nil || l.resident[1] == 0); time.Sleep(r.loadDuration / 50) {
		var resident float64
		half := min(1, time.Since(start)/(r.loadDuration/2))
		resident, err = s.fetchResidentMemory(ctx)
		l.resident[half] = max(l.resident[half], resident)
	}
	workers.Wait()
	abortOnError(errors.Join(err, ingestErr))
	return l
}

// ingestUntil ingests the remaining commits until ctx ends, and returns the elapsed time.
func (r *replay) ingestUntil(ctx context.Context) (time.Duration, error) {
	start := time.Now()
	command := newInterruptibleCommand(ctx, r.program, append(strings.Fields(historyArgs), r.listStoreFlags()...)...)
	command.Dir = r.dir
	if _, err := runCommand(command); err != nil && ctx.Err() == nil {
		return 0, err
	}
	return min(r.loadDuration, time.Since(start)), nil
}
