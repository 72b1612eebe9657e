package demo

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json"

	"ripple/ingest"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/scenario"
)

// simulatedRun is a fictional run of every derived scenario of a tagged revision. The demo has no implementations.
type simulatedRun struct {
	tag, implementation string
	// statuses has the scenarios that did not pass, by id.
	statuses map[string]string
}

// simulatedRuns is keyed by system. atlas has none, which shows a system without reports.
var simulatedRuns = map[string]*simulatedRun{
	System: {"v2.0.0", "pedal-go 2.0.0", map[string]string{
		"pedal.billing.RefundCharge/grant/denied":        "failed",
		"pedal.billing.RefundCharge/outcome/wrong-state": "failed",
		"pedal.fleet.ScrapBike/outcome/scrapped":         "skipped",
	}},
	"ledger": {"v1.0.0", "ledger-go 1.0.0", nil},
}

// buildReport returns the report of the run on the specification in files.
func (r *simulatedRun) buildReport(ctx context.Context, files []ingest.File) (*ingest.Report, error) {
	compiled, err := compile.New().Compile(files)
	if err != nil {
		return nil, err
	}
	inventory, err := scenario.NewDeriver().Derive(ctx, compiled)
	if err != nil {
		return nil, err
	}
	outcomes, counts := map[string][]string{}, map[string]int{}
	for _, derived := range scenario.Flatten(inventory.Groups) {
		status := cmp.Or(r.statuses[derived.ID], scenario.Passed)
		outcomes[status] = append(outcomes[status], derived.ID)
		counts[status]++
		counts["total"]++
	}
	data, err := json.Marshal(map[string]any{
		"format": scenario.ReportFormat, "spec_digest": compiled.Digest().String(), "implementation": r.implementation,
		"outcomes": outcomes, "counts": counts,
	})
	if err != nil {
		return nil, err
	}
	return ingest.ReadReport(r.implementation, data)
}
