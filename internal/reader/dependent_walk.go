package reader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/history"
	"ripple/internal/impact"
	"ripple/internal/project"
	"ripple/internal/store"
	"ripple/query/api"
)

// dependentWalk continues an impact into the systems that depend on it, breadth-first by system.
// Each link is crossed at most once, so the walk ends on cycles.
type dependentWalk struct {
	organization *Organization
	// systems are sorted by name.
	systems []*linkedSystem
	// segments is the queue. Its first element is the queried impact.
	segments []*segment
	warnings []api.DependentItem
}

// linkedSystem is the latest revision of a system, with the state of the walk in it.
type linkedSystem struct {
	*Snapshot
	entry        *project.System
	isEntryValid bool
	// uncrossed are the links of entry that the walk has not crossed.
	uncrossed []project.Link
	isReached bool
	owners    []string
}

// segment is one impact within one system: the queried one, or a what-if on the constructs at which links enter.
type segment struct {
	*impactResult
	snapshot *Snapshot
	entry    *project.System
	// crossings has the link that enters at each origin. The queried impact has none.
	crossings map[model.Ref]crossing
}

// crossing is a link whose target is reached in parent, at the construct trigger. trigger is nil if parent is
// whole and no path leads to the target.
type crossing struct {
	link      project.Link
	dependent model.Ref
	parent    *segment
	trigger   *impact.Item
}

// walkDependents calls use with the completed walk from result, an impact in s. It calls use
// again if a dependent system was replaced meanwhile.
func walkDependents(ctx context.Context, s *Snapshot, result *impactResult, use func(*dependentWalk) error) error {
	entry, err := s.ReadProjectEntry(ctx, result.pair.to)
	if err != nil {
		return err
	}
	for {
		heads, err := listDependentHeads(ctx, s)
		if err != nil {
			return err
		}
		w := &dependentWalk{segments: []*segment{{impactResult: result, snapshot: s, entry: entry}}}
		if w.organization, err = s.reader.loadSystems(ctx, heads); err != nil {
			return err
		}
		if err = w.run(ctx); err == nil {
			err = use(w)
		}
		if len(heads) <= 1 { // Run checks the system of s
			return err
		}
		if checkErr := store.CheckNoneReplaced(ctx, s.reader.store, w.organization.heads); !errors.Is(checkErr, store.ErrReplaced) {
			return errors.Join(err, checkErr)
		}
	}
}

func (w *dependentWalk) run(ctx context.Context) (err error) {
	w.systems, err = MapSystems(ctx, w.organization, func(s *Snapshot) (*linkedSystem, error) {
		entry, isValid, err := s.ReadLatestEntry(ctx)
		return &linkedSystem{Snapshot: s, entry: entry, isEntryValid: isValid, uncrossed: entry.ListLinks()}, err
	})
	for next := 0; err == nil && next < len(w.segments); next++ {
		err = w.expandSegment(ctx, w.segments[next])
	}
	if err != nil {
		return err
	}
	return w.addWarnings(ctx)
}

// expandSegment appends a segment for each system that has an uncrossed link to a construct that parent reaches.
func (w *dependentWalk) expandSegment(ctx context.Context, parent *segment) error {
	var triggers map[string]*impact.Item
	for _, system := range w.systems {
		child := &segment{snapshot: system.Snapshot, entry: system.entry, crossings: map[model.Ref]crossing{}}
		var origins []string
		for _, link := range slices.Clone(system.uncrossed) {
			if link.System != parent.snapshot.Head.System {
				continue
			}
			var err error
			if triggers == nil {
				if triggers, err = parent.indexTriggers(ctx); err != nil {
					return err
				}
			}
			// A change to a command or entity may affect any of its outcomes or transitions.
			declaration, _, _ := strings.Cut(link.To, "/")
			trigger := cmp.Or(triggers[link.To], triggers[declaration+"/"])
			if trigger == nil && parent.Scenarios.Whole == nil {
				continue
			}
			system.uncrossed = slices.DeleteFunc(system.uncrossed, func(other project.Link) bool { return other == link })
			system.isReached, system.owners = true, append(system.owners, findOwners(system.entry, link.From)...)
			for _, id := range system.FindConstructs(system.Latest(), link.From) {
				ref := system.Index().Node(id).Ref
				origins = append(origins, ref.String())
				// ESS's selection starts at the declaration of an outcome or transition.
				for _, origin := range []model.Ref{ref, ref.Owner()} {
					if known, exists := child.crossings[origin]; !exists || origin == ref && known.dependent != ref {
						child.crossings[origin] = crossing{link, ref, parent, trigger}
					}
				}
			}
		}
		if len(origins) == 0 {
			continue
		}
		var err error
		child.impactResult, err = loadImpact(ctx, system.Snapshot, revisionPair{system.Latest(), system.Latest()}, impactOptions{rules: parent.Rules, whatIfNames: origins})
		if err != nil {
			return fmt.Errorf("dependent system %q: %w", system.Head.System, err)
		}
		system.owners, w.segments = append(system.owners, child.listOwners()...), append(w.segments, child)
	}
	return nil
}

