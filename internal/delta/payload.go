package delta

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"ripple/internal/base/sliceutil"
)

// payloadShape is the JSON type of a payload's before and after values.
type payloadShape struct {
	// kinds are the allowed kinds of value. nil allows any value, and an omitted one.
	kinds []jsontext.Kind
	// itemKind is the kind of each item of a list.
	itemKind jsontext.Kind
}

func newShape(kinds ...jsontext.Kind) payloadShape { return payloadShape{kinds: kinds} }

var (
	textShape           = newShape(jsontext.KindString)
	optionalTextShape   = newShape(jsontext.KindString, jsontext.KindNull)
	boolShape           = newShape(jsontext.KindTrue, jsontext.KindFalse)
	numberShape         = newShape(jsontext.KindNumber)
	objectShape         = newShape(jsontext.KindBeginObject)
	optionalObjectShape = newShape(jsontext.KindBeginObject, jsontext.KindNull)
	omissibleShape      = newShape()
	textListShape       = payloadShape{[]jsontext.Kind{jsontext.KindBeginArray}, jsontext.KindString}
	objectListShape     = payloadShape{[]jsontext.Kind{jsontext.KindBeginArray}, jsontext.KindBeginObject}
)

func (s payloadShape) isOmissible() bool { return s.kinds == nil }

// matches reports whether raw has the shape.
func (s payloadShape) matches(raw jsontext.Value) bool {
	if !slices.Contains(s.kinds, raw.Kind()) {
		return s.isOmissible()
	}
	hasOtherKind := func(item gjson.Result) bool { return jsontext.Value(item.Raw).Kind() != s.itemKind }
	return raw.Kind() != jsontext.KindBeginArray || !slices.ContainsFunc(gjson.ParseBytes(raw).Array(), hasOtherKind)
}

func isNull(raw jsontext.Value) bool { return raw == nil || raw.Kind() == jsontext.KindNull }

func decodeText(raw jsontext.Value) string { return gjson.ParseBytes(raw).String() }

// DecodeTexts returns the items of a JSON list as text. Null has none, and any other value is its only item.
func DecodeTexts(list jsontext.Value) []string {
	return sliceutil.Map(gjson.ParseBytes(list).Array(), gjson.Result.String)
}

// ContainsAll reports whether outer has every item of inner.
func ContainsAll[T comparable](outer, inner []T) bool { return sliceutil.Subtract(inner, outer) == nil }

// deriveRelation returns Expanded or Narrowed if exactly one of widens and narrows is true, else Changed.
func deriveRelation(widens, narrows bool) Relation {
	switch {
	case widens == narrows:
		return Changed
	case widens:
		return Expanded
	}
	return Narrowed
}

func compareAlphabets(c *Change) Relation {
	if isNull(c.Before) || isNull(c.After) {
		return deriveRelation(isNull(c.After), isNull(c.Before))
	}
	before, after := []rune(decodeText(c.Before)), []rune(decodeText(c.After))
	return deriveRelation(ContainsAll(after, before), ContainsAll(before, after))
}

func comparePrefixes(c *Change) Relation {
	before, after := decodeText(c.Before), decodeText(c.After)
	return deriveRelation(strings.HasPrefix(before, after), strings.HasPrefix(after, before))
}

func compareOneTimeFields(c *Change) Relation {
	before, after := DecodeTexts(c.Before), DecodeTexts(c.After)
	return deriveRelation(ContainsAll(before, after), ContainsAll(after, before))
}

func compareUndeclaredPolicies(c *Change) Relation {
	ignored := decodeText(c.After) == "ignored"
	return deriveRelation(ignored, !ignored)
}

func compareShorthands(c *Change) Relation {
	return deriveRelation(isNull(c.Before), !isNull(c.Before))
}

// LastWins is part of the `each` clause of a set effect that admits a repeated element.
const LastWins = ", applied in list order, each to the row as the earlier ones left it (`repeated: last_wins`)"

// compareSetEffects returns Expanded if entries only gain LastWins, and Narrowed if they only lose it.
func compareSetEffects(c *Change) Relation {
	before, after := DecodeTexts(c.Before), DecodeTexts(c.After)
	onlyGains := func(from, to string) bool { return from == to || from == strings.Replace(to, LastWins, "", 1) }
	return deriveRelation(slices.EqualFunc(before, after, onlyGains), slices.EqualFunc(after, before, onlyGains))
}

func classifyUndeclaredResponseFields(c *Change) Verdicts {
	if c.Relation() == Expanded {
		return Verdicts{Readers: Breaking}
	}
	return allCompatible
}

func classifySystemActor(c *Change) Verdicts {
	if c.After.Kind() == 't' {
		return Verdicts{Callers: Breaking}
	}
	return allCompatible
}
