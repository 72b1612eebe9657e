package cli

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"ripple/query"
)

func newScenariosCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scenarios [PATH]",
		Short: "List a specification's conformance scenarios and what each depends on",
		Long: `Derive the ids of a specification's conformance scenarios, and the constructs that each depends on.
Text lists the ids. JSON and --out produce a ` + query.ScenariosFormat + ` file, which --suite accepts.
It has no runnable steps, so --out never replaces a file of another format.`,
		Example: `  ripple scenarios spec
  ripple scenarios --path v1.0.0:spec --out scenarios.json`,
	}
	out := cmd.Flags().String("out", "", "write the inventory to this `file`, instead of printing the ids")
	return bindSpec(cmd, func(spec *query.Spec, format query.Format) error {
		notes, err := spec.GetScenarioNotes()
		if err != nil {
			return err
		}
		printNotes(cmd, notes)
		if err := writeScenarios(cmd, spec, *out, format); err != nil {
			return err
		}
		if *out != "" || cmd.Name() == "synthesize" {
			printStderr(cmd, "note: %s lists scenarios and their dependencies; it has no runnable steps", query.ScenariosFormat)
		}
		return nil
	})
}

// writeScenarios saves the inventory of spec if out is set. It prints the inventory as JSON, or else its ids if out is empty.
func writeScenarios(cmd *cobra.Command, spec *query.Spec, out string, format query.Format) error {
	if out == "" && format == query.FormatText {
		ids, err := spec.ListScenarioIDs(cmd.Context())
		return cmp.Or(err, printLines(cmd, ids))
	}
	inventory, err := spec.ScenariosContext(cmd.Context())
	if err != nil {
		return err
	}
	if out != "" {
		if err := saveInventory(inventory, out); err != nil {
			return err
		}
		printStderr(cmd, "wrote %s: %d scenario(s)", out, inventory.Len())
	}
	if format == query.FormatJSON {
		return inventory.Write(cmd.OutOrStdout())
	}
	return nil
}

// saveInventory writes inventory to the file name, unless that file exists in another format.
func saveInventory(inventory *query.Suite, name string) error {
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		existing, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if !query.IsScenarioInventory(existing) {
			return fmt.Errorf("%s exists and is not %s: replacing a suite would lose its runnable steps; choose another --out",
				name, query.ScenariosFormat)
		}
	}
	return renderFile(name, inventory.Write)
}
