package impact

import (
	"cmp"

	"ripple/internal/ess/affected"
	"ripple/internal/ess/model"
)

// Whole is the reason why everything is owed.
type Whole struct {
	Reason WholeReason
	// Change is the id of the change, for SystemChanged.
	Change string
	// Construct is the node that neither revision has, for Ungraphed.
	Construct model.Ref
}

// WholeReason is ESS's token for the kind of a Whole.
type WholeReason string

// The reasons.
const (
	SystemChanged WholeReason = "system-changed"
	Uncompared    WholeReason = "uncompared-family-changed"
	Ungraphed     WholeReason = "ungraphed-dependency"
)

// String returns the reason as a sentence.
func (w *Whole) String() string {
	switch w.Reason {
	case SystemChanged:
		return "`" + w.Change + "` changes the system as a whole, so no walk can narrow it"
	case Uncompared:
		return "the models differ in content that no typed comparison reads, so no walk can narrow it"
	default:
		return "a scenario depends on `" + w.Construct.String() + "`, which is in neither revision's graph"
	}
}

// FindWholeReasons returns why causes owe all scenarios and all artifacts, or nil. As in ESS, scenarios
// report the first system-wide change, and artifacts prefer a residual difference.
func FindWholeReasons(causes []Cause) (scenarios, artifacts *Whole) {
	for i := range causes {
		cause := &causes[i]
		if cause.extent == affected.ScopesOnly {
			continue
		}
		whole := &Whole{Reason: SystemChanged, Change: cause.ID}
		if cause.Change.IsUnclassified() || cause.Change.OwesWhole {
			whole = &Whole{Reason: Uncompared}
			artifacts = whole
		}
		if artifacts = cmp.Or(artifacts, whole); cause.extent == affected.Everything {
			scenarios = cmp.Or(scenarios, whole)
		}
	}
	return scenarios, artifacts
}

// ListWholeChangeIDs returns the ids of the changes that each make the result whole: for scenarios if any
// does, and otherwise for artifacts.
func (a *Result) ListWholeChangeIDs() []string {
	var scenarioIDs, artifactIDs []string
	for i := range a.Causes {
		if scenarios, artifacts := FindWholeReasons(a.Causes[i : i+1]); scenarios != nil {
			scenarioIDs = append(scenarioIDs, a.Causes[i].ID)
		} else if artifacts != nil {
			artifactIDs = append(artifactIDs, a.Causes[i].ID)
		}
	}
	if len(scenarioIDs) > 0 {
		return scenarioIDs
	}
	return artifactIDs
}
