package browser

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"ripple/ingest"
	"ripple/internal/demo"
	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/web"
)

var storeKinds = []string{"sqlite", "neo4j"}

// demoSites are the results of getDemoSite, by store kind.
var demoSites = map[string]testSite{}

func TestMain(m *testing.M) {
	exitCode := m.Run()
	stopBrowser()
	for _, site := range demoSites {
		if err := site.stop(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			exitCode = 1
		}
	}
	os.Exit(exitCode)
}

// testSite is a server on loopback whose systems have a unique prefix, because a Neo4j database may contain others.
type testSite struct {
	store ingest.Store
	// location is the store's path or URL, as --store takes it.
	location string
	prefix   string
	// system is prefix followed by demo.System.
	system string
	origin string
	// home is the path of the system's dashboard.
	home string
	// stop stops the server and deletes the site's systems.
	stop func() error
}

// startSite starts a server that runs until tb ends. Its store does not contain the site's system yet.
func startSite(tb testing.TB, kind string, options web.Options) testSite {
	tb.Helper()
	s := openSite(tb, kind, options)
	tb.Cleanup(func() { testutil.RequireNoError(tb, s.stop()) })
	return s
}

// getDemoSite returns the site with demo.Systems that all tests of the package share. Tests must not write to it.
func getDemoSite(tb testing.TB, kind string) testSite {
	tb.Helper()
	s, isOpen := demoSites[kind]
	if !isOpen {
		s = openSite(tb, kind, web.Options{})
		demoSites[kind] = s
		testutil.RequireNoError(tb, demo.LoadWithPrefix(tb.Context(), s.store, s.prefix))
	}
	return s
}

// runOnDemoSites runs each test in a reset tab on the demo site of each store, as the subtest KIND/NAME.
func runOnDemoSites(t *testing.T, tests map[string]func(*tab, testSite)) {
	t.Helper()
	for _, kind := range storeKinds {
		t.Run(kind, func(t *testing.T) {
			site := getDemoSite(t, kind)
			for _, name := range testutil.Sample(slices.Sorted(maps.Keys(tests))) {
				t.Run(name, func(t *testing.T) { tests[name](openTab(t, site.origin), site) })
			}
		})
	}
}

func openSite(tb testing.TB, kind string, options web.Options) testSite {
	tb.Helper()
	requireBrowser(tb)
	s := testSite{prefix: "b" + rand.Text()[:5] + "-"}
	s.system = s.prefix + demo.System
	s.home = "/s/" + s.system
	if kind == "neo4j" {
		s.location = neo4jdev.URL(tb)
	} else {
		directory, err := os.MkdirTemp("", "ripple-browser-")
		testutil.RequireNoError(tb, err)
		s.location = filepath.Join(directory, "ripple.db")
	}
	var err error
	s.store, err = ingest.Open(context.Background(), ingest.StoreOptions{Location: s.location})
	testutil.RequireNoError(tb, err)

	origin, stopServer := startServer(tb, s.store, options)
	s.origin = origin
	s.stop = sync.OnceValue(func() error {
		serveErr := stopServer()
		if kind != "neo4j" {
			return errors.Join(serveErr, s.store.Close(), os.RemoveAll(filepath.Dir(s.location)))
		}
		return errors.Join(serveErr, s.deleteSystems(), s.store.Close())
	})
	return s
}

func startServer(tb testing.TB, store ingest.Store, options web.Options) (origin string, stop func() error) {
	tb.Helper()
	options.Listen = "127.0.0.1:0"
	server := testutil.Must(web.Listen(context.Background(), store, options))(tb)
	return server.URL(), serveInBackground(server)
}

func serveInBackground(server *web.Server) (stop func() error) {
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan error, 1)
	go func() { stopped <- server.Serve(ctx) }()
	return func() error {
		cancel()
		return <-stopped
	}
}

func (s testSite) deleteSystems() error {
	ctx := context.Background()
	systems, err := ingest.ListSystems(ctx, s.store)
	for _, system := range systems {
		if strings.HasPrefix(system, s.prefix) {
			err = errors.Join(err, ingest.New(s.store).Delete(ctx, system))
		}
	}
	return err
}
