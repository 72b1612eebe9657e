package browser

import (
	"os"

	"ripple/internal/dev/testutil"
)

const seriousViolationsScript = `axe.run({ resultTypes: ["violations"] }).then(({ violations }) => violations
	.filter(({ impact }) => impact === "serious" || impact === "critical")
	.flatMap(({ id, nodes }) => nodes.map((node) => [id, node.html, node.failureSummary].join("\n"))))`

// checkAccessibility fails the test on each serious or critical finding of axe-core. Call it last:
// where axe-core is not installed it skips the rest of the test.
func (t *tab) checkAccessibility() {
	t.tb.Helper()
	axe, err := os.ReadFile(testutil.RootPath("web", "ui", "node_modules", "axe-core", "axe.min.js"))
	if err != nil {
		testutil.SkipOrFail(t.tb, "axe-core is not installed: run npm ci in web/ui")
	}
	t.waitForElement("main")
	evaluateScript[bool](t, string(axe)+";true")
	for _, finding := range evaluateScript[[]string](t, seriousViolationsScript) {
		t.tb.Errorf("axe, at %s: %s", evaluateScript[string](t, "location.href"), finding)
	}
}
