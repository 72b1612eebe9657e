package browser

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"ripple/internal/dev/testutil"
	"ripple/web"
)

const (
	readToken  = "a-read-token-of-sufficient-length"
	writeToken = "a-write-token-of-sufficient-length"
)

func (t *tab) submitToken(token string) {
	t.tb.Helper()
	t.click("input", "Token")
	t.runActions(chromedp.KeyEvent(token + kb.Enter))
}

// signIn opens the home page and submits readToken.
func (t *tab) signIn() {
	t.tb.Helper()
	t.navigateTo("/")
	t.submitToken(readToken)
	t.waitForElement("button", "Sign out")
	t.expectProblem("401")
}

func TestSession(t *testing.T) {
	for _, kind := range storeKinds {
		t.Run(kind, func(t *testing.T) {
			for name, test := range map[string]testFunction{
				"a write token is rejected, and a read token signs in and out": signInAndOut,
				"a failed sign-out shows a message":                            failSignOut,
				"an idle page renews its session":                              renewSession,
			} {
				t.Run(name, func(t *testing.T) {
					site := startSite(t, kind, web.Options{ReadTokens: []string{readToken + " absent"}, WriteTokens: []string{writeToken}})
					test(openTab(t, site.origin), site)
				})
			}
		})
	}
}

func signInAndOut(t *tab, _ testSite) {
	t.navigateTo("/")
	t.waitForElement(".notice", "Enter a read token", "A write token only uploads")
	t.submitToken(writeToken)
	t.waitForElement(`[role="alert"]`, "not a read token")
	t.submitToken(readToken)
	t.waitForElement(".code-block", "ripple ingest")
	t.click("button", "Sign out")
	t.waitForElement("input", "Token")
	t.navigateTo("/")
	t.waitForElement("input", "Token")
	t.expectProblem("401")
}

func failSignOut(t *tab, site testSite) {
	t.signIn()
	testutil.RequireNoError(t.tb, site.stop())
	t.click("button", "Sign out")
	t.waitForElement(`[role="alert"]`, "you are still signed in")
	t.checkAccessibility()
	t.expectProblem("ERR_CONNECTION_REFUSED")
}

// recordIntervalsScript makes the page's active intervals available to a test, which cannot wait for them.
const recordIntervalsScript = `{
	const [set, clear] = [setInterval, clearInterval];
	window.intervals = new Map();
	window.setInterval = (callback, delay) => { const id = set(callback, delay); intervals.set(id, { callback, delay }); return id; };
	window.clearInterval = (id) => { intervals.delete(id); clear(id); };
}`

func renewSession(t *tab, site testSite) {
	const idleTime = 5 * time.Minute
	t.addScript(recordIntervalsScript)
	t.signIn()
	getCookie := func() *network.Cookie {
		return testutil.Must(chromedp.Call(t.ctx, network.GetCookies, network.GetCookiesParams{URLs: []string{site.origin + "/api/v1/session"}}))(t.tb).Cookies[0]
	}

	// This is the cookie of a session that started idleTime ago.
	startTime := time.Now().Add(-idleTime).Unix()
	payload, signature := fmt.Sprintf("ID %d %d false", startTime, startTime), hmac.New(sha256.New, []byte(readToken))
	signature.Write([]byte(payload))
	cookie, oldValue := getCookie(), fmt.Sprintf("%s.%x", strings.ReplaceAll(payload, " ", "."), signature.Sum(nil))
	testutil.Must(chromedp.Call(t.ctx, network.SetCookie, network.SetCookieParams{Name: cookie.Name, Value: oldValue, URL: site.origin, Path: cookie.Path}))(t.tb)

	evaluateScript[bool](t, fmt.Sprintf(`[...intervals.values()].forEach(({ callback, delay }) => delay <= %d && callback()), true`, idleTime.Milliseconds()))
	for deadline := time.Now().Add(waitTimeout); getCookie().Value == oldValue; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.tb.Fatalf("the cookie was not renewed after %s", idleTime)
		}
	}
	t.navigateTo("/")
	t.waitForElement("button", "Sign out")
}

func TestSession_GeneratedTokenURL(t *testing.T) {
	server := testutil.Must(web.Listen(t.Context(), getDemoSite(t, "sqlite").store, web.Options{Listen: "127.0.0.1:0", GenerateToken: true}))(t)
	stop := serveInBackground(server)
	t.Cleanup(func() { testutil.RequireNoError(t, stop()) })
	tab := openTab(t, server.URL())

	tab.navigateTo("/?token=mistyped")
	tab.waitForElement("input", "Token")
	tab.expectProblem("401")

	tab.navigateTo(strings.TrimPrefix(server.SignInURL(), server.URL()))
	tab.waitForElement("h1", "All systems")
	tab.waitForElement("button", "Sign out")
	if location := evaluateScript[string](tab, "location.href"); location != server.URL()+"/" {
		t.Errorf("the location is %q, expected no token in it", location)
	}
}
