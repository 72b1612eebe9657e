package cli

import (
	"github.com/spf13/cobra"

	"ripple/internal/config"
	"ripple/query"
)

func newDiffCommand() *cobra.Command {
	var c diffFlags
	output := query.DiffOutput{Format: query.FormatText}
	cmd := &cobra.Command{
		Use:   "diff --from A --to B",
		Short: "List what changed between two revisions, with ESS's verdicts and gate",
		Long: `List what changed between two revisions. The flags, the reports and the exit statuses are
ESS's: with --fail-on, an unacknowledged change that reaches the threshold exits 4.

` + revisionHelp + `
With --system, --from and --to name stored revisions, by commit, branch, tag, label or digest.`,
		Example: `  ripple diff --from v1.0.0:spec --to spec
  ripple diff --to spec --base origin/main --compatibility --format json
  ripple diff --to spec --since-release --fail-on breaking --dimension readers`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, flag := range []string{"dimension", "acknowledgements", "approvals"} {
				if cmd.Flags().Changed(flag) && c.policy.FailOn == "" {
					return usageErrorf("--%s requires --fail-on", flag)
				}
			}
			if cmd.Flags().Changed("delta-version") && (output.Format != query.FormatJSON || c.rules == query.RulesStrict || output.DeltaVersion < 1) {
				return usageErrorf("--delta-version requires a version of at least 1 (got %d), --format json and one of ESS's rule sets", output.DeltaVersion)
			}
			if c.system != "" && c.policy.Approvals != "" {
				return usageErrorf("--approvals cannot be used with --system: detecting spent approvals requires git")
			}
			return c.runDiff(cmd, args, output)
		},
	}
	c.addFlags(cmd)
	addChoiceFlag(cmd, &output.Format, "format", "what to print", query.DiffFormats()...)
	cmd.Flags().BoolVar(&output.Compatibility, "compatibility", false, "print each change's compatibility verdicts")
	cmd.Flags().IntVar(&output.DeltaVersion, "delta-version", 0, "write ess-diff/`N`, or fail if it cannot express a change")
	cmd.Flags().StringVar(&c.system, "system", "", "compare stored revisions of this `system`")
	config.AddStoreFlags(cmd.Flags())
	return cmd
}
