package predicate

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The limits of one expression.
const (
	MaxExpressionDepth     = 64
	MaxExpressionOperators = 1024
)

// Form is the kind of an [Expression].
type Form uint8

// The forms. Text is a literal's canonical text, a path, an operator or a function name.
const (
	IntegerLiteral Form = iota
	DecimalLiteral
	DurationLiteral
	TextLiteral
	BooleanLiteral
	Now
	PathRead
	Negation
	Arithmetic
	Call
	RoundingMode // the last argument of round
)

// Expression is a computed value.
type Expression struct {
	Form     Form
	Text     string
	Operands []*Expression
}

// ParseExpression parses the text of an `expr`.
func ParseExpression(text string) (*Expression, error) {
	p := expressionParser{rest: text}
	e := p.parseSum()
	if p.peekByte() != 0 || p.rest != "" {
		p.recordError("an operator is missing before %q", p.rest)
	}
	if p.err != nil {
		return nil, p.err
	}
	return e, nil
}

// expressionParser is a recursive descent parser that stops at its first error.
type expressionParser struct {
	rest          string
	depth         int
	operatorCount int
	err           error
}

// recordError keeps the first error, discards the remaining input and returns a placeholder.
func (p *expressionParser) recordError(format string, args ...any) *Expression {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
	p.rest = ""
	return &Expression{}
}

func (p *expressionParser) peekByte() byte {
	if p.rest = strings.TrimSpace(p.rest); p.rest == "" {
		return 0
	}
	return p.rest[0]
}

// consumeAny consumes and returns the next character if it is in characters, and returns "" otherwise.
func (p *expressionParser) consumeAny(characters string) string {
	if next := p.peekByte(); next == 0 || strings.IndexByte(characters, next) < 0 {
		return ""
	}
	character := p.rest[:1]
	p.rest = p.rest[1:]
	return character
}

func (p *expressionParser) parseSum() *Expression {
	return p.parseBinary("+-", func() *Expression { return p.parseBinary("*/", p.parseUnary) })
}

// parseBinary parses a left-associative sequence of operands separated by any of operators.
func (p *expressionParser) parseBinary(operators string, parseOperand func() *Expression) *Expression {
	left := parseOperand()
	for operator := p.consumeAny(operators); operator != ""; operator = p.consumeAny(operators) {
		if p.operatorCount++; p.operatorCount > MaxExpressionOperators {
			return p.recordError("the operator count exceeds %d", MaxExpressionOperators)
		}
		left = &Expression{Arithmetic, operator, []*Expression{left, parseOperand()}}
	}
	return left
}

func (p *expressionParser) parseUnary() *Expression {
	p.depth++
	defer func() { p.depth-- }()
	switch {
	case p.depth > MaxExpressionDepth:
		return p.recordError("the nesting depth exceeds %d", MaxExpressionDepth)
	case p.consumeAny("-") != "":
		if p.peekByte() == '(' { // `--b` prints as `-(-b)`, which must have the same depth
			p.depth--
			defer func() { p.depth++ }()
		}
		return &Expression{Negation, "-", []*Expression{p.parseUnary()}}
	case p.consumeAny("(") != "":
		return p.expectClosingParen(p.parseSum())
	case p.consumeAny(`"`) != "":
		return p.parseTextLiteral()
	default:
		return p.parsePrimary()
	}
}

func (p *expressionParser) expectClosingParen(e *Expression) *Expression {
	if p.consumeAny(")") == "" {
		return p.recordError("a `)` is missing")
	}
	return e
}

func (p *expressionParser) parseTextLiteral() *Expression {
	for i := 0; i < len(p.rest); i++ {
		switch p.rest[i] {
		case '"':
			literal := `"` + p.rest[:i+1]
			p.rest = p.rest[i+1:]
			return &Expression{Form: TextLiteral, Text: literal}
		case '\\':
			if i++; i < len(p.rest) && p.rest[i] != '"' && p.rest[i] != '\\' {
				return p.recordError("the only valid escape sequences are \\\" and \\\\")
			}
		}
	}
	return p.recordError("a closing quote is missing")
}

