package reader

import (
	"context"

	"ripple/internal/base/sliceutil"
	"ripple/internal/history"
	"ripple/internal/store"
	"ripple/query/api"
)

func toWindow(request api.CypherRequest) api.Window {
	return api.Window{InSystem: request.InSystem, From: request.From, To: request.To, Last: request.Last, UnderRules: request.UnderRules}
}

// buildTimelineQuery returns the statement for the entries of ListTimeline.
func buildTimelineQuery(ctx context.Context, s *Snapshot, request api.CypherRequest) (cypherQuery, error) {
	page, err := ListTimeline(ctx, s, Cursor{}, api.TimelineRequest{Window: toWindow(request), Node: request.Node, Only: request.Only})
	if err != nil {
		return cypherQuery{}, err
	}
	seqs := map[string]store.Seq{}
	for _, revision := range s.Revisions() {
		seqs[s.revisions.getID(revision.Seq)] = revision.Seq
	}
	entries := sliceutil.Map(page.Items, func(entry api.TimelineEntry) []any {
		return []any{seqs[entry.Revision.ID], entry.Event, sliceutil.Map(entry.Changes, func(change api.JudgedChange) string { return change.ID })}
	})
	rules, err := ParseRules(request.UnderRules)
	if err != nil {
		return cypherQuery{}, err
	}
	return newViewQuery("timeline", cypherParameters{"entries": entries, "rules": rules.String()})
}

// buildHotSpotsQuery returns the statement for the rows of ListHotSpots.
func buildHotSpotsQuery(ctx context.Context, s *Snapshot, request api.CypherRequest) (cypherQuery, error) {
	metric, err := parseMetric(request.By)
	if err != nil {
		return cypherQuery{}, err
	}
	w, err := loadWindow(ctx, s, Cursor{}, toWindow(request))
	if err != nil {
		return cypherQuery{}, err
	}
	if metric == "changes" || metric == "breaking" {
		revisions := sliceutil.Map(w.entries, func(entry history.Entry) store.Seq { return entry.Seq })
		return newViewQuery("hotspots", cypherParameters{"revisions": revisions, "rules": w.rules.String(), "by": metric})
	}
	ranked, view, err := rankHotSpots(ctx, w, metric)
	if err != nil {
		return cypherQuery{}, err
	}
	// The ID of a scenario that only a suite has matches no stored node.
	ranking := sliceutil.Map(ranked, func(statistics history.NodeStatistics) []any {
		node := view.describeNode(statistics.ID)
		return []any{node.Kind, node.Name, getScore(statistics, metric), statistics.ID}
	})
	return newViewQuery("ranking", cypherParameters{"ranking": ranking})
}
