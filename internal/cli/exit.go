package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ripple/internal/base/diag"
	"ripple/query"
)

// The exit statuses are ESS's.
const (
	exitFailure = 1
	exitUsage   = 2
	exitGate    = 4
)

// exitStatus is the error of a command that has already printed the reason for its failure.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// usageError is an invalid command line that a command's own validation detects.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// commandError wraps an error that a command returned. Any other error is Cobra's, and means invalid usage.
type commandError struct{ error }

func (e commandError) Unwrap() error { return e.error }

// classifyErrors wraps the errors of cmd and its subcommands in commandError. It also makes a group fail
// without a known subcommand: Cobra would print its help and exit 0, which CI reads as a pass.
func classifyErrors(cmd *cobra.Command) {
	if run := cmd.RunE; run != nil {
		cmd.Args = addUsageToError(cmd.Args)
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			if err := run(cmd, args); err != nil {
				return commandError{err}
			}
			return nil
		}
	} else if !cmd.Runnable() && cmd.HasParent() {
		// Ignore unknown flags, so that the error names the unknown subcommand.
		cmd.Args, cmd.FParseErrWhitelist.UnknownFlags = cobra.ArbitraryArgs, true
		cmd.RunE = rejectMissingSubcommand
	}
	for _, sub := range cmd.Commands() {
		classifyErrors(sub)
	}
}

// addUsageToError appends the command's usage line to the error of check.
func addUsageToError(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if check == nil {
			return nil
		}
		if err := check(cmd, args); err != nil {
			return fmt.Errorf("%w: the usage is `%s`", err, cmd.UseLine())
		}
		return nil
	}
}

func rejectMissingSubcommand(cmd *cobra.Command, args []string) error {
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	if len(args) > 0 {
		cmd.SuggestionsMinimumDistance = 2 // Cobra sets this default only for the root
		if suggestions := cmd.SuggestionsFor(args[0]); len(suggestions) > 0 {
			names = suggestions
		}
		return fmt.Errorf("unknown command %q for %q: try %s", args[0], cmd.CommandPath(), strings.Join(names, ", "))
	}
	return fmt.Errorf("%s requires a subcommand, one of: %s", cmd.CommandPath(), strings.Join(names, ", "))
}

// reportError prints err and returns its exit status.
func reportError(cmd *cobra.Command, err error) int {
	if err == nil {
		return 0
	}
	if status, isReported := errors.AsType[exitStatus](err); isReported {
		return int(status)
	}
	_, isCommandError := errors.AsType[commandError](err)
	if _, usage := errors.AsType[usageError](err); usage || !isCommandError {
		if usage {
			printRejection(cmd, err)
		}
		printError(cmd, "error", err)
		printStderr(cmd, "Run '%s --help' for usage.", cmd.CommandPath())
		return exitUsage
	}
	if compileError, ok := errors.AsType[*query.CompileError](err); ok {
		err = printCompileError(cmd, compileError)
	} else {
		printRejection(cmd, err)
	}
	if err != nil {
		printError(cmd, "refused", err)
	}
	return exitFailure
}

func printError(cmd *cobra.Command, label string, err error) {
	cmd.PrintErrln(label + ": " + strings.TrimSpace(strings.Join(diag.ListErrorLines(err), "\n")))
}

// getReportFormat returns the value of --format if it is a format of a diff, and otherwise text.
func getReportFormat(cmd *cobra.Command) query.Format {
	if flag := cmd.Flags().Lookup("format"); flag != nil && slices.Contains(query.DiffFormats(), query.Format(flag.Value.String())) {
		return query.Format(flag.Value.String())
	}
	return query.FormatText
}

// printRejection writes err on stdout as a report of check or diff, so that CI never uploads an empty file.
// ESS's formats have no such report.
func printRejection(cmd *cobra.Command, err error) {
	format := getReportFormat(cmd)
	if format == query.FormatText || cmd.Name() != "check" && cmd.Name() != "diff" {
		return
	}
	if format == query.FormatJSON && cmd.Flag("rules").Value.String() != query.RulesStrict.String() {
		return
	}
	report := query.CheckReport{Sections: []query.CheckSection{{Path: cmd.Flag("to").Value.String(), Err: err}}}
	_ = report.Write(cmd.Context(), cmd.OutOrStdout(), query.DiffOutput{Format: format}) // the caller prints err and fails in any case
}

// printCompileError writes the diagnostics in the requested format on stdout, and as text on stderr.
// As in ESS, JSON replaces the text.
func printCompileError(cmd *cobra.Command, compileError *query.CompileError) error {
	format := getReportFormat(cmd)
	if format != query.FormatText {
		if err := compileError.Write(cmd.Context(), cmd.OutOrStdout(), format); err != nil || format == query.FormatJSON {
			return err
		}
	}
	return compileError.Write(cmd.Context(), cmd.ErrOrStderr(), query.FormatText)
}
