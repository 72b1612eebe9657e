package delta

import (
	"slices"

	"ripple/internal/ess/model"
)

// buildKindsByCategory returns the table of change kinds. Each category has the verdicts that ESS
// assigns to most of its kinds; a row states only an exception.
func buildKindsByCategory() map[model.Kind][]*Kind {
	return map[model.Kind][]*Kind{
		model.KindSystem:    setDefaultVerdicts(buildSystemKinds(), allUnknown),
		model.KindDomain:    setDefaultVerdicts(buildDomainKinds(), allUnknown),
		model.KindType:      buildTypeKinds(), // classified by the type's uses
		model.KindEntity:    setDefaultVerdicts(buildEntityKinds(), allUnknown),
		model.KindCommand:   setDefaultVerdicts(buildCommandKinds(), Verdicts{Callers: Unknown, Readers: Unknown}),
		model.KindEvent:     setDefaultVerdicts(buildEventKinds(), Verdicts{Readers: Unknown, History: Unknown}),
		model.KindError:     setDefaultVerdicts(buildErrorKinds(), Verdicts{Readers: Unknown}),
		model.KindView:      setDefaultVerdicts(buildViewKinds(), Verdicts{Callers: Unknown, Readers: Unknown}),
		model.KindActor:     setDefaultVerdicts(buildActorKinds(), Verdicts{Callers: Unknown}),
		model.KindComponent: setDefaultVerdicts(buildComponentKinds(), Verdicts{Callers: Unknown, Readers: Unknown}),
		model.KindBinding:   setDefaultVerdicts(buildBindingKinds(), allUnknown),
	}
}

func newAddedKind() *Kind {
	return newKind("added", "declared").withVerdicts(allCompatible).withRules(RuleAddition)
}

// newAddedOnWireKind is newAddedKind for a declaration that callers or readers address by its wire name.
func newAddedOnWireKind() *Kind { return newAddedKind().withRules(RuleWireShared, RuleAddition) }

func newRemovedKind(rule Rule) *Kind {
	return newKind("removed", "no longer declared").withRules(rule)
}

func newDomainKind() *Kind {
	return newValueKind("domain-changed", textShape, "owned by {after}, was {before}")
}

func newSummaryKind() *Kind {
	return newDocumentationKind("summary-changed", optionalTextShape, "summary {before} → {after}").withCodeOrNone()
}

func newDisplayNameKind() *Kind {
	return newDocumentationKind("display-name-changed", textShape, "display name `{before}` → `{after}`")
}

func newWireNameKind() *Kind {
	return newValueKind("wire-name-changed", textShape, "wire name `{before}` → `{after}`").withRules(RuleWireRenamed)
}

func newRefsKind() *Kind {
	return newDocumentationKind("refs-changed", textListShape, "references [{before}] → [{after}]").withMinimumVersion(StrictOnly)
}

func buildNamingKinds() []*Kind {
	return []*Kind{newWireNameKind(), newDisplayNameKind(), newSummaryKind()}
}

// listValueRules returns extra followed by the rules for a change to the set of values that a member admits.
func listValueRules(extra ...Rule) []Rule {
	return append(extra, RuleValuesWidened, RuleValuesNarrowed, RuleValuesReplaced, RuleValuesGained, RuleValuesLost)
}

// listWireRules returns the rules for a member whose wire form is compared.
func listWireRules() []Rule { return listValueRules(RuleSameWire) }

// listFieldListRules returns the rules for a list of fields that ESS compares as one value.
func listFieldListRules() []Rule {
	return listValueRules(RuleDocumentation, RuleOrder, RuleSameWire, RuleOptionalAdded, RuleOpenStructExtended, RuleRequiredAdded, RuleFieldRemoved, RuleWireRenamed)
}

