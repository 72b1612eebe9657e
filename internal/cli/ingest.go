package cli

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"ripple/ingest"
	"ripple/internal/config"
)

type ingestOptions struct {
	history, prune, force, reassign bool
	system, parent, suite, server   string
	generated                       []string
	labels, branches, reports       []string
	format                          string
}

func newIngestCommand() *cobra.Command {
	var o ingestOptions
	cmd := &cobra.Command{
		Use:   "ingest PATH",
		Short: "Store a revision, or every commit that changed it",
		Long: `Store a revision of a specification. Storing it again changes nothing.

PATH is a directory, a file or compiled JSON, which is stored without a commit, or git's REF:PATH,
which is stored with its commit, branches and tags, after its ancestors that the store lacks.
A commit that does not compile is recorded with its errors, and the exit status is 1.

With --history, PATH is followed through every branch and tag, and REF:PATH through that commit's
ancestors. Commits that do not compile are recorded, and do not affect the exit status.

A stored branch or tag moves backward only on evidence that the clone is current, or with --force.`,
		Example: `  ripple ingest spec --history
  ripple ingest v1.0.0:spec --label release --suite suite.json
  ripple ingest spec --history --store neo4j://localhost:7687
  RIPPLE_TOKEN=... ripple ingest HEAD:spec --server https://ripple.example.com`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := o.run(cmd, args[0])
			if err != nil {
				return err
			}
			printNotes(cmd, result.Notes)
			for _, update := range result.RefUpdates {
				printStderr(cmd, "%s", update)
			}
			if o.format == "json" {
				err = writeJSON(cmd.OutOrStdout(), result)
			} else {
				err = printIngestResult(cmd, result, o.history, len(o.reports))
			}
			if err == nil && !o.history && len(result.Errors) > 0 {
				return exitStatus(exitFailure)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.history, "history", false, "store every commit that changed PATH")
	flags.BoolVar(&o.prune, "prune", false, "with --history, remove the branches and tags that neither the clone nor its origin has")
	flags.BoolVar(&o.force, "force", false, "treat the clone's refs as current: move stored ones backward, and prune without asking origin")
	flags.BoolVar(&o.reassign, "reassign", false, "make this repository and path the system's, in place of its stored ones")
	flags.StringVar(&o.system, "system", "", "the `name` to store it under (default: the one in ripple.yaml, else the one that it declares)")
	flags.StringArrayVar(&o.labels, "label", nil, "label the revision with this `name` (repeatable)")
	flags.StringArrayVar(&o.branches, "branch", nil, "move a `branch` to the revision, where the clone has none (repeatable)")
	flags.StringVar(&o.parent, "parent", "", "the stored `revision` that it follows (default: git's parent, else the one stored last)")
	flags.StringVar(&o.suite, "suite", "", "attach the conformance suite in this `file`")
	flags.StringArrayVar(&o.reports, "report", nil, "attach the ess-conformance-report/2 in this `file`, for ripple pending (repeatable, oldest first)")
	flags.StringArrayVar(&o.generated, "generated", nil, "attach the stamps under this generated `directory` (repeatable)")
	flags.StringVar(&o.server, "server", "", "upload to the Ripple server at this `URL`, with the token in RIPPLE_TOKEN")
	addChoiceFlag(cmd, &o.format, "format", "how to print the result", "text", "json")
	config.AddStoreFlags(flags)
	return cmd
}

func (o *ingestOptions) validate(cmd *cobra.Command) error {
	for _, flag := range []string{"label", "branch", "parent", "suite", "report", "generated"} {
		if o.history && cmd.Flags().Changed(flag) {
			return usageErrorf("--%s applies to one revision: set it in a run without --history, on REF:PATH", flag)
		}
	}
	if o.prune && !o.history {
		return usageErrorf("--prune requires --history")
	}
	if cmd.Flags().Changed("server") && (o.server == "" || cmd.Flags().Changed("store")) {
		return usageErrorf("--server requires a URL, and cannot be used with --store")
	}
	return rejectEmptyFlags(cmd, "report", "generated")
}

func (o *ingestOptions) run(cmd *cobra.Command, path string) (result ingest.Result, err error) {
	if err := o.validate(cmd); err != nil {
		return result, err
	}
	var revision ingest.Revision
	if !o.history {
		if revision, err = o.readRevision(cmd, path); err != nil {
			return result, err
		}
	}
	settings, err := loadSettings(cmd)
	if err != nil {
		return result, err
	}
	request := ingest.HistoryRequest{Path: path, System: o.system, Prune: o.prune, Force: o.force, Reassign: o.reassign}
	if server := (ingest.Server{URL: o.server, Token: settings.Token}); o.server != "" && o.history {
		return server.SendHistory(cmd.Context(), request)
	} else if o.server != "" {
		return server.Send(cmd.Context(), o.system, revision)
	}
	store, err := openStore(cmd, settings.Store, false)
	if err != nil {
		return result, err
	}
	defer store.Close()
	ingester := ingest.New(store)
	if !o.history {
		return ingester.Store(cmd.Context(), o.system, revision)
	}
	defer showProgress(cmd, ingester)()
	defer runtime.KeepAlive(make([]byte, historyBallastBytes))
	return ingester.History(cmd.Context(), request)
}

func (o *ingestOptions) readRevision(cmd *cobra.Command, path string) (ingest.Revision, error) {
	revision, err := ingest.Read(cmd.Context(), path)
	if err != nil {
		return revision, err
	}
	revision.Labels, revision.Parent, revision.Force, revision.Reassign = o.labels, o.parent, o.force, o.reassign
	revision.Branches = append(revision.Branches, o.branches...)
	if o.suite != "" {
		if revision.Suite, err = readFile(o.suite, ingest.ReadSuite); err != nil {
			return revision, err
		}
	}
	for _, name := range o.reports {
		report, err := readFile(name, ingest.ReadReport)
		if err != nil {
			return revision, err
		}
		revision.Reports = append(revision.Reports, report)
	}
	revision.Generated, err = readGenerated(o.generated)
	return revision, err
}

func printIngestResult(cmd *cobra.Command, r ingest.Result, history bool, reportCount int) error {
	if len(r.Errors) > 0 {
		printStderr(cmd, "revision %.12s does not compile, and is recorded with its errors:", r.Revision)
		for line := range strings.SplitSeq(strings.Join(r.Errors, "\n"), "\n") {
			printStderr(cmd, "  %s", line)
		}
	}
	if r.Limit != "" {
		printStderr(cmd, "revision %.12s is recorded without a graph: %s", r.Revision, r.Limit)
	}
	if r.MissingParent != "" {
		printStderr(cmd, "the ancestor %.12s is not stored, so the history ends at its child, which has no base to compare with: run `ripple ingest PATH --history` in a full clone", r.MissingParent)
	}
	line := fmt.Sprintf("%s: stored revision %.12s", r.System, r.Revision)
	switch {
	case history:
		line = fmt.Sprintf("%s: %d new revision(s), %d in all", r.System, r.Added, r.Total)
		if r.Failed > 0 {
			line += fmt.Sprintf("; %d of the new ones do not compile", r.Failed)
		}
		if r.OverLimit > 0 {
			line += fmt.Sprintf("; %d of the new ones exceed a limit", r.OverLimit)
		}
	case r.Added == 0:
		line = fmt.Sprintf("%s: revision %.12s was already stored", r.System, r.Revision)
	case r.Base != "":
		line += fmt.Sprintf(", compared with %.12s", r.Base)
	}
	if !history && r.Added > 1 {
		line += fmt.Sprintf("; %d new revisions with its ancestors", r.Added)
	}
	if reportCount > 0 {
		line += fmt.Sprintf("; %d report(s) accepted", reportCount)
	}
	return printStdout(cmd, "%s", line)
}
