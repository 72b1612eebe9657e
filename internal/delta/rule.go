package delta

import (
	"fmt"
	"slices"
)

// Rule identifies the reason for a change's verdicts. docs/compatibility.md explains how a rule is
// selected, and docs/reference/rules.md gives each rule with an example.
type Rule uint8

// The rules. The first five serve ESS's rule sets; `strict` adds the rest.
const (
	RuleESSTable Rule = iota
	RuleESSTypeUse
	RuleESSInputShape
	RuleESSNarrows
	RuleDocumentation
	RuleUndecided
	RuleAddition
	RuleUnused
	RuleOrder
	RuleVersion
	RuleDeployment
	RuleSameMeaning
	RuleFollows
	RuleOptionalAdded
	RuleRequiredAdded
	RuleFieldRemoved
	RuleValuesWidened
	RuleValuesNarrowed
	RuleValuesReplaced
	RuleValuesGained
	RuleValuesLost
	RuleWireRenamed
	RuleWireShared
	RuleInvariantStricter
	RuleRequestRefused
	RuleMoveWithdrawn
	RuleUnreached
	RuleGuardUndecidable
	RuleCallWithdrawn
	RuleOutputWithdrawn
	RuleResultDropped
	RuleEventRemoved
	RuleEntityRemoved
	RuleTypeRemoved
	RuleSurfaceRemoved
	RuleViewClosed
	RuleViewUnguarded
	RuleConsistencyWeakened
	RuleConsistencyStrengthened
	RuleSameWire
	RuleOpenStructExtended
)

// RuleRow is the definition of a rule.
type RuleRow struct {
	Name   string
	Reason string
	// Verdicts is nil if the rule keeps ESS's verdicts for the change.
	Verdicts *Verdicts
	// ByUse restricts Verdicts to the uses of the changed member; see Verdicts.RestrictToUses.
	ByUse bool
	// CompatibleReason replaces Reason if that restriction leaves every verdict compatible.
	CompatibleReason string
}

