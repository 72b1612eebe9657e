package browser

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"

	"ripple/internal/dev/testutil"
)

func TestPending(t *testing.T) {
	runOnDemoSites(t, map[string]func(*tab, testSite){
		"a filter narrows the list and its ids":   filterPendingScenarios,
		"a scenario shows its reason and date":    explainPendingScenario,
		"a system without reports shows commands": checkSystemWithoutReports,
	})
}

// downloadPendingIDs returns the page's ids file, which must equal the output of ripple pending with flags.
func downloadPendingIDs(t *tab, site testSite, flags string) []string {
	t.tb.Helper()
	var expected, actual []string
	testutil.RequireNoError(t.tb, json.Unmarshal(site.runCommand(t, "pending --format ids "+flags), &expected))
	_, content := t.download("a[download]", "Ids")
	testutil.RequireNoError(t.tb, json.Unmarshal(content, &actual))
	testutil.RequireEqual(t.tb, "ids of "+flags, expected, actual)
	return actual
}

func filterPendingScenarios(t *tab, site testSite) {
	t.navigateTo(site.home + "/pending")
	t.waitForElement(".statistics", "Pending 225", "Not passed 3", "Changed since a pass 220", "Never run 2")
	testutil.RequireEqual(t.tb, "id count", 225, len(downloadPendingIDs(t, site, "--system SYSTEM")))

	t.runActions(chromedp.Focus(`select[aria-label="Status"]`), chromedp.KeyEvent("f"))
	t.waitForElement(panelSelector("Why it is pending"), "RefundCharge/grant/denied", "failed", "Last run, by pedal-go 2.0.0")
	testutil.RequireEqual(t.tb, "failed count", 2, len(downloadPendingIDs(t, site, "--system SYSTEM --status failed")))

	t.click("input", "Scenario id")
	t.runActions(chromedp.KeyEvent("WRONG"))
	t.waitForElement(panelSelector("Why it is pending"), "wrong-state")
	testutil.RequireEqual(t.tb, "matching ids", []string{"pedal.billing.RefundCharge/outcome/wrong-state"},
		downloadPendingIDs(t, site, "--system SYSTEM --status failed --match WRONG"))
}

func explainPendingScenario(t *tab, site testSite) {
	t.navigateTo(site.home + "/pending?rules=ess-diff/14")
	t.click(panelSelector("To run")+"a.row", "announce-expiry/binding/flow", "Since Nov 17, 2026")
	reason := panelSelector("Why it is pending")
	t.waitForElement(reason, "announce-expiry/binding/flow", "hold_minutes > 20", "Last passed", "v2.0.0", "A step executes ReserveBike")
	t.click(reason+"a", "Hold a reserved bike")
	t.waitForElement(panelSelector("Change details"), "hold_minutes")

	t.navigateTo("/s/" + site.prefix + "ledger/pending?revision=v1.0.0")
	t.waitForElement(".notice", "No scenario is pending")
}

func checkSystemWithoutReports(t *tab, site testSite) {
	t.navigateTo("/s/" + site.prefix + "atlas/pending")
	t.waitForElement(".notice", "No report is attached", "--report report.json")
	t.checkAccessibility()
	t.click(".notice a", "List 6 scenarios")
	rows := t.getTexts(panelSelector("To run") + "li")
	isListed := func(row, id string) bool {
		return strings.HasPrefix(row, id+" ") && strings.HasSuffix(row, "never-run")
	}
	if ids := downloadPendingIDs(t, site, "--system PREFIXatlas"); !slices.EqualFunc(rows, ids, isListed) {
		t.tb.Errorf("the rows are %q, expected %q as never-run", rows, ids)
	}
}
