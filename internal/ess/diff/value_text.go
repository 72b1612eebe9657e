package diff

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
)

func formatPayloads(payloads []model.Payload) []string {
	var lines []string
	for _, payload := range payloads {
		for _, field := range payload.Fields {
			lines = append(lines, payload.Event+"."+formatAssignment(field))
		}
	}
	return lines
}

func formatAssignment(a model.Assignment) string { return a.Target + " <- " + formatAssignedValue(a) }

// formatAssignedValue formats the value of a top-level assignment, where a literal and the empty list have
// another form than inside a struct.
func formatAssignedValue(a model.Assignment) string {
	text := formatValue(a.Value)
	switch a.Value.Kind {
	case "literal":
		text = "literal `" + *cmp.Or(a.Value.Literal, new("")) + "`"
	case "empty_list":
		text += " `[]`"
	}
	if a.Conversion != "" {
		text += " via `" + a.Conversion + "`"
	}
	return text
}

// valueTemplates contains the text of each source that has no parameter but its field.
var valueTemplates = map[string]string{
	"input_field":     "input.{field}",
	"event_field":     "event.{field}",
	"response_field":  "response field `{field}`",
	"cleared":         "cleared",
	"empty_list":      "the empty list",
	"subject_field":   "subject.{field} before the outcome",
	"subject_state":   "the state the subject held before the outcome",
	"changed_count":   "how many rows the outcome changed",
	"changed_field":   "changed row.{field} before the outcome",
	"changed_state":   "the state the changed row held before the outcome",
	"missing_element": "the first element of input.{field} that names no row",
	"append":          "its previous list, absent read as empty, with input.{field} last",
}

func formatValue(v model.Value) string {
	if template, found := valueTemplates[v.Kind]; found {
		return strings.Replace(template, "{field}", v.Field, 1)
	}
	switch v.Kind {
	case "literal":
		return `"` + *cmp.Or(v.Literal, new("")) + `"`
	case "generated":
		if v.Present {
			return "implementation-generated, present"
		}
		return "implementation-generated"
	case "increment":
		return "its previous value plus " + v.By
	case "input_or_generated":
		return "input." + v.Field + ", else " + formatFallback(gjson.ParseBytes(v.Otherwise))
	case "caller_attribute":
		return "the caller's " + v.Attribute
	case "payload_read":
		return "the published `" + v.Event + "." + v.Field + "`"
	case "expression":
		return `{expr: "` + v.Expr + `"}`
	case "related_field":
		return v.Entity + "." + v.Field + " of " + formatRelatedRow(v)
	case "related_state":
		return "the state " + v.Entity + " held before the outcome in " + formatRelatedRow(v)
	case "related_selection":
		return formatSelectedField(v, "the one row")
	case "related_head":
		row := "the first row by `" + strings.Join(v.OrderBy, ", ") + "`"
		if v.Ties != "" {
			row += " (rows tying on every key in no order the model fixes)"
		}
		return formatSelectedField(v, row)
	case "struct":
		return "{" + strings.Join(sliceutil.Map(v.Fields, formatStructMember), ", ") + "}"
	default:
		return formatMappingValue(v)
	}
}

func formatRelatedRow(v model.Value) string {
	row, optional := "the row "+formatVia(v.Via)+" names", v.Via != nil && v.Via.Type.Kind == model.Optional
	for _, hop := range v.Through {
		row, optional = "the row "+hop.Entity+"."+hop.Field+" of "+row, optional || hop.Type.Kind == model.Optional
	}
	if optional {
		row += ", absent where a reference is"
	}
	return row
}

func formatSelectedField(v model.Value, row string) string {
	selection := cmp.Or(v.Selection, &model.Selection{})
	return selection.Entity + "." + v.Field + " of " + row + " whose stored fields satisfy " + quotePredicate(selection.Where) + " before the outcome"
}

func formatFallback(otherwise gjson.Result) string {
	switch {
	case otherwise.IsObject():
		return "input." + otherwise.Get("input.field").Str
	case otherwise.Type == gjson.String:
		return `"` + otherwise.Str + `"`
	default:
		return "implementation-generated"
	}
}

func formatStructMember(a model.Assignment) string { return a.Target + ": " + formatValue(a.Value) }

// formatMappingValue formats the value sources that only bindings have. An unknown source is shown as JSON.
func formatMappingValue(v model.Value) string {
	switch {
	case v.Kind == "delivery_context":
		return "context." + v.Field + " : " + v.Type.String()
	case v.Kind == "host_context", v.Kind == "host_read":
		return v.Kind + "." + v.Field + " : " + v.Type.String()
	case v.Plan != nil:
		return formatAccessor(v.Plan)
	case v.Selector != nil:
		segments := sliceutil.Map(gjson.GetBytes(v.Projection, "segments").Array(), gjson.Result.String)
		return "selector " + string(encodeJSON(*v.Selector)) + " [" + strings.Join(segments[min(1, len(segments)):], ".") + "]"
	default:
		return string(encodeJSON(v))
	}
}

// formatAccessor returns the path of plan with the type of its leaf, and whether the path always has a value.
func formatAccessor(plan *model.AccessorPlan) string {
	leaf, reach := "", "total"
	if plan.Start >= 0 && plan.Start < len(plan.Nodes) {
		start := plan.Nodes[plan.Start]
		if leaf = *cmp.Or(start.Leaf, &leaf); start.MayMiss {
			reach = "possibly unavailable"
		}
	}
	return "event." + strings.Join(plan.Segments, ".") + " : " + leaf + " (" + reach + ")"
}
