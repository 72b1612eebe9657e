package compile

import (
	"slices"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/syntax"
)

// compileOnFailure compiles the binding's `on_failure`. command is nil if it did not resolve.
func (b *bindingBuilder) compileOnFailure(on *syntax.OnFailure, command *unit) {
	var outcomes []syntax.Outcome
	if command != nil {
		outcomes = slices.DeleteFunc(slices.Clone(b.listOutcomes(command)), func(o syntax.Outcome) bool { return o.Error.Text == "" })
	}
	// resolveRefusals maps names of outcomes or errors to outcome names, in the command's order.
	resolveRefusals := func(names []syntax.Token) (selected []string) {
		for _, name := range names {
			if command != nil && !slices.ContainsFunc(outcomes, func(o syntax.Outcome) bool { return o.Name.Text == name.Text || o.Error.Text == name.Text }) {
				b.reportUnknownMember(diag.UndeclaredReference, quoteName(b.Command), "refusal", name, mapLazily(outcomes, func(o *syntax.Outcome) string { return o.Name.Text }))
			}
		}
		for i := range outcomes {
			if o := &outcomes[i]; slices.ContainsFunc(names, func(name syntax.Token) bool { return name.Text == o.Name.Text || name.Text == o.Error.Text }) {
				selected = append(selected, o.Name.Text)
			}
		}
		return selected
	}
	policies := b.compilePolicies(on, resolveRefusals)
	switch {
	case on.Policy == "escalate":
		b.reportMissing(on.Pos, "write `escalate: {emits: <event>}`", "`escalate` does not specify which event it emits")
	case on.Policy != "":
		b.Failure = on.Policy
	case len(policies) == 0 && b.unit.Unknown != nil:
		b.Failure = "unread"
	case len(policies) == 1 && policies[0].Outcomes == nil && policies[0].Except == nil:
		b.Failure = policies[0].action.Policy
	default:
		b.assignRefusalPolicies(on.Pos, policies, sliceutil.MapPointers(outcomes, func(o *syntax.Outcome) string { return o.Name.Text }), resolveRefusals)
	}
}

type failurePolicy struct {
	syntax.Refusals
	action model.Action
}

// compilePolicies returns the policies that the mapping form of `on_failure` declares.
func (b *bindingBuilder) compilePolicies(on *syntax.OnFailure, resolveRefusals func([]syntax.Token) []string) (policies []failurePolicy) {
	if on.Drop != nil {
		policies = append(policies, failurePolicy{*on.Drop, model.Action{Policy: "drop"}})
	}
	if retry := on.Retry; retry != nil {
		if retry.Attempts != nil && *retry.Attempts >= 2 {
			b.Retry = &model.Retry{Attempts: *retry.Attempts, Final: resolveRefusals(retry.Final)}
		} else if retry.Attempts != nil || retry.Final != nil {
			b.reportMissing(on.Pos, "write `attempts: 2` or more", "a bounded retry requires at least two attempts")
		}
		policies = append(policies, failurePolicy{retry.Refusals, model.Action{Policy: "retry", Bound: b.Retry}})
	}
	if escalate := on.Escalate; escalate != nil {
		if b.Escalation = escalate.Emits.Text; b.Escalation != "" {
			b.requireDeclaration(model.KindEvent, escalate.Emits)
		} else {
			b.reportMissing(on.Pos, "add `emits: <event>`", "`escalate` does not specify which event it emits")
		}
		policies = append(policies, failurePolicy{escalate.Refusals, model.Action{Policy: "escalate", Emits: b.Escalation}})
	}
	return policies
}

// assignRefusalPolicies assigns a policy to each refusal in outcomes. The policy with `except` is the fallback.
func (b *bindingBuilder) assignRefusalPolicies(pos diag.Pos, policies []failurePolicy, outcomes []string, resolveRefusals func([]syntax.Token) []string) {
	b.OnRefusal = new(model.RefusalPolicy)
	chosen, fallbacks := map[string]model.Action{}, 0
	for _, p := range policies {
		if resolveRefusals(p.Except); p.Except != nil {
			fallbacks++
			b.OnRefusal.Fallback, b.Failure = p.action, p.action.Policy
		}
		for _, outcome := range resolveRefusals(p.Outcomes) {
			if _, isAssigned := chosen[outcome]; isAssigned {
				b.reportConflict(pos, "list it under one policy", "the refusal `%s` has two policies", outcome)
			}
			chosen[outcome] = p.action
		}
	}
	if fallbacks != 1 {
		b.reportConflict(pos, "add an `except` list to one of `drop`, `retry` and `escalate`", "exactly one policy must be the fallback for unlisted failures")
	}
	for _, outcome := range outcomes {
		action, named := chosen[outcome]
		if !named {
			action = b.OnRefusal.Fallback
		}
		action.Outcome = outcome
		b.OnRefusal.Refusals = append(b.OnRefusal.Refusals, action)
	}
}
