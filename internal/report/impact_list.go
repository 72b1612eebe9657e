package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"ripple/internal/base/diag"
	"ripple/internal/impact"
)

// The values of Impact.List.
const (
	ListScenarios  = "scenarios"
	ListArtifacts  = "artifacts"
	ListConstructs = "constructs"
)

// writeList writes the name of each item of r.List, one per line, in rank order.
func (r *Impact) writeList(w io.Writer) error {
	var items impact.Items
	switch cmp.Or(r.List, ListScenarios) {
	case ListScenarios:
		items = slices.Concat(r.Result.Scenarios.Items, r.Result.NewScenarios)
	case ListArtifacts:
		items = r.Result.Artifacts.Items
	case ListConstructs:
		items = r.Result.Constructs
	default:
		return fmt.Errorf("unknown list %q: use %s, %s or %s", r.List, ListScenarios, ListArtifacts, ListConstructs)
	}
	out := newBufferedWriter(w)
	for _, item := range items.Ranked() {
		writeStrings(out, diag.SanitizeLine(formatShortName(item.Node)), "\n")
	}
	return out.Flush()
}

// writeIDs writes the ids of the after suite's owed, revised and new scenarios as a sorted JSON array.
func (r *Impact) writeIDs(w io.Writer) error {
	if r.Result.AfterSuite == nil {
		return errors.New("the format ids requires a suite of the after revision: set ImpactOptions.ToSuite")
	}
	return writeIndentedJSON(w, r.Result.ListRunnableIDs())
}
