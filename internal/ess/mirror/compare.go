// Package mirror compares a type with its copy in another system, and finds types that are probably copies.
package mirror

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/diff"
	"ripple/internal/ess/model"
)

// Pair names a type of the original's system and the type that corresponds to it in the copy's.
type Pair struct{ Original, Copy string }

// Difference is one property in which a copy differs from its original.
type Difference struct {
	// Pair is the mirrored type, or a type that it contains.
	Pair Pair
	// Path is the fields and variants from the mirrored type to the difference, joined by dots.
	Path string
	// Property is the kind of change without its verb, such as "field", "field-type" or "invariants".
	Property string
	// Original and Copy are its values. A type that lacks the property has "".
	Original, Copy string
}

// Compare returns the differences between the type originalName of original and the type copyName of copied, and
// between the types that they contain. Both must exist. Documentation and the names of types are not compared.
func Compare(original *model.Model, originalName string, copied *model.Model, copyName string) []Difference {
	return compareAll(original, copied, Pair{originalName, copyName}).differences
}

// comparison is a breadth-first traversal, which compares each pair once, at its shortest path.
type comparison struct {
	original, copied *model.Model
	// pairs is the queue, and keeps the pairs that were visited.
	pairs       []Pair
	paths       map[Pair]string
	differences []Difference
}

func compareAll(original, copied *model.Model, root Pair) *comparison {
	c := &comparison{original: original, copied: copied, pairs: []Pair{root}, paths: map[Pair]string{root: ""}}
	for next := 0; next != len(c.pairs); next++ { // comparePair appends the pairs of contained types
		c.comparePair(c.pairs[next])
	}
	return c
}

// comparePair gives the original the names of the copy, so that the diff of two revisions applies.
func (c *comparison) comparePair(pair Pair) {
	original, copied := *findType(c.original, pair.Original), *findType(c.copied, pair.Copy)
	if original.Naming.Wire != copied.Naming.Wire { // two default wire names differ only as the names do
		for _, t := range []*model.Type{&original, &copied} {
			t.Naming.Wire = model.NewText(t.Naming.Wire.Or(model.LastSegment(t.Name)))
		}
	}
	original.Body = c.alignBody(c.paths[pair], original.Body, &copied.Body)
	for _, change := range diff.FindChanges(isolateType(c.original, original, pair.Copy), isolateType(c.copied, copied, pair.Copy)) {
		if change.IsUnclassified() {
			for _, residual := range change.Differences {
				c.addDifference(pair, strings.Join(residual.Path, "."), "unclassified", residual.Content)
			}
		} else if !change.IsDocumentation() {
			property := change.Kind.Name[:strings.LastIndex(change.Kind.Name, "-")]
			c.addDifference(pair, change.Member, property, getValues(&change, property, &original.Body, &copied.Body))
		}
	}
}

func (c *comparison) addDifference(pair Pair, member, property string, values delta.Content) {
	c.differences = append(c.differences, Difference{
		Pair: pair, Path: joinPath(c.paths[pair], member), Property: property,
		Original: strings.Join(delta.DecodeTexts(values.Before), ", "), Copy: strings.Join(delta.DecodeTexts(values.After), ", "),
	})
}

// alignBody returns original with the type references of its members aligned to those of copied.
func (c *comparison) alignBody(path string, original model.Body, copied *model.Body) model.Body {
	original.Of = c.alignReference(path, original.Of, copied.Of)
	original.Fields = slices.Clone(original.Fields)
	for i, field := range original.Fields {
		if other := model.FindField(copied.Fields, field.Name); other != nil {
			original.Fields[i].Type = *c.alignReference(joinPath(path, field.Name), &field.Type, &other.Type)
		}
	}
	original.Variants.Union = slices.Clone(original.Variants.Union)
	for i, variant := range original.Variants.Union {
		other, _ := copied.Variants.Union.Get(variant.Key)
		original.Variants.Union[i].Value = c.alignReference(joinPath(path, variant.Key), variant.Value, other)
	}
	// All variants of an enum have the same attributes, whose types are text.
	var copiedAttributes []model.Attribute
	if len(copied.Variants.Enum) > 0 {
		copiedAttributes = copied.Variants.Enum[0].Attributes
	}
	original.Variants.Enum = slices.Clone(original.Variants.Enum)
	for i := range original.Variants.Enum {
		attributes := slices.Clone(original.Variants.Enum[i].Attributes)
		for j, attribute := range attributes {
			if other := sliceutil.Find(copiedAttributes, func(a model.Attribute) bool { return a.Name == attribute.Name }); other != nil {
				pair := Pair{getInnermostName(attribute.Type), getInnermostName(other.Type)}
				if c.enqueuePair(joinPath(path, attribute.Name), pair) {
					attributes[j].Type = strings.Replace(attribute.Type, pair.Original, pair.Copy, 1)
				}
			}
		}
		original.Variants.Enum[i].Attributes = attributes
	}
	return original
}

