package ingest_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"ripple/ingest"
	"ripple/internal/dev/bench/synth"
	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/store"
)

const childVariable = "RIPPLE_TEST_INGESTER"

// TestMain runs this binary as an ingester process if childVariable is set, for the tests that kill one. It prints a line
// as it starts and after each write.
func TestMain(m *testing.M) {
	if os.Getenv(childVariable) == "" {
		historiesDirectory = testutil.ValueOrPanic(os.MkdirTemp("", "ripple-histories-"))
		m.Run()
		_ = os.RemoveAll(historiesDirectory) // a leftover does not affect the result
		return
	}
	fmt.Println()
	opened, err := ingest.Open(context.Background(), ingest.StoreOptions{
		Location: os.Args[1], OnMigration: func(ingest.MigrationProgress) { fmt.Println() },
	})
	if err == nil {
		ingester := ingest.New(opened)
		ingester.Progress = func(int, int) { fmt.Println() }
		if cacheDirectory := os.Getenv(cacheVariable); cacheDirectory != "" {
			_, err = ingester.Sync(context.Background(), testSystem{system: os.Args[2]}.newSyncRequest(os.Args[3], cacheDirectory))
		} else {
			_, err = ingester.History(context.Background(), ingest.HistoryRequest{System: os.Args[2], Path: os.Args[3]})
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(3)
	}
}

func (s testSystem) newIngesterCommand(t *testing.T, path string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), testutil.Must(os.Executable())(t), s.location, s.system, path)
	cmd.Env, cmd.Stderr = append(os.Environ(), childVariable+"=1"), os.Stderr
	return cmd
}

// generatedHistory is a specification with two branches, which the first test that needs it writes.
type generatedHistory struct {
	constructCount, commitCount int
	path                        string
	results                     []string
}

var (
	longHistory  = generatedHistory{constructCount: 100, commitCount: 120}
	shortHistory = generatedHistory{constructCount: 50, commitCount: 20}
	// historiesDirectory contains their repositories until TestMain returns.
	historiesDirectory string
)

// get returns the specification's path, which tests must not change, and the query results of an uninterrupted ingest.
func (h *generatedHistory) get(t *testing.T) (path string, results []string) {
	if h.results == nil {
		testutil.RequireGit(t)
		directory := filepath.Join(historiesDirectory, strconv.Itoa(h.commitCount))
		h.path = filepath.Join(directory, "spec")
		testutil.RequireNoError(t, synth.WriteHistory(t.Context(), directory, synth.New(h.constructCount, 1), h.commitCount, "side"))
		clean := newSQLiteSystem(t)
		clean.ingestHistory(t, h.path)
		h.results = clean.runQueries(t)
	}
	return h.path, h.results
}

// startConsistencyChecks polls the latest revision until the test ends, and fails if it is incomplete.
func (s testSystem) startConsistencyChecks(t *testing.T) {
	ctx, replicas := t.Context(), store.NewReplicas(s.store)
	var checks sync.WaitGroup
	checks.Go(func() {
		// The pause grows with the cost of a check, so that the checks do not take a core from the writers.
		for ctx.Err() == nil {
			start := time.Now()
			err := replicas.Read(ctx, s.system, func(snapshot *store.Snapshot) error { return checkRevisionComplete(ctx, snapshot) })
			if err != nil && !errors.Is(err, store.ErrNotFound) && ctx.Err() == nil {
				t.Error(err)
				return
			}
			time.Sleep(20*time.Millisecond + time.Since(start))
		}
	})
	t.Cleanup(checks.Wait)
}

func checkRevisionComplete(ctx context.Context, s *store.Snapshot) error {
	seq := s.Head.Seq
	revision, m := s.Revision(seq), s.Model(seq)
	if _, err := s.ReadFiles(ctx, seq); err != nil {
		return err
	}
	links, err := s.Walker(seq, seq).Edges(ctx, graph.Filter{Types: graph.TypesOf(graph.Checks)})
	if err != nil {
		return err
	}
	scenarios := map[graph.ID]bool{}
	for _, link := range links {
		scenarios[link.From] = true
	}
	if model.New(m.Header, m.Decls).Digest() != revision.Digest || len(scenarios) != revision.Size.Scenarios || seq > 1 && s.Step(seq) == nil {
		return fmt.Errorf("revision %d is incomplete: %+v has %d scenarios in the graph", seq, revision, len(scenarios))
	}
	return nil
}

// startAndKill starts an ingester of path, and kills it shortly after minLines to minLines+2 lines of progress.
func (s testSystem) startAndKill(t *testing.T, path string, minLines int, random *rand.Rand) *exec.Cmd {
	child := s.newIngesterCommand(t, path)
	lines := bufio.NewScanner(testutil.Must(child.StdoutPipe())(t))
	testutil.RequireNoError(t, child.Start())
	for range minLines + random.IntN(3) {
		lines.Scan()
	}
	time.Sleep(time.Duration(random.IntN(15_000)) * time.Microsecond)
	_ = child.Process.Kill() // it may have finished
	return child
}

func testKills(t *testing.T, location string) {
	path, expected := longHistory.get(t)
	s, random := newSystem(t, location), rand.New(rand.NewPCG(1, 1))
	s.startConsistencyChecks(t)
	for kills := 0; kills < testutil.SampleCount(20); {
		child := s.startAndKill(t, path, 1, random)
		switch err := child.Wait(); {
		case child.ProcessState.ExitCode() == 3:
			t.Fatal(err)
		case err != nil:
			kills++
		default:
			testutil.RequireEqual(t, "the query results once the history is complete", expected, s.runQueries(t))
			testutil.RequireNoError(t, s.Delete(t.Context(), s.system))
		}
	}
	s.ingestHistory(t, path)
	testutil.RequireEqual(t, "the query results after a rerun", expected, s.runQueries(t))
}

func testConcurrentIngesters(t *testing.T, location string) {
	path, expected := longHistory.get(t)
	s := newSystem(t, location)
	s.startConsistencyChecks(t)
	var processes errgroup.Group
	for range 4 {
		processes.Go(s.newIngesterCommand(t, path).Run)
	}
	testutil.RequireNoError(t, processes.Wait())
	testutil.RequireEqual(t, "the query results", expected, s.runQueries(t))
	testutil.RequireEqual(t, "the number of revisions", store.Seq(120), testutil.Must(store.FindHead(t.Context(), s.store, s.system))(t).Seq)
}

func TestHistory_SurvivesNeo4jRestart(t *testing.T) {
	server := neo4jdev.StartPrivate(t, neo4jdev.Options{})
	path, expected := longHistory.get(t)
	s := newSystem(t, server.URL())
	var restart errgroup.Group
	interrupt := sync.OnceFunc(func() {
		restart.Go(func() error {
			time.Sleep(20 * time.Millisecond) // until the next write has started
			return errors.Join(server.Kill(), server.Restart())
		})
	})
	s.Progress = func(int, int) { interrupt() }
	_, err := s.History(t.Context(), ingest.HistoryRequest{Path: path, System: s.system})
	if err != nil && !errors.Is(err, ingest.ErrUnavailable) {
		t.Error(err)
	}
	testutil.RequireNoError(t, restart.Wait())
	s.ingestHistory(t, path)
	testutil.RequireEqual(t, "the query results after a rerun", expected, s.runQueries(t))
}
