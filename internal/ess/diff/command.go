package diff

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

func (s scope) compareCommand(before, after *model.Command) {
	s.compareOwningDomain(&before.Domain, &after.Domain)
	s.compareSubjectNaming(&before.Naming, &after.Naming)
	s.compareExamples(before, after)
	s.withPath("input").compareFields("input", &before.Input, &after.Input)
	compareKeepingResidual(s, &before.Response, &after.Response, func(before, after *[]model.Field) {
		compareValues(s, "response-changed", before, after, encodeFields)
	})
	compareValues(s, "response-undeclared-fields-changed", &before.UndeclaredFields, &after.UndeclaredFields,
		newTextEncoder(func(policy string) string { return formatUndeclaredPolicy(policy == formatUndeclaredPolicy(true)) }))
	compareText(s, "await-within-changed", &before.AwaitWithin, &after.AwaitWithin, "")
	s.compareIssuers(before, after)
	compareValues(s, "refs-changed", &before.Refs, &after.Refs, encodeJSON)

	outcomeName := func(outcome *model.Outcome) string { return outcome.Name }
	if !s.supportsKind("outcome-refs-changed") {
		compareMemberResiduals(s.withPath("outcomes"), before.Outcomes, after.Outcomes, outcomeName, func(outcome model.Outcome) (outcomeRefs, bool) {
			return outcomeRefs{outcome.Refs}, len(outcome.Refs) > 0
		})
	}
	listComparer[model.Outcome]{kindPrefix: "outcome", getName: outcomeName, compareMember: scope.compareOutcome}.compareLists(s.withPath("outcomes"), &before.Outcomes, &after.Outcomes)
}

// compareIssuers compares whether only the system issues the command. From the version that has
// system actors, ESS reports this through the actors' changes instead.
func (s scope) compareIssuers(before, after *model.Command) {
	compareValues(s, "system-issued-changed", &before.SystemIssued, &after.SystemIssued, encodeJSON)
	if before.SystemIssued != after.SystemIssued && s.supportsVersion(delta.FindKind(model.KindActor, "system-changed").Since) {
		s.issuersChanged = true
		ignoreCopies(s, &before.SystemIssued, &after.SystemIssued)
	}
}

type outcomeRefs struct {
	Refs []string `json:"refs"`
}

func encodeFields(fields []model.Field) jsontext.Value {
	return encodeJSON(sliceutil.Map(fields, buildFieldPayload))
}

// compareExamples compares the examples of the inputs that both revisions have.
func (s scope) compareExamples(before, after *model.Command) {
	if len(before.Examples)+len(after.Examples) == 0 {
		return
	}
	inputs := map[string]bool{}
	for _, pair := range matchByName(before.Input, after.Input, getFieldName).pairs {
		inputs[pair.name] = pair.isInBoth()
	}
	for _, pair := range matchEntries(before.Examples, after.Examples) {
		if inputs[pair.name] {
			compareMember(s, "input-example-changed", pair, func(value *jsontext.Value) string { return string(*value) })
		}
	}
	ignoreCopies(s, &before.Examples, &after.Examples)
}

func (s scope) compareOutcome(before, after *model.Outcome) {
	if !s.compareCopies {
		clearTransitionSummaries(before)
		clearTransitionSummaries(after)
	}
	s.compareSets(before, after) // must precede the comparison that clears Subject
	s.compareConditions(before, after)
	compareValues(s, "outcome-subject-changed", &before.Subject, &after.Subject, newTextEncoder(formatSubject))
	compareValues(s, "outcome-emits-changed", &before.Emits, &after.Emits, encodeJSON)
	payloadKind := "outcome-payload-changed"
	if slices.ContainsFunc(slices.Concat(before.Payload, after.Payload), usesResponseValue) {
		payloadKind = "outcome-response-payload-changed"
	}
	compareValues(s, payloadKind, &before.Payload, &after.Payload, func(payloads []model.Payload) jsontext.Value { return encodeJSON(formatPayloads(payloads)) })
	s.compareErrorPayload(before, after)
	compareText(s, "outcome-error-changed", &before.Error, &after.Error, "")
	compareOptionalText(s, "outcome-summary-changed", &before.Summary, &after.Summary)
	s.compareReplay(before, after)

	takeRefuses := func(outcome *model.Outcome) *bool {
		declared := takeValue(&outcome.Refuses)
		return new(declared == nil || *declared)
	}
	compareValues(s, "outcome-refuses-changed", takeRefuses(before), takeRefuses(after), encodeJSON)
	compareValues(s, "outcome-observation-changed", &before.CompleteRefusal, &after.CompleteRefusal, encodeJSON)
	compareValues(s, "outcome-accepts-nothing-changed", &before.AcceptsNothing, &after.AcceptsNothing, encodeJSON)
	compareValues(s, "outcome-returns-changed", &before.Returns, &after.Returns, encodeJSON)
	compareValues(s, "outcome-decided-by-caller-changed", &before.DecidedByCaller, &after.DecidedByCaller, encodeJSON)
	compareValues(s, "outcome-compensates-changed", &before.Compensates, &after.Compensates, encodeJSON)

	takeOneTimeFields := func(outcome *model.Outcome) *[]string {
		return new(slices.Sorted(slices.Values(takeValue(&outcome.OneTimeResponse))))
	}
	compareValues(s, "outcome-one-time-response-changed", takeOneTimeFields(before), takeOneTimeFields(after), encodeJSON)
	takeEffects := func(outcome *model.Outcome) *setEffects {
		return &setEffects{takeValue(&outcome.Instances), takeValue(&outcome.Affects)}
	}
	compareValues(s, "outcome-set-effect-changed", takeEffects(before), takeEffects(after), func(e setEffects) jsontext.Value { return encodeJSON(e.formatLines()) })

	compareValues(s, "outcome-refs-changed", &before.Refs, &after.Refs, encodeJSON)
	ignoreValues(&before.Refs, &after.Refs) // under ESS's rules, compareMemberResiduals has compared them
	ignoreValues(&before.TestStrategy, &after.TestStrategy)
	ignoreValues(&before.RetainsResult, &after.RetainsResult)
}

