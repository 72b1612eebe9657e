package baseline

import (
	"fmt"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"ripple/internal/dev/testutil"
	"ripple/internal/project"
	"ripple/internal/source"
)

func TestOpenSide_CachedEqualsNewSide(t *testing.T) {
	repository := testutil.NewRepository(t)
	commits := []string{"", repository.CommitAll("No project file")}
	for _, entry := range []string{"{path: a, name: first}", "{path: a, name: second}", "{unknown_key: 1}", "{path: b}"} {
		testutil.WriteFile(t, repository.Path(project.FileName), "systems: ["+entry+"]\n")
		commits = append(commits, repository.CommitAll("Edit"))
	}
	testutil.WriteFile(t, repository.Path(project.FileName), "systems: [{path: uncommitted}]\n")
	repo, _, err := source.OpenRepo(t.Context(), repository.Dir)
	testutil.RequireNoError(t, err)
	defer repo.Close()
	testutil.RequireNoError(t, newSide(source.Snapshot{Repo: repo}).projectErr)
	testutil.CheckProperty(t, func(t *rapid.T) {
		p := newPlanner()
		p.repo = repo
		for _, index := range rapid.SliceOfN(rapid.IntRange(0, len(commits)-1), 2, 8).Draw(t, "commits") {
			actual, expected := p.openSide(commits[index]), newSide(source.Snapshot{Repo: repo, Commit: commits[index]})
			if actual.Snapshot != expected.Snapshot || !reflect.DeepEqual(actual.project, expected.project) || fmt.Sprint(actual.projectErr) != fmt.Sprint(expected.projectErr) {
				t.Fatalf("commit %d: got %+v, expected %+v", index, actual, expected)
			}
		}
	})
}

// Git ignores a .git directory that is not a repository, so the specification's path must not start there.
func TestReadPlan_ComparesMergeDespiteIncompleteGitDirectory(t *testing.T) {
	repository := testutil.NewRepository(t)
	commitFile := func(name, content string) {
		testutil.WriteFile(t, repository.Path("spec/"+name), content)
		repository.CommitAll("Edit " + name)
	}
	commitFile(source.SystemName, "system: shop\n")
	repository.RunGit("branch", "feature")
	commitFile("a.yaml", "domain: shop.a\n")
	repository.RunGit("checkout", "feature")
	commitFile("b.yaml", "domain: shop.b\n")
	testutil.WriteFile(t, repository.Path("spec/.git/HEAD"), "ref: refs/heads/main\n")

	plan := testutil.Must(ReadPlan(t.Context(), Request{PairRequest: source.PairRequest{To: repository.Path("spec"), Base: "main"}}))(t)

	testutil.RequireEqual(t, "pair count", 2, len(plan.Pairs))
	testutil.RequireEqual(t, "path", "spec", plan.Pairs[0].Path)
}
