package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"ripple/ingest"
	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
)

func TestStoreCopy_SendsPasswordToOneServer(t *testing.T) {
	const password, targetPassword = "configured-secret", "target-secret"
	// Each field but hasTargetPassword is "a" or "b" for a server, "file", or empty.
	for name, test := range map[string]struct {
		configured, source, target, expectedRecipient string
		hasTargetPassword                             bool
	}{
		"from the configured server":        {configured: "a", target: "b", expectedRecipient: "a"},
		"from --store":                      {source: "a", target: "b", expectedRecipient: "a"},
		"with the target's password":        {source: "a", target: "b", expectedRecipient: "a", hasTargetPassword: true},
		"from a file to the only server":    {source: "file", target: "b", expectedRecipient: "b"},
		"from a file to the configured":     {configured: "a", source: "file", target: "a", expectedRecipient: "a"},
		"from a file to another server":     {configured: "a", source: "file", target: "b"},
		"from another server to configured": {configured: "a", source: "b", target: "a", expectedRecipient: "a"},
	} {
		t.Run(name, func(t *testing.T) {
			servers := map[string]*neo4jdev.Stub{"a": neo4jdev.StartStub(t, neo4jdev.StubOptions{}), "b": neo4jdev.StartStub(t, neo4jdev.StubOptions{})}
			locations := map[string]string{"a": "bolt://" + servers["a"].Address, "b": "bolt://" + servers["b"].Address, "file": filepath.Join(t.TempDir(), "store.db")}
			testutil.RequireNoError(t, os.WriteFile(locations["file"], nil, 0o600))
			t.Setenv("RIPPLE_STORE", locations[test.configured])
			t.Setenv("RIPPLE_NEO4J_PASSWORD", password)
			t.Setenv("RIPPLE_TO_NEO4J_PASSWORD", "")
			if test.hasTargetPassword {
				t.Setenv("RIPPLE_TO_NEO4J_PASSWORD", targetPassword)
			}
			args := []string{"shop", "--to", locations[test.target]}
			if test.source != "" {
				args = append(args, "--store", locations[test.source])
			}
			cmd := newStoreCopyCommand()
			cmd.SetArgs(args)
			cmd.SetOut(io.Discard)
			cmd.SetErr(io.Discard)
			// The error shows that the copy has contacted both stores.
			if err := cmd.ExecuteContext(t.Context()); !errors.Is(err, ingest.ErrNotFound) {
				t.Fatalf("got %v, expected ErrNotFound", err)
			}
			for name, server := range servers {
				testutil.RequireEqual(t, name+" received neo4j_password", name == test.expectedRecipient, server.HasReceived(password))
				testutil.RequireEqual(t, name+" received the target's password", test.hasTargetPassword && name == test.target, server.HasReceived(targetPassword))
			}
		})
	}
}
