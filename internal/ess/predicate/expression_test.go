package predicate_test

import (
	"reflect"
	"strings"
	"testing"

	"ripple/internal/ess/predicate"
)

func TestParseExpression_CanonicalText(t *testing.T) {
	for source, expected := range map[string]string{
		"a+b*c":                          "a + b * c",
		"((a+b))*c":                      "(a + b) * c",
		"(a-b)-(c-d)":                    "a - b - (c - d)",
		"a*0.50+100.0- --b":              "a * 0.5 + 100 - -(-b)",
		"-(a*b)/ -c":                     "-(a * b) / -c",
		"round( a.b/007 ,2,half_even )":  "round(a.b / 7, 2, half_even)",
		`coalesce(t,"a \"b\" \\")`:       `coalesce(t, "a \"b\" \\")`,
		"max(now-60s,input.at)+1h*(1.5)": "max(now - 60s, input.at) + 1h * 1.5",
	} {
		if actual, err := predicate.ParseExpression(source); err != nil || actual.String() != expected {
			t.Errorf("%s: got %v, %v", source, actual, err)
		}
	}
	for _, source := range []string{
		"", "a +", "a b", "(a", "a)", "1.", "3d", "a..b", `"open`, `"\n"`, "floor(a)", "min(a)", "round(a, 19, down)", "round(a, 2, up)", "a\x00",
		strings.Repeat("-", predicate.MaxExpressionDepth) + "a", strings.Repeat("a+", predicate.MaxExpressionOperators+1) + "a",
	} {
		if actual, err := predicate.ParseExpression(source); err == nil {
			t.Errorf("%q parsed as %v, expected an error", source, actual)
		}
	}
}

func FuzzExpression(f *testing.F) {
	f.Add(strings.Repeat("-", predicate.MaxExpressionDepth-1) + "1.0")
	f.Add(`round(-(a.b + 1.50) / max(c, 2), 2, half_up) * 60s`)
	f.Add(`base64url(sha256(ascii(coalesce(input.x, "a\"b")))) - (now - true)`)
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := predicate.ParseExpression(text)
		if err != nil {
			return
		}
		normalizeIntegralDecimals(parsed)
		if reparsed, err := predicate.ParseExpression(parsed.String()); err != nil || !reflect.DeepEqual(reparsed, parsed) {
			t.Errorf("%q prints as %q, which parses as %v, %v", text, parsed, reparsed, err)
		}
	})
}

// normalizeIntegralDecimals applies the only loss in ESS's canonical text, which prints 100.0 as 100.
func normalizeIntegralDecimals(e *predicate.Expression) {
	if e.Form == predicate.DecimalLiteral && !strings.Contains(e.Text, ".") {
		e.Form = predicate.IntegerLiteral
	}
	for _, operand := range e.Operands {
		normalizeIntegralDecimals(operand)
	}
}
