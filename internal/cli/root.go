// Package cli is Ripple's command line. Each command is one file, and calls only query, ingest and web.
package cli

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

// The IDs of the command groups in the help.
const (
	rippleGroup = "ripple"
	essGroup    = "ess"
)

// commandEntry is a top-level command.
type commandEntry struct {
	name       string
	newCommand func() *cobra.Command
	// essPath, if set, is the name of the same command in ESS, under which it is also registered.
	essPath string
}

// commandTable lists the top-level commands in the order of the help.
var commandTable = []commandEntry{
	{"compile", newCompileCommand, "specify compile"},
	{"diff", newDiffCommand, "verify diff"},
	{"init", newInitCommand, ""},
	{"check", newCheckCommand, ""},
	{"ack", newAckCommand, ""},
	{"changelog", newChangelogCommand, ""},
	{"impact", newImpactCommand, "verify impact"},
	{"whatif", newWhatIfCommand, ""},
	{"scenarios", newScenariosCommand, "verify conform synthesize"},
	{"demo", newDemoCommand, ""},
	{"ingest", newIngestCommand, ""},
	{"sync", newSyncCommand, ""},
	{"store", newStoreCommand, ""},
	{"history", newHistoryCommand, ""},
	{"pending", newPendingCommand, ""},
	{"org", newOrganizationCommand, ""},
	{"serve", newServeCommand, ""},
	{"version", newVersionCommand, ""},
}

// Main runs the command that the process's arguments name and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	args := os.Args[1:]
	// Cobra's SetVersionTemplate would link text/template, whose reflection keeps every exported method in the program.
	if len(args) == 1 && (args[0] == "--version" || args[0] == "-v") {
		args = []string{"version"}
	}
	root := newRootCommand(selectCommands(args))
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	return reportError(cmd, err)
}

// selectCommands returns the entries that the first of args names, or else all. Building every command
// takes longer than running `ripple version`.
func selectCommands(args []string) []commandEntry {
	selected := slices.DeleteFunc(slices.Clone(commandTable), func(entry commandEntry) bool {
		return len(args) == 0 || entry.name != args[0] && !strings.HasPrefix(entry.essPath, args[0]+" ")
	})
	if len(selected) == 0 {
		return commandTable
	}
	return selected
}

func newRootCommand(entries []commandEntry) *cobra.Command {
	cobra.EnableCommandSorting = false // keep the order of commandTable
	root := &cobra.Command{
		Use:   "ripple",
		Short: "What changed in an ESS specification, whom it breaks, and what is owed again",
		Long: `Ripple compares revisions of an ESS specification: what changed, whom it breaks,
and which scenarios and generated artifacts are owed again.

Exit status: 0 success, 1 error, 2 invalid usage, 4 the gate failed.`,
		Example: `  ripple demo
  ripple check spec --base origin/main
  ripple impact --from v1.0.0:spec --to spec --scenarios`,
		Version:       getBuildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddGroup(&cobra.Group{ID: rippleGroup, Title: "Commands:"}, &cobra.Group{ID: essGroup, Title: "Under ESS's names:"})
	root.SetHelpCommandGroupID(rippleGroup)
	root.SetCompletionCommandGroupID(rippleGroup)
	for _, entry := range entries {
		cmd := entry.newCommand()
		cmd.GroupID = rippleGroup
		root.AddCommand(cmd)
		if entry.essPath != "" {
			addESSAlias(root, entry.newCommand(), strings.Fields(entry.essPath))
		}
	}
	addCompletionCommand(root)
	classifyErrors(root)
	return root
}

// addESSAlias registers cmd under the command path, and creates the missing parent groups.
func addESSAlias(root, cmd *cobra.Command, path []string) {
	parent, last := root, len(path)-1
	for depth, name := range path[:last] {
		group, _, err := parent.Find([]string{name})
		if err != nil || group == parent {
			group = &cobra.Command{Use: name}
			if parent == root {
				group.GroupID = essGroup
			}
			parent.AddCommand(group)
		}
		if group.Example != "" {
			group.Example, group.Short = group.Example+"\n", group.Short+", "
		}
		group.Short += strings.Join(path[depth+1:], " ")
		group.Example += "  ripple " + strings.Join(path, " ") + " --help"
		parent = group
	}
	cmd.Short = "The same as `ripple " + cmd.Name() + "`"
	cmd.Use = path[last] + strings.TrimPrefix(cmd.Use, cmd.Name())
	parent.AddCommand(cmd)
}

// addCompletionCommand adds Cobra's completion command, with examples.
func addCompletionCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	completion := root.Commands()[len(root.Commands())-1]
	completion.Short, completion.Example = "Print the completion script for bash, zsh, fish or powershell", "  ripple completion bash"
	for _, shell := range completion.Commands() {
		shell.Example = "  ripple completion " + shell.Name()
	}
}
