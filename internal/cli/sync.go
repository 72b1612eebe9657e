package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"ripple/ingest"
	"ripple/internal/config"
	"ripple/query"
)

type syncOptions struct {
	watch  bool
	format string
}

func newSyncCommand() *cobra.Command {
	var o syncOptions
	cmd := &cobra.Command{
		Use:   "sync [REPOSITORY...]",
		Short: "Fetch the configured git repositories, and store their systems' histories",
		Long: `Fetch the git repositories under "repositories" in config.yaml, or those named, and store the
history of each of their systems. The stored branches and tags follow the repository.

A repository or system that fails does not stop the others. The exit status is then 1, and
"ripple store status" shows the error.`,
		Example: `  ripple sync
  ripple sync --watch --interval 1m
  ripple sync billing --format json`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              o.run,
	}
	cmd.Flags().BoolVar(&o.watch, "watch", false, "repeat until interrupted")
	addChoiceFlag(cmd, &o.format, "format", "how to print each run's results", "text", "json")
	config.AddSyncFlags(cmd.Flags())
	config.AddStoreFlags(cmd.Flags())
	return cmd
}

func (o *syncOptions) run(cmd *cobra.Command, names []string) error {
	if cmd.Flags().Changed("interval") && !o.watch {
		return usageErrorf("--interval requires --watch")
	}
	settings, err := loadSettings(cmd)
	if err != nil {
		return err
	}
	request, err := buildSyncRequest(settings.Sync, names)
	if err != nil {
		return err
	}
	request.OnResult = func(result ingest.SyncResult) { o.printResult(cmd, result) }
	store, err := openStore(cmd, settings.Store, false)
	if err != nil {
		return err
	}
	defer store.Close()
	ctx, ingester := cmd.Context(), ingest.New(store)
	webhooks, err := newWebhookDispatcher(cmd, settings, store)
	if err != nil {
		return err
	}
	webhooks.Deliver(ctx) // a new URL must start before the revisions of this run
	if o.watch {
		stopWebhooks := webhooks.Start(ctx)
		defer stopWebhooks()
	} else {
		defer webhooks.Deliver(ctx)
	}
	for {
		results, err := ingester.Sync(ctx, request)
		if err == nil && o.format == "json" {
			err = writeJSON(cmd.OutOrStdout(), results)
		}
		switch {
		case !o.watch && err == nil && slices.ContainsFunc(results, func(r ingest.SyncResult) bool { return r.Failed }):
			return exitStatus(exitFailure)
		case !o.watch, errors.Is(err, ingest.ErrInvalid):
			return err
		case err != nil && ctx.Err() == nil:
			printStderr(cmd, "error: %v; retrying in %s", err, settings.Sync.Interval)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(settings.Sync.Interval):
		}
	}
}

func buildSyncRequest(settings config.Sync, names []string) (ingest.SyncRequest, error) {
	request := ingest.SyncRequest{Names: names, CacheDirectory: settings.CacheDirectory, FetchTimeout: settings.FetchTimeout}
	for i, configured := range settings.Repositories {
		url, err := configured.ExpandURL()
		if err != nil {
			return request, fmt.Errorf("repository %d: %w", i+1, err)
		}
		repository := ingest.Repository{URL: url, Name: configured.Name}
		for _, system := range configured.Systems {
			repository.Systems = append(repository.Systems, ingest.RepositorySystem(system))
		}
		request.Repositories = append(request.Repositories, repository)
	}
	return request, settings.Validate()
}

// printResult prints a repository's result. It ignores a write error, which must not stop the other repositories.
func (o *syncOptions) printResult(cmd *cobra.Command, result ingest.SyncResult) {
	for _, ingested := range result.Results {
		printNotes(cmd, ingested.Notes)
		for _, update := range ingested.RefUpdates {
			printStderr(cmd, "%s: %s", ingested.System, update)
		}
		if o.format != "json" && (ingested.Added > 0 || !o.watch) {
			_ = printIngestResult(cmd, ingested, true, 0)
		}
	}
	if result.Unchanged && !o.watch && o.format != "json" {
		_ = printStdout(cmd, "%s: unchanged", result.Name)
	}
	for _, line := range listSyncErrors(result.RepositoryStatus) {
		printStderr(cmd, "error: %s", line)
	}
}

// listSyncErrors returns the lines of the errors of a repository and of its systems.
func listSyncErrors(repository ingest.RepositoryStatus) (lines []string) {
	addLines := func(subject, message string) {
		for line := range strings.Lines(message) {
			lines = append(lines, subject+": "+strings.TrimRight(line, "\n"))
		}
	}
	addLines(repository.Name, repository.Error)
	for _, system := range repository.Systems {
		addLines(repository.Name+": "+system.Path, system.Error)
	}
	return lines
}

// printRepositories prints the sync status of repositories, if there are any.
func printRepositories(w io.Writer, repositories []ingest.RepositoryStatus) error {
	if len(repositories) == 0 {
		return nil
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nREPOSITORY\tSTATE\tSYSTEMS\tLAST ATTEMPT\tLAST SUCCESS\tURL")
	var errorLines []string
	for _, r := range repositories {
		state, lastSuccess := "ok", "never"
		if r.Failed {
			state = "failed"
		}
		if !r.LastSuccess.IsZero() {
			lastSuccess = r.LastSuccess.Format(time.RFC3339)
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\t%s\t%s\n",
			query.OneLine(r.Name), state, len(r.Systems), r.LastAttempt.Format(time.RFC3339), lastSuccess, query.OneLine(r.URL))
		errorLines = append(errorLines, listSyncErrors(r)...)
	}
	for _, line := range errorLines {
		fmt.Fprintln(table, "error:", query.OneLine(line))
	}
	return table.Flush()
}
