package reader

import (
	"context"
	"errors"
	"slices"

	"ripple/internal/graph"
	"ripple/internal/impact"
	"ripple/internal/store"
	"ripple/query/api"
)

// resolveNode returns the node of any revision or suite that name identifies. A name without a kind,
// or a suffix of one, must match exactly one node of the preferred revision, or else of all revisions.
// The result is not an ID, because IDs of suite scenarios are valid only within one suiteView.
func resolveNode(ctx context.Context, s *Snapshot, name string, preferred store.Seq) (graph.Node, error) {
	view, err := s.withSuites(ctx, preferred)
	if err != nil {
		return graph.Node{}, err
	}
	node, err := resolveNodeInView(view, name, preferred)
	if !errors.Is(err, ErrNotFound) {
		return node, err
	}
	if view, err = s.withAllSuites(ctx); err != nil {
		return graph.Node{}, err
	}
	return resolveNodeInView(view, name, preferred)
}

// resolveNodeInView is resolveNode among the nodes of view.
func resolveNodeInView(view suiteView, name string, preferred store.Seq) (graph.Node, error) {
	index := view.getIndex()
	if node, err := graph.ParseNode(name); err == nil {
		if _, found := index.Lookup(node); found {
			return node, nil
		}
	}
	id, err := impact.Graph{Index: index, Presence: view.getPresence(preferred, preferred)}.Resolve(name)
	if err != nil {
		id, err = impact.Graph{Index: index, Presence: slices.Repeat(graph.Presence{graph.Both}, len(index.Nodes()))}.Resolve(name)
	}
	if _, ambiguous := errors.AsType[impact.AmbiguousError](err); ambiguous {
		return graph.Node{}, newBadRequestError("%v", err)
	} else if err != nil {
		return graph.Node{}, newNotFoundError("%v", err)
	}
	return index.Node(id), nil
}

// nodeVersion is a node in a revision that contains it.
type nodeVersion struct {
	// view includes the suite of revision seq, and numbers id.
	view suiteView
	node graph.Node
	id   graph.ID
	// requested differs from seq if the requested revision lacks the node.
	seq, requested store.Seq
}

// resolveNodeVersion returns the requested node in the requested revision, else in the nearest
// first-parent ancestor that contains it, else in the newest revision that does.
func resolveNodeVersion(ctx context.Context, s *Snapshot, cursor Cursor, request api.NodeRequest) (version nodeVersion, err error) {
	if version.requested, err = s.newResolver(cursor).resolveCompiled(request.Revision); err != nil {
		return version, err
	}
	if version.node, err = resolveNode(ctx, s, request.Node, version.requested); err != nil {
		return version, err
	}
	if version.seq, err = findRevisionWithNode(ctx, s, version.node, version.requested); err != nil {
		return version, err
	}
	if version.view, err = s.withSuites(ctx, version.seq); err == nil {
		version.id, _ = version.view.getIndex().Lookup(version.node)
	}
	return version, err
}

// findRevisionWithNode returns the revision that resolveNodeVersion describes.
func findRevisionWithNode(ctx context.Context, s *Snapshot, node graph.Node, requested store.Seq) (store.Seq, error) {
	view, err := s.withSuites(ctx, requested)
	if err != nil {
		return 0, err
	}
	if id, found := view.getIndex().Lookup(node); found && view.hasNode(requested, id) {
		return requested, nil
	}
	if node.Class == graph.Scenario {
		if view, err = s.withAllSuites(ctx); err != nil {
			return 0, err
		}
	}
	id, _ := view.getIndex().Lookup(node)
	for _, seq := range slices.Concat(s.FirstParentChain(requested), s.revisions.listNewestFirst(s.Head.Seq)) {
		if view.hasNode(seq, id) {
			return seq, nil
		}
	}
	return 0, newNotFoundError("no revision has %s", node)
}
