package reader

import (
	"context"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/comparison"
	"ripple/internal/delta"
	"ripple/internal/ess/locate"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/query/api"
)

// GetChange returns one change with its source in both revisions, the policy's effect on it and its compatible form.
func GetChange(ctx context.Context, s *Snapshot, request api.ChangeRequest) (result api.ChangeSource, err error) {
	d, err := resolveDiff(ctx, s, Cursor{}, request.Between)
	if err != nil {
		return result, err
	}
	change, err := d.comparison.FindChange(d.rules, request.Change)
	if err != nil {
		return result, err
	}
	switch l := d.locator; {
	case len(change.Differences) > 0:
		result.Differences = l.extractDifferences(change.Differences)
		result.Before, result.After = result.Differences[0].Before, result.Differences[0].After
	case newCause(change).IsSystemWide():
		result.Before, result.After = l.extractCommonSnippets(delta.UnclassifiedDifference{Category: model.KindSystem, Path: change.Path})
	default:
		result.Before, result.After = l.extractChangeSnippet(change, graph.Before), l.extractChangeSnippet(change, graph.After)
	}
	if policy := change.Compatibility.Policy; policy != nil {
		result.Policy = sliceutil.Map(policy.Entries, func(entry delta.PolicyEntry) api.PolicyLine {
			return api.PolicyLine{Name: entry.Key, Location: entry.Location}
		})
	}
	result.Level = (*api.PolicyLine)(change.Compatibility.Level)
	if result.Suggestion, err = d.suggestCompatibleForm(s, change); err == nil {
		result.Change, err = d.locateChange(change)
	}
	return result, err
}

// suggestCompatibleForm returns the compatible form of change. That can depend on its content, which a stored step lacks.
func (d resolvedDiff) suggestCompatibleForm(s *Snapshot, change *delta.Change) (string, error) {
	if change.SuggestCompatibleForm() == "" {
		return "", nil
	}
	withContent, err := comparison.New(s.buildComparisonInput(d.pair)).FindChange(d.rules, change.ID())
	if err != nil {
		return "", err
	}
	complete := *change
	complete.Content = withContent.Content
	return complete.SuggestCompatibleForm(), nil
}

// extractDifferences returns the source of differences. Those in the same text share an element.
func (l sourceLocator) extractDifferences(differences []delta.UnclassifiedDifference) (sources []api.DifferenceSource) {
	isEqual := func(a, b *api.Snippet) bool { return a == b || a != nil && b != nil && *a == *b }
	for _, difference := range differences {
		before, after := l.extractCommonSnippets(difference)
		index := slices.IndexFunc(sources, func(s api.DifferenceSource) bool { return isEqual(s.Before, before) && isEqual(s.After, after) })
		if index < 0 {
			index, sources = len(sources), append(sources, api.DifferenceSource{Before: before, After: after})
		}
		sources[index].Paths = append(sources[index].Paths, difference.String())
	}
	return sources
}

// extractCommonSnippets returns the text at the longest prefix of difference.Path that both revisions have,
// so that the two texts are comparable. A key outside that text that only one revision has is nil in the other.
func (l sourceLocator) extractCommonSnippets(difference delta.UnclassifiedDifference) (before, after *api.Snippet) {
	findPrefix := func(revision graph.Revisions, length int) *comparison.Location {
		prefix := difference
		prefix.Path = difference.Path[:length]
		return l.Find(revision, func(source *locate.Revision) (locate.Span, bool) { return source.FindPath(prefix) })
	}
	// countResolvedKeys returns the length of the shortest prefix that has the location of the entire path.
	countResolvedKeys := func(revision graph.Revisions) (length int) {
		for location := findPrefix(revision, len(difference.Path)); location != nil && length < len(difference.Path); length++ {
			if prefix := findPrefix(revision, length); prefix != nil && *prefix == *location {
				break
			}
		}
		return length
	}
	beforeLength, afterLength := countResolvedKeys(graph.Before), countResolvedKeys(graph.After)
	length := min(beforeLength, afterLength)
	before, after = l.extractSnippet(findPrefix(graph.Before, length)), l.extractSnippet(findPrefix(graph.After, length))
	// Equal texts do not contain the difference: the location of a system, for example, is only its name.
	switch isEqual := before != nil && after != nil && before.Text == after.Text; {
	case isEqual && afterLength > length:
		return nil, l.extractSnippet(findPrefix(graph.After, afterLength))
	case isEqual && beforeLength > length:
		return l.extractSnippet(findPrefix(graph.Before, beforeLength)), nil
	}
	return before, after
}
