package predicate

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/diag"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
)

// FromJSON parses a predicate of a compiled model. It fails for a form that a later ESS added.
func FromJSON(encoded model.Predicate) (*Node, error) {
	value, err := decodeJSONTree(jsontext.NewDecoder(bytes.NewBuffer(encoded)))
	if err != nil {
		return nil, err
	}
	return parser{fromModel: true}.parsePredicate(&value)
}

func decodeJSONTree(dec *jsontext.Decoder) (yamltree.Node, error) {
	token, err := dec.ReadToken()
	if err != nil {
		return yamltree.Node{}, err
	}
	var node yamltree.Node
	switch token.Kind() {
	case '"':
		return yamltree.Node{Kind: yamltree.String, Text: token.String()}, nil
	case '0':
		return yamltree.Node{Kind: yamltree.Float, Text: strings.TrimSuffix(token.String(), ".0")}, nil
	case 't', 'f':
		return yamltree.Node{Kind: yamltree.Bool, Text: token.String()}, nil
	case '[':
		node.Kind = yamltree.List
	case '{':
		node.Kind = yamltree.Map
	default:
		return node, nil
	}
	for dec.PeekKind() != ']' && dec.PeekKind() != '}' {
		item, err := decodeJSONTree(dec)
		if err != nil {
			return node, err
		}
		node.Items = append(node.Items, item)
	}
	_, err = dec.ReadToken()
	return node, err
}

// JSON returns the predicate as a compiled model encodes it.
func (n *Node) JSON() model.Predicate { return model.Predicate(n.encodeJSON(nil)) }

// jsonText is an encoded JSON value.
type jsonText string

func encodeString(text string) jsonText { return jsonText(model.Quote(text)) }

func encodeArray[T any](items []T, encode func(T) jsonText) jsonText {
	return jsonText("[" + joinFormatted(items, ",", encode) + "]")
}

// encodeObject encodes alternating keys and values, with the keys in byte order. It omits entries with an empty value.
func encodeObject(entries ...jsonText) jsonText {
	var parts []string
	for entry := range slices.Chunk(entries, 2) {
		if entry[1] != "" {
			parts = append(parts, string(encodeString(string(entry[0]))+":"+entry[1]))
		}
	}
	return jsonText("{" + strings.Join(parts, ",") + "}")
}

func encodeOptionalString(text string) jsonText { return includeIf(encodeString(text), text != "") }

func (n *Node) encodeJSON(binders []string) jsonText {
	encodeChild := func(child *Node) jsonText { return child.encodeJSON(n.extendBinders(binders)) }
	switch n.Kind {
	case Always:
		return "true"
	case Never:
		return "false"
	case All:
		return encodeObject("all", encodeArray(n.Children, encodeChild))
	case Any:
		return encodeObject("any", encodeArray(n.Children, encodeChild))
	case Not:
		return encodeObject("not", encodeChild(n.Children[0]))
	case Compare:
		return n.encodeComparison(binders)
	case Truthy:
		if !n.isTextLossless(binders) {
			return n.encodeConstraint("truthy", "true")
		}
		return encodeString(n.String())
	case AnyOf:
		return n.encodeConstraint("any_of", encodeArray(n.Values, Operand.encodeVerbatim))
	case NoneOf:
		return n.encodeConstraint("none_of", encodeArray(n.Values, Operand.encodeVerbatim))
	case TextTest:
		if n.Op == "in_ignore_case" {
			return n.encodeConstraint(n.Op, encodeArray(n.Values, Operand.encodeVerbatim))
		}
		return n.encodeConstraint(n.Op, n.Right.encodeVerbatim())
	case Forall, Exists:
		collection := encodeString(n.Left.Text)
		if n.Entity != "" {
			collection = encodeObject("entity", encodeString(n.Entity))
		}
		return encodeObject(jsonText(quantifierKeywords[n.Kind]), encodeObject("as", encodeString(n.Binder), "in", collection, "that", encodeChild(n.Children[0])))
	case Distinct:
		return encodeObject("distinct", encodeObject("as", encodeString(n.Binder), "by", encodeOptionalString(n.By), "in", encodeString(n.Left.Text), "kind", encodeOptionalString(n.KeyKind)))
	case InWindow:
		w := n.Window
		return encodeObject("window", encodeObject("at", encodeString(n.Left.Text), "days", encodeArray(w.Days, encodeString), "from", encodeString(w.From), "offset", encodeString(w.Offset), "to", encodeString(w.To)))
	default:
		return encodeString(n.String())
	}
}

