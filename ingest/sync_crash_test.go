package ingest_test

import (
	"bufio"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"ripple/internal/dev/testutil"
)

// cacheVariable makes the child process of TestMain sync its path, with this cache directory.
const cacheVariable = "RIPPLE_TEST_SYNC_CACHE"

func testKilledSyncs(t *testing.T, location string) {
	path, expected := shortHistory.get(t)
	s, random, url := newSystem(t, location), rand.New(rand.NewPCG(1, 1)), filepath.Dir(path)
	s.startConsistencyChecks(t)
	killCount := 0
	for range testutil.SampleCount(2) {
		cacheDirectory := t.TempDir()
		t.Setenv(cacheVariable, cacheDirectory)
		for attempt := range 4 {
			child := s.newIngesterCommand(t, url)
			lines := bufio.NewScanner(testutil.Must(child.StdoutPipe())(t))
			testutil.RequireNoError(t, child.Start())
			lines.Scan()
			if attempt < 3 {
				time.Sleep(time.Duration(random.IntN(40*(attempt+1))) * time.Millisecond) // during git's commands
			} else {
				lines.Scan() // after the first write
			}
			_ = child.Process.Kill() // it may have finished
			if err := child.Wait(); child.ProcessState.ExitCode() == 3 {
				t.Fatal(err)
			} else if err != nil {
				killCount++
			}
		}
		s.requireSync(t, s.newSyncRequest(url, cacheDirectory))
		testutil.RequireEqual(t, "the query results after a rerun", expected, s.runQueries(t))
		testutil.RequireNoError(t, s.Delete(t.Context(), s.system))
	}
	if killCount == 0 {
		t.Error("every child finished before its kill")
	}
}

func TestSync_RecoversFromKilledGit(t *testing.T) {
	createFile := func(name string) func(string) {
		return func(clone string) { testutil.WriteFile(t, filepath.Join(clone, name), "") }
	}
	removeAll := func(name string) func(string) {
		return func(clone string) { testutil.RequireNoError(t, os.RemoveAll(filepath.Join(clone, name))) }
	}
	r, s, enclosing := newRepository(t), newSQLiteSystem(t), newRepository(t)
	r.commitVariants("A")
	request := s.newSyncRequest(r.Dir, enclosing.Path("cache"))
	s.requireSync(t, request)
	clone := testutil.Must(filepath.Glob(enclosing.Path("cache/*.git")))(t)[0]
	variants := "A"
	for i, damage := range []func(clone string){
		createFile("config.lock"), createFile("HEAD.lock"), createFile("refs/heads/main.lock"), createFile("packed-refs.lock"),
		createFile("HEAD"), createFile("refs/heads/main"), createFile("objects/pack/tmp_pack_1"),
		removeAll("HEAD"), removeAll("objects"), removeAll("config"),
		func(clone string) { testutil.RequireNoError(t, os.Rename(clone, clone+".discarded")) },
	} {
		damage(clone)
		variants += string(rune('B' + i))
		r.commitVariants(variants)
		testutil.RequireEqual(t, "added revisions", 1, s.requireSync(t, request).Results[0].Added)
	}

	// A fetch does not notice a missing object of an old commit, so the run after the failed one repairs it.
	blob := r.RunGit("rev-parse", "HEAD~3:spec/goods.yaml")
	testutil.RequireNoError(t, os.RemoveAll(clone))
	r.RunGit("clone", "--bare", "--no-hardlinks", ".", clone)
	testutil.RequireNoError(t, os.Remove(filepath.Join(clone, "objects", blob[:2], blob[2:])))
	testutil.RequireNoError(t, s.Delete(t.Context(), s.system))
	testutil.Must(s.Sync(t.Context(), request))(t)
	s.requireSync(t, request)

	clean := newSQLiteSystem(t)
	clean.ingestHistory(t, r.Path("spec"))
	testutil.RequireEqual(t, "the query results", clean.runQueries(t), s.runQueries(t))
	testutil.RequireEqual(t, "the enclosing repository's remotes and refs", "", enclosing.RunGit("remote")+enclosing.RunGit("for-each-ref"))
	testutil.RequireEqual(t, "the cache", []string{clone, clone + ".lock"}, testutil.Must(filepath.Glob(enclosing.Path("cache/*")))(t))
}
