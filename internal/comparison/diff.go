package comparison

import (
	"ripple/internal/delta"
	"ripple/internal/project"
)

// Diff returns the changes between the revisions under rules. Each rule set is compared once.
func (c *Comparison) Diff(rules delta.Rules) (*delta.Delta, error) {
	if stored := c.input.Stored; stored != nil && stored.LoadDelta != nil {
		if result, err := stored.LoadDelta(rules); result != nil || err != nil {
			return result, err
		}
	}
	if int(rules) >= len(c.cache.deltas) {
		return nil, newError(ErrInvalidArgument, "unknown rule set %d: use one of %v", uint(rules), delta.AllRules())
	}
	return c.cache.deltas[rules]()
}

func (c *Comparison) computeDelta(rules delta.Rules) (*delta.Delta, error) {
	if c.input.Stored != nil {
		return c.cache.differ.CompareAcrossRename(c.Before(), c.After(), rules, c.input.Policy), nil
	}
	return c.cache.differ.Compare(c.Before(), c.After(), rules, c.input.Policy)
}

// ListUnmatchedPatterns returns the policy's patterns that match nothing in either revision.
func (c *Comparison) ListUnmatchedPatterns() []project.Unmatched {
	return c.input.Policy.ListUnmatched(c.Before(), c.After())
}

// FindChange returns the change with the given id under rules. The error wraps ErrNotFound if there is none.
func (c *Comparison) FindChange(rules delta.Rules, id string) (*delta.Change, error) {
	result, err := c.Diff(rules)
	if err != nil {
		return nil, err
	}
	for i := range result.Changes {
		if result.Changes[i].ID() == id {
			return &result.Changes[i], nil
		}
	}
	return nil, newError(ErrNotFound, "no change between these revisions has the id %q under the rules %s", id, rules)
}
