package yamltree

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ripple/internal/base/diag"
)

// generateDocument returns a document of list items, in which some lines are replaced by ones whose meaning depends on
// their context.
func generateDocument(random *rand.Rand) []byte {
	padding := "  # " + strings.Repeat("x", minChunkBytes) + "\n" // the item `- f` after it starts a chunk
	items := []string{
		"  - name: a", "  - name: b\n    of: [c, d]", "  - c", "  -\n    d: 1", "  # comment\n  # - more\n\n# end", "",
		"  - summary: |\n      text\n      # heading\n\n      # second", "  - summary: |+\n      kept\n", "  - e: >-\n      folded\n    # comment",
		"  - \"open\n  - f\n  # inside\n  - closed\"", "  - [g,\n    # comment\n    h]", "  - plain\n    continued", "  - &i i", "  - j # comment",
		padding + "  - f", "  - 'open\n" + padding + "  - f\n  - closed'", "  - [g,\n" + padding + "  - f\n    ]",
	}
	ambiguous := []string{
		"a:", "b:", "c: 1", "c: \"open", "closed\"", "# closed\"", "  - 'open", "  # closed'", "{", "}", "  - [", "]", "- k", " - l", "    - m", "  n: 1",
		"---", "...", "%YAML 1.2", "  - *i", "c: *i", "c:  &i 2", "\t", "\t# tab", "# bell \a", "# NEL \u0085c: 2", "# CR \rc: 3", "  ~", "# é", "\ufeff", "? a", "c: |",
	}
	var lines []string
	for _, key := range []string{"a:", "c:", "b:"} {
		lines = append(lines, key)
		for range 1 + random.IntN(6) {
			lines = append(lines, items[random.IntN(len(items))])
		}
	}
	for range random.IntN(4) {
		lines = slices.Insert(lines, random.IntN(len(lines)+1), ambiguous[random.IntN(len(ambiguous))])
	}
	text := strings.Join(lines, "\n") + strings.Repeat("\n", random.IntN(2))
	if random.IntN(2) == 0 {
		text = strings.ReplaceAll(text, "\n  ", "\n")
	}
	if random.IntN(2) == 0 {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return []byte(text)
}

var fileParser = parser{rootDepth: 1, maxAliasNodes: MaxAliasNodes}

func TestParse_EqualsVerbatim(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		data := generateDocument(random)
		expected, expectedErrors := fileParser.parseVerbatim(data)
		if actual, errors := Parse(data); !reflect.DeepEqual(actual, expected) || !reflect.DeepEqual(errors, expectedErrors) {
			t.Fatalf("%q: got %v and %v, expected %v and %v", data, actual, errors, expected, expectedErrors)
		}
	}
}

func clearPositions(n *Node) *Node {
	n.Pos = diag.Pos{}
	for i := range n.Items {
		clearPositions(&n.Items[i])
	}
	return n
}

// joinChunks returns the tree that Split and its chunks give, or nil.
func joinChunks(data []byte) *Node {
	root, chunks := Split(data, []string{"a", "b"})
	for _, chunk := range chunks {
		list := chunk.Parse()
		if list == nil {
			return nil
		}
		target := root.Get(chunk.Key)
		target.Kind, target.Items = List, append(target.Items, list.Items...)
	}
	return root
}

func TestSplit_EqualsVerbatim(t *testing.T) {
	splitCount := 0
	random := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		data := generateDocument(random)
		actual := joinChunks(data)
		if actual == nil {
			continue
		}
		splitCount++
		expected, errors := fileParser.parseVerbatim(data)
		if errors != nil || !reflect.DeepEqual(clearPositions(actual), clearPositions(expected)) {
			t.Fatalf("%q: got %v, expected %v and %v", data, actual, expected, errors)
		}
	}
	if splitCount < 100 {
		t.Errorf("only %d documents were split, expected at least 100", splitCount)
	}
}

func TestSplit_KeepsDepthLimit(t *testing.T) {
	for depth, isAllowed := range map[int]bool{MaxDepth - 2: true, MaxDepth - 1: false} {
		data := []byte("a:\n- " + strings.Repeat("[", depth) + strings.Repeat("]", depth))
		if whole, _ := Parse(data); (whole != nil) != isAllowed || (joinChunks(data) != nil) != isAllowed {
			t.Errorf("depth %d: expected allowed = %t, both whole and split", depth, isAllowed)
		}
	}
}

func TestSplit_RejectsKeyOutsideBlockMapping(t *testing.T) {
	for _, text := range []string{"{\na:\n- b\n}", "{\na:\n- b\n, c: 1}", "c: 'open\na:\n- b\nclosed'", "a:\n  - b\n- c"} {
		if root := joinChunks([]byte(text)); root != nil {
			t.Errorf("%q: got %v, expected no split", text, root)
		}
	}
}

func TestSplit_RejectsItemsAfterFlowList(t *testing.T) {
	text := "a:\n  ['b\n  - c']\n  # " + strings.Repeat("x", minChunkBytes) + "\n  - f\n"
	if whole, _ := Parse([]byte(text)); whole != nil || joinChunks([]byte(text)) != nil {
		t.Error("the document was accepted, expected an error both whole and split")
	}
}