// indexTriggers maps each name that a link can refer to, to the nearest reached construct that is that one or a
// member of it. A reached declaration is also under its name followed by a slash, which stands for all its members.
func (s *segment) indexTriggers(ctx context.Context) (map[string]*impact.Item, error) {
	items := slices.DeleteFunc(s.Constructs.Ranked(), func(item impact.Item) bool { return item.Label == impact.DocumentationOnly })
	g, err := s.Comparison.Graph(ctx)
	if err != nil {
		return nil, err
	}
	groups, err := history.LoadGroups(ctx, g.Index, g.Walker, sliceutil.Map(items, func(item impact.Item) graph.ID { return item.ID }))
	if err != nil {
		return nil, err
	}
	triggers := map[string]*impact.Item{}
	for i, item := range slices.Backward(items) {
		names := []string{item.Node.Name(), item.Node.Name() + "/", item.Node.Ref.Name}
		for _, kind := range []model.Kind{model.KindDomain, model.KindComponent} {
			if group, found := groups.Of(item.ID, kind); found {
				names = append(names, s.Node(group).Name())
			}
		}
		for _, name := range names {
			triggers[name] = &items[i]
		}
	}
	return triggers, nil
}

// listOwners returns the sorted owners of the reached constructs and scenarios, or every owner if the result is whole.
func (s *segment) listOwners() (owners []string) {
	if s.entry == nil || s.Scenarios.Whole != nil {
		return s.entry.ListOwners()
	}
	for _, items := range []impact.Items{s.Constructs, s.Scenarios.Items} {
		for _, item := range items {
			owners = append(owners, findOwners(s.entry, item.Node.Name())...)
		}
	}
	return sliceutil.SortUnique(owners)
}

// findOwners returns the owners of the declaration that path starts with. path names a construct or a scenario.
func findOwners(entry *project.System, path string) []string {
	declaration, _, _ := strings.Cut(path, "/")
	return entry.FindOwners(declaration)
}

// addWarnings records the unreadable systems, the broken links into the queried system or a reached one, and the
// links from those to a missing system.
func (w *dependentWalk) addWarnings(ctx context.Context) error {
	addWarning := func(system string, owners []string, format string, args ...any) {
		w.warnings = append(w.warnings, api.DependentItem{System: system, Owners: owners, Warning: system + ": " + fmt.Sprintf(format, args...)})
	}
	for _, unreadable := range w.organization.Unreadable {
		addWarning(unreadable.System, nil, "its dependencies are unknown: %s", unreadable.Reason)
	}
	involved := map[string]*Snapshot{}
	for _, system := range w.systems {
		if system.isReached || system.Head.System == w.segments[0].snapshot.Head.System {
			involved[system.Head.System] = system.Snapshot
		}
	}
	for _, system := range w.systems {
		name := system.Head.System
		isRelevant := involved[name] != nil
		for _, link := range system.entry.ListLinks() {
			target, owners := involved[link.System], findOwners(system.entry, link.From)
			isRelevant = isRelevant || target != nil
			switch {
			case target == nil && involved[name] != nil:
				if exists, err := system.reader.hasSystem(ctx, link.System); err != nil {
					return err
				} else if !exists {
					addWarning(name, owners, "%s, but the store lacks that system", link.Describe())
				}
			case target == nil:
			case len(target.FindConstructs(target.Latest(), link.To)) == 0:
				addWarning(name, owners, "%s, whose latest revision lacks that construct", link.Describe())
			case len(system.FindConstructs(system.Latest(), link.From)) == 0:
				addWarning(name, owners, "%s, but the latest revision of %s lacks %s", link.Describe(), name, link.From)
			}
		}
		if isRelevant && !system.isEntryValid && system.entry != nil {
			addWarning(name, nil, "its latest %s is invalid, so the last valid one is used", project.FileName)
		}
	}
	return nil
}
