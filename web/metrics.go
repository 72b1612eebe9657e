package web

import (
	"cmp"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
)

// recordRequest returns middleware that measures requests in registry, and logs them. It omits query
// strings and headers, which may contain a token.
func (s *Server) recordRequest(registry *prometheus.Registry) gin.HandlerFunc {
	durations := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "ripple_http_request_duration_seconds", Help: "Request duration, by route and status.",
	}, []string{"route", "status"})
	inFlight := prometheus.NewGauge(prometheus.GaugeOpts{Name: "ripple_http_requests_in_flight", Help: "Requests in progress."})
	registry.MustRegister(durations, inFlight, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return func(c *gin.Context) {
		start := time.Now()
		inFlight.Inc()
		defer inFlight.Dec()
		c.Next()

		route, status, elapsed := cmp.Or(c.FullPath(), "other"), c.Writer.Status(), time.Since(start)
		durations.WithLabelValues(route, strconv.Itoa(status)).Observe(elapsed.Seconds())
		level := slog.LevelInfo
		switch {
		case status >= http.StatusInternalServerError:
			level = slog.LevelError
		case route == "/healthz" || route == "/readyz" || route == "/metrics":
			level = slog.LevelDebug
		}
		attributes := []slog.Attr{
			slog.String("method", c.Request.Method), slog.String("path", c.Request.URL.Path), slog.Int("status", status),
			slog.Float64("ms", float64(elapsed.Microseconds())/1000), slog.String("client", c.RemoteIP()),
		}
		if err := c.Errors.Last(); err != nil {
			attributes = append(attributes, slog.String("error", err.Error()))
		}
		s.options.Log.LogAttrs(c.Request.Context(), level, "request", attributes...)
	}
}
