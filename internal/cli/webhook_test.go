package cli

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScript_Webhooks runs testdata/webhooks with a receiver on loopback. It adds one command:
//
//	receive TEXT…   waits for the next message, and requires each TEXT in its body
//
// $SERVER is a free loopback address. A message that the script does not receive fails the test.
func TestScript_Webhooks(t *testing.T) {
	bodies := make(chan string, 100)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		bodies <- string(body)
	}))
	t.Cleanup(func() {
		if receiver.Close(); len(bodies) > 0 {
			t.Errorf("unexpected message: %s", <-bodies)
		}
	})
	params := newScriptParams(t, "testdata/webhooks")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		unused := httptest.NewUnstartedServer(nil)
		defer unused.Close()
		env.Setenv("SERVER", fmt.Sprint(unused.Listener.Addr()))
		env.Setenv("RIPPLE_WEBHOOK_URLS", receiver.URL+"/path-secret")
		return setup(env)
	}
	params.Cmds["receive"] = newScriptCommand(1, func(ts *testscript.TestScript, texts []string) {
		select {
		case body := <-bodies:
			for _, text := range texts {
				if !strings.Contains(body, text) {
					ts.Fatalf("expected %q in %s", text, body)
				}
			}
		case <-time.After(2 * time.Minute):
			ts.Fatalf("no message within 2 minutes")
		}
	})
	testscript.Run(t, params)
}
