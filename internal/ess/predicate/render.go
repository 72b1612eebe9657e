package predicate

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"ripple/internal/ess/model"
)

// Render returns the text of a model's predicate, or its JSON where Ripple does not know the form.
func Render(encoded model.Predicate) string {
	node, err := FromJSON(encoded)
	if err != nil {
		return string(encoded)
	}
	return node.String()
}

// String returns the text that ESS's reports show. Different predicates can have the same text, so compare their JSON.
func (n *Node) String() string { return n.formatText(nil) }

func joinFormatted[T any, S ~string](items []T, separator string, format func(T) S) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = string(format(item))
	}
	return strings.Join(parts, separator)
}

func (n *Node) formatText(binders []string) string {
	formatChild := func(child *Node) string { return child.formatText(n.extendBinders(binders)) }
	getText := func(o Operand) string { return o.Text }
	left := n.Left.Text
	switch {
	case n.Left.Kind == UTF8Bytes || n.Left.Kind == Expr:
		left = n.Left.formatText(binders)
	case n.Entity != "":
		left = "{entity: " + n.Entity + "}"
	case n.Trimmed:
		untrimmed := *n
		untrimmed.Trimmed = false
		return "trimmed(" + untrimmed.formatText(binders) + ")"
	}
	switch n.Kind {
	case Always:
		return "always"
	case Never:
		return "never"
	case All:
		return "(" + joinFormatted(n.Children, " and ", formatChild) + ")"
	case Any:
		return "(" + joinFormatted(n.Children, " or ", formatChild) + ")"
	case Not:
		return "not (" + formatChild(n.Children[0]) + ")"
	case Compare:
		return left + " " + n.Op + " " + n.Right.formatText(binders) + includeIf(" as timestamp", n.AsTimestamp)
	case Defined:
		return "defined(" + left + ")"
	case AnyOf:
		return left + " in [" + joinFormatted(n.Values, ", ", getText) + "]"
	case NoneOf:
		return left + " not in [" + joinFormatted(n.Values, ", ", getText) + "]"
	case TextTest:
		if n.Op == "in_ignore_case" {
			return left + " " + n.Op + " [" + joinFormatted(n.Values, ", ", Operand.formatTextTestOperand) + "]"
		}
		return left + " " + n.Op + " " + n.Right.formatTextTestOperand()
	case Forall, Exists:
		return quantifierKeywords[n.Kind] + " " + n.Binder + " in " + left + ": (" + formatChild(n.Children[0]) + ")"
	case Distinct:
		return "distinct " + n.Binder + " in " + left + includeIf(" by "+n.By, n.By != "") + includeIf(" as "+n.KeyKind, n.KeyKind != "")
	case InWindow:
		w := n.Window
		return fmt.Sprintf("window(at %s, %s, %s-%s, %s)", left, strings.Join(w.Days, " "), w.From, w.To, w.Offset)
	default:
		return left
	}
}

// includeIf returns text if present is true, and "" otherwise.
func includeIf[S ~string](text S, present bool) S {
	if present {
		return text
	}
	return ""
}

func (o Operand) formatText(binders []string) string {
	switch {
	case o.Kind == Text && (o.Text == "" || strings.Contains(o.Text, ".") || isNull(o.Text) || hasConnective(o.Text)):
		return quoteReportText(o.Text)
	case o.Kind == Path && RootSegment(o.Text) == o.Text && !slices.Contains(binders, o.Text):
		return "{fact: " + o.Text + "}"
	case o.Kind == UTF8Bytes:
		return "{utf8_bytes: " + o.Text + "}"
	case o.Kind == Expr:
		return `{expr: "` + o.Text + `"}`
	case o.Kind == Offset && o.Subtract:
		return "{offset: {fact: " + o.Text + ", subtract: " + o.Amount + "}}"
	case o.Kind == Offset:
		return "{offset: {fact: " + o.Text + ", add: " + o.Amount + "}}"
	default:
		return o.Text
	}
}

func (o Operand) formatTextTestOperand() string {
	if o.Kind == Text {
		return quoteReportText(o.Text)
	}
	namespace, name, _ := strings.Cut(o.getPath(), ".")
	return "{" + namespace + ": " + name + "}"
}

// quoteReportText quotes and escapes text as ESS's reports do.
func quoteReportText(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch i := strings.IndexRune("\"\\\n\r\t\x00", r); {
		case i >= 0:
			out.WriteString(`\` + `"\nrt0`[i:i+1])
		case unicode.IsPrint(r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, `\u{%x}`, r)
		}
	}
	return `"` + out.String() + `"`
}