// alignReference enqueues the declared types inside two references. It returns copied if only their names differ, else original.
func (c *comparison) alignReference(path string, original, copied *model.TypeRef) *model.TypeRef {
	pair := Pair{original.DeclaredName(), copied.DeclaredName()}
	if c.enqueuePair(path, pair) && strings.Replace(original.String(), pair.Original, pair.Copy, 1) == copied.String() {
		return copied
	}
	return original
}

// enqueuePair reports whether both names of pair are declared types, and if so has them compared.
func (c *comparison) enqueuePair(path string, pair Pair) bool {
	if findType(c.original, pair.Original) == nil || findType(c.copied, pair.Copy) == nil {
		return false
	}
	if _, isQueued := c.paths[pair]; !isQueued {
		c.pairs, c.paths[pair] = append(c.pairs, pair), path
	}
	return true
}

// isolateType returns a model that contains only t, renamed to name, with the properties that the header of m lists for it.
func isolateType(m *model.Model, t model.Type, name string) *model.Model {
	header := &model.Header{}
	if slices.Contains(m.System().UndeclaredFieldsIgnored, t.Name) {
		header.UndeclaredFieldsIgnored = []string{name}
	}
	if field, hasShorthand := m.System().Shorthands.Get(t.Name); hasShorthand {
		header.Shorthands = model.Object[string]{{Key: name, Value: field}}
	}
	t.Name = name
	// Both consist of parts that were encoded before, so there is no error.
	headerEntry, _ := model.Encode(header)
	typeEntry, _ := model.Encode(&t)
	return model.New(headerEntry, []*model.Decl{typeEntry})
}

// getValues returns the value of property in each of the two types that change compares.
func getValues(change *delta.Change, property string, original, copied *model.Body) delta.Content {
	switch {
	case property == "field" || property == "variant":
		return delta.Content{Before: describeMember(original, change.Member), After: describeMember(copied, change.Member)}
	case change.Before == nil && change.After == nil:
		return change.Content
	}
	return delta.Content{Before: change.Before, After: change.After}
}

// describeMember returns the type of the field name, the name of the variant name, or nil if body has neither.
func describeMember(body *model.Body, name string) jsontext.Value {
	if field := model.FindField(body.Fields, name); field != nil {
		return model.Quote(field.Type.String())
	}
	if slices.Contains(listMemberNames(body), name) {
		return model.Quote(name)
	}
	return nil
}

func listMemberNames(body *model.Body) (names []string) {
	for _, field := range body.Fields {
		names = append(names, field.Name)
	}
	for _, variant := range body.Variants.Enum {
		names = append(names, variant.Name)
	}
	for _, variant := range body.Variants.Union {
		names = append(names, variant.Key)
	}
	return names
}

func findType(m *model.Model, name string) *model.Type {
	return model.As[*model.Type](m.Find(model.KindType, name))
}

// getInnermostName returns "a.B" for a type expression such as "Map<String, a.B>".
func getInnermostName(expression string) string {
	return strings.TrimRight(expression[strings.LastIndexAny(expression, "< ")+1:], ">")
}

func joinPath(path, member string) string {
	if path == "" || member == "" {
		return cmp.Or(path, member)
	}
	return path + "." + member
}
