package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"os/exec"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v4"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/config"

	"ripple/internal/dev/neo4jdev"
)

const (
	version      = "5.26.30"
	startTimeout = 4 * time.Minute
	// jvmOptionsSetting is the entry of neo4j.conf that Neo4j's start script passes to Java.
	jvmOptionsSetting = "server.jvm.additional"
)

var errNoRuntime = errors.New("starting Neo4j needs a running Docker engine, or Java 17 or 21 and Maven")

// backend runs one Neo4j, whose data survives stop and is deleted by remove.
type backend interface {
	start(ctx context.Context) error
	// stop kills the server without a clean shutdown.
	stop(ctx context.Context) error
	remove() error
	// checkRunning returns why the server has exited, or nil while it runs.
	checkRunning(ctx context.Context) error
}

// server is a Neo4j in a container if Docker runs, else in a Java process.
type server struct {
	backend
	address, password string
}

// startServer returns once the server accepts queries. If port is zero, it uses a free one.
func startServer(ctx context.Context, port int, o neo4jdev.Options) (*server, error) {
	port, err := findFreePort(port)
	if err != nil {
		return nil, err
	}
	s := &server{address: net.JoinHostPort("127.0.0.1", strconv.Itoa(port)), password: o.Password}
	settings := map[string]string{
		"server.bolt.enabled":            "true",
		"server.bolt.advertised_address": s.address,
		"server.bolt.telemetry.enabled":  "false",
		"server.http.enabled":            "false",
		"server.https.enabled":           "false",
		"server.memory.pagecache.size":   "512m",
		"dbms.usage_report.enabled":      "false",
		"dbms.security.auth_enabled":     strconv.FormatBool(o.Password != ""),
	}
	if o.IsShortLived {
		// The optimizing compiler would use more CPU time than a test's queries.
		settings[jvmOptionsSetting] = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m -Xms512m"
		settings["db.tx_log.preallocate"] = "false"
	}
	maps.Copy(settings, o.Settings)
	if exec.CommandContext(ctx, "docker", "info").Run() == nil {
		s.backend, err = newContainer(ctx, port, settings, o.Files)
	} else {
		s.backend, err = newJVM(ctx, s.address, settings, o.Files)
	}
	if err != nil {
		return nil, err
	}
	if err = s.start(ctx); err == nil && o.Password != "" {
		const initialPassword = "neo4j"
		err = s.retryQuery(ctx, initialPassword, "system", "ALTER CURRENT USER SET PASSWORD FROM $old TO $new",
			map[string]any{"old": initialPassword, "new": o.Password})
	}
	if err == nil {
		err = s.waitUntilReady(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, s.remove())
	}
	return s, nil
}

func (s *server) waitUntilReady(ctx context.Context) error {
	return s.retryQuery(ctx, s.password, "neo4j", "RETURN 1", nil)
}

// retryQuery repeats cypher until it succeeds, the server exits or startTimeout passes.
func (s *server) retryQuery(ctx context.Context, password, database, cypher string, params map[string]any) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	driver, err := neo4j.NewDriverWithContext("bolt://"+s.address, neo4j.BasicAuth(neo4jdev.User, password, ""),
		func(c *config.Config) { c.MaxTransactionRetryTime = 0 })
	if err != nil {
		return err
	}
	defer driver.Close(ctx)
	var queryErr error
	err = backoff.Retry(func() error {
		_, queryErr = neo4j.ExecuteQuery(ctx, driver, cypher, params, neo4j.EagerResultTransformer, neo4j.ExecuteQueryWithDatabase(database))
		if exitErr := s.checkRunning(ctx); exitErr != nil {
			return backoff.Permanent(exitErr)
		}
		return queryErr
	}, backoff.WithContext(backoff.NewConstantBackOff(200*time.Millisecond), ctx))
	if err != nil {
		return fmt.Errorf("waiting for Neo4j at %s: %w", s.address, errors.Join(err, queryErr))
	}
	return nil
}

// findFreePort returns port if it is free, so that another server is not mistaken for this one. For zero it picks one.
func findFreePort(port int) (int, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return 0, err
	}
	return int(netip.MustParseAddrPort(listener.Addr().String()).Port()), listener.Close()
}
