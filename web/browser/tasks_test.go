package browser

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"
)

// The expected names, authors and dates are those of the demo history.
var tasks = map[string]func(*tab){
	"why is this scenario owed":                     explainOwedScenario,
	"from a change to the hops of an owed scenario": traceChangeToScenario,
	"what broke between two releases":               listBreakingChanges,
	"who removed this variant, and when":            findRemovalAuthor,
	"what would a change to this type reach":        runWhatIf,
	"which component's changes reach mine most":     findCoupledComponents,
}

func TestTasks(t *testing.T) {
	for _, kind := range storeKinds {
		t.Run(kind, func(t *testing.T) {
			site := getDemoSite(t, kind)
			for name, task := range tasks {
				t.Run(name, func(t *testing.T) {
					tab := openTab(t, site.origin)
					tab.navigateTo(site.home)
					task(tab)
					if tab.clickCount > 4 {
						t.Errorf("the task took %d clicks from the dashboard", tab.clickCount)
					}
					tab.checkAccessibility()
				})
			}
			t.Run("Cypher is offered on Neo4j alone", func(t *testing.T) {
				tab := openTab(t, site.origin)
				tab.navigateTo(site.home + "/impact")
				if kind == "neo4j" {
					tab.click("button", "Cypher")
					tab.waitForElement("dialog pre", "MATCH")
				} else if slices.Contains(tab.getTexts(panelSelector("Reach")+"header button"), "Cypher") {
					t.Error("SQLite has no Cypher to show")
				}
			})
		})
	}
}

func explainOwedScenario(t *tab) {
	t.search("RefundCharge/outcome/refunded", "RefundCharge/outcome/refunded", "scenario")
	t.waitForElement(panelSelector("Why it was last owed"), "Leave the British market")
	t.waitForElement(".hops li:first-child", "Currency", "GBP", "removed")
	t.waitForElement(".hops li:last-child", "RefundCharge/outcome/refunded checks")
}

func traceChangeToScenario(t *tab) {
	t.click("a.card", "Leave the British market")
	t.click(panelSelector("Changes")+"a.row", "Currency", "GBP")
	t.waitForElement(panelSelector("Change details"), "breaking compatible breaking", "− variants: [EUR, GBP, CHF]", "+ variants: [EUR, CHF]")
	t.click(panelSelector("Owed")+"input", "Filter")
	t.runActions(chromedp.KeyEvent("send-receipt"))
	t.waitForElement(panelSelector("Owed")+"li:first-child", "send-receipt")
	t.click(panelSelector("Owed")+"a.row", "send-receipt/binding/flow")
	t.waitForElement(".hops li:last-child", "send-receipt/binding/flow checks")

	t.waitForElement(".hops .location", "domains/common.yaml :19")
	hops := t.getTexts(".hops li")[1:]
	for i, hop := range hops {
		hops[i], _, _ = strings.Cut(hop, " :")
	}
	expected := []string{
		"Money has a field of type Currency domains/common.yaml",
		"Charge has a field of type Money domains/billing.yaml",
		"send-receipt/binding/flow checks Charge A step sets up or uses a row of Charge domains/billing.yaml",
	}
	if diff := cmp.Diff(expected, hops); diff != "" {
		t.tb.Errorf("hops (-expected +actual):\n%s", diff)
	}
	if highlighted := t.getTexts(`.edge[data-emphasis="highlighted"]`); len(highlighted) != len(expected) {
		t.tb.Errorf("the graph highlights the edges %q for a path of %d hops", highlighted, len(expected))
	}
}

func listBreakingChanges(t *tab) {
	t.click(panelSelector("Releases")+"a", "v1.2.0 v1.3.0")
	t.waitForElement("h1", "v1.2.0 to v1.3.0")
	t.waitForElement(panelSelector("Changes")+"li:first-child", "BikeKind", "variant Tandem removed")
	t.waitForElement(panelSelector("Changes") + `li:first-child [aria-label="callers: breaking"]`)
	if changes := strings.Join(t.getTexts(panelSelector("Changes")+"li"), "\n"); strings.Contains(changes, "Money") {
		t.tb.Errorf("the change to Money was reverted before the release, yet the net result has it:\n%s", changes)
	}
}

func findRemovalAuthor(t *tab) {
	t.search("Tandem", "variant Tandem removed", "Fleet team", "May 27, 2026")
	t.waitForElement(".heading", "Retire the tandems", "Fleet team", "May 27, 2026")
	t.waitForElement(panelSelector("Change details"), "− variants: [Classic, Electric, Tandem, Cargo]")
}

func runWhatIf(t *tab) {
	t.click("nav a", "What if")
	t.click("button", "Choose a construct")
	t.selectSearchResult("common.Currency", "Currency", "type")
	t.waitForElement("h1", "What if Currency changed?")
	t.click(".sidebar button", "Constructs")
	t.waitForElement(panelSelector("Reached")+"a.row", "Money", "1 hop")
	t.waitForElement(nodeSelector("type pedal.common.Money"))
}

func findCoupledComponents(t *tab) {
	t.search("billing-service", "billing-service", "component")
	t.click(panelSelector("Incoming impact")+"li:first-child a", "messenger", "3 revisions")
	t.waitForElement(panelSelector("Revisions"), "messenger reached billing-service")
}
