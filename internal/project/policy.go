package project

import (
	"cmp"
	"fmt"
	"slices"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// Policy is what a team declares about the consumers of a system. Its methods accept a nil receiver, and
// the Find methods return nil if no entry matches.
type Policy struct {
	TypeUses []TypeUse
	// OpenEnums match types, OpenOutcomes match commands, and TransientEvents match events.
	OpenEnums, OpenOutcomes, TransientEvents []Pattern
	Levels                                   []LevelRule
}

func (p *Policy) orEmpty() *Policy { return cmp.Or(p, &Policy{}) }

// TypeUse declares the uses of the types that match Pattern.
type TypeUse struct {
	Pattern
	Uses delta.Uses
}

// Level is how the gate treats a change that is not compatible.
type Level string

// The levels.
const (
	LevelError   Level = "error"
	LevelWarning Level = "warning"
	LevelIgnore  Level = "ignore"
)

// LevelRule sets the level of the changes that have Rule and whose subject matches Subject.
type LevelRule struct {
	// Rule is the name of a delta.Rule. Empty matches every rule.
	Rule     string
	Subject  Pattern
	Level    Level
	Location Location `json:"-"`
}

// FindTypeUses returns the most specific entry for the type called name. Equally specific entries are united.
func (p *Policy) FindTypeUses(name string) *TypeUse {
	entries := findMostSpecific(p.orEmpty().TypeUses, name)
	if entries == nil {
		return nil
	}
	for _, other := range entries[1:] {
		entries[0].Uses |= other.Uses
	}
	return &entries[0]
}

// FindOpenEnum returns the entry of `open_enums` that matches the type called name.
func (p *Policy) FindOpenEnum(name string) *Pattern { return findPattern(p.orEmpty().OpenEnums, name) }

// FindOpenOutcome returns the entry of `open_outcomes` that matches the command called name.
func (p *Policy) FindOpenOutcome(name string) *Pattern {
	return findPattern(p.orEmpty().OpenOutcomes, name)
}

// FindTransientEvent returns the entry of `transient_events` that matches the event called name.
func (p *Policy) FindTransientEvent(name string) *Pattern {
	return findPattern(p.orEmpty().TransientEvents, name)
}

func findPattern(patterns []Pattern, name string) *Pattern {
	return sliceutil.Find(patterns, func(p Pattern) bool { return p.Matches(name) })
}

// FindLevel returns the last entry of `levels` that matches a change with rule and subject.
func (p *Policy) FindLevel(rule delta.Rule, subject string) *LevelRule {
	for i, entry := range slices.Backward(p.orEmpty().Levels) {
		if (entry.Rule == "" || entry.Rule == rule.String()) && entry.Subject.Matches(subject) {
			return &p.Levels[i]
		}
	}
	return nil
}

// Unmatched is a pattern that matches nothing.
type Unmatched struct {
	Pattern
	// Key is the key that lists the pattern, and Noun is what the pattern should match.
	Key, Noun string
}

func (u Unmatched) String() string {
	return fmt.Sprintf("%s: the pattern `%s` in `%s` matches no %s", u.Location, u.Text, u.Key, u.Noun)
}

// ListUnmatched returns the policy's patterns that match no declaration of the right kind in any of models.
func (p *Policy) ListUnmatched(models ...*model.Model) (unmatched []Unmatched) {
	if p == nil {
		return nil
	}
	check := func(key, noun string, accepts func(*model.Decl) bool, patterns ...Pattern) {
		for _, pattern := range patterns {
			if !matchesDeclaration(pattern, accepts, models) {
				unmatched = append(unmatched, Unmatched{pattern, key, noun})
			}
		}
	}
	hasKind := func(kind model.Kind) func(*model.Decl) bool {
		return func(d *model.Decl) bool { return d.Ref.Kind == kind }
	}
	for _, use := range p.TypeUses {
		check("type_uses", "type", hasKind(model.KindType), use.Pattern)
	}
	check("open_enums", "enum or union", hasVariants, p.OpenEnums...)
	check("open_outcomes", "command", hasKind(model.KindCommand), p.OpenOutcomes...)
	check("transient_events", "event", hasKind(model.KindEvent), p.TransientEvents...)
	for _, level := range p.Levels {
		if !slices.ContainsFunc(models, func(m *model.Model) bool { return level.Subject.Matches(m.System().System) }) {
			check("levels", "declaration", func(*model.Decl) bool { return true }, level.Subject)
		}
	}
	return unmatched
}

func hasVariants(d *model.Decl) bool {
	if d.Ref.Kind != model.KindType {
		return false
	}
	kind := model.As[*model.Type](d).Body.Kind
	return kind == model.Enum || kind == model.Union
}

func matchesDeclaration(pattern Pattern, accepts func(*model.Decl) bool, models []*model.Model) bool {
	matches := func(d *model.Decl) bool { return pattern.Matches(d.Ref.Name) && accepts(d) }
	return slices.ContainsFunc(models, func(m *model.Model) bool { return slices.ContainsFunc(m.Decls, matches) })
}
