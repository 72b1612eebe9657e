package query_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"ripple/internal/dev/testutil"
	"ripple/query"
)

// loadEditedDiff compares the example's after revision with a copy that has each old text of replacements replaced by the new one.
func loadEditedDiff(t *testing.T, replacements ...string) *query.Diff {
	t.Helper()
	before, after := filepath.Join("..", "examples", "revision-pair", "after"), t.TempDir()
	testutil.RequireNoError(t, os.CopyFS(after, os.DirFS(before)))
	for _, path := range testutil.Must(filepath.Glob(filepath.Join(after, "bookings", "*.yaml")))(t) {
		testutil.RequireNoError(t, os.WriteFile(path, []byte(strings.NewReplacer(replacements...).Replace(testutil.ReadText(t, path))), 0o600))
	}
	return testutil.Must(testutil.Must(query.LoadPair(t.Context(), query.PairRequest{From: before, To: after}))(t).Diff(query.RulesStrict))(t)
}

// buildStepsSuite returns a suite of spec whose scenarios have the given steps, by id. "~" abbreviates the domain.
func buildStepsSuite(t *testing.T, spec *query.Spec, steps map[string]string) *query.Suite {
	t.Helper()
	var inventory bytes.Buffer
	testutil.RequireNoError(t, testutil.Must(spec.Scenarios())(t).Write(&inventory))
	var scenarios []string
	for id, list := range steps {
		scenarios = append(scenarios, fmt.Sprintf(`%q:{"source":[],"steps":[%s]}`, id, strings.ReplaceAll(list, "~", "studio.bookings.")))
	}
	provenance := strings.Replace(gjson.Get(inventory.String(), "provenance").Raw, query.ScenariosFormat, "ess-conformance/4", 1)
	return testutil.Must(query.ReadSuite("suite.json", fmt.Appendf(nil, `{"provenance":%s,"scenarios":{%s}}`, provenance, strings.Join(scenarios, ","))))(t)
}

// formatExecution returns the two steps in which actor executes command and expects outcome.
func formatExecution(actor, command, outcome string) string {
	return fmt.Sprintf(`{"step":"execute_command","command":"~%s","actor":"~%s"},{"step":"expect_outcome","outcome":{"command":"~%[1]s","outcome":%[3]q}}`, command, actor, outcome)
}

func requireTexts(t *testing.T, output string, expected ...string) {
	t.Helper()
	for _, text := range expected {
		if !strings.Contains(output, text) {
			t.Errorf("expected %q in:\n%s", text, output)
		}
	}
}

func TestImpactWrite_PathsEndInExercisingStep(t *testing.T) {
	diff := loadEditedDiff(t, "hours >= 2", "hours >= 3", "      - studio.bookings.CancelBooking\n", "",
		"      - studio.bookings.RequestRoom\n", "      - studio.bookings.RequestRoom\n      - studio.bookings.CancelBooking\n", "state == Confirmed", "state == Requested")
	confirm := formatExecution("Receptionist", "ConfirmBooking", "confirmed")
	suite := buildStepsSuite(t, diff.Pair.Before, map[string]string{
		"guard":      confirm + "," + formatExecution("Musician", "RequestRoom", "requested"),
		"unasserted": `{"step":"execute_command","command":"~RequestRoom"}`,
		"grant":      confirm + "," + formatExecution("Receptionist", "CancelBooking", "cancelled"),
		"view":       confirm + `,{"step":"query_view","view":"~Schedule"}`,
		"unselected": confirm,
		"unknown":    `{"step":"future_kind"}`,
	})
	impact := testutil.Must(diff.Impact(t.Context(), query.ImpactOptions{Suite: suite}))(t)
	for _, format := range []query.Format{query.FormatText, query.FormatMarkdown, query.FormatJSON} {
		requireTexts(t, renderImpact(t, impact, format), "step 3 executes RequestRoom and takes `requested`", "step 1 executes RequestRoom and can take `requested`",
			"step 3 executes CancelBooking, and step 1 calls as Receptionist", "step 3 queries Schedule")
	}
	requireTexts(t, renderImpact(t, impact, query.FormatText), "RequestRoom/requested is affected by the change to command")
	requireTexts(t, strings.Join(impact.GetNotes(query.ImpactOutput{}), "\n"), `["future_kind"]`)
}

func TestImpactWrite_CountsESSSelection(t *testing.T) {
	diff := loadEditedDiff(t, "The room is not let", "No room is let")
	options := query.ImpactOptions{Scenarios: true}
	essDiff := testutil.Must(diff.Pair.Diff(query.RulesESS25))(t)
	expected := len(testutil.Must(essDiff.Impact(t.Context(), options))(t).Answer.Scenarios.Items)
	impact := testutil.Must(diff.Impact(t.Context(), options))(t)
	if actual := gjson.Get(renderImpact(t, impact, query.FormatJSON), "scenarios.ess_selected").Int(); expected == 0 || int(actual) != expected {
		t.Errorf("ess_selected is %d, expected %d, which must be positive", actual, expected)
	}
	requireTexts(t, renderImpact(t, impact, query.FormatMarkdown), fmt.Sprintf("**0 of 12 scenario(s) owed again** (derived from the model); ESS's rules would select %d", expected))
}

