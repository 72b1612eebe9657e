package browser

import (
	"context"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"ripple/internal/dev/testutil"
)

const waitTimeout = time.Minute

// browser is the Chromium that all tests of the package share, once requireBrowser has started it.
var (
	browser     context.Context
	stopBrowser = func() {}
)

// requireBrowser starts browser unless it runs. chromedp's defaults turn background
// networking off, and the sandbox only for root.
func requireBrowser(tb testing.TB) {
	tb.Helper()
	if testing.Short() {
		tb.Skip("-short does not start a browser")
	}
	if browser != nil {
		return
	}
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path),
			// Each window would load the address bar's popups as pages, which costs more CPU than most tests.
			chromedp.Flag("disable-features", "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI,"+
				"BackForwardCache,RenderDocument,SpareRendererForSitePerProcess"), // so that one process renders all pages
			chromedp.DisableGPU,
			chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(2*waitTimeout))
		allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
		started, stop := chromedp.NewContext(allocator)
		stopBrowser = func() { stop(); stopAllocator() }
		if err := chromedp.Do(started); err != nil {
			tb.Fatalf("starting %s: %v", path, err)
		}
		browser = started
		return
	}
	testutil.SkipOrFail(tb, "no chromium or google-chrome on PATH")
}

// tab is a browser tab, driven by mouse and keyboard events. When its test ends, any console error
// and any request to another origin fail that test.
type tab struct {
	tb         testing.TB
	ctx        context.Context
	origin     string
	clickCount int

	mu       sync.Mutex
	problems []string
}

// openTab resets the browser's only tab for tb. A new tab would start a process and compile the UI again.
func openTab(tb testing.TB, origin string) *tab {
	tb.Helper()
	ctx, stopWatchers := context.WithCancel(browser)
	t := &tab{tb: tb, ctx: ctx, origin: origin}
	t.runActions(chromedp.EmulateViewport(1440, 900))
	testutil.Must(chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{}))(tb)
	testutil.Must(chromedp.Call(ctx, network.ClearBrowserCookies, cdp.Empty{}))(tb)

	messages, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	var watchers sync.WaitGroup
	watchers.Go(func() {
		for message, err := range messages {
			if err == nil && (message.Type == chromedp.ConsoleError || message.IsException()) {
				t.recordProblem("console " + message.String() + " " + message.URL)
			}
		}
	})
	watchers.Go(func() {
		for sent, err := range requests {
			if err == nil && !t.isSameOrigin(sent.Request.URL) {
				t.recordProblem("request to " + sent.Request.URL)
			}
		}
	})
	tb.Cleanup(func() {
		stopWatchers()
		watchers.Wait()
		if err := chromedp.Do(browser, chromedp.Navigate("about:blank")); err != nil {
			tb.Error(err)
		}
		for _, problem := range t.problems {
			tb.Error(problem)
		}
	})
	return t
}

// addScript runs source in each document that the tab loads, until its test ends.
func (t *tab) addScript(source string) {
	added := testutil.Must(chromedp.Call(t.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source}))(t.tb)
	t.tb.Cleanup(func() {
		testutil.Must(chromedp.Call(t.ctx, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams(added)))(t.tb)
	})
}

func (t *tab) isSameOrigin(url string) bool {
	return strings.HasPrefix(strings.TrimPrefix(url, "blob:"), t.origin+"/") || strings.HasPrefix(url, "data:")
}

func (t *tab) recordProblem(problem string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.problems = append(t.problems, problem)
}

// expectProblem waits for a recorded problem that contains text, and discards all such problems.
func (t *tab) expectProblem(text string) {
	t.tb.Helper()
	for deadline := time.Now().Add(waitTimeout); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		t.mu.Lock()
		before := len(t.problems)
		t.problems = slices.DeleteFunc(t.problems, func(problem string) bool { return strings.Contains(problem, text) })
		found := len(t.problems) < before
		t.mu.Unlock()
		if found {
			return
		}
	}
	t.tb.Fatalf("no console error or cross-origin request contains %q", text)
}

func (t *tab) runActions(steps ...chromedp.Action[chromedp.Void]) {
	t.tb.Helper()
	runAction(t, chromedp.Steps(steps...))
}

