package diff

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// compareResidual adds to the residual whatever still differs between before and after.
func compareResidual[T any](s scope, before, after *T) {
	if !reflect.DeepEqual(before, after) {
		s.diffJSON(gjson.ParseBytes(encodeSparse(before)), gjson.ParseBytes(encodeSparse(after)))
	}
}

// addUnclassified records content as an unclassified difference at the scope's path.
func (s scope) addUnclassified(content delta.Content) {
	var path []string
	for segment := s.path; segment != nil; segment = segment.parent {
		path = append(path, segment.key)
	}
	slices.Reverse(path)
	s.unclassified = append(s.unclassified, delta.UnclassifiedDifference{Category: s.category, Subject: s.subject, Path: path, Content: content})
}

// diffJSON adds an unclassified difference for each innermost path at which two JSON values differ.
// An absent value equals an empty object or list.
func (s scope) diffJSON(before, after gjson.Result) {
	if before.Raw == after.Raw {
		return
	}
	beforeMembers, beforeSplits := splitMembers(before)
	afterMembers, afterSplits := splitMembers(after)
	if !beforeSplits || !afterSplits || before.IsArray() && after.IsObject() || before.IsObject() && after.IsArray() {
		s.addUnclassified(delta.Content{Before: getRawJSON(before), After: getRawJSON(after)})
		return
	}
	paired := matchByName(beforeMembers, afterMembers, func(p *jsonMember) string { return p.Key })
	for _, pair := range paired.pairs {
		beforeValue, afterValue := cmp.Or(pair.before, &jsonMember{}).Value, cmp.Or(pair.after, &jsonMember{}).Value
		if (before.IsArray() || after.IsArray()) && !pair.isInBoth() {
			s.withPath(pair.name).addUnclassified(delta.Content{Before: getRawJSON(beforeValue), After: getRawJSON(afterValue)})
		} else {
			s.withPath(pair.name).diffJSON(beforeValue, afterValue)
		}
	}
	if before.IsArray() && paired.isReordered() {
		s.addUnclassified(paired.encodeOrders())
	}
}

type jsonMember = model.Entry[gjson.Result]

// splitMembers splits an object by key, or a list by its items' names. splits is false for a scalar and for missing or duplicate names.
func splitMembers(value gjson.Result) (members []jsonMember, splits bool) {
	if !value.IsObject() && !value.IsArray() {
		return nil, !value.Exists()
	}
	seen := map[string]bool{"": value.IsArray()}
	splits = true
	value.ForEach(func(key, item gjson.Result) bool {
		name := key.Str
		if value.IsArray() {
			name = item.Get("name").Str
		}
		splits = !seen[name]
		seen[name] = true
		members = append(members, jsonMember{Key: name, Value: item})
		return splits
	})
	return members, splits
}

func getRawJSON(value gjson.Result) jsontext.Value {
	if !value.Exists() {
		return nil
	}
	return jsontext.Value(value.Raw)
}

// compareUnknownKeys adds to the residual the differences in compiled JSON keys that the typed declarations lack.
func (s scope) compareUnknownKeys(pair entryPair) {
	findUnknown := func(entry *model.Decl) []unknownValue {
		if !bytes.Equal(entry.UnreadJSON(), entry.JSON) {
			return nil
		}
		return appendUnknownValues(nil, nil, gjson.ParseBytes(entry.JSON), gjson.ParseBytes(model.JSONOf(entry.Value())))
	}
	before, after := findUnknown(pair.before), findUnknown(pair.after)
	for _, pair := range matchByName(before, after, func(v *unknownValue) string { return string(encodeJSON(v.path)) }).pairs {
		content := delta.Content{Before: cmp.Or(pair.before, &unknownValue{}).value, After: cmp.Or(pair.after, &unknownValue{}).value}
		if !bytes.Equal(content.Before, content.After) {
			s.withPath(cmp.Or(pair.after, pair.before).path...).addUnclassified(content)
		}
	}
}

type unknownValue struct {
	path  []string
	value jsontext.Value
}

// appendUnknownValues appends the values of original that are missing from typed, which is original decoded and re-encoded.
func appendUnknownValues(found []unknownValue, path []string, original, typed gjson.Result) []unknownValue {
	switch {
	case original.Raw == typed.Raw:
	case original.IsObject() && (typed.Exists() || original.Raw == "{}"):
		known := typed.Map()
		if typed.Type == gjson.String { // a variant with nothing but its name
			known["name"] = typed
		}
		original.ForEach(func(key, value gjson.Result) bool {
			found = appendUnknownValues(found, append(slices.Clip(path), key.Str), value, known[key.Str])
			return true
		})
	case original.IsArray() && typed.IsArray():
		known := typed.Array()
		for i, item := range original.Array() {
			name := cmp.Or(item.Get("name").Str, strconv.Itoa(i))
			found = appendUnknownValues(found, append(slices.Clip(path), name), item, known[i])
		}
	case !typed.Exists():
		found = append(found, unknownValue{path, getRawJSON(original)})
	}
	return found
}
