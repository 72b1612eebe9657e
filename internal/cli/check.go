package cli

import (
	"github.com/spf13/cobra"

	"ripple/query"
)

func newCheckCommand() *cobra.Command {
	c := newStrictDiffFlags()
	output := query.DiffOutput{Format: query.FormatText}
	cmd := &cobra.Command{
		Use:   "check [PATH] --base BRANCH",
		Short: "Fail if a specification has a breaking or unknown change: the gate for CI",
		Long: `Compare PATH with an earlier commit of the same path, and exit 4 if a change is breaking or unknown
under the strict rules. To waive such a change, approve it with ` + "`ripple ack`" + `.

Without PATH, check every system that ripple.yaml lists, or else every specification in the repository.
A new one passes, and a deleted one is breaking.

` + revisionHelp,
		Example: `  ripple check spec --base origin/main
  ripple check --base origin/main
  ripple check spec --since-release --format markdown
  ripple check spec --base origin/main --approvals ripple-approvals.json --format github`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return c.runDiff(cmd, args, output) },
	}
	c.addFlags(cmd)
	addChoiceFlag(cmd, &output.Format, "format", "what to print", query.DiffFormats()...)
	return cmd
}