func runAction[T any](t *tab, action chromedp.Action[T]) T {
	t.tb.Helper()
	result, err := tryAction(t, action)
	testutil.RequireNoError(t.tb, err)
	return result
}

func tryAction[T any](t *tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(t.ctx, waitTimeout)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func evaluateScript[T any](t *tab, script string) T {
	t.tb.Helper()
	return runAction(t, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
}

func (t *tab) navigateTo(path string) {
	t.tb.Helper()
	t.runActions(chromedp.Navigate(t.origin + path))
	t.waitForElement("main")
}

// element is a DOM element's center in viewport coordinates, and its text.
type element struct {
	X    float64 `json:"x"`
	Y    float64 `json:"y"`
	Text string  `json:"text"`
}

const findElementScript = `(selector, substrings = []) => {
	if (document.querySelector('[aria-busy="true"]')) return null;
	const getText = (element) => [element.getAttribute("aria-label"), element.innerText].join(" ").replace(/\s+/g, " ").trim();
	const found = [...document.querySelectorAll(selector)].find((element) => substrings.every((substring) => getText(element).includes(substring)));
	if (!found) return null;
	found.scrollIntoView({ block: "nearest" });
	const box = found.getBoundingClientRect();
	const { visibility } = getComputedStyle(found);
	const position = [box.x, box.y, visibility].join();
	found.stability = { position, frames: found.stability?.position === position ? found.stability.frames + 1 : 0 };
	if (visibility !== "visible" || found.stability.frames < 4) return null;
	return { x: box.x + box.width / 2, y: box.y + box.height / 2, text: getText(found) };
}`

// waitForElement waits until nothing is loading and an element that matches selector contains all substrings.
// Its position must also be stable, because a graph is measured and fitted after its nodes appear.
func (t *tab) waitForElement(selector string, substrings ...string) element {
	t.tb.Helper()
	found, err := tryAction(t, chromedp.PollFunction[element](findElementScript, chromedp.WithPollingArgs(selector, substrings)))
	if err != nil {
		t.tb.Fatalf("no %s contains %q: %v\n%s", selector, substrings, err, evaluateScript[string](t, `location + "\n" + document.body.innerText`))
	}
	return found
}

func (t *tab) click(selector string, substrings ...string) {
	t.tb.Helper()
	found := t.waitForElement(selector, substrings...)
	t.runActions(chromedp.MouseClickXY(found.X, found.Y))
	t.clickCount++
}

// selectSearchResult types text into the open search, and presses Enter once the first result contains all substrings.
func (t *tab) selectSearchResult(text string, substrings ...string) {
	t.tb.Helper()
	t.waitForElement("dialog input:focus")
	t.runActions(chromedp.KeyEvent(text))
	t.waitForElement(`dialog [aria-selected="true"]`, substrings...)
	t.runActions(chromedp.KeyEvent(kb.Enter))
}

// search opens the search with Ctrl+K and selects the first result for text.
func (t *tab) search(text string, substrings ...string) {
	t.tb.Helper()
	t.runActions(chromedp.KeyEvent("k", chromedp.KeyModifiers(kb.ModifierCtrl)))
	t.selectSearchResult(text, substrings...)
}

// getTexts returns the text of each element that matches selector.
func (t *tab) getTexts(selector string) []string {
	t.tb.Helper()
	t.waitForElement(selector)
	return runAction(t, chromedp.PollFunction[[]string](
		`(selector) => [...document.querySelectorAll(selector)].map((element) => (element.innerText ?? element.textContent).replace(/\s+/g, " ").trim())`,
		chromedp.WithPollingArgs(selector)))
}

// panelSelector returns the CSS selector of the panel with this title.
func panelSelector(title string) string { return `section[aria-label="` + title + `"] ` }

// nodeSelector returns the CSS selector of the graph node with this id.
func nodeSelector(id string) string { return `.canvas [data-id="` + id + `"] ` }

// waitUntil waits until a JavaScript expression is truthy.
func (t *tab) waitUntil(expression string) {
	t.tb.Helper()
	if _, err := tryAction(t, chromedp.PollFunction[bool]("() => Boolean("+expression+")")); err != nil {
		t.tb.Fatalf("waiting until %s: %v", expression, err)
	}
}
