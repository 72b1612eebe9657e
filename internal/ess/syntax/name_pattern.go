package syntax

import "strings"

// MaxNameBytes limits the length of a qualified name, because the compiler looks up each of its prefixes.
const MaxNameBytes = 1024

// namePattern validates one kind of name.
type namePattern struct {
	matches           func(string) bool
	description, hint string
}

// namePatterns maps each value of the tag option `is` to its pattern.
var namePatterns = map[string]namePattern{
	"qualified": {isQualifiedName, "a qualified name", "join segments with dots, up to 1024 bytes in all; each starts with a letter and contains letters, digits, `_` and `-`"},
	"field":     {isFieldName, "a field name", "use ASCII letters, digits and `_`, with a letter before any digit"},
	"state":     {isStateName, "a state name", "start with a capital and use only ASCII letters and digits"},
	"segment":   {isSegment, "a name", "start with a letter and use ASCII letters, digits, `_` and `-`"},
	"kebab":     {IsKebab, "a kebab-case name", "use lower-case words joined by `-`, such as `order-placed`"},
	"period":    {isPeriod, "a period", "write an integer number of seconds, such as `PT30S`"},
	"ref":       {isExternalRef, "an external reference", "write `provider:key`, such as `jira:DEV-630`, not a URL"},
}

func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }

// isAlphanumeric reports whether text contains only ASCII letters, digits and characters of extra.
func isAlphanumeric(text, extra string) bool {
	for i := range len(text) {
		if c := text[i]; !isLetter(c) && !isDigit(c) && strings.IndexByte(extra, c) < 0 {
			return false
		}
	}
	return true
}

func isSegment(text string) bool {
	return text != "" && isLetter(text[0]) && isAlphanumeric(text, "_-")
}

func isQualifiedName(text string) bool {
	for segment := range strings.SplitSeq(text, ".") {
		if !isSegment(segment) {
			return false
		}
	}
	return len(text) <= MaxNameBytes
}

func isFieldName(text string) bool {
	text = strings.TrimLeft(text, "_")
	return text != "" && isLetter(text[0]) && isAlphanumeric(text, "_")
}

func isStateName(text string) bool { return text != "" && isUpper(text[0]) && isAlphanumeric(text, "") }

// IsKebab reports whether text is lower-case words joined by hyphens.
func IsKebab(text string) bool {
	return isSegment(text) && isAlphanumeric(text, "-") && text == strings.ToLower(text) &&
		!strings.Contains(text, "--") && !strings.HasSuffix(text, "-")
}

func isPeriod(text string) bool {
	seconds, hasPrefix := strings.CutPrefix(text, "PT")
	seconds, hasSuffix := strings.CutSuffix(seconds, "S")
	_, valid := parsePositiveInt(seconds)
	return hasPrefix && hasSuffix && valid
}

func isExternalRef(text string) bool {
	provider, key, _ := strings.Cut(text, ":")
	return provider != "" && isAlphanumeric(provider, "-") && provider == strings.ToLower(provider) &&
		strings.TrimSpace(key) != "" && !strings.HasPrefix(key, "//")
}
