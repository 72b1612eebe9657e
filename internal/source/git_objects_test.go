package source

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ripple/internal/dev/testutil"
)

// TestRepoRead_CacheMatchesCheckout reads commits in any order, with files that are large enough to be evicted.
func TestRepoRead_CacheMatchesCheckout(t *testing.T) {
	const commitCount, fileSize = 12, minCacheSize / 4
	r := testutil.NewRepository(t)
	testutil.WriteFile(t, r.Path(SystemName), "system: shop")
	var commits []string
	var checkoutHashes [][32]byte
	for i := range commitCount {
		testutil.WriteFile(t, r.Path(fmt.Sprint(i%2, ".yaml")), fmt.Sprint(strings.Repeat("#", fileSize), i))
		commits = append(commits, r.CommitAll("Edit"))
		checkoutHashes = append(checkoutHashes, HashFiles(testutil.Must(Read(r.Dir))(t)))
	}
	repo, _, _ := openHead(t, r.Dir)
	for _, index := range rapid.SliceOfN(rapid.IntRange(0, commitCount-1), 60, 60).Example(1) {
		files := testutil.Must(repo.Read(commits[index], "."))(t)
		rehashed := make([]File, len(files))
		for i, file := range files {
			rehashed[i] = NewFile(file.Path, file.Data)
		}
		if HashFiles(files) != checkoutHashes[index] || HashFiles(rehashed) != checkoutHashes[index] {
			t.Fatalf("commit %d differs from its checkout", index)
		}
	}
	for _, commit := range commits {
		testutil.Must(repo.Read(commit, "."))(t)
	}
	if size := repo.objects.cachedSize; size > commitCount*fileSize/2 {
		t.Errorf("the cache has %d bytes, expected it to evict the files of earlier commits", size)
	}
}