// A residual difference changes both events, and the summary changes Setup only in part.
func TestImpactWrite_ResidualOriginsAndPartialChange(t *testing.T) {
	const fields = "ed\n    fields:\n      - {name: booking_id, type: studio.bookings.BookingId"
	diff := loadEditedDiff(t, "BookingCancell"+fields, "BookingCancell"+fields+", code: b", "BookingConfirm"+fields, "BookingConfirm"+fields+", code: b",
		"    kind: struct\n", "    kind: struct\n    naming: {summary: What the room needs.}\n", ", Synthesizer]", "]")
	suite := buildStepsSuite(t, diff.Pair.Before, map[string]string{
		"confirm": formatExecution("Receptionist", "ConfirmBooking", "confirmed"), "view": `{"step":"query_view","view":"~Schedule"}`,
	})
	impact := testutil.Must(diff.Impact(t.Context(), query.ImpactOptions{Suite: suite}))(t)
	shorten := func(format query.Format) string {
		return strings.ReplaceAll(renderImpact(t, impact, format), "studio.bookings.", "")
	}
	requireTexts(t, shorten(query.FormatMarkdown), "unclassified-changed` → `BookingConfirmed` → `ConfirmBooking/confirmed` → step 1 executes",
		"variant-removed/Synthesizer` → `Setup` → `Schedule` → step 1 queries", "in `event BookingCancelled`, `event BookingConfirmed`")
	document := gjson.Parse(shorten(query.FormatJSON))
	requireTexts(t, document.Get("causes.#.origins|@ugly").Raw, `["event BookingCancelled","event BookingConfirmed"]`)
	requireTexts(t, document.Get("edges."+document.Get(`constructs.#(name=="Setup").exercised_via`).Raw+".dependency").Str, "type Instrument")
	diagram := shorten(query.FormatDot)
	findNodeID := func(name string) string {
		prefix, _, _ := strings.Cut(diagram, `\n`+name+`"`)
		return strings.Fields(prefix[strings.LastIndex(prefix, "\n")+1:])[0]
	}
	requireTexts(t, diagram, findNodeID("Instrument")+" -> "+findNodeID("Setup")+" ")
}

func TestImpactWrite_IDsOfAfterSuite(t *testing.T) {
	diff := loadEditedDiff(t, "hours >= 2", "hours >= 3")
	request, confirm := formatExecution("Musician", "RequestRoom", "requested"), formatExecution("Receptionist", "ConfirmBooking", "confirmed")
	const viewQuery = `{"step":"query_view","view":"~Schedule","limit":1}`
	before := buildStepsSuite(t, diff.Pair.Before, map[string]string{
		"selected": request, "removed": request, "exercises-after": confirm, "equal": confirm, "reordered": viewQuery, "other-value": viewQuery,
	})
	after := buildStepsSuite(t, diff.Pair.After, map[string]string{
		"selected": request, "added": confirm, "exercises-after": request, "equal": confirm,
		"reordered": `{"limit": 1, "view": "~Schedule", "step": "query_view"}`, "other-value": strings.Replace(viewQuery, "1", "2", 1),
	})
	impact := testutil.Must(diff.Impact(t.Context(), query.ImpactOptions{Suite: before, ToSuite: after}))(t)
	// A store keeps the admitted suite in the format that Write produces.
	var stored bytes.Buffer
	testutil.RequireNoError(t, impact.Answer.Suite.Write(&stored))
	for _, suite := range []*query.Suite{before, testutil.Must(query.ReadSuite("stored.json", stored.Bytes()))(t)} {
		impact = testutil.Must(diff.Impact(t.Context(), query.ImpactOptions{Suite: suite, ToSuite: after}))(t)
		actual := gjson.Get(renderImpact(t, impact, query.FormatIDs), "@ugly").Raw
		if difference := cmp.Diff(`["added","exercises-after","other-value","selected"]`, actual); difference != "" {
			t.Error(difference)
		}
	}
	if notes := impact.GetNotes(query.ImpactOutput{Format: query.FormatIDs}); !slices.Contains(notes, "1 owed scenario(s) are omitted, because --to-suite lacks them") {
		t.Errorf("notes are %q", notes)
	}
	var refusal *query.SuiteRefusal
	if _, err := diff.Impact(t.Context(), query.ImpactOptions{ToSuite: before}); !errors.As(err, &refusal) {
		t.Errorf("a ToSuite of the before revision returned %v, expected a SuiteRefusal", err)
	}
}
