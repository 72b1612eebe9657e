package browser

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"ripple/ingest"
	"ripple/internal/dev/testutil"
	"ripple/web"
)

func TestRevisions_Demo(t *testing.T) {
	runOnDemoSites(t, map[string]func(*tab, testSite){
		"the picker lists a revision without a model": checkPickerWithoutModel,
		"filtered selections are ordered by age":      checkFilteredSelection,
		"a caveat is shown":                           checkCaveat,
		"a construct that is not declared yet":        checkUndeclaredConstruct,
		"a removed construct":                         checkRemovedConstruct,
		"an absent node is not an error":              checkAbsentNode,
		"Back restores the scroll offset":             checkScrollRestoration,
	})
}

func TestRevisions_LongHistory(t *testing.T) {
	for _, kind := range storeKinds {
		t.Run(kind, func(t *testing.T) {
			site := startSite(t, kind, web.Options{})
			testutil.Must(ingest.New(site.store).Store(t.Context(), site.system, buildLongHistory()...))(t)
			for name, test := range map[string]func(*tab, testSite){
				"the picker prefers a tag to a subject": checkPickerPrefersTag,
				"a linked pair is selected and visible": checkLinkedPair,
				"refs leave the subject readable":       checkManyRefs,
			} {
				t.Run(name, func(t *testing.T) { test(openTab(t, site.origin), site) })
			}
		})
	}
}

// buildLongHistory returns more revisions than one page has, all with the same time. Its releases are on the second page.
func buildLongHistory() []ingest.Revision {
	const specification = "format: ess/1\nsystem: shop\nversion: v1\ndomain: shop.core\ntypes:\n  - name: shop.core.Size\n    kind: enum\n    variants: [Small]\n"
	revisions := make([]ingest.Revision, 115)
	for index := range revisions {
		revisions[index] = ingest.Revision{
			Files:  []ingest.File{{Path: "system.yaml", Data: fmt.Appendf(nil, "%s# %d\n", specification, index)}},
			Commit: fmt.Sprintf("%03d%037d", index+1, 0), Subject: fmt.Sprint("Edit comment ", index), Author: "Shop team", Time: time.Unix(1e9, 0),
		}
		if index > 0 {
			revisions[index].Parents = []string{revisions[index-1].Commit}
		}
	}
	revisions[2].Tags, revisions[12].Tags = []string{"v2.0.0"}, []string{"v2.1.0"}
	newest := &revisions[len(revisions)-1]
	newest.Subject = "Correct the notes of v2.0.0"
	for index := range 6 {
		newest.Branches = append(newest.Branches, fmt.Sprint("feature/a-branch-with-a-long-name-", index))
	}
	return revisions
}

func checkPickerPrefersTag(t *tab, site testSite) {
	// The first attempt presses Enter before the results load, and the second after.
	for _, waitsForResults := range []bool{false, true} {
		t.navigateTo(site.home + "/node?id=type+shop.core.Size")
		t.click("button.picker", "At")
		t.waitForElement(`dialog [aria-selected="true"]`, "Correct the notes")
		t.runActions(chromedp.KeyEvent("v2.0.0"))
		if waitsForResults {
			t.waitForElement(`dialog [aria-selected="true"]`, "Edit comment 2 ")
		}
		t.runActions(chromedp.KeyEvent(kb.Enter))
		t.waitForElement("button.picker", "At v2.0.0")
	}
}

func checkLinkedPair(t *tab, site testSite) {
	t.navigateTo(site.home + "/revisions?from=v2.0.0&to=v2.1.0")
	t.waitUntil(`["v2.0.0", "v2.1.0"].every((name) => {
		const checkbox = document.querySelector('input[aria-label="Compare ' + name + '"]:checked');
		const box = checkbox?.getBoundingClientRect();
		return box && document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) === checkbox;
	})`)
	t.click(`input[aria-label="Compare v2.1.0"]`)
	t.waitForElement(panelSelector("Comparison"), "To v2.0.0")
}

func checkManyRefs(t *tab, site testSite) {
	t.runActions(chromedp.EmulateViewport(1024, 768))
	t.navigateTo(site.home + "/revisions")
	t.waitForElement(".revision", "Correct the notes of v2.0.0", "+5")
	t.waitUntil(`[".revision", ".revision strong"].map((selector) => document.querySelector(selector)).every((e) => e.scrollWidth <= e.clientWidth)`)
	t.navigateTo(site.home + "/revisions?q=long-name-4")
	t.waitForElement(".revision .refs", "long-name-4", "+5")
}

