package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ripple/internal/config"
	"ripple/query"
)

type whatIfCommand struct {
	path, system, at     string
	to                   string
	dependencies, cycles bool
	rules                query.Rules
	output               impactOutputFlags
}

func newWhatIfCommand() *cobra.Command {
	c := whatIfCommand{rules: query.RulesStrict}
	cmd := &cobra.Command{
		Use:   "whatif CONSTRUCT...",
		Short: "List what a change to a construct would reach, without editing it",
		Long: `List the constructs, scenarios and artifacts that a change to each CONSTRUCT would reach.

Name a construct in full (studio.bookings.Setup), by the end of its name (Setup), or with its
kind ("type studio.bookings.Setup"). --rests-on and --to also accept a scenario or an artifact.`,
		Example: `  ripple whatif Instrument --path spec
  ripple whatif Setup Booking --system studio --at v1.0.0 --format mermaid
  ripple whatif openapi/booking-service.yaml --rests-on --path spec
  ripple whatif Instrument --to booking-service --path spec
  ripple whatif --cycles --path spec`,
		RunE:              c.run,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.path, "path", ".", "the `specification`: a directory, a file, compiled JSON or git's REF:PATH")
	flags.StringVar(&c.system, "system", "", "query a stored revision of this `system`")
	flags.StringVar(&c.at, "at", "", "the stored `revision` (default: the latest)")
	flags.BoolVar(&c.dependencies, "rests-on", false, "list the nodes' dependencies instead")
	flags.StringVar(&c.to, "to", "", "show the path from the construct to this `node` instead")
	flags.BoolVar(&c.cycles, "cycles", false, "list the dependency cycles instead")
	addRulesFlag(cmd, &c.rules)
	// A what-if has no after revision, whose suite the format ids requires.
	c.output.addFlags(cmd, slices.DeleteFunc(query.ImpactFormats(), func(format query.Format) bool { return format == query.FormatIDs }))
	config.AddStoreFlags(flags)
	cmd.MarkFlagsMutuallyExclusive("path", "system")
	cmd.MarkFlagsMutuallyExclusive("rests-on", "to", "cycles")
	return cmd
}

func (c *whatIfCommand) validate(args []string) error {
	isPathQuery := c.to != ""
	switch format := c.output.Format; {
	case c.cycles && len(args) > 0:
		return usageErrorf("--cycles accepts no CONSTRUCT, got %d", len(args))
	case !c.cycles && len(args) == 0:
		return usageErrorf("at least 1 CONSTRUCT is required")
	case isPathQuery && len(args) > 1:
		return usageErrorf("--to requires exactly 1 CONSTRUCT, got %d", len(args))
	case (isPathQuery || c.dependencies || c.cycles) && !slices.Contains(query.PathsFormats(), format):
		return usageErrorf("--rests-on, --to and --cycles do not support --format %s: use text or json", format)
	}
	return nil
}

func (c *whatIfCommand) run(cmd *cobra.Command, args []string) error {
	if err := cmp.Or(c.output.resolveFormat(cmd), c.validate(args), checkSystemFlags(cmd, c.system), rejectEmptyFlags(cmd, "path", "at", "to")); err != nil {
		return err
	}
	if c.system != "" {
		return c.runOnStore(cmd, args)
	}
	spec, err := compileSpec(cmd, c.path)
	if _, isCompileError := errors.AsType[*query.CompileError](err); err != nil && !isCompileError && !cmd.Flags().Changed("path") {
		return fmt.Errorf("%w\npass the specification with --path, or a stored system with --system", err)
	}
	if err != nil {
		return err
	}
	explorer, err := spec.Explore()
	if err != nil {
		return err
	}
	return c.runQuery(cmd, explorer, args)
}

func (c *whatIfCommand) runQuery(cmd *cobra.Command, explorer *query.Explorer, names []string) error {
	var paths *query.Paths
	var err error
	switch ctx := cmd.Context(); {
	case c.cycles:
		paths, err = explorer.Cycles(ctx)
	case c.dependencies:
		paths, err = explorer.RestsOn(ctx, names...)
	case c.to != "":
		paths, err = explorer.Path(ctx, names[0], c.to)
	default:
		impact, err := explorer.WithRules(c.rules).WhatIf(ctx, names...)
		if err != nil {
			return err
		}
		return c.output.printImpact(cmd, impact)
	}
	if err != nil {
		return err
	}
	return paths.Write(cmd.OutOrStdout(), c.output.Format)
}

// runOnStore buffers the output until the read has ended, because a concurrent rebuild restarts the read.
func (c *whatIfCommand) runOnStore(cmd *cobra.Command, names []string) error {
	out := cmd.OutOrStdout()
	var buffer bytes.Buffer
	cmd.SetOut(&buffer)
	defer cmd.SetOut(out)
	revision := query.AtRevision{InSystem: query.InSystem{System: c.system}, Revision: c.at}
	err := withReader(cmd, func(reader *query.Reader) error {
		return reader.Explore(cmd.Context(), revision, func(explorer *query.Explorer) error {
			buffer.Reset()
			return c.runQuery(cmd, explorer, names)
		})
	})
	if err == nil {
		_, err = buffer.WriteTo(out)
	}
	return err
}
