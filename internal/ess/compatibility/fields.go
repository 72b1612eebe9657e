package compatibility

import (
	"cmp"
	"slices"

	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// findChangedField returns the changed field in each revision, or nil where it is not declared.
func (c classification) findChangedField() (before, after *model.Field) {
	kind := c.Kind.Category
	findIn := func(r revision) *model.Field {
		switch declared := r.Find(kind, c.Subject).Value().(type) {
		case *model.Entity:
			if c.Member == "" {
				return &declared.Identity
			}
			return model.FindField(declared.Fields, c.Member)
		case *model.Component:
			if setting := findSetting(declared, c.Member); setting != nil {
				return &model.Field{Name: setting.Name, Type: setting.Type}
			}
		}
		return model.FindField(r.listFields(kind, c.Subject), c.Member)
	}
	return findIn(c.before), findIn(c.after)
}

// listFields returns the fields of a declaration, or the inputs of a command. It returns nil if name is not declared.
func (r revision) listFields(kind model.Kind, name string) []model.Field {
	entry := r.Find(kind, name)
	if entry == nil {
		return nil
	}
	switch declared := entry.Value().(type) {
	case *model.Type:
		return declared.Body.Fields
	case *model.Entity:
		return append(slices.Clip(declared.Fields), declared.Identity)
	case *model.Command:
		return declared.Input
	case *model.Event:
		return declared.Fields
	case *model.Error:
		return declared.Fields
	case *model.View:
		return declared.Fields
	}
	return nil
}

// listRowFields returns the fields that a predicate over entity can read, including `state`, with prefix before each name.
func (r revision) listRowFields(entity, prefix string) []model.Field {
	state := model.Field{Name: "state", Type: model.TypeRef{Kind: model.Declared, Name: entity + model.StateSuffix}}
	return prefixFields(prefix, append(r.listFields(model.KindEntity, entity), state))
}

func prefixFields(prefix string, fields []model.Field) []model.Field {
	return editClones(fields, func(field *model.Field) { field.Name = prefix + field.Name })
}

// classifyAddedField returns the rule for adding field to a list. wasOpen is set if the list ignored undeclared fields. Example:
// no field → `note: Optional<String>`: optional-added, but required-added with `presence: null_when_absent`.
func classifyAddedField(field *model.Field, wasOpen bool) delta.Rule {
	if !field.IsOmittable() {
		return delta.RuleRequiredAdded
	}
	return selectRule(wasOpen, delta.RuleOpenStructExtended, delta.RuleOptionalAdded)
}

// wasOpen reports whether the changed struct or response ignored undeclared fields in the before revision.
func (c classification) wasOpen() bool {
	if c.Kind.Name == "response-changed" {
		return findDecl[model.Command](c.before, c.Subject).UndeclaredFields != ""
	}
	return c.Kind.Category == model.KindType && c.before.ignoresUndeclaredFields(c.Subject)
}

// classifyPresence returns the rule for a change to how the absence of a field is encoded. Example:
// omitted_when_absent → omitted_or_null: values-widened.
func classifyPresence(before, after *model.Field) delta.Rule {
	if before.Type.Kind != model.Optional || after.Type.Kind != model.Optional {
		return delta.RuleFollows // the change of the type compares the presence too
	}
	return compareSupport(before.IsOmittable(), after.IsOmittable()).combineWorst(compareSupport(isNullable(before), isNullable(after))).selectWireRule()
}

// classifyFieldList returns the worst rule over the fields of a list that ESS compares as one value. Example:
// response [id, total] → [id]: field-removed (total).
func (c classification) classifyFieldList(before, after []model.Field) delta.Rule {
	worst, worstVerdict := delta.RuleDocumentation, delta.Compatible
	uses := c.getUses()
	addRule := func(rule delta.Rule, name string) {
		verdicts := cmp.Or(rule.Row().Verdicts, &unknownVerdicts).RestrictToUses(uses)
		*c.partVerdicts = c.partVerdicts.CombineWorst(verdicts)
		verdict := verdicts.Overall()
		if verdict > worstVerdict || worst == delta.RuleDocumentation {
			worst, worstVerdict = rule, verdict
			if verdict == delta.Breaking {
				c.Compatibility.Example = "`" + name + "`"
			}
		}
	}
	remaining := indexByName(after, getFieldName)
	for i := range before {
		beforeField, afterField := &before[i], remaining[before[i].Name]
		delete(remaining, beforeField.Name)
		if afterField == nil {
			addRule(delta.RuleFieldRemoved, beforeField.Name)
			continue
		}
		if !beforeField.Type.Equal(&afterField.Type) || beforeField.Naming.Presence != afterField.Naming.Presence {
			addRule(c.newWireComparison().compareFields(beforeField, afterField).selectWireRule(), beforeField.Name)
		}
		if getFieldWireName(beforeField) != getFieldWireName(afterField) {
			addRule(delta.RuleWireRenamed, beforeField.Name)
		}
		if beforeField.Naming.Code != afterField.Naming.Code {
			addRule(delta.RuleUndecided, beforeField.Name)
		}
	}
	for i := range after {
		if remaining[after[i].Name] != nil {
			addRule(classifyAddedField(&after[i], c.wasOpen()), after[i].Name)
		}
	}
	if !slices.EqualFunc(before, after, func(a, b model.Field) bool { return a.Name == b.Name }) {
		addRule(delta.RuleOrder, "")
	}
	return worst
}

func indexByName[T any](items []T, name func(*T) string) map[string]*T {
	found := make(map[string]*T, len(items))
	for i := range items {
		found[name(&items[i])] = &items[i]
	}
	return found
}
