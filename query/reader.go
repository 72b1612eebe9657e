package query

import (
	"context"

	"ripple/internal/reader"
	"ripple/internal/store"
)

// Store is an open database, as ingest.Open returns it.
type Store = store.Store

// Reader runs queries over a store. Each result reflects one state of a system, which includes
// everything stored before the call. It never compiles, and is safe for concurrent use.
type Reader struct{ reader *reader.Reader }

// NewReader returns a Reader with empty caches. The caller closes s.
func NewReader(s Store) *Reader { return &Reader{reader.New(s)} }

// WithSystems returns a context in which a Reader treats every system but names as absent, and an
// ingest.Ingester adds revisions only to those systems. A nested call can only narrow the set.
func WithSystems(ctx context.Context, names []string) context.Context {
	return store.WithSystems(ctx, names)
}

// Explain returns the tokens that results use: rule sets, node kinds, relations, and change kinds with their rules.
func Explain() Legend { return reader.BuildLegend() }

// Ready returns an error unless the store responds.
func (r *Reader) Ready(ctx context.Context) error { return r.reader.CheckStore(ctx) }

// Preload loads the stored systems until they reach the memory limit, and makes Neo4j plan its traversals.
// It only makes the first queries faster, and may run concurrently with them.
func (r *Reader) Preload(ctx context.Context) error { return r.reader.Preload(ctx) }

// Version returns a value that changes whenever a result for system may change. An empty system
// selects all systems, which Impact and Dependents read.
func (r *Reader) Version(ctx context.Context, system string) (string, error) {
	return r.reader.GetVersion(ctx, system)
}

// WithHeadReuse returns a context for one request. The query that follows [Reader.Version] in it may
// read the state that Version saw, which saves a round trip to the store.
func WithHeadReuse(ctx context.Context) context.Context { return store.WithHeadReuse(ctx) }

// Systems lists the stored systems by name.
func (r *Reader) Systems(ctx context.Context, paging Paging) (Page[System], error) {
	return r.reader.ListSystems(ctx, paging)
}

// SystemNames lists the names of the stored systems without loading them.
func (r *Reader) SystemNames(ctx context.Context) ([]string, error) {
	return r.reader.ListSystemNames(ctx)
}

// System returns a system's revision count and its latest revision that compiles.
func (r *Reader) System(ctx context.Context, request InSystem) (System, error) {
	return reader.Run(ctx, r.reader, request.System, request, reader.GetSystem)
}

// Refs lists a system's labels, tags and branches, newest first.
func (r *Reader) Refs(ctx context.Context, request InSystem) (Page[RevisionName], error) {
	return reader.RunPaged(ctx, r.reader, request.System, Paging{Limit: NoLimit}, request, reader.ListRefs)
}

// Revisions lists the revisions of a window, or all revisions, each before its parents.
func (r *Reader) Revisions(ctx context.Context, request RevisionsRequest) (Page[Revision], error) {
	return reader.RunPaged(ctx, r.reader, request.System, request.Paging, request, reader.ListRevisions)
}

// Revision returns one revision, which need not compile.
func (r *Reader) Revision(ctx context.Context, request RevisionRequest) (Revision, error) {
	return reader.Run(ctx, r.reader, request.System, request, reader.GetRevision)
}

// Changes lists the changes between two revisions, worst verdict first and then in ESS's order.
func (r *Reader) Changes(ctx context.Context, request ChangesRequest) (Page[JudgedChange], error) {
	return reader.RunPaged(ctx, r.reader, request.System, request.Paging, request, reader.ListChanges)
}

// Change returns one change with the source of its declaration in both revisions.
func (r *Reader) Change(ctx context.Context, request ChangeRequest) (ChangeSource, error) {
	return reader.Run(ctx, r.reader, request.System, request, reader.GetChange)
}

// ChangeLog lists the changes of each revision of a window, newest first. A merged change is listed
// at its merge, attributed to the commit that introduced it.
func (r *Reader) ChangeLog(ctx context.Context, request ChangeLogRequest) (Page[LoggedChange], error) {
	return reader.RunPaged(ctx, r.reader, request.System, request.Paging, request, reader.ListChangeLog)
}

// Impact returns the totals of what the changes between two revisions, or hypothetical changes, reach.
func (r *Reader) Impact(ctx context.Context, request Cause) (ImpactSummary, error) {
	return reader.Run(ctx, r.reader, request.System, request, reader.SummarizeImpact)
}

// Owed lists the reached constructs and the owed scenarios and artifacts, by label and then by distance.
func (r *Reader) Owed(ctx context.Context, request OwedRequest) (Page[OwedItem], error) {
	return reader.RunPaged(ctx, r.reader, request.System, request.Paging, request, reader.ListOwed)
}

// Reasons lists why a node is reached or owed, nearest cause first, each with its path.
// The list is empty if the node is not reached.
func (r *Reader) Reasons(ctx context.Context, request ReasonsRequest) (Page[OwedReason], error) {
	return reader.RunPaged(ctx, r.reader, request.System, request.Paging, request, reader.ListReasons)
}

