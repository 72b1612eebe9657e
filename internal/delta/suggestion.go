package delta

import (
	"bytes"

	"ripple/internal/ess/model"
)

// SuggestCompatibleForm returns another way to make the change that the strict rules find compatible, as an
// imperative clause. It returns "" if the change is compatible, or if Ripple knows no such form.
func (c *Change) SuggestCompatibleForm() string {
	if c.Compatibility.Overall() == Compatible {
		return ""
	}
	kind, rule := c.Kind.Name, c.Compatibility.Rule
	isMemberRename := c.Rename != "" && (rule == RuleRequiredAdded || rule == RuleFieldRemoved || kind == "variant-removed")
	if isMemberRename && c.Kind.Category != model.KindComponent {
		return "if this is a rename, set `wire` to the old wire name"
	}
	switch rule {
	case RuleRequiredAdded:
		if bytes.Contains(c.Content.After, []byte(`"presence":"null_when_absent"`)) {
			return "make it Optional, without `presence: null_when_absent`"
		}
		return "make it Optional"
	case RuleFieldRemoved:
		if kind == "input-removed" {
			return "keep the input, and make it Optional"
		}
	case RuleValuesWidened, RuleValuesNarrowed, RuleValuesReplaced, RuleValuesGained, RuleValuesLost:
		if kind == "field-type-changed" || kind == "input-type-changed" {
			return "keep its type, and add an Optional field of the new type beside it"
		}
	case RuleWireRenamed:
		if kind != "union-tag-changed" {
			return "keep the wire name, and change only `display`"
		}
	case RuleWireShared:
		if c.Kind.Category != model.KindType { // a new variant can break readers under any name
			return "give it a wire name that no other declaration has"
		}
	case RuleRequestRefused:
		if kind == "outcome-added" {
			return "add an Optional input, and refuse only the requests in which it is `defined`"
		}
	case RuleGuardUndecidable:
		return "test presence first, as in `all: [defined(x), x == 1]`"
	case RuleCallWithdrawn, RuleOutputWithdrawn, RuleEventRemoved:
		if kind == "removed" && c.Rename != "" {
			return "keep the old declaration beside the new one"
		}
	default:
	}
	return ""
}
