package webhook

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

// queueTwoRevisions makes "ABC" and "AB" new for each of urls.
func (f *fixture) queueTwoRevisions(urls ...string) {
	f.pushChain("", "ABCD")
	f.newDispatcher(urls...).Deliver(f.Context())
	f.pushChain("ABCD", "ABC", "AB")
}

func TestDeliver_SignedMessageWithOwnersAndLink(t *testing.T) {
	f := newFixture(t)
	f.queueTwoRevisions(f.receiver.url)
	request := f.expectDelivery("ABC", "AB")[0]

	timestamp := fmt.Sprint(f.now.Unix())
	signature := hmac.New(sha256.New, []byte(testSecret))
	signature.Write([]byte(timestamp + "." + string(request.body)))
	for name, expected := range map[string]string{
		"Content-Type": "application/json", "X-Ripple-Timestamp": timestamp, "X-Ripple-Signature": "sha256=" + hex.EncodeToString(signature.Sum(nil)),
	} {
		if actual := request.header.Get(name); actual != expected {
			t.Errorf("%s is %q, expected %q", name, actual, expected)
		}
	}
	link := "https://ripple.example.com/s/" + testSystem + "/impact?from=" + getCommitID("ABCD") + "&to=" + getCommitID("ABC")
	if p := request.message.Ripple; p.URL != link || !slices.Equal(p.Owners, []string{"catalog", "sales"}) || p.ChangeCount != 1 || p.Changes[0].Member != "D" {
		t.Errorf("unexpected body %s", request.body)
	}
	for _, expected := range []string{"1 breaking change in", "*Owners:* `catalog`, `sales`", "<" + strings.ReplaceAll(link, "&", "&amp;") + "|"} {
		if !slices.ContainsFunc(request.message.Blocks, func(b block) bool { return strings.Contains(b.Text.Text, expected) }) {
			t.Errorf("no block has %q in %s", expected, request.body)
		}
	}
}

func TestDeliver_NamesDependentSystemsAndTheirOwners(t *testing.T) {
	f := newFixture(t)
	dependent := newRevision("", "ABCD", "main")
	dependent.Project = []byte(`systems:
  - path: spec
    owners: {"*": [logistics]}
    mirrors: [{type: shop.goods.Size, system: shop, of: shop.goods.Size}]
`)
	testutil.Must(f.ingester.Store(t.Context(), "warehouse", dependent))(t)
	f.queueTwoRevisions(f.receiver.url)
	request := f.expectDelivery("ABC", "AB")[0]
	if systems := request.message.Ripple.Dependents; len(systems) != 1 || !strings.Contains(string(request.body), "`warehouse`, owned by `logistics`") {
		t.Errorf("unexpected body %s", request.body)
	}
}

