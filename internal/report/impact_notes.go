package report

import (
	"fmt"

	"ripple/internal/ess/scenario"
	"ripple/internal/impact"
)

// ListToSuiteNotes returns the caveats of a result that has an after suite. isIDs adds those of the format ids.
func ListToSuiteNotes(result *impact.Result, isIDs bool) (notes []string) {
	if len(result.Suite.GetStepsDigests()) == 0 {
		notes = append(notes, "the before revision's steps are unknown, so they are not compared with those of --to-suite: pass its suite with --suite")
	}
	if refused := result.AfterSuite.Refused; len(refused) > 0 {
		notes = append(notes, "in --to-suite, "+scenario.DescribeRefused(refused))
	}
	if !isIDs {
		return notes
	}
	if result.Scenarios.Whole != nil {
		notes = append(notes, fmt.Sprintf("every scenario is owed: %v", result.Scenarios.Whole))
	}
	if count := len(result.Scenarios.Items) + len(result.NewScenarios) - len(result.ListRunnableIDs()); count > 0 {
		notes = append(notes, fmt.Sprintf("%d owed scenario(s) are omitted, because --to-suite lacks them", count))
	}
	if result.AfterSuite.Coverage == nil {
		notes = append(notes, "--to-suite declares no coverage, which `ess verify conform select` requires: synthesize it with --suite-format 5")
	}
	return notes
}

// ListCaveats returns the caveats that the format list, which prints only names, cannot express.
func ListCaveats(result *impact.Result, list string) (notes []string) {
	addNote := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	switch list {
	case ListScenarios:
		addNote(result.Suite == nil, "the scenarios are derived from the model")
		addNote(result.Scenarios.Whole != nil, "every scenario is owed: %v", result.Scenarios.Whole)
		addNote(len(result.NewScenarios) > 0, "the last %d scenario(s) are new or revised: only the after revision has them in this form", len(result.NewScenarios))
	case ListArtifacts:
		addNote(result.Artifacts.Whole != nil, "every artifact is owed: %v", result.Artifacts.Whole)
		addNote(len(result.Unfollowed) > 0, "%d committed file(s) that the inventory cannot follow are not listed", len(result.Unfollowed))
	case ListConstructs:
		addNote(result.Artifacts.Whole != nil, "everything is owed, reached or not: %v", result.Artifacts.Whole)
	}
	return notes
}