// buildFieldKinds returns the kinds for a list of fields; noun is "field" or "input".
func buildFieldKinds(noun string) []*Kind {
	kinds := []*Kind{
		newKind(noun+"-added", noun+" `{member}: {after}` added").withAfter("type_ref", textShape).
			withRules(append(listWireRules(), RuleUndecided, RuleOptionalAdded, RuleOpenStructExtended, RuleRequiredAdded)...),
		newKind(noun+"-removed", noun+" `{member}` removed").withRules(append(listWireRules(), RuleUndecided, RuleFieldRemoved)...),
		newValueKind(noun+"-presence-changed", optionalTextShape, noun+" `{member}` presence {before} → {after}").
			withMinimumVersion(StrictOnly).withCodeOrNone().withRules(RuleFollows, RuleSameWire, RuleValuesWidened, RuleValuesNarrowed, RuleValuesReplaced),
		newValueKind(noun+"-type-changed", textShape, noun+" `{member}` is `{after}`, was `{before}`").withConditionalRules(listWireRules()...),
		newValueKind(noun+"-wire-name-changed", textShape, noun+" `{member}` is `{after}` on the wire, was `{before}`").withRules(RuleWireRenamed),
		newDocumentationKind(noun+"-display-name-changed", textShape, noun+" `{member}` is shown as `{after}`, was `{before}`"),
		newDocumentationKind(noun+"-summary-changed", optionalTextShape, noun+" `{member}` summary changed"),
	}
	for _, kind := range kinds {
		kind.withMember("field")
	}
	return append(kinds, newValueKind(noun+"-order-changed", textListShape, noun+"s reordered: {before} → {after}").withRules(RuleOrder))
}

func newInvariantsKind() *Kind {
	return newValueKind("invariants-changed", textListShape, "invariants [{before}] → [{after}]").withFormatter(formatSemicolonList)
}

func buildSystemKinds() []*Kind {
	forConversion := func(kind *Kind) *Kind { return kind.withMember("conversion").withMinimumVersion(StrictOnly) }
	return []*Kind{
		newValueKind("version-changed", numberShape, "version v{before} → v{after}").withRules(RuleVersion),
		newSummaryKind(),
		newKind(UnclassifiedKind, "unclassified model content changed; whole obligations apply").withMinimumVersion(2),
		forConversion(newKind("conversion-added", "conversion `{member}` added")).withRules(RuleAddition),
		forConversion(newKind("conversion-removed", "conversion `{member}` removed")).withRules(RuleUnused),
		forConversion(newDocumentationKind("conversion-reason-changed", textShape, "conversion `{member}` reason changed")),
		newKind("workload-added", "workload `{member}` added").withMember("workload").withMinimumVersion(StrictOnly).withConditionalRules(RuleFollows),
		newKind("workload-removed", "workload `{member}` removed").withMember("workload").withMinimumVersion(StrictOnly).withConditionalRules(RuleFollows),
		newValueKind("replicas-changed", textShape, "workload `{member}` has {after} replicas, had {before}").
			withMember("workload").withMinimumVersion(StrictOnly).withRules(RuleDeployment),
	}
}

func buildDomainKinds() []*Kind {
	return []*Kind{
		newAddedKind().withMinimumVersion(15),
		newRemovedKind(RuleSurfaceRemoved).withVerdicts(Verdicts{Callers: Breaking, Readers: Breaking}).withMinimumVersion(15),
		newWireNameKind().withMinimumVersion(StrictOnly),
		newDisplayNameKind().withMinimumVersion(20),
		newSummaryKind().withMinimumVersion(20),
	}
}

