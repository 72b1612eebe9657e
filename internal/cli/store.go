package cli

import (
	"cmp"
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"ripple/ingest"
	"ripple/internal/config"
	"ripple/query"
)

func newStoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "store",
		Short: "Show, rebuild, copy or delete stored systems",
		Example: `  ripple store status
  ripple store copy --to neo4j://localhost:7687`,
	}
	cmd.AddCommand(newStoreStatusCommand(), newStoreRebuildCommand(), newStoreCopyCommand(), newStoreDeleteCommand())
	return cmd
}

// bindStore adds the store flags to cmd, and makes it call run with the opened store.
func bindStore(cmd *cobra.Command, run func(store ingest.Store, settings config.Store, args []string) error) *cobra.Command {
	config.AddStoreFlags(cmd.Flags())
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return withStore(cmd, func(store ingest.Store, settings config.Store) error { return run(store, settings, args) })
	}
	return cmd
}

func newStoreStatusCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use: "status", Short: "List the stored systems and the synced repositories", Args: cobra.NoArgs,
		Example: "  ripple store status --format json",
	}
	addChoiceFlag(cmd, &format, "format", "how to print it", "text", "json")
	return bindStore(cmd, func(store ingest.Store, _ config.Store, _ []string) error {
		status, err := ingest.New(store).Status(cmd.Context())
		if err != nil {
			return err
		}
		if format == "json" {
			return writeJSON(cmd.OutOrStdout(), status)
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintf(table, "%s store, format %d, %d system(s)\n\n", status.Kind, status.Format, len(status.Systems))
		fmt.Fprintln(table, "SYSTEM\tREVISIONS\tNOT COMPILING\tWITHOUT PARENT\tBRANCHES\tTAGS\tLABELS\tTIP")
		for _, s := range status.Systems {
			if s.Outdated {
				fmt.Fprintf(table, "%s\t%d\t\t\t\t\t\tstored by another version of Ripple: upgrade, or run `ripple store rebuild` with write access\n", query.OneLine(s.Name), s.Revisions)
				continue
			}
			fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%d\t%.12s (%s)\n",
				query.OneLine(s.Name), s.Revisions, s.Failed, s.Detached, s.Branches, s.Tags, s.Labels, query.OneLine(s.Tip), query.OneLine(cmp.Or(s.DefaultBranch, "no default branch")))
			if s.OverLimit > 0 {
				printStderr(cmd, "note: %s: %d revision(s) exceed a limit, and have no graph", s.Name, s.OverLimit)
			}
		}
		return cmp.Or(table.Flush(), printRepositories(cmd.OutOrStdout(), status.Repositories))
	})
}

func newStoreRebuildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "rebuild [SYSTEM...]", Short: "Recompute models, graphs and steps from the stored sources",
		Long:    "Recompute models, graphs and steps from the stored sources, for all systems unless some are named.\nReaders and ingesters may run concurrently.",
		Example: "  ripple store rebuild\n  ripple store rebuild studio",
	}
	return bindStore(cmd, func(store ingest.Store, _ config.Store, systems []string) error {
		ingester := ingest.New(store)
		return replaySystems(cmd, store, ingester, systems, "rebuilt", func(system string) (ingest.Result, error) {
			return ingester.Rebuild(cmd.Context(), system)
		})
	})
}

func newStoreCopyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "copy [SYSTEM...] --to STORE", Short: "Copy systems to another store, or back them up to a file",
		Long: `Copy all systems, or those named, to another store. The source may be in use during the copy.

neo4j_password is sent to one host and port only: that of the first Neo4j URL among the store
setting, --store and --to. RIPPLE_TO_NEO4J_USER and RIPPLE_TO_NEO4J_PASSWORD are for the target.`,
		Example: "  ripple store copy --to neo4j://localhost:7687\n  ripple store copy --store neo4j://localhost:7687 --to backup.db --replace",
	}
	to := cmd.Flags().String("to", "", "the target: an SQLite `file` or a Neo4j URL")
	database := cmd.Flags().String("to-database", "", "the target's Neo4j `database` (default: the configured one)")
	replace := cmd.Flags().Bool("replace", false, "overwrite systems that the target has")
	config.AddStoreFlags(cmd.Flags())
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	cmd.RunE = func(cmd *cobra.Command, systems []string) error {
		if *to == "" {
			return usageErrorf("--to must name the target store")
		}
		source, target, err := loadCopySettings(cmd, *to, *database)
		if err != nil {
			return err
		}
		err = copySystems(cmd, source, target, systems, *replace)
		if errors.Is(err, query.ErrDenied) {
			printStderr(cmd, "note: neo4j_password is sent to one host only: set RIPPLE_TO_NEO4J_PASSWORD for the target, "+
				"and name a source that is not the configured store in RIPPLE_STORE")
		}
		return err
	}
	return cmd
}

func copySystems(cmd *cobra.Command, sourceSettings, targetSettings config.Store, systems []string, replace bool) error {
	source, err := openStore(cmd, sourceSettings, true)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := ingest.Open(cmd.Context(), newStoreOptions(targetSettings))
	if err != nil {
		return err
	}
	defer target.Close()
	ingester := ingest.New(target)
	return replaySystems(cmd, source, ingester, systems, "copied", func(system string) (ingest.Result, error) {
		return ingester.Copy(cmd.Context(), source, system, replace)
	})
}

// replaySystems runs replay, which writes with ingester, on the named systems or on all of the source's.
func replaySystems(cmd *cobra.Command, source ingest.Store, ingester *ingest.Ingester, systems []string, verb string,
	replay func(system string) (ingest.Result, error),
) (err error) {
	if len(systems) == 0 {
		if systems, err = ingest.ListSystems(cmd.Context(), source); err != nil {
			return err
		}
	}
	if len(systems) == 0 {
		return fmt.Errorf("the store contains no system, so nothing was %s", verb)
	}
	for _, system := range systems {
		stop := showProgress(cmd, ingester)
		result, err := replay(system)
		if stop(); err != nil {
			return err
		}
		if err := printStdout(cmd, "%s: %s %d revision(s)", system, verb, result.Total); err != nil {
			return err
		}
	}
	return nil
}

func newStoreDeleteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "delete SYSTEM", Short: "Delete a system with all its revisions", Args: cobra.ExactArgs(1),
		Example: "  ripple store delete studio",
	}
	return bindStore(cmd, func(store ingest.Store, _ config.Store, args []string) error {
		if err := ingest.New(store).Delete(cmd.Context(), args[0]); err != nil {
			return err
		}
		return printStdout(cmd, "%s: deleted", args[0])
	})
}
