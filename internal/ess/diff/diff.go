// Package diff compares two compiled models and classifies their differences.
//
// Each comparison zeroes the values that it reads in a copy of the declaration. Whatever remains
// and still differs is the residual, so content that no comparison covers cannot pass as equal.
package diff

import (
	"errors"
	"fmt"
	"slices"

	"ripple/internal/base/parallel"
	"ripple/internal/delta"
	"ripple/internal/ess/compatibility"
	"ripple/internal/ess/model"
	"ripple/internal/project"
)

// ErrDifferentSystems is returned for two models with different system names.
var ErrDifferentSystems = errors.New("a delta compares two revisions of one system")

// Differ compares revisions of one system, and caches which types each declaration mentions.
// It is safe for concurrent use.
type Differ struct {
	mentions mentionIndex
}

// New returns a Differ with an empty cache.
func New() *Differ { return &Differ{} }

// Compare returns the classified delta from before to after, without a policy or a reusable cache.
func Compare(before, after *model.Model, rules delta.Rules) (*delta.Delta, error) {
	return New().Compare(before, after, rules, nil)
}

// Compare returns the classified delta from before to after, or ErrDifferentSystems.
// policy may be nil, and applies only under the strict rules.
func (d *Differ) Compare(before, after *model.Model, rules delta.Rules, policy *project.Policy) (*delta.Delta, error) {
	if beforeName, afterName := before.System().System, after.System().System; beforeName != afterName {
		return nil, fmt.Errorf("`%s` and `%s` are different systems: %w", beforeName, afterName, ErrDifferentSystems)
	}
	return d.CompareAcrossRename(before, after, rules, policy), nil
}

// CompareAcrossRename is Compare for two revisions of one history, whose system names may differ. In that
// case the name is in the residual, and every declaration is added or removed.
func (d *Differ) CompareAcrossRename(before, after *model.Model, rules delta.Rules, policy *project.Policy) *delta.Delta {
	result, _ := d.computeDelta(before, after, rules, policy)
	return result
}

// CompareUnderAllRules returns the result of CompareAcrossRename under each rule set, indexed by rule set. Consecutive ESS
// rule sets with the same result are compared once and share one slice of changes.
func (d *Differ) CompareUnderAllRules(before, after *model.Model, policy *project.Policy) []delta.Delta {
	deltas := make([]delta.Delta, len(delta.AllRules()))
	var current *delta.Delta
	oldest := delta.Strict + 1
	for _, rules := range slices.Backward(delta.AllRules()) {
		if rules < oldest {
			current, oldest = d.computeDelta(before, after, rules, policy)
		}
		deltas[rules] = *current
		deltas[rules].Rules = rules
	}
	return deltas
}

// computeDelta returns the delta under rules, and the oldest rule set that produces the same changes.
func (d *Differ) computeDelta(before, after *model.Model, rules delta.Rules, policy *project.Policy) (result *delta.Delta, oldest delta.Rules) {
	c := comparison{before: before, after: after, rules: rules}
	changes := c.findChanges()
	if rules != delta.Strict {
		policy = nil
	}
	defaultUsages, usages := d.mentions.findUsages(changes, before, after, rules, policy)
	classifier := compatibility.New(before, after, rules)
	classifier.AlignRenames(func(aligned *model.Model) []delta.Change {
		return (&comparison{before: aligned, after: after, rules: rules}).findChanges()
	})
	parallel.For(len(changes), chunkSize, func(i int) { classifier.ClassifyWithPolicy(&changes[i], policy, defaultUsages[i], usages[i]) })
	linkRenames(changes)
	result = &delta.Delta{Rules: rules, Before: IdentifyRevision(before), After: IdentifyRevision(after), Changes: changes}
	document, err := result.Document(true) // its version covers the recorded evidence
	if err != nil {
		return result, rules
	}
	return result, delta.RulesAt(max(c.requiredVersion, document.Version))
}

// FindChanges returns the changes from before to after under the strict rules, without verdicts. The models
// need not contain the declarations that they refer to.
func FindChanges(before, after *model.Model) []delta.Change {
	return (&comparison{before: before, after: after, rules: delta.Strict}).findChanges()
}

// IdentifyRevision returns the system name, version and digest of m.
func IdentifyRevision(m *model.Model) delta.Revision {
	return delta.Revision{System: m.System().System, Version: m.System().Version, Digest: m.Digest().String()}
}

// entryPair is the two versions of a declaration or of the header. It has nil for a revision that lacks it.
type entryPair struct{ before, after *model.Decl }

// findChanges returns the changes in change order, without verdicts.
func (c *comparison) findChanges() []delta.Change {
	var differing []entryPair
	if c.before.Header.Hash != c.after.Header.Hash {
		differing = append(differing, entryPair{c.before.Header, c.after.Header})
	}
	for before, after := range model.Differences(c.before, c.after) {
		differing = append(differing, entryPair{before, after})
	}
	changes := c.compareEntries(differing)
	if len(changes) == 0 {
		c.compareCopies = true
		changes = c.compareEntries(differing)
	}
	return changes
}

// compareEntries compares the pairs in parallel and returns their sorted changes, including the residual change.
func (c *comparison) compareEntries(differing []entryPair) []delta.Change {
	parts := make([]comparison, (len(differing)+chunkSize-1)/chunkSize)
	parallel.For(len(parts), 1, func(i int) {
		parts[i] = *c
		for _, pair := range differing[i*chunkSize : min((i+1)*chunkSize, len(differing))] {
			parts[i].compareEntry(pair)
		}
	})
	var found []*delta.Change
	var unclassified []delta.UnclassifiedDifference
	for _, part := range parts {
		found, unclassified = append(found, part.changes...), append(unclassified, part.unclassified...)
		c.requiredVersion = max(c.requiredVersion, part.requiredVersion)
		c.issuersChanged = c.issuersChanged || part.issuersChanged
	}
	if len(unclassified) > 0 {
		found = append(found, &delta.Change{
			Kind: delta.FindKind(model.KindSystem, delta.UnclassifiedKind), Subject: c.after.System().System, Differences: unclassified,
		})
	}
	slices.SortStableFunc(found, (*delta.Change).Compare)
	changes := make([]delta.Change, len(found))
	for i, change := range found {
		// The grants determine who issues a command, but no graph traversal from an actor reaches the command.
		change.OwesWhole = change.OwesWhole || c.issuersChanged && change.Kind.Category == model.KindActor
		changes[i] = *change
	}
	return changes
}

// chunkSize is the number of declarations or changes that one goroutine processes.
const chunkSize = 128
