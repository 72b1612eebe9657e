package report

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"ripple/internal/base/diag"
	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/gate"
)

func newFailingSection(t *testing.T, path, base string) Section {
	t.Helper()
	review := newExampleReview(t)
	review.Gate = testutil.Must(gate.Evaluate(review.Delta, gate.Policy{Threshold: gate.Threshold{FailOn: gate.BreakingOrUnknown}}))(t)
	return Section{System: "studio", Path: path, Base: base, Review: review}
}

// newExampleCheck returns a section of every kind. text is part of each name and message.
func newExampleCheck(t *testing.T, text string) *Check {
	t.Helper()
	diagnostics := diag.List{{File: text + "broken/a.yaml", Line: 7, Column: 3, Name: "unknown_type", Message: text + "no such type"}}
	return &Check{AllSystems: true, Sections: []Section{
		{System: text + "new", Path: text + "new/spec", Added: true},
		newFailingSection(t, text+"studio/spec", text+"the merge base abc123"),
		{Path: text + "old/spec", Deleted: true},
		{Path: "retired/spec", Deleted: true, Approval: text + "no clients remain"},
		{Path: "broken", CompileError: &CompileError{Name: text, Diagnostics: diagnostics, RepositoryDiagnostics: diagnostics}},
		{Path: "linked", Rejection: []string{text + "a link leaves the repository", text + "list its files"}},
	}}
}

func TestWriteCheck_EveryFormatHasEverySection(t *testing.T) {
	check := newExampleCheck(t, "")
	for _, name := range ListFormats[string](func(f Format) bool { return f.WriteDiff != nil }) {
		output := writeToString(t, FindFormat(name).WriteCheck, check)
		if name == "text" {
			output += writeToString(t, (*Check).WriteGateText, check)
		}
		for _, expected := range []string{
			"new/spec", "added", "variant-removed/Organ", "the merge base abc123", "old/spec", "deleted",
			"no clients remain", "broken/a.yaml", "no such type", "a link leaves the repository", "list its files",
		} {
			requireContains(t, name, output, expected)
		}
	}
	var suites junitSuites
	testutil.RequireNoError(t, xml.Unmarshal([]byte(writeToString(t, FindFormat("junit").WriteCheck, check)), &suites))
	testutil.RequireEqual(t, "failures", len(check.Sections[1].Review.Gate.FilterByStatus(gate.Fails))+3, suites.Suite.Failures)
}

func TestWriteCheck_UserTextIsInertInEveryFormat(t *testing.T) {
	check := newExampleCheck(t, "::error::a\r\n::error::INJECTED\x1b[2J\u009b##[error]")
	outputs := map[string]string{"gate": writeToString(t, (*Check).WriteGateText, check)}
	for _, name := range ListFormats[string](func(f Format) bool { return f.WriteCheck != nil }) {
		outputs[name] = writeToString(t, FindFormat(name).WriteCheck, check)
	}
	for name, output := range outputs {
		for line := range strings.SplitSeq(output, "\n") {
			if name == "github" && !strings.HasPrefix(line, "::error::") {
				line = strings.TrimPrefix(line, "::")
			}
			if diag.SanitizeLine(line) != line {
				t.Errorf("%s has the line %q", name, line)
			}
		}
	}
}

func TestGetResult_WorstSection(t *testing.T) {
	sections := newExampleCheck(t, "").Sections
	for i, expected := range []Result{Passed, Failed, Failed, Passed, Rejected, Rejected} {
		testutil.RequireEqual(t, sections[i].Path, expected, (&Check{Sections: []Section{sections[i], sections[0]}}).GetResult())
	}
}

func TestListFindings_OncePerSpecification(t *testing.T) {
	check := &Check{AllSystems: true, Sections: []Section{
		newFailingSection(t, "a", "the merge base"), newFailingSection(t, "a", "the result of merging"), newFailingSection(t, "b", "the merge base"),
	}}
	findings, fingerprints := check.listFindings(), map[string]bool{}
	for _, finding := range findings {
		fingerprints[finding.computeFingerprint()] = true
	}
	expected := 2 * len(check.Sections[0].Review.Delta.Changes)
	testutil.RequireEqual(t, "findings and fingerprints", []int{expected, expected}, []int{len(findings), len(fingerprints)})
}

func TestWriteCheckJSON_OneSpecificationKeepsTheDiffFormat(t *testing.T) {
	passing := newFailingSection(t, "spec", "the merge base")
	passing.Review.Gate.Decisions = nil
	check := &Check{Sections: []Section{passing, newFailingSection(t, "spec", "the result of merging")}}
	var document struct {
		Format      string
		Gate        struct{ Passed bool }
		Comparisons []struct{ Result string }
	}
	testutil.RequireNoError(t, json.Unmarshal([]byte(writeToString(t, (*Check).writeESSJSON, check)), &document, json.MatchCaseInsensitiveNames(true)))
	if document.Format != "ripple-diff/1" || document.Gate.Passed || len(document.Comparisons) != 2 || document.Comparisons[0].Result != "passed" {
		t.Errorf("got %+v", document)
	}
}

func TestWriteCheckMarkdown_SectionsShareTheSizeLimit(t *testing.T) {
	section := newFailingSection(t, "spec", "")
	section.Review.Gate.Decisions = slices.Repeat(section.Review.Gate.Decisions, 10)
	for _, count := range []int{13, 600} {
		summary := writeToString(t, (*Check).writeMarkdown, &Check{AllSystems: true, Sections: slices.Repeat([]Section{section}, count)})
		if shown := strings.Count(summary, "\n#### Failing\n"); len(summary) > 65_536 || count == 13 && shown != count || !strings.Contains(summary, "not shown") {
			t.Errorf("%d sections: %d bytes, %d sections with changes", count, len(summary), shown)
		}
	}
}

func TestWriteGateText_RequestsReviewBeforeNamingAck(t *testing.T) {
	section := newFailingSection(t, "spec", "")
	var single strings.Builder
	testutil.RequireNoError(t, WriteGateText(&single, section.Review.Gate, delta.Strict, nil, false))
	for _, text := range []string{single.String(), writeToString(t, (*Check).WriteGateText, &Check{Sections: []Section{section, section}})} {
		before, _, _ := strings.Cut(text, "ripple ack")
		requireContains(t, "the text before `ripple ack`", before, "review each failing change")
		testutil.RequireEqual(t, "mentions of `ripple ack`", 1, strings.Count(text, "ripple ack"))
	}
}
