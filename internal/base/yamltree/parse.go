package yamltree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"

	"ripple/internal/base/diag"
)

// The limits of one document.
const (
	// MaxBytes also bounds the time until any other error, which is reported after the whole file is read.
	MaxBytes      = 4 << 20
	MaxDepth      = 128
	MaxAliasNodes = 1_000_000 // values that aliases may add
	MaxAliasBytes = 32 << 20  // text that aliases may add
	// MaxAliasGrowth bounds the values that aliases may add for each byte of the file, so that many
	// small files cannot add up to more than one large one.
	MaxAliasGrowth = 100
)

// Parse reads the one document of a file. An empty file is a Null node.
// The diagnostics have positions but no file.
func Parse(data []byte) (*Node, diag.List) { return ParseWithLimit(MaxBytes, data) }

// ParseWithLimit is [Parse] with another limit on the size, for generated files.
func ParseWithLimit(limit int, data []byte) (*Node, diag.List) {
	if len(data) > limit {
		return nil, newError(diag.Pos{}, diag.LimitExceeded,
			fmt.Sprintf("the file is larger than %d MiB", limit>>20), "split it into several files")
	}
	p := parser{rootDepth: 1, maxAliasNodes: min(MaxAliasNodes, MaxAliasGrowth*len(data))}
	if isPlainText(data) {
		return p.parsePlainText(data)
	}
	return p.parseVerbatim(data)
}

// parser has the limits that differ between a file and its fragments.
type parser struct{ rootDepth, maxAliasNodes int }

// parsePlainText returns the result of parseVerbatim, but does not give the library the comments if that is possible.
func (p parser) parsePlainText(data []byte) (*Node, diag.List) {
	if bytes.Contains(data, []byte("# ")) {
		if root, _ := p.parseVerbatim(shortenComments(data)); root != nil && !containsCommentMarker(*root) {
			return root, nil
		}
	}
	return p.parseVerbatim(data)
}

// parseVerbatim returns the tree of data, or nil and its errors.
func (p parser) parseVerbatim(data []byte) (*Node, diag.List) {
	loader, err := yaml.NewLoader(bytes.NewReader(downgradeVersionDirective(data)))
	if err != nil {
		return nil, convertSyntaxError(err, data)
	}
	var document, second yaml.Node
	if err := loader.Load(&document); errors.Is(err, io.EOF) {
		return &Node{}, nil
	} else if err != nil {
		return nil, convertSyntaxError(err, data)
	}
	if err := loader.Load(&second); err == nil {
		return nil, newError(getPosition(&second), diag.InvalidYAML,
			"a second YAML document starts here", "a file holds one document: remove the `---` or move the rest to another file")
	} else if !errors.Is(err, io.EOF) {
		return nil, convertSyntaxError(err, data)
	}
	c := converter{anchors: map[*yaml.Node]anchor{}, maxAliasNodes: p.maxAliasNodes}
	root, _ := c.convertNode(document.Content[0], p.rootDepth)
	if c.diagnostics != nil {
		return nil, c.diagnostics
	}
	return &root, nil
}

// downgradeVersionDirective rewrites a leading `%YAML 1.2` to 1.1, the only version that the library
// accepts. Scalars are still resolved by the rules of 1.2, in this package.
func downgradeVersionDirective(data []byte) []byte {
	const directive = "%YAML 1.2"
	offset := len(data) - len(bytes.TrimPrefix(data, []byte("\ufeff")))
	for line := range bytes.Lines(data[offset:]) {
		if bytes.HasPrefix(line, []byte(directive)) {
			older := bytes.Clone(data)
			older[offset+len(directive)-1] = '1'
			return older
		}
		if text := bytes.TrimSpace(line); len(text) > 0 && text[0] != '#' && text[0] != '%' {
			break
		}
		offset += len(line)
	}
	return data
}

func newError(pos diag.Pos, name diag.Name, message, hint string) diag.List {
	return diag.List{diag.New(pos, diag.Spec, name, message, hint)}
}

func convertSyntaxError(err error, data []byte) diag.List {
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return newError(diag.Pos{Line: 1, Column: 1}, diag.InvalidYAML, err.Error(), "")
	}
	pos := diag.Pos{Line: int32(max(1, load.Mark.Line)), Column: int32(max(1, load.Mark.Column))} // bounded by the file's size
	message, hint := load.Message, "check the indentation, and quote text that holds `: ` or ` #`"
	if load.ContextMsg != "" && load.ContextMark.Line != load.Mark.Line {
		message += fmt.Sprintf(" (%s that starts on line %d)", load.ContextMsg, load.ContextMark.Line)
	}
	switch {
	case load.Stage == yaml.ReaderStage:
		pos, hint = diag.FindPosition(data, int64(load.Mark.Index)), "save the file as UTF-8, without control characters"
	case strings.Contains(load.Message, "depth"):
		return newDepthError(pos)
	case bytes.Contains(data, []byte(":\u00a0")) || bytes.Contains(data, []byte("\n\u00a0")):
		hint = "the file has a no-break space where YAML needs a plain one: retype the spaces"
	case bytes.HasPrefix(bytes.TrimLeft(data[min(load.Mark.Index, len(data)):], " "), []byte("\t")) || strings.Contains(load.Message, "tab"):
		hint = "indent with spaces: YAML allows no tab there"
	}
	return newError(pos, diag.InvalidYAML, message, hint)
}

