package compatibility

import (
	"bytes"
	"slices"
	"strings"

	"ripple/internal/delta"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
	"ripple/internal/ess/witness"
)

// fieldWrites records the names of the fields that the after revision's new and changed declarations assign. Only
// those can assign a new field. Fields of different declarations that have one name count as one.
type fieldWrites struct {
	byAnyRequest map[string]bool
	// byExistingRequest contains the fields that a request of an existing caller or binding can give a value.
	byExistingRequest map[string]bool
	// isIncomplete is set if one of the declarations has a key that Ripple does not know.
	isIncomplete bool
}

func (c *Classifier) collectFieldWrites() fieldWrites {
	writes := fieldWrites{byAnyRequest: map[string]bool{}, byExistingRequest: map[string]bool{}}
	for before, after := range model.Differences(c.before.Model, c.after.Model) {
		if after == nil {
			continue
		}
		writes.isIncomplete = writes.isIncomplete || after.UnreadJSON() != nil
		switch declared := after.Value().(type) {
		case *model.Binding:
			for i := range declared.Mapping {
				writes.addAssignments(declared.Mapping[i].Value.Fields, func(*model.Value) bool { return before != nil })
			}
		case *model.Command:
			c.addCommandWrites(writes, model.As[*model.Command](before), declared)
		}
	}
	return writes
}

// addCommandWrites adds the fields that after assigns. before is nil for a new command.
func (c *Classifier) addCommandWrites(writes fieldWrites, before, after *model.Command) {
	isExistingSource := func(value *model.Value) bool {
		if before == nil || value.Kind != "input_field" || model.IsPresent(value.Otherwise) {
			return before != nil
		}
		return model.FindField(slices.Concat(before.Input, c.getBindingGraph().listBoundInputs(before, after)), predicate.RootSegment(value.Field)) != nil
	}
	for i := range after.Outcomes {
		outcome := &after.Outcomes[i]
		writes.addAssignments(outcome.Sets, isExistingSource)
		writes.addAssignments(outcome.ErrorPayload, isExistingSource)
		for _, payload := range outcome.Payload {
			writes.addAssignments(payload.Fields, isExistingSource)
		}
		for _, affect := range outcome.Affects {
			writes.addAssignments(affect.Sets, isExistingSource)
			if affect.Each != nil {
				for _, read := range affect.Each.Reads {
					writes.addField(read.Target, before != nil)
				}
			}
		}
	}
}

func (w fieldWrites) addAssignments(assignments []model.Assignment, isExistingSource func(*model.Value) bool) {
	for i := range assignments {
		if value := &assignments[i].Value; value.Kind != "cleared" {
			w.addField(assignments[i].Target, isExistingSource(value))
			w.addAssignments(value.Fields, isExistingSource)
		}
	}
}

func (w fieldWrites) addField(name string, isByExistingRequest bool) {
	w.byAnyRequest[name] = true
	w.byExistingRequest[name] = w.byExistingRequest[name] || isByExistingRequest
}

// isUnsetField reports whether field is a new optional field of an existing entity, and has no value in any row.
func (c *Classifier) isUnsetField(entity, field string) bool {
	before, after := findDecl[model.Entity](c.before, entity), findDecl[model.Entity](c.after, entity)
	if before == nil || after == nil || after.Provided || model.FindField(c.before.listFields(model.KindEntity, entity), field) != nil {
		return false
	}
	declared := model.FindField(after.Fields, field)
	return declared != nil && declared.Type.Kind == model.Optional && !c.getFieldWrites().isIncomplete && !c.getFieldWrites().byAnyRequest[field]
}

// listRetainedInvariants returns the invariants of entity that both revisions have, which hold for every row.
func (c *Classifier) listRetainedInvariants(entity string) []*predicate.Node {
	before, after := findDecl[model.Entity](c.before, entity), findDecl[model.Entity](c.after, entity)
	if before == nil || after == nil {
		return nil
	}
	retained, _ := partitionInvariants(before.Invariants, after.Invariants)
	return retained
}

// partitionInvariants splits after into the invariants that before has too, and the rest.
func partitionInvariants(before, after []model.Predicate) (retained, added []*predicate.Node) {
	for _, invariant := range after {
		if slices.ContainsFunc(before, func(other model.Predicate) bool { return bytes.Equal(other, invariant) }) {
			retained = append(retained, parsePredicate(invariant))
		} else {
			added = append(added, parsePredicate(invariant))
		}
	}
	return retained, added
}

// classifyInvariants returns the rule for the changed invariants of a type or an entity. Example:
// none → `limit > 0`, where limit is a new optional field: addition.
func (c classification) classifyInvariants() delta.Rule {
	var rule delta.Rule
	var before, after []model.Predicate
	if c.Kind.Category == model.KindEntity {
		beforeEntity, afterEntity := findSubjects[model.Entity](c)
		before, after = beforeEntity.Invariants, afterEntity.Invariants
		rule = c.classifyEntityInvariants(parseConjunction(before), parseConjunction(after))
	} else {
		beforeType, afterType := findSubjects[model.Type](c)
		rule, before, after = c.classifyTypeInvariants(&beforeType.Body, &afterType.Body), beforeType.Body.Invariants, afterType.Body.Invariants
	}
	retained, added := partitionInvariants(before, after)
	if rule != delta.RuleUndecided || len(retained) != len(before) || len(added) == 0 {
		return rule
	}
	return selectRuleOrUndecided(!slices.ContainsFunc(added, c.constrainsExistingValues), delta.RuleAddition)
}

// constrainsExistingValues reports whether a new invariant can be false for a value of the before revision, or for
// one that an existing request writes. It can be only unknown if the fields that it reads are absent.
func (c classification) constrainsExistingValues(invariant *predicate.Node) bool {
	owner := model.Ref{Kind: c.Kind.Category, Name: c.Subject}
	before, after, writes := c.before.buildFieldSpace(owner), c.after.buildFieldSpace(owner), c.getFieldWrites()
	paths := invariant.Paths()
	newPaths := slices.DeleteFunc(slices.Clone(paths), before.Resolves)
	// An existing command may change the other fields of a row whose new field has a value.
	if len(newPaths) == 0 || writes.isIncomplete || c.Kind.Category == model.KindEntity && len(newPaths) < len(paths) {
		return true
	}
	for node := range invariant.Walk() {
		if node.Left.Kind == predicate.Expr || node.Right.Kind == predicate.Expr { // Paths omits what these read
			return true
		}
	}
	for _, path := range newPaths {
		for ; path != "" && !before.Resolves(path); path = path[:max(0, strings.LastIndexByte(path, '.'))] {
			if writes.byExistingRequest[path[strings.LastIndexByte(path, '.')+1:]] {
				return true
			}
		}
	}
	return witness.Find(withAbsentPaths(before, after), witness.IsFalse(invariant)).Certainty != witness.None
}
