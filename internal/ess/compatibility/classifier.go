// Package compatibility assigns each change its verdicts under a rule set. docs/compatibility.md defines the rules.
// Examples in doc comments have the form `before → after: rule`.
package compatibility

import (
	"slices"
	"sync"

	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// Classifier classifies the changes between two models. It is safe for concurrent use.
type Classifier struct {
	before, after      revision
	rules              delta.Rules
	getBindingGraph    func() *bindingGraph
	getDeliveredEvents func() map[string]bool
	getFieldWrites     func() fieldWrites
	getAddedTypes      func() map[string][]string
	retainedWireNames  sync.Map // cache of getRetainedWireNames
	// renames and alignment are set by AlignRenames, and nil if nothing is renamed.
	renames   renames
	alignment *alignment
}

// revision is the before or after model, with its cached lookups.
type revision struct {
	*model.Model
	// getGrantedViews returns the views that some actor may read. Every other view is open to all callers.
	getGrantedViews func() map[string]bool
	wireNames       *sync.Map // cache of getWireNames
}

// New returns a Classifier for the changes from before to after under rules.
func New(before, after *model.Model, rules delta.Rules) *Classifier {
	c := &Classifier{before: newRevision(before), after: newRevision(after), rules: rules}
	c.getBindingGraph, c.getDeliveredEvents = sync.OnceValue(c.buildBindingGraph), sync.OnceValue(before.DeliveredEvents)
	c.getFieldWrites = sync.OnceValue(c.collectFieldWrites)
	c.getAddedTypes = sync.OnceValue(c.indexAddedTypes)
	return c
}

func newRevision(m *model.Model) revision {
	return revision{m, sync.OnceValue(func() map[string]bool {
		views := map[string]bool{}
		for _, actor := range m.DeclsOfKind(model.KindActor) {
			for _, view := range model.As[*model.Actor](actor).MayRead {
				views[view] = true
			}
		}
		return views
	}), new(sync.Map)}
}

// Classify sets the verdicts and rule of change. A type change must already have its uses.
func (c *Classifier) Classify(change *delta.Change) {
	current := classification{c, change, new(delta.Verdicts)}
	if c.rules != delta.Strict {
		current.recordEvidence()
		change.ClassifyAsESS()
		return
	}
	change.ClassifyByRule(current.selectStrictRule(), current.getUses())
	if current.addsActiveResidual() && change.Compatibility.Overall() != delta.Breaking {
		change.Compatibility.Verdicts, change.Compatibility.Rule = unknownVerdicts, delta.RuleUndecided
	}
	change.Compatibility.Verdicts = change.Compatibility.CombineWorst(*current.partVerdicts)
}

// classification is the state of classifying one change.
type classification struct {
	*Classifier
	*delta.Change
	// partVerdicts is the worst verdicts over the fields of a list, whose rule describes only one field.
	partVerdicts *delta.Verdicts
}

type declarationPointer[T any] interface {
	*T
	model.Declaration
}

// findDecl returns the declaration of type T called name in r, or nil.
func findDecl[T any, P declarationPointer[T]](r revision, name string) P {
	return model.As[P](r.Find(P(new(T)).Ref().Kind, name))
}

// findSubjects returns the changed declaration in each revision, or nil where it is not declared.
func findSubjects[T any, P declarationPointer[T]](c classification) (before, after P) {
	return findDecl[T, P](c.before, c.Subject), findDecl[T, P](c.after, c.Subject)
}

// selectRule is the conditional expression `condition ? then : otherwise`.
func selectRule(condition bool, then, otherwise delta.Rule) delta.Rule {
	if condition {
		return then
	}
	return otherwise
}

// selectRuleOrUndecided returns rule if condition is true, and otherwise undecided.
func selectRuleOrUndecided(condition bool, rule delta.Rule) delta.Rule {
	return selectRule(condition, rule, delta.RuleUndecided)
}

// selectStrictRule returns the strict rule that applies, among those that the change's kind allows.
func (c classification) selectStrictRule() delta.Rule {
	if rule, isRenamed := c.classifyRename(); isRenamed {
		return rule
	}
	switch allowed := c.Kind.Strict; {
	case len(allowed) == 1:
		return allowed[0]
	case slices.Contains(allowed, delta.RuleWireShared):
		return c.classifyWireName()
	case c.Kind.Name == "removed" && (slices.Contains(allowed, delta.RuleSameWire) || slices.Contains(allowed, delta.RuleTypeRemoved)):
		return c.getFallbackRule() // for a type, classifyByUsage knows the uses outside the model
	}
	switch c.Kind.Name {
	case "field-added", "input-added":
		_, added := c.findChangedField()
		return classifyAddedField(added, c.wasOpen())
	case "field-removed", "input-removed", "variant-removed", "identity-renamed":
		return c.getFallbackRule()
	case "field-presence-changed", "input-presence-changed":
		return classifyPresence(c.findChangedField())
	case "field-type-changed", "input-type-changed", "identity-type-changed", "setting-type-changed",
		"representation-changed", "kind-changed", "variant-type-changed":
		return c.classifyTypeChange()
	case "invariants-changed":
		return c.classifyInvariants()
	}
	switch c.Kind.Category {
	case model.KindSystem:
		return c.classifyWorkload()
	case model.KindType:
		return c.classifyType()
	case model.KindEntity:
		return c.classifyEntity()
	case model.KindCommand:
		if c.isDefaultedInputChange() {
			return delta.RuleFollows
		}
		return c.classifyCommand()
	case model.KindView:
		return c.classifyView()
	case model.KindActor:
		return c.classifyActor()
	case model.KindComponent:
		return c.classifyComponent()
	default:
		return c.classifyBinding()
	}
}

var unknownVerdicts = delta.Verdicts{Callers: delta.Unknown, Readers: delta.Unknown, History: delta.Unknown}

// addsActiveResidual reports whether the change adds an actor, component or binding with keys that Ripple does not
// know. Such a declaration can act on existing ones. Example:
// no binding → a binding with an unknown key: undecided, not addition.
func (c classification) addsActiveResidual() bool {
	kind := c.Kind.Category
	acts := kind == model.KindActor || kind == model.KindComponent || kind == model.KindBinding
	return acts && c.Kind.Name == "added" && c.after.Find(kind, c.Subject).UnreadJSON() != nil
}

// getUses returns how the changed member is used: as input from callers, output to readers, or stored data.
func (c classification) getUses() delta.Uses {
	switch category := c.Kind.Category; {
	case category == model.KindType:
		return c.Compatibility.Uses
	case category == model.KindEntity, category == model.KindBinding:
		return delta.Stored
	case category == model.KindEvent && c.getDeliveredEvents()[c.Subject]:
		return delta.Input | delta.Output | delta.Stored
	case category == model.KindEvent:
		return delta.Output | delta.Stored
	case c.Kind.Name == "response-changed" && retainsResult(findDecl[model.Command](c.before, c.Subject)):
		return delta.Output | delta.Stored
	case category == model.KindError, c.Kind.Name == "response-changed", category == model.KindView && c.Kind.MemberKey == "field":
		return delta.Output
	case (c.Kind.Name == "wire-name-changed" || c.Kind.Name == "added") && category != model.KindCommand && category != model.KindActor:
		return delta.Input | delta.Output
	default:
		return delta.Input
	}
}

// retainsResult reports whether a command stores its response, to replay it.
func retainsResult(command *model.Command) bool {
	return slices.ContainsFunc(command.Outcomes, func(o model.Outcome) bool { return o.RetainsResult })
}
