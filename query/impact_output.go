package query

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"ripple/internal/ess/artifact"
	"ripple/internal/ess/scenario"
	"ripple/internal/report"
)

// The formats that only an impact result has.
const (
	FormatMermaid Format = "mermaid"
	FormatDot     Format = "dot"
	FormatList    Format = "list"
	// FormatIDs is the JSON array for `ess verify conform select --ids`. It requires ImpactOptions.ToSuite.
	FormatIDs Format = "ids"
)

// ImpactFormats lists the formats of Impact.Write.
func ImpactFormats() []Format {
	return report.ListFormats[Format](func(f report.Format) bool { return f.WriteImpact != nil })
}

// PathsFormats lists the formats of Paths.Write.
func PathsFormats() []Format {
	return report.ListFormats[Format](func(f report.Format) bool { return f.WriteTrace != nil })
}

// ImpactList selects the nodes that FormatList prints.
type ImpactList string

// The lists.
const (
	// ListScenarios is the owed scenarios, and after them the revised and the new ones.
	ListScenarios  ImpactList = report.ListScenarios
	ListArtifacts  ImpactList = report.ListArtifacts
	ListConstructs ImpactList = report.ListConstructs
)

// ImpactOutput is the options of Impact.Write. The zero value selects ESS's text report.
type ImpactOutput struct {
	// Format's FormatJSON is ess-impact/3, but ripple-impact/1 for a what-if and under the strict rules.
	Format Format
	// List defaults to ListScenarios.
	List ImpactList
}

// IsESS reports whether the format is text or json, whose default rule set is ESS's instead of RulesStrict.
func (o ImpactOutput) IsESS() bool { return report.FindFormat(string(o.Format)).IsESS }

// NeedsScenarios reports whether the output is in one of Ripple's own formats, which always cover
// scenarios. ESS's two formats cover them only on request.
func (o ImpactOutput) NeedsScenarios(rules Rules) bool {
	return report.FindFormat(string(o.Format)).Resolve(rules, false).NeedsScenarios(string(o.List))
}

// Write writes the result to w. ESS's formats stream every path in full. As in ESS, they return a
// *SuiteRefusal for a suite with an uncovered synthesis refusal.
func (i *Impact) Write(ctx context.Context, w io.Writer, output ImpactOutput) error {
	format := report.FindFormat(string(output.Format)).Resolve(i.Delta.Rules, i.impact.IsWhatIf)
	if format.WriteImpact == nil {
		return newFormatError(output.Format, ImpactFormats())
	}
	r := report.Impact{Delta: i.Delta.delta, Result: i.impact.Result, Locator: i.locator, WhatIf: i.impact.IsWhatIf, List: string(output.List), Dependents: i.Dependents}
	if !i.impact.HasScenarios && (r.WhatIf || format.NeedsScenarios(r.List)) {
		return fmt.Errorf("the format %s covers scenarios: set ImpactOptions.Scenarios or ImpactOptions.Suite", format.Name)
	}
	if err := r.LoadDetails(ctx, i.impact, format); err != nil {
		return err
	}
	return format.WriteImpact(&r, contextWriter{ctx, w})
}

// contextWriter fails each write once ctx is done, which ends a long report.
type contextWriter struct {
	ctx context.Context
	w   io.Writer
}

func (c contextWriter) Write(data []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.w.Write(data)
}

// GetNotes returns the caveats of the output: faulty scenario files, uninterpreted steps, the limits of ToSuite,
// the absent generated kinds, unresolved links, the dependent systems that the format omits,
// and for Ripple's own formats the suite's synthesis refusals and ListNotes. A note may have several lines.
func (i *Impact) GetNotes(output ImpactOutput) []string {
	var notes []string
	if output.Format == FormatList {
		notes = i.ListNotes(cmp.Or(output.List, ListScenarios))
	}
	if format := report.FindFormat(string(output.Format)); format.IsList || format.IsESS && !i.impact.IsWhatIf && i.Delta.Rules != RulesStrict {
		notes = append(notes, ListDependentNotes(i.Dependents.DependentSummary)...)
	} else {
		notes = append(notes, i.Dependents.Warnings...)
	}
	notes = append(notes, i.scenarioNotes...)
	if note := i.impact.FormatStepsNote(); note != "" {
		notes = append(notes, note)
	}
	if i.impact.AfterSuite != nil {
		notes = append(notes, report.ListToSuiteNotes(i.impact.Result, output.Format == FormatIDs)...)
	}
	if kinds := i.Answer.AbsentKinds; len(kinds) > 0 {
		notes = append(notes, artifact.DescribeAbsentKinds(kinds))
	}
	if refused := i.impact.GetRefusedScenarios(); len(refused) > 0 && (i.impact.IsWhatIf || output.NeedsScenarios(i.Delta.Rules)) {
		notes = append(notes, scenario.DescribeRefused(refused))
	}
	return notes
}

// ListNotes returns the caveats that FormatList, which prints only names, cannot express.
func (i *Impact) ListNotes(list ImpactList) []string {
	return report.ListCaveats(i.impact.Result, string(list))
}
