package browser

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"
)

func TestGraphs(t *testing.T) {
	runOnDemoSites(t, map[string]func(*tab, testSite){
		"graphs open fitted with readable labels": checkGraphsFit,
		"an absent focus has no graph":            slidePastFocusLifetime,
		"the slider follows a merged branch":      slideAlongMergedBranch,
		"sliding keeps the order of members":      slideWithExpandedDomain,
		"a reverse trace is reported":             traceBothDirections,
	})
}

const minLabelPixels = 10

// measureGraphScript returns the smallest rendered font size, the shapes that are clipped or covered, and the
// fraction of the canvas's width or height that the nodes span, whichever is greater.
const measureGraphScript = `(() => {
	const canvas = document.querySelector(".canvas");
	const frame = canvas.getBoundingClientRect();
	const zoom = new DOMMatrix(getComputedStyle(canvas.querySelector(".react-flow__viewport")).transform).a;
	const shapes = [...canvas.querySelectorAll(".node, .edge")].map((shape) => [shape.textContent, shape.getBoundingClientRect()]);
	const isCovered = (box) => document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)?.closest(".react-flow__renderer") == null;
	const getSpan = (start, end) => Math.max(...shapes.map(([, box]) => box[end])) - Math.min(...shapes.map(([, box]) => box[start]));
	return {
		fontSize: zoom * Math.min(...[...canvas.querySelectorAll("text")].map((text) => parseFloat(getComputedStyle(text).fontSize))),
		clipped: shapes.filter(([, box]) => isCovered(box) || box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom).map(([text]) => text),
		coverage: Math.max(getSpan("left", "right") / frame.width, getSpan("top", "bottom") / frame.height),
	};
})()`

type graphMeasurement struct {
	FontSize float64  `json:"fontSize"`
	Clipped  []string `json:"clipped"`
	Coverage float64  `json:"coverage"`
}

func checkGraphsFit(t *tab, site testSite) {
	for _, width := range []int64{1280, 1024} {
		t.runActions(chromedp.EmulateViewport(width, 800))
		for _, path := range []string{
			"/impact",
			"/impact?from=v1.0.0&to=v1.4.0",
			"/impact?to=v1.5.0&rules=ess-diff/14",
			"/whatif?id=type+pedal.common.Money",
			"/explore",
			"/explore?expand=domain+pedal.fleet",
			"/explore?focus=type+pedal.common.Money",
			"/explore?focus=entity+pedal.billing.Charge&depth=6",
			"/explore?focus=type+pedal.common.Percentage&target=component+billing-service",
		} {
			t.navigateTo(site.home + path)
			t.waitForElement(".canvas .edge")
			graph := evaluateScript[graphMeasurement](t, measureGraphScript)
			if graph.FontSize < minLabelPixels || len(graph.Clipped) > 0 || graph.Coverage < 0.6 {
				t.tb.Errorf("%s at width %d: %+v", path, width, graph)
			}
		}
	}
}

func (t *tab) moveSlider(key string) {
	t.tb.Helper()
	t.waitForElement(".slider input:enabled")
	t.runActions(chromedp.Focus(chromedp.CSS(".slider input")), chromedp.KeyEvent(key))
}

func slidePastFocusLifetime(t *tab, site testSite) {
	for _, test := range []struct{ focus, query, key, expected string }{
		{"type pedal.common.Phone", "revision=v1.5.0", kb.End, "Not in this revision"},
		{"type pedal.common.Tax", "revision=v1.5.0", kb.Home, "Not declared yet"},
		{"type pedal.common.Money", "revision=v1.5.0&target=type+pedal.common.Tax", kb.Home, "Not declared yet"},
	} {
		t.navigateTo(fmt.Sprintf("%s/explore?focus=%s&%s", site.home, test.focus, test.query))
		t.waitForElement(nodeSelector(test.focus))
		t.moveSlider(test.key)
		t.waitForElement(".notice", test.expected)
		if evaluateScript[bool](t, `document.querySelector(".canvas") !== null`) {
			t.tb.Errorf("%+v: a graph is shown beside the notice", test)
		}
		t.click(".notice a", "Show it at")
		t.waitForElement(nodeSelector(test.focus))
	}
}

func slideAlongMergedBranch(t *tab, site testSite) {
	const remainingScript = `(({ max, value }) => max - value)(document.querySelector(".slider input"))`
	t.navigateTo(site.home + "/explore?revision=v1.2.0")
	t.waitForElement(".slider input:enabled")
	afterMerge := evaluateScript[int](t, remainingScript)

	// 668a1b23 is on the branch that v1.2.0 merges.
	t.navigateTo(site.home + "/explore?revision=668a1b23")
	t.waitForElement(".slider input:enabled")
	start := t.waitForElement(".slider a").Text
	stepCount := evaluateScript[int](t, remainingScript) - afterMerge
	if stepCount < 1 {
		t.tb.Fatalf("the thumb is %d revisions before the merge, expected at least 1", stepCount)
	}
	t.moveSlider(strings.Repeat(kb.ArrowRight, stepCount))
	t.waitForElement(".slider a", "Merge reservations")
	t.moveSlider(strings.Repeat(kb.ArrowLeft, stepCount))
	t.waitForElement(".slider a", start)
}

func slideWithExpandedDomain(t *tab, site testSite) {
	const membersScript = `[...document.querySelectorAll(".node[data-member]:not([data-kind=fold])")].map((node) => node.closest("[data-id]").dataset.id)`
	t.navigateTo(site.home + "/explore?expand=domain+pedal.billing&revision=v1.0.0")
	t.waitForElement(nodeSelector("entity pedal.billing.Charge"))
	previous := evaluateScript[[]string](t, membersScript)
	for _, step := range []struct {
		subject string
		changed []string
	}{
		{"Add cargo bikes", nil},
		{"Let riders edit their profile", nil},
		{"Record the time spent", nil},
		{"Refuse charges above 200", []string{"command pedal.billing.RaiseCharge"}},
	} {
		for !strings.Contains(t.waitForElement(".slider a").Text, step.subject) {
			t.moveSlider(kb.ArrowRight)
		}
		for _, id := range step.changed {
			t.waitForElement(nodeSelector(id) + `[data-mark="changed"]`)
		}
		if diff := cmp.Diff(previous, evaluateScript[[]string](t, membersScript)); diff != "" {
			t.tb.Errorf("%s: the members differ (-before +after):\n%s", step.subject, diff)
		}
		marked := evaluateScript[[]string](t, strings.Replace(membersScript, "[data-member]", "[data-member][data-mark]", 1))
		if !slices.Equal(marked, step.changed) {
			t.tb.Errorf("%s: %q have a status, expected %q", step.subject, marked, step.changed)
		}
	}
}

func traceBothDirections(t *tab, site testSite) {
	t.navigateTo(site.home + "/explore?focus=type+pedal.workshop.Part&target=type+pedal.common.Currency")
	t.waitForElement(panelSelector("Reverse path"), "No path leads from Part to Currency, but one leads back", "Part has a field of type Money")
	t.checkAccessibility()
	t.navigateTo(site.home + "/explore?focus=type+pedal.common.Currency&target=type+pedal.workshop.Part")
	if text := t.waitForElement(panelSelector("Shortest path"), "2 hops").Text; strings.Contains(text, "No path") {
		t.tb.Errorf("a forward trace is reported as reversed: %s", text)
	}
}
