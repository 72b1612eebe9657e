// Package webhook posts a signed message for each new revision of a default branch that has breaking changes.
//
// Each URL has a record in the store, with its position in every system and its queue. So delivery survives
// a restart, and any number of processes can deliver from one store, whichever process ingests.
package webhook

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"ripple/internal/base/parallel"
	"ripple/query"
)

const (
	pollInterval       = 5 * time.Second
	minSecretLength    = 16
	maxPublicURLLength = 500
)

// Options are a dispatcher's settings. Without URLs the others are ignored, and the dispatcher does nothing.
type Options struct {
	// URLs receive the messages. They are secrets: only their hashes are stored, logged and exported.
	URLs []string
	// Secret is the key of the signature, of at least 16 bytes.
	Secret string
	// PublicURL is the address of Ripple's UI, for links.
	PublicURL string
	Log       *slog.Logger
}

// Dispatcher delivers the messages of one store.
type Dispatcher struct {
	store     query.Store
	options   Options
	endpoints []endpoint
	getTime   func() time.Time

	pending  *prometheus.GaugeVec
	attempts *prometheus.CounterVec
}

// endpoint is a URL with the start of its SHA-256, which identifies it in the store, in logs and in metrics.
type endpoint struct{ id, url string }

// New validates options and returns a Dispatcher. The caller closes store.
func New(store query.Store, options Options) (*Dispatcher, error) {
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	options.PublicURL = strings.TrimRight(options.PublicURL, "/")
	d := &Dispatcher{
		store: store, options: options, getTime: time.Now,
		pending: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "ripple_webhook_pending", Help: "Messages that a webhook has not accepted yet.",
		}, []string{"webhook"}),
		attempts: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "ripple_webhook_attempts_total", Help: "Requests that this process sent to a webhook, by result.",
		}, []string{"webhook", "result"}),
	}
	for index, address := range options.URLs {
		if address = strings.TrimSpace(address); !isHTTPURL(address) {
			return nil, fmt.Errorf("entry %d of webhook_urls is not an http:// or https:// URL", index+1)
		}
		d.endpoints = append(d.endpoints, endpoint{fmt.Sprintf("%.6x", sha256.Sum256([]byte(address))), address})
	}
	switch {
	case len(d.endpoints) == 0:
	case len(options.Secret) < minSecretLength:
		return nil, fmt.Errorf("webhook_urls requires a webhook_secret of at least %d characters", minSecretLength)
	case !isHTTPURL(options.PublicURL) || len(options.PublicURL) > maxPublicURLLength || strings.ContainsAny(options.PublicURL, "?#@&|<> "):
		return nil, errors.New("webhook_urls requires public_url, the address of Ripple's UI without a user or a query, such as https://ripple.example.com")
	}
	return d, nil
}

func isHTTPURL(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Hostname() != ""
}

// Collectors returns the dispatcher's Prometheus metrics.
func (d *Dispatcher) Collectors() []prometheus.Collector {
	return []prometheus.Collector{d.pending, d.attempts}
}

// Start delivers in the background until ctx is done or stop is called. stop waits for the requests in flight.
func (d *Dispatcher) Start(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	for _, e := range d.endpoints {
		workers.Go(func() {
			for ctx.Err() == nil {
				d.serveEndpoint(ctx, e)
				select {
				case <-ctx.Done():
				case <-time.After(pollInterval):
				}
			}
		})
	}
	return func() { cancel(); workers.Wait() }
}

// Deliver queues the new revisions and sends the messages that are due. A message that fails is logged and
// stays queued. The first call for a URL records the store's current revisions, for which nothing is sent.
func (d *Dispatcher) Deliver(ctx context.Context) {
	var workers sync.WaitGroup
	for _, e := range d.endpoints {
		workers.Go(func() { d.serveEndpoint(ctx, e) })
	}
	workers.Wait()
}

func (d *Dispatcher) serveEndpoint(ctx context.Context, e endpoint) {
	err := parallel.RecoverPanics(func() error { return errors.Join(d.enqueueNewRevisions(ctx, e), d.sendDueMessages(ctx, e)) })()
	if err != nil && ctx.Err() == nil {
		d.options.Log.Error("webhook processing failed", "webhook", e.id, "error", err.Error())
	}
}
