package browser

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"ripple/ingest"
	"ripple/internal/demo"
	"ripple/internal/dev/testutil"
	"ripple/web"
)

const (
	resultSelector = "dialog [cmdk-item]"
	// smallSpecification is a format whose argument is the second type.
	smallSpecification = `format: ess/1
system: shop
version: v1
domains: [shop.core]
---
domain: shop.core
types:
  - {name: shop.core.Size, kind: enum, variants: [Small, Large]}
  - %s
`
	colorType = "{name: shop.core.Color, kind: enum, variants: [Red, Teal]}"
	otherType = "{name: shop.core.TealShade, kind: enum, variants: [Light, Dark]}"
)

// openLimitedTab signs in to a new server that reads only these systems of site, because a Neo4j database may contain others.
func openLimitedTab(t *testing.T, site testSite, systems ...string) *tab {
	t.Helper()
	token := readToken
	for _, system := range systems {
		token += " " + site.prefix + system
	}
	origin, stop := startServer(t, site.store, web.Options{ReadTokens: []string{token}})
	t.Cleanup(func() { testutil.RequireNoError(t, stop()) })
	tab := openTab(t, origin)
	tab.runActions(chromedp.EmulateViewport(1024, 768))
	tab.signIn()
	return tab
}

func TestHome_Demo(t *testing.T) {
	for _, kind := range storeKinds {
		t.Run(kind, func(t *testing.T) {
			site := getDemoSite(t, kind)
			tab := openLimitedTab(t, site, demo.Systems...)
			for name, test := range map[string]testFunction{
				"map, drift and breaking changes":       checkHomePage,
				"owner filter":                          filterByOwner,
				"a change of system keeps the rule set": changeSystem,
				"search finds other systems":            searchOtherSystem,
				"search finds a change on a branch":     searchBranch,
				"search lists more matches on request":  searchMoreMatches,
			} {
				tab.runSubtest(t, name, site, test)
			}
		})
	}
}

type testFunction = func(*tab, testSite)

func (t *tab) runSubtest(parent *testing.T, name string, site testSite, test testFunction) {
	parent.Run(name, func(child *testing.T) {
		t.tb = child
		defer func() { t.tb = parent }()
		test(t, site)
	})
}

// requireTexts compares the sorted texts of the elements that match selector, without the site's prefix.
func (t *tab) requireTexts(site testSite, selector string, expected ...string) {
	t.tb.Helper()
	texts := t.getTexts(selector)
	for i, text := range texts {
		texts[i] = strings.ReplaceAll(text, site.prefix, "")
	}
	slices.Sort(texts)
	if diff := cmp.Diff(expected, texts); diff != "" {
		t.tb.Errorf("%s (-expected +actual):\n%s", selector, diff)
	}
}

// getSelectValue returns the value of the select element with this label.
func (t *tab) getSelectValue(label string) string {
	return evaluateScript[string](t, fmt.Sprintf(`document.querySelector('select[aria-label="%s"]').value`, label))
}

// selectOption selects value in the select element with this label.
func (t *tab) selectOption(label, value string) {
	selector := `select[aria-label="` + label + `"]`
	t.waitForElement(selector)
	evaluateScript[bool](t, fmt.Sprintf(`((e) => (e.value = %q, e.dispatchEvent(new Event("change", {bubbles: true}))))(document.querySelector(%q))`, value, selector))
}

func (t *tab) checkWidth() {
	t.tb.Helper()
	if evaluateScript[bool](t, `[...document.querySelectorAll("body, main, .top")].some((e) => e.scrollWidth > innerWidth)`) {
		t.tb.Error("the page is wider than the window")
	}
}

