package history

import (
	"cmp"
	"slices"

	"ripple/internal/graph"
)

// Parents returns a revision's stored parents, first parent first.
type Parents func(graph.Seq) []graph.Seq

// Ancestors returns a revision and all its ancestors, along every parent.
func (parents Parents) Ancestors(seq graph.Seq) map[graph.Seq]bool {
	seen := map[graph.Seq]bool{}
	parents.Descending(seen, seq)
	return seen
}

// Descending returns the revisions and those of their ancestors that are not in seen, each before
// its parents, and adds them to seen. Among unordered revisions, later starts and parents come first.
func (parents Parents) Descending(seen map[graph.Seq]bool, starts ...graph.Seq) []graph.Seq {
	type visit struct {
		seq     graph.Seq
		pending []graph.Seq
	}
	var order []graph.Seq
	for stack := []visit{{pending: starts}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if len(top.pending) == 0 {
			order, stack = append(order, top.seq), stack[:len(stack)-1]
			continue
		}
		next := top.pending[0]
		if top.pending = top.pending[1:]; !seen[next] {
			seen[next] = true
			stack = append(stack, visit{next, parents(next)})
		}
	}
	order = order[:len(order)-1]
	slices.Reverse(order)
	return order
}

// Merged returns, for each merge on a first-parent chain sorted newest first, the revisions that it
// merged, each before its parents. Merges among those are left out, since their steps repeat
// the changes of others.
func (parents Parents) Merged(chain []graph.Seq) map[graph.Seq][]graph.Seq {
	merged := map[graph.Seq][]graph.Seq{}
	seen := map[graph.Seq]bool{}
	isMerge := func(seq graph.Seq) bool { return len(parents(seq)) > 1 }
	for _, seq := range slices.Backward(chain) {
		if brought := parents.Descending(seen, seq); len(brought) > 1 {
			merged[seq] = slices.DeleteFunc(brought[1:], isMerge)
		}
	}
	return merged
}

// AttributeChanges returns, for each change of a merge, the newest of the merged entries that has a change
// with the same id, or the merge itself if there is none.
func AttributeChanges(merge Entry, merged []Entry) []Entry {
	makers := map[string]Entry{}
	for _, entry := range slices.Backward(FilterWithStep(merged)) {
		for i := range entry.Changes {
			makers[entry.Changes[i].ID()] = entry
		}
	}
	credited := make([]Entry, len(merge.Changes))
	for i := range merge.Changes {
		credited[i] = cmp.Or(makers[merge.Changes[i].ID()], merge)
	}
	return credited
}
