package waiver

import (
	"fmt"
	"os"
	"testing"

	"pgregory.net/rapid"

	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
	"ripple/internal/source"
)

func TestCompareCommits_ReuseEqualsNewHistory(t *testing.T) {
	repository := testutil.NewRepository(t)
	var commits []string
	// The contents repeat. "[" does not compile, and "" deletes the specification.
	for _, variants := range []string{"A, B", "A", "[", "A, B", "", "A, C"} {
		testutil.WriteFile(t, repository.Path("README"), fmt.Sprint(len(commits)))
		testutil.WriteFile(t, repository.Path("spec/system.yaml"),
			"format: ess/36\nsystem: shop\nversion: v1\ndomain: shop.cart\ntypes: [{name: shop.cart.Size, kind: enum, variants: ["+variants+"]}]\n")
		if variants == "" {
			testutil.RequireNoError(t, os.RemoveAll(repository.Path("spec")))
		}
		commits = append(commits, repository.CommitAll("Edit"))
	}
	openTestHistory := func() *history {
		before := &source.Revision{Commit: commits[0], Path: "spec", RepoDirectory: repository.Dir}
		h := testutil.Must(openHistory(t.Context(), Gate{Delta: &delta.Delta{Rules: delta.Strict}, Before: before}))(t)
		t.Cleanup(func() { testutil.RequireNoError(t, h.repo.Close()) })
		return h
	}
	reused := openTestHistory()
	for seed := range 24 {
		pair := rapid.SliceOfN(rapid.SampledFrom(commits), 2, 2).Example(seed)
		compare := func(h *history) string {
			return string(model.JSONOf(testutil.Must(h.compareCommits(pair[0], pair[1]))(t)))
		}
		testutil.RequireEqual(t, fmt.Sprint("seed ", seed), compare(openTestHistory()), compare(reused))
	}
}
