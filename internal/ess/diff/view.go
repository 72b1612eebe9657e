package diff

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
)

func (s scope) compareView(before, after *model.View) {
	s.compareOwningDomain(&before.Domain, &after.Domain)
	s.compareSubjectNaming(&before.Naming, &after.Naming)
	compareText(s, "source-changed", &before.Source, &after.Source, "")
	s.compareFieldSources(before, after) // must precede the comparison that clears Fields
	s.withPath("fields").compareFields("field", &before.Fields, &after.Fields)
	s.withPath("params").compareFieldResiduals(before.Params, after.Params)
	compareValues(s, "params-changed", new(sliceutil.Map(takeValue(&before.Params), s.buildParamPayload)), new(sliceutil.Map(takeValue(&after.Params), s.buildParamPayload)), encodeJSON)
	compareValues(s, "filter-changed", &before.Filter, &after.Filter, newTextEncoder(func(filter model.Predicate) string { return formatClause("", filter) }))
	compareValues(s, "ranking-changed", &before.OrderBy, &after.OrderBy, encodeRanking)
	compareValues(s, "paging-changed", &before.Paging, &after.Paging, encodePaging)
	s.compareAbsentRows(before, after)
	compareText(s, "consistency-changed", &before.Consistency, &after.Consistency, "")
	ignoreValues(&before.AssertionStyle, &after.AssertionStyle)
	s.compareAggregation(*cmp.Or(before.Aggregation, &model.Aggregation{}), *cmp.Or(after.Aggregation, &model.Aggregation{}))
	if !s.isStrict() {
		for _, pair := range matchEntries(takeValue(&before.Computed), takeValue(&after.Computed)) {
			compareMember(s, "field-aggregate-changed", pair, func(expression *string) string { return "expr: " + *expression })
		}
	}
	ignoreCopies(s, &before.Aggregation, &after.Aggregation) // each function repeats its entity's field
}

func encodeRanking(keys []string) jsontext.Value {
	type rank struct {
		Field     string `json:"field"`
		Direction string `json:"direction"`
	}
	return encodeJSON(sliceutil.Map(keys, func(key string) rank {
		field, direction, _ := strings.Cut(key, " ")
		return rank{field, direction}
	}))
}

func encodePaging(paging *model.Paging) jsontext.Value {
	type payload struct {
		Page      string `json:"page"`
		Size      string `json:"size"`
		FirstPage int    `json:"first_page"`
		Total     bool   `json:"total"`
	}
	return encodeJSON((*payload)(paging))
}

func (s scope) compareAggregation(before, after model.Aggregation) {
	compareValues(s, "grouping-changed", &before.GroupBy, &after.GroupBy, encodeJSON)
	for _, pair := range matchEntries(before.Functions, after.Functions) {
		for _, aggregate := range []*model.Aggregate{pair.before, pair.after} {
			if aggregate != nil && aggregate.Input != nil {
				aggregate.Input = &model.Field{Name: aggregate.Input.Name}
			}
		}
		compareMember(s, "field-aggregate-changed", pair, formatAggregate)
	}
}

// compareAbsentRows compares the default rows. The parameter that `absent` also names follows from the filter.
func (s scope) compareAbsentRows(before, after *model.View) {
	if bytes.Equal(before.Absent, after.Absent) || !s.supportsKind("absent-changed") {
		return
	}
	if s.isStrict() {
		compareValues(s, "absent-changed", &before.Absent, &after.Absent, encodeJSON)
		return
	}
	getRow := func(view *model.View) *jsontext.Value { return new(getRawJSON(gjson.GetBytes(view.Absent, "row"))) }
	compareValues(s, "absent-changed", getRow(before), getRow(after), encodeJSON)
	ignoreCopies(s, &before.Absent, &after.Absent)
}

// compareFieldSources compares where the view's fields are read from. ESS's rule sets cover references of
// fields that both revisions have. The strict rules also cover computed, added and removed fields.
func (s scope) compareFieldSources(before, after *model.View) {
	if _, differs := diffAsJSON(&before.References, &after.References); !differs && !s.isStrict() || !s.supportsKind("field-source-changed") {
		return
	}
	for _, pair := range matchEntries(s.takeFieldSources(before), s.takeFieldSources(after)) {
		if s.isStrict() || model.FindField(before.Fields, pair.name) != nil && model.FindField(after.Fields, pair.name) != nil {
			compareMember(s, "field-source-changed", pair, dereferenceString)
		}
	}
	ignoreCopies(s, &before.References, &after.References) // they follow from the fields and the filter
}

// takeFieldSources describes the source of each field of view that is read through a reference.
// Under the strict rules it also includes the computed fields, and clears view.Computed.
func (s scope) takeFieldSources(view *model.View) (sources model.Object[string]) {
	for _, reference := range view.References {
		for _, field := range reference.Fields {
			text := reference.Via + "." + field.Read
			if s.isStrict() {
				text = reference.Entity + "." + field.Read + " of the row " + reference.Via + " names"
			}
			sources = append(sources, model.Entry[string]{Key: field.Field, Value: text})
		}
	}
	if s.isStrict() {
		return slices.Concat(takeValue(&view.Computed), sources).Sorted()
	}
	return sources
}

func formatAggregate(aggregate *model.Aggregate) string {
	var arguments []string
	if aggregate.Input != nil {
		arguments = append(arguments, aggregate.Input.Name)
	}
	if aggregate.Expr != nil {
		arguments = append(arguments, aggregate.Expr.Text)
	}
	if aggregate.SkipAbsent {
		arguments = append(arguments, "skip_absent")
	}
	return aggregate.Function + "(" + strings.Join(arguments, ", ") + ")" + formatClause(" where ", aggregate.Where)
}
