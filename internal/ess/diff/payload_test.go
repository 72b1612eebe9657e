package diff_test

import (
	"slices"
	"testing"

	"ripple/internal/delta"
)

// TestCompare_PayloadText covers values of ESS's format that the adopters' recorded deltas lack.
func TestCompare_PayloadText(t *testing.T) {
	for _, c := range []struct{ text, replacement, id, expected string }{
		{"weight > 300", "weight > 301", "command/zoo.pen.Sicken/outcome-condition-changed/no-crane",
			`"external: no crane is free; when the subject satisfies weight > 301"`},
		{"{name: weight, type: Integer} # listed", "{name: weight, type: Integer, expr: weight * 2}",
			"view/zoo.pen.Animals/field-aggregate-changed/weight", `"expr: weight * 2"`},
		{"{name: girth, type: Integer}", "{name: girth, type: Integer}\n    invariants: [girth <= height + 5, girth != height]",
			"type/zoo.pen.Size/invariants-changed", `["girth <= height + 5","girth != height"]`},
		{"{name: sold-out, when: day == Sunday,", "{name: sold-out, when: {day: {trimmed: {equals: Sunday}}},",
			"command/zoo.pen.Ticket/outcome-condition-changed/sold-out", `"when trimmed(day in [Sunday])"`},
	} {
		d := compareModels(t, compileZoo(t), compileZoo(t, [2]string{c.text, c.replacement}), delta.ESS25)
		index := slices.Index(formatChanges(d, (*delta.Change).ID), c.id)
		if index < 0 {
			t.Fatalf("the delta has no change %s", c.id)
		}
		assertEqual(t, c.id, c.expected, string(d.Changes[index].After))
	}
}