// encodeConstraint encodes a test as `{path: {operator: operand}}`.
func (n *Node) encodeConstraint(operator string, operand jsonText) jsonText {
	test := encodeObject(jsonText(operator), operand)
	if n.Trimmed {
		test = encodeObject("trimmed", test)
	}
	return encodeObject(jsonText(n.Left.Text), test)
}

// isTextLossless reports whether the text of a single test parses to the same test.
func (n *Node) isTextLossless(binders []string) bool {
	reparsed, err := parseStringForm(n.formatText(binders), binders, diag.Pos{})
	return err == nil && reparsed.Kind == n.Kind && reparsed.Op == n.Op && reparsed.Left.isEqual(n.Left) && reparsed.Right.isEqual(n.Right)
}

func (o Operand) isEqual(other Operand) bool { return o.Kind == other.Kind && o.Text == other.Text }

func (n *Node) encodeComparison(binders []string) jsonText {
	right := n.Right.encodeAsRightOperand(binders)
	switch {
	case n.Left.Kind == Path && !n.AsTimestamp && n.isTextLossless(binders):
		return encodeString(n.formatText(binders))
	case n.Left.Kind != Path || n.AsTimestamp:
		tag := includeIf(encodeString("timestamp"), n.AsTimestamp)
		switch n.Right.Kind {
		case Path:
			right = n.Right.encodeExplicit()
		case Text:
			right = encodeString(n.Right.Text)
		}
		left := encodeString(n.Left.Text)
		if n.Left.Kind != Path {
			left = n.Left.encodeExplicit()
		}
		return encodeObject("compare", encodeObject("as", tag, "left", left, "op", encodeString(findOperatorKeyword(n.Op)), "right", right))
	case n.Right.Kind == Text:
		return n.encodeConstraint(n.Op, right)
	default:
		return n.encodeConstraint(findOperatorKeyword(n.Op), right)
	}
}

// encodeAsRightOperand encodes o so that parseRightOperand returns it unchanged.
func (o Operand) encodeAsRightOperand(binders []string) jsonText {
	if (o.Kind == Text || o.Kind == Path) && parseRightOperand(o.Text, binders).isEqual(o) {
		return encodeString(o.Text)
	}
	return o.encodeExplicit()
}

// encodeExplicit encodes o in a form that is unambiguous, such as `{fact: path}`.
func (o Operand) encodeExplicit() jsonText {
	switch o.Kind {
	case Path:
		return encodeObject("fact", encodeString(o.Text))
	case UTF8Bytes:
		return encodeObject("utf8_bytes", encodeString(o.Text))
	case Expr:
		return encodeObject("expr", encodeString(o.Text))
	case Offset:
		amount := ParseLiteral(o.Amount).encodeLiteral()
		if o.Subtract {
			return encodeObject("offset", encodeObject("fact", encodeString(o.Text), "subtract", amount))
		}
		return encodeObject("offset", encodeObject("add", amount, "fact", encodeString(o.Text)))
	case Text:
		return encodeString(`"` + o.Text + `"`)
	default:
		return o.encodeLiteral()
	}
}

// encodeLiteral encodes o so that ParseLiteral returns it unchanged.
func (o Operand) encodeLiteral() jsonText {
	switch {
	case o.Kind == Number:
		return jsonText(FormatDataNumber(o.Text))
	case o.Kind == Bool:
		return jsonText(o.Text)
	case ParseLiteral(o.Text).isEqual(o):
		return encodeString(o.Text)
	default:
		return encodeString(`"` + o.Text + `"`)
	}
}

// encodeVerbatim encodes o for a position where strings are not parsed as literals.
func (o Operand) encodeVerbatim() jsonText {
	switch o.Kind {
	case Param:
		return encodeObject("param", encodeString(o.Text))
	case Input:
		return encodeObject("input", encodeString(o.Text))
	case Number, Bool:
		return o.encodeLiteral()
	default:
		return encodeString(o.Text)
	}
}