func checkHomePage(t *tab, site testSite) {
	t.navigateTo("/")
	t.requireTexts(site, ".system-map a strong", "atlas", "ledger", "pedal")
	t.waitForElement(`.system-map g[data-tone="amber"]`)
	t.requireTexts(site, panelSelector("Drift and missing references")+"li .small",
		"field tax is only in the original", "variant currency.GBP is only in the copy")
	t.waitForElement(".statistic", "Drifted mirrors 1")
	t.waitForElement(".systems tr", "atlas", "maps", "6 no runs")
	t.checkAccessibility()
	t.checkWidth()
	t.click(panelSelector("Recent breaking changes")+"li:first-child a", "pedal", "variant GBP removed")
	t.waitForElement("h1", "Leave the British market")
	t.checkWidth()
}

func filterByOwner(t *tab, site testSite) {
	t.navigateTo("/")
	t.selectOption("Owner", "maps")
	t.waitForElement("h1", "Systems of maps")
	t.requireTexts(site, ".systems td:first-child", "atlas")
	t.requireTexts(site, `.system-node[data-status="excluded"] strong`, "pedal")
	t.waitForElement(".statistic", "Drifted mirrors 0")
	t.waitForElement(".statistic", "Pending scenarios 6")

	t.selectOption("Owner", "workshop")
	t.waitForElement("h1", "Systems of workshop")
	var log struct {
		Items []struct {
			System string
			Change struct{ ID string }
		}
	}
	testutil.RequireNoError(t.tb, json.Unmarshal(site.runCommand(t, "org log --verdict breaking --owner workshop --format json --limit 0"), &log))
	var expected []string
	for _, item := range log.Items {
		if item.System == site.system {
			expected = append(expected, item.Change.ID)
		}
	}
	t.waitForElement(panelSelector("Recent breaking changes") + "li")
	listed := evaluateScript[[]string](t, `[...document.querySelectorAll(".home .virtual a")].map((a) => new URL(a.href).searchParams.get("change"))`)
	downloaded := evaluateScript[string](t, `fetch(document.querySelector('[href*="changelog.csv"]').href).then((r) => r.text())`)
	if diff := cmp.Diff(expected, listed); diff != "" || strings.Count(downloaded, "\n") != len(expected)+1 {
		t.tb.Errorf("breaking changes (-command +page):\n%s\ndownload:\n%s", diff, downloaded)
	}
}

func changeSystem(t *tab, site testSite) {
	const rules = "ess-diff/14"
	t.navigateTo(site.home + "/revisions?q=money&rules=" + rules)
	t.selectOption("System", site.prefix+"atlas")
	t.waitForElement(".revision", "Remove the kiosk icon")
	t.selectOption("System", "")
	t.click(".system-map a", "ledger")
	t.waitForElement("h1", "ledger")
	if actual := t.getSelectValue("Rule set"); actual != rules {
		t.tb.Errorf("the rule set is %q, expected %q", actual, rules)
	}
}

func searchOtherSystem(t *tab, site testSite) {
	t.navigateTo(site.home)
	t.search("PostEntry", "PostEntry", "ledger")
	t.waitForElement("h1", "PostEntry")
	// Both systems have a Money, and that of the open system is first.
	t.search("Money", "ledger.common")
	t.navigateTo(site.home)
	t.search("Money", "pedal.common")
}

func searchBranch(t *tab, _ testSite) {
	t.navigateTo("/")
	t.search("Day", "variant Day removed", "Growth team")
	t.waitForElement("h1", "Drop day passes")
}

func searchMoreMatches(t *tab, site testSite) {
	t.navigateTo(site.home)
	t.click("button.search")
	t.waitForElement("dialog input:focus")
	t.runActions(chromedp.KeyEvent("variant-"))
	t.waitForElement(resultSelector, "more changes")
	before := len(t.getTexts(resultSelector))
	t.checkAccessibility()
	t.click(resultSelector, "more changes")
	t.waitForElement(fmt.Sprintf(`%s:nth-child(%d)[aria-selected="true"]`, resultSelector, before), "variant")
	t.runActions(chromedp.KeyEvent(kb.Enter))
	t.waitForElement(panelSelector("Change details"), "variant")
}

