// Package web serves Ripple's API and UI. Several servers can use one store.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/klauspost/compress/gzhttp"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/sync/semaphore"

	"ripple/ingest"
	"ripple/query"
)

// Options are a server's settings. Only Listen is required.
type Options struct {
	// Listen is a host and port. On any address but loopback the server needs tokens, or GenerateToken.
	Listen string
	// If any token is set, queries require a read token and uploads a write token.
	// An entry of the form "TOKEN SYSTEM ..." limits the token to those systems, whose names are percent-decoded.
	ReadTokens, WriteTokens []string
	// MetricsTokens allow only /metrics.
	MetricsTokens []string
	// GenerateToken makes a server without read or write tokens require a random read token, which is in
	// [Server.SignInURL], and reject uploads. Otherwise a server without tokens is open to every client.
	GenerateToken bool
	// ReadOnly rejects every upload.
	ReadOnly bool
	// Preload makes Serve run [query.Reader.Preload] in the background.
	Preload bool
	// AllowedHosts are the names under which a proxy reaches a loopback server. They need tokens.
	AllowedHosts []string
	// RequestTimeout limits a query (default 30 s), and UploadTimeout an upload (default 5 min).
	RequestTimeout, UploadTimeout time.Duration
	// Version is the program version, which is part of each ETag.
	Version string
	Log     *slog.Logger
	// Collectors are exported in /metrics with the server's own.
	Collectors []prometheus.Collector
}

// Server is an HTTP server with a bound listener.
type Server struct {
	options  Options
	reader   *query.Reader
	ingester *ingest.Ingester
	listener net.Listener
	loopback bool
	tokens   tokenList
	// generatedToken is the member of tokens that Options.GenerateToken added, or nil.
	generatedToken *token
	revocations    *revocationList
	// querySlots limits concurrent queries, so that memory does not grow with the number of clients.
	querySlots *semaphore.Weighted
}

// Listen binds options.Listen. Call [Server.Serve] next, and close store after it returns.
func Listen(ctx context.Context, store query.Store, options Options) (*Server, error) {
	address, err := net.ResolveTCPAddr("tcp", options.Listen)
	if err != nil {
		return nil, fmt.Errorf("listen takes HOST:PORT, such as 127.0.0.1:8080, got %q: %w", options.Listen, err)
	}
	options.RequestTimeout = cmp.Or(options.RequestTimeout, 30*time.Second)
	options.UploadTimeout = cmp.Or(options.UploadTimeout, 5*time.Minute)
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	s := &Server{
		options: options, reader: query.NewReader(store), ingester: ingest.New(store), loopback: address.IP.IsLoopback(),
		revocations: &revocationList{store: store},
		querySlots:  semaphore.NewWeighted(int64(4 * runtime.GOMAXPROCS(0))),
	}
	if err := s.configureAccess(); err != nil {
		return nil, err
	}
	if s.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", address.String()); err != nil {
		return nil, fmt.Errorf("%w: choose another address with --listen", err)
	}
	return s, nil
}

// URL returns the server's base URL, without a trailing slash.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() }

// SignInURL returns the URL to open in a browser. If the server generated a token, the URL contains it and starts a session.
func (s *Server) SignInURL() string {
	if s.generatedToken == nil {
		return s.URL()
	}
	// A browser rejects the unspecified address.
	return strings.Replace(s.URL(), "//[::]:", "//localhost:", 1) + "/?token=" + s.generatedToken.secret
}

// Serve handles requests until ctx is done, then waits for the requests in flight.
func (s *Server) Serve(ctx context.Context) error {
	const shutdownTimeout = 25 * time.Second // Kubernetes sends SIGKILL after 30 s
	server := &http.Server{
		Handler:           gzhttp.GzipHandler(s.newRouter()),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       s.options.UploadTimeout,
		WriteTimeout:      s.options.UploadTimeout + s.options.RequestTimeout,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(s.options.Log.Handler(), slog.LevelWarn),
	}
	if s.options.Preload {
		preloadCtx, cancel := context.WithCancel(ctx)
		var preloading sync.WaitGroup
		defer preloading.Wait()
		defer cancel()
		preloading.Go(func() { s.preloadSystems(preloadCtx) })
	}
	serveErrors := make(chan error, 1)
	go func() { serveErrors <- server.Serve(s.listener) }()
	select {
	case err := <-serveErrors:
		return err
	case <-ctx.Done():
	}
	shutdownCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	return errors.Join(server.Shutdown(shutdownCtx), server.Close())
}

func (s *Server) preloadSystems(ctx context.Context) {
	defer func() {
		if cause := recover(); cause != nil {
			s.logPanic(ctx, cause)
		}
	}()
	if err := s.reader.Preload(ctx); err != nil && ctx.Err() == nil {
		s.options.Log.WarnContext(ctx, "cannot preload the systems", "error", err)
	}
}

func (s *Server) newRouter() *gin.Engine {
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	router.RedirectTrailingSlash = false
	router.HandleMethodNotAllowed = true

	registry := prometheus.NewRegistry()
	registry.MustRegister(syncCollector{s})
	router.Use(s.recordRequest(registry), s.recoverPanic, setSecurityHeaders, s.rejectCrossOrigin)
	router.GET("/healthz", func(c *gin.Context) { c.String(http.StatusOK, "ok\n") })
	router.GET("/readyz", applyTimeout(3*time.Second), s.checkReadiness)
	router.GET("/metrics", applyTimeout(s.options.RequestTimeout), s.requirePermission(metricsPermission), gin.WrapH(promhttp.HandlerFor(registry, promhttp.HandlerOpts{DisableCompression: true})))
	registry.MustRegister(s.options.Collectors...)
	s.registerAPI(router)
	router.NoMethod(func(c *gin.Context) {
		abortWithDetail(c, http.StatusMethodNotAllowed, "this route does not support the request method")
	})
	router.NoRoute(s.redeemURLToken, newUIHandler())
	return router
}

func (s *Server) checkReadiness(c *gin.Context) {
	if err := s.reader.Ready(c.Request.Context()); err != nil {
		_ = c.Error(err)
		abortWithDetail(c, http.StatusServiceUnavailable, cmp.Or(findStoreSentinel(err), query.ErrUnavailable).Error())
		return
	}
	c.String(http.StatusOK, "ok\n")
}
