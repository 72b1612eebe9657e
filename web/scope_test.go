package web_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"ripple/ingest"
	"ripple/internal/demo"
	"ripple/internal/dev/neo4jdev"
	"ripple/internal/dev/testutil"
	"ripple/web"
)

const (
	limitedReadToken  = "limited-read-0123456789abcdef"
	limitedWriteToken = "limited-write-0123456789abcdef"
	metricsToken      = "metrics-0123456789abcdef"
)

type testRequest struct{ method, target string }

// listRequests returns requests for every route that is not public, about each of systems. Their parameters
// name constructs of the demo's system subject. TestOpenAPIDescription_ListsEveryRoute shows that none is omitted.
func (s testServer) listRequests(subject string, systems ...string) (requests []testRequest) {
	type operation struct {
		Parameters []struct {
			Name string `json:"name"`
			In   string `json:"in"`
		} `json:"parameters"`
	}
	description := decodeJSON[struct {
		Paths map[string]map[string]operation `json:"paths"`
	}](s.t, s.get(http.StatusOK, "/api/v1/openapi.json"))
	money := "type " + subject + ".common.Money"
	requests = []testRequest{{http.MethodGet, "/metrics?"}}
	delete(description.Paths, sessionPath)
	for path, operations := range description.Paths {
		for method, operation := range operations {
			for _, system := range systems {
				for _, samples := range []map[string]string{
					{},
					{"node": money, "source": money, "target": money, "q": "o", "change": "type/pedal.common.Currency/variant-removed/GBP"},
					{"node": money, "whatif": money, "system": system},
				} {
					values := url.Values{}
					for _, parameter := range operation.Parameters {
						if value, ok := samples[parameter.Name]; ok && parameter.In == "query" {
							values.Set(parameter.Name, value)
						}
					}
					request := testRequest{strings.ToUpper(method), strings.Replace(path, "{system}", system, 1) + "?" + values.Encode()}
					if !slices.Contains(requests, request) {
						requests = append(requests, request)
					}
				}
			}
		}
	}
	return requests
}

// sendAll returns the status, headers and body of the response to each request, as text.
func (s testServer) sendAll(requests []testRequest, header string) (responses []string) {
	for _, request := range requests {
		r := s.send(request.method, request.target, nil, header)
		r.header.Del("Date")
		r.header.Del("Set-Cookie") // a renewal depends on the time
		responses = append(responses, fmt.Sprintln(r.status, r.body, r.header))
	}
	return responses
}

func TestLimitedToken_ResponsesDoNotDependOnOtherSystems(t *testing.T) {
	for _, visible := range testutil.Sample([]string{"pedal", "ledger"}) { // ledger depends on pedal
		t.Run("sqlite/"+visible, func(t *testing.T) { checkIsolation(t, openSQLiteStore(t), visible) })
	}
	t.Run("neo4j/pedal", func(t *testing.T) { checkIsolation(t, openStore(t, neo4jdev.URL(t)), "pedal") })
}

