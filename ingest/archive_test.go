package ingest_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"ripple/ingest"
	"ripple/internal/dev/testutil"
)

type archiveEntry struct {
	tar.Header
	text string
}

func newFileEntry(name, text string) archiveEntry {
	return archiveEntry{tar.Header{Name: name, Size: int64(len(text))}, text}
}

// buildArchive returns an archive with the shop under ./spec, as tar would write it, followed by extraEntries.
func buildArchive(t *testing.T, extraEntries ...archiveEntry) []byte {
	entries := []archiveEntry{{Header: tar.Header{Name: "./", Typeflag: tar.TypeDir}}, {Header: tar.Header{Name: "./spec/", Typeflag: tar.TypeDir}}}
	for _, f := range buildShopFiles("A") {
		entries = append(entries, newFileEntry("./spec/"+f.Path, string(f.Data)))
	}
	var packed bytes.Buffer
	zipped := testutil.Must(gzip.NewWriterLevel(&packed, gzip.BestSpeed))(t)
	w := tar.NewWriter(zipped)
	for _, e := range append(entries, extraEntries...) {
		testutil.RequireNoError(t, w.WriteHeader(&e.Header))
		testutil.Must(io.WriteString(w, e.text))(t)
	}
	_ = w.Close() // it fails for an entry whose header size exceeds its content
	testutil.RequireNoError(t, zipped.Close())
	return packed.Bytes()
}

func TestUpload_MatchesDirectIngest(t *testing.T) {
	direct, uploaded := newSQLiteSystem(t), newSQLiteSystem(t)
	before, after := readExample(t, "before"), readExample(t, "after")
	before.Commit, before.Tags, before.Generated = "aaaa", []string{`="v1"`}, ingest.Tree{"docs/index.md": "abc"}
	after.Commit, after.Parents, after.Branches, after.Author, after.Subject = "bbbb", []string{"aaaa"}, []string{"main"}, "<b>Team</b>", "=1+1"
	for _, revision := range []ingest.Revision{after, before} {
		var packed bytes.Buffer
		testutil.RequireNoError(t, ingest.WriteArchive(&packed, uploaded.system, revision))
		testutil.Must(uploaded.Upload(t.Context(), &packed))(t)
	}
	direct.storeRevisions(t, before, after)
	testutil.RequireEqual(t, "the query results", direct.runQueries(t), uploaded.runQueries(t))
	testutil.RequireEqual(t, "the system of a plain tar archive", "shop", testutil.Must(uploaded.Upload(t.Context(), bytes.NewReader(buildArchive(t))))(t).System)
}

func TestUpload_RejectsInvalidArchives(t *testing.T) {
	s, good := newSQLiteSystem(t), buildArchive(t)
	corrupt := bytes.Clone(good)
	corrupt[len(corrupt)-6]++
	var manyFiles []archiveEntry
	for i := range 20_000 {
		manyFiles = append(manyFiles, newFileEntry(fmt.Sprint("spec/", i), ""))
	}
	for _, c := range []struct {
		kind     error
		expected string
		archive  []byte
	}{
		{ingest.ErrInvalid, "plain relative path", buildArchive(t, newFileEntry("spec/../../x.yaml", ""))},
		{ingest.ErrInvalid, "plain relative path", buildArchive(t, newFileEntry("/spec/x.yaml", ""))},
		{ingest.ErrInvalid, "plain relative path", buildArchive(t, newFileEntry(`spec\..\x.yaml`, ""))},
		{ingest.ErrInvalid, "a link", buildArchive(t, archiveEntry{Header: tar.Header{Name: "spec/x.yaml", Typeflag: tar.TypeSymlink, Linkname: "goods.yaml"}})},
		{ingest.ErrInvalid, "a link", buildArchive(t, archiveEntry{Header: tar.Header{Name: "spec/x.yaml", Typeflag: tar.TypeLink, Linkname: "spec/goods.yaml"}})},
		{ingest.ErrInvalid, "special file", buildArchive(t, archiveEntry{Header: tar.Header{Name: "spec/x.yaml", Typeflag: tar.TypeFifo}})},
		{ingest.ErrInvalid, "twice", buildArchive(t, newFileEntry("spec/goods.yaml", ""))},
		{ingest.ErrInvalid, "under spec/", buildArchive(t, newFileEntry("system.yaml", ""))},
		{ingest.ErrInvalid, "revision.json:1:", buildArchive(t, newFileEntry("revision.json", `{"lables": []}`))},
		{ingest.ErrInvalid, "suite.json:1:", buildArchive(t, newFileEntry("suite.json", `[]`))},
		{ingest.ErrInvalid, "not a gzipped tar", []byte("system: shop, in plain text")},
		{ingest.ErrInvalid, "unexpected EOF", good[:len(good)/2]},
		{ingest.ErrInvalid, "checksum", corrupt},
		{ingest.ErrTooLarge, "128 MiB", buildArchive(t, archiveEntry{Header: tar.Header{Name: "spec/x.yaml", Size: 1 << 40}})},
		{ingest.ErrTooLarge, "20000 files", buildArchive(t, manyFiles...)},
		{ingest.ErrTooLarge, "revision.json", buildArchive(t, newFileEntry("revision.json", strings.Repeat(" ", 1<<20)+"{}"))},
	} {
		_, err := s.Upload(t.Context(), bytes.NewReader(c.archive))
		expectError(t, err, c.kind, c.expected)
	}
	testutil.RequireEqual(t, "the systems", []string{}, s.listSystemNames(t))
}

func TestUpload_CountsHeadersAgainstSizeLimit(t *testing.T) {
	if testutil.IsRaceEnabled {
		t.Skip("compressing 140 MB is slow under the race detector")
	}
	s, directory := newSQLiteSystem(t), archiveEntry{Header: tar.Header{Name: "spec/" + strings.Repeat("x", 1_000_000), Typeflag: tar.TypeDir}}
	_, err := s.Upload(t.Context(), bytes.NewReader(buildArchive(t, slices.Repeat([]archiveEntry{directory}, 140)...)))
	expectError(t, err, ingest.ErrTooLarge, "128 MiB")
	testutil.RequireEqual(t, "the systems", []string{}, s.listSystemNames(t))
}

func TestSend_ReportsErrorResponses(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved/api/v1/revisions":
			http.Redirect(w, r, "/login", http.StatusFound)
		case "/refusing/api/v1/revisions":
			http.Error(w, `{"status": 401, "detail": "a write token is needed"}`, http.StatusUnauthorized)
		default:
			fmt.Fprint(w, "<html>Sign in</html>")
		}
	}))
	defer server.Close()
	for url, expected := range map[string]string{
		server.URL + "/moved":     "302 Found: /login",
		server.URL + "/refusing/": "401 Unauthorized: a write token is needed (`ripple ingest` sends the one in RIPPLE_TOKEN)",
		server.URL:                "is not an ingest result",
		strings.Replace(server.URL, "//", "//user:s3cret@", 1): "must have the form",
	} {
		_, err := ingest.Server{URL: url, Token: "s3cret"}.Send(t.Context(), "", newRevision("A"))
		if err == nil || !strings.Contains(err.Error(), expected) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: got %v, expected %q", url, err, expected)
		}
	}
}
