package predicate

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// RootSegment returns a path's first segment.
func RootSegment(path string) string {
	root, _, _ := strings.Cut(path, ".")
	return root
}

// IsPath reports whether text is a well-formed path. Like a field's name, it may start with underscores.
func IsPath(text string) bool {
	if first := strings.TrimLeft(text, "_"); first == "" || !isLetter(rune(first[0])) || len(text) > MaxPathBytes {
		return false
	}
	for segment := range strings.SplitSeq(text, ".") {
		if segment == "" || strings.ContainsFunc(segment, func(r rune) bool {
			return !isLetter(r) && (r < '0' || r > '9') && r != '_' && r != '-'
		}) {
			return false
		}
	}
	return true
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

func isNull(text string) bool {
	return text == "null" || text == "Null" || text == "NULL" || text == "~"
}

// hasConnective reports whether text contains `&&` or `||` as a separate token.
func hasConnective(text string) bool {
	return slices.ContainsFunc(strings.Fields(text), func(field string) bool { return field == "&&" || field == "||" })
}

func trimQuotes(text string) (string, bool) {
	if n := len(text); n >= 2 && (text[0] == '"' || text[0] == '\'') && text[n-1] == text[0] {
		return text[1 : n-1], true
	}
	return text, false
}

// ParseLiteral parses text as ESS parses a literal: quoted text, a Boolean, a finite number, or else text.
func ParseLiteral(text string) Operand {
	text = strings.TrimSpace(text)
	if inner, quoted := trimQuotes(text); quoted {
		return Operand{Kind: Text, Text: inner}
	}
	if text == "true" || text == "false" {
		return Operand{Kind: Bool, Text: text}
	}
	if number, ok := FormatDecimal(text); ok {
		return Operand{Kind: Number, Text: number}
	}
	return Operand{Kind: Text, Text: text}
}

// parseRightOperand parses the right operand of a comparison, where unquoted text may also be a binder or a dotted path.
func parseRightOperand(text string, binders []string) Operand {
	text = strings.TrimSpace(text)
	operand := ParseLiteral(text)
	if _, quoted := trimQuotes(text); quoted {
		return operand
	}
	if slices.Contains(binders, text) || strings.Contains(text, ".") && IsPath(text) {
		return Operand{Kind: Path, Text: text}
	}
	operand.Bare = operand.Kind == Text
	return operand
}

// FormatDecimal formats a finite number without an exponent, a plus sign or redundant zeros.
// A 64-bit integer is exact; any other number passes through a binary64.
func FormatDecimal(text string) (string, bool) {
	if strings.Trim(text, "0123456789+-.eE") != "" {
		return "", false
	}
	if integer, ok := new(big.Int).SetString(text[:min(len(text), 64)], 10); ok && len(text) <= 64 && (integer.IsInt64() || integer.IsUint64()) {
		return integer.String(), true
	}
	number, err := strconv.ParseFloat(text, 64)
	if number == 0 {
		return "0", err == nil
	}
	return strconv.FormatFloat(number, 'f', -1, 64), err == nil
}

// FormatDataNumber formats the result of [FormatDecimal] as a JSON number of the compiled model: a binary64
// with ".0" if integral, or a plain integer if binary64 cannot represent it.
func FormatDataNumber(decimal string) string {
	number, _ := strconv.ParseFloat(decimal, 64)
	if integer, ok := new(big.Int).SetString(decimal, 10); ok && (integer.IsInt64() || integer.IsUint64()) {
		if strconv.FormatFloat(number, 'f', 0, 64) != decimal {
			return decimal
		}
	}
	digits, power, _ := strings.Cut(strconv.FormatFloat(number, 'e', -1, 64), "e")
	switch exponent, _ := strconv.Atoi(power); {
	case exponent < -5 || exponent > 15:
		return digits + "e" + strconv.Itoa(exponent)
	case strings.Contains(decimal, "."):
		return decimal
	default:
		return decimal + ".0"
	}
}

// comparisonOperators pairs each comparison's symbol with its keyword; two-character symbols come first.
var comparisonOperators = [...]struct{ symbol, keyword, alias string }{
	{"==", "eq", "equals"}, {"!=", "ne", "not_equals"}, {"<=", "lte", "le"}, {">=", "gte", "ge"}, {"<", "lt", "lt"}, {">", "gt", "gt"},
}

func findOperatorSymbol(name string) string {
	for _, op := range comparisonOperators {
		if name == op.symbol || name == op.keyword || name == op.alias {
			return op.symbol
		}
	}
	return ""
}

func findOperatorKeyword(symbol string) string {
	for _, op := range comparisonOperators {
		if symbol == op.symbol {
			return op.keyword
		}
	}
	return ""
}
