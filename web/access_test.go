package web_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"

	"ripple/ingest"
	"ripple/web"
)

const (
	readToken   = "read-0123456789abcdef"
	writeToken  = "write-0123456789abcdef"
	wrongToken  = "wrong-0123456789abcdef"
	systemsPath = "/api/v1/systems"
)

func newTokenOptions() web.Options {
	return web.Options{ReadTokens: []string{readToken}, WriteTokens: []string{writeToken}}
}

func TestListen_RejectsUnsafeOptions(t *testing.T) {
	for expected, options := range map[string]web.Options{
		`"0.0.0.0:0" is not a loopback`: {Listen: "0.0.0.0:0"},
		`":0" is not a loopback`:        {Listen: ":0"},
		`"" is not a loopback`:          {},
		"allowed_hosts":                 {Listen: "127.0.0.1:0", AllowedHosts: []string{"ripple.example.com"}},
		"at least 16":                   {Listen: "127.0.0.1:0", ReadTokens: []string{""}},
		"by no system":                  {Listen: "127.0.0.1:0", ReadTokens: []string{readToken + " "}},
		"percent-encoding":              {Listen: "127.0.0.1:0", ReadTokens: []string{readToken + " 100%"}},
		"cannot be limited":             {Listen: "127.0.0.1:0", MetricsTokens: []string{readToken + " shop"}},
		"entry 2 of read_tokens":        {Listen: "127.0.0.1:0", ReadTokens: []string{readToken, readToken + " shop"}},
		"both reading and writing":      {Listen: "127.0.0.1:0", ReadTokens: []string{readToken}, WriteTokens: []string{readToken}},
	} {
		_, err := web.Listen(t.Context(), openSQLiteStore(t), options)
		if err == nil || !strings.Contains(err.Error(), expected) || strings.Contains(err.Error(), readToken) {
			t.Errorf("got %v, expected %s", err, expected)
		}
	}
}

func TestLoopback_RejectsForeignHostAndOrigin(t *testing.T) {
	s := startServer(t, openSQLiteStore(t), web.Options{})
	for _, header := range []string{"Host: localhost:9", "Host: [::1]:9", "Origin: " + s.url} {
		s.get(http.StatusOK, systemsPath, header)
	}
	for _, header := range []string{
		"Host: rebound.example", "Host: localhost.example", "Origin: https://other.example", "Origin: null", "Origin: http://127.0.0.1:1",
	} {
		s.get(http.StatusForbidden, systemsPath, header)
		if r := s.send(http.MethodPost, "/api/v1/revisions", nil, header); r.status != http.StatusForbidden {
			t.Errorf("an upload with %s got %d", header, r.status)
		}
	}

	proxied := newTokenOptions()
	proxied.AllowedHosts = []string{"ripple.example.com"}
	s = startServer(t, openSQLiteStore(t), proxied)
	s.get(http.StatusOK, "/", "Host: ripple.example.com", "Origin: https://ripple.example.com")
	s.get(http.StatusForbidden, "/", "Host: other.example.com")
}

func TestTokens_ReadAndWriteAreSeparate(t *testing.T) {
	s := startServer(t, openSQLiteStore(t), newTokenOptions())
	for _, open := range []string{"/", "/healthz", "/readyz", "/api/v1/openapi.json"} {
		s.get(http.StatusOK, open)
	}
	for _, guarded := range []string{systemsPath, systemsPath + ".csv", "/api/v1/legend", "/metrics"} {
		s.get(http.StatusUnauthorized, guarded)
		s.get(http.StatusUnauthorized, guarded, "Authorization: Bearer "+wrongToken)
		s.get(http.StatusUnauthorized, guarded+"?token="+readToken)
		s.get(http.StatusForbidden, guarded, "Authorization: Bearer "+writeToken)
		s.get(http.StatusOK, guarded, "Authorization: Bearer "+readToken)
	}
	for token, expected := range map[string]string{"": "401", readToken: "403"} {
		if _, err := (ingest.Server{URL: s.url, Token: token}).Send(t.Context(), "", newEnumRevision("S")); err == nil || !strings.Contains(err.Error(), "returned "+expected) {
			t.Errorf("an upload with %q: got %v, expected %s", token, err, expected)
		}
	}
	if result, err := (ingest.Server{URL: s.url, Token: writeToken}).Send(t.Context(), "", newEnumRevision("S")); err != nil || result.Added != 1 {
		t.Errorf("an upload with the write token: %+v, %v", result, err)
	}
	if log := s.stop(); strings.Contains(log, "0123456789abcdef") || !strings.Contains(log, `"status":401`) {
		t.Errorf("the log contains a token, or lacks the 401 responses:\n%s", log)
	}
}

func TestSession_ValidOnEveryServerWithItsToken(t *testing.T) {
	store := openSQLiteStore(t)
	s := startServer(t, store, newTokenOptions())
	signIn := func(body string) testResponse {
		return s.send(http.MethodPost, "/api/v1/session", strings.NewReader(body), "Content-Type: application/json")
	}
	for _, body := range []string{`{"token":"` + writeToken + `"}`, `{"tokn":"` + readToken + `"}`, `{"token":"` + readToken} {
		if r := signIn(body); r.status < 400 || r.header.Get("Set-Cookie") != "" || strings.Contains(r.body, "0123456789abcdef") {
			t.Errorf("%s: got %d %s", body, r.status, r.body)
		}
	}
	cookie, err := http.ParseSetCookie(signIn(`{"token":"` + readToken + `"}`).header.Get("Set-Cookie"))
	if err != nil || !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || strings.Contains(cookie.Value, readToken) {
		t.Fatalf("got the cookie %v, %v", cookie, err)
	}
	header := "Cookie: " + cookie.Name + "=" + cookie.Value
	s.get(http.StatusOK, systemsPath, header)
	s.get(http.StatusUnauthorized, systemsPath, "Cookie: "+cookie.Name+"=9"+cookie.Value)
	if r := s.send(http.MethodPost, "/api/v1/revisions", nil, header); r.status != http.StatusUnauthorized {
		t.Errorf("an upload with a session got %d", r.status)
	}
	startServer(t, store, newTokenOptions()).get(http.StatusOK, systemsPath, header)
	startServer(t, store, web.Options{ReadTokens: []string{wrongToken}}).get(http.StatusUnauthorized, systemsPath, header)
}

func TestListen_NamesRemedyForAddressInUse(t *testing.T) {
	occupied := httptest.NewServer(http.NotFoundHandler())
	defer occupied.Close()
	_, err := web.Listen(t.Context(), openSQLiteStore(t), web.Options{Listen: occupied.Listener.Addr().String()})
	if !errors.Is(err, syscall.EADDRINUSE) || !strings.Contains(err.Error(), "--listen") {
		t.Errorf("got %v, expected EADDRINUSE and the flag --listen", err)
	}
}
