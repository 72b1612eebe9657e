package compatibility

import (
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
	"ripple/internal/ess/witness"
)

// classifyView returns the rule for a view change. Example:
// filter `total > 0` → `total >= 1` over an Integer: same-meaning.
func (c classification) classifyView() delta.Rule {
	before, after := findSubjects[model.View](c)
	switch c.Kind.Name {
	case "params-changed":
		return c.classifyFieldList(before.Params, after.Params)
	case "consistency-changed":
		return selectRule(after.Consistency == "read_your_writes", delta.RuleConsistencyStrengthened, delta.RuleConsistencyWeakened)
	case "filter-changed":
		queries := withAbsentPaths(
			witness.Space{Model: c.before.Model, Fields: prefixFields("param.", before.Params)},
			witness.Space{Model: c.after.Model, Fields: prefixFields("param.", after.Params)},
		)
		queries.Stored = new(c.after.buildFieldSpace(newEntityRef(after.Source)))
		differ := witness.Xor(witness.IsTrue(parsePredicate(before.Filter)), witness.IsTrue(parsePredicate(after.Filter)))
		return selectRuleOrUndecided(witness.Find(queries, differ).Certainty == witness.None, delta.RuleSameMeaning)
	}
	beforeField, afterField := c.findChangedField()
	isAddedOrRemoved := beforeField == nil || afterField == nil
	if c.Kind.Name == "field-source-changed" {
		return selectRule(isAddedOrRemoved, delta.RuleFollows, delta.RuleESSTable)
	}
	return selectRuleOrUndecided(isAddedOrRemoved && before.Aggregation != nil && after.Aggregation != nil, delta.RuleFollows)
}

// servesCommands reports whether a component of r accepts commands over the network.
func (r revision) servesCommands() bool {
	return slices.ContainsFunc(r.DeclsOfKind(model.KindComponent), func(entry *model.Decl) bool {
		component := model.As[*model.Component](entry)
		return component.ReachedBy == "network" && len(component.Accepts) > 0
	})
}

// classifyActor returns the rule for an actor change. The first grant of a view closes it to all other callers, and
// a server checks grants once its system has an actor. Example:
// no actor names the view Orders → Clerk may read Orders: view-closed.
func (c classification) classifyActor() delta.Rule {
	isOpenIn := func(r revision) func(string) bool {
		return func(view string) bool { return r.Find(model.KindView, view) != nil && !r.getGrantedViews()[view] }
	}
	before, after := findSubjects[model.Actor](c)
	switch c.Kind.Name {
	case "added":
		if len(c.before.DeclsOfKind(model.KindActor)) == 0 && c.before.servesCommands() {
			c.Compatibility.Example = "a caller that is no actor"
			return delta.RuleCallWithdrawn
		}
		return selectRule(slices.ContainsFunc(after.MayRead, isOpenIn(c.before)), delta.RuleViewClosed, delta.RuleAddition)
	case "removed":
		return selectRule(len(before.MayRead) > 0, delta.RuleViewClosed, delta.RuleCallWithdrawn)
	case "view-grant-added":
		return selectRule(isOpenIn(c.before)(c.Member), delta.RuleViewClosed, delta.RuleAddition)
	}
	return selectRule(isOpenIn(c.after)(c.Member), delta.RuleViewUnguarded, delta.RuleViewClosed)
}

// classifyWorkload returns follows for a workload that is added or removed together with its component. Example:
// component api with a workload → neither: follows.
func (c classification) classifyWorkload() delta.Rule {
	before, after := c.before.Find(model.KindComponent, c.Member), c.after.Find(model.KindComponent, c.Member)
	return selectRuleOrUndecided(before == nil || after == nil, delta.RuleFollows)
}

func findSetting(component *model.Component, name string) *model.Setting {
	return sliceutil.Find(component.Settings, func(s model.Setting) bool { return s.Name == name })
}

// classifyComponent returns the rule for a change to a component's settings, reachability or CLI. Example:
// `shop pay` → `shop billing pay`: surface-removed.
func (c classification) classifyComponent() delta.Rule {
	before, after := findSubjects[model.Component](c)
	switch c.Kind.Name {
	case "setting-added":
		setting := findSetting(after, c.Member)
		return selectRule(setting.Required && setting.Value == nil, delta.RuleRequiredAdded, delta.RuleOptionalAdded)
	case "reach-changed":
		return selectRuleOrUndecided(before.ReachedBy != "", delta.RuleSurfaceRemoved)
	}
	return c.classifyCLI(before.CLI, after.CLI)
}
