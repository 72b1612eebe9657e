package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"ripple/query"
)

// bindSpec adds the PATH argument, --path and --format to cmd, and makes it call run with the compiled specification.
func bindSpec(cmd *cobra.Command, run func(*query.Spec, query.Format) error) *cobra.Command {
	format := query.FormatText
	addChoiceFlag(cmd, &format, "format", "what to print", query.FormatText, query.FormatJSON)
	path := cmd.Flags().String("path", "", "the `specification`, instead of PATH")
	cmd.Long += "\n\nPATH is a directory, a file, compiled JSON, or git's REF:PATH. It defaults to the working directory."
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := assignPathArgument(args, path, "--path"); err != nil {
			return err
		}
		spec, err := compileSpec(cmd, cmp.Or(*path, "."))
		if err != nil {
			return err
		}
		return run(spec, format)
	}
	return cmd
}

func newCompileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compile [PATH]",
		Short: "Validate a specification, and print its digests or its compiled model",
		Long: `Validate a specification and print its digests. With --format json, print the compiled
model byte for byte as ESS does.`,
		Example: `  ripple compile spec
  ripple compile v1.0.0:spec --format json`,
	}
	out := cmd.Flags().String("out", "", "also write the compiled model to this `file`")
	return bindSpec(cmd, func(spec *query.Spec, format query.Format) error {
		if *out != "" {
			if err := renderFile(*out, spec.Model.WritePretty); err != nil {
				return err
			}
		}
		if format == query.FormatJSON {
			return spec.Model.WritePretty(cmd.OutOrStdout())
		}
		return printDigests(cmd, spec)
	})
}

func printDigests(cmd *cobra.Command, spec *query.Spec) error {
	header := spec.Model.System()
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s v%d: %d file(s), %d declaration(s)\n  spec_digest      %s\n  contract_digest  %s\n",
		query.OneLine(header.System), header.Version, len(spec.Files), len(spec.Model.Decls), spec.Model.Digest(), spec.ContractDigest())
	return err
}
