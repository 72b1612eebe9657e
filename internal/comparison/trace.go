package comparison

import (
	"context"
	"errors"

	"ripple/internal/graph"
	"ripple/internal/impact"
)

// ResolveNodes returns the graph and the ID in it of each name: a kind and name ("type a.b.Money"),
// a name, or the last segments of a construct's name. The error wraps ErrNotFound for an unknown
// name, and ErrInvalidArgument for an ambiguous name or an empty list.
func (c *Comparison) ResolveNodes(ctx context.Context, names ...string) (impact.Graph, []graph.ID, error) {
	if len(names) == 0 {
		return impact.Graph{}, nil, newError(ErrInvalidArgument, "at least 1 construct name is required, got 0")
	}
	g, err := c.Graph(ctx)
	if err != nil {
		return g, nil, err
	}
	ids := make([]graph.ID, len(names))
	for i, name := range names {
		ids[i], err = g.Resolve(name)
		if _, ambiguous := errors.AsType[impact.AmbiguousError](err); ambiguous {
			return g, nil, newError(ErrInvalidArgument, "%v", err)
		} else if err != nil {
			return g, nil, newError(ErrNotFound, "%v", err)
		}
	}
	return g, ids, nil
}

// Dependencies is the result of FindDependencies.
type Dependencies struct {
	Index  *graph.Index
	Starts []graph.ID
	// Items are nearest first.
	Items []impact.Dependency
}

// FindDependencies returns the transitive dependencies of the named constructs, scenarios or artifacts.
func (c *Comparison) FindDependencies(ctx context.Context, names ...string) (Dependencies, error) {
	g, ids, err := c.ResolveNodes(ctx, names...)
	if err != nil {
		return Dependencies{}, err
	}
	items, err := g.FindDependencies(ctx, ids)
	return Dependencies{Index: g.Index, Starts: ids, Items: items}, err
}

// Path is the result of FindPath.
type Path struct {
	Index *graph.Index
	// Ends are the dependency and the dependent. Without a path they are the source and the target.
	Ends  [2]graph.ID
	Links impact.Path
	Found bool
	// Reversed is set if the path leads from the target to the source.
	Reversed bool
}

// FindPath returns a shortest path by which a change to source reaches target, or else one in the
// opposite direction.
func (c *Comparison) FindPath(ctx context.Context, source, target string) (Path, error) {
	g, ids, err := c.ResolveNodes(ctx, source, target)
	if err != nil {
		return Path{}, err
	}
	ends, links, found, err := g.FindPathEitherDirection(ctx, ids[0], ids[1])
	return Path{Index: g.Index, Ends: ends, Links: links, Found: found, Reversed: ends[0] != ids[0]}, err
}

// Cycles is the result of FindCycles.
type Cycles struct {
	Index *graph.Index
	// Items are in node order of their first members.
	Items []impact.Cycle
}

// FindCycles returns the strongly connected sets of constructs, each with one shortest cycle.
func (c *Comparison) FindCycles(ctx context.Context) (Cycles, error) {
	g, err := c.Graph(ctx)
	if err != nil {
		return Cycles{}, err
	}
	items, err := g.FindCycles(ctx)
	return Cycles{Index: g.Index, Items: items}, err
}
