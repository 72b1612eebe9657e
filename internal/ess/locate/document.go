package locate

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"ripple/internal/base/diag"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
)

// declarationKey identifies a declaration by kind name and name. For a file's other top-level keys, name is "".
type declarationKey struct{ category, name string }

// listSearchTexts returns substrings of which a file that declares k contains at least one, the most selective first.
func (k declarationKey) listSearchTexts() []string {
	switch {
	case k.name == "":
		return []string{k.category + ":", k.category}
	case k.category == "domain":
		return []string{"domain: " + k.name, k.name}
	}
	return []string{"name: " + k.name, k.name}
}

// document is a file that is parsed on demand, either whole or one chunk at a time.
type document struct {
	// parseRoot returns nil if the file is not YAML.
	parseRoot func() *yamltree.Node
	// splitChunks returns nil if the file must be parsed whole.
	splitChunks func() []chunk
	lines       []string
	size        int

	mu      sync.Mutex
	indexes map[*yamltree.Node]map[string]int
}

func newDocument(data []byte) *document {
	return &document{
		lines: diag.DecodeLines(data), size: len(data), indexes: map[*yamltree.Node]map[string]int{},
		splitChunks: sync.OnceValue(func() []chunk { return splitChunks(data) }),
		parseRoot: sync.OnceValue(func() *yamltree.Node {
			root, _ := yamltree.Parse(data)
			return root
		}),
	}
}

func (d *document) getRoot(path string) cursor {
	return cursor{path: path, doc: d, value: d.parseRoot()}
}

// visitDeclarations calls visit for each declaration and each other top-level key of the file at path.
func (d *document) visitDeclarations(path string, visit func(declarationKey, cursor)) {
	for key, value := range d.parseRoot().Entries() {
		section := cursor{path: path, doc: d, key: key, value: value}
		switch kind, isSection := model.ParseSection(key.Text); {
		case key.Text == "domain":
			visit(declarationKey{key.Text, value.Text}, section)
		case !isSection || kind == model.KindDomain: // `domains` only lists names
			visit(declarationKey{category: key.Text}, section)
		default:
			for _, item := range section.listItems() {
				visit(declarationKey{kind.String(), getItemName(item.value)}, item)
			}
		}
	}
}

// getItemName returns the `name`, `component` or `id` of a list item, or else its text.
func getItemName(n *yamltree.Node) string {
	for _, alias := range [...]string{"name", "component", "id"} {
		if name := n.Get(alias); name != nil {
			return name.Text
		}
	}
	return n.Text
}

// cursor points at a list item, or at a mapping entry and its key. The zero cursor does not exist and has no children.
type cursor struct {
	path       string
	doc        *document
	key, value *yamltree.Node
}

func (c cursor) exists() bool { return c.value != nil }

// getFileRoot returns the root of the cursor's file.
func (c cursor) getFileRoot() cursor {
	if !c.exists() {
		return c
	}
	return c.doc.getRoot(c.path)
}

// isBareDomain reports whether k is a domain that the cursor's file names without its `naming` or `summary`.
func (c cursor) isBareDomain(k declarationKey) bool {
	return k.category == "domain" && !c.getFileRoot().findChild("naming").exists() && !c.getFileRoot().findChild("summary").exists()
}

// takesPrecedence reports whether c replaces other as the location of k. The result is independent of parse order.
func (c cursor) takesPrecedence(other cursor, k declarationKey) bool {
	if c.isBareDomain(k) != other.isBareDomain(k) {
		return other.isBareDomain(k)
	}
	return c.path < other.path
}

// countItems returns the number of mapping entries or list items.
func (c cursor) countItems() int {
	switch {
	case !c.exists():
		return 0
	case c.value.Kind == yamltree.Map:
		return len(c.value.Items) / 2
	}
	return len(c.value.Items)
}

func (c cursor) getItem(i int) cursor {
	if c.value.Kind == yamltree.Map {
		return cursor{c.path, c.doc, &c.value.Items[2*i], &c.value.Items[2*i+1]}
	}
	return cursor{c.path, c.doc, nil, &c.value.Items[i]}
}

func (c cursor) listItems() []cursor {
	items := make([]cursor, c.countItems())
	for i := range items {
		items[i] = c.getItem(i)
	}
	return items
}

// findChild returns a mapping entry by key, or a list item by name.
func (c cursor) findChild(name string) cursor {
	if c.countItems() == 0 {
		return cursor{}
	}
	if i, ok := c.indexItems()[name]; ok {
		return c.getItem(i)
	}
	return cursor{}
}

// indexItems returns the index of each item by name. It is cached, since every member of a long list may be looked up.
func (c cursor) indexItems() map[string]int {
	c.doc.mu.Lock()
	defer c.doc.mu.Unlock()
	index := c.doc.indexes[c.value]
	if index == nil {
		index = make(map[string]int, c.countItems())
		for i, item := range slices.Backward(c.listItems()) { // the first of a name wins
			index[getItemName(cmp.Or(item.key, item.value))] = i
		}
		c.doc.indexes[c.value] = index
	}
	return index
}

// findDeepest returns the cursor at the longest prefix of path that exists, matching keys exactly.
func (c cursor) findDeepest(path ...string) cursor {
	for _, name := range path {
		next := c.findChild(name)
		if !next.exists() {
			break
		}
		c = next
	}
	return c
}

// computeSpan returns the lines that the cursor's entry occupies, or false if it does not exist.
func (c cursor) computeSpan() (Span, bool) {
	if !c.exists() {
		return Span{}, false
	}
	start := c.value.Pos
	if c.key != nil {
		start = c.key.Pos
	}
	span := Span{File: c.path, Line: int(start.Line), Column: int(start.Column)}
	span.EndLine = min(max(span.Line, findLastLine(c.value)), len(c.doc.lines))
	// The tree has only start positions, so the end of multi-line text or an alias is found by indentation.
	depth := span.Column - 1
	if c.key != nil || c.value.Kind != yamltree.Map {
		depth++
	}
	for next := span.EndLine; next < len(c.doc.lines); next++ {
		text := strings.TrimLeft(c.doc.lines[next], " ")
		if strings.TrimSpace(text) == "" || text[0] == '#' {
			continue
		}
		if len(c.doc.lines[next])-len(text) < depth {
			break
		}
		span.EndLine = next + 1
	}
	return span, true
}

// findLastLine returns the line on which the last value within n begins.
func findLastLine(n *yamltree.Node) int {
	last := 0
	for ; n.Kind != yamltree.Null; n = &n.Items[len(n.Items)-1] { // a null value has the position of the next token
		if last = max(last, int(n.Pos.Line)); len(n.Items) == 0 {
			break
		}
	}
	return last
}
