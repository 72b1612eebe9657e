package delta

import (
	"fmt"
	"strings"

	"ripple/internal/base/sliceutil"
)

// PolicyEntry identifies an entry of a policy in ripple.yaml.
type PolicyEntry struct {
	// Key is the key that lists the entry, such as "open_enums".
	Key string `json:"key"`
	// Location has the form FILE:LINE:COLUMN.
	Location string `json:"location"`
}

// PolicyEffect records that a policy changed the verdicts of a change.
type PolicyEffect struct {
	Entries []PolicyEntry `json:"entries"`
	// Default is the verdicts without the policy.
	Default Verdicts `json:"default"`
}

// PolicyLevel is the level that a policy assigns to a change that is not compatible.
type PolicyLevel struct {
	// Name is "error", "warning" or "ignore".
	Name     string `json:"name"`
	Location string `json:"location"`
}

// DescribePolicy returns a sentence for each effect of the policy, and one on how to declare a missing use.
func (c Compatibility) DescribePolicy() (sentences []string) {
	if c.Policy != nil {
		entries := sliceutil.Map(c.Policy.Entries, func(e PolicyEntry) string { return fmt.Sprintf("`%s` at %s", e.Key, e.Location) })
		sentences = append(sentences, fmt.Sprintf("The verdict follows %s; without the policy it is %s.", strings.Join(entries, " and "), c.Policy.Default.Text()))
	}
	if len(c.UnreferencedTypes) > 0 {
		sentences = append(sentences, "Nothing references this type or one that contains it, so its use is unknown. "+
			"Declare it in ripple.yaml, keeping the uses that apply: `"+formatTypeUses(c.UnreferencedTypes)+"`.")
	}
	if c.Level != nil {
		sentences = append(sentences, fmt.Sprintf("Its level is `%s`, set at %s.", c.Level.Name, c.Level.Location))
	}
	return sentences
}

// formatTypeUses returns the `type_uses` line for the sorted typeNames. A long list becomes one pattern per domain.
func formatTypeUses(typeNames []string) string {
	const maxExactNames = 3
	entries := make([]string, len(typeNames))
	for i, pattern := range typeNames {
		if len(typeNames) > maxExactNames {
			pattern = pattern[:strings.LastIndexByte(pattern, '.')+1] + "*"
		}
		entries[i] = fmt.Sprintf("%q: [input, output, stored]", pattern)
	}
	return "type_uses: {" + strings.Join(sliceutil.SortUnique(entries), ", ") + "}"
}
