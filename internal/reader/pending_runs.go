package reader

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/bits-and-blooms/bitset"

	"ripple/internal/ess/scenario"
	"ripple/internal/history"
	"ripple/internal/store"
)

// ancestry is a revision with its stored ancestors along every parent.
type ancestry struct {
	// newestFirst starts with the revision, and has each ancestor before its parents.
	newestFirst []store.Seq
	// parents and ancestors are indexed by Seq. A revision counts among its own ancestors.
	parents   [][]store.Seq
	ancestors []bitset.BitSet
}

func newAncestry(stored *store.Snapshot, seq store.Seq) ancestry {
	a := ancestry{
		newestFirst: history.Parents(stored.Parents).Descending(map[store.Seq]bool{}, seq),
		parents:     make([][]store.Seq, stored.Head.Seq+1), ancestors: make([]bitset.BitSet, stored.Head.Seq+1),
	}
	for _, revision := range slices.Backward(a.newestFirst) {
		a.parents[revision] = stored.Parents(revision)
		a.ancestors[revision].Set(uint(revision))
		for _, parent := range a.parents[revision] {
			a.ancestors[revision].InPlaceUnion(&a.ancestors[parent])
		}
	}
	return a
}

// hasAncestor reports whether ancestor is seq or one of its ancestors. seq must be in a.newestFirst.
func (a ancestry) hasAncestor(seq, ancestor store.Seq) bool {
	return a.ancestors[seq].Test(uint(ancestor))
}

// hasProperAncestor is hasAncestor for an ancestor other than seq.
func (a ancestry) hasProperAncestor(seq, ancestor store.Seq) bool {
	return seq != ancestor && a.hasAncestor(seq, ancestor)
}

// scenarioRun is the status of a scenario in a report of revision seq.
type scenarioRun struct {
	seq    store.Seq
	status string
	report *scenario.Report
}

// loadLastRuns returns, by scenario id, the runs of implementation that no run on the same revision or on
// a descendant supersedes, newest first. There are several if the scenario ran on both parents of a merge.
func loadLastRuns(ctx context.Context, s *Snapshot, ancestors ancestry, implementation string) (map[string][]*scenarioRun, error) {
	attachments, err := selectReports(s.Reports(), implementation)
	if err != nil {
		return nil, err
	}
	attachments = slices.DeleteFunc(attachments, func(a store.Attachment) bool { return !ancestors.hasAncestor(ancestors.newestFirst[0], a.Seq) })
	reports, err := s.ReadReports(ctx, attachments)
	if err != nil {
		return nil, err
	}
	reportsBySeq := map[store.Seq][]*scenario.Report{}
	for i, attachment := range attachments {
		reportsBySeq[attachment.Seq] = append(reportsBySeq[attachment.Seq], reports[i])
	}
	lastRuns := map[string][]*scenarioRun{}
	for _, seq := range ancestors.newestFirst {
		for _, report := range reportsBySeq[seq] {
			for id, status := range report.ListStatuses() {
				// After a migration the revision may have no model, and then no step shows what changed since.
				if status == scenario.Passed && !s.Revision(seq).HasModel() {
					continue
				}
				runs := lastRuns[id]
				switch index := slices.IndexFunc(runs, func(run *scenarioRun) bool { return ancestors.hasAncestor(run.seq, seq) }); {
				case index < 0:
					lastRuns[id] = append(runs, &scenarioRun{seq, status, report})
				case runs[index].seq == seq && !report.IsOlderThan(runs[index].report):
					runs[index] = &scenarioRun{seq, status, report}
				}
			}
		}
	}
	return lastRuns, nil
}

// selectReports returns a copy of the reports of implementation or, if none has exactly that identity, of all
// its versions. An empty implementation selects the only one.
func selectReports(reports []store.Attachment, implementation string) ([]store.Attachment, error) {
	identities := collectIdentities(reports)
	if implementation == "" && len(identities) > 1 {
		return nil, newBadRequestError("several implementations have reports: set implementation to one of %q, "+
			"or to a name without its version to accumulate the runs of all versions", slices.Sorted(maps.Keys(identities)))
	}
	return slices.DeleteFunc(slices.Clone(reports), func(report store.Attachment) bool {
		name := report.Implementation
		if !identities[implementation] {
			name = trimVersion(name)
		}
		return implementation != "" && name != implementation
	}), nil
}

// listImplementations returns the sorted arguments of selectReports that together select every report, each for all
// versions of an implementation where that is possible. Without reports, it returns the empty name.
func listImplementations(reports []store.Attachment) []string {
	identities, names := collectIdentities(reports), map[string]bool{}
	for identity := range identities {
		if name := trimVersion(identity); identities[name] {
			names[identity] = true
		} else {
			names[name] = true
		}
	}
	if len(names) == 0 {
		return []string{""}
	}
	return slices.Sorted(maps.Keys(names))
}

// collectIdentities returns the set of the implementations of reports, with their versions.
func collectIdentities(reports []store.Attachment) map[string]bool {
	identities := map[string]bool{}
	for _, report := range reports {
		identities[report.Implementation] = true
	}
	return identities
}

// trimVersion removes the last word of an identity that has several.
func trimVersion(identity string) string {
	if index := strings.LastIndexByte(identity, ' '); index > 0 {
		return identity[:index]
	}
	return identity
}
