package web_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"ripple/internal/dev/neo4jdev"
	"ripple/web"
)

// A server that waited for its timeout would return 504, so the 503s also show that it fails fast.
func TestServer_RecoversFromNeo4jOutage(t *testing.T) {
	const password = "outage-password"
	database := neo4jdev.StartPrivate(t, neo4jdev.Options{Password: password})
	s := startServer(t, openStore(t, "bolt://"+neo4jdev.User+":"+password+"@"+database.Address), web.Options{})
	s.upload(newEnumRevision("S"), newEnumRevision("S, M"))
	before := s.get(http.StatusOK, shopPath+"/impact/owed")

	denied := startServer(t, openStore(t, "bolt://"+neo4jdev.User+":not-"+password+"@"+database.Address), web.Options{})
	for _, path := range []string{"/readyz", systemsPath} {
		if body := denied.get(http.StatusServiceUnavailable, path).body; !strings.Contains(body, "RIPPLE_NEO4J_PASSWORD") || strings.Contains(body, password) {
			t.Errorf("with a wrong password %s returned %s", path, body)
		}
	}

	if err := database.Kill(); err != nil {
		t.Fatal(err)
	}
	s.get(http.StatusOK, "/healthz")
	for _, path := range []string{"/readyz", systemsPath, shopPath + "/impact/owed"} {
		s.get(http.StatusServiceUnavailable, path, "If-None-Match: "+before.header.Get("ETag"))
	}
	if r := s.send(http.MethodPost, "/api/v1/revisions", buildArchive(t, "M")); r.status != http.StatusServiceUnavailable {
		t.Errorf("an upload got %d %s", r.status, r.body)
	}

	if err := database.Restart(); err != nil {
		t.Fatal(err)
	}
	// A database that has just started can be too slow for a probe.
	for probes := 0; s.send(http.MethodGet, "/readyz", nil).status != http.StatusOK; probes++ {
		if probes == 600 {
			t.Fatal("the server did not recover")
		}
		time.Sleep(100 * time.Millisecond)
	}
	if after := s.get(http.StatusOK, shopPath+"/impact/owed"); after.body != before.body {
		t.Errorf("after the restart: %s\nbefore: %s", after.body, before.body)
	}
	if log := s.stop(); strings.Contains(log, password) || !strings.Contains(log, `"status":503`) {
		t.Errorf("the log contains the password, or lacks the outage:\n%s", log)
	}
}