func buildTypeKinds() []*Kind {
	return slices.Concat([]*Kind{
		newAddedKind(),
		newRemovedKind(RuleUnused).withVerdicts(allCompatible).withRules(RuleTypeRemoved, RuleUnused),
		newValueKind("kind-changed", textShape, "a {before} became a {after}").withConditionalRules(listWireRules()...),
		newValueKind("representation-changed", textShape, "wraps `{after}` instead of `{before}`").
			withRelationFunc(compareRepresentations).withConditionalRules(listWireRules()...),
	}, buildFieldKinds("field"), []*Kind{
		newKind("variant-added", "variant `{member}` added").
			withMember("variant").withRelation(Expanded).withRules(RuleSameWire, RuleWireShared, RuleValuesWidened),
		newKind("variant-removed", "variant `{member}` removed").withMember("variant").withRelation(Narrowed).withRules(RuleSameWire, RuleValuesNarrowed),
		newValueKind("variant-order-changed", textListShape, "variants reordered: {before} → {after}").withConditionalRules(RuleOrder),
		newValueKind("variant-type-changed", textShape, "variant `{member}` carries `{after}`, carried `{before}`").
			withMember("variant").withConditionalRules(listWireRules()...),
		newValueKind("variant-wire-name-changed", textShape, "variant `{member}` is `{after}` on the wire, was `{before}`").
			withMember("variant").withMinimumVersion(5).withRules(RuleWireRenamed),
		newDocumentationKind("variant-display-name-changed", textShape, "variant `{member}` display name `{before}` → `{after}`").
			withMember("variant").withMinimumVersion(5),
		newDocumentationKind("variant-summary-changed", textShape, "variant `{member}` summary changed").withMember("variant").withMinimumVersion(5),
		newValueKind("variant-attributes-changed", textListShape, "variant `{member}` attributes [{before}] → [{after}]").
			withMember("variant").withMinimumVersion(StrictOnly).withConditionalRules(RuleAddition),
		newValueKind("union-tag-changed", textShape, "tag field `{before}` → `{after}`").withRules(RuleWireRenamed),
		newInvariantsKind().withConditionalRules(listValueRules(RuleSameMeaning, RuleAddition)...),
		newValueKind("reading-contract-changed", optionalObjectShape, "clock reading contract {before} → {after}").
			withMinimumVersion(3).withFormatter(formatClockReading).withNullTexts("(none)", "(none)"),
		newValueKind("alphabet-changed", optionalTextShape, "alphabet {before} → {after}").
			withMinimumVersion(8).withCodeOrNone().withRelationFunc(compareAlphabets).withConditionalRules(listValueRules(RuleSameMeaning, RuleSameWire)...),
		newKind("prefix-added", "prefix (none) → `{after}`").
			withAfter("after", textShape).withMinimumVersion(11).withRelation(Narrowed).withRules(RuleSameWire, RuleValuesWidened, RuleValuesReplaced, RuleValuesNarrowed),
		newKind("prefix-removed", "prefix `{before}` → (none)").
			withBefore("before", textShape).withMinimumVersion(11).withRelation(Expanded).withRules(RuleSameWire, RuleValuesNarrowed, RuleValuesReplaced, RuleValuesWidened),
		newValueKind("prefix-changed", textShape, "prefix `{before}` → `{after}`").
			withMinimumVersion(11).withRelationFunc(comparePrefixes).withRules(RuleSameWire, RuleValuesWidened, RuleValuesNarrowed, RuleValuesReplaced),
		newValueKind("undeclared-fields-changed", textShape, "undeclared fields are {after}, were {before}").
			withMinimumVersion(18).withRelationFunc(compareUndeclaredPolicies).withRules(RuleValuesWidened, RuleValuesNarrowed),
		newValueKind("shorthand-changed", optionalTextShape, "shorthand {before} → {after}").withMinimumVersion(20).withCodeOrNone().
			withRelationFunc(compareShorthands).withRules(RuleValuesWidened, RuleValuesNarrowed, RuleValuesReplaced),
		newValueKind("ordered-changed", boolShape, "ordered {before} → {after}").withMinimumVersion(23),
	}, buildNamingKinds())
}

