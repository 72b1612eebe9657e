package delta

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"ripple/internal/base/sliceutil"
)

// Verdicts has one verdict for each dimension. In a literal, an omitted dimension is Compatible.
type Verdicts struct {
	Callers Verdict `json:"callers"`
	Readers Verdict `json:"readers"`
	History Verdict `json:"history"`
}

// Verdicts that are equal in every dimension.
var (
	allCompatible = Verdicts{Compatible, Compatible, Compatible}
	allUnknown    = Verdicts{Unknown, Unknown, Unknown}
	allBreaking   = Verdicts{Breaking, Breaking, Breaking}
)

// For returns the verdict for dimension.
func (v Verdicts) For(dimension Dimension) Verdict {
	return [...]Verdict{v.Callers, v.Readers, v.History}[dimension]
}

// Overall returns the worst of the three verdicts.
func (v Verdicts) Overall() Verdict { return max(v.Callers, v.Readers, v.History) }

// CombineWorst returns the worse of v and other in each dimension.
func (v Verdicts) CombineWorst(other Verdicts) Verdicts {
	return Verdicts{max(v.Callers, other.Callers), max(v.Readers, other.Readers), max(v.History, other.History)}
}

// Initials returns the first letter of each verdict, such as "BUC".
func (v Verdicts) Initials() string {
	const initials = "CUB"
	return string([]byte{initials[v.Callers], initials[v.Readers], initials[v.History]})
}

// Text formats the verdicts as the text report does: "breaking for callers; unknown for readers".
func (v Verdicts) Text() string {
	var parts []string
	for _, verdict := range []Verdict{Breaking, Unknown} {
		if dimensions := sliceutil.Filter(Dimensions(), func(d Dimension) bool { return v.For(d) == verdict }); dimensions != nil {
			parts = append(parts, verdict.String()+" for "+strings.Join(sliceutil.Map(dimensions, Dimension.String), ", "))
		}
	}
	return cmp.Or(strings.Join(parts, "; "), Compatible.String())
}

// RestrictToUses keeps each verdict only if one of uses exposes its dimension. An unmodelled use
// could expose any dimension, so it raises every compatible verdict to unknown.
func (v Verdicts) RestrictToUses(uses Uses) Verdicts {
	floor := Compatible
	if uses.Has(Unmodelled) {
		floor = Unknown
	}
	restrict := func(verdict Verdict, use Uses) Verdict {
		if !uses.Has(use) {
			return floor
		}
		return max(verdict, floor)
	}
	return Verdicts{restrict(v.Callers, Input), restrict(v.Readers, Output), restrict(v.History, Stored)}
}

// Compatibility is the classification of one change.
type Compatibility struct {
	Verdicts `json:",inline"`
	// Uses are the uses of a type change's subject, in either revision.
	Uses Uses `json:"uses,omitzero"`
	// Shapes and Narrows are the evidence that ess-diff/16 and ess-diff/17 record.
	Shapes  *Shapes   `json:"shapes,omitzero"`
	Narrows Narrowing `json:"narrows,omitzero"`
	Rule    Rule      `json:"rule"`
	// Example is an input that demonstrates the rule, such as "amount = 3".
	Example string `json:"example,omitempty"`
	// UnreferencedTypes are the types whose undeclared use makes a verdict unknown: the subject, or types that contain it.
	UnreferencedTypes []string `json:"unreferenced_types,omitempty"`
	// Policy is nil unless the policy changed a verdict, and Level is nil unless it assigns one.
	Policy *PolicyEffect `json:"policy,omitzero"`
	Level  *PolicyLevel  `json:"level,omitzero"`
}

// Reason returns sentences that explain the verdicts: the rule's, then the policy's.
func (c Compatibility) Reason() string {
	return strings.Join(append([]string{c.DescribeRule()}, c.DescribePolicy()...), " ")
}

// DescribeRule returns one or two sentences on the rule.
func (c Compatibility) DescribeRule() string {
	switch row := c.Rule.Row(); {
	case row.ByUse && c.Overall() == Compatible && c.Policy == nil:
		return cmp.Or(row.CompatibleReason, "No request, result or stored value is of this type.")
	case c.Example != "":
		return row.Reason + " For example: " + c.Example + "."
	default:
		return row.Reason
	}
}

