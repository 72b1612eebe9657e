package web_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"ripple/ingest"
	"ripple/internal/dev/testutil"
	"ripple/web"
)

func TestRepositories_ShowInAPIAndMetrics(t *testing.T) {
	store, repository := openSQLiteStore(t), testutil.NewRepository(t)
	testutil.WriteFile(t, repository.Path("spec/system.yaml"), newEnumRevision("A").Files[0].Data)
	repository.CommitAll("first")
	testutil.Must(ingest.New(store).Sync(t.Context(), ingest.SyncRequest{
		CacheDirectory: t.TempDir(),
		Repositories:   []ingest.Repository{{URL: filepath.Join(t.TempDir(), "absent")}, {URL: repository.Dir, Name: "present"}},
	}))(t)
	const token = "0123456789abcdef0123456789abcdef"
	s, authorization := startServer(t, store, web.Options{ReadTokens: []string{token}}), "Authorization: Bearer "+token

	s.get(http.StatusUnauthorized, "/api/v1/repositories")
	items := decodeJSON[map[string][]ingest.RepositoryStatus](t, s.get(http.StatusOK, "/api/v1/repositories", authorization))["items"]
	if len(items) != 2 || items[0].Error == "" || items[1].Failed || items[1].Systems[0].Name != "shop" {
		t.Errorf("got %+v, expected a failed repository and one with the system shop", items)
	}
	metrics := s.get(http.StatusOK, "/metrics", authorization).body
	for _, expected := range []string{
		`ripple_sync_failed{repository="absent"} 1`, `ripple_sync_failed{repository="present"} 0`,
		`ripple_sync_last_success_timestamp_seconds{repository="absent"} 0`, `ripple_sync_last_success_timestamp_seconds{repository="present"} 1`,
	} {
		if !strings.Contains(metrics, expected) {
			t.Errorf("/metrics lacks %s", expected)
		}
	}
}
