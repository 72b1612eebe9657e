package cli

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"ripple/internal/config"
	"ripple/query"
)

type changelogCommand struct {
	diffFlags
	format  query.Format
	version string
}

func newChangelogCommand() *cobra.Command {
	c := changelogCommand{diffFlags: *newStrictDiffFlags(), format: query.FormatMarkdown}
	cmd := &cobra.Command{
		Use:   "changelog PATH",
		Short: "Write release notes, and advise the next semantic version",
		Long: `Write the release notes of PATH since the last release, or between two revisions: every change,
breaking ones first, grouped by domain, with consequences under their cause. With --version, exit 4
if that version is too small a step for the changes.

` + revisionHelp + `
With --system, --from and --to name stored revisions, by commit, branch, tag, label or digest.`,
		Example: `  ripple changelog spec --approvals ripple-approvals.json
  ripple changelog spec --version v2.0.0
  ripple changelog --from v1.0.0:spec --to v1.1.0:spec --format json
  ripple changelog --system studio --to v1.1.0`,
		Args: cobra.MaximumNArgs(1),
		RunE: c.run,
	}
	flags := cmd.Flags()
	c.revisions.addFlags(cmd)
	addRulesFlag(cmd, &c.rules)
	addChoiceFlag(cmd, &c.format, "format", "what to print", query.ListReleaseNotesFormats()...)
	flags.StringVar(&c.policy.Approvals, "approvals", "", "quote the reasons from the git history of this approvals `file`")
	flags.StringVar(&c.version, "version", "", "the `version` to release; exit 4 if it is below the advised one")
	flags.StringVar(&c.system, "system", "", "compare stored revisions of this `system`")
	config.AddStoreFlags(flags)
	for _, flag := range []string{"approvals", "base", "policy"} {
		cmd.MarkFlagsMutuallyExclusive("system", flag)
	}
	return cmd
}

func (c *changelogCommand) run(cmd *cobra.Command, args []string) error {
	if err := cmp.Or(checkSystemFlags(cmd, c.system), rejectEmptyFlags(cmd, "version", "from", "to", "base")); err != nil {
		return err
	}
	notes, err := c.buildNotes(cmd, args)
	if err != nil {
		return err
	}
	isSufficient := true
	if c.version != "" {
		if isSufficient, err = query.IsVersionSufficient(notes.Advice, c.version); err != nil {
			return usageErrorf("--version: %w", err)
		}
		notes.To = c.version
	}
	if err := query.WriteReleaseNotes(cmd.OutOrStdout(), notes, c.format); err != nil || isSufficient {
		return err
	}
	printStderr(cmd, "--version %s is too small a step from %s: use at least %s, because %s", c.version, notes.Advice.Current, notes.Advice.Next, notes.Advice.Reason)
	return exitStatus(exitGate)
}

func (c *changelogCommand) buildNotes(cmd *cobra.Command, args []string) (notes query.ReleaseNotes, err error) {
	revisions := &c.revisions
	if err := assignPathArgument(args, &revisions.To, "--to"); err != nil {
		return notes, err
	}
	if c.system == "" {
		if revisions.To == "" {
			return notes, usageErrorf("the after revision is missing: %s", cmd.UseLine())
		}
		// As in check, a missing file has no approvals, but here no failure would reveal a mistyped path.
		if _, err := os.Stat(c.policy.Approvals); err != nil && c.policy.Approvals != "" {
			printStderr(cmd, "note: no approval is quoted: %v", err)
		}
		revisions.SinceRelease = revisions.SinceRelease || revisions.From == "" && revisions.Base == ""
		diff, err := c.computeDiff(cmd)
		if err != nil {
			return notes, err
		}
		return diff.BuildReleaseNotes(cmd.Context(), c.policy.Approvals)
	}
	if revisions.SinceRelease && revisions.From != "" {
		return notes, usageErrorf("--from and --since-release both select the before revision: set only one")
	}
	request := query.ReleaseNotesRequest{From: revisions.From, To: revisions.To, TagPattern: revisions.TagPattern}
	request.System, request.Rules = c.system, c.rules.String()
	err = withReader(cmd, func(reader *query.Reader) error {
		if notes, err = reader.ReleaseNotes(cmd.Context(), request); err != nil {
			return err
		}
		return printTipNote(cmd, reader, request.System, request.To)
	})
	return notes, err
}
