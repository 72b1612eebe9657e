package delta

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/predicate"
)

// Text returns the change's clause in the text report, such as "variant `CHF` added".
func (c *Change) Text() string {
	var clause strings.Builder
	rest := c.Kind.Text
	for {
		literal, tail, found := strings.Cut(rest, "{")
		clause.WriteString(literal)
		if !found {
			return clause.String() + c.Admits.formatClauseSuffix()
		}
		placeholder, tail, _ := strings.Cut(tail, "}")
		switch placeholder {
		case "member":
			clause.WriteString(c.Member)
		case "before":
			clause.WriteString(c.Kind.formatPayloadValue(c.Before, c.Kind.nullBefore))
		default:
			clause.WriteString(c.Kind.formatPayloadValue(c.After, c.Kind.nullAfter))
		}
		rest = tail
	}
}

// Description returns the clause with its subject: "type shop.Currency: variant `CHF` added".
func (c *Change) Description() string {
	return c.Kind.Category.String() + " " + c.Subject + ": " + c.Text()
}

func (k *Kind) formatPayloadValue(value jsontext.Value, nullText string) string {
	if isNull(value) {
		return nullText
	}
	return k.formatValue(value)
}

func formatCommaList(value jsontext.Value) string {
	return strings.Join(DecodeTexts(value), ", ")
}

func formatSemicolonList(value jsontext.Value) string {
	return strings.Join(DecodeTexts(value), "; ")
}

func formatCode(value jsontext.Value) string { return "`" + decodeText(value) + "`" }

func formatSome(value jsontext.Value) string { return "Some(" + string(value) + ")" }

func formatCount(value jsontext.Value) string {
	return strconv.Itoa(len(gjson.ParseBytes(value).Array()))
}

func formatGrouping(value jsontext.Value) string {
	if keys := formatCommaList(value); keys != "" {
		return "grouped by " + keys
	}
	return "one row"
}

func formatPaging(value jsontext.Value) string {
	get := gjson.ParseBytes(value).Get
	clause := "paged by `" + get("page").Str + "` and `" + get("size").Str + "` from page " + get("first_page").String()
	if get("total").Bool() {
		clause += " with a total"
	}
	return clause
}

func formatClockReading(value jsontext.Value) string {
	get := gjson.ParseBytes(value).Get
	return "`" + get("encoding").Str + "` " + formatPairs(get("origins"), "role", "offset")
}

// formatPairs formats two keys of each object in list: "[name: value, name: value]".
func formatPairs(list gjson.Result, nameKey, valueKey string) string {
	pairs := sliceutil.Map(list.Array(), func(item gjson.Result) string { return item.Get(nameKey).Str + ": " + item.Get(valueKey).Str })
	return "[" + strings.Join(pairs, ", ") + "]"
}

func formatCause(value jsontext.Value) string {
	get := gjson.ParseBytes(value).Get
	formatFields := func(path string) string { return formatPairs(get(path), "name", "type") }
	switch {
	case get("external").Exists():
		return get("external.event").Str + " from " + get("external.authority").Str + " with " + formatFields("external.context_fields")
	case get("periodic").Exists():
		return "every " + get("periodic.every").Str + " by " + get("periodic.host.owner").Str + " as " + get("periodic.host.authority").Str +
			" with " + formatFields("periodic.host.context_fields") + " reading " + formatFields("periodic.host.read_fields")
	}
	return get("event").Str
}

func formatRefusalPolicy(value jsontext.Value) string {
	formatAction := func(action gjson.Result) string {
		return FailureText(action.Get("policy").Str, action.Get("emits").Str, action.Get("attempts").Raw, DecodeTexts([]byte(action.Get("final").Raw)))
	}
	table := gjson.ParseBytes(value)
	var parts []string
	for _, refusal := range table.Get("refusals").Array() {
		parts = append(parts, "`"+refusal.Get("outcome").Str+"` "+formatAction(refusal))
	}
	return strings.Join(append(parts, "otherwise "+formatAction(table.Get("fallback"))), "; ")
}

// FailureText formats a binding's failure policy. attempts is "" for an unbounded retry.
func FailureText(policy, emits, attempts string, final []string) string {
	switch {
	case policy == "escalate":
		return "escalate, publishing `" + emits + "`"
	case policy != "retry" || attempts == "":
		return policy
	case len(final) == 0:
		return "retry, " + attempts + " attempts"
	}
	return "retry, " + attempts + " attempts, final `" + strings.Join(final, "`, `") + "`"
}

func formatCondition(value jsontext.Value) string {
	return "where `" + predicate.Render(value) + "` holds"
}
