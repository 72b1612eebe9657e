package scenario

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"ripple/internal/base/memo"
	"ripple/internal/base/parallel"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
)

// Deriver derives the scenarios of successive revisions, and recomputes only those that an edit can
// affect. It is not safe for concurrent use.
type Deriver struct {
	table memo.Table[task, model.Hash, fact, factValue, *taskResult]
	// entities contains every entity name that a model has declared or written.
	entities  map[string]bool
	lastModel *model.Model
	groups    []*Group
	setCount  int
}

type taskKind uint8

const (
	scenariosTask          taskKind = iota // the scenarios of a command, view or binding
	lifecycleTask                          // the routes and views of an entity
	followUpsTask                          // the steps of a command that disclosure scenarios send
	typesTask                              // the set of a type and all types that it contains
	writerInputsTask                       // the set of the input types and callers of an entity's writers
	creatorsTask                           // the set of the steps that create a referenced row of an entity
	parameterlessViewsTask                 // the set of the views that can be read without parameters
	reactionsTask                          // the set of the bindings that an event causes, and their commands
	searchTask                             // the set of everything that a search for an entity's rows could use
)

// task is a unit of memoized derivation.
type task struct {
	kind      taskKind
	ownerKind model.Kind // of a scenariosTask or a followUpsTask
	name      string
	// stateOnly and crossCaller select the variant of a searchTask.
	stateOnly, crossCaller bool
}

// taskResult is the memoized output of a task.
type taskResult struct {
	group     *Group // nil if there are no scenarios
	lifecycle *lifecycle
	followUps *followUps
	sets      DependencySets
	// requested lists the tasks that define the other sets that the result uses.
	requested []task
	edgeCount int
}

// NewDeriver returns a Deriver with an empty cache.
func NewDeriver() *Deriver {
	return &Deriver{entities: map[string]bool{}}
}

