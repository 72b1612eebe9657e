package scenario

import (
	"bytes"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
)

// anonymous is the caller of a command that no actor is granted.
const anonymous = ""

// emitDisclosureScenarios emits, for each one-time field of s, the scenarios that try to read it a second time:
// every caller against every command and view that could observe it. origin is the draft of s.
func (w *derivation) emitDisclosureScenarios(s step, origin *draft) {
	if len(s.outcome.OneTimeResponse) == 0 {
		return
	}
	searched := origin.cloneWithID("")
	searched.usesSearch = true
	builder := disclosureBuilder{w, s, w.finalizeDraft("origin "+s.String(), origin), w.finalizeDraft("origin "+s.String()+" by any caller", searched)}
	callers, issuers := w.getNames(everyActor, ""), w.getNames(granteesOf, s.command.Name)
	if len(issuers) == 0 {
		issuers = []string{anonymous}
	}
	if len(callers) == 0 {
		callers = issuers
	}
	for _, issuer := range issuers {
		builder.emitIssuerScenarios(issuer)
	}
	commands, views := w.findObservers(s)
	for _, name := range views {
		builder.emitViewReadScenarios(findDecl[*model.View](w, model.KindView, name), callers)
	}
	for _, name := range commands {
		builder.emitFollowUpScenarios(name, callers)
	}
}

// followUps contains the finalized drafts by which a disclosure scenario sends one command. It is immutable.
type followUps struct {
	// outcomes has a draft for each outcome that can be taken. Its id is "<command>/<outcome>".
	outcomes   []*draft
	anyOutcome *draft
}

// deriveFollowUps returns the follow-up drafts of c.
func (w *derivation) deriveFollowUps(c *model.Command) *followUps {
	result, unknownInstance := &followUps{anyOutcome: &draft{}}, w.findUnknownInstanceOutcome(c)
	result.anyOutcome.addRefs(model.KindCommand, c.Name)
	for s := range iterateSteps(c) {
		followUp := w.buildOutcomeDraft(s, unknownInstance)
		if followUp == nil {
			continue
		}
		if s.outcome.Condition.Kind == model.WrongState {
			followUp.requireEntities(false, listCommandEntities(c)...)
		}
		followUp = w.finalizeFollowUp("follow-up "+s.String(), followUp).cloneWithID(s.String())
		result.outcomes = append(result.outcomes, followUp)
		result.anyOutcome.mergeOptional(followUp)
	}
	result.anyOutcome = w.extractSet("follow-ups of "+c.Name, result.anyOutcome)
	return result
}

// findObservers returns the commands and views that could disclose what a step issues: those that name an entity
// that it writes or that its events invoke, or all of them if it writes no entity.
func (w *derivation) findObservers(s step) (commands, views []string) {
	written := listWrittenEntities(s.outcome)
	if len(written) == 0 {
		return w.getNames(everyCommand, ""), w.getNames(everyView, "")
	}
	for _, entity := range written {
		commands = append(commands, w.getNames(commandsNaming, entity)...)
		views = slices.Concat(views, w.getNames(viewsOf, entity), w.getNames(viewsJoining, entity))
	}
	for _, event := range s.outcome.Emits {
		for _, b := range findDecls[*model.Binding](w, model.KindBinding, reactionsTo, event) {
			commands = append(commands, b.Command)
		}
	}
	return sliceutil.SortUnique(commands), sliceutil.SortUnique(views)
}

// listNamedEntities returns the value of every "entity" key in compact JSON, possibly with duplicates.
// Quotes inside a string are escaped, so the marker can only match a key.
func listNamedEntities(compact []byte) (names []string) {
	for {
		_, rest, found := bytes.Cut(compact, []byte(`"entity":"`))
		if !found {
			return names
		}
		name, _, _ := bytes.Cut(rest, []byte(`"`))
		names, compact = append(names, string(name)), rest
	}
}

// disclosureBuilder emits the disclosure scenarios of one outcome with one-time fields.
type disclosureBuilder struct {
	*derivation
	issuingStep step
	// origin is the finalized draft of issuingStep. A follow-up with row requirements uses searchedOrigin,
	// because ESS's search then also chooses the caller of issuingStep.
	origin, searchedOrigin *draft
}

// finalizeFollowUp finalizes steps that may follow the origin, as the dependency set name.
func (w *derivation) finalizeFollowUp(name string, steps *draft) *draft {
	d := &draft{crossCaller: true}
	d.mergeOptional(steps)
	return w.finalizeDraft(name, d)
}

// isPermitted reports whether caller may send the command or read the view.
func (x disclosureBuilder) isPermitted(caller, command string) bool {
	return caller == anonymous || x.isGranted(caller, command)
}

// emitScenarios emits, for each one-time field, the scenario in which caller takes followUp after the origin.
func (x disclosureBuilder) emitScenarios(aspect, caller string, followUp *draft) {
	callerSuffix := "/as/actor/" + caller
	if caller == anonymous {
		callerSuffix = "/as/anonymous"
	}
	origin := x.origin
	if !followUp.isDetermined() {
		origin = x.searchedOrigin
	}
	for _, field := range x.issuingStep.outcome.OneTimeResponse {
		d := origin.cloneWithID(x.issuingStep.command.Name + "/disclosure/" + x.issuingStep.outcome.Name + "/" + field + "/" + aspect + callerSuffix)
		d.mergeOptional(followUp)
		d.addRefs(model.KindActor, caller)
		x.emitScenario(d)
	}
}

// emitIssuerScenarios emits the origin, retry and rotation scenarios of caller.
func (x disclosureBuilder) emitIssuerScenarios(caller string) {
	// Sending the command again may take any of its outcomes.
	resend := &draft{}
	for _, o := range x.issuingStep.command.Outcomes {
		resend.addOutcome(x.issuingStep.command.Name, o.Name)
		resend.addRefs(model.KindError, o.Error)
	}
	resend = x.extractSet("outcomes of "+x.issuingStep.command.Name, resend)
	x.emitScenarios("origin", caller, &draft{})
	x.emitScenarios("retry", caller, resend)
	x.emitScenarios("rotation", caller, resend)
}

// emitViewReadScenarios emits the scenarios in which each permitted caller reads view.
func (x disclosureBuilder) emitViewReadScenarios(view *model.View, callers []string) {
	read := &draft{}
	x.addView(read, view)
	read = x.finalizeFollowUp("read of "+view.Name, read)
	for _, caller := range callers {
		if len(x.getNames(granteesOf, view.Name)) == 0 || x.isPermitted(caller, view.Name) {
			x.emitScenarios("read/"+view.Name, caller, read)
		}
	}
}

// emitFollowUpScenarios emits the scenarios in which each caller sends command, or is denied it.
func (x disclosureBuilder) emitFollowUpScenarios(command string, callers []string) {
	steps := x.trace.Read(fact{kind: followUpsOf, name: command}).followUps
	if steps == nil || x.isAborted() {
		return
	}
	for _, caller := range callers {
		if !x.isPermitted(caller, command) {
			x.emitScenarios("denied/"+command, caller, steps.anyOutcome)
			continue
		}
		for _, followUp := range steps.outcomes {
			x.emitScenarios("command/"+followUp.id, caller, followUp)
		}
	}
}
