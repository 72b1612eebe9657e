package diff

import (
	"cmp"
	"fmt"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
)

func (s scope) compareSystem(before, after *model.Header) {
	compareValues(s, "version-changed", &before.Version, &after.Version, encodeJSON)
	compareOptionalText(s, "summary-changed", &before.Summary, &after.Summary)
	compareStructProperty(s, "undeclared-fields-changed", &before.UndeclaredFieldsIgnored, &after.UndeclaredFieldsIgnored,
		dereferenceString, func(listed *string) string { return formatUndeclaredPolicy(listed != nil) })
	compareStructProperty(s, "shorthand-changed", (*[]shorthand)(&before.Shorthands), (*[]shorthand)(&after.Shorthands), getEntryKey, getShorthandField)
	listComparer[model.Conversion]{
		kindPrefix: "conversion", unordered: true,
		getName: func(c *model.Conversion) string { return c.From.String() + " -> " + c.To.String() },
		compareMember: func(s scope, before, after *model.Conversion) {
			compareText(s, "conversion-reason-changed", &before.Because, &after.Because, "")
		},
	}.compareLists(s.withPath("conversions"), &before.Conversions, &after.Conversions)
	listComparer[workload]{kindPrefix: "workload", unordered: true, getName: getEntryKey[model.Workload], compareMember: scope.compareWorkload}.
		compareLists(s.withPath("workloads"), (*[]workload)(&before.Workloads), (*[]workload)(&after.Workloads))
}

// compareStructProperty compares a per-struct property that the header lists, and reports it as a change of that type.
func compareStructProperty[T any](s scope, kind string, before, after *[]T, name func(*T) string, format func(*T) string) {
	if _, differs := diffAsJSON(before, after); !differs || s.compareCopies {
		return
	}
	isInBoth := func(item T) bool {
		beforeType := model.As[*model.Type](s.before.Find(model.KindType, name(&item)))
		afterType := model.As[*model.Type](s.after.Find(model.KindType, name(&item)))
		return beforeType != nil && afterType != nil && (beforeType.Body.Kind == afterType.Body.Kind || !s.isStrict())
	}
	*before, *after = sliceutil.Filter(*before, isInBoth), sliceutil.Filter(*after, isInBoth)
	types := scope{comparison: s.comparison, category: model.KindType}
	if !types.supportsKind(kind) {
		return
	}
	for _, pair := range matchByName(takeValue(before), takeValue(after), name).pairs {
		types.subject = pair.name
		compareText(types, kind, new(format(pair.before)), new(format(pair.after)), "")
	}
}

type shorthand = model.Entry[string]

func getShorthandField(entry *shorthand) string { return cmp.Or(entry, &shorthand{}).Value }

func formatUndeclaredPolicy(ignored bool) string {
	if ignored {
		return "ignored"
	}
	return "refused"
}

type workload = model.Entry[model.Workload]

func (s scope) compareWorkload(before, after *workload) {
	compareValues(s, "replicas-changed", &before.Value.Replicas, &after.Value.Replicas, newTextEncoder(formatReplicas))
	compareResidual(s, &before.Value, &after.Value)
	ignoreValues(before, after)
}

func formatReplicas(replicas model.Replicas) string {
	if replicas.Max == nil {
		return fmt.Sprintf("at least %d", replicas.Min)
	}
	return fmt.Sprintf("%d to %d", replicas.Min, *replicas.Max)
}

func (s scope) compareDomain(before, after *model.Domain) {
	s.compareSubjectNaming(&before.Naming, &after.Naming)
	ignoreCopies(s, &before.Types, &after.Types)
	ignoreCopies(s, &before.Entities, &after.Entities)
	ignoreCopies(s, &before.Commands, &after.Commands)
	ignoreCopies(s, &before.Events, &after.Events)
	ignoreCopies(s, &before.Errors, &after.Errors)
	ignoreCopies(s, &before.Views, &after.Views)
	ignoreCopies(s, &before.Actors, &after.Actors)
}