func checkPickerWithoutModel(t *tab, site testSite) {
	t.navigateTo(site.home + "/node?id=type+pedal.common.Money&revision=v1.0.0")
	t.click("button.picker", "At")
	t.selectSearchResult("Rank work orders", "does not compile")
	t.waitForElement("dialog", "Rank work orders")
	t.checkAccessibility()
	t.runActions(chromedp.KeyEvent(kb.Escape))
	t.waitForElement("button.picker", "At v1.0.0")
}

func checkFilteredSelection(t *tab, site testSite) {
	for _, tags := range [][]string{{"v2.0.0", "v1.5.0"}, {"v1.5.0", "v2.0.0"}} {
		t.navigateTo(site.home + "/revisions")
		for _, tag := range tags {
			t.click("input", "Tag, author or subject")
			evaluateScript[bool](t, "document.activeElement.select(), true")
			t.runActions(chromedp.KeyEvent(tag))
			t.waitForElement(panelSelector("Revisions"), "Revisions 1 ·", tag)
			t.click(`input[aria-label="Compare ` + tag + `"]`)
		}
		t.waitForElement(panelSelector("Comparison"), "From v1.5.0 To v2.0.0")
	}
}

func checkCaveat(t *tab, site testSite) {
	const caveat = "may include changes from commits that could not be compiled"
	t.navigateTo(site.home + "/revisions?q=urgency")
	t.waitForElement(".revision", "Declare the missing urgency type", caveat)
	t.navigateTo(site.home + "/node?id=type+pedal.workshop.Urgency")
	t.waitForElement(panelSelector("Timeline")+".row", "appeared", caveat)
}

func checkUndeclaredConstruct(t *tab, site testSite) {
	t.navigateTo(site.home + "/node?id=type+pedal.workshop.Urgency")
	t.click("button.picker", "At")
	t.selectSearchResult("v1.0.0", "Describe the bike-sharing service")
	text := t.waitForElement("main", "At v1.0.0", "Not declared yet", "Declare the missing urgency type").Text
	if strings.Contains(text, "last declared") {
		t.tb.Errorf("the page marks the construct as removed: %s", text)
	}
	t.click("a", "Show it at")
	t.waitForElement(panelSelector("Definition"), "pedal.workshop.Urgency")
}

func checkRemovedConstruct(t *tab, site testSite) {
	t.navigateTo(site.home + "/node?id=type+pedal.common.Phone&revision=v2.1.0")
	t.waitForElement("header.title", "last declared at", "At v2.1.0")
	t.waitForElement(panelSelector("Timeline")+".row", "disappeared", "Replace text messages")
}

func checkAbsentNode(t *tab, site testSite) {
	for _, path := range []string{"/node?id=type+pedal.common.Unknown", "/whatif?id=type+pedal.workshop.Urgency&revision=v1.0.0"} {
		t.navigateTo(site.home + path)
		t.waitForElement(`.notice:has(> [data-tone="gray"])`, "pedal.")
		if text := t.waitForElement("main").Text; strings.Contains(text, "Try again") {
			t.tb.Errorf("%s offers a retry that cannot succeed: %s", path, text)
		}
		t.expectProblem("404")
	}
}

func checkScrollRestoration(t *tab, site testSite) {
	t.runActions(chromedp.EmulateViewport(1024, 600))
	for _, page := range []struct {
		path, scroller string
		offset         int
	}{
		{"/revisions?from=v2.0.0&to=v2.1.0", panelSelector("Revisions") + ".scroll", 1500},
		// This offset is in the list's second page.
		{"/impact?to=v2.0.0&list=scenarios", panelSelector("Owed") + ".scroll", 4000},
		{"/node?id=type+pedal.common.Money", "main", 100},
	} {
		t.navigateTo(site.home + page.path)
		t.waitForElement(page.scroller + " a.row, " + page.scroller + " .revision")
		scroller := fmt.Sprintf("document.querySelector(%q)", page.scroller)
		hasOffset := fmt.Sprintf("%s?.scrollTop === %d", scroller, page.offset)
		t.waitUntil(fmt.Sprintf("(%s.scrollTop = %d, %s)", scroller, page.offset, hasOffset))
		t.click("nav a", "What if")
		t.waitForElement(".suggestions")
		evaluateScript[bool](t, "history.back(), true")
		t.waitUntil(hasOffset)
		t.waitForElement("nav")
		if !evaluateScript[bool](t, hasOffset) {
			t.tb.Errorf("%s did not keep the restored offset %d", page.path, page.offset)
		}
	}
}
