package diff

import (
	"strings"

	"ripple/internal/ess/model"
)

func (s scope) compareEntity(before, after *model.Entity) {
	s.compareOwningDomain(&before.Domain, &after.Domain)
	s.compareSubjectNaming(&before.Naming, &after.Naming)
	s.compareIdentity(&before.Identity, &after.Identity)
	s.withPath("fields").compareFields("field", &before.Fields, &after.Fields)
	s.withPath("lifecycle").compareLifecycle(&before.Lifecycle, &after.Lifecycle)
	s.compareInvariants(&before.Invariants, &after.Invariants)
	compareValues(s, "relations-changed", &before.Relations, &after.Relations, encodeJSON)
	compareValues(s, "provided-changed", &before.Provided, &after.Provided, encodeJSON)
	ignoreValues(&before.StateType, &after.StateType)
}

// compareIdentity compares the identity fields even if their names differ, so each one's naming defaults to its own name.
func (s scope) compareIdentity(before, after *model.Field) {
	for _, field := range []*model.Field{before, after} {
		field.Naming.Wire, field.Naming.Display = model.NewText(field.Naming.Wire.Or(field.Name)), model.NewText(field.Naming.Display.Or(field.Name))
	}
	compareText(s, "identity-renamed", &before.Name, &after.Name, "")
	compareValues(s, "identity-type-changed", &before.Type, &after.Type, newTextEncoder(formatType))
	s.compareNaming("identity-", &before.Naming, &after.Naming, "")
}

func (s scope) compareLifecycle(before, after *model.Lifecycle) {
	ignoreCopies(s, &before.States, &after.States) // the variants of the entity's state enum
	ignoreCopies(s, &before.Naming, &after.Naming) // and their names
	compareText(s, "initial-state-changed", &before.Initial, &after.Initial, "")
	s.withPath("terminal").compareNameSets("terminal", &before.Terminal, &after.Terminal)
	listComparer[model.Transition]{
		kindPrefix: "transition", getName: func(t *model.Transition) string { return t.Name },
		compareMember: func(s scope, before, after *model.Transition) {
			compareOptionalText(s, "transition-summary-changed", &before.Summary, &after.Summary)
			beforeRoute, afterRoute := model.Transition{From: takeValue(&before.From), To: takeValue(&before.To)}, model.Transition{From: takeValue(&after.From), To: takeValue(&after.To)}
			compareValues(s, "transition-route-changed", &beforeRoute, &afterRoute, newTextEncoder(formatRoute))
		},
	}.compareLists(s.withPath("transitions"), &before.Transitions, &after.Transitions)
}

func formatRoute(t model.Transition) string { return strings.Join(t.From, ", ") + " -> " + t.To }