// compareConditions counts `before_row` as a part of the condition, as ESS does. The strict rules leave
// it in the residual, because their search for requests does not model it.
func (s scope) compareConditions(before, after *model.Outcome) {
	content, differs := diffAsJSON(&before.Condition, &after.Condition)
	if !differs && (before.BeforeRow == after.BeforeRow || s.isStrict()) {
		return
	}
	takeCondition := func(outcome *model.Outcome) jsontext.Value {
		text := formatCondition(takeValue(&outcome.Condition))
		if !s.isStrict() && takeValue(&outcome.BeforeRow) {
			text += "; before the row"
		}
		return model.Quote(text)
	}
	s.reportChange("outcome-condition-changed", takeCondition(before), takeCondition(after), content)
}

func (s scope) compareSets(before, after *model.Outcome) {
	if content, differs := diffAsJSON(&before.Sets, &after.Sets); differs {
		s.reportChange("outcome-sets-changed", takeSets(s.before, before), takeSets(s.after, after), content)
	}
}

// takeSets clears outcome.Sets and returns their payload, which flags an update of the subject's identity in m.
func takeSets(m *model.Model, outcome *model.Outcome) jsontext.Value {
	var entity *model.Entity
	if subject := outcome.Subject; subject != nil && subject.Effect == model.Updates {
		entity = model.As[*model.Entity](m.Find(model.KindEntity, subject.Entity))
	}
	return encodeJSON(sliceutil.Map(takeValue(&outcome.Sets), func(set model.Assignment) string {
		if entity != nil && set.Target == entity.Identity.Name {
			return formatAssignment(set) + ", re-keying the record"
		}
		return formatAssignment(set)
	}))
}

// clearTransitionSummaries removes the outcome's copies of transition summaries. The declaring entity reports their changes.
func clearTransitionSummaries(outcome *model.Outcome) {
	withoutSummary := func(transition *model.Transition) *model.Transition {
		if transition == nil {
			return nil
		}
		return &model.Transition{Name: transition.Name, From: transition.From, To: transition.To}
	}
	if outcome.Subject != nil {
		outcome.Subject = new(*outcome.Subject)
		outcome.Subject.Transition = withoutSummary(outcome.Subject.Transition)
	}
	if outcome.Instances != nil {
		outcome.Instances = new(*outcome.Instances)
		outcome.Instances.Transition = withoutSummary(outcome.Instances.Transition)
	}
	outcome.Affects = slices.Clone(outcome.Affects)
	for i := range outcome.Affects {
		outcome.Affects[i].Moves = withoutSummary(outcome.Affects[i].Moves)
	}
}

// usesResponseValue reports whether a field of payload is read from the response or generated.
func usesResponseValue(payload model.Payload) bool {
	return slices.ContainsFunc(payload.Fields, func(field model.Assignment) bool {
		return field.Value.Kind == "response_field" || field.Value.Kind == "generated"
	})
}

func (s scope) compareErrorPayload(before, after *model.Outcome) {
	beforePayload, afterPayload := model.Payload{Fields: takeValue(&before.ErrorPayload)}, model.Payload{Fields: takeValue(&after.ErrorPayload)}
	if _, differs := diffAsJSON(&beforePayload, &afterPayload); differs {
		beforePayload.Event, afterPayload.Event = before.Error, after.Error
		compareValues(s, formatPartKind("outcome-error-payload-", len(beforePayload.Fields) == 0, len(afterPayload.Fields) == 0), &beforePayload, &afterPayload,
			func(payload model.Payload) jsontext.Value {
				return encodeJSON(formatPayloads([]model.Payload{payload}))
			})
	}
}

func (s scope) compareReplay(before, after *model.Outcome) {
	getOrigin := func(replay *model.Replay) string { return cmp.Or(replay, &model.Replay{}).Origin }
	if getOrigin(before.Replays) != getOrigin(after.Replays) {
		compareValues(s, "outcome-replay-changed", &before.Replays, &after.Replays, newTextEncoder(getOrigin))
	}
	ignoreCopies(s, &before.Replays, &after.Replays) // the origin's subject
}
