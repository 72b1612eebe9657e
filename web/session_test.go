package web_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"slices"
	"strings"
	"testing"
	"time"

	"ripple/ingest"
	"ripple/internal/dev/testutil"
	"ripple/web"
)

const sessionPath = "/api/v1/session"

// newCookieHeader returns the Cookie header of a session over TLS that started sessionAge ago and was renewed cookieAge ago.
func newCookieHeader(token, id string, sessionAge, cookieAge time.Duration) string {
	payload := fmt.Sprintf("%s %d %d true", id, time.Now().Add(-sessionAge).Unix(), time.Now().Add(-cookieAge).Unix())
	signature := hmac.New(sha256.New, []byte(token))
	signature.Write([]byte(payload))
	return fmt.Sprintf("Cookie: ripple_session=%s.%x", strings.ReplaceAll(payload, " ", "."), signature.Sum(nil))
}

// signIn returns the Cookie header of a new session.
func (s testServer) signIn(token string) string {
	s.t.Helper()
	return s.getCookieHeader(s.send(http.MethodPost, sessionPath, strings.NewReader(`{"token":"`+token+`"}`), "Content-Type: application/json"))
}

func (s testServer) getCookieHeader(r testResponse) string {
	s.t.Helper()
	cookie := testutil.Must(http.ParseSetCookie(r.header.Get("Set-Cookie")))(s.t)
	return "Cookie: " + cookie.Name + "=" + cookie.Value
}

func (s testServer) signOut(expectedStatus int, cookieHeader string) {
	s.t.Helper()
	testutil.RequireEqual(s.t, "the status of a sign-out", expectedStatus, s.send(http.MethodDelete, sessionPath, nil, cookieHeader).status)
}

func TestSession_ExpiresUnlessRenewed(t *testing.T) {
	s := startServer(t, openSQLiteStore(t), newTokenOptions())
	s.get(http.StatusUnauthorized, systemsPath, newCookieHeader(readToken, "idle", time.Hour, 16*time.Minute))
	s.get(http.StatusUnauthorized, systemsPath, newCookieHeader(readToken, "ended", 12*time.Hour+time.Minute, 0))
	s.get(http.StatusUnauthorized, systemsPath, newCookieHeader(writeToken, "writer", 0, 0))
	for _, path := range []string{systemsPath, systemsPath + ".csv", sessionPath} {
		aged := newCookieHeader(readToken, "active", 11*time.Hour, 10*time.Minute)
		r := s.get(http.StatusOK, path, aged)
		cookie := testutil.Must(http.ParseSetCookie(r.header.Get("Set-Cookie")))(t)
		if cookie.MaxAge != 15*60 || !cookie.Secure || !cookie.HttpOnly || s.getCookieHeader(r) == aged {
			t.Errorf("%s renewed the cookie as %v", path, cookie)
		}
		s.get(http.StatusOK, systemsPath, s.getCookieHeader(r))
	}
}

func TestSignOut_RevokesEveryCopyOnEveryServer(t *testing.T) {
	store := openSQLiteStore(t)
	first, second := startServer(t, store, newTokenOptions()), startServer(t, store, newTokenOptions())
	original, unrelated := newCookieHeader(readToken, "copied", time.Hour, 5*time.Minute), first.signIn(readToken)
	renewed := second.getCookieHeader(second.get(http.StatusOK, systemsPath, original))
	first.signOut(http.StatusNoContent, original)
	first.signOut(http.StatusNoContent, original)
	for _, s := range []testServer{first, second, startServer(t, store, newTokenOptions())} {
		s.get(http.StatusUnauthorized, systemsPath, original)
		s.get(http.StatusUnauthorized, systemsPath, renewed)
		testutil.RequireEqual(t, "the session", web.Session{}, decodeJSON[web.Session](t, s.get(http.StatusOK, sessionPath, renewed)))
		s.get(http.StatusOK, systemsPath, unrelated)
	}

	first.signOut(http.StatusNoContent, newCookieHeader(wrongToken, "unsigned", 0, 0))
	first.signOut(http.StatusNoContent, newCookieHeader(readToken, "ended", 13*time.Hour, time.Hour))
	stored := testutil.Must(store.ReadState(t.Context(), "revoked-sessions"))(t)
	testutil.RequireEqual(t, "the stored revocations", []string{"copied"}, slices.Collect(maps.Keys(stored)))
}

