package compatibility

import (
	"fmt"
	"slices"
	"strings"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// classifyCLI returns the rule for a component's changed CLI, and names the entries that cause it. Example:
// `shop pay` → `shop billing pay`: surface-removed (`Pay` moved from `shop` to `shop billing`).
func (c classification) classifyCLI(before, after *model.CLI) delta.Rule {
	beforeEntries, afterEntries := before.ListEntries(), after.ListEntries()
	removed, added := sliceutil.Subtract(beforeEntries, afterEntries), sliceutil.Subtract(afterEntries, beforeEntries)
	switch {
	case len(removed) > 0:
		c.Compatibility.Example = describeEntries(removed, "removed", "from", added)
		return delta.RuleSurfaceRemoved
	case len(added) > 0:
		c.Compatibility.Example = describeEntries(added, "added", "to", nil)
		return delta.RuleAddition
	}
	for i, group := range after.Groups {
		if previous := before.Groups[i].Name; group.Name != previous {
			c.Compatibility.Example = swap{first: group.Name, second: previous}.String()
			return delta.RuleOrder
		}
	}
	return selectRule(isEqualAfter(clearGroupSummaries, before, after), delta.RuleDocumentation, delta.RuleOrder)
}

// describeEntries names the first few of entries. One whose name is in destinations is described as moved.
func describeEntries(entries []model.CLIEntry, verb, preposition string, destinations []model.CLIEntry) string {
	const maxShown = 3
	if named := sliceutil.Filter(entries, func(entry model.CLIEntry) bool { return entry.Ref.Name != "" }); len(named) > 0 {
		entries = named
	}
	var clauses []string
	for _, entry := range entries[:min(len(entries), maxShown)] {
		switch destination := sliceutil.Find(destinations, func(other model.CLIEntry) bool { return other.Ref.Name == entry.Ref.Name }); {
		case entry.Ref.Name == "":
			clauses = append(clauses, fmt.Sprintf("`%s` %s", entry.Path, verb))
		case destination != nil:
			clauses = append(clauses, fmt.Sprintf("`%s` moved from `%s` to `%s`", entry.Ref.Name, entry.Path, destination.Path))
		default:
			clauses = append(clauses, fmt.Sprintf("`%s` %s %s `%s`", entry.Ref.Name, verb, preposition, entry.Path))
		}
	}
	if len(entries) > maxShown {
		clauses = append(clauses, fmt.Sprintf("and %d more", len(entries)-maxShown))
	}
	return strings.Join(clauses, ", ")
}

// areSeparatedByCLI reports whether two commands or views of scope are reached only through CLIs, and never in the
// same group, so that their wire names cannot clash. Example:
// `shop order list` → also `shop invoice list`: true.
func (c *Classifier) areSeparatedByCLI(scope namespace, first, second string) bool {
	paths := map[string][]string{}
	for _, decl := range c.after.DeclsOfKind(model.KindComponent) {
		component := model.As[*model.Component](decl)
		servesEither := slices.Contains(component.Accepts, first) || slices.Contains(component.Accepts, second) ||
			scope.kind == model.KindView && component.ReachedBy == "network" && slices.Contains(component.Owns, scope.owner)
		if component.CLI == nil && servesEither {
			return false
		}
		for _, entry := range component.CLI.ListEntries() {
			paths[entry.Ref.Name] = append(paths[entry.Ref.Name], entry.Path)
		}
	}
	return len(paths[first]) > 0 && len(paths[second]) > 0 &&
		!slices.ContainsFunc(paths[first], func(path string) bool { return slices.Contains(paths[second], path) })
}
