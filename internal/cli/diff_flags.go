package cli

import (
	"github.com/spf13/cobra"

	"ripple/query"
)

// diffFlags are the flags that diff, check and ack share: two revisions, the rules and the gate policy.
type diffFlags struct {
	revisions revisionFlags
	rules     query.Rules
	policy    query.GatePolicy
	// system, if set, selects stored revisions instead of files.
	system string
}

func (c *diffFlags) addFlags(cmd *cobra.Command) {
	c.revisions.addFlags(cmd)
	addRulesFlag(cmd, &c.rules)
	addChoiceFlag(cmd, &c.policy.FailOn, "fail-on", "the verdict at which a change fails", query.FailOnBreaking, query.FailOnBreakingOrUnknown)
	addRepeatedChoiceFlag(cmd, &c.policy.Dimensions, "dimension", "gate only this dimension (repeatable)", query.Callers, query.Readers, query.History)
	cmd.Flags().StringVar(&c.policy.Acknowledgements, "acknowledgements", "", "ESS's acknowledgements `file`, for exactly these two revisions")
	cmd.Flags().StringVar(&c.policy.Approvals, "approvals", "", "Ripple's approvals `file`, with a reason for each change")
}

// computeDiff compares the revisions, and prints the policy's warnings.
func (c *diffFlags) computeDiff(cmd *cobra.Command) (*query.Diff, error) {
	load := c.revisions.loadPair
	if c.system != "" {
		load = func(cmd *cobra.Command) (*query.Pair, error) { return c.revisions.loadStoredPair(cmd, c.system) }
	}
	pair, err := load(cmd)
	if err != nil {
		return nil, err
	}
	rules, err := c.resolveRules(cmd, pair)
	if err != nil {
		return nil, err
	}
	diff, err := pair.Diff(rules)
	if err == nil {
		printNotes(cmd, diff.ListPolicyWarnings())
	}
	return diff, err
}

// resolveRules returns c.rules if --rules is set or the command defaults to strict, else the default of pair, if there is one.
func (c *diffFlags) resolveRules(cmd *cobra.Command, pair *query.Pair) (query.Rules, error) {
	rules := c.rules
	if pair != nil && !cmd.Flags().Changed("rules") && rules != query.RulesStrict {
		rules = pair.DefaultRules()
	}
	if c.revisions.Policy != "" && rules != query.RulesStrict {
		return rules, usageErrorf("--policy requires --rules strict, got %s", rules)
	}
	return rules, nil
}

// computeRun makes every comparison of the gate. It prints the commits first, so that they precede any compile error.
func (c *diffFlags) computeRun(cmd *cobra.Command) (*query.Run, error) {
	if err := c.revisions.validate(cmd); err != nil {
		return nil, err
	}
	if c.revisions.To == "" && c.policy.Acknowledgements != "" {
		return nil, usageErrorf("--acknowledgements requires PATH: its file is for one specification")
	}
	delayGarbageCollection()
	run, err := query.ReadRun(cmd.Context(), c.revisions.PairRequest)
	if err != nil {
		return nil, err
	}
	if run.Pair == nil {
		printStderr(cmd, "before: %s", run.Base)
	} else {
		printCommit(cmd, "before", run.Pair.Before)
		printCommit(cmd, "after", run.Pair.After)
	}
	rules, err := c.resolveRules(cmd, run.Pair)
	if err != nil {
		return nil, err
	}
	err = run.Compare(rules)
	for _, note := range run.Notes {
		printStderr(cmd, "note: %s", note)
	}
	return run, err
}

// computeReport compares the revisions, and runs the gate if --fail-on is set.
func (c *diffFlags) computeReport(cmd *cobra.Command) (*query.CheckReport, error) {
	if c.policy.FailOn != "" && c.system == "" {
		run, err := c.computeRun(cmd)
		if err != nil {
			return nil, err
		}
		return run.Check(cmd.Context(), c.policy)
	}
	diff, err := c.computeDiff(cmd)
	if err == nil && c.policy.FailOn != "" {
		_, err = diff.Check(cmd.Context(), c.policy)
	}
	return &query.CheckReport{Sections: []query.CheckSection{{Diff: diff}}}, err
}

// runDiff prints the report on stdout and the gate's result on stderr.
func (c *diffFlags) runDiff(cmd *cobra.Command, args []string, output query.DiffOutput) error {
	if err := assignPathArgument(args, &c.revisions.To, "--to"); err != nil {
		return err
	}
	c.revisions.PrefetchScenarios = output.Format == query.FormatMarkdown
	report, err := c.computeReport(cmd)
	if err != nil {
		return err
	}
	output.Colour = supportsColor(cmd.OutOrStdout())
	if err := report.Write(cmd.Context(), cmd.OutOrStdout(), output); err != nil || c.policy.FailOn == "" {
		return err
	}
	if err := report.WriteGate(cmd.Context(), cmd.ErrOrStderr(), supportsColor(cmd.ErrOrStderr())); err != nil {
		return err
	}
	switch report.GetResult() {
	case query.CheckPassed:
		return nil
	case query.CheckFailed:
		return exitStatus(exitGate)
	default:
		return exitStatus(exitFailure)
	}
}

// newStrictDiffFlags returns defaults under which only a provably compatible change passes the gate.
func newStrictDiffFlags() *diffFlags {
	return &diffFlags{
		revisions: revisionFlags{allowsAllSystems: true},
		rules:     query.RulesStrict, policy: query.GatePolicy{FailOn: query.FailOnBreakingOrUnknown},
	}
}
