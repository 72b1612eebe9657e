package comparison_test

import (
	"context"
	"errors"
	"testing"

	"ripple/internal/comparison"
	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/impact"
	"ripple/internal/source"
)

func TestScenarioFiles_Prefetch(t *testing.T) {
	specification := source.NewFile("system.yaml", []byte("format: ess/1\nsystem: s\nversion: v1\ndomain: s.d\ntypes: [{name: s.d.Id, kind: newtype, of: Uuid}]\n"))
	revision := comparison.Revision{Model: testutil.Must(compile.New().Compile([]source.File{specification}))(t)}
	newLoader := func(summary string) comparison.Loader[source.Scenarios] {
		text := "type: ess-scenario/7\ndomain: s.d\nscenario: one\nsummary: " + summary
		return comparison.NewLoader(source.Scenarios{Files: []source.File{source.NewFile("one.yaml", []byte(text))}})
	}
	computeImpact := func(loadAfter comparison.Loader[source.Scenarios]) (*comparison.Impact, error) {
		files := comparison.NewScenarioFiles(newLoader("Before."), loadAfter)
		files.Prefetch(t.Context())
		return comparison.New(comparison.Input{Before: revision, After: revision, ScenarioFiles: files}).Impact(t.Context(), delta.Strict)
	}

	listed := testutil.Must(computeImpact(newLoader("After.")))(t).NewScenarios
	if len(listed) != 1 || listed[0].Node.Name() != "s.d/authored/one" || listed[0].Label != impact.Edited {
		t.Errorf("listed %v, expected only s.d/authored/one as edited", listed)
	}
	errUnreadable := errors.New("unreadable")
	if _, err := computeImpact(func(context.Context) (source.Scenarios, error) { return source.Scenarios{}, errUnreadable }); !errors.Is(err, errUnreadable) {
		t.Errorf("the error is %v, expected that of the loader", err)
	}
}
