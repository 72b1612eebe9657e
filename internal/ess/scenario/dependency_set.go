package scenario

import (
	"slices"

	"ripple/internal/ess/model"
)

// maxInlineMembers is the size up to which dependencies are listed directly, as a set would save no edge.
const maxInlineMembers = 2

// extractSet moves the direct dependencies of d into the set called name, and returns a draft that uses the set.
// The result can be extended like d. Every call with one name must pass the same dependencies.
func (w *derivation) extractSet(name string, d *draft) *draft {
	shared, set := d.cloneWithID(d.id), w.collectMembers(d)
	shared.types = nil
	if set.countMembers() <= maxInlineMembers {
		shared.refs, shared.arrangers, shared.uses = set.Sources, set.Arrangers, set.Uses
		return shared
	}
	w.defineSet(name, set)
	shared.refs, shared.arrangers, shared.uses = nil, nil, []string{name}
	return shared
}

// finalizeDraft is extractSet for a draft with all of its steps: the set also contains their callers and row searches.
// Callers of steps that are added to the result are chosen independently of the finalized steps.
func (w *derivation) finalizeDraft(name string, d *draft) *draft {
	finalized := w.extractSet(name, w.resolveSteps(d))
	finalized.hasForbiddenStep = w.sendsForbidden(d)
	return finalized
}

// resolveSteps returns a copy of d in which callers and row searches replace the commands sent and the requirements.
func (w *derivation) resolveSteps(d *draft) *draft {
	resolved := d.cloneWithID(d.id)
	w.addCallers(resolved)
	for _, n := range d.requirements {
		w.useSet(resolved, task{kind: searchTask, name: n.entity, stateOnly: n.stateOnly, crossCaller: d.crossCaller})
	}
	resolved.usesSearch = !d.isDetermined()
	resolved.sent, resolved.maybeSent, resolved.requirements, resolved.crossCaller = nil, nil, nil, false
	return resolved
}

// collectMembers returns the direct dependencies of d, sorted and without duplicates.
func (w *derivation) collectMembers(d *draft) *DependencySet {
	members := draft{refs: append(w.scratch[:0], d.refs...), uses: slices.Clone(d.uses)}
	for _, name := range d.types {
		if len(w.getNames(typesOf, name)) == 0 {
			members.addRefs(model.KindType, name)
		} else {
			w.useSet(&members, task{kind: typesTask, name: name})
		}
	}
	w.scratch = members.refs
	slices.Sort(members.uses)
	sources := copyExact(normalizeRefs(members.refs))
	return &DependencySet{sources, copyExact(subtractRefs(normalizeRefs(slices.Clone(d.arrangers)), sources)), copyExact(slices.Compact(members.uses))}
}

// copyExact returns a copy without spare capacity, or nil for an empty slice.
func copyExact[T any](values []T) []T { return slices.Clip(append([]T(nil), values...)) }

// defineSet records set under name, unless that name is already defined.
func (w *derivation) defineSet(name string, set *DependencySet) {
	if w.sets == nil {
		w.sets = DependencySets{}
	}
	if w.sets[name] == nil {
		w.sets[name] = set
		w.remainingEdges -= set.countMembers()
	}
}

// useSet makes d depend on the set that t defines. The deriver runs t later, once for all of its users.
func (w *derivation) useSet(d *draft, t task) {
	name, known := w.requested[t]
	if !known {
		if w.requested == nil {
			w.requested = map[task]string{}
		}
		name = t.formatSetName()
		w.requested[t] = name
	}
	d.uses = append(d.uses, name)
}

// formatSetName returns the name of the set that t defines. Stores persist these names.
func (t task) formatSetName() string {
	switch t.kind {
	case typesTask:
		return "types of " + t.name
	case writerInputsTask:
		return "inputs that write " + t.name
	case reactionsTask:
		return "reactions to " + t.name
	case creatorsTask:
		return "creators of " + t.name
	case parameterlessViewsTask:
		return "views without parameters"
	default:
	}
	name := "rows of " + t.name
	if t.stateOnly {
		name = "row states of " + t.name
	}
	if t.crossCaller {
		name += " by any creator"
	}
	return name
}

// deriveSet defines the set of a task that [derivation.useSet] requested.
func (w *derivation) deriveSet(t task) {
	d := &draft{}
	switch t.kind {
	case typesTask:
		d.addRefs(model.KindType, t.name)
		d.types = w.getNames(typesOf, t.name)
	case writerInputsTask:
		w.addWriterInputs(d, t.name)
	case reactionsTask:
		for _, b := range findDecls[*model.Binding](w, model.KindBinding, reactionsTo, t.name) {
			d.addRefs(model.KindBinding, b.Name)
			d.addRefs(model.KindCommand, b.Command)
		}
	case creatorsTask:
		w.addCreators(d, t.name)
	case parameterlessViewsTask:
		w.addParameterlessViews(d)
	default:
		d.crossCaller = t.crossCaller
		w.addSearch(d, rowRequirement{t.name, t.stateOnly})
	}
	w.defineSet(t.formatSetName(), w.collectMembers(w.resolveSteps(d)))
}