func TestDeliver_RetriesWithBackoffAcrossRestarts(t *testing.T) {
	f := newFixture(t)
	var isHealthy atomic.Bool
	f.receiver = startReceiver(t, func(w http.ResponseWriter, _ message) {
		if !isHealthy.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	f.queueTwoRevisions(f.receiver.url)
	first := f.expectDelivery("ABC")[0]
	for _, delay := range []time.Duration{5 * time.Second, 10 * time.Second, 20 * time.Second} {
		f.now = f.now.Add(delay * 3 / 4)
		f.expectDelivery()
		f.now = f.now.Add(delay / 2)
		f.expectDelivery("ABC")
	}
	isHealthy.Store(true)
	f.now = f.now.Add(time.Minute)
	if retry := f.expectDelivery("ABC", "AB")[0]; retry.message.Ripple.ID != first.message.Ripple.ID {
		t.Errorf("the retry has id %s, expected %s", retry.message.Ripple.ID, first.message.Ripple.ID)
	}
	f.now = f.now.Add(time.Hour)
	f.expectDelivery()
}

func TestDeliver_HonorsRetryAfter(t *testing.T) {
	f := newFixture(t)
	f.receiver = startReceiver(t, func(w http.ResponseWriter, _ message) {
		w.Header().Set("Retry-After", "120")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	f.queueTwoRevisions(f.receiver.url)
	f.expectDelivery("ABC")
	f.now = f.now.Add(119 * time.Second)
	f.expectDelivery()
	f.now = f.now.Add(time.Second)
	f.expectDelivery("ABC")
}

func TestDeliver_RejectedMessageDoesNotBlockQueue(t *testing.T) {
	f := newFixture(t)
	f.receiver = startReceiver(t, func(w http.ResponseWriter, m message) {
		if m.Ripple.Revision.Subject == "ABC" {
			w.WriteHeader(http.StatusBadRequest)
		}
	})
	f.queueTwoRevisions(f.receiver.url)
	f.expectDelivery("ABC")
	f.now = f.now.Add(time.Minute)
	f.expectDelivery("AB", "ABC")
}

func TestDeliver_DropsMessagesOfDeletedSystem(t *testing.T) {
	f := newFixture(t)
	f.receiver = startReceiver(t, func(w http.ResponseWriter, _ message) { w.WriteHeader(http.StatusBadGateway) })
	f.queueTwoRevisions(f.receiver.url)
	f.expectDelivery("ABC")
	testutil.RequireNoError(t, f.ingester.Delete(t.Context(), testSystem))
	f.now = f.now.Add(time.Minute)
	f.expectDelivery()
	if count := strings.Count(f.log.String(), "message dropped"); count != 2 {
		t.Errorf("%d messages were dropped, expected 2:\n%s", count, &f.log)
	}
}

func TestDeliver_ReplicasSendEachMessageOnce(t *testing.T) {
	for kind, getLocation := range map[string]func(testing.TB) string{"sqlite": newStorePath, "neo4j": neo4jdev.URL} {
		t.Run(kind, func(t *testing.T) {
			location, system := getLocation(t), "test-"+rand.Text()[:8]
			f := newFixtureAt(t, location, system)
			ctx := query.WithSystems(t.Context(), []string{system}) // other tests share the Neo4j
			options := Options{URLs: []string{f.receiver.url + system}, Secret: testSecret, PublicURL: "http://localhost"}
			f.pushChain("", "ABCD")
			defer func() { testutil.RequireNoError(t, f.ingester.Delete(ctx, system)) }()
			testutil.Must(New(f.store, options))(t).Deliver(ctx)
			f.pushChain("ABCD", "ABC", "AB")
			var replicas sync.WaitGroup
			for range 4 {
				d := testutil.Must(New(openStore(t, location), options))(t)
				replicas.Go(func() { d.Deliver(ctx) })
			}
			replicas.Wait()
			f.expectReceived(f.receiver, "ABC", "AB")
		})
	}
}

// A stalled request stands for a process that died: neither records a result before the lease expires.
func TestStart_StalledRequestDelaysNoOtherURLAndIsTakenOver(t *testing.T) {
	f := newFixture(t)
	stalled, release, delivered := make(chan struct{}), make(chan struct{}), make(chan struct{}, 2)
	var requestCount atomic.Int32
	f.receiver = startReceiver(t, func(http.ResponseWriter, message) {
		if requestCount.Add(1) == 1 {
			close(stalled)
			<-release
		}
	})
	healthy := startReceiver(t, func(http.ResponseWriter, message) { delivered <- struct{}{} })
	urls := []string{f.receiver.url, healthy.url}
	f.queueTwoRevisions(urls...)
	stop := testutil.Must(New(f.store, Options{URLs: urls, Secret: testSecret, PublicURL: "http://localhost"}))(t).Start(t.Context())
	defer stop()
	defer close(release)
	for _, signal := range []chan struct{}{stalled, delivered, delivered} {
		<-signal
	}
	f.expectReceived(f.receiver, "ABC")
	f.expectReceived(healthy, "ABC", "AB")
	f.expectDelivery()
	f.now = time.Now().Add(leaseDuration)
	f.expectDelivery("ABC", "AB")
}

func TestDeliver_FollowsNoRedirectAndDisclosesNoURL(t *testing.T) {
	f := newFixture(t)
	redirecting := startReceiver(t, func(w http.ResponseWriter, _ message) {
		w.Header().Set("Location", f.receiver.url)
		w.WriteHeader(http.StatusTemporaryRedirect)
	})
	aborting := startReceiver(t, func(http.ResponseWriter, message) { panic(http.ErrAbortHandler) })
	untrusted := httptest.NewTLSServer(http.NotFoundHandler())
	defer untrusted.Close()
	urls := []string{redirecting.url, aborting.url, untrusted.URL + secretPath}
	f.queueTwoRevisions(urls...)
	d := f.newDispatcher(urls...)
	d.Deliver(t.Context())
	f.expectReceived(f.receiver)

	registry := prometheus.NewRegistry()
	registry.MustRegister(d.Collectors()...)
	metrics, state := testutil.Must(registry.Gather())(t), testutil.Must(f.store.ReadState(t.Context(), stateNamespace))(t)
	output := fmt.Sprintf("%s %v %s", &f.log, metrics, state)
	for _, expected := range []string{"status 307", "connection failed", "TLS certificate", "ripple_webhook_pending", `"failure_count":1`} {
		if !strings.Contains(output, expected) {
			t.Errorf("expected %q in %s", expected, output)
		}
	}
	for _, secret := range []string{"path-secret", "127.0.0.1", testSecret} {
		if strings.Contains(output, secret) {
			t.Errorf("%q is disclosed in %s", secret, output)
		}
	}
}

func TestNew_RejectsInvalidOptions(t *testing.T) {
	urls := []string{"http://localhost" + secretPath}
	for expected, options := range map[string]Options{
		"entry 2 of webhook_urls": {URLs: append(urls, "localhost"+secretPath)},
		"webhook_secret":          {URLs: urls, Secret: "short"},
		"requires public_url":     {URLs: urls, Secret: testSecret},
		"without a user":          {URLs: urls, Secret: testSecret, PublicURL: "http://localhost/?token=x"},
	} {
		if _, err := New(nil, options); err == nil || !strings.Contains(err.Error(), expected) || strings.Contains(err.Error(), "path-secret") {
			t.Errorf("got %v, expected %q and no URL", err, expected)
		}
	}
}
