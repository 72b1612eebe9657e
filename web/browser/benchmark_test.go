package browser

import (
	"flag"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"ripple/ingest"
	"ripple/internal/dev/bench/synth"
	"ripple/internal/dev/testutil"
	"ripple/query"
	"ripple/web"
)

var history = flag.String("history", "", "a specification in a git repository to time the pages on (default: 10,000 constructs and 1,000 commits, generated)")

// timeUsableScript defines usable(selector), which resolves to the milliseconds since navigation start
// once the selector matches a painted element and nothing is loading.
const timeUsableScript = `window.usable = (selector) => new Promise((resolve) => {
	const check = () => document.querySelector(selector) && !document.querySelector('[aria-busy="true"]')
		? setTimeout(() => resolve(performance.now()))
		: requestAnimationFrame(check);
	requestAnimationFrame(check);
});`

const selectedPathSelector = `.explanation:has(.hops) [data-emphasis="selected"]`

// BenchmarkPages times each page from the start of its navigation until it is usable, and a
// selection from its click until its path is rendered. Each round queries another revision, so
// the result is not cached. The first round also warms the browser's and the server's caches.
func BenchmarkPages(b *testing.B) {
	path := *history
	if path == "" {
		repository := b.TempDir()
		testutil.RequireNoError(b, synth.WriteHistory(b.Context(), repository, synth.New(10000, 1), 1000))
		path = filepath.Join(repository, "spec")
	}
	for _, kind := range storeKinds {
		b.Run(kind, func(b *testing.B) {
			site := startSite(b, kind, web.Options{})
			_, err := ingest.New(site.store).History(b.Context(), ingest.HistoryRequest{Path: path, System: site.system})
			testutil.RequireNoError(b, err)
			hotSpots, err := query.NewReader(site.store).HotSpots(b.Context(), query.HotSpotsRequest{
				Window: query.Window{InSystem: query.InSystem{System: site.system}}, By: "reach",
			})
			testutil.RequireNoError(b, err)
			topNodeID := url.QueryEscape(hotSpots.Items[0].Node.ID)
			origin, stop := startServer(b, site.store, web.Options{Preload: true}) // a new server, as `ripple serve` starts it
			b.Cleanup(func() { testutil.RequireNoError(b, stop()) })
			open := func(b *testing.B) *tab {
				t := openTab(b, origin)
				t.addScript(timeUsableScript)
				return t
			}
			for _, p := range []struct{ name, path, content string }{
				{"dashboard", "?last=0&branch=", ".chart a"},
				{"revisions", "/revisions?branch=", ".revision"},
				{"impact", "/impact?to=", selectedPathSelector},
				{"impact-of-100-revisions", "/impact?from=HEAD~100&to=", selectedPathSelector},
				{"what-if-reaching-furthest", "/whatif?id=" + topNodeID + "&revision=", selectedPathSelector},
				{"explorer", "/explore?revision=", ".node"},
				{"construct", "/node?id=" + topNodeID + "&revision=", ".entry"},
			} {
				b.Run(p.name, func(b *testing.B) {
					t := open(b)
					reportDurations(b, func(round int) float64 {
						t.runActions(chromedp.Navigate(fmt.Sprintf("%s%s%sHEAD~%d", origin, site.home, p.path, round)))
						return evaluateScript[float64](t, fmt.Sprintf("usable(%q)", p.content))
					})
				})
			}
			b.Run("selection", func(b *testing.B) {
				t := open(b)
				t.navigateTo(site.home + "/impact?list=constructs&to=" + hotSpots.Items[0].Last.ID)
				t.waitForElement(selectedPathSelector)
				b.Logf("%s reaches %d constructs, rendered as %d nodes", hotSpots.Items[0].Node.ID, hotSpots.Items[0].Reach, len(t.getTexts(".node")))
				reportDurations(b, func(round int) float64 {
					return evaluateScript[float64](t, fmt.Sprintf(timeSelectionScript, round, selectedPathSelector))
				})
			})
		})
	}
}

// timeSelectionScript scrolls the list by an offset that depends on the round, and times a click on an unselected row.
const timeSelectionScript = `(async () => {
	const list = document.querySelector(".sidebar > .panel .scroll");
	list.scrollTop = %d * 5 * 32;
	await new Promise((resolve) => setTimeout(resolve, 200));
	const start = performance.now();
	[...list.querySelectorAll('a[aria-current="false"]')].at(-1).click();
	return await usable(%q) - start;
})()`

// reportDurations reports the median and the maximum of the milliseconds that timed returns.
func reportDurations(b *testing.B, timed func(round int) float64) {
	var times []float64
	for b.Loop() {
		times = append(times, timed(len(times)))
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2], "median-ms")
	b.ReportMetric(times[len(times)-1], "worst-ms")
}
