package cli

import (
	"context"

	"github.com/spf13/cobra"

	"ripple/query"
)

func newHistoryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history",
		Short: "Query the stored revisions",
		Long: `Query the revisions that ` + "`ripple ingest`" + ` stored. Each result is a table, JSON or CSV.

Name a revision by its commit, branch, tag, label or digest; ~N steps back. Name a node by its
kind and name ("type shop.order.Money"), by its name, or by the end of its name (Money).
Verdicts and scenario selection are Ripple's strict ones, unless --rules names a rule set of ESS.`,
		Example: "  ripple history revisions --system pedal\n  ripple history hotspots --system pedal --by reach --format csv",
	}
	addCommandGroup(cmd, "Store contents:",
		newQueryCommand("systems", "List the stored systems", "", (*query.Reader).Systems),
		newQueryCommand("refs", "List a system's labels, tags and branches", demoSystemFlag, (*query.Reader).Refs),
		newQueryCommand("revisions", "List revisions with their verdicts and reach, newest first", demoSystemFlag+"--last 10",
			(*query.Reader).Revisions),
		newQueryCommand("revision", "Describe one revision", demoSystemFlag+"--at HEAD~1 --format json", (*query.Reader).Revision),
	)
	addCommandGroup(cmd, "Between two revisions:",
		newQueryCommand("changes", "List the changes, worst verdict first", demoSystemFlag+"--from HEAD~10 --verdict breaking", (*query.Reader).Changes),
		newQueryCommand("impact", "Count what the changes reach and owe", demoSystemFlag+"--from HEAD~3", (*query.Reader).Impact),
		newQueryCommand("owed", "List what the changes reach and owe, nearest first", demoSystemFlag+"--list scenarios", (*query.Reader).Owed),
		newQueryCommand("dependents [CONSTRUCT...]", "List what the changes, or a change to each construct, reach in other systems", "Money "+demoSystemFlag,
			(*query.Reader).Dependents),
		newQueryCommand("why NODE", "List each change that reaches a node, with its path", "Money "+demoSystemFlag, (*query.Reader).Reasons),
	)
	addCommandGroup(cmd, "Over a window of revisions:",
		newQueryCommand("log", "List each change with the commit that made it", demoSystemFlag+"--match variant-removed", (*query.Reader).ChangeLog),
		newQueryCommand("range", "Count the net and the cumulative impact", demoSystemFlag+"--last 5", (*query.Reader).Range),
		newQueryCommand("cumulative", "List every node that some revision reached, reverted changes included", demoSystemFlag+"--last 5 --list constructs",
			(*query.Reader).Cumulative),
		newQueryCommand("timeline NODE", "List the revisions that changed, reached or owed a node", "Currency --member GBP "+demoSystemFlag,
			(*query.Reader).Timeline),
		newQueryCommand("hotspots", "Rank nodes by changes, reach, breaking changes or times owed", demoSystemFlag+"--by breaking",
			(*query.Reader).HotSpots),
		newQueryCommand("coupling", "Count how often one component's or domain's changes reached another", demoSystemFlag+"--by domain",
			(*query.Reader).Coupling),
		newQueryCommand("coupled", "List the revisions that coupling counts", demoSystemFlag+"--by domain --source pedal.common",
			(*query.Reader).CouplingRevisions),
		newQueryCommand("trends", "List each revision's verdicts, work owed and size, oldest first", demoSystemFlag+"--format csv",
			(*query.Reader).Trends),
	)
	addCommandGroup(cmd, "At one revision:",
		newQueryCommand("search [WORD...]", "Find nodes by the words of their ids", "money --kind type "+demoSystemFlag, (*query.Reader).Search),
		newQueryCommand("show NODE", "Describe a node; JSON includes its source", "Money "+demoSystemFlag, (*query.Reader).Node),
		newQueryCommand("links NODE", "List a node's direct dependencies and dependents", "Currency "+demoSystemFlag, (*query.Reader).Links),
		newQueryCommand("neighbourhood NODE", "List the edges within --depth hops of a node", "Currency --depth 2 --kind event "+demoSystemFlag,
			(*query.Reader).Neighbourhood),
		newQueryCommand("overview", "Count the dependencies between domains and components", demoSystemFlag, (*query.Reader).Overview),
		newQueryCommand("members GROUP", "List the constructs of a domain or a component", "pedal.common "+demoSystemFlag, (*query.Reader).Members),
		newQueryCommand("path A B", "Find a shortest path by which one of two nodes depends on the other", "Currency Money "+demoSystemFlag,
			(*query.Reader).Trace),
		newQueryCommand("whatif CONSTRUCT...", "List what a change to each construct would reach", "Money --list constructs "+demoSystemFlag,
			func(reader *query.Reader, ctx context.Context, r whatIfRequest) (query.Page[query.OwedItem], error) {
				return reader.Owed(ctx, query.OwedRequest{Cause: r.getCause(), Selection: r.Selection})
			}),
		newQueryCommand("cycles", "List the dependency cycles, largest first", demoSystemFlag, (*query.Reader).Cycles),
	)
	return cmd
}

// demoSystemFlag makes an example query the history that `ripple demo` stores.
const demoSystemFlag = "--system pedal "

// addCommandGroup adds commands to parent, under title in its help.
func addCommandGroup(parent *cobra.Command, title string, commands ...*cobra.Command) {
	parent.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
	}
	parent.AddCommand(commands...)
}

// whatIfRequest is the part of a query.OwedRequest that `history whatif` sets.
type whatIfRequest struct {
	query.AtRevision
	query.UnderRules
	query.Selection
	constructs []string
}

func (r *whatIfRequest) getCause() query.Cause {
	return query.Cause{Between: query.Between{InSystem: r.InSystem, To: r.Revision, UnderRules: r.UnderRules}, WhatIf: r.constructs}
}
