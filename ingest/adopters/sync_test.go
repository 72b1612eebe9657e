package adopters

import (
	"crypto/rand"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"ripple/ingest"
	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

func TestSync_AdoptersBreakingChangesEqualUnionOfSystems(t *testing.T) {
	if testing.Short() {
		t.Skip("-short does not ingest the adopters' histories")
	}
	prefix, request := "test-"+rand.Text()[:8]+"-", ingest.SyncRequest{CacheDirectory: t.TempDir()}
	var systems []string
	heads := testutil.ReadAdopterHeads(t)
	testutil.RequireEqual(t, "the number of adopters", 9, len(heads))
	if testutil.IsRaceEnabled { // the short histories
		heads = slices.DeleteFunc(heads, func(head testutil.AdopterHead) bool {
			return !slices.Contains([]string{"cortex", "spindle", "swell"}, head.Adopter)
		})
	}
	for _, head := range heads {
		systems = append(systems, prefix+head.Adopter)
		request.Repositories = append(request.Repositories, ingest.Repository{
			URL: testutil.CloneAdopter(t, head.Adopter), Systems: []ingest.RepositorySystem{{Path: "spec", Name: prefix + head.Adopter}},
		})
	}

	syncAndListChanges := func(location string) (actual []string) {
		store := testutil.Must(ingest.Open(t.Context(), ingest.StoreOptions{Location: location}))(t)
		ingester, reader, noLimit := ingest.New(store), query.NewReader(store), query.Paging{Limit: query.NoLimit}
		defer func() {
			for _, system := range systems {
				testutil.RequireNoError(t, ingester.Delete(t.Context(), system))
			}
			testutil.RequireNoError(t, store.Close())
		}()
		ctx, revisionCount := query.WithSystems(t.Context(), systems), 0
		for _, result := range testutil.Must(ingester.Sync(t.Context(), request))(t) {
			if result.Failed {
				t.Fatalf("the sync failed: %+v", result)
			}
			revisionCount += result.Results[0].Added
		}
		const since, until = "2026-11-01T00:00:00Z", "2026-11-30T23:59:59Z"
		breaking := []string{"breaking"}
		formatChange := func(system string, change query.LoggedChange) string {
			return strings.TrimPrefix(system, prefix) + " " + string(testutil.Must(json.Marshal(change))(t))
		}
		var expected []string
		for _, system := range systems {
			window := query.Window{InSystem: query.InSystem{System: system}, Since: since, Until: until}
			for _, change := range testutil.Must(reader.ChangeLog(ctx, query.ChangeLogRequest{Window: window, Verdicts: breaking, Paging: noLimit}))(t).Items {
				expected = append(expected, formatChange(system, change))
			}
		}
		window := query.OrganizationWindow{Since: since, Until: until, OrganizationRequest: query.OrganizationRequest{Paging: noLimit}}
		page := testutil.Must(reader.OrganizationChangeLog(ctx, query.OrganizationChangeLogRequest{OrganizationWindow: window, Verdicts: breaking}))(t)
		changedSystems := map[string]bool{}
		for _, change := range page.Items {
			actual, changedSystems[change.System] = append(actual, formatChange(change.System, change.LoggedChange)), true
		}
		if len(changedSystems) < 2 {
			t.Fatalf("got breaking changes in %v, expected at least 2 systems", changedSystems)
		}
		t.Logf("%s: %d revisions, %d breaking changes in %d systems", store.Kind(), revisionCount, len(actual), len(changedSystems))
		testutil.RequireEqual(t, "the changes across systems", slices.Sorted(slices.Values(expected)), slices.Sorted(slices.Values(actual)))
		return actual
	}
	testutil.RequireEqual(t, "the changes in Neo4j", syncAndListChanges(filepath.Join(t.TempDir(), "ripple.db")), syncAndListChanges(neo4jdev.URL(t)))
}
