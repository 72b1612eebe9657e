package project

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"ripple/internal/base/diag"
	"ripple/internal/base/yamltree"
)

// parser reads typed values from YAML nodes and collects the diagnostics. A nil node is an absent optional key.
type parser struct {
	file        string
	diagnostics diag.List
}

func (p *parser) addError(node *yamltree.Node, name diag.Name, message, hint string) {
	p.diagnostics = append(p.diagnostics, diag.New(node.Pos, diag.Spec, name, message, hint))
}

func (p *parser) locate(node *yamltree.Node) Location {
	return Location{p.file, int(node.Pos.Line), int(node.Pos.Column)}
}

// expectKind reports whether node has kind, and adds an error if not.
func (p *parser) expectKind(node *yamltree.Node, kind yamltree.Kind, hint string) bool {
	if node.Kind != kind {
		p.addError(node, diag.InvalidValue, fmt.Sprintf("expected %s, found %s", kind, node.Kind), hint)
	}
	return node.Kind == kind
}

// isAbsent reports whether an optional collection is omitted, or null because its entries are commented out.
func isAbsent(node *yamltree.Node) bool { return node == nil || node.Kind == yamltree.Null }

func (p *parser) readMapping(node *yamltree.Node) iter.Seq2[*yamltree.Node, *yamltree.Node] {
	if !isAbsent(node) {
		p.expectKind(node, yamltree.Map, "write `key: value` entries")
	}
	return node.Entries()
}

// checkKeys adds an error for each key of node that is not among keys. noun names node in the message.
func (p *parser) checkKeys(node *yamltree.Node, noun string, keys ...string) {
	for key := range p.readMapping(node) {
		if key.Text == "<<" {
			p.addError(key, diag.UnknownKey, "YAML 1.2 has no merge key `<<`", "write the keys out, or use an alias as the whole value")
		} else if !slices.Contains(keys, key.Text) {
			p.addError(key, diag.UnknownKey, fmt.Sprintf("%s has no key `%s`", noun, key.Text),
				diag.SuggestName(key.Text, slices.Values(keys), "its keys are "+strings.Join(keys, ", ")))
		}
	}
}

// requireKey reports whether node has key. If not, it adds an error unless checkKeys has rejected the node's kind.
func (p *parser) requireKey(node *yamltree.Node, key string) bool {
	if node.Get(key) == nil && (node.Kind == yamltree.Map || node.Kind == yamltree.Null) {
		p.addError(node, diag.MissingKey, fmt.Sprintf("the key `%s` is missing", key), "")
	}
	return node.Get(key) != nil
}

func (p *parser) readList(node *yamltree.Node) []yamltree.Node {
	if isAbsent(node) {
		return nil
	}
	return p.readRequiredList(node)
}

// readRequiredList rejects null, for a list whose empty value has a meaning of its own.
func (p *parser) readRequiredList(node *yamltree.Node) []yamltree.Node {
	if !p.expectKind(node, yamltree.List, "write `[a, b]`, or `[]` for none") {
		return nil
	}
	return node.Items
}

func (p *parser) readText(node *yamltree.Node) string {
	if node == nil || !p.expectKind(node, yamltree.String, "write a value in quotes") {
		return ""
	}
	if node.Text == "" || node.Text != strings.TrimSpace(node.Text) || strings.ContainsFunc(node.Text, unicode.IsControl) {
		p.addError(node, diag.InvalidValue, fmt.Sprintf("%q is empty, or has a control character or surrounding spaces", node.Text), "")
		return ""
	}
	return node.Text
}

func (p *parser) readRequiredText(node *yamltree.Node, key string) string {
	p.requireKey(node, key)
	return p.readText(node.Get(key))
}

// readChoice returns the node's text, and adds an error unless it is among choices.
func (p *parser) readChoice(node *yamltree.Node, noun string, choices ...string) string {
	text := p.readText(node)
	if text != "" && !slices.Contains(choices, text) {
		p.addError(node, diag.InvalidValue, fmt.Sprintf("`%s` is not a %s", text, noun),
			diag.SuggestName(text, slices.Values(choices), "use one of "+strings.Join(choices, ", ")))
	}
	return text
}

func (p *parser) readPattern(node *yamltree.Node) Pattern {
	text := p.readText(node)
	if index := strings.IndexAny(text, `?[]{}\, <`); index >= 0 {
		p.addError(node, diag.InvalidValue, fmt.Sprintf("the pattern `%s` contains %q", text, text[index]),
			"write one qualified name, in which `*` matches any text")
	}
	return Pattern{text, p.locate(node)}
}

func (p *parser) readPatterns(node *yamltree.Node) (patterns []Pattern) {
	for _, item := range p.readList(node) {
		patterns = append(patterns, p.readPattern(&item))
	}
	return patterns
}
