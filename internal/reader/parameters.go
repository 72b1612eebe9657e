package reader

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"ripple/internal/delta"
	"ripple/internal/graph"
	"ripple/query/api"
)

// parseChoice returns value if it is one of choices, or the first choice if value is empty.
func parseChoice(parameter, value string, choices ...string) (string, error) {
	if value = cmp.Or(value, choices[0]); !slices.Contains(choices, value) {
		return "", newBadRequestError("%s is %q: use one of %q", parameter, value, choices)
	}
	return value, nil
}

// ParseRules returns the requested rule set, or Strict by default.
func ParseRules(request api.UnderRules) (delta.Rules, error) {
	rules, err := delta.ParseRules(cmp.Or(request.Rules, delta.Strict.String()))
	if err != nil {
		return rules, newBadRequestError("%v", err)
	}
	return rules, nil
}

// listNames contains the values of the list parameter, by node class.
var listNames = [graph.Set]string{"constructs", "scenarios", "artifacts"}

// parseClasses returns the node class that list names, or all three if list is empty.
func parseClasses(list string) ([]graph.Class, error) {
	if list == "" {
		return []graph.Class{graph.Construct, graph.Scenario, graph.Artifact}, nil
	}
	_, err := parseChoice("list", list, listNames[:]...)
	return []graph.Class{graph.Class(slices.Index(listNames[:], list))}, err
}

// direction is a traversal direction. Its value is the sign of the depths in that direction.
type direction int

const (
	toDependencies direction = -1
	toDependents   direction = 1
)

// parseDirections returns the directions that value names. The default is both.
func parseDirections(value string) ([]direction, error) {
	value, err := parseChoice("direction", value, "both", "dependents", "dependencies")
	return map[string][]direction{
		"both": {toDependencies, toDependents}, "dependents": {toDependents}, "dependencies": {toDependencies},
	}[value], err
}

// newEdgeFilter selects the edges that lead from ids in direction d.
func (d direction) newEdgeFilter(ids ...graph.ID) graph.Filter {
	if d == toDependencies {
		return graph.Filter{From: ids}
	}
	return graph.Filter{To: ids}
}

// parseKindFilter returns a predicate that accepts nodes of the given kinds, or all nodes if kinds is empty.
func parseKindFilter(kinds []string) (func(graph.Node) bool, error) {
	for _, kind := range kinds {
		if !slices.Contains(listNodeKinds(), kind) {
			return nil, newBadRequestError("kind is %q: use one of %s", kind, strings.Join(listNodeKinds(), ", "))
		}
	}
	return func(node graph.Node) bool { return len(kinds) == 0 || slices.Contains(kinds, node.Kind()) }, nil
}

// parseChangeFilter returns a predicate that accepts changes with one of verdicts and an id that
// matches search. An empty argument accepts every change.
func parseChangeFilter(verdicts []string, search string) (func(*delta.Change) bool, error) {
	accepted := make([]delta.Verdict, len(verdicts))
	for i, name := range verdicts {
		if err := accepted[i].UnmarshalText([]byte(name)); err != nil {
			return nil, newBadRequestError("%v", err)
		}
	}
	terms := parseSearchTerms(search)
	return func(change *delta.Change) bool {
		return (len(accepted) == 0 || slices.Contains(accepted, change.Compatibility.Overall())) && (search == "" || terms.matchText(change.ID()))
	}, nil
}

// minUnixMilliDigits is the length of a Unix time in milliseconds from 1973 on. A shorter number
// is more likely a year, a date without dashes or a time in seconds.
const minUnixMilliDigits = 12

// parsePeriod returns the first and last instant of a UTC date. Both are equal for a timestamp, and zero for "".
func parsePeriod(parameter, value string) (first, last time.Time, err error) {
	if value == "" {
		return first, last, nil
	}
	if day, err := time.Parse(time.DateOnly, value); err == nil {
		return day, day.AddDate(0, 0, 1).Add(-time.Nanosecond), nil
	}
	if millis, err := strconv.ParseInt(value, 10, 64); err == nil && (len(value) >= minUnixMilliDigits || millis == 0) {
		return time.UnixMilli(millis), time.UnixMilli(millis), nil
	}
	if first, err = time.Parse(time.RFC3339, value); err != nil {
		err = newBadRequestError("%s is %q: use a date such as 2026-03-31, an RFC 3339 time or Unix milliseconds", parameter, value)
	}
	return first, first, err
}
