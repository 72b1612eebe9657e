package reader

import (
	"ripple/internal/delta"
	"ripple/internal/history"
	"ripple/query/api"
)

// The values of the inventory key, which names the source of the counted scenarios.
const (
	derivedInventory = "derived"
	suiteInventory   = "suite"
	bothInventories  = "both"
)

// addVerdicts adds the overall verdicts of changes to counts.
func addVerdicts(counts *api.VerdictCounts, changes []delta.Change) {
	added := (&delta.Delta{Changes: changes}).Count()
	counts.Total += len(changes)
	counts.Breaking += added.Breaking
	counts.Unknown += added.Unknown
	counts.Compatible += added.Compatible
}

// computeStatistics counts changes and the nodes of their effect.
func computeStatistics(changes []delta.Change, effect *history.Effect) api.StepFigures {
	statistics := api.StepFigures{
		Reached:   int(effect.Constructs.GetCardinality()),
		Scenarios: countOwed(effect.Scenarios, derivedInventory), Artifacts: countOwed(effect.Artifacts, ""),
	}
	addVerdicts(&statistics.Changes, changes)
	return statistics
}

// computeStepStatistics returns the same counts as the impact of entry's step: the scenarios are those
// of the base's suite if it has one, which view must include, and otherwise the derived ones.
func computeStepStatistics(view suiteView, entry history.Entry) api.StepFigures {
	statistics := computeStatistics(entry.Changes, entry.Effect)
	if view.snapshot.hasSuite(entry.Base) {
		statistics.Scenarios = countOwed(view.findOwedScenarios(entry), suiteInventory)
	}
	return statistics
}

func countOwed(owed history.Owed, inventory string) api.Share {
	return api.Share{
		Owed: int(owed.All.GetCardinality()), Total: owed.Total, Direct: int(owed.Direct.GetCardinality()), Whole: owed.Whole, Inventory: inventory,
	}
}
