package web_test

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"ripple/ingest"
	"ripple/internal/dev/testutil"
	"ripple/web"
)

const shopPath = "/api/v1/systems/shop"

// testServer is a running server and its HTTP client.
type testServer struct {
	t      *testing.T
	url    string
	server *web.Server
	// stop ends the server and returns its log.
	stop func() string
}

func openSQLiteStore(t *testing.T) ingest.Store {
	t.Helper()
	return openStore(t, filepath.Join(t.TempDir(), "ripple.db"))
}

func openStore(t *testing.T, location string) ingest.Store {
	t.Helper()
	store := testutil.Must(ingest.Open(t.Context(), ingest.StoreOptions{Location: location}))(t)
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func startServer(t *testing.T, store ingest.Store, options web.Options) testServer {
	t.Helper()
	var log bytes.Buffer
	options.Listen, options.Log = "127.0.0.1:0", slog.New(slog.NewJSONHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	ctx, cancel := context.WithCancel(t.Context())
	server := testutil.Must(web.Listen(ctx, store, options))(t)
	serveErrors := make(chan error)
	go func() { serveErrors <- server.Serve(ctx) }()
	stop := sync.OnceValue(func() string {
		cancel()
		if err := <-serveErrors; err != nil {
			t.Errorf("shutting down: %v", err)
		}
		return log.String()
	})
	t.Cleanup(func() { stop() })
	return testServer{t, server.URL(), server, stop}
}

type testResponse struct {
	status int
	header http.Header
	body   string
}

// send makes a request. Each of headers has the form "Name: value".
func (s testServer) send(method, path string, body io.Reader, headers ...string) testResponse {
	s.t.Helper()
	request := testutil.Must(http.NewRequestWithContext(s.t.Context(), method, s.url+path, body))(s.t)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if request.Header.Set(name, value); name == "Host" {
			request.Host = value
		}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	text := testutil.Must(io.ReadAll(response.Body))(s.t)
	return testResponse{response.StatusCode, response.Header, string(text)}
}

// get makes a GET request, and checks its status and that an error is problem+json.
func (s testServer) get(status int, path string, headers ...string) testResponse {
	s.t.Helper()
	r := s.send(http.MethodGet, path, nil, headers...)
	if r.status != status || status >= 400 && r.header.Get("Content-Type") != "application/problem+json" {
		s.t.Errorf("GET %s %v: got %d (%s), expected %d: %.300s", path, headers, r.status, r.header.Get("Content-Type"), status, r.body)
	}
	return r
}

func decodeJSON[T any](t *testing.T, r testResponse) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(r.body), &value); err != nil {
		t.Fatalf("%v: %.300s", err, r.body)
	}
	return value
}

// newEnumRevision returns a revision of the system "shop", whose one enum has the comma-separated variants.
func newEnumRevision(variants string) ingest.Revision {
	text := "system: shop\ndomain: shop.cart\ntypes: [{name: shop.cart.Size, kind: enum, variants: [" + variants + "]}]\n"
	return ingest.Revision{Files: []ingest.File{{Path: "system.yaml", Data: []byte(text)}}}
}

func (s testServer) upload(revisions ...ingest.Revision) {
	s.t.Helper()
	for _, revision := range revisions {
		if _, err := (ingest.Server{URL: s.url}).Send(s.t.Context(), "", revision); err != nil {
			s.t.Fatal(err)
		}
	}
}