func buildEntityKinds() []*Kind {
	return slices.Concat([]*Kind{
		newAddedKind(),
		newRemovedKind(RuleEntityRemoved).withVerdicts(Verdicts{History: Breaking}),
		newDomainKind(),
		newValueKind("identity-renamed", textShape, "identified by `{after}`, was `{before}`").withConditionalRules(RuleSameWire),
		newValueKind("identity-type-changed", textShape, "identity is `{after}`, was `{before}`").withConditionalRules(listWireRules()...),
		newValueKind("identity-wire-name-changed", textShape, "identity is `{after}` on the wire, was `{before}`").withRules(RuleWireRenamed),
		newDocumentationKind("identity-display-name-changed", textShape, "identity is shown as `{after}`, was `{before}`"),
		newDocumentationKind("identity-summary-changed", optionalTextShape, "identity summary changed"),
	}, buildFieldKinds("field"), []*Kind{
		newValueKind("initial-state-changed", textShape, "a new instance starts in `{after}`, started in `{before}`"),
		newKind("terminal-added", "may rest in `{member}` forever").withMember("state").withConditionalRules(RuleFollows),
		newKind("terminal-removed", "may no longer rest in `{member}` forever").withMember("state").withConditionalRules(RuleFollows),
		newKind("transition-added", "permits the move `{member}`").withMember("transition").withRules(RuleAddition),
		newKind("transition-removed", "no longer permits the move `{member}`").withMember("transition").withConditionalRules(RuleMoveWithdrawn),
		newValueKind("transition-route-changed", textShape, "move `{member}` goes {after}, went {before}").
			withMember("transition").withConditionalRules(RuleMoveWithdrawn),
		newDocumentationKind("transition-summary-changed", optionalTextShape, "move `{member}` summary changed").
			withMember("transition").withMinimumVersion(22),
		newValueKind("transition-order-changed", textListShape, "moves reordered: {before} → {after}").withMinimumVersion(StrictOnly).withRules(RuleOrder),
		newInvariantsKind().withConditionalRules(RuleSameMeaning, RuleAddition, RuleInvariantStricter),
		newValueKind("relations-changed", objectListShape, "relations changed: {before} → {after} declarations").
			withMinimumVersion(2).withFormatter(formatCount).withConditionalRules(RuleOrder, RuleAddition),
		newValueKind("provided-changed", boolShape, "rows provided by the deployment {before} → {after}").withMinimumVersion(StrictOnly),
	}, buildNamingKinds())
}

func buildCommandKinds() []*Kind {
	return slices.Concat([]*Kind{
		newAddedOnWireKind().withRules(RuleSameWire, RuleWireShared, RuleAddition),
		newRemovedKind(RuleCallWithdrawn).withVerdicts(Verdicts{Callers: Breaking}).withRules(RuleSameWire, RuleCallWithdrawn),
		newDomainKind(),
	}, buildFieldKinds("input"), []*Kind{
		newDocumentationKind("input-example-changed", optionalTextShape, "input `{member}` example {before} → {after}").
			withMember("field").withMinimumVersion(8).withCodeOrNone(),
		newValueKind("response-changed", objectListShape, "typed command response changed").
			withMinimumVersion(4).withConditionalRules(listFieldListRules()...),
		newValueKind("response-undeclared-fields-changed", textShape, "undeclared response fields are {after}, were {before}").withMinimumVersion(18).
			withRelationFunc(compareUndeclaredPolicies).withVerdictsFunc(classifyUndeclaredResponseFields).withRules(RuleESSTable),
		newValueKind("await-within-changed", optionalTextShape, "awaited within {after}, was {before}").
			withVerdicts(allCompatible).withMinimumVersion(20).withCodeOrNone().withRules(RuleESSTable),
		newValueKind("system-issued-changed", boolShape, "issued only by the system {before} → {after}").
			withMinimumVersion(StrictOnly).withConditionalRules(RuleAddition),
		newValueKind("outcome-order-changed", textListShape, "outcomes reordered: {before} → {after}").
			withConditionalRules(RuleOrder, RuleGuardUndecidable, RuleRequestRefused),
	}, buildOutcomeKinds(), buildNamingKinds(), []*Kind{newRefsKind()})
}

