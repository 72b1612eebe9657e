package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"ripple/query"
)

func newInitCommand() *cobra.Command {
	var printsOnly bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Find the repository's specifications, and write ripple.yaml",
		Long: `Write a commented ripple.yaml at the root of the current git repository. It lists each specification that
is neither ignored nor a test fixture. An existing file is never replaced.`,
		Example: `  ripple init
  ripple init --print`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			template, err := query.BuildProjectTemplate(cmd.Context(), ".")
			if err != nil {
				return err
			}
			if printsOnly {
				_, err = cmd.OutOrStdout().Write(template.Data)
				return err
			}
			if _, err := os.Lstat(template.Path); err == nil {
				return fmt.Errorf("%s exists: edit it, or compare it with `ripple init --print`", template.Path)
			}
			if err := writeFile(template.Path, template.Data); err != nil {
				return err
			}
			printStderr(cmd, "wrote %s with %d system(s): %s", template.Path, len(template.Systems), strings.Join(template.Systems, ", "))
			return nil
		},
	}
	cmd.Flags().BoolVar(&printsOnly, "print", false, "write the file to stdout instead")
	return cmd
}
