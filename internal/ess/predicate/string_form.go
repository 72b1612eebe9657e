package predicate

import (
	"fmt"
	"strings"

	"ripple/internal/base/diag"
)

// Error is a syntax error in a predicate.
type Error struct {
	Pos           diag.Pos
	Name          diag.Name
	Message, Hint string
}

func (e *Error) Error() string { return e.Message }

func newParseError(pos diag.Pos, hint, format string, args ...any) *Error {
	return &Error{pos, diag.UnparsablePredicate, fmt.Sprintf(format, args...), hint}
}

func newNullComparisonError(pos diag.Pos, path string) *Error {
	return &Error{pos, diag.NullComparison, "a comparison with null is not allowed",
		fmt.Sprintf("write `defined(%s)` or `not defined(%[1]s)`", path)}
}

// parseStringForm parses a predicate written as one string, such as `not total > 0`.
func parseStringForm(text string, binders []string, pos diag.Pos) (*Node, error) {
	negated := false
	for {
		rest, found := strings.CutPrefix(strings.TrimSpace(text), "not ")
		if text = rest; !found {
			break
		}
		negated = !negated
	}
	node, err := parseAtom(text, binders, pos)
	if err != nil {
		return nil, err
	}
	if node.Pos = pos; negated {
		return Negate(node), nil
	}
	return node, nil
}

// parseAtom parses a constant, a presence test, a comparison or a path.
func parseAtom(text string, binders []string, pos diag.Pos) (*Node, error) {
	switch text {
	case "always", "true":
		return &Node{Kind: Always}, nil
	case "never", "false":
		return &Node{Kind: Never}, nil
	}
	if function, argument, ok := splitCall(text); ok && IsPath(argument) {
		switch defined := (&Node{Kind: Defined, Left: Operand{Kind: Path, Text: argument}, Pos: pos}); function {
		case "defined", "exists":
			return defined, nil
		case "missing":
			return Negate(defined), nil
		}
	}
	if left, op, right := splitComparison(text); op != "" {
		return parseComparison(left, op, right, binders, pos)
	}
	if !IsPath(text) {
		return nil, newParseError(pos, "write one comparison, a path or `defined(path)`; join several with `all:` or `any:`, and test membership with `path: [a, b]`",
			"%q is not a predicate", text)
	}
	return &Node{Kind: Truthy, Left: Operand{Kind: Path, Text: text}}, nil
}

func splitCall(text string) (function, arguments string, ok bool) {
	function, rest, opened := strings.Cut(text, "(")
	arguments, closed := strings.CutSuffix(rest, ")")
	function = strings.TrimSpace(function)
	return function, strings.TrimSpace(arguments), opened && closed && IsPath(function)
}

// splitComparison splits text at the first operator outside quotes. Without one, op is empty.
func splitComparison(text string) (left, op, right string) {
	var quote byte
	for i := range len(text) {
		switch c := text[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '=' || c == '!' || c == '<' || c == '>':
			for _, op := range comparisonOperators {
				if rest, found := strings.CutPrefix(text[i:], op.symbol); found {
					return strings.TrimSpace(text[:i]), op.symbol, strings.TrimSpace(rest)
				}
			}
		}
	}
	return "", "", ""
}

func parseComparison(left, op, right string, binders []string, pos diag.Pos) (*Node, error) {
	node := &Node{Kind: Compare, Left: Operand{Kind: Path, Text: left}, Op: op, Right: parseRightOperand(right, binders)}
	if _, _, isCall := splitCall(left); isCall {
		node.Left.Kind = Expr
	}
	opensQuote := strings.HasPrefix(right, `"`) || strings.HasPrefix(right, "'")
	switch {
	case isNull(left):
		return nil, newNullComparisonError(pos, right)
	case isNull(right):
		return nil, newNullComparisonError(pos, left)
	case node.Left.Kind == Path && !IsPath(left):
		return nil, newParseError(pos, "the left operand must be a field, such as `total.amount`", "%q is not a path", left)
	case right == "":
		return nil, newParseError(pos, `write "" for empty text`, "the right operand of `%s` is missing", op)
	case opensQuote && findClosingQuote(right) != len(right)-1:
		return nil, newParseError(pos, "the closing quote must end the comparison; join tests with `all:` or `any:`", "%s is not a single quoted string", right)
	case !opensQuote && hasConnective(right):
		return nil, newParseError(pos, "join tests with `all:` or `any:`, or quote the text", "`&&` and `||` are not allowed in a predicate")
	}
	return node, nil
}

// findClosingQuote returns the index of the quote that matches operand[0], or -1. A backslash escapes
// the next character and remains part of the text.
func findClosingQuote(operand string) int {
	for i := 1; i < len(operand); i++ {
		switch operand[i] {
		case '\\':
			i++
		case operand[0]:
			return i
		}
	}
	return -1
}