var ruleTable = [...]RuleRow{
	RuleESSTable: {
		Name:   "ess-table",
		Reason: "ESS assigns the same verdicts to every change of this kind.",
	},
	RuleESSTypeUse: {
		Name:   "ess-type-use",
		Reason: "ESS classifies a type change by its relation and by where it is used.",
	},
	RuleESSInputShape: {
		Name:   "ess-input-shape",
		Reason: "An input now has another JSON container type.",
	},
	RuleESSNarrows: {
		Name:   "ess-narrows",
		Reason: "The command no longer accepts a request that it accepted.",
	},
	RuleDocumentation: {
		Name: "documentation", Verdicts: &allCompatible,
		Reason: "Only a display name, summary, example or reference changed.",
	},
	RuleUndecided: {
		Name:   "undecided",
		Reason: "The model does not determine the effect of this change.",
	},
	RuleAddition: {
		Name: "addition", Verdicts: &allCompatible,
		Reason: "Nothing written against the old revision depends on what was added.",
	},
	RuleUnused: {
		Name: "unused-removed", Verdicts: &allCompatible,
		Reason: "Whatever used this has changed too, and is classified by its own change.",
	},
	RuleOrder: {
		Name: "order", Verdicts: &allCompatible,
		Reason: "These members are identified by name, so their order has no effect.",
	},
	RuleVersion: {
		Name: "version", Verdicts: &allCompatible,
		Reason: "A version number changes no message and no stored value.",
	},
	RuleDeployment: {
		Name: "deployment", Verdicts: &allCompatible,
		Reason: "The number of replicas changes no message and no stored value.",
	},
	RuleSameMeaning: {
		Name: "same-meaning", Verdicts: &allCompatible,
		Reason: "The old and the new expression hold for the same values.",
	},
	RuleFollows: {
		Name: "follows", Verdicts: &allCompatible,
		Reason: "This only follows a change to another member, which is classified separately.",
	},
	RuleOptionalAdded: {
		Name: "optional-added", Verdicts: &allCompatible,
		Reason: "Old messages may leave the new member out, and old readers ignore it.",
	},
	RuleSameWire: {
		Name: "same-wire", Verdicts: &allCompatible,
		Reason: "Old requests and stored values decode as before, and old readers can decode the new ones.",
	},
	RuleOpenStructExtended: {
		Name: "open-struct-extended", Verdicts: &Verdicts{Callers: Unknown, History: Unknown}, ByUse: true,
		Reason:           "Undeclared fields were ignored, so an old request or stored value may have this key with any value.",
		CompatibleReason: "Readers ignore a member that they do not know, and no old request or stored value is of this shape.",
	},
	RuleRequiredAdded: {
		Name: "required-added", Verdicts: &Verdicts{Callers: Breaking, History: Breaking}, ByUse: true,
		Reason:           "Old requests and stored values lack a member that is now required.",
		CompatibleReason: "Readers ignore a member that they do not know, and no old request or stored value is of this shape.",
	},
	RuleFieldRemoved: {
		Name: "field-removed", Verdicts: &allBreaking, ByUse: true,
		Reason: "Requests, results and stored values no longer have this member.",
	},
	RuleValuesWidened: {
		Name: "values-widened", Verdicts: &Verdicts{Readers: Breaking}, ByUse: true,
		Reason:           "Every old value is still allowed, but old readers can meet a new one.",
		CompatibleReason: "Every old value is still allowed, and no reader gets this type.",
	},
	RuleValuesNarrowed: {
		Name: "values-narrowed", Verdicts: &Verdicts{Callers: Breaking, History: Breaking}, ByUse: true,
		Reason:           "A value that could be sent or stored is no longer allowed.",
		CompatibleReason: "Readers get only values that they know, and none is sent or stored.",
	},
	RuleValuesReplaced: {
		Name: "values-replaced", Verdicts: &allBreaking, ByUse: true,
		Reason: "Each revision allows a value that the other refuses.",
	},
	RuleValuesGained: {
		Name: "values-gained", Verdicts: &Verdicts{Callers: Unknown, Readers: Breaking, History: Unknown}, ByUse: true,
		Reason: "Old readers can meet a new value, and an old value may no longer be allowed.",
	},
	RuleValuesLost: {
		Name: "values-lost", Verdicts: &Verdicts{Callers: Breaking, Readers: Unknown, History: Breaking}, ByUse: true,
		Reason: "An old value is no longer allowed, and old readers may meet a new one.",
	},
	RuleWireRenamed: {
		Name: "wire-renamed", Verdicts: &allBreaking, ByUse: true,
		Reason: "Code and stored data that use the old wire name no longer match.",
	},
	RuleWireShared: {
		Name: "wire-shared", Verdicts: &allUnknown, ByUse: true,
		Reason: "A name on the wire that meant one thing may now mean either of two.",
	},
	RuleInvariantStricter: {
		Name: "invariant-stricter", Verdicts: &Verdicts{Callers: Unknown, Readers: Unknown, History: Breaking},
		Reason: "A row that the old revision could store breaks the new invariants.",
	},
	RuleRequestRefused: {
		Name: "request-refused", Verdicts: &Verdicts{Callers: Breaking, Readers: Unknown},
		Reason: "A request that the old revision accepted is now refused.",
	},
	RuleMoveWithdrawn: {
		Name: "move-withdrawn", Verdicts: &Verdicts{Callers: Breaking, Readers: Unknown, History: Unknown},
		Reason: "A row can no longer take a transition from a state that allowed it.",
	},
	RuleUnreached: {
		Name: "unreached", Verdicts: &allCompatible,
		Reason: "No request written against the old revision takes this outcome.",
	},
	RuleGuardUndecidable: {
		Name: "guard-undecidable", Verdicts: &Verdicts{Callers: Unknown, Readers: Unknown},
		Reason: "A guard is neither true nor false for an old request, which then takes no outcome.",
	},
	RuleCallWithdrawn: {
		Name: "call-withdrawn", Verdicts: &Verdicts{Callers: Breaking},
		Reason: "A caller can no longer invoke a command that it could.",
	},
	RuleOutputWithdrawn: {
		Name: "output-withdrawn", Verdicts: &Verdicts{Readers: Breaking},
		Reason: "A reader no longer gets a view or an event that it got.",
	},
	RuleResultDropped: {
		Name: "result-dropped", Verdicts: &Verdicts{Callers: Unknown, Readers: Breaking},
		Reason: "An outcome no longer emits an event or returns a response that it did.",
	},
	RuleEventRemoved: {
		Name: "event-removed", Verdicts: &Verdicts{Readers: Breaking, History: Breaking},
		Reason: "Readers no longer get the event, and stored ones have no declaration.",
	},
	RuleEntityRemoved: {
		Name: "entity-removed", Verdicts: &Verdicts{History: Breaking},
		Reason: "Stored rows have no declaration.",
	},
	RuleTypeRemoved: {
		Name: "type-removed", Verdicts: &allBreaking, ByUse: true,
		Reason: "Values that are used outside the model have no declaration.",
	},
	RuleSurfaceRemoved: {
		Name: "surface-removed", Verdicts: &Verdicts{Callers: Breaking, Readers: Breaking},
		Reason: "An interface that callers and readers used is removed.",
	},
	RuleViewClosed: {
		Name: "view-closed", Verdicts: &Verdicts{Callers: Breaking, Readers: Breaking},
		Reason: "An actor that could read a view no longer can.",
	},
	RuleViewUnguarded: {
		Name: "view-unguarded", Verdicts: &Verdicts{Callers: Unknown, Readers: Unknown},
		Reason: "The view lost its last grant, which opens it to all instead of closing it.",
	},
	RuleConsistencyWeakened: {
		Name: "consistency-weakened", Verdicts: &Verdicts{Callers: Breaking, Readers: Breaking},
		Reason: "A read may no longer show the caller's own write.",
	},
	RuleConsistencyStrengthened: {
		Name: "consistency-strengthened", Verdicts: &allCompatible,
		Reason: "Read-your-writes consistency implies eventual consistency.",
	},
}

// RuleTable lists every rule; a Rule is an index into it.
func RuleTable() []RuleRow { return ruleTable[:] }

// Row returns the rule's definition.
func (r Rule) Row() *RuleRow { return &ruleTable[r] }

func (r Rule) String() string { return r.Row().Name }

// MarshalText implements encoding.TextMarshaler.
func (r Rule) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (r *Rule) UnmarshalText(text []byte) error {
	index := slices.IndexFunc(ruleTable[:], func(row RuleRow) bool { return row.Name == string(text) })
	if index < 0 {
		return fmt.Errorf("unknown rule %q", text)
	}
	*r = Rule(index)
	return nil
}
