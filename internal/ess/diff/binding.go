package diff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

func (s scope) compareBinding(before, after *model.Binding) {
	s.compareSubjectNaming(&before.Naming, &after.Naming)
	s.compareCause(before, after)
	compareText(s, "command-changed", &before.Command, &after.Command, "")
	listComparer[model.Assignment]{
		kindPrefix: "mapping", unordered: true,
		getName:     func(a *model.Assignment) string { return a.Target },
		formatAdded: func(a *model.Assignment) string { return formatAssignedValue(*a) },
		compareMember: func(s scope, before, after *model.Assignment) {
			compareValues(s, "mapping-value-changed", before, after, newTextEncoder(formatAssignedValue))
		},
	}.compareLists(s.withPath("mapping"), &before.Mapping, &after.Mapping)
	compareText(s, "delivery-changed", &before.Delivery, &after.Delivery, "")
	s.compareFailurePolicy(before, after)
	compareValues(s, "refs-changed", &before.Refs, &after.Refs, encodeJSON)

	compareKeepingResidual(s, &before.Selection, &after.Selection, func(before, after **model.BindingSelection) {
		compareValues(s, "selection-plan-changed", before, after, func(selection *model.BindingSelection) jsontext.Value {
			return encodeJSON(cmp.Or(selection, &model.BindingSelection{}).Plan)
		})
	})
	getCondition := func(b *model.Binding) *model.Predicate {
		return new(cmp.Or(b.Where, &model.BindingCondition{}).Predicate)
	}
	compareValues(s, "predicate-changed", getCondition(before), getCondition(after), func(p model.Predicate) jsontext.Value { return p })
	ignoreCopies(s, &before.Where, &after.Where) // the types of the event fields that it reads
}

// bindingCause is the payload of `cause-changed`. Exactly one field is set.
type bindingCause struct {
	Event    string         `json:"event,omitzero"`
	External *externalCause `json:"external,omitzero"`
	Periodic *periodicCause `json:"periodic,omitzero"`
}

type externalCause struct {
	Event     string              `json:"event"`
	Authority string              `json:"authority"`
	Fields    []model.SourceField `json:"context_fields"`
}

// periodicCause is model.Periodic without the Context and Read lists, which duplicate those of its host.
type periodicCause struct {
	model.Periodic `json:",inline"`
	Context        struct{} `json:"context,omitzero"`
	Read           struct{} `json:"read,omitzero"`
}

func buildCausePayload(b *model.Binding) bindingCause {
	switch {
	case b.Periodic != nil:
		return bindingCause{Periodic: &periodicCause{Periodic: *b.Periodic}}
	case b.Context != nil:
		return bindingCause{External: &externalCause{b.Event, b.Context.Authority, sliceutil.Map(b.Context.Fields, func(f model.Field) model.SourceField {
			field := model.SourceField{Name: f.Name, Type: f.Type.String()}
			if f.Naming.Wire.Or(f.Name) != f.Name {
				field.Wire = f.Naming.Wire
			}
			return field
		})}}
	}
	return bindingCause{Event: b.Event}
}

// compareCause compares what triggers a binding: an event, an external delivery or a period.
func (s scope) compareCause(before, after *model.Binding) {
	getContext := func(b *model.Binding) *bindingCause {
		return new(buildCausePayload(&model.Binding{Periodic: b.Periodic, Context: b.Context}))
	}
	if _, differs := diffAsJSON(getContext(before), getContext(after)); differs {
		compareValues(s, "cause-changed", new(buildCausePayload(before)), new(buildCausePayload(after)), encodeJSON)
		ignoreValues(&before.Event, &after.Event)
	}
	compareText(s, "event-changed", &before.Event, &after.Event, "")
	compareKeepingResidual(s, &before.Periodic, &after.Periodic, func(before, after **model.Periodic) { ignoreCopies(s, before, after) })

	takeFields := func(b *model.Binding) []model.Field {
		return cmp.Or(takeValue(&b.Context), &model.DeliveryContext{}).Fields
	}
	beforeFields, afterFields := takeFields(before), takeFields(after)
	s.withPath("when", "context_fields").compareFieldResiduals(beforeFields, afterFields)
	for _, pair := range matchByName(beforeFields, afterFields, getFieldName).pairs {
		if pair.isInBoth() && pair.before.Naming != pair.after.Naming {
			field, beforeNaming, afterNaming := enterMember(s, pair.name, pair.before, pair.after), pair.before.Naming, pair.after.Naming
			compareTextWithDefault(field, "context-field-display-changed", &beforeNaming.Display, &afterNaming.Display, pair.name)
			compareOptionalText(field, "context-field-summary-changed", &beforeNaming.Summary, &afterNaming.Summary)
		}
	}
}

func (s scope) compareFailurePolicy(before, after *model.Binding) {
	if before.OnRefusal == nil || after.OnRefusal == nil {
		compareText(s, "failure-changed", new(formatFailurePolicy(before)), new(formatFailurePolicy(after)), "")
	}
	compareValues(s, "refusal-policy-changed", new(buildPolicyPayload(before.OnRefusal)), new(buildPolicyPayload(after.OnRefusal)), encodeJSON)
	ignoreCopies(s, &before.Failure, &after.Failure)
	ignoreCopies(s, &before.Escalation, &after.Escalation)
	ignoreCopies(s, &before.Retry, &after.Retry)
	ignoreCopies(s, &before.OnRefusal, &after.OnRefusal) // its lists are in the command's order
}

func formatFailurePolicy(b *model.Binding) string {
	if b.OnRefusal != nil {
		return "selected per refusal, otherwise " + formatAction(b.OnRefusal.Fallback)
	}
	return formatAction(model.Action{Policy: b.Failure, Bound: b.Retry, Emits: b.Escalation})
}

func formatAction(action model.Action) string {
	if action.Bound == nil {
		return delta.FailureText(action.Policy, action.Emits, "", nil)
	}
	return delta.FailureText(action.Policy, action.Emits, strconv.FormatUint(action.Bound.Attempts, 10), action.Bound.Final)
}

// policyPayload is the payload of `refusal-policy-changed`.
type policyPayload struct {
	Refusals []actionPayload `json:"refusals"`
	Fallback actionPayload   `json:"fallback"`
}

type actionPayload struct {
	Outcome  string   `json:"outcome,omitzero"`
	Policy   string   `json:"policy"`
	Attempts uint64   `json:"attempts,omitzero"`
	Final    []string `json:"final,omitempty"`
	Emits    string   `json:"emits,omitzero"`
}

func buildPolicyPayload(table *model.RefusalPolicy) *policyPayload {
	if table == nil {
		return nil
	}
	buildAction := func(a model.Action) actionPayload {
		bound := cmp.Or(a.Bound, &model.Retry{})
		return actionPayload{a.Outcome, a.Policy, bound.Attempts, slices.Sorted(slices.Values(bound.Final)), a.Emits}
	}
	refusals := sliceutil.Map(table.Refusals, buildAction)
	slices.SortFunc(refusals, func(a, b actionPayload) int { return strings.Compare(a.Outcome, b.Outcome) })
	return &policyPayload{refusals, buildAction(table.Fallback)}
}