// Shapes are the JSON containers of an input before and after.
type Shapes struct {
	Before Container `json:"before"`
	After  Container `json:"after"`
}

// Differ reports whether the two containers have different JSON types. A record and a map are both objects.
func (s Shapes) Differ() bool {
	isObject := func(c Container) bool { return c == Record || c == Map }
	return s.Before != s.After && (!isObject(s.Before) || !isObject(s.After))
}

// Uses is a bit set of the roles in which a type is used.
type Uses uint8

// The members of Uses.
const (
	Input Uses = 1 << iota
	Output
	Stored
	Unmodelled
)

var useTokens = [...]string{"input", "output", "stored", "unmodelled"}

// Has reports whether u contains use.
func (u Uses) Has(use Uses) bool { return u&use != 0 }

// Tokens lists the uses in ESS's order. It is never nil.
func (u Uses) Tokens() []string {
	tokens := make([]string, 0, len(useTokens))
	for bit, token := range useTokens {
		if u.Has(1 << bit) {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// MarshalJSON encodes the set as a list of tokens.
func (u Uses) MarshalJSON() ([]byte, error) { return json.Marshal(u.Tokens()) }

// UnmarshalJSON decodes a list of tokens.
func (u *Uses) UnmarshalJSON(data []byte) error {
	var tokens []string
	if err := json.Unmarshal(data, &tokens); err != nil {
		return err
	}
	*u = 0
	for _, token := range tokens {
		bit := slices.Index(useTokens[:], token)
		if bit < 0 {
			return fmt.Errorf("unknown use %q: use one of %s", token, strings.Join(useTokens[:], ", "))
		}
		*u |= 1 << bit
	}
	return nil
}

// ClassifyAsESS sets the verdicts and the rule from the change's kind, payload, uses and evidence.
func (c *Change) ClassifyAsESS() {
	result := &c.Compatibility
	result.Verdicts, result.Rule = c.deriveESSVerdicts()
	switch {
	case result.Shapes != nil:
		result.Callers, result.Rule = Breaking, RuleESSInputShape
	case result.Narrows != NoNarrowing:
		result.Callers, result.Rule = Breaking, RuleESSNarrows
	}
}

func (c *Change) deriveESSVerdicts() (Verdicts, Rule) {
	switch {
	case c.Kind.Documentation:
		return allCompatible, RuleDocumentation
	case c.Kind.computeVerdicts != nil:
		return c.Kind.computeVerdicts(c), RuleESSTable
	case c.Kind.Verdicts != nil:
		return *c.Kind.Verdicts, RuleESSTable
	}
	verdicts := [...]Verdicts{
		Changed:  allUnknown,
		Expanded: {Readers: Breaking},
		Narrowed: {Callers: Breaking, History: Breaking},
	}[c.Relation()]
	if c.Kind.Name == "variant-type-changed" {
		verdicts = classifyVariantTypeChange(decodeText(c.Before), decodeText(c.After))
	}
	if _, equal := c.Admits.compareValues(); equal {
		verdicts = allCompatible
	}
	return verdicts.RestrictToUses(c.Compatibility.Uses), RuleESSTypeUse
}

// UnitVariant is the type name of a union variant without a payload.
const UnitVariant = "unit"

func classifyVariantTypeChange(before, after string) Verdicts {
	switch {
	case before == UnitVariant && strings.HasPrefix(after, "Optional<"):
		return Verdicts{Readers: Breaking}
	case after == UnitVariant && strings.HasPrefix(before, "Optional<"):
		return Verdicts{Callers: Breaking, History: Breaking}
	case slices.Contains([]string{before, after}, UnitVariant):
		return allBreaking
	}
	return allUnknown
}

// ClassifyByRule sets the verdicts of a strict rule; a rule without verdicts keeps ESS's.
// exposure is the uses of the changed member.
func (c *Change) ClassifyByRule(rule Rule, exposure Uses) {
	c.ClassifyAsESS()
	row := rule.Row()
	switch {
	case row.Verdicts == nil && c.Compatibility.Overall() != Unknown:
		return
	case row.ByUse:
		c.Compatibility.Verdicts = row.Verdicts.RestrictToUses(exposure)
	case row.Verdicts != nil:
		c.Compatibility.Verdicts = *row.Verdicts
	}
	c.Compatibility.Rule = rule
}