// storeSmallSystem stores one commit for each of secondTypes. entry continues the system's entry in ripple.yaml.
func storeSmallSystem(tb testing.TB, site testSite, name, entry string, secondTypes ...string) {
	tb.Helper()
	var parents []string
	for i, secondType := range secondTypes {
		commit := fmt.Sprintf("%040d", i+1)
		header, domain, _ := strings.Cut(fmt.Sprintf(smallSpecification, secondType), "---\n")
		testutil.Must(ingest.New(site.store).Store(tb.Context(), site.prefix+name, ingest.Revision{
			Files:     []ingest.File{{Path: "system.yaml", Data: []byte(header)}, {Path: "domains/core.yaml", Data: []byte(domain)}},
			EntryPath: "spec", Project: []byte("systems:\n- path: spec\n  " + site.expandNames(entry)),
			Commit: commit, Parents: parents, Branches: []string{"main"},
		}))(tb)
		parents = []string{commit}
	}
}

func TestHome_MissingReferencesAndRemovedEnum(t *testing.T) {
	for _, kind := range storeKinds {
		t.Run(kind, func(t *testing.T) {
			site := startSite(t, kind, web.Options{})
			storeSmallSystem(t, site, "first", `owners: {"*": [core]}`, colorType, otherType)
			storeSmallSystem(t, site, "second", `dependencies:
  - {from: shop.core.Size, system: PREFIXfirst, to: shop.core.Color}
  - {from: shop.core.Size, system: PREFIXabsent, to: shop.core.Size}`, colorType)
			storeSmallSystem(t, site, "invalid", `owners: {"*": [core]}`, "{name: shop.core.Color, kind: unknown}")
			tab := openLimitedTab(t, site, "first", "second", "invalid")

			tab.requireTexts(site, panelSelector("Drift and missing references")+"li .small",
				"absent is not stored, or your token may not read it", "first does not declare shop.core.Color")
			tab.requireTexts(site, `.system-node[data-status="missing"] strong`, "absent")
			tab.waitForElement(".warnings", "invalid is missing from some results")
			tab.waitForElement(".systems tr", "invalid", "none compiles")
			tab.checkAccessibility()

			// The variant precedes the type TealShade, whose name only starts with the term.
			tab.search("Teal", "Color", "with Teal")
			tab.waitForElement(panelSelector("Change details"), "variants: [Red, Teal]")
		})
	}
}

// Only SQLite is used, because a sync replaces the repository list of the whole store.
func TestHome_FiftySystemsAndFailedSync(t *testing.T) {
	const systemCount = 50
	site := startSite(t, "sqlite", web.Options{})
	for i := range systemCount {
		entry := fmt.Sprintf("dependencies: [{from: shop.core.Size, system: PREFIX%d, to: shop.core.Size}]", max(i/3, 1-i))
		storeSmallSystem(t, site, fmt.Sprint(i), entry, colorType)
	}
	directory := t.TempDir()
	testutil.Must(ingest.New(site.store).Sync(t.Context(), ingest.SyncRequest{
		Repositories: []ingest.Repository{{URL: filepath.Join(directory, "absent")}}, CacheDirectory: directory,
	}))(t)
	tab := openTab(t, site.origin)
	tab.runActions(chromedp.EmulateViewport(1024, 768))
	tab.navigateTo("/")
	if nodes, rows := tab.getTexts(".system-map a"), tab.getTexts(".systems tbody tr"); len(nodes) != systemCount || len(rows) != systemCount {
		t.Errorf("the map has %d systems and the table %d, expected %d", len(nodes), len(rows), systemCount)
	}
	if evaluateScript[bool](tab, `((e) => e.scrollWidth > e.clientWidth)(document.querySelector(".system-map").parentElement)`) {
		t.Error("the map is wider than its panel")
	}
	tab.waitForElement(panelSelector("Sync"), "absent no success yet failed")
	tab.waitForElement(".statistic", "Failed syncs 1")
}
