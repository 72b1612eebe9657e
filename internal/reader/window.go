package reader

import (
	"context"
	"errors"
	"slices"
	"time"

	"ripple/internal/delta"
	"ripple/internal/history"
	"ripple/internal/store"
	"ripple/query/api"
)

// window is a resolved range of the chain that findWindowChain returns.
type window struct {
	snapshot *Snapshot
	bounds   revisionPair
	rules    delta.Rules
	// entries are newest first. They are cached, so callers must not modify them.
	entries []history.Entry
}

// windowKey identifies a window in one state of a system. A cursor can pin bounds to other
// revisions than those that request names.
type windowKey struct {
	replicaID string
	lsn       int64
	bounds    revisionPair
	request   api.Window
}

// loadWindow resolves request and loads the steps of its revisions.
func loadWindow(ctx context.Context, s *Snapshot, cursor Cursor, request api.Window) (w window, err error) {
	w.snapshot = s
	if w.rules, err = ParseRules(request.UnderRules); err != nil {
		return w, err
	}
	if w.bounds, err = s.newResolver(cursor).resolveBounds(request); err != nil {
		return w, err
	}
	w.entries, err = s.reader.windows.getOrCompute(ctx, windowKey{s.ReplicaID(), s.Head.LSN, w.bounds, request}, func() ([]history.Entry, error) {
		return w.loadChainEntries(ctx, request)
	})
	return w, err
}

// loadChainEntries returns the revisions that request selects, each compared with the preceding one of the chain that compiles.
func (w window) loadChainEntries(ctx context.Context, request api.Window) ([]history.Entry, error) {
	s := w.snapshot
	seqs, err := listWindowRevisions(s, w.bounds, request)
	if err != nil {
		return nil, err
	}
	bases := map[store.Seq]store.Seq{}
	var base store.Seq
	for _, seq := range slices.Backward(findWindowChain(s, w.bounds)) {
		if s.Revision(seq).HasModel() {
			bases[seq], base = base, seq
		}
	}
	return tryMap(ctx, seqs, func(seq store.Seq) (history.Entry, error) {
		return s.loadEntryBetween(ctx, revisionPair{bases[seq], seq}, w.rules)
	})
}

// findWindowChain returns bounds.to and a chain of its ancestors, newest first. The chain follows first parents,
// except that it enters the merged branch that leads to bounds.from. Otherwise the step of that merge would repeat
// the changes that bounds.from already has, and no step would owe the scenarios that the branch added.
func findWindowChain(s *Snapshot, bounds revisionPair) []store.Seq {
	chain := s.FirstParentChain(bounds.to)
	if bounds.from == 0 || slices.Contains(chain, bounds.from) {
		return chain
	}
	descendants := s.Descendants(bounds.from)
	if !descendants[bounds.to] {
		return chain
	}
	chain = nil
	for seq := bounds.to; seq != bounds.from; {
		parents := s.Parents(seq)
		chain = append(chain, seq)
		seq = parents[slices.IndexFunc(parents, func(parent store.Seq) bool { return parent == bounds.from || descendants[parent] })]
	}
	return append(chain, s.FirstParentChain(bounds.from)...)
}

// listWindowRevisions returns the revisions of findWindowChain that request selects, newest first.
func listWindowRevisions(s *Snapshot, bounds revisionPair, request api.Window) ([]store.Seq, error) {
	seqs, err := filterRevisions(s, findWindowChain(s, bounds), bounds.from, request)
	// Swapped bounds would otherwise look like a window in which nothing was owed.
	if len(seqs) == 0 && bounds.from != 0 && bounds.from != bounds.to && slices.Contains(s.FirstParentChain(bounds.from), bounds.to) {
		return nil, newBadRequestError("from (%s) is later than to (%s): swap from and to", s.revisions.getName(bounds.from), s.revisions.getName(bounds.to))
	}
	return seqs, err
}

// parseWindowLimits returns Since and Until of request, and validates Last.
func parseWindowLimits(request api.Window) (since, until time.Time, err error) {
	since, _, sinceErr := parsePeriod("since", request.Since)
	_, until, untilErr := parsePeriod("until", request.Until)
	if err = errors.Join(sinceErr, untilErr); err == nil && request.Last < 0 {
		err = newBadRequestError("last is %d: use a positive number of revisions", request.Last)
	}
	return since, until, err
}

// filterRevisions removes from and its ancestors from seqs, in place, and applies Since, Until and Last of request.
func filterRevisions(s *Snapshot, seqs []store.Seq, from store.Seq, request api.Window) ([]store.Seq, error) {
	since, until, err := parseWindowLimits(request)
	if err != nil {
		return nil, err
	}
	var excluded map[store.Seq]bool
	if from != 0 {
		excluded = history.Parents(s.Parents).Ancestors(from)
	}
	seqs = slices.DeleteFunc(seqs, func(seq store.Seq) bool {
		commitTime := s.Revision(seq).Time
		return excluded[seq] || commitTime.Before(since) || request.Until != "" && commitTime.After(until)
	})
	if request.Last > 0 {
		seqs = seqs[:min(request.Last, len(seqs))]
	}
	return seqs, nil
}

// withSuites returns a copy of w whose entries also owe the scenarios of attached suites, and the
// view that numbers them. A suite may be a subset, so the derived scenarios that it lacks remain.
func (w window) withSuites(ctx context.Context) (window, suiteView, error) {
	if !w.snapshot.HasAttachments() {
		return w, w.snapshot.withoutSuites(), nil
	}
	var seqs []store.Seq
	for _, entry := range w.entries {
		seqs = append(seqs, entry.Seq, entry.Base)
	}
	view, err := w.snapshot.withSuites(ctx, seqs...)
	if err != nil {
		return w, view, err
	}
	w.entries = slices.Clone(w.entries)
	for i, entry := range w.entries {
		if len(view.listOwableScenarios(entry.Base)) > 0 && ctx.Err() == nil {
			w.entries[i].StepResult = entry.WithOwedScenarios(view.findOwedScenarios(entry), view.listReplacingScenarios(entry))
		}
	}
	return w, view, ctx.Err()
}

// attributor finds the commit that introduced each change of a window. For a merge, that commit is
// on the merged branch. It memoizes its results for one request, and is not safe for concurrent use.
type attributor struct {
	window window
	// mergedRevisions and origins are keyed by merge revision. origins is parallel to the merge's changes.
	mergedRevisions map[store.Seq][]store.Seq
	origins         map[store.Seq][]history.Entry
}

func newAttributor(w window) *attributor {
	return &attributor{window: w, origins: map[store.Seq][]history.Entry{}}
}

// findOrigin returns the entry of the commit that introduced entry.Changes[changeIndex].
func (a *attributor) findOrigin(ctx context.Context, entry history.Entry, changeIndex int) (history.Entry, error) {
	s := a.window.snapshot
	if len(s.Lineage(entry.Seq).Parents) < 2 {
		return entry, nil
	}
	if a.mergedRevisions == nil {
		a.mergedRevisions = history.Parents(s.Parents).Merged(findWindowChain(s, a.window.bounds))
	}
	if a.origins[entry.Seq] == nil {
		merged, err := s.loadEntries(ctx, a.mergedRevisions[entry.Seq], a.window.rules)
		if err != nil {
			return entry, err
		}
		a.origins[entry.Seq] = history.AttributeChanges(entry, merged)
	}
	return a.origins[entry.Seq][changeIndex], nil
}