func buildOutcomeKinds() []*Kind {
	const otherPayload = "determines different payload fields"
	kinds := []*Kind{
		newKind("added", "added").withConditionalRules(RuleUnreached, RuleGuardUndecidable, RuleRequestRefused),
		newKind("removed", "removed").withConditionalRules(RuleRequestRefused),
		newValueKind("condition-changed", textShape, "is decided by `{after}`, was `{before}`").
			withConditionalRules(RuleFollows, RuleDocumentation, RuleSameMeaning, RuleGuardUndecidable, RuleRequestRefused),
		newValueKind("subject-changed", optionalTextShape, "{after}, {before} before").
			withNullTexts("changed none", "changes no entity").withConditionalRules(RuleFollows),
		newValueKind("emits-changed", textListShape, "emits [{after}], emitted [{before}]").withConditionalRules(RuleAddition, RuleResultDropped),
		newValueKind("payload-changed", textListShape, otherPayload).withConditionalRules(RuleFollows, RuleAddition),
		newValueKind("error-changed", optionalTextShape, "reports {after}, reported {before}").
			withCodeOrNone().withConditionalRules(RuleRequestRefused),
		newDocumentationKind("summary-changed", optionalTextShape, "summary changed"),
		newValueKind("sets-changed", textListShape, "determined subject fields changed").withMinimumVersion(2).withConditionalRules(RuleFollows),
		newValueKind("refuses-changed", boolShape, "refusal {before} → {after}").withMinimumVersion(2).withConditionalRules(RuleRequestRefused),
		newValueKind("response-payload-changed", textListShape, otherPayload).withMinimumVersion(4).withConditionalRules(RuleFollows, RuleAddition),
		newValueKind("replay-changed", optionalTextShape, "retains {after}, retained {before} before").
			withMinimumVersion(6).withFormatter(formatSome).withNullTexts("None", "None"),
		newValueKind("observation-changed", boolShape, "complete refusal observation {before} → {after}").withMinimumVersion(6).withRules(RuleFollows),
		newValueKind("set-effect-changed", textListShape, "changes [{after}], changed [{before}]").
			withMinimumVersion(9).withFormatter(formatSemicolonList).withRelationFunc(compareSetEffects).withConditionalRules(RuleFollows),
		newKind("error-payload-added", "determines error payload [{after}], determined none").
			withAfter("after", textListShape).withMinimumVersion(12).withConditionalRules(RuleFollows, RuleAddition),
		newKind("error-payload-removed", "determines no error payload, determined [{before}]").
			withBefore("before", textListShape).withMinimumVersion(12).withConditionalRules(RuleFollows),
		newValueKind("error-payload-changed", textListShape, "determines error payload [{after}], determined [{before}]").
			withMinimumVersion(12).withConditionalRules(RuleFollows, RuleAddition),
		newValueKind("accepts-nothing-changed", boolShape, "accepts nothing {before} → {after}").withMinimumVersion(12),
		newValueKind("returns-changed", boolShape, "returns the response {before} → {after}").
			withMinimumVersion(12).withConditionalRules(RuleResultDropped),
		newValueKind("decided-by-caller-changed", boolShape, "decided by the caller {before} → {after}").withMinimumVersion(12),
		newValueKind("one-time-response-changed", textListShape, "one-time response fields: {before} → {after}").
			withMinimumVersion(13).withRelationFunc(compareOneTimeFields),
		newValueKind("compensates-changed", boolShape, "compensates its refusal {before} → {after}").
			withVerdicts(Verdicts{Callers: Breaking, Readers: Breaking}).withMinimumVersion(14).withRules(RuleESSTable),
		newRefsKind(),
	}
	for _, kind := range kinds {
		kind.Name, kind.Text = "outcome-"+kind.Name, "outcome `{member}` "+kind.Text
		kind.withMember("outcome")
	}
	return kinds
}

func buildEventKinds() []*Kind {
	return slices.Concat(
		[]*Kind{newAddedOnWireKind(), newRemovedKind(RuleEventRemoved).withVerdicts(Verdicts{History: Breaking}), newDomainKind()},
		buildFieldKinds("field"), buildNamingKinds(),
	)
}

func buildErrorKinds() []*Kind {
	return slices.Concat([]*Kind{
		newAddedKind(),
		newRemovedKind(RuleUnused).withVerdicts(allCompatible),
		newDomainKind(),
	}, buildFieldKinds("field"), []*Kind{
		newSummaryKind(),
		newValueKind("wire-name-changed", textShape, "wire code `{before}` → `{after}`").withMinimumVersion(4).withRules(RuleWireRenamed),
		newDocumentationKind("display-name-changed", textShape, "display `{before}` → `{after}`").withMinimumVersion(4),
		newDocumentationKind("naming-summary-changed", optionalTextShape, "naming summary changed").withMinimumVersion(4),
	})
}

