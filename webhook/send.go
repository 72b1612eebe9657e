package webhook

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/cenkalti/backoff/v4"

	"ripple/query"
	"ripple/query/api"
)

const (
	requestTimeout = 10 * time.Second
	// leaseDuration is how long other processes wait for one that may have died during a request.
	leaseDuration = time.Minute
	initialDelay  = 5 * time.Second
	maxDelay      = 15 * time.Minute
	maxRetryAfter = time.Hour
)

// client follows no redirect, which would send the message to a host that was not configured.
var client = &http.Client{
	Timeout:       requestTimeout,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// failure is a failed attempt. Its reason contains no part of the URL.
type failure struct {
	reason     string
	retryAfter time.Duration
	// isMessageSpecific means that other messages may succeed.
	isMessageSpecific bool
}

// sendDueMessages sends the queue of e in order, until it is empty or a request fails.
func (d *Dispatcher) sendDueMessages(ctx context.Context, e endpoint) error {
	reader := query.NewReader(d.store)
	for ctx.Err() == nil {
		var leased *event
		err := d.updateRecord(ctx, e, func(r *record) error {
			if leased = nil; len(r.Queue) > 0 && !d.getTime().Before(r.NextAttempt) {
				leased, r.NextAttempt = &r.Queue[0], d.getTime().Add(leaseDuration)
			}
			return nil
		})
		if err != nil || leased == nil {
			return err
		}
		failed := d.sendEvent(ctx, reader, e, *leased)
		if err := d.recordResult(ctx, e, *leased, failed); err != nil || failed != nil {
			return err
		}
	}
	return nil
}

// sendEvent returns nil if the endpoint accepted the message, or if the store no longer has its changes.
func (d *Dispatcher) sendEvent(ctx context.Context, reader *query.Reader, e endpoint, queued event) *failure {
	log := d.options.Log.With("webhook", e.id, "system", queued.System, "revision", queued.Revision)
	revision, err := reader.BreakingRevision(ctx, api.AtRevision{InSystem: api.InSystem{System: queued.System}, Revision: queued.Revision})
	if errors.Is(err, query.ErrNotFound) || errors.Is(err, query.ErrBadRequest) || err == nil && len(revision.Changes) == 0 {
		log.Warn("webhook message dropped: the store no longer has the revision's breaking changes")
		return nil
	}
	var body []byte
	if err == nil {
		body, err = encodeMessage(revision, d.options.PublicURL)
	}
	if err != nil {
		log.Error("webhook message cannot be built", "error", err.Error())
		return &failure{isMessageSpecific: true}
	}
	// A request that shutdown interrupted would be repeated, so it runs until its own timeout.
	failed := d.postMessage(context.WithoutCancel(ctx), e, body)
	if failed != nil {
		d.attempts.WithLabelValues(e.id, "failed").Inc()
		log.Warn("webhook delivery failed and will be retried", "reason", failed.reason)
		return failed
	}
	d.attempts.WithLabelValues(e.id, "delivered").Inc()
	log.Info("webhook delivered")
	return nil
}

// recordResult ends the lease on sent, also during shutdown. It dequeues sent or schedules a retry.
func (d *Dispatcher) recordResult(ctx context.Context, e endpoint, sent event, failed *failure) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	return d.updateRecord(ctx, e, func(r *record) error {
		index := slices.Index(r.Queue, sent)
		switch {
		case index < 0: // the lease expired, and another process delivered it
		case failed == nil:
			r.Queue, r.FailureCount, r.NextAttempt = slices.Delete(r.Queue, index, index+1), 0, time.Time{}
		default:
			if failed.isMessageSpecific {
				r.Queue = append(slices.Delete(r.Queue, index, index+1), sent)
			}
			r.FailureCount++
			r.NextAttempt = d.getTime().Add(max(computeDelay(r.FailureCount), failed.retryAfter))
		}
		return nil
	})
}

// computeDelay returns the backoff after failureCount consecutive failures, with 20% jitter.
func computeDelay(failureCount int) (delay time.Duration) {
	policy := backoff.NewExponentialBackOff(backoff.WithInitialInterval(initialDelay), backoff.WithMultiplier(2),
		backoff.WithRandomizationFactor(0.2), backoff.WithMaxInterval(maxDelay), backoff.WithMaxElapsedTime(0))
	for range failureCount {
		delay = policy.NextBackOff()
	}
	return delay
}

// postMessage signs and posts body. It returns nil for a 2xx status.
func (d *Dispatcher) postMessage(ctx context.Context, e endpoint, body []byte) *failure {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(body))
	if err != nil {
		return &failure{reason: "invalid URL"}
	}
	timestamp := strconv.FormatInt(d.getTime().Unix(), 10)
	signature := hmac.New(sha256.New, []byte(d.options.Secret))
	fmt.Fprintf(signature, "%s.%s", timestamp, body)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Ripple-Timestamp", timestamp)
	request.Header.Set("X-Ripple-Signature", fmt.Sprintf("sha256=%x", signature.Sum(nil)))
	response, err := client.Do(request)
	if err != nil {
		return &failure{reason: describeTransportError(err)}
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return nil
	}
	seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 32) // zero unless it is a number
	return &failure{
		reason:     fmt.Sprint("status ", response.StatusCode),
		retryAfter: min(time.Duration(seconds)*time.Second, maxRetryAfter), // uint32 seconds fit a Duration
		isMessageSpecific: slices.Contains(
			[]int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}, response.StatusCode),
	}
}

// describeTransportError classifies err without its text, which contains the URL or its host.
func describeTransportError(err error) string {
	var timeout net.Error
	switch {
	case errors.As(err, new(*net.DNSError)):
		return "DNS lookup failed"
	case errors.As(err, &timeout) && timeout.Timeout():
		return fmt.Sprint("timed out after ", requestTimeout)
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return "TLS certificate verification failed"
	case errors.Is(err, syscall.ECONNREFUSED):
		return "connection refused"
	}
	return "connection failed"
}
