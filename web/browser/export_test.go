package browser

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"image/png"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"ripple/internal/dev/testutil"
)

// downloadFile clicks the matching element, and returns the content of the file that the browser saves as name.
func (t *tab) downloadFile(name, selector string, substrings ...string) []byte {
	t.tb.Helper()
	savedName, content := t.download(selector, substrings...)
	if savedName != name {
		t.tb.Errorf("the file is saved as %s, expected %s", savedName, name)
	}
	return content
}

// download clicks the matching element, and returns the file that the browser saves.
func (t *tab) download(selector string, substrings ...string) (name string, content []byte) {
	t.tb.Helper()
	downloadDirectory := t.tb.TempDir()
	_, err := chromedp.CallBrowser(t.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllow, DownloadPath: downloadDirectory,
	})
	testutil.RequireNoError(t.tb, err)
	t.click(selector, substrings...)
	for deadline := time.Now().Add(waitTimeout); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		// Chromium writes to a temporary file, and may reserve the name with an empty one.
		for _, entry := range testutil.Must(os.ReadDir(downloadDirectory))(t.tb) {
			isTemporary := strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix(entry.Name(), ".crdownload")
			if content, err := os.ReadFile(filepath.Join(downloadDirectory, entry.Name())); !isTemporary && err == nil && len(content) > 0 {
				return entry.Name(), content
			}
		}
	}
	t.tb.Fatalf("a click on %s %q saved no file", selector, substrings)
	return "", nil
}

func exportGraph(t *tab, home string) {
	name := path.Base(home) + "-impact-graph-item-type-pedal.common.Money"
	t.navigateTo(home + "/impact?item=type+pedal.common.Money")
	t.click("button", "Export")

	var svg struct {
		Width  float64  `xml:"width,attr"`
		Labels []string `xml:"g>g>g>text"`
	}
	testutil.RequireNoError(t.tb, xml.Unmarshal(t.downloadFile(name+".svg", ".menu button", "SVG"), &svg))
	if !slices.Contains(svg.Labels, "Currency") || !slices.Contains(svg.Labels, "Money") {
		t.tb.Errorf("the SVG's labels are %q", svg.Labels)
	}

	bitmap, err := png.Decode(bytes.NewReader(t.downloadFile(name+".png", ".menu button", "PNG")))
	testutil.RequireNoError(t.tb, err)
	if width := float64(bitmap.Bounds().Dx()); width < 2*svg.Width-2 || width > 2*svg.Width+2 {
		t.tb.Errorf("the PNG is %v pixels wide, for an SVG width of %v", width, svg.Width)
	}

	mermaid := t.downloadFile(name+".mmd", ".menu button", "Mermaid")
	for _, line := range []string{"flowchart LR\n", `n0["type pedal.common.Currency (changed)"]`, `n1["type pedal.common.Money"]`, `n0 ==>|"field of"| n1`} {
		if !bytes.Contains(mermaid, []byte(line)) {
			t.tb.Errorf("the Mermaid text lacks %s:\n%s", line, mermaid)
		}
	}

	rows, err := csv.NewReader(bytes.NewReader(t.downloadFile(name+".csv", ".menu button", "CSV"))).ReadAll()
	testutil.RequireNoError(t.tb, err)
	edge := []string{"type pedal.common.Money", "has a field of type", "type pedal.common.Currency", "", "1", "", "changed", "", ""}
	if !slices.ContainsFunc(rows, func(row []string) bool { return slices.Equal(row, edge) }) {
		t.tb.Errorf("the CSV lacks %q:\n%q", edge, rows)
	}

	list := t.downloadFile(path.Base(home)+"-impact-owed-from-30929d3d-to-28bf3f22-list-constructs.csv", panelSelector("Reached")+"a[download]")
	if !bytes.Contains(list, []byte("pedal.billing.Tariff")) {
		t.tb.Errorf("the list's CSV lacks a construct that the graph collapses:\n%s", list)
	}
}
