package scenario_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/scenario"
	"ripple/internal/source"
)

// The parser reuses files between revisions, and the scenarios of one revision share an index of the model.
func TestResolveAuthored_CachedEqualsOneFileAtATime(t *testing.T) {
	m := compileText(authoredSpecification)
	bodies := rapid.SampledFrom([]string{
		"fixtures: {f: List<s.d.Box>}", "arrange: [{instance: r, entity: s.d.Row}]", "assert: [{view: s.d.Rows}]",
		"timeline: [{at: t, command: s.d.Pack, outcome: full}]", "timeline: [{at: t, command: s.d.Pack}]",
		"timeline: [{at: t, command: s.d.Send}]", "timeline: [{at: t, command: s.d.Log, events: [{event: s.d.Sent}]}]",
		"timeline: [{at: t, command: s.d.Make, no_events: [s.d.Sent]}]", "timeline: [{at: t, command: s.d.Issue, outcome: issued}]",
		"timeline: [{at: t, command: s.d.Undeclared}]", "unknown_key: 1",
	})
	testutil.CheckProperty(t, func(t *rapid.T) {
		var parser scenario.AuthoredParser
		for range 3 {
			var files []source.File
			var expected []*scenario.Scenario
			for i, body := range rapid.SliceOfN(bodies, 1, 6).Draw(t, "bodies") {
				text := fmt.Appendf(nil, "type: ess-scenario/7\ndomain: s.d\nscenario: case%d\nsummary: A summary.\n%s", i, body)
				files = append(files, source.NewFile(fmt.Sprint(i, ".yaml"), text))
				alone, _ := scenario.ResolveAuthored(m, new(scenario.AuthoredParser).Parse(files[i:]))
				expected = append(expected, alone.ExpandScenarios()...)
			}
			together, _ := scenario.ResolveAuthored(m, parser.Parse(files))
			if difference := cmp.Diff(expected, together.ExpandScenarios()); difference != "" {
				t.Fatal(difference)
			}
		}
	})
}
