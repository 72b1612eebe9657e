package compatibility

import (
	"slices"
	"strings"

	"ripple/internal/delta"
	"ripple/internal/ess/model"
	"ripple/internal/ess/witness"
)

// constraints are the restrictions of a newtype together with those of its bases.
type constraints struct {
	// alphabets all apply, so a text can contain only their common characters.
	alphabets  []string
	prefixes   []string
	invariants []model.Predicate
	readings   []*model.Reading
}

func (r resolvedType) collectConstraints() (found constraints) {
	for _, declared := range r.chain {
		body := &declared.Body
		if body.Alphabet != "" {
			found.alphabets = append(found.alphabets, body.Alphabet)
		}
		if body.Prefix != "" {
			found.prefixes = append(found.prefixes, body.Prefix)
		}
		if body.Kind == model.Newtype {
			found.invariants = append(found.invariants, body.Invariants...)
		}
		if declared.Reading != nil {
			found.readings = append(found.readings, declared.Reading)
		}
	}
	return found
}

func (c constraints) admitsCharacter(character rune) bool {
	return !slices.ContainsFunc(c.alphabets, func(alphabet string) bool { return !strings.ContainsRune(alphabet, character) })
}

// refusesAlphabet reports whether other admits a character that c does not.
func (c constraints) refusesAlphabet(other constraints) bool {
	if len(other.alphabets) == 0 {
		return len(c.alphabets) > 0
	}
	return strings.ContainsFunc(other.alphabets[0], func(character rune) bool {
		return other.admitsCharacter(character) && !c.admitsCharacter(character)
	})
}

// refusesPrefix reports whether c requires a prefix that no prefix of other implies.
func (c constraints) refusesPrefix(other constraints) bool {
	return slices.ContainsFunc(c.prefixes, func(required string) bool {
		return !slices.ContainsFunc(other.prefixes, func(prefix string) bool { return strings.HasPrefix(prefix, required) })
	})
}

func compareAlphabets(before, after constraints) assignability {
	return newAssignability(after.refusesAlphabet(before), before.refusesAlphabet(after))
}

func comparePrefixes(before, after constraints) assignability {
	return newAssignability(after.refusesPrefix(before), before.refusesPrefix(after))
}

// compareConstraints compares the constraints of two types, each read through its bases.
func (c *Classifier) compareConstraints(before, after resolvedType) assignability {
	beforeConstraints, afterConstraints := before.collectConstraints(), after.collectConstraints()
	result := compareAlphabets(beforeConstraints, afterConstraints).combineWorst(comparePrefixes(beforeConstraints, afterConstraints))
	if !isEqualJSON(beforeConstraints.readings, afterConstraints.readings) {
		result = result.combineWorst(unknownAssignability)
	}
	return result.combineWorst(c.compareInvariants(
		&model.Body{Of: before.written, Invariants: beforeConstraints.invariants},
		&model.Body{Of: after.written, Invariants: afterConstraints.invariants},
	))
}

// compareInvariants compares the values that the invariants of two newtypes or two structs allow.
func (c *Classifier) compareInvariants(before, after *model.Body) assignability {
	if isEqualJSON(before.Invariants, after.Invariants) {
		return assignability{}
	}
	result, _ := c.searchInvariants(before, after)
	return result
}

// searchInvariants is compareInvariants by search. example is a value that was lost, or else one that was gained.
func (c *Classifier) searchInvariants(before, after *model.Body) (result assignability, example string) {
	beforeValues, afterValues := c.before.buildValueSpace(before), c.after.buildValueSpace(after)
	beforeInvariant, afterInvariant := parseConjunction(before.Invariants), parseConjunction(after.Invariants)
	backward, example := checkImplication(withAbsentPaths(beforeValues, afterValues), beforeInvariant, afterInvariant)
	forward, gainedExample := checkImplication(withAbsentPaths(afterValues, beforeValues), afterInvariant, beforeInvariant)
	if backward != delta.Breaking {
		example = gainedExample
	}
	return assignability{backward, forward}, example
}

// buildFieldSpace returns the values of the struct or the rows of the entity owner.
func (r revision) buildFieldSpace(owner model.Ref) witness.Space {
	return witness.Space{Model: r.Model, Fields: r.listOwnedFields(owner)}
}

// buildValueSpace returns the values that the invariants of body read.
func (r revision) buildValueSpace(body *model.Body) witness.Space {
	if body.Of != nil {
		return witness.Space{Model: r.Model, Fields: []model.Field{{Name: "value", Type: *body.Of}}}
	}
	return witness.Space{Model: r.Model, Fields: body.Fields}
}

// classifyTextConstraint returns the rule for a newtype's changed alphabet or prefix. Example:
// alphabet "01" → none, and a new base with the alphabet "01": same-wire.
func (c classification) classifyTextConstraint(compare func(before, after constraints) assignability) delta.Rule {
	before, after := c.resolveSubjects()
	return compare(before.collectConstraints(), after.collectConstraints()).selectWireRule()
}
