package impact

import (
	"fmt"
	"slices"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
)

// maxListedCandidates limits the nodes that an AmbiguousError lists.
const maxListedCandidates = 8

// Resolve returns the node that text names: by kind and name ("type a.b.Money"), by its name, or
// by the last segments of a construct's name, with or without the kind.
func (g Graph) Resolve(text string) (graph.ID, error) {
	kind, name, _ := strings.Cut(text, " ")
	if _, err := graph.ParseNode(text); err != nil {
		kind, name = "", text
	}
	nodes := g.Index.Nodes()
	var exact, partial []graph.ID
	var known []string
	for index, node := range nodes {
		if g.Presence.Of(graph.ID(index)) == 0 || kind != "" && node.Kind() != kind {
			continue
		}
		switch full := node.Name(); {
		case full == name:
			exact = append(exact, graph.ID(index))
		case node.Class == graph.Construct && strings.HasSuffix(full, "."+name):
			partial = append(partial, graph.ID(index))
		case node.Class == graph.Construct && !strings.Contains(name, "."):
			known = append(known, model.LastSegment(full))
		default:
			known = append(known, full)
		}
	}
	if len(exact) == 0 {
		exact = partial
	}
	switch len(exact) {
	case 1:
		return exact[0], nil
	case 0:
		return 0, fmt.Errorf("no node is named `%s`: %s", text, diag.SuggestName(name, slices.Values(known), "use a name such as a.b.Money, or \"type a.b.Money\""))
	}
	slices.SortFunc(exact, func(a, b graph.ID) int { return nodes[a].Compare(nodes[b]) })
	candidates := sliceutil.Map(exact[:min(len(exact), maxListedCandidates)], func(id graph.ID) string { return `"` + nodes[id].String() + `"` })
	return 0, AmbiguousError(fmt.Sprintf("`%s` matches %d nodes: use a full name, such as %s", text, len(exact), strings.Join(candidates, ", ")))
}

// AmbiguousError is the error of Resolve for a name that matches several nodes.
type AmbiguousError string

func (e AmbiguousError) Error() string { return string(e) }
