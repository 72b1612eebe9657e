package web

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"ripple/query"
)

func registerQueries(api huma.API, r *query.Reader) {
	var tag string
	systemRoute := func(path, summary string) route { return route{api, tag, "/systems/{system}" + path, summary} }

	tag = "Systems"
	registerQuery(route{api, tag, "/legend", "The kinds of node, edge and change, and the rule sets"},
		func(context.Context, struct{}) (query.Legend, error) { return query.Explain(), nil })
	registerList(route{api, tag, "/systems", "The stored systems"}, r.Systems)
	registerQuery(systemRoute("", "One system"), r.System)
	registerList(systemRoute("/revisions", "Revisions, newest first"), r.Revisions)
	registerQuery(systemRoute("/revision", "One revision"), r.Revision)
	registerList(systemRoute("/refs", "Branches, tags and labels"), r.Refs)
	registerList(systemRoute("/releases", "Tags and labels, each with the release that precedes it"), r.Releases)

	tag = "Across systems"
	organizationRoute := func(path, summary string) route { return route{api, tag, "/organization" + path, summary} }
	registerList(organizationRoute("/map", "The systems with their owners, dependencies and mirrors"), r.SystemMap)
	registerList(organizationRoute("/owners", "The owners with their systems"), r.Owners)
	registerList(organizationRoute("/changelog", "Each change of each system, newest first"), r.OrganizationChangeLog)
	registerList(organizationRoute("/search", "The nodes of every system by name"), r.OrganizationSearch)
	registerList(organizationRoute("/search/changes", "The changes of every branch of every system by name"), r.SearchChanges)
	registerList(organizationRoute("/hotspots", "The nodes of every system, ranked"), r.OrganizationHotSpots)
	registerList(organizationRoute("/trends", "Statistics for each revision of each system"), r.OrganizationTrends)
	registerList(organizationRoute("/pending", "The number of pending scenarios of each system and implementation"), r.PendingCounts)
	registerList(organizationRoute("/mirrors", "The differences between each mirrored type and its original"), r.Mirrors)
	registerList(organizationRoute("/mirrors/suggestions", "Undeclared mirrors between types of equal shape"), r.MirrorSuggestions)

	tag = "Two revisions"
	registerList(systemRoute("/changes", "The changes between two revisions"), r.Changes)
	registerQuery(systemRoute("/change", "One change, with its source in both revisions"), r.Change)
	registerQuery(systemRoute("/release-notes", "Release notes, and the advised next version"), r.ReleaseNotes)
	registerMarkdown(systemRoute("/release-notes", "Release notes as Markdown"), r.ReleaseNotes, query.WriteReleaseNotes)
	registerQuery(systemRoute("/impact", "Impact counts of a comparison or a what-if"), r.Impact)
	registerList(systemRoute("/impact/owed", "The nodes that a comparison or a what-if reaches, nearest first"), r.Owed)
	registerList(systemRoute("/impact/reasons", "The reasons why one node is reached"), r.Reasons)
	registerList(systemRoute("/impact/dependents", "The constructs and scenarios that an impact reaches in dependent systems"), r.Dependents)
	registerQuery(systemRoute("/impact/picture", "The graph view of an impact"), r.ImpactPicture)

	tag = "History"
	registerQuery(systemRoute("/range", "The net and the cumulative impact of a revision range"), r.Range)
	registerList(systemRoute("/range/owed", "The nodes that any revision of a range reached"), r.Cumulative)
	registerList(systemRoute("/changelog", "Each change of each revision"), r.ChangeLog)
	registerList(systemRoute("/node/timeline", "When a node changed, was reached or was owed"), r.Timeline)
	registerList(systemRoute("/hotspots", "Nodes ranked by changes, reach, breaking changes or times owed"), r.HotSpots)
	registerList(systemRoute("/coupling", "How often changes in one component or domain reach another"), r.Coupling)
	registerList(systemRoute("/coupling/revisions", "The revisions that one coupling pair counts"), r.CouplingRevisions)
	registerList(systemRoute("/trends", "Statistics for each revision"), r.Trends)

	tag = "One revision"
	registerList(systemRoute("/search", "Nodes by name"), r.Search)
	registerQuery(systemRoute("/overview", "The graph view of the domains and components"), r.Overview)
	registerQuery(systemRoute("/node", "One construct, scenario or artifact"), r.Node)
	registerList(systemRoute("/node/links", "The dependencies and dependents of a node"), r.Links)
	registerList(systemRoute("/node/members", "The constructs of a domain or component"), r.Members)
	registerQuery(systemRoute("/node/neighbourhood", "The graph view of a node's neighborhood"), r.Neighbourhood)
	registerQuery(systemRoute("/trace", "A shortest path from one node to another"), r.Trace)
	registerList(systemRoute("/cycles", "Dependency cycles"), r.Cycles)
	registerList(systemRoute("/pending", "The scenarios that an implementation has to run, given the attached reports"), r.Pending)
	registerQuery(systemRoute("/pending/ids", "The ids of the pending scenarios: all of them, unless limit is set"), r.ListPendingIDs)
	registerQuery(systemRoute("/pending/summary", "The implementations, and the number of pending scenarios by status"), r.PendingSummary)
	registerQuery(systemRoute("/cypher", "The Cypher query for a view"), r.Cypher)
}
