package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"ripple/internal/config"
	"ripple/query"
)

// impactOutputFlags are shared by impact and whatif.
type impactOutputFlags struct{ query.ImpactOutput }

func (f *impactOutputFlags) addFlags(cmd *cobra.Command, formats []query.Format) {
	f.Format, f.List = query.FormatText, query.ListScenarios
	addChoiceFlag(cmd, &f.Format, "format", "what to print", formats...)
	addChoiceFlag(cmd, &f.List, "list", "what --format list names", query.ListScenarios, query.ListArtifacts, query.ListConstructs)
}

// resolveFormat makes --list imply --format list.
func (f *impactOutputFlags) resolveFormat(cmd *cobra.Command) error {
	if !cmd.Flags().Changed("list") {
		return nil
	}
	if cmd.Flags().Changed("format") && f.Format != query.FormatList {
		return usageErrorf("--list requires --format list, got --format %s", f.Format)
	}
	f.Format = query.FormatList
	return nil
}

// printImpact prints impact on stdout, and its notes on stderr.
func (f *impactOutputFlags) printImpact(cmd *cobra.Command, impact *query.Impact) error {
	if err := impact.Write(cmd.Context(), cmd.OutOrStdout(), f.ImpactOutput); err != nil {
		return err
	}
	if suite := impact.Answer.Suite; suite != nil && suite.GetCoverageNotice() != "" {
		printStderr(cmd, "%s", suite.GetCoverageNotice())
	}
	printNotes(cmd, impact.GetNotes(f.ImpactOutput))
	return nil
}

func printNotes(cmd *cobra.Command, notes []string) {
	for _, note := range notes {
		for line := range strings.SplitSeq("note: "+note, "\n") {
			printStderr(cmd, "%s", line)
		}
	}
}

type impactCommand struct {
	diffFlags
	suite, suiteInput string
	toSuite           string
	generated         []string
	scenarios         bool
	output            impactOutputFlags
}

func newImpactCommand() *cobra.Command {
	var c impactCommand
	cmd := &cobra.Command{
		Use:   "impact --from A --to B",
		Short: "List the scenarios and generated artifacts that a change owes again, and why",
		Long: `List what the changes between two revisions reach: the constructs that depend on them, the
scenarios that are owed another run, and the artifacts that are owed regeneration, each with its
path. What is not listed was not reached, which does not vouch for any earlier result.

The formats text and json are ESS's, and cover scenarios only with --suite, --scenarios or --system.
The format ids is the input of "ess verify conform select --ids", and requires --to-suite.

` + revisionHelp + `
With --system, --from and --to name stored revisions, by commit, branch, tag, label or digest.`,
		Example: `  ripple impact --from v1.0.0:spec --to spec --scenarios
  ripple impact --to spec --base origin/main --suite suite.json --format list
  ripple impact --from v1.0.0:spec --to spec --generated generated --format markdown
  ripple impact --system studio --from v1.0.0 --to v1.1.0 --format json`,
		Args: cobra.MaximumNArgs(1),
		RunE: c.run,
	}
	flags := cmd.Flags()
	c.revisions.addFlags(cmd)
	addRulesFlag(cmd, &c.rules)
	cmd.Flag("rules").Usage += ", and every format except text and json defaults to strict"
	c.output.addFlags(cmd, query.ImpactFormats())
	flags.BoolVar(&c.scenarios, "scenarios", false, "derive the scenarios from the model, instead of reading a suite")
	flags.StringVar(&c.suite, "suite", "", "a suite `file` of the before revision")
	flags.StringVar(&c.suiteInput, "suite-input", "", "an ess-conformance-input `file` that contains such a suite")
	flags.StringVar(&c.toSuite, "to-suite", "", "a suite `file` of the after revision, whose new and revised scenarios are listed; --format ids requires it")
	flags.StringArrayVar(&c.generated, "generated", nil, "also check the stamps under this generated `directory` of the before revision (repeatable)")
	flags.StringVar(&c.system, "system", "", "compare stored revisions of this `system`")
	config.AddStoreFlags(flags)
	cmd.MarkFlagsMutuallyExclusive("scenarios", "suite", "suite-input")
	return cmd
}

func (c *impactCommand) run(cmd *cobra.Command, args []string) error {
	if err := cmp.Or(assignPathArgument(args, &c.revisions.To, "--to"), c.output.resolveFormat(cmd), checkSystemFlags(cmd, c.system)); err != nil {
		return err
	}
	if err := rejectEmptyFlags(cmd, "suite", "suite-input", "to-suite", "generated"); err != nil {
		return err
	}
	if !cmd.Flags().Changed("rules") && !c.output.IsESS() {
		c.rules = query.RulesStrict
	}
	switch {
	case c.output.Format == query.FormatIDs && c.toSuite == "":
		return usageErrorf("--format ids requires --to-suite: a suite of the after revision, from `ess verify conform synthesize --suite-format 5`")
	case c.toSuite != "" && c.output.IsESS() && c.rules != query.RulesStrict:
		return usageErrorf("--to-suite has no effect on ESS's --format %s: use another format or --rules strict", c.output.Format)
	}
	if c.system != "" {
		return c.runOnStore(cmd)
	}
	return c.runOnFiles(cmd)
}

func (c *impactCommand) readOptions() (options query.ImpactOptions, err error) {
	options.Scenarios = c.scenarios
	switch {
	case c.suite != "":
		options.Suite, err = readFile(c.suite, query.ReadSuite)
	case c.suiteInput != "":
		options.Suite, err = readFile(c.suiteInput, query.ReadSuiteInput)
	}
	if err == nil && c.toSuite != "" {
		options.ToSuite, err = readFile(c.toSuite, query.ReadSuite)
	}
	if err == nil {
		options.GeneratedTree, err = readGenerated(c.generated)
	}
	return options, err
}

func (c *impactCommand) runOnFiles(cmd *cobra.Command) error {
	c.revisions.PrefetchScenarios = c.scenarios || c.output.NeedsScenarios(c.rules)
	diff, err := c.computeDiff(cmd)
	if err != nil {
		return err
	}
	options, err := c.readOptions()
	if err != nil {
		return err
	}
	options.Scenarios = options.Scenarios || c.output.NeedsScenarios(c.rules)
	impact, err := diff.Impact(cmd.Context(), options)
	if err != nil {
		return err
	}
	// ESS prints nothing on stderr here, so the hint requires a terminal.
	if c.output.Format == query.FormatText && !options.Scenarios && options.Suite == nil && isStderrTerminal(cmd) {
		defer printNotes(cmd, []string{"scenarios are not listed: add --scenarios or --suite FILE"})
	}
	return c.output.printImpact(cmd, impact)
}

func (c *impactCommand) runOnStore(cmd *cobra.Command) error {
	between, err := c.revisions.buildStoredRequest(cmd, c.system, c.rules)
	if err != nil {
		return err
	}
	options, err := c.readOptions()
	if err != nil {
		return err
	}
	return withReader(cmd, func(reader *query.Reader) error {
		impact, err := reader.ImpactReport(cmd.Context(), between, options)
		if err != nil {
			return err
		}
		return c.output.printImpact(cmd, impact)
	})
}
