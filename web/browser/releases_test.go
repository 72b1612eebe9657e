package browser

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"ripple/ingest"
	"ripple/internal/dev/testutil"
	"ripple/query"
	"ripple/web"
)

func TestReleaseNotes(t *testing.T) {
	tests := map[string]func(*tab, testSite){"the lists link to a pair": openReleaseNotes}
	for name, c := range map[string]struct{ query, flags string }{
		"since the last release": {"", ""},
		"one release":            {"to=v2.0.0", "--to v2.0.0"},
		"several releases":       {"from=v1.0.0&to=v1.4.0", "--from v1.0.0 --to v1.4.0"},
		"another rule set":       {"from=v1.4.0&to=v2.0.0&rules=ess-diff/14", "--from v1.4.0 --to v2.0.0 --rules ess-diff/14"},
	} {
		tests[name] = func(t *tab, site testSite) {
			t.navigateTo(site.home + "/release-notes?" + c.query)
			checkReleaseNotesParity(t, site, c.flags)
		}
	}
	runOnDemoSites(t, tests)
}

// checkReleaseNotesParity compares the open page and its download with ripple changelog with flags.
func checkReleaseNotesParity(t *tab, site testSite, flags string) {
	t.tb.Helper()
	command := "changelog --system SYSTEM " + flags
	var notes query.ReleaseNotes
	testutil.RequireNoError(t.tb, json.Unmarshal(site.runCommand(t, command+" --format json"), &notes))
	t.waitForElement("article", notes.From+" to "+notes.To, "Advised version "+notes.Advice.Next, notes.Advice.Reason)
	_, markdown := t.download("a[download]", "Markdown")
	testutil.RequireEqual(t.tb, "Markdown", string(site.runCommand(t, command)), string(markdown))

	expected := []string{}
	for _, section := range notes.Sections {
		for _, domain := range section.Domains {
			for _, entry := range domain.Entries {
				expected = append(expected, entry.ID)
				for _, consequence := range entry.Consequences {
					expected = append(expected, consequence.ID)
				}
			}
		}
	}
	testutil.RequireEqual(t.tb, "change ids", expected,
		evaluateScript[[]string](t, `[...document.querySelectorAll("article a")].map((link) => new URL(link.href).searchParams.get("change"))`))
}

func openReleaseNotes(t *tab, site testSite) {
	t.navigateTo(site.home)
	t.click("a", "Release notes of v2.0.0")
	t.waitForElement("article", "v1.5.0 to v2.0.0", "Advised version v2.0.0 major", "Also: type Phone removed")
	t.click(panelSelector("Releases")+"a", "v1.2.0 v1.3.0")
	t.click("article a", "variant Tandem removed")
	t.waitForElement("h1", "v1.2.0 to v1.3.0")
	t.waitForElement(panelSelector("Change details"), "Tandem")
}

// storeReleaseHistory stores a main branch whose tip does not compile, and a hotfix that is newer than v2.0.0.
func storeReleaseHistory(t *testing.T, site testSite) {
	t.Helper()
	formatCommit := func(index int) string { return strings.Repeat(fmt.Sprint(index+1), 40) }
	var revisions []ingest.Revision
	for index, c := range []struct {
		subject, variants, tags, branch string
		parentIndex                     int
	}{
		{"Add sizes", "S, M", "v1.0.0", "", -1},
		{"Remove the small size", "M", "v2.0.0 v2.0.1", "", 0},
		{"Add the tiny size", "XS, S, M", "v1.0.1", "hotfix", 0},
		{"Add the large size", "M, L", "staging", "", 1},
		{"Leave a bracket open", "M, [", "", "main", 3},
	} {
		text := "system: shop\ndomain: shop.cart\ntypes: [{name: shop.cart.Size, kind: enum, variants: [" + c.variants + "]}]\n"
		revision := ingest.Revision{
			Files: []ingest.File{{Path: "system.yaml", Data: []byte(text)}}, Commit: formatCommit(index), Subject: c.subject,
			Time: time.Date(2026, 3, index+1, 12, 0, 0, 0, time.UTC), Tags: strings.Fields(c.tags), Branches: strings.Fields(c.branch), DefaultBranch: "main",
		}
		if c.parentIndex >= 0 {
			revision.Parents = []string{formatCommit(c.parentIndex)}
		}
		revisions = append(revisions, revision)
	}
	testutil.Must(ingest.New(site.store).Store(t.Context(), site.system, revisions...))(t)
}

func TestDashboard(t *testing.T) {
	for _, kind := range storeKinds {
		t.Run(kind, func(t *testing.T) {
			site := startSite(t, kind, web.Options{})
			storeReleaseHistory(t, site)
			t.Run("releases are paired by version and ancestry", func(t *testing.T) { checkReleasePairs(openTab(t, site.origin), site) })
			t.Run("a tip that does not compile has a warning", func(t *testing.T) { checkTipWarning(openTab(t, site.origin), site) })
		})
	}
}

func checkReleasePairs(t *tab, site testSite) {
	t.navigateTo(site.home)
	testutil.RequireEqual(t.tb, "pairs", []string{"v2.0.0 v2.0.1", "v1.0.0 v2.0.0", "v1.0.0 v1.0.1", "v1.0.0", "v2.0.1 staging"},
		t.getTexts(panelSelector("Releases")+".row > .inline"))
	t.click("a", "Release notes of v2.0.1")
	checkReleaseNotesParity(t, site, "--from v2.0.0 --to v2.0.1")
	t.navigateTo(site.home + "/revisions")
	t.waitForElement(panelSelector("Comparison"), "From v1.0.0 To v2.0.")
}

func checkTipWarning(t *tab, site testSite) {
	for _, path := range []string{"/pending", "/release-notes", ""} {
		t.navigateTo(site.home + path)
		t.waitForElement(".tip-warning", "does not compile", "Leave a bracket open")
	}
	t.waitForElement(".tiles a", "Last revision with a model", "Add the large size")
	t.checkAccessibility()
	t.click(".tip-warning a", "See the errors")
	t.waitForElement(".code-block", "system.yaml:")

	t.navigateTo(site.home + "?branch=heads/hotfix")
	t.waitForElement(".tiles a", "Latest revision", "Add the tiny size")
	if evaluateScript[bool](t, `document.querySelector(".tip-warning") !== null`) {
		t.tb.Error("the branch hotfix compiles, yet has a warning")
	}
}
