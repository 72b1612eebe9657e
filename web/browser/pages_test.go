package browser

import (
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"ripple/internal/dev/testutil"
)

func TestDemo(t *testing.T) {
	site := getDemoSite(t, "sqlite")
	for name, test := range map[string]func(t *tab, home string){
		"every page in both themes":                 checkEveryPage,
		"state is stored in the URL":                checkStateInURL,
		"causes can be stepped through":             stepThroughCauses,
		"the rule set decides the selection":        switchRuleSet,
		"a range counts a reverted change":          checkCumulativeRange,
		"two selected revisions are compared":       compareTwoRevisions,
		"dashboard charts are links":                followDashboardLinks,
		"a domain and a collapsed node expand":      expandDomainAndCollapsedNode,
		"the slider keeps the layout stable":        checkStableLayout,
		"added and removed nodes show their status": checkChangeStatuses,
		"the keyboard reaches a chart's bars":       stepThroughBars,
		"a graph is exported":                       exportGraph,
		"an unknown revision shows the API error":   checkUnknownRevision,
	} {
		t.Run(name, func(t *testing.T) { test(openTab(t, site.origin), site.home) })
	}
}

func stepThroughBars(t *tab, home string) {
	t.navigateTo(home)
	t.waitForElement(".chart a")
	evaluateScript[bool](t, `(document.querySelector('.chart a[tabindex="0"]').focus(), true)`)
	t.waitForElement(".tooltip", "Leave the British market")
	t.runActions(chromedp.KeyEvent(kb.ArrowLeft))
	t.waitForElement(".tooltip", "Retry welcome messages")
	t.runActions(chromedp.KeyEvent(kb.Enter))
	t.waitForElement("h1", "Retry welcome messages")
}

var pageCases = []struct{ path, selector, text string }{
	{"", ".matrix", "fleet-service"},
	{"/revisions", panelSelector("Comparison"), "From v2.0.0 To v2.1.0"},
	{"/impact", `.edge[data-emphasis="highlighted"]`, ""},
	{"/impact?as=table", "table.edges", "has a field of type"},
	{"/impact?rules=ess-diff/14", panelSelector("Change details"), "breaking compatible breaking Under strict rules"},
	{"/impact?to=v2.0.0", panelSelector("Reach"), "Everything is owed"},
	{"/impact?to=v1.5.0~2", panelSelector("Reach"), "Every artifact is owed"},
	{"/impact?to=v1.4.0~4&q=Pass/outcome/bought", panelSelector("Why it is new"), "Only the after revision"},
	{"/impact?to=v1.0.0", ".notice", "No revision comes before this one"},
	{"/impact?to=v1.3.0~2", ".code-block", "domains/workshop.yaml:39:40"},
	{"/whatif", ".suggestions", "Currency"},
	{"/whatif?id=type+pedal.common.Money", ".hops", "Money is assumed to change"},
	{"/explore?expand=domain+pedal.billing", nodeSelector("entity pedal.billing.Charge"), ""},
	{"/explore?outline=cycles", panelSelector("Outline"), "Rider"},
	{"/explore?focus=type+pedal.common.Money&direction=dependencies", nodeSelector("type pedal.common.Currency"), ""},
	{"/explore?focus=type+pedal.common.Currency&target=type+pedal.workshop.Part", ".hops", "Part has a field of type Money"},
	{"/node?id=type+pedal.common.Money", panelSelector("Timeline"), "Count money in minor units"},
	{"/node?id=entity+pedal.billing.Charge", panelSelector("Dependencies"), "Charge.State pedal.billing"},
	{"/node?id=component+billing-service", panelSelector("Definition"), "component: billing-service"},
	{"/node?id=artifact+docs/domains/pedal-common.md", panelSelector("Why it was last owed"), "Leave the British market"},
	{"/node?id=domain+pedal.passes&revision=v1.0.0", ".notice", "Not declared yet"},
	{"/pending", panelSelector("Why it is pending"), "Path from the change"},
	{"/release-notes?to=v2.0.0", "article", "Breaking changes"},
	{"/nowhere", ".notice", "There is no such page"},
}

