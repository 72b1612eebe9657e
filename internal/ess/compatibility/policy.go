package compatibility

import (
	"slices"

	"ripple/internal/delta"
	"ripple/internal/ess/model"
	"ripple/internal/project"
)

// TypeUsage is how the subject of a type change is used.
type TypeUsage struct {
	// Uses are the modelled uses and the declared ones.
	Uses delta.Uses
	// DirectUses are declared for the type itself, so no change of another declaration reports their loss.
	DirectUses delta.Uses
	// UnreferencedTypes are the outermost types without any use that are or contain the type.
	UnreferencedTypes []string
	// PolicyEntries are the entries that the other fields depend on.
	PolicyEntries []delta.PolicyEntry
}

// ClassifyWithPolicy classifies change, then applies policy, which may be nil. defaultUsage and usage describe a
// type change without and with the policy.
func (c *Classifier) ClassifyWithPolicy(change *delta.Change, policy *project.Policy, defaultUsage, usage TypeUsage) {
	result := c.classifyByUsage(change, defaultUsage)
	effect := delta.PolicyEffect{Default: result.Verdicts}
	if len(usage.PolicyEntries) > 0 {
		if result = c.classifyByUsage(change, usage); result.Verdicts != effect.Default {
			effect.Entries = usage.PolicyEntries
		}
	}
	change.Compatibility = result
	if key, pattern, verdicts := c.findTolerance(change, policy); pattern != nil && verdicts != result.Verdicts {
		result.Verdicts = verdicts
		effect.Entries = append(effect.Entries, delta.PolicyEntry{Key: key, Location: pattern.Location.String()})
	}
	if result.Verdicts != effect.Default {
		result.Policy = &effect
	}
	if result.Overall() == delta.Compatible {
		result.UnreferencedTypes = nil
	} else if level := policy.FindLevel(result.Rule, change.Subject); level != nil {
		result.Level = &delta.PolicyLevel{Name: string(level.Level), Location: level.Location.String()}
	}
	change.Compatibility = result
}

// classifyByUsage classifies change by its known uses. If an unreferenced type may have further uses, a compatible
// verdict becomes unknown where some use would not be compatible. Example:
// a variant removed from an enum that nothing references: unknown for callers and history.
func (c *Classifier) classifyByUsage(change *delta.Change, usage TypeUsage) delta.Compatibility {
	isRemoved := change.Kind.Category == model.KindType && change.Kind.Name == "removed"
	classify := func(uses, directUses delta.Uses) delta.Compatibility {
		change.Compatibility = delta.Compatibility{Uses: uses}
		c.Classify(change)
		if isRemoved && directUses != 0 && change.Compatibility.Rule == delta.RuleUnused && !c.isMovedType(change.Subject) {
			change.ClassifyByRule(delta.RuleTypeRemoved, directUses)
		}
		return change.Compatibility
	}
	known := classify(usage.Uses, usage.DirectUses)
	// The removal of a contained type also changes the type that contained it.
	if len(usage.UnreferencedTypes) == 0 || isRemoved && !slices.Contains(usage.UnreferencedTypes, change.Subject) {
		return known
	}
	const allUses = delta.Input | delta.Output | delta.Stored
	possible := classify(usage.Uses|allUses, allUses)
	verdicts := known.CombineWorst(delta.Verdicts{
		Callers: min(possible.Callers, delta.Unknown), Readers: min(possible.Readers, delta.Unknown), History: min(possible.History, delta.Unknown),
	})
	if verdicts == known.Verdicts {
		return known
	}
	possible.Verdicts, possible.Uses, possible.UnreferencedTypes = verdicts, known.Uses, usage.UnreferencedTypes
	return possible
}

// isMovedType reports whether a new type has the local name and the wire form of the removed type called name. Another
// local name is not enough, since the name of an unreferenced type may be all that identifies its contract.
func (c *Classifier) isMovedType(name string) bool {
	return slices.ContainsFunc(c.getAddedTypes()[model.LastSegment(name)], func(added string) bool {
		before, after := model.TypeRef{Kind: model.Declared, Name: name}, model.TypeRef{Kind: model.Declared, Name: added}
		return c.newWireComparison().compareTypes(&before, &after) == assignability{}
	})
}

// indexAddedTypes returns the names of the types that only the after revision declares, by local name.
func (c *Classifier) indexAddedTypes() map[string][]string {
	added := map[string][]string{}
	for before, after := range model.Differences(c.before.Model, c.after.Model) {
		if before == nil && after.Ref.Kind == model.KindType {
			localName := model.LastSegment(after.Ref.Name)
			added[localName] = append(added[localName], after.Ref.Name)
		}
	}
	return added
}

// findTolerance returns the entry of policy that declares the classified change harmless in some dimension, with its
// key and the resulting verdicts. pattern is nil if there is none.
func (c *Classifier) findTolerance(change *delta.Change, policy *project.Policy) (key string, pattern *project.Pattern, verdicts delta.Verdicts) {
	verdicts = change.Compatibility.Verdicts
	switch rule := change.Compatibility.Rule; {
	case change.Kind.Name == "variant-added" && rule == delta.RuleValuesWidened:
		verdicts.Readers = delta.Verdicts{}.RestrictToUses(change.Compatibility.Uses).Readers // an unmodelled use stays unknown
		return "open_enums", policy.FindOpenEnum(change.Subject), verdicts
	case change.Kind.Name == "outcome-added" && rule == delta.RuleUndecided:
		if added := findDecl[model.Command](c.after, change.Subject).FindOutcome(change.Member); added.IsExternal() && added.Error != "" {
			return "open_outcomes", policy.FindOpenOutcome(change.Subject), delta.Verdicts{}
		}
	case change.Kind.Category == model.KindEvent:
		verdicts.History = delta.Compatible
		return "transient_events", policy.FindTransientEvent(change.Subject), verdicts
	}
	return "", nil, verdicts
}
