package web_test

import (
	"encoding/csv"
	"net/http"
	"slices"
	"strings"
	"testing"

	"ripple/ingest"
	"ripple/query"
	"ripple/web"
)

func TestPagination_MatchesFlatList(t *testing.T) {
	s := startServer(t, openSQLiteStore(t), web.Options{})
	variants := []string{"S"}
	for i := range 150 {
		variants = append(variants, "V"+strings.Repeat("x", i))
	}
	s.upload(newEnumRevision("S"), newEnumRevision(strings.Join(variants, ",")))

	var paged []string
	for cursor := ""; ; {
		page := decodeJSON[query.Page[query.JudgedChange]](t, s.get(http.StatusOK, shopPath+"/changes?limit=40&cursor="+cursor))
		for _, change := range page.Items {
			paged = append(paged, change.Member)
		}
		if cursor = page.Next; cursor == "" {
			break
		}
	}
	if !slices.Equal(paged, variants[1:]) {
		t.Errorf("the pages contain %d changes, expected 150 in order", len(paged))
	}
	if rows := decodeJSON[[]map[string]any](t, s.get(http.StatusOK, shopPath+"/changes.json")); len(rows) != 150 {
		t.Errorf("the flat JSON has %d rows", len(rows))
	}
	limited := s.get(http.StatusOK, shopPath+"/changes.csv?limit=7")
	rows, err := csv.NewReader(strings.NewReader(limited.body)).ReadAll()
	if err != nil || len(rows) != 1+7 || limited.header.Get("X-Total-Count") != "150" || limited.header.Get("X-Next-Cursor") == "" {
		t.Errorf("the CSV has %d rows, headers %v, %v", len(rows), limited.header, err)
	}
	if r := s.get(http.StatusOK, shopPath+"/changes", "Accept-Encoding: gzip"); r.header.Get("Content-Encoding") != "gzip" {
		t.Errorf("not compressed: %v", r.header)
	}
}

func TestETag_ValidUntilSystemChanges(t *testing.T) {
	s := startServer(t, openSQLiteStore(t), web.Options{})
	s.upload(newEnumRevision("S"))
	paths := []string{systemsPath, shopPath + "/revisions", shopPath + "/trends.csv"}
	var conditionalHeaders []string
	for i, path := range paths {
		conditionalHeaders = append(conditionalHeaders, "If-None-Match: "+s.get(http.StatusOK, path).header.Get("ETag"))
		s.get(http.StatusNotModified, path, conditionalHeaders[i])
	}
	s.upload(newEnumRevision("S, M"))
	for i, path := range paths {
		s.get(http.StatusOK, path, conditionalHeaders[i])
	}
}

func TestETag_ImpactChangesWithAnotherSystem(t *testing.T) {
	s := startServer(t, openSQLiteStore(t), web.Options{})
	s.upload(newEnumRevision("S"), newEnumRevision("S, M"))
	etags := map[string]string{}
	for _, path := range []string{"/impact", "/impact/dependents.csv", "/changes"} {
		etags[path] = s.get(http.StatusOK, shopPath+path).header.Get("ETag")
	}
	other := newEnumRevision("S")
	other.Project = []byte("systems: [{path: spec, name: till, mirrors: [{type: shop.cart.Size, system: shop, of: shop.cart.Size}]}]")
	other.EntryPath = "spec"
	s.upload(other)
	for path, etag := range etags {
		if path == "/changes" {
			s.get(http.StatusNotModified, shopPath+path, "If-None-Match: "+etag)
		} else if body := s.get(http.StatusOK, shopPath+path, "If-None-Match: "+etag).body; !strings.Contains(body, "till") {
			t.Errorf("%s lacks the system till: %s", path, body)
		}
	}
}

func TestInvalidRequests_StatusCodes(t *testing.T) {
	s := startServer(t, openSQLiteStore(t), web.Options{})
	s.upload(newEnumRevision("S"), newEnumRevision("S, M"))
	for path, status := range map[string]int{
		systemsPath + "/absent": 404, shopPath + "/changes?to=absent": 404, shopPath + "/node?node=type+shop.cart.Absent": 404,
		"/api/v1/absent": 404, "/assets/absent.js": 404, "/api/v1/revisions": 405,
		shopPath + "/changes?cursor=x": 400, shopPath + "/trends?since=soon": 400,
		shopPath + "/changes?rules=lax": 422, shopPath + "/changes?limit=-1": 422, shopPath + "/changes?verdikt=breaking": 422, shopPath + "/node": 422,
	} {
		if r := s.get(status, path); r.header.Get("ETag") != "" {
			t.Errorf("%s: an error has an ETag", path)
		}
	}
}

func TestUserText_IsEscaped(t *testing.T) {
	const text = `=HYPERLINK("x") <img src=x onerror='y'> "; DROP`
	s := startServer(t, openSQLiteStore(t), web.Options{})
	revision := newEnumRevision("S")
	revision.Author, revision.Subject, revision.Labels = text, text, []string{text}
	s.upload(revision)

	r := s.get(http.StatusOK, shopPath+"/revision")
	if actual := decodeJSON[query.Revision](t, r); actual.Author != text || actual.Subject != text || actual.Name != text {
		t.Errorf("got %+v", actual)
	}
	if r.header.Get("Content-Type") != "application/json" || r.header.Get("X-Content-Type-Options") != "nosniff" {
		t.Errorf("a browser could interpret this as HTML: %v", r.header)
	}
	rows, err := csv.NewReader(strings.NewReader(s.get(http.StatusOK, shopPath+"/revisions.csv").body)).ReadAll()
	if err != nil || slices.Contains(rows[1], text) || !slices.Contains(rows[1], "'"+text) {
		t.Errorf("a spreadsheet would run a formula: %q, %v", rows, err)
	}
}

func TestSystemName_PercentEncodedInPath(t *testing.T) {
	s := startServer(t, openSQLiteStore(t), web.Options{})
	if _, err := (ingest.Server{URL: s.url}).Send(t.Context(), "a+b c?é", newEnumRevision("S")); err != nil {
		t.Fatal(err)
	}
	if actual := decodeJSON[query.System](t, s.get(http.StatusOK, systemsPath+"/a+b%20c%3F%C3%A9")); actual.Name != "a+b c?é" {
		t.Errorf("got %q", actual.Name)
	}
}

func TestServer_ServesUIAndMetrics(t *testing.T) {
	s := startServer(t, openSQLiteStore(t), web.Options{})
	page := s.get(http.StatusOK, "/s/shop/impact?to=v1")
	if !strings.Contains(page.body, "<html") || !strings.HasPrefix(page.header.Get("Content-Security-Policy"), "default-src 'none';") {
		t.Errorf("got %v %.100s", page.header, page.body)
	}
	s.get(http.StatusNotFound, shopPath)
	const expected = `ripple_http_request_duration_seconds_count{route="/api/v1/systems/:system",status="404"} 1`
	if metrics := s.get(http.StatusOK, "/metrics").body; !strings.Contains(metrics, expected) {
		t.Errorf("the metrics lack %s", expected)
	}
}