func buildViewKinds() []*Kind {
	return slices.Concat([]*Kind{
		newAddedOnWireKind().withRules(RuleSameWire, RuleWireShared, RuleAddition),
		newRemovedKind(RuleOutputWithdrawn).withVerdicts(Verdicts{Readers: Breaking}).withRules(RuleSameWire, RuleOutputWithdrawn),
		newDomainKind(),
		newValueKind("source-changed", textShape, "projects `{after}`, projected `{before}`"),
	}, buildFieldKinds("field"), []*Kind{
		newValueKind("filter-changed", optionalTextShape, "contains {after}, contained {before}").
			withFormatter(formatCode).withNullTexts("every instance", "every instance").withConditionalRules(RuleSameMeaning),
		newValueKind("consistency-changed", textShape, "consistency `{before}` → `{after}`").
			withRules(RuleConsistencyStrengthened, RuleConsistencyWeakened),
		newValueKind("params-changed", objectListShape, "parameters changed: {before} → {after}").
			withMinimumVersion(2).withFormatter(formatCount).withConditionalRules(listFieldListRules()...),
		newValueKind("ranking-changed", objectListShape, "ranking changed: {before} → {after} keys").withMinimumVersion(2).withFormatter(formatCount),
		newValueKind("grouping-changed", textListShape, "{after}, was {before}").withMinimumVersion(7).withFormatter(formatGrouping),
		newValueKind("field-aggregate-changed", optionalTextShape, "field `{member}` computes {after}, computed {before}").
			withMember("field").withMinimumVersion(7).asRepeatable().
			withFormatter(formatCode).withNullTexts("not an aggregate", "not an aggregate").withConditionalRules(RuleFollows),
		newValueKind("paging-changed", optionalObjectShape, "{after}, was {before}").
			withMinimumVersion(9).withFormatter(formatPaging).withNullTexts("not paged", "not paged"),
		newValueKind("absent-changed", optionalObjectShape, "answers an absent row with {after}, answered with {before}").
			withVerdicts(Verdicts{Readers: Breaking}).withMinimumVersion(19).withCodeOrNone().withRules(RuleESSTable),
		newValueKind("field-source-changed", optionalTextShape, "field `{member}` is read from {after}, was read from {before}").
			withVerdicts(Verdicts{Readers: Breaking}).withMember("field").withMinimumVersion(21).
			withFormatter(formatCode).withNullTexts("its own row", "its own row").withRules(RuleFollows, RuleESSTable),
	}, buildNamingKinds())
}

func buildActorKinds() []*Kind {
	return append([]*Kind{
		newAddedKind().withRules(RuleCallWithdrawn, RuleViewClosed, RuleAddition),
		newRemovedKind(RuleCallWithdrawn).withVerdicts(Verdicts{Callers: Breaking}).withRules(RuleViewClosed, RuleCallWithdrawn),
		newValueKind("domain-changed", textShape, "declared by {after}, was {before}"),
		newKind("grant-added", "may invoke `{member}`").
			withVerdicts(allCompatible).withMember("command").withRelation(Expanded).withRules(RuleAddition),
		newKind("grant-removed", "may no longer invoke `{member}`").
			withVerdicts(Verdicts{Callers: Breaking}).withMember("command").withRelation(Narrowed).withRules(RuleCallWithdrawn),
		newKind("view-grant-added", "may read `{member}`").withVerdicts(Verdicts{Callers: Unknown, Readers: Unknown}).withMember("view").
			withRelation(Expanded).withMinimumVersion(StrictOnly).withRules(RuleViewClosed, RuleAddition),
		newKind("view-grant-removed", "is no longer granted `{member}`").withVerdicts(Verdicts{Callers: Unknown, Readers: Unknown}).withMember("view").
			withRelation(Narrowed).withMinimumVersion(StrictOnly).withRules(RuleViewUnguarded, RuleViewClosed),
		newValueKind("system-changed", boolShape, "is the system itself {before} → {after}").
			withMinimumVersion(20).withVerdictsFunc(classifySystemActor).withRules(RuleESSTable),
	}, buildNamingKinds()...)
}