// ImpactPicture returns the graph view of an impact, from the changed constructs outward. Each column
// shows the nodes with the most dependents, and collapses the others.
func (r *Reader) ImpactPicture(ctx context.Context, request ImpactPictureRequest) (Picture, error) {
	return reader.Run(ctx, r.reader, request.System, request, reader.BuildImpactView)
}

// Range returns the net impact of a window, which compares its endpoints, and the cumulative impact,
// which is the union of its steps.
func (r *Reader) Range(ctx context.Context, request Window) (RangeSummary, error) {
	return reader.Run(ctx, r.reader, request.System, request, reader.SummarizeRange)
}

// Cumulative lists the nodes that any revision of a window reached or owed, most frequent first.
// A change that was later reverted counts.
func (r *Reader) Cumulative(ctx context.Context, request CumulativeRequest) (Page[CumulativeItem], error) {
	return reader.RunPaged(ctx, r.reader, request.System, request.Paging, request, reader.ListCumulativeImpact)
}

// Timeline lists each revision of a window that changed a node or reached it through a dependency,
// newest first. Merged changes are attributed as in ChangeLog.
func (r *Reader) Timeline(ctx context.Context, request TimelineRequest) (Page[TimelineEntry], error) {
	return reader.RunPaged(ctx, r.reader, request.System, request.Paging, request, reader.ListTimeline)
}

// HotSpots ranks the constructs that a window changed, or the scenarios or artifacts that it owed.
func (r *Reader) HotSpots(ctx context.Context, request HotSpotsRequest) (Page[HotSpot], error) {
	return reader.RunPaged(ctx, r.reader, request.System, request.Paging, request, reader.ListHotSpots)
}

// Coupling lists how often the changes of one component or domain reached another, most frequent first.
func (r *Reader) Coupling(ctx context.Context, request CouplingRequest) (Page[Coupling], error) {
	return reader.RunPaged(ctx, r.reader, request.System, request.Paging, request, reader.ListCouplings)
}

// CouplingRevisions lists the revisions that Coupling counts for the same request, newest first.
func (r *Reader) CouplingRevisions(ctx context.Context, request CouplingRequest) (Page[Revision], error) {
	return reader.RunPaged(ctx, r.reader, request.System, request.Paging, request, reader.ListCouplingRevisions)
}

// Trends lists the statistics of each revision of a window that compiles, oldest first.
func (r *Reader) Trends(ctx context.Context, request TrendsRequest) (Page[TrendPoint], error) {
	return reader.RunPaged(ctx, r.reader, request.System, Paging{Limit: NoLimit}, request, reader.ListTrends)
}

// Search lists the nodes of any revision whose ids contain the search terms, best match first.
func (r *Reader) Search(ctx context.Context, request SearchRequest) (Page[SearchHit], error) {
	return reader.RunPaged(ctx, r.reader, request.System, request.Paging, request, reader.SearchNodes)
}

// Node returns the details of a construct, scenario or artifact. For a removed node it describes the last version.
func (r *Reader) Node(ctx context.Context, request NodeRequest) (NodeDetail, error) {
	return reader.Run(ctx, r.reader, request.System, request, reader.GetNode)
}

// Links lists the edges to a node's direct dependencies, then those from its direct dependents.
func (r *Reader) Links(ctx context.Context, request LinksRequest) (Page[Hop], error) {
	return reader.RunPaged(ctx, r.reader, request.System, request.Paging, request, reader.ListLinks)
}

// Members lists the constructs of a domain, or of the domains that a component owns, by kind and name.
func (r *Reader) Members(ctx context.Context, request MembersRequest) (Page[Node], error) {
	return reader.RunPaged(ctx, r.reader, request.System, request.Paging, request, reader.ListMembers)
}

// Neighbourhood returns the graph view of the nodes within request.Depth hops of a node.
func (r *Reader) Neighbourhood(ctx context.Context, request NeighbourhoodRequest) (Picture, error) {
	return reader.Run(ctx, r.reader, request.System, request, reader.BuildNeighborhoodView)
}

// Overview returns the graph view of a revision's domains and components, with the number of
// dependencies between them. An expanded one is shown with its members.
func (r *Reader) Overview(ctx context.Context, request OverviewRequest) (Picture, error) {
	return reader.Run(ctx, r.reader, request.System, request, reader.BuildOverview)
}

// Trace returns a shortest dependency path between two nodes, in either direction.
func (r *Reader) Trace(ctx context.Context, request TraceRequest) (Trace, error) {
	return reader.Run(ctx, r.reader, request.System, request, reader.FindPath)
}

// Cycles lists the sets of constructs that all depend on one another, largest first.
func (r *Reader) Cycles(ctx context.Context, request CyclesRequest) (Page[DependencyCycle], error) {
	return reader.RunPaged(ctx, r.reader, request.System, request.Paging, request, reader.ListCycles)
}

// Cypher returns a statement that returns the rows of a view in Neo4j Browser, collapsed nodes included.
func (r *Reader) Cypher(ctx context.Context, request CypherRequest) (CypherView, error) {
	return reader.Run(ctx, r.reader, request.System, request, reader.BuildCypher)
}