// parsePrimary parses a number, a Boolean, `now`, a path or a call.
func (p *expressionParser) parsePrimary() *Expression {
	rest := strings.TrimLeftFunc(p.rest, func(r rune) bool { return isLetter(r) || '0' <= r && r <= '9' || r == '_' || r == '.' })
	token := p.rest[:len(p.rest)-len(rest)]
	switch p.rest = rest; {
	case token == "":
		return p.recordError("a value is missing before %q", rest)
	case !IsPath(token):
		number, err := parseNumberLiteral(token)
		if err != nil {
			return p.recordError("%q %w", token, err)
		}
		return number
	case p.consumeAny("(") != "":
		return p.parseCall(token)
	case token == "true" || token == "false":
		return &Expression{Form: BooleanLiteral, Text: token}
	case token == "now":
		return &Expression{Form: Now, Text: token}
	default:
		return &Expression{Form: PathRead, Text: token}
	}
}

func parseNumberLiteral(token string) (*Expression, error) {
	unit := strings.TrimLeft(token, "0123456789")
	integer := token[:len(token)-len(unit)]
	fraction, isDecimal := strings.CutPrefix(unit, ".")
	e := &Expression{Text: strings.TrimLeft(integer[:max(0, len(integer)-1)], "0") + integer[max(0, len(integer)-1):] + unit}
	switch {
	case integer == "":
	case unit == "":
		return e, nil
	case unit == "s" || unit == "m" || unit == "h":
		e.Form = DurationLiteral
		return e, nil
	case isDecimal && fraction != "" && strings.Trim(fraction, "0123456789") == "":
		e.Form, e.Text = DecimalLiteral, strings.TrimSuffix(strings.TrimRight(e.Text, "0"), ".")
		return e, nil
	}
	return nil, errors.New("is neither a number, a duration such as 60s, nor a path")
}

func (p *expressionParser) parseCall(function string) *Expression {
	e := &Expression{Call, function, []*Expression{p.parseSum()}}
	for p.consumeAny(",") != "" {
		e.Operands = append(e.Operands, p.parseSum())
	}
	arity := map[string]int{"abs": 1, "sha256": 1, "base64url": 1, "ascii": 1, "min": 2, "max": 2, "coalesce": 2, "round": 3, "split_part": 3}[function]
	switch {
	case arity == 0:
		return p.recordError("`%s` is not a function: expected one of round, abs, min, max, coalesce, sha256, base64url, ascii and split_part", function)
	case arity != len(e.Operands):
		return p.recordError("`%s` takes %d arguments", function, arity)
	case function == "round":
		const maxDigits = 18
		digits, err := strconv.Atoi(e.Operands[1].Text)
		if mode := e.Operands[2]; err != nil || digits > maxDigits || mode.Form != PathRead || !slices.Contains([]string{"half_even", "half_up", "down"}, mode.Text) {
			return p.recordError("`round` takes a value, 0 to %d digits, and half_even, half_up or down", maxDigits)
		}
		e.Operands[2].Form = RoundingMode
	case function == "split_part":
		if separator := e.Operands[1]; separator.Form != TextLiteral || separator.Text == `""` {
			return p.recordError("the separator of `split_part` must be quoted text of at least one character")
		}
		if position, err := strconv.ParseInt(e.Operands[2].String(), 10, 64); err != nil || position == 0 {
			return p.recordError("the position of `split_part` must be a nonzero integer: 1 is the first part and -1 the last")
		}
	}
	return p.expectClosingParen(e)
}

// String returns the canonical text. It has no redundant parentheses, except between two minus signs.
func (e *Expression) String() string {
	var out strings.Builder
	e.writeText(&out, 0)
	return out.String()
}

// writeText writes e to out, in parentheses if its precedence is below minPrecedence.
func (e *Expression) writeText(out *strings.Builder, minPrecedence int) {
	const sum, product, unary = 1, 2, 3
	switch e.Form {
	case Arithmetic:
		precedence := product
		if e.Text == "+" || e.Text == "-" {
			precedence = sum
		}
		if precedence < minPrecedence {
			out.WriteString("(")
			defer out.WriteString(")")
		}
		e.Operands[0].writeText(out, precedence)
		out.WriteString(" " + e.Text + " ")
		e.Operands[1].writeText(out, precedence+1)
	case Call:
		separator := e.Text + "("
		for _, argument := range e.Operands {
			out.WriteString(separator)
			argument.writeText(out, 0)
			separator = ", "
		}
		out.WriteString(")")
	case Negation:
		if out.WriteString(e.Text); e.Operands[0].Form == Negation {
			out.WriteString("(")
			defer out.WriteString(")")
		}
		e.Operands[0].writeText(out, unary)
	default:
		out.WriteString(e.Text)
	}
}
