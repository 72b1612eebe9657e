package gate

import (
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
)

func newVariantRemovedDelta() *delta.Delta {
	change := delta.Change{
		Kind: delta.FindKind(model.KindType, "variant-removed"), Subject: "shop.Size", Member: "Small",
		Content: delta.Content{Before: []byte(`"Small"`)},
		Compatibility: delta.Compatibility{
			Verdicts: delta.Verdicts{Callers: delta.Breaking, History: delta.Unknown}, Uses: delta.Input | delta.Stored,
		},
	}
	revision := func(digit string) delta.Revision { return delta.Revision{Digest: strings.Repeat(digit, 64)} }
	return &delta.Delta{Before: revision("a"), After: revision("b"), Changes: []delta.Change{change}}
}

func TestEvaluate_ApprovalAfterEdit(t *testing.T) {
	written := testutil.Must(EncodeApprovals([]Approval{Approve(&newVariantRemovedDelta().Changes[0], "Never sold", "", Origin{Against: strings.Repeat("c", 40)})}))(t)
	approvals := testutil.Must(ReadApprovals("ok.json", written))(t)
	for name, test := range map[string]struct {
		edit     func(*delta.Change)
		expected InactiveReason
	}{
		"the same":         {func(*delta.Change) {}, ""},
		"a better verdict": {func(c *delta.Change) { c.Compatibility.History = delta.Compatible }, ""},
		"fewer uses":       {func(c *delta.Change) { c.Compatibility.Uses = delta.Input }, ""},
		"a worse verdict":  {func(c *delta.Change) { c.Compatibility.History = delta.Breaking }, Worse},
		"another dimension": {func(c *delta.Change) {
			c.Compatibility.Verdicts = delta.Verdicts{Readers: delta.Breaking}
		}, Worse},
		"an additional use": {func(c *delta.Change) { c.Compatibility.Uses |= delta.Output }, Worse},
		"another before":    {func(c *delta.Change) { c.Content.Before = []byte(`{"name":"Small","wire":"s"}`) }, Edited},
		"swapped content":   {func(c *delta.Change) { c.Content = delta.Content{After: c.Content.Before} }, Edited},
		"another payload":   {func(c *delta.Change) { c.After = []byte(`1`) }, Edited},
		"a new difference":  {func(c *delta.Change) { c.Differences = []delta.UnclassifiedDifference{{Subject: "shop"}} }, Edited},
		"another member":    {func(c *delta.Change) { c.Member = "Large" }, Unmatched},
	} {
		d := newVariantRemovedDelta()
		test.edit(&d.Changes[0])
		result := testutil.Must(Evaluate(d, Policy{Threshold: Threshold{FailOn: Breaking}, Approvals: approvals}))(t)
		var actual InactiveReason
		if len(result.InactiveApprovals) > 0 {
			actual = result.InactiveApprovals[0].Cause
		}
		if actual != test.expected || result.Passed() != (test.expected == "") {
			t.Errorf("%s: inactive reason %q, passed %v; expected inactive reason %q", name, actual, result.Passed(), test.expected)
		}
	}
}

func TestEvaluate_UnknownLevel(t *testing.T) {
	if _, err := Evaluate(newVariantRemovedDelta(), Policy{Threshold: Threshold{FailOn: "never"}}); err == nil {
		t.Error("Evaluate accepted the level \"never\"")
	}
}

func TestReadAcknowledgements_EncodingsAndErrors(t *testing.T) {
	expected := Acknowledge(newVariantRemovedDelta(), []string{"type/shop.Size/variant-removed/Small"})
	written := testutil.Must(expected.Encode())(t)
	clean := string(written)
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, saved := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), string(wide)} {
		if actual, err := ReadAcknowledgements("acks.json", []byte(saved)); err != nil || !cmp.Equal(actual, expected) {
			t.Errorf("%q: got %v, %v", saved, actual, err)
		}
	}
	for edit, reason := range map[[2]string]string{
		{`"format"`, `"formats"`}:                       "acks.json:2:3: unknown",
		{`"format": "` + expected.Format + `",`, ""}:    `acks.json:1:1: missing key "format"`,
		{`"aaaa`, `"AAAA`}:                              "acks.json:3:3: ",
		{`"aaaa`, `"`}:                                  "not a digest",
		{`"type/shop.Size/variant-removed/Small"`, "1"}: "acks.json:6:5: expected a string",
		{`Small"`, `Small",`}:                           "invalid JSON",
		{`"after"`, `"before"`}:                         "duplicate",
	} {
		_, err := ReadAcknowledgements("acks.json", []byte(strings.Replace(clean, edit[0], edit[1], 1)))
		if err == nil || !strings.HasPrefix(err.Error(), "acknowledgements: ") || !strings.Contains(err.Error(), reason) {
			t.Errorf("%q: got %v, expected %q", edit, err, reason)
		}
	}
}

func TestReadApprovals_InvalidFile(t *testing.T) {
	written := testutil.Must(EncodeApprovals([]Approval{Approve(&newVariantRemovedDelta().Changes[0], "Never sold", "", Origin{Against: strings.Repeat("c", 40)})}))(t)
	for edit, reason := range map[[2]string]string{
		{"approvals/2", "approvals/3"}:    `ok.json:2:3: the format is "ripple-approvals/3"`,
		{strings.Repeat("c", 40), "HEAD"}: `against is "HEAD", not a full commit ID`,
		{"Never sold", " "}:               "ok.json:4:5: an approval needs an id, a reason",
		{`"breaking"`, `"broken"`}:        "unknown verdict",
		{`"reason"`, `"reasons"`}:         "ok.json:6:7: unknown",
	} {
		_, err := ReadApprovals("ok.json", []byte(strings.Replace(string(written), edit[0], edit[1], 1)))
		if err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%q: got %v, expected %q", edit, err, reason)
		}
	}
}

func TestEvaluate_PolicyLevel(t *testing.T) {
	onlyHistory, onlyReaders := []delta.Dimension{delta.History}, []delta.Dimension{delta.Readers}
	for _, test := range []struct {
		level        string
		threshold    Threshold
		expected     Status
		warningCount int
	}{
		{"warning", Threshold{FailOn: BreakingOrUnknown}, Passes, 1},
		{"warning", Threshold{BreakingOrUnknown, onlyReaders}, Passes, 0},
		{"ignore", Threshold{BreakingOrUnknown, onlyHistory}, Passes, 0},
		{"error", Threshold{Breaking, onlyHistory}, Fails, 0},
		{"error", Threshold{Breaking, onlyReaders}, Passes, 0},
	} {
		d := newVariantRemovedDelta()
		d.Changes[0].Compatibility.Level = &delta.PolicyLevel{Name: test.level}
		result := testutil.Must(Evaluate(d, Policy{Threshold: test.threshold}))(t)
		if result.Decisions[0].Status != test.expected || len(result.ListWarnings()) != test.warningCount || len(result.PassedUnknown()) > 0 {
			t.Errorf("level %s under %v: status %s with %d warnings, expected %s with %d",
				test.level, test.threshold, result.Decisions[0].Status, len(result.ListWarnings()), test.expected, test.warningCount)
		}
	}
}
