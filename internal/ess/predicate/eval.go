package predicate

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Truth is a result of three-valued logic, ordered so that a conjunction is a minimum.
type Truth int8

// The three results.
const (
	False Truth = iota - 1
	Unknown
	True
)

func toTruth(condition bool) Truth {
	if condition {
		return True
	}
	return False
}

// Facts returns the literal value of a path and whether the path is present. For a path that is
// present with an unknown value, it returns an operand of kind [Path] and True.
type Facts func(path string) (value Operand, present Truth)

// Eval evaluates the predicate against facts. Quantifiers, windows, expressions and `now` always
// evaluate to Unknown.
func (n *Node) Eval(facts Facts) Truth {
	switch n.Kind {
	case Always, All:
		result := True
		for _, child := range n.Children {
			result = min(result, child.Eval(facts))
		}
		return result
	case Never, Any:
		result := False
		for _, child := range n.Children {
			result = max(result, child.Eval(facts))
		}
		return result
	case Not:
		return -n.Children[0].Eval(facts)
	case Defined:
		_, present := facts(n.Left.Text)
		return present
	case Truthy, Compare, AnyOf, NoneOf, TextTest:
		return n.evalTest(facts)
	default:
		return Unknown
	}
}

// evalTest evaluates a leaf node that tests the value of n.Left.
func (n *Node) evalTest(facts Facts) Truth {
	left, known := n.Left.resolveValue(facts)
	if !known {
		return Unknown
	}
	if n.Trimmed {
		left.Text = strings.Trim(left.Text, " \t\n\v\f\r")
	}
	switch n.Kind {
	case Truthy:
		if left.Kind == Number {
			return toTruth(parseRational(left.Text).Sign() != 0)
		}
		return toTruth(left.Text != "" && left.Text != "false")
	case AnyOf, NoneOf:
		return toTruth(slices.ContainsFunc(n.Values, left.isEqual) == (n.Kind == AnyOf))
	}
	rights := n.Values
	if rights == nil {
		rights = []Operand{n.Right}
	}
	result := False
	for _, operand := range rights {
		right, known := operand.resolveValue(facts)
		if !known || right.Kind != left.Kind {
			return Unknown
		}
		result = max(result, applyOperator(left, n.Op, right))
	}
	return result
}

func applyOperator(left Operand, op string, right Operand) Truth {
	switch op {
	case "starts_with":
		return toTruth(strings.HasPrefix(left.Text, right.Text))
	case "ends_with":
		return toTruth(strings.HasSuffix(left.Text, right.Text))
	case "contains":
		return toTruth(strings.Contains(left.Text, right.Text))
	case "equals_ignore_case", "in_ignore_case":
		return toTruth(toLowerASCII(left.Text) == toLowerASCII(right.Text))
	}
	order := strings.Compare(left.Text, right.Text)
	if left.Kind == Number {
		order = parseRational(left.Text).Cmp(parseRational(right.Text))
	} else if left.Kind == Text && order != 0 && (mayBeTimestamp(left.Text) || mayBeTimestamp(right.Text)) {
		return Unknown // the declared type determines whether strings or instants are compared
	}
	return toTruth(order == 0 && op != "!=" && strings.Contains(op, "=") ||
		order < 0 && (op[0] == '<' || op == "!=") || order > 0 && (op[0] == '>' || op == "!="))
}

func mayBeTimestamp(text string) bool {
	_, err := time.Parse(time.RFC3339, text)
	rest, isRelative := strings.CutPrefix(text, "now")
	return err == nil || isRelative && (rest == "" || strings.ContainsAny(rest, "+-"))
}

func toLowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if isLetter(r) {
			return r | 0x20
		}
		return r
	}, text)
}

func parseRational(decimal string) *big.Rat {
	number := new(big.Rat)
	number.SetString(decimal)
	return number
}

// resolveValue returns the operand's value as a literal, and whether facts determine it.
func (o Operand) resolveValue(facts Facts) (Operand, bool) {
	if o.getPath() == "" {
		return o, o.Kind != Expr
	}
	value, present := facts(o.getPath())
	if text, isCount := strings.CutSuffix(o.getPath(), ".count"); isCount && present != True {
		if value, present = facts(text); value.Kind != Text {
			return o, false
		}
		value = Operand{Kind: Number, Text: strconv.Itoa(utf8.RuneCountInString(value.Text))}
	}
	switch {
	case present != True || value.Kind > Bool:
		return o, false
	case o.Kind == UTF8Bytes:
		return Operand{Kind: Number, Text: strconv.Itoa(len(value.Text))}, value.Kind == Text
	case o.Kind == Offset:
		if value.Kind != Number || ParseLiteral(o.Amount).Kind != Number {
			return o, false
		}
		amount := parseRational(o.Amount)
		if o.Subtract {
			amount.Neg(amount)
		}
		return Operand{Kind: Number, Text: amount.Add(amount, parseRational(value.Text)).RatString()}, true
	default:
		return value, true
	}
}
