package compile

import (
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
	"ripple/internal/ess/syntax"
)

// typedExpression is a checked expression: its canonical text, its primitive type, and whether its value may be absent.
type typedExpression struct {
	text, primitive string
	optional        bool
}

func (c typedExpression) toModel() *model.Expression {
	return &model.Expression{Text: c.text, Typed: wrapOptionalIf(c.optional, &model.TypeRef{Kind: model.Primitive, Name: c.primitive}).String()}
}

func (r *resolver) compileExpression(s *scope, source syntax.Token) typedExpression {
	e, err := predicate.ParseExpression(source.Text)
	if err != nil {
		if !r.keepResidual("expr", &yamltree.Node{Kind: yamltree.String, Text: source.Text}) {
			r.reportError(source, diag.UnparsablePredicate, "an expression combines fields, literals and calls with + - * /", "`%s` is not an expression: %v", source.Text, err)
		}
		return typedExpression{text: source.Text}
	}
	c := r.inferType(s, e, source.Pos)
	c.text = e.String()
	return c
}

// inferType checks the paths of e and infers its type. It does not check the types of operands.
func (r *resolver) inferType(s *scope, e *predicate.Expression, pos diag.Pos) typedExpression {
	var result typedExpression
	operands := sliceutil.MapPointers(e.Operands, func(operand **predicate.Expression) typedExpression {
		c := r.inferType(s, *operand, pos)
		result.optional = result.optional || c.optional
		return c
	})
	switch e.Form {
	case predicate.PathRead:
		e.Text = s.trimInputPrefix(e.Text)
		if resolved := r.requirePath(s, syntax.Token{Text: e.Text, Pos: pos}, diag.UnobservableFact); resolved.valueType != nil {
			result = typedExpression{primitive: r.findPrimitive(resolved.valueType), optional: resolved.mayBeAbsent || r.isOptional(resolved.valueType)}
		}
	case predicate.Negation:
		result = operands[0]
	case predicate.Arithmetic, predicate.Call:
		result.primitive = inferResultPrimitive(e.Text, operands[0].primitive, operands[len(operands)-1].primitive)
		if result.optional = result.optional || e.Text == "/"; e.Text == "coalesce" {
			result.optional = operands[1].optional
		}
		if e.Text == "split_part" {
			r.requireFormat(40, pos, e.Text)
			// Only the first and the last part always exist.
			result.optional = result.optional || strings.TrimPrefix(e.Operands[2].String(), "-") != "1"
		}
	default:
		result.primitive = [...]string{
			predicate.IntegerLiteral: "integer", predicate.DecimalLiteral: "decimal", predicate.DurationLiteral: "duration",
			predicate.TextLiteral: "string", predicate.BooleanLiteral: "boolean", predicate.Now: "timestamp", predicate.RoundingMode: "",
		}[e.Form]
	}
	return result
}

// inferResultPrimitive returns the result type of an operator or function from the types of its first and last operand.
func inferResultPrimitive(operation, first, last string) string {
	switch {
	case operation == "/" || operation == "round":
		return "decimal"
	case operation == "sha256" || operation == "ascii":
		return "bytes"
	case operation == "base64url":
		return "string"
	case operation == "-" && first == "timestamp" && last == "timestamp":
		return "duration"
	case last == "timestamp" || first == "integer":
		return last
	default:
		return first
	}
}
