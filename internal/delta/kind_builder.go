package delta

import "github.com/go-json-experiment/json/jsontext"

// newKind returns a kind of `ess-diff/1` without a payload. text is its Kind.Text.
func newKind(name, text string) *Kind {
	return &Kind{Name: name, Since: 1, Text: text, Strict: []Rule{RuleUndecided}, formatValue: formatCommaList}
}

// newValueKind returns a kind whose payload is a `before` and an `after` value of the given shape.
func newValueKind(name string, shape payloadShape, text string) *Kind {
	kind := newKind(name, text)
	kind.BeforeKey, kind.AfterKey, kind.shape = "before", "after", shape
	return kind
}

// newDocumentationKind returns a value kind that changes only documentation.
func newDocumentationKind(name string, shape payloadShape, text string) *Kind {
	kind := newValueKind(name, shape, text).withVerdicts(allCompatible).withRules(RuleDocumentation)
	kind.Documentation = true
	return kind
}

// setDefaultVerdicts assigns verdicts to each of kinds that has none of its own, and returns kinds.
func setDefaultVerdicts(kinds []*Kind, verdicts Verdicts) []*Kind {
	for _, kind := range kinds {
		if kind.Verdicts == nil && kind.computeVerdicts == nil {
			kind.Verdicts = &verdicts
		}
	}
	return kinds
}

func (k *Kind) withVerdicts(verdicts Verdicts) *Kind { k.Verdicts = &verdicts; return k }

func (k *Kind) withMember(key string) *Kind { k.MemberKey = key; return k }

func (k *Kind) asRepeatable() *Kind { k.Repeatable = true; return k }

func (k *Kind) withMinimumVersion(version int) *Kind { k.Since = version; return k }

func (k *Kind) withRelation(relation Relation) *Kind { k.Relation = relation; return k }

func (k *Kind) withRelationFunc(f func(*Change) Relation) *Kind { k.computeRelation = f; return k }

func (k *Kind) withVerdictsFunc(f func(*Change) Verdicts) *Kind { k.computeVerdicts = f; return k }

func (k *Kind) withBefore(key string, shape payloadShape) *Kind {
	k.BeforeKey, k.shape = key, shape
	return k
}

func (k *Kind) withAfter(key string, shape payloadShape) *Kind {
	k.AfterKey, k.shape = key, shape
	return k
}

func (k *Kind) withRules(rules ...Rule) *Kind { k.Strict = rules; return k }

// withConditionalRules sets strict rules that apply only if the model proves them, with RuleUndecided as the fallback.
func (k *Kind) withConditionalRules(rules ...Rule) *Kind {
	return k.withRules(append(rules, RuleUndecided)...)
}

func (k *Kind) withFormatter(f func(jsontext.Value) string) *Kind { k.formatValue = f; return k }

func (k *Kind) withNullTexts(before, after string) *Kind {
	k.nullBefore, k.nullAfter = before, after
	return k
}

// withCodeOrNone formats a payload value in backticks, and null as "(none)".
func (k *Kind) withCodeOrNone() *Kind {
	return k.withFormatter(formatCode).withNullTexts("(none)", "(none)")
}
