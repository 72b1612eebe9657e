package diff

import (
	"bytes"
	"cmp"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// usage is how a declaration mentions a type: ESS's uses, plus the bits that only the strict rules distinguish.
type usage = delta.Uses

const (
	// nested is a mention in the body of another type.
	nested usage = delta.Unmodelled << (iota + 1)
	// opaque is an unmodelled mention that is neither prose nor a copy of a field's type.
	opaque
	// supplied is a mention in external input: an actor's attributes, or a delivered event.
	supplied
	// retained is a mention in a response that is stored for replay.
	retained
)

// resolveUses converts the usage bits in found to the uses that the rule set records.
func resolveUses(rules delta.Rules, found usage) delta.Uses {
	if rules != delta.Strict {
		return found & (nested - 1)
	}
	uses := found & (delta.Unmodelled - 1)
	if found.Has(supplied) {
		uses |= delta.Input
	}
	if found.Has(retained) {
		uses |= delta.Stored
	}
	if found.Has(opaque) {
		uses |= delta.Unmodelled
	}
	return uses
}

// keyUsage is the usage of a name under one key of a declaration: asType inside a type
// expression, and asText in any other text.
type keyUsage struct{ asType, asText usage }

// storedFieldUses has the kinds whose fields are stored. The fields of any other kind are only output.
var storedFieldUses = map[model.Kind]usage{model.KindEntity: delta.Stored, model.KindEvent: delta.Output | delta.Stored}

// classifyKey returns the usage of the names under a top-level key of a declaration of the given kind.
func classifyKey(kind model.Kind, key string) keyUsage {
	const prose = delta.Unmodelled
	switch key {
	case "name", "domain", "source", "event", "command", "escalation", "may", "may_read", "owns", "accepts", "publishes",
		"types", "entities", "commands", "events", "errors", "views", "actors", "undeclared_fields_ignored", "shorthands":
		return keyUsage{}
	case "body":
		return keyUsage{asType: nested}
	case "input", "params", "settings", "context", "periodic":
		return keyUsage{asType: delta.Input}
	case "response":
		return keyUsage{asType: delta.Output}
	case "shape":
		return keyUsage{asText: delta.Output}
	case "identity":
		return keyUsage{asType: delta.Stored}
	case "state_type":
		return keyUsage{asText: delta.Stored}
	case "fields":
		return keyUsage{asType: cmp.Or(storedFieldUses[kind], delta.Output)}
	case "outcomes":
		return keyUsage{asText: prose}
	case "attributes":
		return keyUsage{prose | supplied, prose}
	case "conversions":
		return keyUsage{prose | opaque, prose}
	case "naming", "summary", "refs", "examples", "cli", "mapping", "aggregation", "where", "invariants", "filter", "computed", "references", "absent":
		return keyUsage{prose, prose}
	}
	return keyUsage{prose | opaque, prose | opaque}
}

// mention is a qualified name that occurs in a declaration.
type mention struct {
	name  string
	usage usage
}

// findMentions finds the names that start with prefix. It reads the JSON as text, as ESS does, so a
// stored declaration need not be decoded.
func findMentions(entry *model.Decl, prefix string) []mention {
	var found []mention
	scan := func(text string, usages keyUsage) {
		for end := 0; ; {
			start := strings.Index(text[end:], prefix)
			if start < 0 {
				return
			}
			start += end
			for end = start; end < len(text) && isNameByte(text[end]); {
				end++
			}
			use := usages.asText
			if strings.HasSuffix(text[:start], `"name":"`) { // compiled JSON may have its keys in any order
				use = usages.asType
			}
			if use != 0 && isNameStart(text, start) {
				found = append(found, mention{text[start:end], use})
			}
		}
	}
	// An entry is immutable, and copying each one slows a large comparison: see BenchmarkCompare.
	gjson.Parse(unsafe.String(unsafe.SliceData(entry.JSON), len(entry.JSON))).ForEach(func(key, value gjson.Result) bool {
		switch usages := classifyKey(entry.Ref.Kind, key.Str); {
		case key.Str == "mapping": // but not each target's type
			for _, assignment := range value.Array() {
				scan(assignment.Get("value").Raw+assignment.Get("conversion").Raw, usages)
			}
		case key.Str == "response" && bytes.Contains(entry.JSON, []byte(`"retains_result":true`)):
			scan(value.Raw, keyUsage{asType: usages.asType | retained})
		case usages != keyUsage{}:
			scan(value.Raw, usages)
		}
		return true
	})
	return found
}

func isNameByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '.' || c == '_' || c == '-'
}

// isNameStart reports whether a name can start at text[offset]. The letter of an escape such as \n is not part of a name.
func isNameStart(text string, offset int) bool {
	return offset == 0 || !isNameByte(text[offset-1]) || offset > 1 && text[offset-2] == '\\'
}
