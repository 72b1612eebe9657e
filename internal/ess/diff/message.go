package diff

import "ripple/internal/ess/model"

func (s scope) compareEvent(before, after *model.Event) {
	s.compareOwningDomain(&before.Domain, &after.Domain)
	s.compareSubjectNaming(&before.Naming, &after.Naming)
	s.withPath("fields").compareFields("field", &before.Fields, &after.Fields)
}

func (s scope) compareError(before, after *model.Error) {
	s.compareOwningDomain(&before.Domain, &after.Domain)
	s.withPath("fields").compareFields("field", &before.Fields, &after.Fields)
	compareOptionalText(s, "summary-changed", &before.Summary, &after.Summary)
	compareTextWithDefault(s, "wire-name-changed", &before.Naming.Wire, &after.Naming.Wire, s.subject)
	compareTextWithDefault(s, "display-name-changed", &before.Naming.Display, &after.Naming.Display, model.LastSegment(s.subject))
	compareOptionalText(s, "naming-summary-changed", &before.Naming.Summary, &after.Naming.Summary)
}
