package reader

import (
	"cmp"
	"context"
	"slices"

	"ripple/internal/changelog"
	"ripple/internal/comparison"
	"ripple/internal/delta"
	"ripple/internal/graph"
	"ripple/internal/history"
	"ripple/internal/impact"
	"ripple/query/api"
)

// resolvedDiff is two resolved revisions with their rule set and source files.
type resolvedDiff struct {
	pair       revisionPair
	rules      delta.Rules
	comparison *comparison.Comparison
	locator    sourceLocator
}

func resolveDiff(ctx context.Context, s *Snapshot, cursor Cursor, request api.Between) (d resolvedDiff, err error) {
	if d.rules, err = ParseRules(request.UnderRules); err != nil {
		return d, err
	}
	if d.pair, err = s.newResolver(cursor).resolvePair(request); err != nil {
		return d, err
	}
	if d.comparison, err = s.loadComparison(ctx, d.pair); err != nil {
		return d, err
	}
	d.locator, err = loadLocator(ctx, s, d.pair)
	return d, err
}

// locateChange is describeChange with the location of the changed line.
func (d resolvedDiff) locateChange(change *delta.Change) (api.JudgedChange, error) {
	result, err := describeChange(change, d.rules, func() (*delta.Delta, error) { return d.comparison.Diff(delta.Strict) })
	result.Place = d.locator.describeLocation(d.locator.FindChange(change))
	return result, err
}

// ListChanges returns the changes between two revisions, worst verdict first and then in ESS's order.
func ListChanges(ctx context.Context, s *Snapshot, cursor Cursor, request api.ChangesRequest) (page api.Page[api.JudgedChange], err error) {
	acceptChange, err := parseChangeFilter(request.Verdicts, request.Search)
	if err != nil {
		return page, err
	}
	d, err := resolveDiff(ctx, s, cursor, request.Between)
	if err != nil {
		return page, err
	}
	all, err := d.comparison.Diff(d.rules)
	if err != nil {
		return page, err
	}
	var changes []*delta.Change
	for i := range all.Changes {
		if acceptChange(&all.Changes[i]) {
			changes = append(changes, &all.Changes[i])
		}
	}
	slices.SortStableFunc(changes, func(a, b *delta.Change) int { return cmp.Compare(b.Compatibility.Overall(), a.Compatibility.Overall()) })
	return tryBuildPage(ctx, cursor.pinRevisions(d.pair), changes, d.locateChange)
}

// ListChangeLog returns the changes of each revision of a window, newest first. A merged change is
// listed at its merge, attributed to the commit that introduced it.
func ListChangeLog(ctx context.Context, s *Snapshot, cursor Cursor, request api.ChangeLogRequest) (page api.Page[api.LoggedChange], err error) {
	acceptChange, err := parseChangeFilter(request.Verdicts, request.Search)
	if err != nil {
		return page, err
	}
	w, err := loadWindow(ctx, s, cursor, request.Window)
	if err != nil {
		return page, err
	}
	attributor := newAttributor(w)
	return tryBuildPage(ctx, cursor.pinRevisions(w.bounds), findStepChanges(w, acceptChange), func(c stepChange) (api.LoggedChange, error) {
		return describeLoggedChange(ctx, attributor, c)
	})
}

// stepChange is entry.Changes[index].
type stepChange struct {
	entry history.Entry
	index int
}

// findStepChanges returns the changes of w that acceptChange accepts, newest first.
func findStepChanges(w window, acceptChange func(*delta.Change) bool) (changes []stepChange) {
	for _, entry := range history.FilterWithStep(w.entries) {
		for i := range entry.Changes {
			if acceptChange(&entry.Changes[i]) {
				changes = append(changes, stepChange{entry, i})
			}
		}
	}
	return changes
}

// describeLoggedChange converts c, which is in the window of attributor.
func describeLoggedChange(ctx context.Context, attributor *attributor, c stepChange) (api.LoggedChange, error) {
	origin, err := attributor.findOrigin(ctx, c.entry, c.index)
	if err != nil {
		return api.LoggedChange{}, err
	}
	return c.describe(ctx, attributor.window, origin)
}

// describe converts c, which is in w, and attributes it to the revision of origin.
func (c stepChange) describe(ctx context.Context, w window, origin history.Entry) (api.LoggedChange, error) {
	s := w.snapshot
	change, err := describeStepChange(ctx, w, c.entry, c.index)
	return api.LoggedChange{
		Revision: s.revisions.getRef(origin.Seq), Base: s.revisions.getID(origin.Base), Change: change, Reached: c.entry.Causes[c.index].Constructs,
	}, err
}

// describeStepChange is describeChange for entry.Changes[index], where entry is in w.
func describeStepChange(ctx context.Context, w window, entry history.Entry, index int) (api.JudgedChange, error) {
	return describeChange(&entry.Changes[index], w.rules, func() (*delta.Delta, error) {
		strict, err := w.snapshot.loadEntry(ctx, entry.Seq, delta.Strict)
		if err != nil {
			return nil, err
		}
		return &delta.Delta{Changes: strict.Changes}, nil
	})
}

// describeChange converts a change that rules classified. If a verdict is unknown, it adds the strict
// classification from loadStrict, which returns the delta of the same revisions under the strict rules.
func describeChange(change *delta.Change, rules delta.Rules, loadStrict func() (*delta.Delta, error)) (api.JudgedChange, error) {
	result := api.JudgedChange{
		ID: change.ID(), Category: change.Kind.Category.String(), Subject: change.Subject, Kind: change.Kind.Name, Member: change.Member,
		Relation: change.Relation().String(), Description: change.Description(), Judgement: changelog.DescribeCompatibility(change.Compatibility),
	}
	if cause := newCause(change); !cause.IsSystemWide() {
		result.Node = new(describeNode(graph.ConstructNode(cause.Origin)))
	}
	verdicts := change.Compatibility.Verdicts
	if rules == delta.Strict || !slices.Contains([]delta.Verdict{verdicts.Callers, verdicts.Readers, verdicts.History}, delta.Unknown) {
		return result, nil
	}
	strict, err := loadStrict()
	if err != nil {
		return result, err
	}
	if index, found := slices.BinarySearchFunc(strict.Changes, change, func(a delta.Change, b *delta.Change) int { return a.Compare(b) }); found {
		result.Strict = new(changelog.DescribeCompatibility(strict.Changes[index].Compatibility))
	}
	return result, nil
}

func newCause(change *delta.Change) *impact.Cause {
	return &impact.CausesOf([]delta.Change{*change})[0]
}
