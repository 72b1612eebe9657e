package comparison

import (
	"context"

	"ripple/internal/delta"
	"ripple/internal/ess/locate"
	"ripple/internal/graph"
	"ripple/internal/impact"
)

// Locator finds nodes, edges and changes in the source files of two revisions. Its methods return
// nil if there is no location, as in compiled JSON or in a nil revision.
type Locator struct{ Before, After *locate.Revision }

// Location is a span in the source of one revision.
type Location struct {
	locate.Span
	// Revision is graph.Before or graph.After.
	Revision graph.Revisions
}

// LoadLocator reads the specification files of both revisions. They are parsed on demand.
func (c *Comparison) LoadLocator(ctx context.Context) (locator Locator, err error) {
	if locator.Before, err = c.input.Before.LoadSource.load(ctx); err == nil {
		locator.After, err = c.input.After.LoadSource.load(ctx)
	}
	return locator, err
}

// Find returns the first result of search in the given revisions. It tries the after revision first.
func (l Locator) Find(revisions graph.Revisions, search func(*locate.Revision) (locate.Span, bool)) *Location {
	if revisions&graph.After != 0 && l.After != nil {
		if span, found := search(l.After); found {
			return &Location{span, graph.After}
		}
	}
	if revisions&graph.Before != 0 && l.Before != nil {
		if span, found := search(l.Before); found {
			return &Location{span, graph.Before}
		}
	}
	return nil
}

// FindNode returns the declaration of a construct in the given revisions. Other nodes have no source.
func (l Locator) FindNode(node graph.Node, revisions graph.Revisions) *Location {
	if node.Class != graph.Construct {
		return nil
	}
	return l.Find(revisions, func(r *locate.Revision) (locate.Span, bool) { return r.FindDeclaration(node.Ref) })
}

// FindEdge returns the line on which dependent refers to dependency, the two ends of link.
// An edge from a scenario, an artifact or a set has no source.
func (l Locator) FindEdge(link graph.Link, dependent, dependency graph.Node) *Location {
	switch {
	case !graph.Slices.Has(link.Type) && link.Type != graph.Exercises:
		return nil
	case link.Type == graph.Contains:
		return l.FindNode(dependency, link.In)
	}
	return l.Find(link.In, func(r *locate.Revision) (locate.Span, bool) { return r.FindMention(dependent.Ref, dependency.Ref) })
}

// FindChange returns the changed line, preferring the before revision for a removal and the after revision otherwise.
func (l Locator) FindChange(change *delta.Change) *Location {
	search := func(r *locate.Revision) (locate.Span, bool) { return r.FindChange(change) }
	if change.Kind.IsRemoval() {
		if location := l.Find(graph.Before, search); location != nil {
			return location
		}
	}
	return l.Find(graph.Both, search)
}

// FindCause returns the changed line of cause, or in a what-if the declaration of its construct.
func (l Locator) FindCause(cause impact.Cause) *Location {
	if cause.Change == nil {
		return l.FindNode(graph.ConstructNode(cause.Origin), graph.Both)
	}
	return l.FindChange(cause.Change)
}