// failingStateStore is a store whose state returns readErr and swapErr.
type failingStateStore struct {
	ingest.Store
	readErr, swapErr error
}

func (s failingStateStore) ReadState(context.Context, string) (map[string][]byte, error) {
	return nil, s.readErr
}

func (s failingStateStore) SwapState(context.Context, string, string, []byte, []byte) error {
	return s.swapErr
}

func TestSignOut_RevokesInMemoryIfStoreRejectsWrite(t *testing.T) {
	for swapErr, expectedStatus := range map[error]int{ingest.ErrReadOnly: http.StatusNoContent, ingest.ErrUnavailable: http.StatusServiceUnavailable} {
		s := startServer(t, failingStateStore{Store: openSQLiteStore(t), swapErr: swapErr}, newTokenOptions())
		cookie := s.signIn(readToken)
		s.get(http.StatusOK, systemsPath, cookie)
		s.signOut(expectedStatus, cookie)
		s.get(http.StatusUnauthorized, systemsPath, cookie)
	}
}

func TestSession_RejectedIfRevocationsAreUnreadable(t *testing.T) {
	s := startServer(t, failingStateStore{Store: openSQLiteStore(t), readErr: ingest.ErrUnavailable}, newTokenOptions())
	s.get(http.StatusServiceUnavailable, systemsPath, s.signIn(readToken))
}

// openInBrowser follows url with a cookie jar. It returns the final URL, and the status of a query with the resulting cookies.
func (s testServer) openInBrowser(url string) (finalURL string, queryStatus int) {
	s.t.Helper()
	client := http.Client{Jar: testutil.Must(cookiejar.New(nil))(s.t)}
	page, err := client.Get(url)
	testutil.RequireNoError(s.t, err)
	defer page.Body.Close()
	response, err := client.Get(s.url + systemsPath)
	testutil.RequireNoError(s.t, err)
	defer response.Body.Close()
	return page.Request.URL.String(), response.StatusCode
}

func TestGeneratedToken_SignsInThroughURL(t *testing.T) {
	s := startServer(t, openSQLiteStore(t), web.Options{GenerateToken: true})
	_, token, _ := strings.Cut(s.server.SignInURL(), "?token=")
	s.get(http.StatusUnauthorized, systemsPath)
	s.get(http.StatusUnauthorized, systemsPath+"?token="+token)
	s.get(http.StatusOK, systemsPath, "Authorization: Bearer "+token)
	for _, header := range []string{"Accept: */*", "Authorization: Bearer " + token} {
		testutil.RequireEqual(t, "the status of an upload", http.StatusForbidden, s.send(http.MethodPost, "/api/v1/revisions", buildArchive(t, "S"), header).status)
	}
	for url, expectedStatus := range map[string]int{s.server.SignInURL(): http.StatusOK, s.url + "/?token=" + wrongToken: http.StatusUnauthorized} {
		if finalURL, status := s.openInBrowser(url); finalURL != s.url+"/" || status != expectedStatus {
			t.Errorf("%s led to %s and status %d, expected %d", url, finalURL, status, expectedStatus)
		}
	}
	if log := s.stop(); strings.Contains(log, token) {
		t.Errorf("the log contains the token:\n%s", log)
	}

	configured := startServer(t, openSQLiteStore(t), web.Options{GenerateToken: true, ReadTokens: []string{readToken}})
	testutil.RequireEqual(t, "the URL with a configured token", configured.url, configured.server.SignInURL())
	_, status := configured.openInBrowser(configured.url + "/?token=" + readToken)
	testutil.RequireEqual(t, "the status after a configured token in the URL", http.StatusUnauthorized, status)
}
