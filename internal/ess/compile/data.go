package compile

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/sliceutil"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
)

// encodeData encodes n as the model encodes examples: keys in byte order, numbers as binary64.
func encodeData(n *yamltree.Node) jsontext.Value {
	switch n.Kind {
	case yamltree.Null:
		return jsontext.Value("null")
	case yamltree.Bool:
		return jsontext.Value(n.Text)
	case yamltree.Int, yamltree.Float:
		if decimal, finite := predicate.FormatDecimal(n.Text); finite {
			return jsontext.Value(predicate.FormatDataNumber(decimal))
		}
	case yamltree.List:
		return model.JSONOf(sliceutil.MapPointers(n.Items, encodeData))
	case yamltree.Map:
		var object model.Object[jsontext.Value]
		for key, value := range n.Entries() {
			object = append(object, newEntry(key.Text, encodeData(value)))
		}
		return model.JSONOf(object.Sorted())
	case yamltree.String:
	}
	return model.JSONOf(n.Text)
}

// formatLiteral formats a scalar as the model stores literals: text and integers verbatim, and an unquoted
// decimal in its shortest binary64 form, such as 1.5 or 2.0.
func formatLiteral(n *yamltree.Node) string {
	if decimal, finite := predicate.FormatDecimal(n.Text); finite && n.Kind == yamltree.Float {
		return predicate.FormatDataNumber(decimal)
	}
	return n.Text
}

// formatDefaultValue is formatLiteral for a view's `absent` row, where a Decimal has no trailing zeros.
func (r *resolver) formatDefaultValue(n *yamltree.Node, target *model.TypeRef) string {
	text := formatLiteral(n)
	if r.findPrimitive(target) == "decimal" && strings.Contains(text, ".") && !strings.Contains(text, "e") {
		return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}
