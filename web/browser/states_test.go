package browser

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"ripple/ingest"
	"ripple/internal/demo"
	"ripple/internal/dev/testutil"
	"ripple/web"
)

func TestEmptyStore_ShowsIngestCommand(t *testing.T) {
	tab := openTab(t, startSite(t, "sqlite", web.Options{}).origin)
	tab.navigateTo("/")
	tab.waitForElement(".code-block", "ripple ingest")
	tab.checkAccessibility()
}

func TestUserText_MarkupIsEscaped(t *testing.T) {
	const markup = `=<b id="injected">100%41 & "so"</b>`
	site := startSite(t, "sqlite", web.Options{})
	story, err := demo.BuildCommits()
	testutil.RequireNoError(t, err)
	for _, commit := range story[:2] {
		_, err := ingest.New(site.store).Store(t.Context(), site.system, ingest.Revision{Files: commit.Files, Subject: markup, Author: markup})
		testutil.RequireNoError(t, err)
	}
	tab := openTab(t, site.origin)
	for _, path := range []string{"", "/impact", "/explore", "/node?id=type+pedal.fleet.BikeKind", "/revisions"} {
		tab.navigateTo(site.home + path)
		tab.waitForElement("main", markup)
		if evaluateScript[bool](tab, `document.getElementById("injected") !== null`) {
			t.Errorf("%q reads a subject or author as markup", path)
		}
	}
	// Typed text passes through the URL, where %41 must not become A.
	tab.click("input", "Tag, author or subject")
	tab.runActions(chromedp.KeyEvent("100%41"))
	if rows := tab.getTexts(".revision"); len(rows) != 2 || !strings.Contains(rows[0], markup) {
		t.Errorf("the filter leaves %q", rows)
	}
}
