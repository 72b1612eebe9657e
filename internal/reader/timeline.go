package reader

import (
	"context"
	"slices"
	"strings"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
	"ripple/internal/history"
	"ripple/internal/impact"
	"ripple/query/api"
)

// maxListedCauses limits the changes that an entry lists for a node that was reached through a dependency.
const maxListedCauses = 3

// timelineEvent is one entry of a timeline, before its conversion to an api.TimelineEntry.
type timelineEvent struct {
	// entry is in the window. origin is the commit that the changes are attributed to.
	entry, origin history.Entry
	kind          string
	// changeIndexes selects the node's own changes from entry.Changes.
	changeIndexes []int
}

// timeline finds the events of one node in a window.
type timeline struct {
	window window
	view   suiteView
	node   graph.Node
	// ownerID is the declaration that contains the node. ESS reports a change to an outcome or a
	// transition at its command or entity.
	id, ownerID graph.ID
	request     api.TimelineRequest
	attributor  *attributor
}

// ListTimeline returns each revision of a window that changed a node or reached it through a
// dependency, newest first. A merged change is listed at its merge, attributed to the commit that introduced it.
func ListTimeline(ctx context.Context, s *Snapshot, cursor Cursor, request api.TimelineRequest) (page api.Page[api.TimelineEntry], err error) {
	if _, err := parseChoice("only", request.Only, "", "changes", "reached"); err != nil {
		return page, err
	}
	t := timeline{view: s.withoutSuites(), request: request}
	if t.window, err = loadWindow(ctx, s, cursor, request.Window); err != nil {
		return page, err
	}
	if t.node, err = resolveNode(ctx, s, request.Node, s.NearestCompiling(t.window.bounds.to)); err != nil {
		return page, err
	}
	switch t.node.Class {
	case graph.Set:
		return page, newBadRequestError("node %s is a shared set, which has no timeline: use a construct, scenario or artifact", t.node)
	case graph.Scenario:
		if t.window, t.view, err = t.window.withSuites(ctx); err != nil {
			return page, err
		}
	}
	var events []timelineEvent
	// A scenario that exists only in suites outside the window is not in the view, and has no events.
	if id, found := t.view.getIndex().Lookup(t.node); found {
		t.id, t.attributor = id, newAttributor(t.window)
		t.ownerID, _ = t.view.getIndex().Lookup(graph.Node{Class: t.node.Class, Ref: t.node.Ref.Owner()})
		if events, err = t.listEvents(ctx); err != nil {
			return page, err
		}
	}
	return tryBuildPage(ctx, cursor.pinRevisions(t.window.bounds), events, func(event timelineEvent) (api.TimelineEntry, error) {
		return t.describeEvent(ctx, event)
	})
}

// listEvents returns the events that the request selects, newest first.
func (t *timeline) listEvents(ctx context.Context) (events []timelineEvent, err error) {
	for _, entry := range t.window.entries {
		var changeEvents []timelineEvent
		if t.request.Only != "reached" {
			if changeEvents, err = t.listChangeEvents(ctx, entry); err != nil {
				return nil, err
			}
			events = append(events, changeEvents...)
		}
		// A scenario or artifact that is added or removed may also be owed.
		isConstruct := t.node.Class == graph.Construct
		if t.request.Only == "changes" || t.request.Member != "" || isConstruct && len(changeEvents) > 0 || !t.isReached(entry) {
			continue
		}
		event := timelineEvent{entry: entry, origin: entry, kind: "owed"}
		if isConstruct {
			event.kind = "reached"
		}
		events = append(events, event)
	}
	return events, nil
}

// isOwnChange reports whether entry.Changes[index] changes the node itself.
func (t *timeline) isOwnChange(entry history.Entry, index int) bool {
	change, ref := &entry.Changes[index], t.node.Ref
	if !entry.Causes[index].HasOrigin(t.ownerID) {
		return false
	}
	return t.ownerID == t.id || change.Member == "" && t.isAddedOrRemoved(entry) ||
		change.Member == ref.Member && strings.HasPrefix(change.Kind.Name, ref.Kind.String())
}

func (t *timeline) isAddedOrRemoved(entry history.Entry) bool {
	return t.view.hasNode(entry.Seq, t.id) != t.view.hasNode(entry.Base, t.id)
}

// listChangeEvents returns one event for each commit that entry's changes to the node are attributed to, newest first.
func (t *timeline) listChangeEvents(ctx context.Context, entry history.Entry) ([]timelineEvent, error) {
	s, member := t.view.snapshot, t.request.Member
	if !s.Revision(entry.Seq).HasModel() {
		return nil, nil
	}
	var events []timelineEvent
	for index := 0; entry.StepResult != nil && index < len(entry.Changes); index++ {
		if !t.isOwnChange(entry, index) || member != "" && !changesMember(&entry.Changes[index], member) {
			continue
		}
		origin, err := t.attributor.findOrigin(ctx, entry, index)
		if err != nil {
			return nil, err
		}
		eventIndex := slices.IndexFunc(events, func(event timelineEvent) bool { return event.origin.Seq == origin.Seq })
		if eventIndex < 0 {
			eventIndex, events = len(events), append(events, timelineEvent{entry: entry, origin: origin, kind: "changed"})
		}
		events[eventIndex].changeIndexes = append(events[eventIndex].changeIndexes, index)
	}
	slices.SortStableFunc(events, func(a, b timelineEvent) int {
		return s.Revision(b.origin.Seq).Time.Compare(s.Revision(a.origin.Seq).Time)
	})
	if member != "" || !t.isAddedOrRemoved(entry) {
		return events, nil
	}
	if len(events) == 0 {
		events = []timelineEvent{{entry: entry, origin: entry}}
	}
	if events[0].kind = "disappeared"; t.view.hasNode(entry.Seq, t.id) {
		events[0].kind = "appeared"
	}
	return events, nil
}

