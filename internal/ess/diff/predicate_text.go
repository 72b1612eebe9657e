package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
)

// formatInvariant returns an invariant as its author wrote it. The model keeps that text unless the
// compiler added information to the predicate; then the additions are left out again.
func formatInvariant(invariant model.Predicate) string {
	if invariant.Kind() == '"' {
		return gjson.ParseBytes(invariant).Str
	}
	root, err := predicate.FromJSON(invariant)
	if err != nil {
		return string(invariant)
	}
	for node := range root.Walk() {
		node.AsTimestamp, node.KeyKind = false, ""
		node.Left, node.Right = unresolveOperand(node.Left), unresolveOperand(node.Right)
	}
	return root.String()
}

// unresolveOperand returns an operand that renders as the compact source text of operand.
func unresolveOperand(operand predicate.Operand) predicate.Operand {
	text := operand.Text
	switch {
	case operand.Kind == predicate.Offset && operand.Subtract:
		text += " - " + operand.Amount
	case operand.Kind == predicate.Offset:
		text += " + " + operand.Amount
	case operand.Kind == predicate.UTF8Bytes:
		text += ".utf8_bytes"
	case operand.Kind != predicate.Path && operand.Kind != predicate.Expr:
		return operand
	}
	return predicate.Operand{Kind: predicate.Number, Text: text} // a number is rendered verbatim
}

// formatGuardTree returns the input guard of a `subject_field` condition, which ESS's deltas show as a
// syntax tree. Forms without an entry here are shown as predicate text.
func formatGuardTree(guard model.Predicate) string {
	if guard == nil {
		return "None"
	}
	node, err := predicate.FromJSON(guard)
	if err != nil {
		return "Some(" + string(guard) + ")"
	}
	return "Some(" + formatNodeTree(node) + ")"
}

var operatorNames = map[string]string{
	"==": "Eq", "!=": "Ne", "<": "Lt", "<=": "Le", ">": "Gt", ">=": "Ge",
	"starts_with": "StartsWith", "ends_with": "EndsWith", "contains": "Contains",
	"equals_ignore_case": "EqualsIgnoreCase", "in_ignore_case": "InIgnoreCase",
}

func formatNodeTree(node *predicate.Node) string {
	if node.Trimmed {
		inner := *node
		inner.Trimmed = false
		return "Trimmed(" + formatNodeTree(&inner) + ")"
	}
	path, operator := "FactPath("+node.Left.Text+")", operatorNames[node.Op]
	children := strings.Join(sliceutil.Map(node.Children, formatNodeTree), ", ")
	values := strings.Join(sliceutil.Map(node.Values, formatLiteralTree), ", ")
	switch node.Kind {
	case predicate.All:
		return "All([" + children + "])"
	case predicate.Any:
		return "Any([" + children + "])"
	case predicate.Not:
		return "Not(" + children + ")"
	case predicate.Truthy:
		return "Truthy(" + path + ")"
	case predicate.Defined:
		return "Defined(" + path + ")"
	case predicate.AnyOf:
		return fmt.Sprintf("AnyOf { path: %s, values: [%s] }", path, values)
	case predicate.NoneOf:
		return fmt.Sprintf("NoneOf { path: %s, values: [%s] }", path, values)
	case predicate.TextTest:
		if strings.HasSuffix(node.Op, "ignore_case") {
			return fmt.Sprintf("FoldMatch { path: %s, op: %s, values: [%s] }", path, operator, cmp.Or(values, formatLiteralTree(node.Right)))
		}
		return fmt.Sprintf("TextMatch { path: %s, op: %s, value: %s }", path, operator, formatOperandTree(node.Right))
	case predicate.Compare:
		kind := "Value"
		if node.AsTimestamp {
			kind = "Instant"
		}
		if unlisted := []predicate.OperandKind{predicate.Offset, predicate.UTF8Bytes, predicate.Expr}; !slices.Contains(unlisted, node.Left.Kind) && !slices.Contains(unlisted, node.Right.Kind) {
			return fmt.Sprintf("Compare { left: %s, op: %s, right: %s, kind: %s }", formatOperandTree(node.Left), operator, formatOperandTree(node.Right), kind)
		}
	}
	return node.String()
}

func formatOperandTree(operand predicate.Operand) string {
	if operand.Kind == predicate.Path {
		return "Fact(FactPath(" + operand.Text + "))"
	}
	return "Literal(" + formatLiteralTree(operand) + ")"
}

func formatLiteralTree(literal predicate.Operand) string {
	switch literal.Kind {
	case predicate.Bool:
		return "Bool(" + literal.Text + ")"
	case predicate.Number:
		whole, fraction, _ := strings.Cut(literal.Text, ".")
		digits, negative := strings.CutPrefix(whole+fraction, "-")
		units := cmp.Or(strings.TrimLeft(digits, "0"), "0")
		if negative {
			units = "-" + units
		}
		return fmt.Sprintf("Number(Number(Exact { units: %s, scale: %d, binary: %s.%s }))", units, len(fraction), whole, cmp.Or(fraction, "0"))
	default:
		return "Text(" + strconv.Quote(literal.Text) + ")"
	}
}
