package reader

import (
	"context"
	"slices"
	"strings"

	"ripple/internal/graph"
	"ripple/internal/store"
	"ripple/query/api"
)

// SearchNodes returns the nodes of any revision whose ids contain the search terms, best match first.
func SearchNodes(ctx context.Context, s *Snapshot, cursor Cursor, request api.SearchRequest) (page api.Page[api.SearchHit], err error) {
	acceptNode, err := parseKindFilter(request.Kinds)
	if err != nil {
		return page, err
	}
	search, err := newNodeSearch(ctx, s, cursor, request.Revision, request.Text)
	if err != nil {
		return page, err
	}
	return buildPage(ctx, cursor.pinRevisions(revisionPair{to: search.seq}), search.findMatches(acceptNode), search.describeHit)
}

// nodeSearch matches terms against the nodes of a system, and prefers those of revision seq.
type nodeSearch struct {
	view     suiteView
	catalog  *catalog
	seq      store.Seq
	presence graph.Presence
	terms    searchTerms
}

func newNodeSearch(ctx context.Context, s *Snapshot, cursor Cursor, revision, text string) (*nodeSearch, error) {
	seq, err := s.newResolver(cursor).resolveCompiled(revision)
	if err != nil {
		return nil, err
	}
	view, err := s.withSuites(ctx, seq)
	if err != nil {
		return nil, err
	}
	return &nodeSearch{view, view.getCatalog(), seq, view.getPresence(seq, seq), parseSearchTerms(text)}, nil
}

func (n *nodeSearch) describeHit(id graph.ID) api.SearchHit {
	return api.SearchHit{Node: n.view.describeNode(id), Present: n.view.hasNode(n.seq, id), Exact: n.rankName(id) == exactMatch}
}

// The ranks of a match between an id and the last search term, best first.
const (
	exactMatch = iota
	prefixMatch
	substringMatch
	otherMatch
	matchRankCount
)

// findMatches returns the matching nodes that acceptNode accepts, by rankNode and then in node order.
func (n *nodeSearch) findMatches(acceptNode func(graph.Node) bool) []graph.ID {
	var buckets [2 * matchRankCount][]graph.ID
	for _, id := range n.catalog.sortedIDs {
		if node := n.catalog.nodes[id]; node.Class != graph.Set && n.terms.matchLowerCase(n.catalog.searchTexts[id]) && acceptNode(node) {
			rank := n.rankNode(id)
			buckets[rank] = append(buckets[rank], id)
		}
	}
	return slices.Concat(buckets[:]...)
}

func (n *nodeSearch) rankName(id graph.ID) int {
	_, name, _ := strings.Cut(n.catalog.searchTexts[id], " ")
	return n.terms.rankMatch(n.catalog.nodes[id].Class, name)
}

// rankNode orders matches by rankName, and then by presence in revision n.seq.
func (n *nodeSearch) rankNode(id graph.ID) int {
	rank := 2 * n.rankName(id)
	if n.presence.Of(id) == 0 {
		rank++
	}
	return rank
}

// rankMatch compares the last term with name, which is in lower case, and for a construct with its last segment.
func (terms searchTerms) rankMatch(class graph.Class, name string) int {
	if len(terms) == 0 {
		return otherMatch
	}
	term := terms[len(terms)-1]
	lastSegment := name[strings.LastIndexAny(name, "./")+1:]
	switch {
	case name == term:
		return exactMatch
	case class != graph.Construct:
		return otherMatch
	case lastSegment == term || strings.HasSuffix(name, "."+term):
		return exactMatch
	case strings.HasPrefix(lastSegment, term):
		return prefixMatch
	case strings.Contains(lastSegment, term):
		return substringMatch
	}
	return otherMatch
}

// searchTerms is the q parameter in lower case, split at white space.
type searchTerms []string

func parseSearchTerms(search string) searchTerms { return strings.Fields(strings.ToLower(search)) }

// matchText reports whether text contains every term, ignoring case.
func (terms searchTerms) matchText(text string) bool {
	return terms.matchLowerCase(strings.ToLower(text))
}

// matchLowerCase is matchText for text that is already in lower case.
func (terms searchTerms) matchLowerCase(text string) bool {
	return !slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(text, term) })
}