// checkIsolation compares every route's response to a token that is limited to the demo's system visible,
// before and after the demo's other systems are deleted.
func checkIsolation(t *testing.T, store ingest.Store, visible string) {
	t.Helper()
	prefix := "scope-" + rand.Text()[:8] + "-"
	var systems []string
	for _, name := range demo.Systems {
		systems = append(systems, prefix+name)
		t.Cleanup(func() { _ = ingest.New(store).Delete(context.Background(), prefix+name) })
	}
	testutil.RequireNoError(t, demo.LoadWithPrefix(t.Context(), store, prefix))
	options := web.Options{
		// readToken is limited too, because a shared Neo4j has the systems of other tests.
		ReadTokens:  []string{limitedReadToken + " " + prefix + visible, readToken + " " + strings.Join(systems, " ")},
		WriteTokens: []string{limitedWriteToken + " " + prefix + visible},
	}
	s := startServer(t, store, options)
	requests := s.listRequests(visible, prefix+"pedal", prefix+"ledger", prefix+"atla") // a misspelling elicits a suggestion
	// These responses also fill the server's caches with results that include the other systems.
	complete := s.sendAll(requests, "Authorization: Bearer "+readToken)
	if !strings.Contains(strings.Join(complete, ""), prefix+"atlas") {
		t.Fatal("no response names atlas even for a token that may read it")
	}
	headers := []string{"Authorization: Bearer " + limitedReadToken, s.signIn(limitedReadToken), "Authorization: Bearer " + limitedWriteToken}
	var before [][]string
	for _, header := range headers {
		before = append(before, s.sendAll(requests, header))
	}
	if successCount := strings.Count("\x00"+strings.Join(before[0], "\x00"), "\x00200 "); successCount < 60 {
		t.Errorf("only %d of %d requests succeeded", successCount, len(requests))
	}

	for _, system := range systems {
		if system != prefix+visible {
			testutil.RequireNoError(t, ingest.New(store).Delete(t.Context(), system))
		}
	}
	s = startServer(t, store, options)
	for i, header := range headers {
		for j, expected := range s.sendAll(requests, header) {
			if actual := before[i][j]; actual != expected || strings.Contains(actual, "atlas") {
				t.Errorf("%v with %.30s:\nwith the other systems: %.600s\nwithout them: %.600s", requests[j], header, actual, expected)
			}
		}
	}
}

func TestRoutes_RequireTokenWithPermission(t *testing.T) {
	s := startServer(t, openSQLiteStore(t), web.Options{
		ReadTokens: []string{readToken, limitedReadToken + " shop"}, WriteTokens: []string{writeToken}, MetricsTokens: []string{metricsToken},
	})
	for _, request := range s.listRequests("shop", "shop") {
		expected := map[string]int{"": http.StatusUnauthorized, metricsToken: http.StatusForbidden}
		if request.target == "/metrics?" {
			expected[metricsToken], expected[readToken], expected[limitedReadToken] = http.StatusOK, http.StatusOK, http.StatusForbidden
		}
		for token, status := range expected {
			if r := s.send(request.method, request.target, nil, "Authorization: Bearer "+token); r.status != status {
				t.Errorf("%v with the token %q: got %d, expected %d", request, token, r.status, status)
			}
		}
	}
	s.get(http.StatusForbidden, "/metrics", s.signIn(limitedReadToken))
	r := s.send(http.MethodPost, sessionPath, strings.NewReader(`{"token":"`+metricsToken+`"}`), "Content-Type: application/json")
	testutil.RequireEqual(t, "the status of a sign-in with a metrics token", http.StatusUnauthorized, r.status)
}

func TestLimitedWriteToken_UploadsOnlyToItsSystems(t *testing.T) {
	store := openSQLiteStore(t)
	s := startServer(t, store, web.Options{WriteTokens: []string{writeToken, limitedWriteToken + " depot my%20shop"}})
	client := ingest.Server{URL: s.url, Token: limitedWriteToken}
	getError := func(system string) string {
		_, err := client.Send(t.Context(), system, newEnumRevision("S, M"))
		return fmt.Sprint(err)
	}
	whileAbsent := getError("shop")
	if !strings.Contains(whileAbsent, "returned 403") {
		t.Errorf("an upload to another system: got %s, expected 403", whileAbsent)
	}
	testutil.RequireEqual(t, "the systems after a rejected upload", 0, len(testutil.Must(store.ListHeads(t.Context()))(t)))

	testutil.Must(ingest.Server{URL: s.url, Token: writeToken}.Send(t.Context(), "", newEnumRevision("S")))(t)
	testutil.RequireEqual(t, "the error for an existing system", whileAbsent, getError("shop"))
	testutil.RequireEqual(t, "the error for the declared name", whileAbsent, getError(""))
	for _, system := range []string{"depot", "my shop"} {
		testutil.RequireEqual(t, "the error for "+system, "<nil>", getError(system))
	}
}
