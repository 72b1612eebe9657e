package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"ripple/query"
)

type ackCommand struct {
	*diffFlags
	ids    []string
	reason string
	prune  bool
}

func newAckCommand() *cobra.Command {
	ack := ackCommand{diffFlags: newStrictDiffFlags()}
	cmd := &cobra.Command{
		Use:   "ack [PATH] --base BRANCH",
		Short: "Approve or acknowledge the changes that fail the gate",
		Long: `Waive the changes that --id names, or else all that fail. Pass the flags of
the gate that failed: the defaults are those of ` + "`ripple check`" + `.

--approvals updates Ripple's file. Each approval has a reason and lasts until its change is edited
again. Approvals that waive no change are pruned.

--acknowledgements writes ESS's file, which any edit of either revision invalidates. With neither flag,
that file is printed.

` + revisionHelp,
		Example: `  ripple ack spec --base origin/main --approvals ripple-approvals.json --reason "No client sends it"
  ripple ack --base origin/main --approvals ripple-approvals.json --prune
  ripple ack spec --since-release --rules ess-diff/14 --fail-on breaking --acknowledgements acknowledged.json`,
		Args: cobra.MaximumNArgs(1),
		RunE: ack.run,
	}
	ack.addFlags(cmd)
	cmd.Flags().StringArrayVar(&ack.ids, "id", nil, "waive only the change with this `id` (repeatable)")
	cmd.Flags().StringVar(&ack.reason, "reason", "", "the `text` that justifies the approval")
	cmd.Flags().BoolVar(&ack.prune, "prune", false, "only remove the approvals that waive no change")
	cmd.MarkFlagsMutuallyExclusive("approvals", "acknowledgements")
	cmd.MarkFlagsMutuallyExclusive("prune", "id")
	cmd.MarkFlagsMutuallyExclusive("prune", "reason")
	return cmd
}

func (a *ackCommand) run(cmd *cobra.Command, args []string) error {
	if a.policy.Approvals == "" && (a.prune || a.reason != "") {
		return usageErrorf("--reason and --prune require --approvals: ESS's acknowledgements file has no reason field")
	}
	if err := assignPathArgument(args, &a.revisions.To, "--to"); err != nil {
		return err
	}
	if a.revisions.To == "" && a.policy.Approvals == "" {
		return usageErrorf("PATH or --approvals is required: ESS's acknowledgements file is for one specification")
	}
	run, err := a.computeRun(cmd)
	if err != nil {
		return err
	}
	var waivers *query.Consent
	verb, flag := "approved", "approvals"
	switch {
	case a.prune:
		waivers, err = run.PruneApprovals(cmd.Context(), a.policy)
	case a.policy.Approvals != "":
		waivers, err = run.Approve(cmd.Context(), a.policy, a.reason, a.ids...)
	default:
		verb, flag = "acknowledged", "acknowledgements"
		waivers, err = run.Acknowledge(a.policy, a.ids...)
	}
	if errors.Is(err, query.ErrReasonMissing) {
		return usageErrorf("%w: set --reason, or --prune to approve nothing", err)
	}
	if err != nil {
		return err
	}
	file := cmp.Or(a.policy.Approvals, a.policy.Acknowledgements)
	if file == "" {
		_, err = cmd.OutOrStdout().Write(waivers.Data)
		return err
	}
	if err := writeFile(file, waivers.Data); err != nil {
		return err
	}
	if waivers.Replaced {
		printStderr(cmd, "replaced: the acknowledgements of another pair of revisions")
	}
	for _, inactive := range waivers.Pruned {
		printStderr(cmd, "pruned: the approval of %s %s", inactive.Approval.ID, inactive.Cause.Description())
	}
	for _, id := range waivers.Added {
		printStderr(cmd, "%s: %s", verb, id)
	}
	printStderr(cmd, "wrote %s: %d change(s) %s", file, len(waivers.Added), verb)
	if len(waivers.Added) > 0 {
		printStderr(cmd, "note: the gate reads that file only with --%s %s", flag, file)
	}
	return nil
}
