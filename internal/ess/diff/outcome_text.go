package diff

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
)

// formatClause returns prefix followed by the rendered condition, or "" if condition is absent.
func formatClause(prefix string, condition model.Predicate) string {
	if !model.IsPresent(condition) {
		return ""
	}
	return prefix + predicate.Render(condition)
}

// formatCondition returns the payload text of `outcome-condition-changed`.
func formatCondition(c model.Condition) string {
	guard := formatClause(" and ", c.Guard())
	switch c.Kind {
	case model.When:
		return formatClause("when ", c.Predicate)
	case model.External, model.ExternalWhen:
		return "external: " + c.Cause + formatClause("; eligible: ", c.Guard())
	case model.ExternalSubject:
		return "external: " + c.Cause + formatClause("; when the subject satisfies ", c.Predicate) + formatClause("; eligible: ", c.Guard())
	case model.SubjectField:
		return "subject " + c.Field + " == " + c.Equals + "; input " + formatGuardTree(c.Guard())
	case model.SubjectPredicate:
		return formatClause("when subject fields satisfy ", c.Predicate) + guard
	case model.SubjectState:
		return "when subject state is " + strings.Join(sliceutil.Map(gjson.ParseBytes(c.State).Array(), gjson.Result.String), " or ") + guard
	case model.StateChange:
		verb := "changes"
		if c.Changes != nil && !*c.Changes {
			verb = "restates"
		}
		return "when the move " + verb + " the held state, which is " + strings.Join(c.States, ", ") + guard
	case model.Related:
		via := *cmp.Or(c.Via, &model.Via{})
		if holds := gjson.GetBytes(c.Test, "holds.predicate"); holds.Exists() {
			rows := append([]model.RelatedRow{{Via: via, Entity: c.Entity, Predicate: getRawJSON(holds)}}, c.Also...)
			return "when " + strings.Join(sliceutil.Map(rows, formatRelatedTest), " and ") + guard
		}
		return "when no " + c.Entity + " carries " + formatVia(&via) + guard
	case model.RelatedSet:
		selection := cmp.Or(c.Selection, &model.Selection{})
		return "when, of the " + selection.Entity + formatClause(" rows satisfying ", selection.Where) + ", " + formatRowSetTest(gjson.ParseBytes(c.Test)) + guard
	default:
		return strings.ReplaceAll(c.Kind, "_", "-")
	}
}

func formatRelatedTest(row model.RelatedRow) string {
	return formatClause("the "+row.Entity+" "+formatVia(&row.Via)+" names satisfies ", row.Predicate)
}

func formatVia(via *model.Via) string {
	if via == nil {
		return ""
	}
	return via.From + "." + via.Field
}

var countPhrases = map[string]string{
	"eq": "exactly", "ne": "other than", "lt": "fewer than", "lte": "at most", "gt": "more than", "gte": "at least",
}

func formatRowSetTest(test gjson.Result) string {
	for operator, bound := range test.Get("count").Map() { // it has one entry
		return countPhrases[operator] + " " + bound.Raw + " rows are selected"
	}
	switch {
	case test.Get("forall").Exists():
		return "every selected row satisfies " + quotePredicate(getRawJSON(test.Get("forall")))
	case test.Get("exists").Bool():
		return "at least one row is selected"
	default:
		return "no row is selected"
	}
}

func quotePredicate(condition model.Predicate) string { return "`" + formatClause("", condition) + "`" }

func formatSubject(subject *model.Subject) string {
	if subject == nil {
		return ""
	}
	text := subject.Effect + " " + subject.Entity + formatTransition(subject.Transition)
	if subject.Into != "" {
		text += " into " + subject.Into
	}
	if subject.Instance.Event != "" {
		return text + ", instance observed in " + subject.Instance.Event + "." + subject.Instance.Field.Name
	}
	return text + ", instance from input `" + subject.Instance.Field.Name + "`"
}

func formatTransition(transition *model.Transition) string {
	if transition == nil {
		return ""
	}
	return " via " + transition.Name + " (" + formatRoute(*transition) + ")"
}

// setEffects is what an outcome does to rows other than one subject.
type setEffects struct {
	Instances *model.Instances `json:"instances"`
	Affects   []model.Affect   `json:"affects"`
}

func (e setEffects) formatLines() []string {
	var lines []string
	if all := e.Instances; all != nil {
		lines = append(lines, all.Effect+" every `"+all.Entity+"` where "+quotePredicate(all.Filter))
		lines = append(lines, sliceutil.Map(all.Events, formatPerRowEvent)...)
	}
	return append(lines, sliceutil.Map(e.Affects, formatAffect)...)
}

func formatPerRowEvent(event model.PerRowEvent) string {
	text := "publishes `" + event.Event + "` once per changed row"
	if len(event.WhenState) > 0 {
		text += " that was `" + strings.Join(event.WhenState, "` or `") + "`"
	}
	return text
}

func formatAffect(affect model.Affect) string {
	if affect.Each != nil {
		return formatEachAffect(affect)
	}
	text := "affects every `" + affect.Entity + "` where " + quotePredicate(affect.Filter)
	if affect.Deletes {
		return text + ": deletes them"
	}
	if transition := affect.Moves; transition != nil {
		text += ", moves along `" + transition.Name + "` to `" + transition.To + "`"
	}
	return text + ": " + strings.Join(sliceutil.Map(affect.Sets, formatAssignment), ", ")
}

func formatEachAffect(affect model.Affect) string {
	each := affect.Each
	elements := "`input." + each.List + "` as `" + each.Binder + "`"
	if model.IsPresent(each.Where) {
		elements += " where " + quotePredicate(each.Where)
	}
	if each.Repeated != "" {
		elements += delta.LastWins
	}
	effect := "updated if held and created if not"
	if affect.Deletes {
		effect = "deletes the row if held"
	} else if affect.Moves != nil {
		effect = "moves the row if held along `" + affect.Moves.Name + "`, a row outside its `from` states skipped"
	}
	sets := sliceutil.Map(affect.Sets, formatAssignment)
	for _, read := range each.Reads {
		sets = append(sets, read.Target+" <- "+each.Binder+"."+read.Member)
	}
	return fmt.Sprintf("affects one `%s` per element (each) of %s, named by `%s.%s`, %s: %s",
		affect.Entity, elements, each.Binder, each.Member, effect, strings.Join(sets, ", "))
}
