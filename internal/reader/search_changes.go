package reader

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/history"
	"ripple/internal/store"
	"ripple/query/api"
)

// changeMatch is a change that contains the search terms.
type changeMatch struct {
	stepChange
	// rank is the rankMatch of the changed member, or of removedMember.
	rank          int
	removedMember string
}

// SearchChanges returns the matching changes of every stored revision, best match first and then newest first.
func SearchChanges(ctx context.Context, o *Organization, request api.ChangeSearchRequest) (page api.Page[api.ChangeSearchHit], err error) {
	rules, err := ParseRules(request.UnderRules)
	if err != nil {
		return page, err
	}
	terms := parseSearchTerms(request.Text)
	return mergeSystemLists(ctx, o, request.OrganizationRequest, func(s *ownedSystem) (list systemList[api.ChangeSearchHit], err error) {
		w := window{snapshot: s.Snapshot, rules: rules}
		if w.entries, err = s.loadEntries(ctx, s.revisions.listNewestFirst(s.Head.Seq), rules); err != nil {
			return list, err
		}
		getOwners := func(m changeMatch) []string { return s.findChangeOwners(&m.entry.Changes[m.index]) }
		matches := slices.DeleteFunc(findChangeMatches(w, terms), func(m changeMatch) bool { return len(s.filter) > 0 && !s.isSelected(getOwners(m)) })
		slices.SortStableFunc(matches, func(a, b changeMatch) int { return cmp.Compare(a.rank, b.rank) })
		getKey := func(m changeMatch) sortKey {
			return sortKey{int64(m.rank), s.rankPreference(request.SystemPreference), -s.getWindowTime(m.entry)}
		}
		return newSystemList(matches, getKey, func(m changeMatch) (api.ChangeSearchHit, error) {
			logged, err := m.describe(ctx, w, m.entry)
			change := api.SystemChange{Ownership: s.describeOwnership(getOwners(m)), LoggedChange: logged}
			return api.ChangeSearchHit{SystemChange: change, RemovedMember: m.removedMember, Exact: m.rank == exactMatch}, err
		}), nil
	})
}

// findChangeMatches returns the changes of w that match terms, except those that a merge repeats from a revision that it merged.
func findChangeMatches(w window, terms searchTerms) (matches []changeMatch) {
	s := w.snapshot
	type changeKey struct {
		seq store.Seq
		id  string
	}
	getKey := func(m changeMatch) changeKey { return changeKey{m.entry.Seq, m.entry.Changes[m.index].ID()} }
	matchedKeys := map[changeKey]bool{}
	for _, c := range findStepChanges(w, func(*delta.Change) bool { return true }) {
		if m, isMatch := matchChange(s, c, terms); isMatch {
			matches, matchedKeys[getKey(m)] = append(matches, m), true
		}
	}
	mergedRevisions := map[store.Seq][]store.Seq{}
	return slices.DeleteFunc(matches, func(m changeMatch) bool {
		key := getKey(m)
		if _, isCached := mergedRevisions[key.seq]; !isCached && len(s.Parents(key.seq)) > 1 {
			mergedRevisions[key.seq] = nil
			maps.Copy(mergedRevisions, history.Parents(s.Parents).Merged(s.FirstParentChain(key.seq)))
		}
		return slices.ContainsFunc(mergedRevisions[key.seq], func(seq store.Seq) bool { return matchedKeys[changeKey{seq, key.id}] })
	})
}

// matchChange matches terms against the id of c and, if c removes a declaration, against the members that it had.
func matchChange(s *Snapshot, c stepChange, terms searchTerms) (best changeMatch, isMatch bool) {
	change := &c.entry.Changes[c.index]
	id := strings.ToLower(change.ID())
	best = changeMatch{stepChange: c, rank: matchRankCount}
	if terms.matchLowerCase(id) {
		best.rank = terms.rankMatch(graph.Construct, strings.ToLower(change.Member))
	}
	if change.Kind.Name == "removed" {
		for _, member := range listMemberNames(s.Declaration(c.entry.Base, model.Ref{Kind: change.Kind.Category, Name: change.Subject})) {
			name := strings.ToLower(member)
			if rank := terms.rankMatch(graph.Construct, name); rank < best.rank && terms.matchLowerCase(id+"/"+name) {
				best.rank, best.removedMember = rank, member
			}
		}
	}
	return best, best.rank < matchRankCount
}

// listMemberNames returns the names of the variants, fields and outcomes of decl, which may be nil.
func listMemberNames(decl *model.Decl) (names []string) {
	if decl == nil {
		return nil
	}
	var fields []model.Field
	switch value := decl.Value().(type) {
	case *model.Type:
		fields, names = value.Body.Fields, sliceutil.Map(value.Body.Variants.Enum, func(variant model.Variant) string { return variant.Name })
		for _, variant := range value.Body.Variants.Union {
			names = append(names, variant.Key)
		}
	case *model.Entity:
		fields = value.Fields
	case *model.Command:
		fields, names = value.Input, sliceutil.Map(value.Outcomes, func(outcome model.Outcome) string { return outcome.Name })
	case *model.Event:
		fields = value.Fields
	case *model.Error:
		fields = value.Fields
	case *model.View:
		fields = value.Fields
	}
	return append(names, sliceutil.Map(fields, func(field model.Field) string { return field.Name })...)
}
