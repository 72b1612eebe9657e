package cli

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"ripple/internal/dev/testutil"
)

// startServeCommand runs `ripple serve` with args in a temporary directory, and returns the URL that it prints.
func startServeCommand(t *testing.T, args ...string) (url string, err error) {
	t.Helper()
	t.Chdir(t.TempDir())
	cmd := newServeCommand()
	cmd.SilenceUsage = true
	printed, out := io.Pipe()
	cmd.SetArgs(append([]string{"--listen", "127.0.0.1:0"}, args...))
	cmd.SetOut(out)
	cmd.SetErr(io.Discard)
	ctx, stop := context.WithCancel(t.Context())
	go func() { out.CloseWithError(cmd.ExecuteContext(ctx)) }()
	t.Cleanup(func() {
		stop()
		_, _ = io.ReadAll(printed) // returns when the command has exited
	})
	line, err := bufio.NewReader(printed).ReadString('\n')
	return strings.TrimSpace(strings.TrimPrefix(line, "Ripple is at")), err
}

// getAccessStatuses returns the statuses of a query and of an empty upload with token.
func getAccessStatuses(t *testing.T, origin, token string) (statuses []int) {
	t.Helper()
	for _, route := range [][2]string{{http.MethodGet, "/api/v1/systems"}, {http.MethodPost, "/api/v1/revisions"}} {
		request := testutil.Must(http.NewRequestWithContext(t.Context(), route[0], origin+route[1], nil))(t)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		testutil.RequireNoError(t, err)
		testutil.RequireNoError(t, response.Body.Close())
		statuses = append(statuses, response.StatusCode)
	}
	return statuses
}

func TestServe_RequiresGeneratedTokenByDefault(t *testing.T) {
	origin, token, _ := strings.Cut(testutil.Must(startServeCommand(t))(t), "/?token=")
	testutil.RequireEqual(t, "the statuses without the token", []int{401, 403}, getAccessStatuses(t, origin, ""))
	testutil.RequireEqual(t, "the statuses with the token", []int{200, 403}, getAccessStatuses(t, origin, token))
}

func TestServe_NoAuth(t *testing.T) {
	origin := testutil.Must(startServeCommand(t, "--no-auth"))(t)
	testutil.RequireEqual(t, "the statuses", []int{200, 422}, getAccessStatuses(t, origin, ""))

	t.Setenv("RIPPLE_WRITE_TOKENS", "write-0123456789abcdef")
	if _, err := startServeCommand(t, "--no-auth"); err == nil || !strings.Contains(err.Error(), "--no-auth conflicts") {
		t.Errorf("with a configured token: got %v, expected a conflict", err)
	}
}
