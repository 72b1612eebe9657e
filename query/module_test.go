package query_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestQuery_BuildsFromAnotherModule(t *testing.T) {
	project, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	// The client starts from this module's requirements, as `go mod tidy` would leave it, so it needs no network.
	requirements, modErr := os.ReadFile(filepath.Join(project, "go.mod"))
	sums, sumErr := os.ReadFile(filepath.Join(project, "go.sum"))
	manifest := strings.Replace(string(requirements), "module ripple", "module example.com/client", 1) +
		fmt.Sprintf("\nrequire ripple v0.0.0\n\nreplace ripple => %q\n", project)
	client := t.TempDir()
	if err := errors.Join(modErr, sumErr,
		os.CopyFS(client, os.DirFS(filepath.Join("testdata", "client"))),
		os.WriteFile(filepath.Join(client, "go.mod"), []byte(manifest), 0o600),
		os.WriteFile(filepath.Join(client, "go.sum"), sums, 0o600),
	); err != nil {
		t.Fatal(err)
	}
	sizes := filepath.Join(project, "query", "testdata", "sizes")
	command := exec.CommandContext(t.Context(), "go", "run", ".", filepath.Join(sizes, "before.yaml"), filepath.Join(sizes, "after.yaml"))
	command.Dir = client
	command.Env = append(command.Environ(), "GOWORK=off", "GOPROXY=off")
	out, err := command.CombinedOutput()
	if expected := "type/shop.cart.Size/variant-removed/Small true\n"; err != nil || string(out) != expected {
		t.Errorf("got %v:\n%s\nexpected %s", err, out, expected)
	}
}
