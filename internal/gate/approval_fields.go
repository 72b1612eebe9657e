package gate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// hashFieldList is hashContent for a response or a view's parameters, whose fields form one change. It covers only
// the fields that were removed, edited or incompatibly added, so an approval survives a compatible addition.
func hashFieldList(c *delta.Change) model.Hash {
	before, after := indexFields(c.Content.Before), indexFields(c.Content.After)
	ignoresAdditions := c.Kind.Name == "response-changed" && c.Compatibility.History == delta.Compatible
	for name, field := range after {
		if before[name] == field || before[name] == "" && (ignoresAdditions || decodeField(field).IsOmittable()) {
			delete(before, name)
			delete(after, name)
		}
	}
	encode := func(fields map[string]string) []byte {
		return []byte(strings.Join(slices.Sorted(maps.Values(fields)), ","))
	}
	withoutPayload := *c
	withoutPayload.Before, withoutPayload.After = nil, nil
	return hashChange(&withoutPayload, delta.Content{Before: encode(before), After: encode(after)})
}

// indexFields maps the name of each field in list to its JSON without documentation.
func indexFields(list []byte) map[string]string {
	fields := map[string]string{}
	for _, field := range gjson.ParseBytes(list).Array() {
		fields[field.Get("name").Str] = stripDocumentation(field, false)
	}
	return fields
}

// decodeField returns the outermost type constructor and the presence of field, which is the JSON of a
// model.Field or of a parameter in a change's payload.
func decodeField(field string) *model.Field {
	get := gjson.Parse(field).Get
	constructor, _, _ := strings.Cut(get("type_ref").Str, "<")
	return &model.Field{
		Type:   model.TypeRef{Kind: cmp.Or(get("type_ref.kind").Str, strings.ToLower(constructor))},
		Naming: model.Naming{Presence: cmp.Or(get("naming.presence").Str, get("presence").Str)},
	}
}
