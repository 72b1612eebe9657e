package web_test

import (
	"net/http"
	"strings"
	"testing"

	"ripple/ingest"
	"ripple/internal/demo"
	"ripple/internal/dev/testutil"
	"ripple/query"
	"ripple/web"
)

func TestOrganizationRoutes_FilterPageAndCache(t *testing.T) {
	const root = "/api/v1/organization"
	store := openSQLiteStore(t)
	testutil.RequireNoError(t, demo.Load(t.Context(), store))
	s := startServer(t, store, web.Options{})

	response := s.get(http.StatusOK, root+"/map?owner=finance&owner=maps&limit=1")
	first := decodeJSON[query.Page[query.MappedSystem]](t, response)
	second := decodeJSON[query.Page[query.MappedSystem]](t, s.get(http.StatusOK, root+"/map?owner=finance&owner=maps&cursor="+first.Next))
	testutil.RequireEqual(t, "the systems and their drift counts", []any{2, "atlas", 0, "ledger", 1},
		[]any{first.Total, first.Items[0].System, first.Items[0].Drift, second.Items[0].System, second.Items[0].Drift})
	s.get(http.StatusNotFound, root+"/changelog?owner=nobody")
	s.get(http.StatusBadRequest, root+"/trends?since=May")
	if rows := s.get(http.StatusOK, root+"/changelog.csv"); strings.Count(rows.body, "\n") <= 101 || rows.header.Get("X-Next-Cursor") != "" {
		t.Errorf("expected the entire change log, got %d lines", strings.Count(rows.body, "\n"))
	}

	condition := "If-None-Match: " + response.header.Get("ETag")
	s.get(http.StatusNotModified, root+"/map?owner=finance&owner=maps&limit=1", condition)
	invalid := newEnumRevision("{")
	invalid.Commit = strings.Repeat("a", 40)
	testutil.Must(ingest.New(store).Store(t.Context(), "shop", invalid))(t)
	s.get(http.StatusOK, root+"/map?owner=finance&owner=maps&limit=1", condition)
	s.get(http.StatusBadRequest, root+"/map?cursor="+first.Next)

	for _, suffix := range []string{"", ".json", ".csv"} {
		partial := s.get(http.StatusOK, root+"/pending"+suffix)
		if !strings.Contains(partial.body, "pedal") || !strings.Contains(partial.body, "does not compile") || partial.header.Get("ETag") != "" {
			t.Errorf("pending%s: expected pedal, the error of shop and no ETag, got %v %s", suffix, partial.header, partial.body)
		}
	}
}
