package web

import (
	"context"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/prometheus/client_golang/prometheus"

	"ripple/ingest"
)

// repositoryList is the body of the repositories route.
type repositoryList struct {
	Items []ingest.RepositoryStatus `json:"items"`
}

// registerRepositories registers a route without an ETag, because a status changes without any system changing.
func registerRepositories(api huma.API, ingester *ingest.Ingester) {
	registerQuery(route{api, "Systems", "/repositories", "The outcome of each repository's last sync"},
		func(ctx context.Context, _ struct{}) (repositoryList, error) {
			getGinContext(ctx).Header("Cache-Control", "no-store")
			items, err := ingester.ListRepositories(ctx)
			return repositoryList{items}, err
		})
}

// syncMetricsTimeout is below Prometheus's default scrape timeout.
const syncMetricsTimeout = 5 * time.Second

var (
	syncFailedMetric = prometheus.NewDesc("ripple_sync_failed",
		"1 if the last sync of the repository or of one of its systems failed, else 0.", []string{"repository"}, nil)
	syncAttemptMetric = prometheus.NewDesc("ripple_sync_last_attempt_timestamp_seconds",
		"When the repository's last sync began.", []string{"repository"}, nil)
	syncSuccessMetric = prometheus.NewDesc("ripple_sync_last_success_timestamp_seconds",
		"The time up to which all systems of the repository are synced, or 0.", []string{"repository"}, nil)
)

// syncCollector is an unchecked prometheus.Collector, so registering it does not read the store.
type syncCollector struct{ server *Server }

func (syncCollector) Describe(chan<- *prometheus.Desc) {}

// Collect reads the repositories' status from the store. It omits them during an outage, so that a scrape still succeeds.
func (c syncCollector) Collect(metrics chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), syncMetricsTimeout)
	defer cancel()
	repositories, err := c.server.ingester.ListRepositories(ctx)
	if err != nil {
		c.server.options.Log.WarnContext(ctx, "cannot read the sync metrics", "error", err)
	}
	for _, repository := range repositories {
		var failed int64
		if repository.Failed {
			failed = 1
		}
		for description, value := range map[*prometheus.Desc]int64{
			syncFailedMetric: failed, syncAttemptMetric: repository.LastAttempt.Unix(), syncSuccessMetric: max(repository.LastSuccess.Unix(), 0),
		} {
			metrics <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, float64(value), repository.Name)
		}
	}
}