// No page may claim that an earlier test result is valid: an unlisted node was only not reached.
var reassurancePattern = regexp.MustCompile(`(?i)unaffected|\bsafe\b|still valid`)

func checkEveryPage(t *tab, home string) {
	t.runActions(chromedp.EmulateViewport(1024, 768))
	for _, page := range testutil.Sample(pageCases) {
		t.navigateTo(home + page.path)
		t.waitForElement(page.selector, page.text)
		if match := reassurancePattern.FindString(t.waitForElement("body").Text); match != "" {
			t.tb.Errorf("%s contains %q", page.path, match)
		}
		if evaluateScript[bool](t, `[document.body, document.querySelector("main")].some((e) => e.scrollWidth > innerWidth)`) {
			t.tb.Errorf("%s is wider than the window", page.path)
		}
		for _, scheme := range []string{"light", "dark"} {
			_, err := chromedp.Call(t.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
				Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
			})
			testutil.RequireNoError(t.tb, err)
			t.checkAccessibility()
		}
	}
}

func checkStateInURL(t *tab, home string) {
	t.navigateTo(home + "/impact")
	t.click(".sidebar button", "Constructs")
	t.click(panelSelector("Reached")+"a.row", "Money")
	t.click("button", "Table")
	before := t.getTexts("main")
	t.runActions(chromedp.Reload())
	t.waitForElement("table.edges")
	if diff := cmp.Diff(before, t.getTexts("main")); diff != "" {
		t.tb.Errorf("the page differs after a reload (-before +after):\n%s", diff)
	}
	evaluateScript[bool](t, "history.back(), true")
	t.waitForElement(nodeSelector("type pedal.common.Money") + `[data-emphasis="selected"]`)
}

// stepThroughCauses visits both causes of the profile's impact: the added variants French and Italian.
func stepThroughCauses(t *tab, home string) {
	t.navigateTo(home + "/impact?from=v1.1.0~1&to=v1.1.0&item=type+pedal.riders.Profile")
	t.waitForElement(panelSelector("Why it is reached"), "Cause 1 of 2", "variant French added", "Profile has a field of type Language")
	t.click("button", "Next cause")
	t.waitForElement(panelSelector("Why it is reached"), "Cause 2 of 2", "variant Italian added")
}

// Precise selection is the default. Under a rule set of ESS, the count of ESS is the owed count and is not repeated.
func switchRuleSet(t *tab, home string) {
	const selector = `select[aria-label="Rule set"]`
	for _, path := range []string{"/impact?to=v1.5.0", "/whatif?id=type+pedal.riders.CardScheme&revision=v1.5.0~1"} {
		t.navigateTo(home + path)
		t.waitForElement(".scenario-step", "A step ")
		if rules := evaluateScript[string](t, "document.querySelector(`"+selector+"`).value"); rules != "strict" {
			t.tb.Errorf("%s: the default rule set is %q, expected strict", path, rules)
		}
		essCount := strings.TrimPrefix(t.waitForElement(".statistic", "ESS would select").Text, "ESS would select ")
		t.waitForElement(".statistic", "Scenarios owed 8 of")

		t.runActions(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(kb.End))
		if text := t.waitForElement(".statistics", "Scenarios owed "+essCount+" of").Text; strings.Contains(text, "ESS") {
			t.tb.Errorf("%s repeats the count of ESS under its rule set: %s", path, text)
		}
	}
}

func checkCumulativeRange(t *tab, home string) {
	t.navigateTo(home + "/impact?from=v1.2.0&to=v1.3.0~4")
	if changes := t.waitForElement(panelSelector("Changes")).Text; strings.Contains(changes, "Money") {
		t.tb.Errorf("the net result has the reverted change: %s", changes)
	}
	t.click("button", "Cumulative")
	t.click(panelSelector("Changes")+"a.row", "Money", "amount is Integer, was Decimal")
	t.waitForElement(".banner", "Count money in minor units")
	t.waitForElement(".hops li:first-child", "Money")
}

