package diff_test

import (
	"testing"

	"ripple/internal/delta"
)

// mirrorRules maps the rule of a change to the rule of the reverse change.
var mirrorRules = map[delta.Rule]delta.Rule{
	delta.RuleESSTable:                delta.RuleESSTable,
	delta.RuleESSTypeUse:              delta.RuleESSTypeUse,
	delta.RuleESSInputShape:           delta.RuleESSInputShape,
	delta.RuleDocumentation:           delta.RuleDocumentation,
	delta.RuleUnused:                  delta.RuleAddition,
	delta.RuleOrder:                   delta.RuleOrder,
	delta.RuleVersion:                 delta.RuleVersion,
	delta.RuleDeployment:              delta.RuleDeployment,
	delta.RuleSameMeaning:             delta.RuleSameMeaning,
	delta.RuleFollows:                 delta.RuleFollows,
	delta.RuleOptionalAdded:           delta.RuleFieldRemoved,
	delta.RuleRequiredAdded:           delta.RuleFieldRemoved,
	delta.RuleValuesWidened:           delta.RuleValuesNarrowed,
	delta.RuleValuesNarrowed:          delta.RuleValuesWidened,
	delta.RuleValuesReplaced:          delta.RuleValuesReplaced,
	delta.RuleValuesGained:            delta.RuleValuesLost,
	delta.RuleValuesLost:              delta.RuleValuesGained,
	delta.RuleWireRenamed:             delta.RuleWireRenamed,
	delta.RuleCallWithdrawn:           delta.RuleAddition,
	delta.RuleOutputWithdrawn:         delta.RuleAddition,
	delta.RuleEventRemoved:            delta.RuleAddition,
	delta.RuleEntityRemoved:           delta.RuleAddition,
	delta.RuleTypeRemoved:             delta.RuleAddition,
	delta.RuleSurfaceRemoved:          delta.RuleAddition,
	delta.RuleViewUnguarded:           delta.RuleViewClosed,
	delta.RuleConsistencyWeakened:     delta.RuleConsistencyStrengthened,
	delta.RuleConsistencyStrengthened: delta.RuleConsistencyWeakened,
}

// noMirrorReasons explains, for each other rule, why the reverse change has no single rule.
var noMirrorReasons = map[delta.Rule]string{
	delta.RuleESSNarrows:         "Accepting more requests is not evidence that ESS records.",
	delta.RuleUndecided:          "The reverse change may be decidable, as when a removed guard is restored.",
	delta.RuleSameWire:           "A moved struct may also gain an optional field, whose removal breaks.",
	delta.RuleOpenStructExtended: "The removal is classified like any other.",
	delta.RuleAddition:           "Each kind of removal has a rule of its own.",
	delta.RuleFieldRemoved:       "An addition is classified by whether it is optional.",
	delta.RuleWireShared:         "The removal is classified like any other.",
	delta.RuleInvariantStricter:  "A looser invariant may or may not reach a reader.",
	delta.RuleRequestRefused:     "A caller may or may not depend on being refused.",
	delta.RuleMoveWithdrawn:      "A caller may or may not depend on being refused.",
	delta.RuleUnreached:          "Once its input is removed too, the callers that took the outcome are broken.",
	delta.RuleGuardUndecidable:   "A request that took no outcome has no result to keep.",
	delta.RuleResultDropped:      "Readers of an existing event may or may not expect it in a new case.",
	delta.RuleViewClosed:         "The opposite is an addition, unless it takes a view's last grant.",
}

// A rule with ByUse must break readers exactly where its mirror breaks callers and history.
func TestRuleTable_MirrorsAreSymmetric(t *testing.T) {
	for i, row := range delta.RuleTable() {
		rule := delta.Rule(i)
		mirror, hasMirror := mirrorRules[rule]
		if hasMirror == (noMirrorReasons[rule] != "") {
			t.Errorf("%s must be in exactly one of mirrorRules and noMirrorReasons", rule)
		}
		reverse, hasReverse := mirrorRules[mirror]
		if !hasMirror || !hasReverse {
			continue
		}
		if reverse != rule {
			t.Errorf("%s is mirrored by %s, but that by %s", rule, mirror, reverse)
		}
		if verdicts := mirror.Row().Verdicts; row.ByUse && (row.Verdicts.Readers != verdicts.Callers || row.Verdicts.Readers != verdicts.History) {
			t.Errorf("%s is %s, and its mirror %s", rule, row.Verdicts.Initials(), verdicts.Initials())
		}
	}
}
