package predicate

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ripple/internal/base/diag"
	"ripple/internal/base/yamltree"
)

// mappingReader reads a mapping with a fixed set of keys. It keeps the first error, so that callers check once.
type mappingReader struct {
	mapping *yamltree.Node
	name    string
	err     error
}

func newMappingReader(mapping *yamltree.Node, name string, keys ...string) *mappingReader {
	reader := &mappingReader{mapping: mapping, name: name}
	for key := range mapping.Entries() {
		if !slices.Contains(keys, key.Text) {
			reader.recordError(key.Pos, "`%s` has no key %q; the valid keys are %s", name, key.Text, strings.Join(keys, ", "))
		}
	}
	return reader
}

func (reader *mappingReader) recordError(pos diag.Pos, format string, args ...any) {
	if reader.err == nil {
		reader.err = newParseError(pos, "", format, args...)
	}
}

// readValue returns the value of a required key.
func (reader *mappingReader) readValue(key string) *yamltree.Node {
	value := reader.mapping.Get(key)
	if value == nil {
		reader.recordError(reader.mapping.Pos, "`%s` requires the key `%s`", reader.name, key)
		return &yamltree.Node{}
	}
	return value
}

// readText returns the scalar at key. If valid rejects it, the error quotes the description expected.
func (reader *mappingReader) readText(key, expected string, valid func(string) bool) string {
	value := reader.readValue(key)
	if !value.IsScalar() || !valid(value.Text) {
		reader.recordError(value.Pos, "`%s` of `%s` must be %s", key, reader.name, expected)
	}
	return value.Text
}

func (reader *mappingReader) readPath(key string) Operand {
	return Operand{Kind: Path, Text: reader.readText(key, "a path", IsPath)}
}

func (reader *mappingReader) readBinder() string {
	return reader.readText("as", "a name without dots", func(name string) bool { return IsPath(name) && RootSegment(name) == name })
}

func (p parser) parseQuantifier(kind Kind, value *yamltree.Node) (*Node, error) {
	reader := newMappingReader(value, quantifierKeywords[kind], "in", "as", "that")
	node := &Node{Kind: kind, Binder: reader.readBinder(), Pos: value.Pos}
	if key, entity := getSingleEntry(reader.readValue("in")); key == "entity" && IsPath(entity.Text) {
		node.Entity = entity.Text
	} else {
		node.Left = reader.readPath("in")
	}
	body := reader.readValue("that")
	if reader.err != nil {
		return nil, reader.err
	}
	p.binders = node.extendBinders(p.binders)
	child, err := p.parsePredicate(body)
	node.Children = []*Node{child}
	return node, err
}

var quantifierKeywords = map[Kind]string{Forall: "forall", Exists: "exists"}

func parseDistinct(value *yamltree.Node) (*Node, error) {
	reader := newMappingReader(value, "distinct", "in", "as", "by", "kind")
	node := &Node{Kind: Distinct, Left: reader.readPath("in"), Binder: reader.readBinder(), Pos: value.Pos}
	if value.Get("by") != nil {
		node.By = reader.readPath("by").Text
	}
	if value.Get("kind") != nil {
		kinds := []string{"boolean", "integer", "decimal", "string", "uuid", "timestamp", "enum"}
		node.KeyKind = reader.readText("kind", "one of "+strings.Join(kinds, ", "), func(kind string) bool { return slices.Contains(kinds, kind) })
	}
	return node, reader.err
}

func (p parser) parseCompareMapping(value *yamltree.Node) (*Node, error) {
	reader := newMappingReader(value, "compare", "left", "op", "right", "as")
	node := &Node{Kind: Compare, Pos: value.Pos}
	node.Op = findOperatorSymbol(reader.readText("op", "eq, ne, lt, lte, gt or gte", func(op string) bool { return findOperatorSymbol(op) != "" }))
	if node.AsTimestamp = value.Get("as") != nil; node.AsTimestamp {
		reader.readText("as", "timestamp", func(tag string) bool { return tag == "timestamp" })
	}
	if node.Left, _ = p.parseOperand(reader.readValue("left"), ""); node.Left.Kind != UTF8Bytes && node.Left.Kind != Expr {
		node.Left = reader.readPath("left")
	}
	var err error
	if right := reader.readValue("right"); p.fromModel && right.Kind == yamltree.String {
		node.Right = Operand{Kind: Text, Text: right.Text} // a compiled model stores this text verbatim
	} else {
		node.Right, err = p.parseOperand(right, node.Left.Text)
	}
	return node, cmp.Or(reader.err, err)
}

func parseOffset(value *yamltree.Node) (Operand, error) {
	direction := "add"
	if value.Get("subtract") != nil {
		direction = "subtract"
	}
	reader := newMappingReader(value, "offset", "fact", direction)
	operand := Operand{Kind: Offset, Text: reader.readPath("fact").Text, Subtract: direction == "subtract"}
	operand.Amount = ParseLiteral(reader.readText(direction, "an integer, or a duration such as 24h", func(amount string) bool {
		return IsOffsetAmount(ParseLiteral(amount).Text)
	})).Text
	return operand, reader.err
}

// IsOffsetAmount reports whether text is an unsigned integer with an optional unit s, m or h.
func IsOffsetAmount(text string) bool {
	unit := strings.TrimLeft(text, "0123456789")
	digits := text[:len(text)-len(unit)]
	return digits != "" && len(digits) < 20 && (digits == "0" || digits[0] != '0') && slices.Contains([]string{"", "s", "m", "h"}, unit)
}

func parseWindow(value *yamltree.Node) (*Node, error) {
	reader := newMappingReader(value, "window", "at", "days", "from", "to", "offset")
	matchesLayout := func(layout, text string) bool {
		_, err := time.Parse(layout, text)
		return err == nil && len(text) == len(layout)
	}
	window := &Window{
		From:   reader.readText("from", `a time such as "08:00"`, func(text string) bool { return matchesLayout("15:04", text) }),
		To:     reader.readText("to", `a time such as "16:00"`, func(text string) bool { return matchesLayout("15:04", text) || text == "24:00" }),
		Offset: reader.readText("offset", `Z or an offset such as "+01:00"`, func(text string) bool { return matchesLayout("-07:00", text) || text == "Z" }),
	}
	if window.Offset == "+00:00" {
		window.Offset = "Z"
	}
	days := reader.readValue("days")
	for day := range strings.FieldsSeq("mon tue wed thu fri sat sun") {
		if slices.ContainsFunc(days.Items, func(item yamltree.Node) bool { return item.Text == day }) {
			window.Days = append(window.Days, day)
		}
	}
	if days.Kind != yamltree.List || len(window.Days) == 0 || len(window.Days) != len(days.Items) {
		reader.recordError(days.Pos, "`days` of `window` must list days from mon to sun, each once")
	}
	return &Node{Kind: InWindow, Left: reader.readPath("at"), Window: window, Pos: value.Pos}, reader.err
}
