package neo4jdev

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"

	"ripple/internal/dev/testutil"
)

// URLVariable names a running Neo4j that tests use instead of starting one. The URL may contain a user and password.
const URLVariable = "RIPPLE_TEST_NEO4J"

// URL returns the Neo4j in URLVariable, else the one that all packages of this `go test` run share: its first
// user starts it, and it stops when the run ends. Use a unique system name. It skips the test under -short.
func URL(tb testing.TB) string {
	tb.Helper()
	skipIfShort(tb)
	if url := os.Getenv(URLVariable); url != "" {
		return url
	}
	ownerPID := os.Getpid()
	if slices.Contains(os.Args, "-test.paniconexit0") { // `go test` passes this flag, so it is the parent
		ownerPID = os.Getppid()
	}
	// The run's build directory identifies it: a killed run with the same process ID may have left its lock file.
	runID := filepath.Dir(filepath.Dir(os.Args[0])) + "\n"
	var address string
	requireStarted(tb, lockedfile.Transform(GetLockPath(ownerPID), func(content []byte) ([]byte, error) {
		if stored, isCurrent := strings.CutPrefix(string(content), runID); isCurrent {
			address = stored
			return content, nil
		}
		server, err := Start(Options{IsShortLived: true, OwnerPID: ownerPID})
		if err != nil {
			return nil, err
		}
		address = server.Address
		return []byte(runID + address), nil
	}))
	return "bolt://" + address
}

// GetLockPath returns the lock file that contains the address of the server that is shared under ownerPID.
func GetLockPath(ownerPID int) string {
	return filepath.Join(os.TempDir(), fmt.Sprintf("ripple-neo4j-%d-%d.lock", os.Getuid(), ownerPID))
}

// StartPrivate starts a server that runs until tb ends, for a test that must kill or reconfigure it.
// It skips the test under -short.
func StartPrivate(tb testing.TB, o Options) *Server {
	tb.Helper()
	skipIfShort(tb)
	o.IsShortLived = true
	server, err := Start(o)
	requireStarted(tb, err)
	tb.Cleanup(func() { testutil.RequireNoError(tb, server.Close()) })
	return server
}

func skipIfShort(tb testing.TB) {
	tb.Helper()
	if testing.Short() {
		tb.Skip("-short does not use Neo4j")
	}
}

func requireStarted(tb testing.TB, err error) {
	tb.Helper()
	if response, ok := errors.AsType[Response](err); ok && response.NoRuntime {
		testutil.SkipOrFail(tb, err.Error())
	}
	testutil.RequireNoError(tb, err)
}
