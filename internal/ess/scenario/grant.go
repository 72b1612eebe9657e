package scenario

import (
	"slices"

	"ripple/internal/ess/model"
)

// isServed reports whether a network component enforces the grants of the command or domain name.
func (w *derivation) isServed(name string) bool {
	return len(w.getNames(everyActor, "")) > 0 && len(w.getNames(serversOf, name)) > 0
}

// isForbidden reports whether c is served and granted to no actor.
func (w *derivation) isForbidden(c *model.Command) bool {
	return len(w.getNames(granteesOf, c.Name)) == 0 && w.isServed(c.Name)
}

func (w *derivation) hasAttributes(actor string) bool {
	return len(w.getNames(withAttribute, actor)) > 0
}

// hasVariableCaller reports whether any actor in granted, the grantees of c, may be the one that sends it. ESS rotates the
// callers of a served command through all of its scenarios, and picks among actors with attributes by search.
func (w *derivation) hasVariableCaller(c *model.Command, granted []string) bool {
	return len(granted) > 1 && w.isServed(c.Name) || slices.ContainsFunc(granted, w.hasAttributes)
}

// addCallers adds the actors that ESS counts as sources, and those that only arrange.
func (w *derivation) addCallers(d *draft) {
	for _, commands := range [...][]*model.Command{d.sent, d.maybeSent} {
		for i, c := range commands {
			if i > 0 && c == commands[i-1] {
				continue
			}
			if granted := w.getNames(granteesOf, c.Name); w.hasVariableCaller(c, granted) {
				d.addRefs(model.KindActor, granted...)
			} else if len(granted) > 0 {
				d.arrangers = append(d.arrangers, newActorRef(granted[0]))
			}
		}
	}
	switch {
	case !d.crossCaller || d.tested == nil:
	case !d.isDetermined():
		d.addRefs(model.KindActor, w.getNames(granteesOf, d.tested.Name)...)
	case len(d.sent) > 0:
		d.addRefs(model.KindActor, w.findCrossCallers(d)...)
	}
}

// findCrossCallers returns the first actor that can send all arranging commands, and a different actor that can
// send the tested command. It returns nil if there is no such pair.
func (w *derivation) findCrossCallers(d *draft) []string {
	others := slices.DeleteFunc(slices.Clone(d.sent), func(c *model.Command) bool { return c.Name == d.tested.Name })
	if len(others) == 0 {
		others = d.sent
	}
	for _, arranger := range w.getNames(granteesOf, others[0].Name) {
		lacksGrant := func(c *model.Command) bool { return !w.isGranted(arranger, c.Name) }
		if w.hasAttributes(arranger) || slices.ContainsFunc(others, lacksGrant) {
			continue
		}
		for _, caller := range w.getNames(granteesOf, d.tested.Name) {
			if caller != arranger && !w.hasAttributes(caller) {
				return []string{arranger, caller}
			}
		}
	}
	return nil
}

func (w *derivation) isGranted(actor, name string) bool {
	return w.containsName(granteesOf, name, actor)
}

// emitCommandGrantScenarios emits the grant scenarios of a served command. ESS copies each from the shortest
// suitable scenario. Drafts have no step counts, so these depend on all accepted drafts.
func (w *derivation) emitCommandGrantScenarios(c *model.Command, accepted []*draft) {
	if !w.isServed(c.Name) || len(accepted) == 0 {
		return
	}
	template := &draft{}
	for _, d := range slices.Concat(accepted, w.buildReactionDrafts(c)) {
		template.mergeOptional(d)
	}
	// The shortest may be a scenario of another command, which sends c only to restore a row.
	for _, n := range template.requirements {
		w.useSet(template, task{kind: writerInputsTask, name: n.entity})
	}
	template = w.finalizeDraft("accepted outcomes of "+c.Name, template)
	// The scenarios that send c rotate through its actors, and each remaining actor gets its own. Only the drafts
	// that ESS certainly builds are counted, and it needs at least one to copy.
	sendCount := 0
	for _, d := range accepted {
		if d.isDetermined() {
			sendCount++
		}
	}
	if granted := w.getNames(granteesOf, c.Name); !c.SystemIssued && !slices.ContainsFunc(granted, w.hasAttributes) {
		for _, actor := range granted[min(max(sendCount, 1), len(granted)):] {
			w.emitScenario(template.cloneWithID(c.Name + "/grant/admitted/" + actor))
		}
	}
	allActors := w.getNames(everyActor, "")
	lacksGrant := func(actor string) bool { return !w.isGranted(actor, c.Name) }
	if index := slices.IndexFunc(allActors, lacksGrant); index >= 0 {
		d := template.cloneWithID(c.Name + "/grant/denied")
		d.allEvents = true
		d.addRefs(model.KindActor, allActors[index])
		if c.SystemIssued {
			// ESS prefers a sender that is not the system.
			isOutsider := func(actor string) bool {
				return lacksGrant(actor) && !findDecl[*model.Actor](w, model.KindActor, actor).System
			}
			if index = slices.IndexFunc(allActors, isOutsider); index >= 0 {
				d.addRefs(model.KindActor, allActors[index])
			}
		}
		w.emitScenario(d)
	}
}

// buildReactionDrafts returns the drafts of the bindings that the events of c trigger.
func (w *derivation) buildReactionDrafts(c *model.Command) []*draft {
	var drafts []*draft
	for i := range c.Outcomes {
		for _, event := range c.Outcomes[i].Emits {
			for _, b := range findDecls[*model.Binding](w, model.KindBinding, reactionsTo, event) {
				drafts = append(drafts, w.buildBindingDrafts(b)...)
			}
		}
	}
	return drafts
}

// emitReadGrantScenarios emits, for a served view with grants, one scenario per reader and one for the denied actors.
func (w *derivation) emitReadGrantScenarios(view *model.View) {
	readers := w.getNames(granteesOf, view.Name)
	if len(readers) == 0 || !w.isServed(view.Domain) {
		return
	}
	base := &draft{}
	if len(view.Params) > 0 {
		base = w.buildPopulatedViewDraft(view, "")
		base.allEvents = true
	}
	base.addRefs(model.KindView, view.Name)
	denied := base.cloneWithID(view.Name + "/grant/read/denied")
	for _, actor := range w.getNames(everyActor, "") {
		if !w.isGranted(actor, view.Name) {
			denied.addRefs(model.KindActor, actor)
			continue
		}
		admitted := base.cloneWithID(view.Name + "/grant/read/admitted/" + actor)
		admitted.addRefs(model.KindActor, actor)
		w.emitScenario(admitted)
	}
	w.emitScenario(denied)
}
