package query_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"ripple/ingest"
	"ripple/internal/demo"
	"ripple/internal/dev/testutil"
	"ripple/internal/project"
	"ripple/query"
)

func openMirrorStore(t *testing.T) ingest.Store {
	t.Helper()
	store := testutil.Must(ingest.Open(t.Context(), ingest.StoreOptions{Location: filepath.Join(t.TempDir(), "ripple.db")}))(t)
	t.Cleanup(func() { testutil.RequireNoError(t, store.Close()) })
	return store
}

func formatMirrorFindings(page query.Page[query.MirrorFinding]) (lines []string) {
	for _, finding := range page.Items {
		line := finding.Copy.Type + " " + finding.Status
		if d := finding.Difference; d != nil {
			line += fmt.Sprintf(" %s %s %q %q in %s", d.Path, d.Property, d.Original, d.Copy, d.CopyType)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestMirrors_Demo(t *testing.T) {
	store := openMirrorStore(t)
	testutil.RequireNoError(t, demo.Load(t.Context(), store))
	reader := query.NewReader(store)
	all := []string{
		"atlas.map.Position resolved",
		`ledger.common.Money drifted tax field "Optional<pedal.common.Tax>" "" in ledger.common.Money`,
		`ledger.common.Money drifted currency.GBP variant "" "GBP" in ledger.common.Currency`,
	}
	for _, c := range []struct {
		system, owner string
		expected      []string
	}{
		{"", "", all}, {"pedal", "", all}, {"atlas", "", all[:1]},
		{"", "finance", all[1:]}, {"", "platform", all}, {"", "workshop", nil}, {"atlas", "finance", nil},
	} {
		request := query.MirrorsRequest{System: c.system}
		request.Owners = strings.Fields(c.owner)
		testutil.RequireEqual(t, c.system+"/"+c.owner, c.expected, formatMirrorFindings(testutil.Must(reader.Mirrors(t.Context(), request))(t)))
	}

	var request query.MirrorsRequest
	request.Limit = 2
	request.Cursor = testutil.Must(reader.Mirrors(t.Context(), request))(t).Next
	testutil.RequireEqual(t, "second page", all[2:], formatMirrorFindings(testutil.Must(reader.Mirrors(t.Context(), request))(t)))

	var text strings.Builder
	testutil.RequireNoError(t, query.WriteMirrorSuggestions(&text, testutil.Must(reader.MirrorSuggestions(t.Context(), query.MirrorsRequest{}))(t).Items))
	testutil.RequireEqual(t, "suggestions",
		"    # atlas\n    mirrors:\n      - {type: atlas.map.Address, system: pedal, of: pedal.common.Address}\n", text.String())

	restricted := query.WithSystems(t.Context(), []string{"atlas"})
	testutil.RequireEqual(t, "hidden original", []string{"atlas.map.Position missing-system"},
		formatMirrorFindings(testutil.Must(reader.Mirrors(restricted, query.MirrorsRequest{}))(t)))
	testutil.RequireEqual(t, "suggestions of a hidden system", 0, testutil.Must(reader.MirrorSuggestions(restricted, query.MirrorsRequest{}))(t).Total)
	if _, err := reader.Mirrors(restricted, query.MirrorsRequest{System: "pedal"}); !errors.Is(err, query.ErrNotFound) {
		t.Errorf("expected ErrNotFound for a hidden system, got %v", err)
	}
}

func TestMirrors_MissingReferencesAndSuggestedLines(t *testing.T) {
	store := openMirrorStore(t)
	reader := query.NewReader(store)
	const fields = "[{name: x, type: Integer}, {name: y, type: Integer}]"
	storeSystem := func(storedName, system, commit, fields, mirrors string) {
		t.Helper()
		revision := ingest.Revision{Commit: commit, EntryPath: "spec", Project: []byte("systems:\n  - path: spec\n" + mirrors), Files: []ingest.File{
			{Path: "system.yaml", Data: fmt.Appendf(nil, "{format: ess/23, system: %s, version: v1, domains: [%[1]s.d]}", system)},
			{Path: "d.yaml", Data: fmt.Appendf(nil, "{domain: %s.d, types: [{name: %[1]s.d.Point, kind: struct, fields: %s}]}", system, fields)},
		}}
		testutil.Must(ingest.New(store).Store(t.Context(), storedName, revision))(t)
	}
	const originalName = "a, b: #c" // requires quotes in YAML
	storeSystem(originalName, "a", "", fields, "")
	storeSystem("z", "z", "", fields, "")
	var suggested strings.Builder
	testutil.RequireNoError(t, query.WriteMirrorSuggestions(&suggested, testutil.Must(reader.MirrorSuggestions(t.Context(), query.MirrorsRequest{}))(t).Items))

	storeSystem("broken", "broken", "abcd", "[{name: x, type: Undeclared}]", "")
	mirrors := suggested.String()
	for _, m := range []project.Mirror{
		{Type: "z.d.Absent", System: originalName, Of: "a.d.Point"},
		{Type: "z.d.Point", System: originalName, Of: "a.d.Absent"},
		{Type: "z.d.Point", System: "null", Of: "a.d.Point"},
		{Type: "z.d.Point", System: "broken", Of: "broken.d.Point"},
	} {
		mirrors += "      " + m.FormatItem() + "\n"
	}
	storeSystem("z", "z", "", fields, mirrors)
	page := testutil.Must(reader.Mirrors(t.Context(), query.MirrorsRequest{}))(t)
	testutil.RequireEqual(t, "findings", []string{
		"z.d.Point resolved", "z.d.Absent missing-from", "z.d.Point missing-to", "z.d.Point missing-system", "z.d.Point unreadable-system",
	}, formatMirrorFindings(page))
	testutil.RequireEqual(t, "unreadable systems", 1, len(page.Unreadable))
	testutil.RequireEqual(t, "suggestions after the declaration", 0, testutil.Must(reader.MirrorSuggestions(t.Context(), query.MirrorsRequest{}))(t).Total)
}
