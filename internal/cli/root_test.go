package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"ripple/internal/dev/testutil"
)

func TestSelectCommands_BuildsTheSameCommandsAsTheWholeTable(t *testing.T) {
	var compareHelp func(expected *cobra.Command)
	compareHelp = func(expected *cobra.Command) {
		if args := strings.Fields(expected.CommandPath())[1:]; len(args) > 0 {
			entries := selectCommands(args)
			if args[0] != "completion" && len(entries) == len(commandTable) {
				t.Errorf("selectCommands(%q) returned every command", args)
			}
			actual, _, err := newRootCommand(entries).Find(args)
			if err != nil {
				t.Fatal(err)
			}
			testutil.RequireEqual(t, expected.CommandPath(), expected.UsageString(), actual.UsageString())
		}
		for _, sub := range expected.Commands() {
			compareHelp(sub)
		}
	}
	compareHelp(newRootCommand(commandTable))
}
