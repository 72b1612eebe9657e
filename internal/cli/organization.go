package cli

import (
	"io"

	"github.com/spf13/cobra"

	"ripple/query"
)

func newOrganizationCommand() *cobra.Command {
	const group = "org"
	cmd := &cobra.Command{
		Use:   group,
		Short: "Query all stored systems at once",
		Long: `Query every stored system, at the latest revision of each. Each result is a table, JSON or CSV.

Owners, dependencies and mirrors are those of each system's ripple.yaml. A system that cannot be read is
listed with the reason after the results of the others, and the exit status is 1.`,
		Example: "  ripple org map\n  ripple org log --verdict breaking --since 2026-01-01",
	}
	mapWriter := &diagramWriter[query.Page[query.MappedSystem]]{[]string{"mermaid", "dot"}, query.WriteSystemMap}
	suggestionWriter := &diagramWriter[query.Page[query.MirrorSuggestion]]{
		[]string{"yaml"}, func(w io.Writer, page query.Page[query.MirrorSuggestion], _ query.Format) error {
			return query.WriteMirrorSuggestions(w, page.Items)
		},
	}
	cmd.AddCommand(
		newGroupQueryCommand(group, "map", "List the systems with their owners, dependencies and drift", "--format mermaid",
			(*query.Reader).SystemMap, mapWriter),
		newGroupQueryCommand(group, "owners", "List the owners with their systems", "", (*query.Reader).Owners, nil),
		newGroupQueryCommand(group, "log", "List each change of each system, newest first", "--verdict breaking --last 10",
			(*query.Reader).OrganizationChangeLog, nil),
		newGroupQueryCommand(group, "search [WORD...]", "Find nodes by the words of their ids, exact matches first", "money --kind type",
			(*query.Reader).OrganizationSearch, nil),
		newGroupQueryCommand(group, "search-changes [WORD...]", "Find the changes of every branch by name, exact matches first", "day",
			(*query.Reader).SearchChanges, nil),
		newGroupQueryCommand(group, "hotspots", "Rank nodes by changes, reach, breaking changes or times owed", "--by breaking",
			(*query.Reader).OrganizationHotSpots, nil),
		newGroupQueryCommand(group, "trends", "List each revision's verdicts, work owed and size, oldest first", "--format csv",
			(*query.Reader).OrganizationTrends, nil),
		newGroupQueryCommand(group, "pending", "Count the pending scenarios of each system and implementation", "",
			(*query.Reader).PendingCounts, nil),
		newGroupQueryCommand(group, "mirrors", "Compare each mirrored type with its original, field by field", "--system ledger",
			(*query.Reader).Mirrors, nil),
		newGroupQueryCommand(group, "suggest-mirrors", "Suggest mirrors between types of equal shape", "--format yaml",
			(*query.Reader).MirrorSuggestions, suggestionWriter),
	)
	return cmd
}
