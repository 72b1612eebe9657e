package cli

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ripple/internal/dev/testutil"
)

func TestDemo_FallsBackFromBusyPortAndRemovesStore(t *testing.T) {
	listenError, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listenError.Close()
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("TMPDIR", dir)
	t.Setenv("RIPPLE_STORE", filepath.Join(dir, "real.db"))
	t.Setenv("RIPPLE_LISTEN", listenError.Addr().String())
	cmd := newDemoCommand()
	cmd.Flags().Lookup("listen").DefValue = listenError.Addr().String()
	printed, out := io.Pipe()
	cmd.SetArgs([]string{})
	cmd.SetOut(out)
	cmd.SetErr(io.Discard)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go func() { out.CloseWithError(cmd.ExecuteContext(ctx)) }()

	line, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	page := strings.TrimSpace(strings.TrimPrefix(line, "The demo is at"))
	for url, expected := range map[string]string{
		page: "<html",
		strings.Replace(page, "/s/", "/api/v1/systems/", 1) + "/owed?list=scenarios": "type/pedal.common.Currency/variant-removed/GBP",
	} {
		response, err := http.Get(url)
		if err != nil {
			t.Fatal(err)
		}
		body, err := io.ReadAll(response.Body)
		response.Body.Close()
		if err != nil || response.StatusCode != http.StatusOK || !strings.Contains(string(body), expected) {
			t.Errorf("%s: %s, %v: %.200s", url, response.Status, err, body)
		}
	}
	origin, _, _ := strings.Cut(page, "/s/")
	testutil.RequireEqual(t, "the statuses of a query and an upload", []int{200, 403}, getAccessStatuses(t, origin, ""))

	stop()
	if _, err := io.ReadAll(printed); err != nil {
		t.Fatal(err)
	}
	if remaining, err := os.ReadDir(dir); err != nil || len(remaining) > 0 {
		t.Errorf("left behind: %v, %v", remaining, err)
	}
}
