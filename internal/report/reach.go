package report

import (
	"context"
	"sync"

	"ripple/internal/base/sliceutil"
	"ripple/internal/comparison"
	"ripple/internal/delta"
	"ripple/internal/impact"
)

// Reach is what one change reaches, nearest first.
type Reach struct {
	Constructs, Scenarios, Artifacts []string
	// Whole, if set, is the reason that the change owes every scenario and artifact.
	Whole string
	// ScenariosError, if set, is why Scenarios could not be computed.
	ScenariosError error
}

// NewReachFunc returns a function that lists what one change of full.Diff(rules) reaches. If the scenarios
// cannot be derived, it lists the rest and sets ScenariosError.
func NewReachFunc(ctx context.Context, full *comparison.Comparison, rules delta.Rules) func(*delta.Change) (Reach, error) {
	getComparison := sync.OnceValues(func() (*comparison.Comparison, error) {
		if _, err := full.Graph(ctx); err != nil {
			return full.WithoutScenarios(), err
		}
		return full, nil
	})
	return func(change *delta.Change) (Reach, error) {
		causes := full.FindCauses([]delta.Change{*change}, rules)
		if whole, _ := impact.FindWholeReasons(causes); whole != nil {
			return Reach{Whole: whole.String()}, nil
		}
		c, scenariosError := getComparison()
		result, err := c.ImpactOfChange(ctx, rules, change)
		if err != nil {
			return Reach{}, err
		}
		getName := func(item *impact.Item) string { return item.Node.Name() }
		reach := Reach{
			Scenarios: sliceutil.MapPointers(result.Scenarios.Items.Ranked(), getName), ScenariosError: scenariosError,
			Artifacts: sliceutil.MapPointers(result.Artifacts.Items.Ranked(), getName),
		}
		for _, item := range result.Constructs.Ranked() {
			if item.Distance > 0 || causes[0].IsSystemWide() {
				reach.Constructs = append(reach.Constructs, item.Node.Ref.String())
			}
		}
		return reach, nil
	}
}