func buildComponentKinds() []*Kind {
	return append([]*Kind{
		newAddedKind(),
		newRemovedKind(RuleSurfaceRemoved),
		newKind("owns-added", "owns {member}").withMember("domain").withRules(RuleAddition),
		newKind("owns-removed", "no longer owns {member}").withMember("domain"),
		newKind("accepts-added", "accepts `{member}`").withMember("command").withRules(RuleAddition),
		newKind("accepts-removed", "no longer accepts `{member}`").withMember("command").withRules(RuleCallWithdrawn),
		newKind("publishes-added", "publishes `{member}`").withMember("event").withRules(RuleAddition),
		newKind("publishes-removed", "no longer publishes `{member}`").withMember("event").withRules(RuleOutputWithdrawn),
		newValueKind("reach-changed", textShape, "reach {before} → {after}").withMinimumVersion(2).withConditionalRules(RuleSurfaceRemoved),
		newValueKind("cli-changed", optionalObjectShape, "command-line surface changed").
			withMinimumVersion(2).withConditionalRules(RuleDocumentation, RuleOrder, RuleAddition, RuleSurfaceRemoved),
		newKind("step-added", "starts the step {after}").withAfter("step", textShape).withMinimumVersion(24).asRepeatable(),
		newKind("step-removed", "no longer starts the step {before}").withBefore("step", textShape).withMinimumVersion(24).asRepeatable(),
		newValueKind("step-changed", textShape, "step {before} → {after}").withMinimumVersion(24).asRepeatable(),
		newKind("setting-added", "setting `{member}: {after}` added").withVerdicts(Verdicts{Callers: Unknown}).withMember("setting").
			withAfter("type_ref", textShape).withMinimumVersion(StrictOnly).withRules(RuleOptionalAdded, RuleRequiredAdded),
		newKind("setting-removed", "setting `{member}` removed").
			withVerdicts(Verdicts{Callers: Unknown}).withMember("setting").withMinimumVersion(StrictOnly).withRules(RuleFieldRemoved),
		newValueKind("setting-type-changed", textShape, "setting `{member}` is `{after}`, was `{before}`").
			withVerdicts(Verdicts{Callers: Unknown}).withMember("setting").withMinimumVersion(StrictOnly).withConditionalRules(listWireRules()...),
		newDocumentationKind("setting-summary-changed", optionalTextShape, "setting `{member}` summary changed").
			withMember("setting").withMinimumVersion(StrictOnly),
		newValueKind("setting-order-changed", textListShape, "settings reordered: {before} → {after}").
			withVerdicts(Verdicts{Callers: Unknown}).withMinimumVersion(StrictOnly).withRules(RuleOrder),
		newRefsKind(),
	}, buildNamingKinds()...)
}

func buildBindingKinds() []*Kind {
	return append([]*Kind{
		newAddedKind().withVerdicts(allUnknown).withConditionalRules(RuleAddition),
		newRemovedKind(RuleUndecided),
		newValueKind("event-changed", textShape, "reacts to `{after}`, reacted to `{before}`"),
		newValueKind("cause-changed", objectShape, "cause or required host contract changed: `{before}` → `{after}`").
			withMinimumVersion(3).withFormatter(formatCause).withConditionalRules(RuleDocumentation),
		newValueKind("command-changed", textShape, "invokes `{after}`, invoked `{before}`"),
		newKind("mapping-added", "fills `{member}` from {after}").
			withMember("target").withAfter("value", textShape).withConditionalRules(RuleFollows),
		newKind("mapping-removed", "no longer fills `{member}`").withMember("target").withConditionalRules(RuleFollows),
		newValueKind("mapping-value-changed", textShape, "fills `{member}` from {after}, filled it from {before}").
			withMember("target").withConditionalRules(RuleFollows),
		newValueKind("delivery-changed", textShape, "delivered `{after}`, was `{before}`"),
		newValueKind("failure-changed", textShape, "on failure {after}, was {before}"),
		newValueKind("selection-plan-changed", optionalObjectShape, "ordered typed selection plan changed").
			withMinimumVersion(3).withConditionalRules(RuleFollows),
		newDocumentationKind("context-field-display-changed", textShape, "context field `{member}` display name `{before}` → `{after}`").
			withMember("field").withMinimumVersion(10),
		newDocumentationKind("context-field-summary-changed", optionalTextShape, "context field `{member}` summary {before} → {after}").
			withMember("field").withMinimumVersion(10).withCodeOrNone(),
		newValueKind("refusal-policy-changed", optionalObjectShape, "policy per refusal: {after}, was: {before}").withMinimumVersion(14).
			withFormatter(formatRefusalPolicy).withNullTexts("one universal policy", "one universal policy"),
		newValueKind("predicate-changed", omissibleShape, "invokes {after}, invoked {before}").withMinimumVersion(14).
			withFormatter(formatCondition).withNullTexts("for every occurrence", "for every occurrence"),
		newRefsKind(),
	}, buildNamingKinds()...)
}
