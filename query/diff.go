package query

import (
	"io"

	"ripple/internal/base/sliceutil"
	"ripple/internal/comparison"
	"ripple/internal/delta"
	"ripple/internal/ess/diff"
	"ripple/internal/project"
)

type (
	// Rules is a rule set: which comparisons run, and how their changes are classified.
	Rules = delta.Rules
	// Answer is the verdict on whether a change is breaking.
	Answer = delta.Verdict
	// Dimension is the group of consumers that a verdict applies to.
	Dimension = delta.Dimension
	// Relation is whether a change widens or narrows.
	Relation = delta.Relation
)

// The rule sets.
const (
	RulesESS14  = delta.ESS14
	RulesESS15  = delta.ESS15
	RulesESS16  = delta.ESS16
	RulesESS17  = delta.ESS17
	RulesESS18  = delta.ESS18
	RulesESS19  = delta.ESS19
	RulesESS20  = delta.ESS20
	RulesESS21  = delta.ESS21
	RulesESS22  = delta.ESS22
	RulesESS23  = delta.ESS23
	RulesESS24  = delta.ESS24
	RulesESS25  = delta.ESS25
	RulesStrict = delta.Strict
)

// AllRules lists the rule sets: ESS's from oldest to newest, then RulesStrict.
func AllRules() []Rules { return delta.AllRules() }

// The verdicts, from best to worst.
const (
	Compatible = delta.Compatible
	Unknown    = delta.Unknown
	Breaking   = delta.Breaking
)

// The dimensions.
const (
	Callers = delta.Callers
	Readers = delta.Readers
	History = delta.History
)

// ErrDifferentSystems is the error for a pair whose revisions have different system names.
var ErrDifferentSystems = diff.ErrDifferentSystems

// Diff is the comparison of a pair under one rule set.
type Diff struct {
	Pair  *Pair
	Delta *Delta
	// Gate is nil until Check is called.
	Gate *GateResult

	comparison *comparison.Comparison
}

// Diff compares the compiled revisions.
func (p *Pair) Diff(rules Rules) (*Diff, error) {
	if rules == RulesStrict && p.policy.Err != nil {
		return nil, p.policy.Err
	}
	c := comparison.New(p.buildInput())
	changes, err := c.Diff(rules)
	if err != nil {
		return nil, err
	}
	return &Diff{Pair: p, Delta: newDelta(changes), comparison: c}, nil
}

// ListPolicyWarnings returns a message, starting with file:line:column, for each pattern of the policy that
// matches nothing in either revision, and one if the after revision has another policy. Only RulesStrict has a policy.
func (d *Diff) ListPolicyWarnings() []string {
	if d.Delta.Rules != RulesStrict {
		return nil
	}
	warnings := sliceutil.MapPointers(d.comparison.ListUnmatchedPatterns(), func(u *project.Unmatched) string { return OneLine(u.String()) })
	if d.Pair.policy.Warning != "" {
		warnings = append(warnings, OneLine(d.Pair.policy.Warning))
	}
	return warnings
}

// Delta is every change between two revisions.
type Delta struct {
	Rules         Rules
	Before, After DeltaSide
	Changes       []Change

	delta *delta.Delta
}

// DeltaSide identifies one of the two revisions of a Delta.
type DeltaSide struct {
	System  string
	Version uint64
	Digest  string
}

// DeltaCounts counts the changes of a Delta by relation and by verdict.
type DeltaCounts struct {
	Widening, Narrowing, Other    int
	Breaking, Unknown, Compatible int
}

func newDelta(d *delta.Delta) *Delta {
	return &Delta{Rules: d.Rules, Before: DeltaSide(d.Before), After: DeltaSide(d.After), Changes: sliceutil.MapPointers(d.Changes, newChange), delta: d}
}

// Count counts the changes.
func (d *Delta) Count() DeltaCounts { return DeltaCounts(d.delta.Count()) }

// Change is one difference between two revisions.
type Change struct {
	Kind ChangeKind
	// Subject is the name of the changed declaration, and Member that of its changed part, if any.
	Subject, Member string
	Compatibility   Compatibility
	// OwesWhole is set if the change owes every scenario and artifact.
	OwesWhole bool

	change *delta.Change
}

// ChangeKind is a kind of change, such as a type's variant-removed.
type ChangeKind struct {
	Category ConstructKind
	Name     string
}

// Compatibility is a change's verdict in each dimension.
type Compatibility struct{ Callers, Readers, History Answer }

func newChange(c *delta.Change) Change {
	return Change{ChangeKind{c.Kind.Category, c.Kind.Name}, c.Subject, c.Member, Compatibility(c.Compatibility.Verdicts), c.OwesWhole, c}
}

// ID returns the id that reports and waiver files use for the change.
func (c Change) ID() string { return c.change.ID() }

// Description returns the change as a sentence.
func (c Change) Description() string { return c.change.Description() }

// Relation returns whether the change widens or narrows.
func (c Change) Relation() Relation { return c.change.Relation() }

// For returns the verdict in one dimension.
func (c Compatibility) For(dimension Dimension) Answer { return delta.Verdicts(c).For(dimension) }

// Overall returns the worst verdict.
func (c Compatibility) Overall() Answer { return delta.Verdicts(c).Overall() }

// Text returns the verdicts as a phrase, such as "breaking for callers".
func (c Compatibility) Text() string { return delta.Verdicts(c).Text() }

// DeltaDocument is a Delta at one version of ESS's `ess-diff` format.
type DeltaDocument struct {
	Delta   *Delta
	Version int
}

// ReadDelta parses and validates an `ess-diff` document of any version. The name is for errors.
func ReadDelta(name string, data []byte) (DeltaDocument, error) {
	document, err := delta.Read(name, data)
	if err != nil {
		return DeltaDocument{}, err
	}
	return DeltaDocument{newDelta(document.Delta), document.Version}, nil
}

// Format returns the name of the format, such as "ess-diff/1".
func (d DeltaDocument) Format() string { return delta.Document{Version: d.Version}.Format() }

// Write writes the document as JSON, at its version.
func (d DeltaDocument) Write(w io.Writer) error {
	return delta.Document{Delta: d.Delta.delta, Version: d.Version}.Write(w)
}