func compareTwoRevisions(t *tab, home string) {
	t.navigateTo(home + "/revisions")
	t.click(`input[aria-label="Compare v2.0.0"]`)
	t.click("li:first-child input")
	t.waitForElement(panelSelector("Comparison"), "From v2.0.0", "variant GBP removed", "variant Saddle added")
	t.click("a", "Open the impact")
	t.waitForElement("h1", "v2.0.0 to ")
}

func followDashboardLinks(t *tab, home string) {
	t.navigateTo(home)
	t.click(".chart a", "Retire the tandems: 1 breaking")
	t.waitForElement("h1", "Retire the tandems")
	t.click("nav a", "Dashboard")
	t.waitForElement(`select[aria-label="Branch"]`)
	t.runActions(chromedp.Focus(chromedp.CSS(`select[aria-label="Branch"]`)), chromedp.KeyEvent(kb.End))
	t.waitForElement("a.card", "Drop day passes")
	t.click(`.matrix a[title^="fleet-service reached workshop-app"]`)
	t.waitForElement(".revision", "Tell vandalism from wear")
}

func expandDomainAndCollapsedNode(t *tab, home string) {
	t.navigateTo(home + "/explore")
	t.click(nodeSelector("domain pedal.fleet") + ".title")
	t.waitForElement(nodeSelector("entity pedal.fleet.Bike"))
	before := len(t.getTexts(".canvas .node"))
	t.click(nodeSelector("fold domain pedal.fleet"))
	t.waitForElement("button", "Collapse")
	if after := len(t.getTexts(".canvas .node")); after <= before {
		t.tb.Errorf("%d nodes were rendered before the collapsed node was expanded, and %d after", before, after)
	}
}

// checkStableLayout compares node positions across the release after v1.3.0, which adds the domain pedal.passes.
func checkStableLayout(t *tab, home string) {
	const positionsScript = `Object.fromEntries([...document.querySelectorAll(".react-flow__node")].map((node) => {
		const { x, y } = node.getBoundingClientRect();
		return [node.dataset.id, [x, y]];
	}))`
	t.navigateTo(home + "/explore?revision=v1.3.0")
	t.waitForElement(nodeSelector("domain pedal.fleet"))
	before := evaluateScript[map[string][]float64](t, positionsScript)
	t.runActions(chromedp.Focus(chromedp.CSS(".slider input")), chromedp.KeyEvent(kb.ArrowRight))
	t.waitForElement(nodeSelector("domain pedal.passes"))
	after := evaluateScript[map[string][]float64](t, positionsScript)
	delete(after, "domain pedal.passes")
	delete(after, "component pass-service")
	if diff := cmp.Diff(before, after); diff != "" {
		t.tb.Errorf("nodes moved (-before +after):\n%s", diff)
	}
}

func checkChangeStatuses(t *tab, home string) {
	const item = "&item=entity+pedal.workshop.WorkOrder&change=type/pedal.workshop.Urgency/"
	t.navigateTo(home + "/impact?from=v1.3.0~3&to=v1.3.0~1" + item + "added")
	t.waitForElement(nodeSelector("type pedal.workshop.Urgency") + `[data-mark="added"]`)
	t.waitForElement(`.edge[data-mark="added"]`)
	t.navigateTo(home + "/impact?from=v1.3.0~1&to=v1.3.0~3" + item + "removed")
	t.waitForElement(nodeSelector("type pedal.workshop.Urgency") + `[data-mark="removed"]`)
	t.waitForElement(`.edge[data-mark="removed"]`)
	t.waitForElement(".hops li", "WorkOrder has a field of type Urgency removed")

	// A node that is rendered only because it is selected keeps its status.
	t.navigateTo(home + "/impact?from=v2.0.0&to=v1.0.0&item=scenario+suspend-debtor/binding/mapping")
	t.waitForElement(nodeSelector("scenario suspend-debtor/binding/mapping") + `[data-mark="removed"]`)
}

func checkUnknownRevision(t *tab, home string) {
	t.navigateTo(home + "/impact?to=v9.9.9")
	t.waitForElement(`[role="alert"]`, "v9.9.9")
	if text := t.waitForElement(".notice", "Not found").Text; strings.Contains(text, "Try again") {
		t.tb.Errorf("the notice offers a retry that cannot succeed: %s", text)
	}
	t.expectProblem("404")
}
