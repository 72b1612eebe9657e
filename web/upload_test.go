package web_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"testing"
	"time"

	"ripple/ingest"
	"ripple/internal/dev/testutil"
	"ripple/web"
)

// buildArchive returns a gzipped tar archive of a specification, followed by extraHeaders without content.
func buildArchive(t *testing.T, variants string, extraHeaders ...tar.Header) io.Reader {
	t.Helper()
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	entries := tar.NewWriter(zipped)
	data := newEnumRevision(variants).Files[0].Data
	_ = entries.WriteHeader(&tar.Header{Name: "spec/system.yaml", Size: int64(len(data))})
	_, _ = entries.Write(data)
	for _, header := range extraHeaders {
		if err := entries.WriteHeader(&header); err != nil {
			t.Fatal(err)
		}
	}
	_ = entries.Close() // fails for an entry that claims a size
	_ = zipped.Close()
	return &packed
}

func TestUpload_StatusCodes(t *testing.T) {
	s := startServer(t, openSQLiteStore(t), web.Options{})
	for _, c := range []struct {
		body   io.Reader
		status int
		detail string
	}{
		{buildArchive(t, "S", tar.Header{Name: "spec/../../up.yaml"}), 422, "up.yaml"},
		{buildArchive(t, "S", tar.Header{Name: "/root.yaml"}), 422, "root.yaml"},
		{buildArchive(t, "S", tar.Header{Name: "spec/soft.yaml", Typeflag: tar.TypeSymlink, Linkname: "system.yaml"}), 422, "soft.yaml"},
		{buildArchive(t, "S", tar.Header{Name: "spec/hard.yaml", Typeflag: tar.TypeLink, Linkname: "spec/system.yaml"}), 422, "hard.yaml"},
		{buildArchive(t, "S", tar.Header{Name: "spec/huge.yaml", Size: ingest.MaxArchiveBytes + 1}), 413, "MiB"},
		{strings.NewReader("plain text, no archive"), 422, "gzip"},
		{buildArchive(t, "S, S"), 422, "system.yaml:3:"},
		{buildArchive(t, "S"), 201, `"added":1,"failed":0,"total":1`},
		{buildArchive(t, "S"), 200, `"added":0,"failed":0,"total":1`},
	} {
		if r := s.send(http.MethodPost, "/api/v1/revisions", c.body); r.status != c.status || !strings.Contains(r.body, c.detail) {
			t.Errorf("got %d %s, expected %d with %s", r.status, r.body, c.status, c.detail)
		}
	}
}

func TestShutdown_FinishesUploadInFlight(t *testing.T) {
	s := startServer(t, openSQLiteStore(t), web.Options{})
	body, bodyWriter := io.Pipe()
	go func() {
		for !strings.Contains(s.send(http.MethodGet, "/metrics", nil).body, "ripple_http_requests_in_flight 2") {
			continue
		}
		go s.stop()
		for {
			response, err := http.Get(s.url + "/healthz")
			if err != nil {
				break // the listener has closed
			}
			_ = response.Body.Close()
		}
		_, err := io.Copy(bodyWriter, buildArchive(t, "S"))
		bodyWriter.CloseWithError(err)
	}()
	if r := s.send(http.MethodPost, "/api/v1/revisions", body); r.status != http.StatusCreated {
		t.Errorf("got %d %s", r.status, r.body)
	}
}

func TestUpload_StalledClientDoesNotBlockOthers(t *testing.T) {
	s := startServer(t, openSQLiteStore(t), web.Options{UploadTimeout: 30 * time.Second})
	body, bodyWriter := io.Pipe()
	defer bodyWriter.Close()
	// The server sends 100 Continue when the handler first reads the body.
	reading, stalledStatus := make(chan struct{}), make(chan int, 1)
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{Got100Continue: func() { close(reading) }})
	request := testutil.Must(http.NewRequestWithContext(ctx, http.MethodPost, s.url+"/api/v1/revisions", body))(t)
	request.Header.Set("Expect", "100-continue")
	go func() {
		defer close(stalledStatus)
		if response, err := http.DefaultClient.Do(request); err == nil {
			stalledStatus <- response.StatusCode
			_ = response.Body.Close()
		}
	}()
	archive := buildArchive(t, "S, M")
	testutil.Must(io.CopyN(bodyWriter, archive, 20))(t)
	<-reading

	s.upload(newEnumRevision("S"))
	testutil.Must(io.Copy(bodyWriter, archive))(t)
	testutil.RequireNoError(t, bodyWriter.Close())
	testutil.RequireEqual(t, "the status of the resumed upload", http.StatusCreated, <-stalledStatus)
}
