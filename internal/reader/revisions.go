package reader

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/store"
	"ripple/query/api"
)

// ListRefs returns the labels, tags and branches, newest first.
func ListRefs(ctx context.Context, s *Snapshot, cursor Cursor, _ api.InSystem) (api.Page[api.RevisionName], error) {
	return buildPage(ctx, cursor, s.listRefsNewestFirst(store.Label, store.Tag, store.Branch), func(ref store.Ref) api.RevisionName {
		return api.RevisionName{Name: ref.Name, Kind: string(ref.Kind), Revision: s.revisions.getRef(ref.Seq)}
	})
}

func (s *Snapshot) listRefsNewestFirst(kinds ...store.RefKind) []store.Ref {
	// If two revisions have the same time, the descendant is newer, whichever was stored first.
	ordinals := s.revisions.getOrdinals()
	refs := s.Refs(kinds...)
	slices.SortStableFunc(refs, func(a, b store.Ref) int {
		return cmp.Or(s.Revision(b.Seq).Time.Compare(s.Revision(a.Seq).Time), ordinals[b.Seq]-ordinals[a.Seq])
	})
	return refs
}

// ListRevisions returns the revisions of a window, or with request.All of every branch, each before its parents.
func ListRevisions(ctx context.Context, s *Snapshot, cursor Cursor, request api.RevisionsRequest) (page api.Page[api.Revision], err error) {
	rules, err := ParseRules(request.UnderRules)
	if err != nil {
		return page, err
	}
	resolver := s.newResolver(cursor)
	if request.All {
		resolver.pinned.to = cmp.Or(resolver.pinned.to, s.Head.Seq)
	}
	bounds, err := resolver.resolveBounds(request.Window)
	if err != nil {
		return page, err
	}
	var seqs []store.Seq
	if request.All {
		seqs, err = filterRevisions(s, s.revisions.listNewestFirst(bounds.to), bounds.from, request.Window)
	} else {
		seqs, err = listWindowRevisions(s, bounds, request.Window)
	}
	if err != nil {
		return page, err
	}
	return buildRevisionPage(ctx, s, cursor.pinRevisions(bounds), searchRevisions(s, seqs, request.Search), rules)
}

// searchRevisions returns the revision of seqs that search names, then the others whose text contains its terms.
func searchRevisions(s *Snapshot, seqs []store.Seq, search string) []store.Seq {
	terms := parseSearchTerms(search)
	if len(terms) == 0 {
		return seqs
	}
	var matches []store.Seq
	named, err := s.Resolve(strings.TrimSpace(search))
	for _, seq := range seqs {
		if err == nil && seq == named {
			matches = slices.Insert(matches, 0, seq)
		} else if terms.matchText(s.revisions.getSearchText(seq)) {
			matches = append(matches, seq)
		}
	}
	return matches
}

// GetRevision returns one revision, which need not compile.
func GetRevision(ctx context.Context, s *Snapshot, request api.RevisionRequest) (revision api.Revision, err error) {
	rules, err := ParseRules(request.UnderRules)
	if err != nil {
		return revision, err
	}
	seq, err := s.newResolver(Cursor{}).resolveName(0, request.Revision, s.Tip())
	if err != nil {
		return revision, err
	}
	view, err := s.withBaseSuites(ctx, seq)
	if err != nil {
		return revision, err
	}
	revision, err = describeRevision(ctx, view, seq, rules)
	if next := findNextCompiling(s, seq); next != 0 {
		revision.NextCompiling = new(s.revisions.getRef(next))
	}
	return revision, err
}

// findNextCompiling returns the nearest descendant of seq that has a model, preferring an ancestor of the tip.
// It returns 0 if there is none, or if seq has a model.
func findNextCompiling(s *Snapshot, seq store.Seq) (next store.Seq) {
	if s.Revision(seq).HasModel() {
		return 0
	}
	descendants := s.Descendants(seq)
	// Both lists are newest first, so the last match is the nearest.
	for _, candidate := range slices.Concat(s.revisions.listNewestFirst(s.Head.Seq), findWindowChain(s, revisionPair{seq, s.Tip()})) {
		if descendants[candidate] && s.Revision(candidate).HasModel() {
			next = candidate
		}
	}
	return next
}

// buildRevisionPage describes the revisions of seqs that cursor selects, and reads only their suites.
func buildRevisionPage(ctx context.Context, s *Snapshot, cursor Cursor, seqs []store.Seq, rules delta.Rules) (api.Page[api.Revision], error) {
	view, err := s.withBaseSuites(ctx, slicePage(cursor, seqs)...)
	if err != nil {
		return api.Page[api.Revision]{}, err
	}
	return tryBuildPage(ctx, cursor, seqs, func(seq store.Seq) (api.Revision, error) { return describeRevision(ctx, view, seq, rules) })
}

// describeRevision returns revision seq with the statistics of its step. view must include the suite of its base.
func describeRevision(ctx context.Context, view suiteView, seq store.Seq, rules delta.Rules) (api.Revision, error) {
	s := view.snapshot
	stored, log := s.Revision(seq), s.revisions
	revision := api.Revision{
		RevisionRef: log.getRef(seq), Commit: stored.Commit, Size: api.ModelSize(stored.Size), Parents: sliceutil.Map(s.Parents(seq), log.getID),
		Compiles: len(stored.Errors) == 0, Errors: stored.Errors, Limit: stored.Limit, Ordinal: log.getOrdinals()[seq],
		Labels: log.listRefNames(seq, store.Label), Tags: log.listRefNames(seq, store.Tag), Branches: log.listRefNames(seq, store.Branch),
	}
	if stored.HasModel() {
		revision.Digest = stored.Digest.String()
	}
	entry, err := s.loadEntry(ctx, seq, rules)
	if entry.StepResult != nil {
		revision.Base, revision.Step = log.getID(entry.Base), new(computeStepStatistics(view, entry))
	}
	return revision, err
}