// Derive returns the scenarios of m sorted by id, each with its dependency sets expanded. [MaxDependencies]
// applies to the expanded scenarios too. It returns the error of ctx when ctx is done.
func Derive(ctx context.Context, m *model.Model) ([]*Scenario, error) {
	inventory, err := NewDeriver().Derive(ctx, m)
	if err != nil {
		return nil, err
	}
	scenarios, sourceCount := Flatten(inventory.Groups), 0
	for i := 0; i < len(scenarios) && ctx.Err() == nil; i++ {
		scenarios[i] = inventory.Sets.Expand(scenarios[i])
		if sourceCount += len(scenarios[i].Sources); sourceCount > MaxDependencies {
			return nil, fmt.Errorf("%s lists every dependency of every scenario, and the %d scenarios have more than %d: "+
				"use `impact --scenarios`, which needs no such file", Format, len(scenarios), MaxDependencies)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return scenarios, nil
}

// Derive returns the inventory of m. A group or a scenario that is unchanged since the last call has the same
// pointer. The error is a [*LimitError] or that of ctx.
func (d *Deriver) Derive(ctx context.Context, m *model.Model) (Inventory, error) {
	d.updateFacts(m)
	preconditions := m.System().Preconditions
	r := deriverRun{
		Deriver: d, ctx: ctx, preconditions: preconditions, remainingEdges: MaxDependencies,
		// Every scenario depends on the preconditions, and none on the rest of the header.
		headerHash: model.Sum(fmt.Append(nil, preconditions)),
		inventory:  Inventory{make([]*Group, 0, len(d.groups)), make(DependencySets, d.setCount)},
		finished:   make(map[task]bool, d.setCount),
	}
	if err := r.deriveInventory(m); err != nil {
		*d = *NewDeriver() // the table contains an incomplete result
		return Inventory{}, err
	}
	d.table.Sweep()
	d.groups, d.setCount = r.inventory.Groups, len(r.inventory.Sets)
	return r.inventory, nil
}

// deriverRun is the state of one call of [Deriver.Derive].
type deriverRun struct {
	*Deriver
	ctx            context.Context
	preconditions  []model.Precondition
	headerHash     model.Hash
	remainingEdges int
	inventory      Inventory
	finished       map[task]bool
	guardSummaries sync.Map
}

// deriveInventory runs every task of m and accumulates the results in r.inventory.
func (r *deriverRun) deriveInventory(m *model.Model) error {
	// Other tasks read lifecycles and follow-ups as facts, so these run first. A lifecycle requests no other task.
	for name := range r.entities {
		result := r.addResult(r.computeTask(task{kind: lifecycleTask, name: name}))
		r.table.Facts.Set(fact{kind: lifecycleOf, name: name}, factValue{lifecycle: result.lifecycle})
	}
	if commands := m.DeclsOfKind(model.KindCommand); slices.ContainsFunc(commands, model.OneTimeCommands.Contains) {
		for owner, result := range r.runInParallel(followUpsTask, commands) {
			// An equal result keeps its pointer, so that the disclosure scenarios are not derived again.
			key := fact{kind: followUpsOf, name: owner.Name}
			if last := r.table.Facts.Get(key).followUps; reflect.DeepEqual(last, result.followUps) {
				result.followUps = last
			}
			r.table.Facts.Set(key, factValue{followUps: result.followUps})
		}
	}
	owners := slices.Concat(m.DeclsOfKind(model.KindCommand), m.DeclsOfKind(model.KindView), m.DeclsOfKind(model.KindBinding))
	for owner, result := range r.runInParallel(scenariosTask, owners) {
		if r.remainingEdges < 0 {
			return &LimitError{owner}
		}
		if result.group != nil {
			r.inventory.Groups = append(r.inventory.Groups, result.group)
		}
	}
	return r.ctx.Err()
}

// runInParallel runs the task of that kind for each of owners, and the tasks that it requests, until r.ctx is done.
// It adds and yields the results in order, so the owner that exceeds the limit does not depend on timing.
func (r *deriverRun) runInParallel(kind taskKind, owners []*model.Decl) iter.Seq2[model.Ref, *taskResult] {
	compute := func(i int) *taskResult {
		return r.computeTask(task{kind: kind, ownerKind: owners[i].Ref.Kind, name: owners[i].Ref.Name})
	}
	return func(yield func(model.Ref, *taskResult) bool) {
		const batchSize = 8
		results := make([]*taskResult, len(owners))
		var edgeCount atomic.Int64
		parallel.For(len(owners), batchSize, func(i int) {
			if edgeCount.Load() <= int64(r.remainingEdges) && r.ctx.Err() == nil {
				results[i] = compute(i)
				edgeCount.Add(int64(results[i].edgeCount))
			}
		})
		for i, result := range results {
			if result == nil {
				result = compute(i)
			}
			if r.runRequested(r.addResult(result)); r.ctx.Err() != nil || !yield(owners[i].Ref, result) {
				return
			}
		}
	}
}

// runRequested runs the tasks that result depends on, transitively, skipping those that already ran.
func (r *deriverRun) runRequested(result *taskResult) {
	for pending := slices.Clone(result.requested); len(pending) > 0 && r.ctx.Err() == nil; {
		next := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !r.finished[next] {
			r.finished[next] = true
			pending = append(pending, r.addResult(r.computeTask(next)).requested...)
		}
	}
}

// computeTask returns the memoized result of t. It does not modify r, and may be called concurrently.
func (r *deriverRun) computeTask(t task) *taskResult {
	return r.table.Get(t, r.headerHash, func(trace *memo.Trace[fact, factValue]) *taskResult {
		w := derivation{ctx: r.ctx, trace: trace, preconditions: r.preconditions, guardSummaries: &r.guardSummaries, remainingEdges: r.remainingEdges}
		result := &taskResult{}
		switch t.kind {
		case scenariosTask:
			owner := model.Ref{Kind: t.ownerKind, Name: t.name}
			result.group = r.buildGroup(owner, w.deriveScenarios(owner))
		case lifecycleTask:
			result.lifecycle = w.deriveLifecycle(t.name)
		case followUpsTask:
			result.followUps = w.deriveFollowUps(findDecl[*model.Command](&w, model.KindCommand, t.name))
		default:
			w.deriveSet(t)
		}
		result.sets, result.requested, result.edgeCount = w.sets, slices.Collect(maps.Keys(w.requested)), r.remainingEdges-w.remainingEdges
		return result
	})
}

// addResult adds the sets of result to the inventory, counts its edges, and returns it.
func (r *deriverRun) addResult(result *taskResult) *taskResult {
	r.remainingEdges -= result.edgeCount
	maps.Copy(r.inventory.Sets, result.sets)
	return result
}

// buildGroup returns the group of scenarios, or nil if there are none. Unchanged values keep their previous pointers.
func (d *Deriver) buildGroup(owner model.Ref, scenarios []*Scenario) *Group {
	if len(scenarios) == 0 {
		return nil
	}
	index, found := slices.BinarySearchFunc(d.groups, owner, func(g *Group, r model.Ref) int { return g.Owner.Compare(r) })
	if !found {
		return &Group{owner, scenarios}
	}
	last := d.groups[index]
	for i, s := range scenarios {
		if index, found := slices.BinarySearchFunc(last.Scenarios, s, compareByID); found && s.Equal(last.Scenarios[index]) {
			scenarios[i] = last.Scenarios[index]
		}
	}
	if slices.Equal(scenarios, last.Scenarios) {
		return last
	}
	return &Group{owner, scenarios}
}

// derivation is the execution of one task. It reads the model only through its trace.
type derivation struct {
	ctx           context.Context
	trace         *memo.Trace[fact, factValue]
	preconditions []model.Precondition
	// guardSummaries maps a command to its *guardSummary, for all tasks of a run.
	guardSummaries *sync.Map
	// remainingEdges is the number of edges that may still be added.
	remainingEdges int
	scenarios      []*Scenario
	sets           DependencySets
	// requested maps each task passed to useSet to the name of its set.
	requested map[task]string
	scratch   []model.Ref
}

// isAborted reports whether the limit is exceeded or the context is done. The result is then discarded.
func (w *derivation) isAborted() bool { return w.remainingEdges < 0 || w.ctx.Err() != nil }

// deriveScenarios returns the scenarios that test owner, sorted by id.
func (w *derivation) deriveScenarios(owner model.Ref) []*Scenario {
	switch v := w.trace.Read(fact{declarationOf, owner.Kind, owner.Name}).decl.Value().(type) {
	case *model.Command:
		w.emitCommandScenarios(v)
	case *model.View:
		w.emitViewScenarios(v)
	case *model.Binding:
		for _, d := range w.buildBindingDrafts(v) {
			w.emitScenario(d)
		}
	}
	slices.SortStableFunc(w.scenarios, compareByID)
	return mergeDuplicates(w.scenarios)
}

// mergeDuplicates merges adjacent scenarios with the same id, which two rules may both emit.
func mergeDuplicates(sorted []*Scenario) []*Scenario {
	merged := sorted[:0]
	for _, s := range sorted {
		if len(merged) == 0 || merged[len(merged)-1].ID != s.ID {
			merged = append(merged, s)
			continue
		}
		first := merged[len(merged)-1]
		first.Sources = normalizeRefs(slices.Concat(first.Sources, s.Sources))
		first.Arrangers = subtractRefs(normalizeRefs(slices.Concat(first.Arrangers, s.Arrangers)), first.Sources)
		first.Uses = sliceutil.SortUnique(first.Uses, s.Uses)
		if first.Sets == nil {
			first.Sets = s.Sets
		}
	}
	return merged
}

// getNames returns the sorted list that is the fact of that kind about subject.
func (w *derivation) getNames(kind factKind, subject string) []string {
	return w.trace.Read(fact{kind: kind, name: subject}).getNames()
}

// containsName reports whether getNames(kind, subject) contains name.
func (w *derivation) containsName(kind factKind, subject, name string) bool {
	_, found := slices.BinarySearchFunc(w.getNames(kind, subject), name, model.CompareNames)
	return found
}

// findDecl returns a declaration, or nil: a model read from JSON may refer to an undeclared name.
func findDecl[T model.Declaration](w *derivation, kind model.Kind, name string) T {
	return model.As[T](w.trace.Read(fact{declarationOf, kind, name}).decl)
}

// findDecls returns the declarations that getNames(list, subject) names.
func findDecls[T model.Declaration](w *derivation, kind model.Kind, list factKind, subject string) []T {
	return sliceutil.Map(w.getNames(list, subject), func(name string) T { return findDecl[T](w, kind, name) })
}

func (w *derivation) getViews(entity string) []*model.View {
	return findDecls[*model.View](w, model.KindView, viewsOf, entity)
}
