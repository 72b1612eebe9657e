package browser

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ripple/ingest"
	"ripple/internal/dev/testutil"
	"ripple/internal/source"
	"ripple/web"
)

const (
	owedCSVSelector   = `.sidebar a[download$=".csv"]`
	dependentSelector = ".dependent-summary a"
)

func TestImpactPage(t *testing.T) {
	runOnDemoSites(t, map[string]func(*tab, testSite){
		"one change lists only its scenarios":       checkScenariosOfOneChange,
		"a change narrows a cumulative result":      checkCumulativeChange,
		"a range without scenarios shows its reach": checkRangeWithoutScenarios,
		"switching lists shows a path":              switchCumulativeList,
		"a range starts on a merged branch":         checkRangeFromMergedBranch,
		"a removed line is marked":                  checkRemovedLine,
		"a whole result links to its cause":         followWholeCause,
		"a broken revision links to the next":       followNextCompiling,
		"a chosen construct stays":                  addChosenConstruct,
		"a path continues into a dependent system":  followDependentSystem,
		"the selection is shown beside that of ESS": compareWithESS,
	})
}

// downloadOwedNames returns the names in the CSV of the list of owed items.
func downloadOwedNames(t *tab) (names []string) {
	t.tb.Helper()
	_, content := t.download(owedCSVSelector)
	for _, row := range parseCSV(t, content) {
		names = append(names, row["name"])
	}
	return names
}

func checkScenariosOfOneChange(t *tab, site testSite) {
	t.navigateTo(site.home + "/impact?" + releaseQuery)
	t.click(panelSelector("Changes")+"a.row", "Language", "French")
	t.waitForElement(panelSelector("Change details"), "Language")
	names := downloadOwedNames(t)
	t.waitForElement(".sidebar button", fmt.Sprint("Scenarios ", len(names)))
	if slices.Contains(names, "pedal.passes.BuyPass/outcome/bought") {
		t.tb.Errorf("the download has a new scenario of another change: %q", names)
	}
	t.navigateTo(site.home + "/impact?" + releaseQuery + "&change=actor/pedal.riders.Member/grant-added/pedal.passes.BuyPass")
	names = downloadOwedNames(t)
	if !slices.Contains(names, "pedal.passes.BuyPass/outcome/bought") || slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "ReserveBike") }) {
		t.tb.Errorf("a grant of BuyPass lists %q", names)
	}
}

func checkCumulativeChange(t *tab, site testSite) {
	t.navigateTo(site.home + "/impact?from=v1.2.0&to=v1.3.0~4&mode=cumulative&rules=ess-diff/14")
	t.click(panelSelector("Changes")+"a.row", "Part")
	t.waitForElement(".sidebar button", "Scenarios 17")
	testutil.RequireEqual(t.tb, "the rows of the download", 17, len(downloadOwedNames(t)))
}

func checkRangeWithoutScenarios(t *tab, site testSite) {
	for _, list := range []string{"", "&list=scenarios"} {
		t.navigateTo(site.home + "/impact?from=v1.4.0~5&to=v1.4.0~4&mode=cumulative" + list)
		t.waitForElement(".statistics", "Scenarios owed 0 of")
		t.waitForElement(".canvas .node")
	}
	// The last revision of this range reaches no construct, and the filter matches none.
	t.navigateTo(site.home + "/impact?from=v1.5.0~4&to=v1.5.0~2&mode=cumulative&q=nothing-matches")
	t.waitForElement(".canvas .node")
}

func switchCumulativeList(t *tab, site testSite) {
	t.navigateTo(site.home + "/impact?from=v1.5.0&to=v2.0.0~1&mode=cumulative")
	t.click(panelSelector("Owed") + "li:nth-child(3) a.row")
	t.waitForElement(panelSelector("Why it is owed") + ".hops")
	t.click(".sidebar button", "Constructs")
	t.waitForElement(panelSelector("Why it is reached") + ".hops")
	// The URL names no step, and only the second revision of the range reaches this construct.
	t.navigateTo(site.home + "/impact?from=v1.5.0&to=v2.0.0~1&mode=cumulative&item=type+pedal.common.Phone")
	t.waitForElement(".banner", "Replace text messages")
	t.waitForElement(panelSelector("Why it is reached") + ".hops")
}

func checkRangeFromMergedBranch(t *tab, site testSite) {
	t.navigateTo(site.home + "/impact?from=668a1b23&to=v1.2.0")
	netNames := downloadOwedNames(t)
	t.click("button", "Cumulative")
	t.waitForElement(".banner", "Shown for one revision")
	t.waitForElement(panelSelector("Changes")+"header", "Changes 4")
	t.waitForElement(panelSelector("Why it is owed") + ".hops")
	_, content := t.download(owedCSVSelector)
	net := parseCSV(t, site.runCommand(t, historyPrefix+"owed --list scenarios --from 668a1b23 --to v1.2.0 --format csv"))
	testutil.RequireEqual(t.tb, "the scenarios of the net result", len(net), len(netNames))
	for _, row := range net {
		if row["label"] != "new" && !strings.Contains(string(content), ","+row["name"]+",") {
			t.tb.Errorf("the cumulative result lacks %s", row["name"])
		}
	}
	t.navigateTo(site.home + "/impact?from=3d6c1b75&mode=cumulative")
	t.waitForElement(".banner", "on another branch")
}