// changesMember reports whether change affects member or a part of it, such as a variant's attribute.
func changesMember(change *delta.Change, member string) bool {
	return change.Member == member || model.LastSegment(change.Member) == member || slices.Contains(change.Path[min(1, len(change.Path)):], member)
}

// isReached reports whether entry's step owes the node or, for a construct, reaches it from another construct.
func (t *timeline) isReached(entry history.Entry) bool {
	if entry.StepResult == nil || !entry.Owed(t.node.Class).All.Contains(uint32(t.id)) {
		return false
	}
	if t.node.Class != graph.Construct {
		return true
	}
	for index := range entry.Causes {
		if !t.isOwnChange(entry, index) && entry.Causes[index].Reaches(t.id) {
			return true
		}
	}
	return false
}

// findCauses returns the indexes of entry's changes that reach the node through a dependency: those
// that need no shared set, and those that need one. suiteScenario is the node in the base's suite, or nil.
func (t *timeline) findCauses(entry history.Entry, suiteScenario *impact.SuiteScenario) (direct, shared []int) {
	var presence graph.Presence
	if suiteScenario != nil {
		presence = t.view.snapshot.Presence(entry.Base, entry.Seq)
	}
	isDerived := findScenario(t.view.listReplacingScenarios(entry), t.id) == nil
	for index := range entry.Causes {
		var owed, owedDirectly bool
		if suiteScenario != nil {
			owed, owedDirectly = entry.JoinOne(index, t.view.getIndex().Nodes(), presence).Owes(suiteScenario)
		}
		switch cause := &entry.Causes[index]; {
		case t.isOwnChange(entry, index):
		case owedDirectly || isDerived && cause.Direct.Contains(uint32(t.id)):
			direct = append(direct, index)
		case owed || isDerived && cause.Reaches(t.id):
			shared = append(shared, index)
		}
	}
	return direct, shared
}

// describeEvent converts event, and adds its causes if the node was reached through a dependency.
func (t *timeline) describeEvent(ctx context.Context, event timelineEvent) (result api.TimelineEntry, err error) {
	s, entry, listed := t.view.snapshot, event.entry, event.changeIndexes
	result = api.TimelineEntry{Revision: s.revisions.getRef(event.origin.Seq), Base: s.revisions.getID(event.origin.Base), Event: event.kind, Causes: len(listed)}
	if event.kind == "reached" || event.kind == "owed" {
		owed, suiteScenario := entry.Owed(t.node.Class), findScenario(t.view.listOwableScenarios(entry.Base), t.id)
		direct, shared := t.findCauses(entry, suiteScenario)
		causes := slices.Concat(direct, shared)
		result.Causes, result.Whole, result.Shared = len(causes), owed.Whole, !owed.Direct.Contains(uint32(t.id))
		var suiteEdges []graph.Link
		if suiteScenario != nil {
			result.Whole, suiteEdges = t.view.findOwedScenarios(entry).Whole, suiteScenario.SelectEdges(entry.IsPrecise)
		}
		if t.request.Paths && len(causes) > 0 {
			// Where the suite is inherited, the derived scenario's edges are preferred to its older ones.
			if entry.IsPrecise && !s.hasSuite(entry.Base) && entry.Causes[causes[0]].Reaches(t.id) {
				suiteEdges = nil
			}
			g := impact.Graph{Index: t.view.getIndex(), Walker: s.Walker(entry.Base, entry.Seq)}
			cause := impact.FindCauses(entry.Changes[causes[0]:causes[0]+1], t.window.rules, s.Model(entry.Base), s.Model(entry.Seq))[0]
			path, err := g.FindCausePath(ctx, cause, t.id, len(direct) == 0, suiteEdges)
			if err != nil {
				return result, err
			}
			result.Hops = sliceutil.Map(path, func(link graph.Link) api.Hop { return describeHop(link, g.Index.Node) })
			if last := len(path) - 1; last >= 0 && cause.IsPrecise && t.node.Class == graph.Scenario {
				var exercises []scenario.Exercise
				if suiteScenario != nil {
					exercises = suiteScenario.Exercises
				}
				result.Hops[last].Step = impact.DescribeExercise(exercises, g.Index.Node(path[last].To), &cause)
			}
		}
		listed = causes[:min(len(causes), maxListedCauses)]
	}
	result.Changes, err = tryMap(ctx, listed, func(index int) (api.JudgedChange, error) { return describeStepChange(ctx, t.window, entry, index) })
	return result, err
}
