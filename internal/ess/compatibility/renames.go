package compatibility

import (
	"cmp"
	"maps"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// renames maps a list of members to the old and new names of those that were renamed and kept their wire name.
// A list is identified by its declaration, and by Ref.Member if it is one of the lists below.
type renames map[model.Ref]map[string]string

// The field lists of a declaration other than the one that listFields returns.
const (
	responseList = "response"
	paramsList   = "params"
)

// findRenames returns the fields and enum variants of before that after has under another name and the same wire name.
func findRenames(before, after revision) renames {
	found := renames{}
	record := func(owner model.Ref, list string, names map[string]string) {
		if owner.Member = list; len(names) > 0 {
			found[owner] = names
		}
	}
	// Node order has entities before views, whose renames depend on theirs.
	for beforeDecl, afterDecl := range model.Differences(before.Model, after.Model) {
		if beforeDecl == nil || afterDecl == nil {
			continue
		}
		owner := beforeDecl.Ref
		names := pairFields(before.listFields(owner.Kind, owner.Name), after.listFields(owner.Kind, owner.Name))
		switch declared := beforeDecl.Value().(type) {
		case *model.Type:
			if len(declared.Body.Variants.Enum) > 0 {
				getName := func(variant *model.Variant) string { return variant.Name }
				names = pairByWireName(declared.Body.Variants.Enum, model.As[*model.Type](afterDecl).Body.Variants.Enum, getName, getVariantWireName)
			}
		case *model.Entity:
			identity := model.As[*model.Entity](afterDecl).Identity.Name
			maps.DeleteFunc(names, func(oldName, newName string) bool {
				return (oldName == declared.Identity.Name) != (newName == identity)
			})
		case *model.Command:
			record(owner, responseList, pairFields(declared.Response, model.As[*model.Command](afterDecl).Response))
		case *model.View:
			afterView, sourceNames := model.As[*model.View](afterDecl), found[model.Ref{Kind: model.KindEntity, Name: declared.Source}]
			record(owner, paramsList, pairFields(declared.Params, afterView.Params))
			maps.DeleteFunc(names, func(oldName, newName string) bool {
				source := encodeFieldSource(declared, oldName)
				return source != encodeFieldSource(afterView, newName) || source == "" && sourceNames[oldName] != newName
			})
		}
		record(owner, "", names)
	}
	return found
}

// encodeFieldSource returns how view computes its field name, or "" if it copies the field of that name from its source entity.
func encodeFieldSource(view *model.View, name string) string {
	source, _ := view.Computed.Get(name)
	if view.Aggregation != nil {
		if aggregate, found := view.Aggregation.Functions.Get(name); found {
			source += string(model.JSONOf(aggregate))
		}
	}
	for _, reference := range view.References {
		if read := sliceutil.Find(reference.Fields, func(read model.ReferenceRead) bool { return read.Field == name }); read != nil {
			source += reference.Via + " " + reference.Entity + " " + read.Read
		}
	}
	return source
}

func pairFields(before, after []model.Field) map[string]string {
	return pairByWireName(before, after, getFieldName, getFieldWireName)
}

// pairByWireName maps each name that only before has to the name that only after has with the same wire name.
// It skips a wire name that several members of a list share.
func pairByWireName[T any](before, after []T, getName, getWireName func(*T) string) map[string]string {
	if slices.Equal(sliceutil.MapPointers(before, getName), sliceutil.MapPointers(after, getName)) {
		return nil
	}
	groupByWireName := func(members []T) map[string][]string {
		groups := make(map[string][]string, len(members))
		for i := range members {
			wireName := getWireName(&members[i])
			groups[wireName] = append(groups[wireName], getName(&members[i]))
		}
		return groups
	}
	names := map[string]string{}
	beforeByName, afterByName, afterGroups := indexByName(before, getName), indexByName(after, getName), groupByWireName(after)
	for wireName, oldNames := range groupByWireName(before) {
		newNames := afterGroups[wireName]
		if len(oldNames) == 1 && len(newNames) == 1 && afterByName[oldNames[0]] == nil && beforeByName[newNames[0]] == nil {
			names[oldNames[0]] = newNames[0]
		}
	}
	return names
}

// alignment is what still differs once the before revision uses the new names.
type alignment struct {
	changedParts map[changedPart]bool
	// newNames maps the old name of each renamed member or declaration, of any owner, to its new names.
	newNames map[string][]string
}

// changedPart is a member of a declaration, or the aspect of it that a kind without a member compares.
type changedPart struct {
	subject        model.Ref
	aspect, member string
}

func getChangedPart(change *delta.Change) changedPart {
	return changedPart{model.Ref{Kind: change.Kind.Category, Name: change.Subject}, cmp.Or(change.Kind.MemberKey, change.Kind.Name), change.Member}
}

// AlignRenames makes the strict rules compare each member, command and view that is renamed and keeps its wire name with
// its old version. findChanges must return the changes from its argument to the after model. Call it before Classify.
func (c *Classifier) AlignRenames(findChanges func(aligned *model.Model) []delta.Change) {
	if c.rules != delta.Strict {
		return
	}
	declarations, members := findRenamedDeclarations(c.before.Model, c.after.Model), findRenames(c.before, c.after)
	if len(declarations)+len(members) == 0 {
		return
	}
	aligned := aligner{c.before, c.after, members}.buildAlignedModel()
	c.before, c.renames = newRevision(renameDeclarations(aligned, c.after.Model, declarations)), members
	c.alignment = &alignment{map[changedPart]bool{}, map[string][]string{}}
	for _, names := range append(slices.Collect(maps.Values(members)), declarations) {
		for oldName, newName := range names {
			c.alignment.newNames[oldName] = append(c.alignment.newNames[oldName], newName)
		}
	}
	for _, change := range findChanges(c.before.Model) {
		c.alignment.changedParts[getChangedPart(&change)] = true
	}
}

// classifyRename returns the rule for a change that is part of a rename or only follows one, and whether it is. Example:
// `when: grams > 9` → `when: mass > 9`, where the input grams is renamed to mass: follows.
func (c classification) classifyRename() (rule delta.Rule, isRenamed bool) {
	if c.alignment == nil || c.IsUnclassified() {
		return rule, false
	}
	part := getChangedPart(c.Change)
	if rule, isRenamed = c.classifyRenamedMember(); isRenamed || c.alignment.changedParts[part] {
		return rule, isRenamed
	}
	// A mapping, grant or other reference under the old name may have been dropped or edited instead of renamed.
	for _, part.member = range c.alignment.newNames[c.Member] {
		if c.alignment.changedParts[part] {
			return c.getFallbackRule(), true
		}
	}
	containsRename := slices.Contains([]string{"added", "removed", "response-changed", "params-changed", "identity-renamed"}, c.Kind.Name)
	return selectRule(containsRename, delta.RuleSameWire, delta.RuleFollows), true
}

func (c classification) getFallbackRule() delta.Rule { return c.Kind.Strict[len(c.Kind.Strict)-1] }

// classifyRenamedMember returns the rule for the removal or the addition that a rename consists of, and whether the change is one. Example:
// `grams: Integer` → `mass: Integer` with `wire: grams`: same-wire.
func (c classification) classifyRenamedMember() (rule delta.Rule, isRenamed bool) {
	names := c.renames[model.Ref{Kind: c.Kind.Category, Name: c.Subject}]
	var newName string
	switch c.Kind.Name {
	case "field-removed", "input-removed", "variant-removed":
		newName, isRenamed = names[c.Member]
	case "field-added", "input-added", "variant-added":
		newName, isRenamed = c.Member, slices.Contains(slices.Collect(maps.Values(names)), c.Member)
	}
	if !isRenamed {
		return rule, false
	}
	// The aligned before revision has the old member under newName.
	if c.Kind.MemberKey == "variant" {
		before, after := findSubjects[model.Type](c)
		keepsAttributes := slices.Equal(encodeAttributes(before, newName), encodeAttributes(after, newName))
		return selectRuleOrUndecided(keepsAttributes && (!before.Ordered || hasEqualPredecessors(before, after, newName)), delta.RuleSameWire), true
	}
	findIn := func(r revision) *model.Field {
		return model.FindField(r.listFields(c.Kind.Category, c.Subject), newName)
	}
	return c.newWireComparison().compareFields(findIn(c.before), findIn(c.after)).selectWireRule(), true
}

// hasEqualPredecessors reports whether each variant that both enums have precedes the variant name in both or in neither.
func hasEqualPredecessors(before, after *model.Type, name string) bool {
	beforeIndex, afterIndex := findVariantIndex(before, name), findVariantIndex(after, name)
	for i, variant := range before.Body.Variants.Enum {
		if index := findVariantIndex(after, variant.Name); index >= 0 && (i < beforeIndex) != (index < afterIndex) {
			return false
		}
	}
	return true
}
