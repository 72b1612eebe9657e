package yamltree

import (
	"math/big"
	"strconv"
	"strings"
)

// resolvePlainScalar returns the kind and value of an unquoted scalar. The library partly follows YAML 1.1, but to ESS
// 017, 1_000 and 2024-01-01 are text.
func resolvePlainScalar(text string) (Kind, string) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Null, ""
	case "true", "True", "TRUE":
		return Bool, "true"
	case "false", "False", "FALSE":
		return Bool, "false"
	}
	if first := text[0]; first > '9' || first < '+' {
		return String, text
	}
	return resolveNumber(text)
}

func resolveNumber(text string) (Kind, string) {
	sign, digits := "", text
	if text[0] == '+' || text[0] == '-' {
		sign, digits = text[:1], text[1:]
	}
	if digits == "" || strings.ContainsRune(digits, '_') || digits[0] == '+' || digits[0] == '-' {
		return String, text
	}
	decimal := strings.Trim(digits, "0123456789") == ""
	if decimal && len(digits) > 1 && digits[0] == '0' {
		return String, text
	}
	const longestInteger = 130 // 128 bits in binary
	if radix := len(digits) > 2 && digits[0] == '0' && strings.ContainsRune("xob", rune(digits[1])); decimal || radix {
		if len(digits) <= longestInteger {
			if value, ok := new(big.Int).SetString(sign+digits, 0); ok {
				return Int, value.String()
			}
		}
	}
	if strings.Trim(digits, "0123456789.eE+-") == "" {
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			return Float, text
		}
	}
	return String, text
}
