package webhook

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"ripple/ingest"
	"ripple/internal/dev/testutil"
)

const (
	testSystem = "shop"
	testSecret = "0123456789abcdef"
	secretPath = "/services/T0/B0/path-secret"
)

type receivedRequest struct {
	header  http.Header
	body    []byte
	message message
}

// receiver is a webhook on loopback that records its requests.
type receiver struct {
	url      string
	mutex    sync.Mutex
	requests []receivedRequest
}

// startReceiver starts a receiver that responds with respond, or with 200 if that is nil.
func startReceiver(t *testing.T, respond func(http.ResponseWriter, message)) *receiver {
	r := &receiver{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		received := receivedRequest{header: request.Header}
		received.body, _ = io.ReadAll(request.Body)
		if err := json.Unmarshal(received.body, &received.message); err != nil {
			t.Error(err)
		}
		r.mutex.Lock()
		r.requests = append(r.requests, received)
		r.mutex.Unlock()
		if respond != nil {
			respond(w, received.message)
		}
	}))
	t.Cleanup(server.Close)
	r.url = server.URL + secretPath
	return r
}

// fixture is a store with a receiver and a manual clock.
type fixture struct {
	*testing.T
	store    ingest.Store
	ingester *ingest.Ingester
	system   string
	receiver *receiver
	log      bytes.Buffer
	now      time.Time
}

func newStorePath(tb testing.TB) string { return filepath.Join(tb.TempDir(), "store.db") }

func openStore(t *testing.T, location string) ingest.Store {
	store := testutil.Must(ingest.Open(t.Context(), ingest.StoreOptions{Location: location}))(t)
	t.Cleanup(func() { store.Close() })
	return store
}

func newFixture(t *testing.T) *fixture { return newFixtureAt(t, newStorePath(t), testSystem) }

func newFixtureAt(t *testing.T, location, system string) *fixture {
	store := openStore(t, location)
	return &fixture{T: t, store: store, ingester: ingest.New(store), system: system, receiver: startReceiver(t, nil), now: time.Now()}
}

// newDispatcher returns a dispatcher that shares only the store with earlier ones, as after a restart.
func (f *fixture) newDispatcher(urls ...string) *Dispatcher {
	options := Options{URLs: urls, Secret: testSecret, PublicURL: "https://ripple.example.com/", Log: slog.New(slog.NewJSONHandler(&f.log, nil))}
	d := testutil.Must(New(f.store, options))(f.T)
	d.getTime = func() time.Time { return f.now }
	return d
}

// expectDelivery runs a new dispatcher, and checks the subjects of the revisions that it sends.
func (f *fixture) expectDelivery(expected ...string) []receivedRequest {
	f.Helper()
	f.newDispatcher(f.receiver.url).Deliver(f.Context())
	return f.expectReceived(f.receiver, expected...)
}

// expectReceived removes the requests that r has received, and checks the subjects of their revisions.
func (f *fixture) expectReceived(r *receiver, expected ...string) []receivedRequest {
	f.Helper()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	var subjects []string
	for _, request := range r.requests {
		subjects = append(subjects, request.message.Ripple.Revision.Subject)
	}
	if !slices.Equal(subjects, expected) {
		f.Fatalf("received %q, expected %q; log:\n%s", subjects, expected, &f.log)
	}
	requests := r.requests
	r.requests = nil
	return requests
}

// buildFiles returns a specification with an enum that has a variant for each letter.
// Under testProject, removing a letter is a breaking change, and adding one is compatible.
func buildFiles(variants string) []ingest.File {
	return []ingest.File{
		{Path: "system.yaml", Data: []byte("format: ess/1\nsystem: shop\nversion: v1\ndomains: [shop.goods]\n")},
		{Path: "goods.yaml", Data: fmt.Appendf(nil,
			"domain: shop.goods\ntypes:\n  - name: shop.goods.Size\n    kind: enum\n    variants: [%s]\n", strings.Join(strings.Split(variants, ""), ", "))},
	}
}

const testProject = `systems:
  - path: spec
    owners: {"*": [platform], "shop.goods.*": [catalog, sales]}
    policy:
      type_uses: {"*": [input]}
`

func getCommitID(variants string) string { return fmt.Sprintf("%040x", variants) }

// newRevision returns a revision whose subject is its variants, as a child of the revision with parentVariants.
func newRevision(parentVariants, variants string, branches ...string) ingest.Revision {
	r := ingest.Revision{
		Files: buildFiles(variants), Commit: getCommitID(variants), Subject: variants, Author: "Ada",
		Path: "spec", Project: []byte(testProject), Branches: branches,
	}
	if parentVariants != "" {
		r.Parents = []string{getCommitID(parentVariants)}
	}
	return r
}

func (f *fixture) storeRevisions(revisions ...ingest.Revision) {
	f.Helper()
	testutil.Must(f.ingester.Store(f.Context(), f.system, revisions...))(f.T)
}

// pushChain stores each of variants as a child of the one before it, and then moves main to the last.
func (f *fixture) pushChain(parentVariants string, variants ...string) {
	f.Helper()
	var revisions []ingest.Revision
	for _, next := range variants {
		revisions, parentVariants = append(revisions, newRevision(parentVariants, next)), next
	}
	revisions[len(revisions)-1].Branches = []string{"main"}
	f.storeRevisions(revisions...)
}
