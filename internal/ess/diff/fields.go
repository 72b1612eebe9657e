package diff

import "ripple/internal/ess/model"

// compareNaming compares the wire name, display name and summary. prefix starts the kind names; name is the default of the first two.
func (s scope) compareNaming(prefix string, before, after *model.Naming, name string) {
	if *before == *after {
		return
	}
	compareTextWithDefault(s, prefix+"wire-name-changed", &before.Wire, &after.Wire, name)
	compareTextWithDefault(s, prefix+"display-name-changed", &before.Display, &after.Display, name)
	compareOptionalText(s, prefix+"summary-changed", &before.Summary, &after.Summary)
}

// compareOptionalText compares optional text that has no default.
func compareOptionalText(s scope, kind string, before, after *model.OptionalText) {
	compareValues(s, kind, before, after, encodeJSON)
}

// compareTextWithDefault compares optional text whose default is fallback.
func compareTextWithDefault(s scope, kind string, before, after *model.OptionalText, fallback string) {
	*before, *after = model.NewText(before.Or(fallback)), model.NewText(after.Or(fallback))
	compareOptionalText(s, kind, before, after)
}

func (s scope) compareSubjectNaming(before, after *model.Naming) {
	s.compareNaming("", before, after, model.LastSegment(s.subject))
}

func (s scope) compareOwningDomain(before, after *string) {
	compareText(s, "domain-changed", before, after, "")
}

func getFieldName(field *model.Field) string { return field.Name }

func formatType(ref model.TypeRef) string { return ref.String() }

// compareFields compares the lists of fields at the scope's path. noun is "field" or "input".
func (s scope) compareFields(noun string, before, after *[]model.Field) {
	s.compareFieldResiduals(*before, *after)
	listComparer[model.Field]{
		kindPrefix:  noun,
		getName:     getFieldName,
		formatAdded: func(field *model.Field) string { return field.Type.String() },
		compareMember: func(s scope, before, after *model.Field) {
			compareValues(s, noun+"-type-changed", &before.Type, &after.Type, newTextEncoder(formatType))
			compareText(s, noun+"-presence-changed", &before.Naming.Presence, &after.Naming.Presence, "")
			s.compareNaming(noun+"-", &before.Naming, &after.Naming, before.Name)
			ignoreValues(before, after) // compareFieldResiduals has compared the other keys
		},
	}.compareLists(s, before, after)
}

// compareFieldResiduals adds to the residual each difference outside a field's name, type, wire name, display name and summary.
// The strict rules also compare its presence.
func (s scope) compareFieldResiduals(before, after []model.Field) {
	compareMemberResiduals(s, before, after, getFieldName, func(extra model.Field) (model.Field, bool) {
		extra.Name, extra.Type = "", model.TypeRef{}
		extra.Naming.Wire, extra.Naming.Display, extra.Naming.Summary = model.OptionalText{}, model.OptionalText{}, model.OptionalText{}
		if s.isStrict() {
			extra.Naming.Presence = ""
		}
		return extra, extra != model.Field{}
	})
}

// fieldPayload is a field as a change's payload shows it, with defaults applied.
type fieldPayload struct {
	Name     string             `json:"name"`
	Type     string             `json:"type_ref"`
	Wire     string             `json:"wire"`
	Display  string             `json:"display"`
	Summary  model.OptionalText `json:"summary"`
	Presence string             `json:"presence,omitzero"`
}

func buildFieldPayload(field model.Field) fieldPayload {
	return fieldPayload{
		Name: field.Name, Type: field.Type.String(), Summary: field.Naming.Summary,
		Wire: field.Naming.Wire.Or(field.Name), Display: field.Naming.Display.Or(field.Name),
	}
}

// buildParamPayload is buildFieldPayload that, under the strict rules, includes the presence.
func (s scope) buildParamPayload(param model.Field) fieldPayload {
	payload := buildFieldPayload(param)
	if s.isStrict() {
		payload.Presence = param.Naming.Presence
	}
	return payload
}

// compareKeepingResidual calls compare on a value that ESS reports both as a change and in its residual.
// Under ESS's rules compare receives copies, so the originals remain for the residual.
func compareKeepingResidual[T any](s scope, before, after *T, compare func(before, after *T)) {
	if !s.isStrict() {
		beforeCopy, afterCopy := *before, *after
		before, after = &beforeCopy, &afterCopy
	}
	compare(before, after)
}