func newDepthError(pos diag.Pos) diag.List {
	return newError(pos, diag.LimitExceeded, fmt.Sprintf("values are nested more than %d deep", MaxDepth), "flatten the value")
}

func getPosition(n *yaml.Node) diag.Pos {
	return diag.Pos{Line: int32(n.Line), Column: int32(n.Column)} // bounded by the file's size
}

// expandedSize is the size of a node after its aliases are expanded.
type expandedSize struct{ nodes, bytes, height int }

type anchor struct {
	node Node
	size expandedSize
}

type converter struct {
	anchors       map[*yaml.Node]anchor
	aliased       expandedSize
	maxAliasNodes int
	diagnostics   diag.List
	isAborted     bool
}

// abort records failure and stops the conversion.
func (c *converter) abort(failure diag.List) (Node, expandedSize) {
	c.diagnostics, c.isAborted = append(c.diagnostics, failure...), true
	return Node{}, expandedSize{}
}

// convertNode returns the tree of n and its size, and checks the limits.
func (c *converter) convertNode(n *yaml.Node, depth int) (Node, expandedSize) {
	switch {
	case c.isAborted:
		return Node{}, expandedSize{}
	case depth > MaxDepth:
		return c.abort(newDepthError(getPosition(n)))
	case n.Kind == yaml.AliasNode:
		return c.expandAlias(n, depth)
	}
	out, size := Node{Pos: getPosition(n), Kind: List}, expandedSize{1, len(n.Value), 1}
	if n.Kind == yaml.ScalarNode {
		out.Kind, out.Text = resolveScalar(n)
	} else {
		out.Items = make([]Node, len(n.Content))
	}
	for i, child := range n.Content {
		var part expandedSize
		out.Items[i], part = c.convertNode(child, depth+1)
		size = expandedSize{size.nodes + part.nodes, size.bytes + part.bytes, max(size.height, part.height+1)}
	}
	if n.Kind == yaml.MappingNode && !c.isAborted {
		out.Kind = Map
		c.diagnostics = append(c.diagnostics, checkKeys(out.Items)...)
	}
	if n.Anchor != "" {
		c.anchors[n] = anchor{out, size}
	}
	return out, size
}

func (c *converter) expandAlias(alias *yaml.Node, depth int) (Node, expandedSize) {
	target, complete := c.anchors[alias.Alias]
	c.aliased.nodes += target.size.nodes
	c.aliased.bytes += target.size.bytes
	switch {
	case !complete:
		return c.abort(newError(getPosition(alias), diag.InvalidYAML,
			fmt.Sprintf("the alias `*%s` lies inside its own anchor", alias.Value), "an alias may only repeat a finished value"))
	case depth+target.size.height-1 > MaxDepth:
		return c.abort(newDepthError(getPosition(alias)))
	case c.aliased.nodes > c.maxAliasNodes || c.aliased.bytes > MaxAliasBytes:
		return c.abort(newError(getPosition(alias), diag.LimitExceeded,
			fmt.Sprintf("aliases expand to more than %d values or %d MiB", c.maxAliasNodes, MaxAliasBytes>>20),
			"use fewer aliases inside anchored values"))
	}
	return target.node, target.size
}

func resolveScalar(n *yaml.Node) (Kind, string) {
	const textStyles = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle | yaml.LiteralStyle | yaml.FoldedStyle
	if n.Style&yaml.TaggedStyle != 0 {
		switch n.Tag {
		case "!!str":
			return String, n.Value
		case "!!int", "!!float", "!!bool", "!!null":
			return resolvePlainScalar(n.Value)
		}
	}
	if n.Style&textStyles != 0 {
		return String, n.Value
	}
	return resolvePlainScalar(n.Value)
}

// checkKeys reports the keys of a mapping that are duplicated or are not scalars.
func checkKeys(items []Node) (diagnostics diag.List) {
	seen := make(map[string]int32, 8)
	for i := 0; i < len(items); i += 2 {
		key := &items[i]
		if first, repeated := seen[key.Text]; !key.IsScalar() {
			diagnostics = append(diagnostics, newError(key.Pos, diag.InvalidYAML, "a key is "+key.Kind.String(), "a key is text: quote it")...)
		} else if repeated {
			diagnostics = append(diagnostics, newError(key.Pos, diag.DuplicateKey, fmt.Sprintf("the key `%s` is written twice", key.Text),
				fmt.Sprintf("it is also on line %d: merge the two", first))...)
		} else {
			seen[key.Text] = key.Pos.Line
		}
	}
	return diagnostics
}
