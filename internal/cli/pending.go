package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"ripple/query"
)

// idFormats are the formats of pending that print only the ids.
var idFormats = []string{"list", "ids"}

func newPendingCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pending",
		Short: "List the scenarios to run, given the attached reports",
		Long: `List the scenarios that one implementation has never run, did not pass in their last run, or that were
selected, revised or edited since they last passed. Attach runs with ` + "`ripple ingest --report`" + `.

Only runs on the revision and its ancestors count. A change that was reverted still counts.
The command makes no claim about a scenario that it does not list.

--format list prints one id per line, and ids a sorted JSON array.`,
		Example: `  ripple pending --system pedal
  ripple pending --system pedal --at v2.0.0 --implementation pedal-go --format ids`,
	}
	return bindQuery(cmd, idFormats, func(q *queryCommand, reader *query.Reader, request query.PendingRequest) error {
		request.OmitPaths = slices.Contains(idFormats, q.format)
		page, err := reader.Pending(cmd.Context(), request)
		if err != nil {
			return err
		}
		if err := printTipNote(cmd, reader, request.System, request.Revision); err != nil {
			return err
		}
		if len(request.Statuses) == 0 && request.Search == "" {
			printPendingNotes(cmd, page)
		} else if page.Total == 0 {
			printStderr(cmd, "note: no pending scenario matches --status and --match")
		}
		if request.OmitPaths {
			return printPendingIDs(cmd, page.Items, q.format)
		}
		return q.printResult(page)
	})
}

// printPendingNotes explains an empty list, and one in which no scenario has run.
func printPendingNotes(cmd *cobra.Command, page query.Page[query.PendingScenario]) {
	if page.Total == 0 {
		printStderr(cmd, "note: no scenario is pending; changes to the implementation are not tracked")
	} else if !slices.ContainsFunc(page.Items, func(item query.PendingScenario) bool { return item.LastRun != nil }) {
		printStderr(cmd, "note: no listed scenario has run: check --implementation, or attach a run with `ripple ingest --report`")
	}
}

// printPendingIDs prints the ids of items in the format list or ids.
func printPendingIDs(cmd *cobra.Command, items []query.PendingScenario, format string) error {
	ids := make([]string, len(items))
	for i, item := range items {
		ids[i] = item.ID
	}
	if format == "ids" {
		return writeJSON(cmd.OutOrStdout(), ids)
	}
	return printLines(cmd, ids)
}