func checkRemovedLine(t *tab, site testSite) {
	location := panelSelector("Change details") + "header .location"
	t.navigateTo(site.home + "/impact?to=cfb02925&change=type/pedal.common.Contact/variant-removed/sms")
	t.waitForElement(location, "68 before")
	t.click(panelSelector("Changes")+"a.row", "push")
	if text := t.waitForElement(location, "62").Text; strings.Contains(text, "before") {
		t.tb.Errorf("an added line is shown as %q", text)
	}
}

// Under ESS's rules the workload that this revision adds is unclassified.
func followWholeCause(t *tab, site testSite) {
	t.navigateTo(site.home + "/impact?to=v1.4.0~4&rules=ess-diff/14")
	t.click("a", "Show the cause")
	t.waitForElement(panelSelector("Changes")+`a[aria-current="true"]`, "unclassified")
	t.waitForElement(`.difference [data-tone="green"]`, "pass-service")
	if evaluateScript[bool](t, `document.querySelector('.difference [data-tone="red"]') !== null`) {
		t.tb.Errorf("an addition is shown with removed lines: %q", t.getTexts(".difference"))
	}
	t.checkAccessibility()
}

func followNextCompiling(t *tab, site testSite) {
	for _, page := range []string{"/whatif?id=" + moneyNode + "&revision=v1.3.0~2", "/impact?from=v1.3.0~2", "/impact?to=v1.3.0~2"} {
		t.navigateTo(site.home + page)
		t.click(".notice a", "Declare the missing urgency type")
		t.waitForElement(".canvas .node")
	}
	t.waitForElement(".banner", "could not be compiled: ef47b775 by Workshop team")
	t.expectProblem("400")
}

func addChosenConstruct(t *tab, site testSite) {
	t.navigateTo(site.home + "/whatif?id=" + moneyNode)
	for _, name := range []string{"Money", "Currency"} {
		t.click(panelSelector("Hypothetical changes")+"button", "Add")
		t.selectSearchResult("pedal.common."+name, name)
	}
	t.waitForElement("h1", "What if Money, Currency changed?")
}

func followDependentSystem(t *tab, site testSite) {
	ledger := site.prefix + "ledger"
	for _, page := range []string{"/whatif?id=" + moneyNode, "/impact?from=v2.1.0"} {
		t.navigateTo(site.home + page)
		t.waitForElement(dependentSelector, site.system, "payments")
		t.click(dependentSelector, ledger, "finance")
		t.waitForElement(panelSelector("Why it is owed"), "Notify finance", "PostEntry depends on ChargeSettled of "+site.system, "A step ")
		t.waitForElement(nodeSelector("[" + ledger + "] command ledger.books.PostEntry"))
		t.checkAccessibility()
	}
	t.waitForElement(panelSelector("Change details"), "Currency")
	t.click(".hops a", "PostEntry")
	t.waitForElement("h1", "PostEntry")
}

func compareWithESS(t *tab, site testSite) {
	t.navigateTo(site.home + "/impact?to=v1.5.0")
	t.waitForElement(".scenario-step", "A step ")
	_, essCount, _ := strings.Cut(t.waitForElement(".ess-selection", "8 selected").Text, "would select ")
	t.click(".ess-selection a")
	t.waitForElement(".sidebar button", "Scenarios "+essCount)
}

func TestImpactPage_PolicyAndLinkWarning(t *testing.T) {
	const project = `systems:
  - path: spec
    policy:
      transient_events: [shop.sales.Sold]
      levels: [{subject: shop.sales.Sell, level: warning}]
    dependencies:
      - {from: shop.sales.Sell, system: absent, to: absent.a.B}
`
	const specification = `format: ess/1
system: shop
version: v1
domains: [shop.sales]
`
	const domain = `domain: shop.sales
commands:
  - name: shop.sales.Sell
    input: [{name: count, type: Integer}$field]
    outcomes: [{name: sold, emits: [shop.sales.Sold]}]
events:
  - {name: shop.sales.Sold, fields: [{name: count, type: Integer}$field]}
`
	for _, kind := range storeKinds {
		t.Run(kind, func(t *testing.T) {
			site := startSite(t, kind, web.Options{})
			for _, field := range []string{"", ", {name: price, type: Integer}"} {
				testutil.Must(ingest.New(site.store).Store(t.Context(), site.system, ingest.Revision{
					Project: []byte(project), EntryPath: "spec",
					Files: []ingest.File{
						source.NewFile("sales.yaml", []byte(strings.ReplaceAll(domain, "$field", field))), source.NewFile("system.yaml", []byte(specification)),
					},
				}))(t)
			}
			tab := openTab(t, site.origin)
			tab.navigateTo(site.home + "/impact?change=command/shop.sales.Sell/input-added/price")
			tab.waitForElement(panelSelector("Change details"), "ripple.yaml:5:", "level: warning", "Compatible form Make it Optional.")
			tab.waitForElement(".dependent-summary .banner", "absent")
			tab.checkAccessibility()
			tab.click(panelSelector("Changes")+"a.row", "Sold")
			tab.waitForElement(`.change-note .badge[title^="ripple.yaml:4:"]`, "transient_events")
		})
	}
}
