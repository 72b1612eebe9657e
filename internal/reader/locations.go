package reader

import (
	"context"

	"ripple/internal/base/sliceutil"
	"ripple/internal/comparison"
	"ripple/internal/delta"
	"ripple/internal/ess/locate"
	"ripple/internal/graph"
	"ripple/internal/store"
	"ripple/query/api"
)

// loadSource returns the specification files of revision seq, which are parsed on demand.
func (s *Snapshot) loadSource(ctx context.Context, seq store.Seq) (*locate.Revision, error) {
	return s.reader.sources.getOrCompute(ctx, revisionKey{s.ReplicaID(), seq}, func() (*locate.Revision, error) {
		files, err := s.ReadSpecificationFiles(ctx, seq)
		return s.reader.locator.ForFiles(files), err
	})
}

// sourceLocator converts the source locations of two revisions to the API's types.
type sourceLocator struct {
	comparison.Locator
	beforeID, afterID string
}

func loadLocator(ctx context.Context, s *Snapshot, pair revisionPair) (l sourceLocator, err error) {
	l.beforeID, l.afterID = s.revisions.getID(pair.from), s.revisions.getID(pair.to)
	if l.Before, err = s.loadSource(ctx, pair.from); err == nil {
		l.After, err = s.loadSource(ctx, pair.to)
	}
	return l, err
}

// describeLocation returns the file, first line and revision id of location, or nil if location is nil.
func (l sourceLocator) describeLocation(location *comparison.Location) *api.Place {
	switch {
	case location == nil:
		return nil
	case location.Revision == graph.Before:
		return &api.Place{File: location.File, Line: location.Line, Revision: l.beforeID, InBefore: l.beforeID != l.afterID}
	}
	return &api.Place{File: location.File, Line: location.Line, Revision: l.afterID}
}

// extractSnippet returns the source text at location, or nil if location is nil.
func (l sourceLocator) extractSnippet(location *comparison.Location) *api.Snippet {
	if location == nil {
		return nil
	}
	source := l.After
	if location.Revision == graph.Before {
		source = l.Before
	}
	return &api.Snippet{Place: *l.describeLocation(location), FirstLine: location.Line, Text: source.Excerpt(location.Span)}
}

// extractChangeSnippet returns the changed construct in revision, graph.Before or graph.After, with
// the changed line as its location. It returns nil if that revision lacks the declaration.
func (l sourceLocator) extractChangeSnippet(change *delta.Change, revision graph.Revisions) *api.Snippet {
	changedLine := l.Find(revision, func(source *locate.Revision) (locate.Span, bool) { return source.FindChange(change) })
	snippet := l.extractSnippet(l.FindNode(graph.ConstructNode(newCause(change).Origin), revision))
	if snippet != nil && changedLine != nil && changedLine.File == snippet.File {
		snippet.Line = changedLine.Line
	}
	return snippet
}

// locateHop is describeHop with the line on which the dependent refers to the dependency. A scenario,
// artifact or set has no source, so its hop is located at the dependency's declaration.
func (l sourceLocator) locateHop(link graph.Link, getNode func(graph.ID) graph.Node) api.Hop {
	hop := describeHop(link, getNode)
	if graph.Dependencies.Has(link.Type) || link.Type == graph.Exercises {
		hop.Place = l.describeLocation(l.FindEdge(link, getNode(link.From), getNode(link.To)))
	} else {
		hop.Place = l.describeLocation(l.FindNode(getNode(link.To), link.In))
	}
	return hop
}

// locateHops calls locateHop for each link of path.
func (l sourceLocator) locateHops(path []graph.Link, getNode func(graph.ID) graph.Node) []api.Hop {
	return sliceutil.Map(path, func(link graph.Link) api.Hop { return l.locateHop(link, getNode) })
}

// describeHop converts link without a source location. getNode resolves the link's IDs.
func describeHop(link graph.Link, getNode func(graph.ID) graph.Node) api.Hop {
	hop := api.Hop{
		Dependent: describeNode(getNode(link.From)), Dependency: describeNode(getNode(link.To)),
		Relation: link.Token(), Phrase: link.Phrase(), Mark: link.In.Status(),
	}
	hop.Sentence = hop.Dependent.ID + " " + hop.Phrase + " " + hop.Dependency.ID
	return hop
}
