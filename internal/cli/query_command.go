package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ripple/internal/config"
	"ripple/query"
)

// defaultTableRows is the default of --limit for the table format.
const defaultTableRows = 50

// queryCommand is a subcommand of history or org, whose flags and arguments set the fields of a request.
type queryCommand struct {
	*cobra.Command
	format string
	// system and limit point into the request, and are nil if it has no such field.
	system       *string
	limit        *int
	setArguments func(args []string)
	// getCause is set if the result lists an impact within one system.
	getCause func() query.Cause
}

// newQueryCommand returns the command that calls method and prints its result. use names the
// command and its arguments. The type Request determines the flags: see bindFields.
func newQueryCommand[Request any, Result query.Tabular](
	use, short, example string, method func(*query.Reader, context.Context, Request) (Result, error),
) *cobra.Command {
	return newGroupQueryCommand("history", use, short, example, method, nil)
}

// diagramWriter prints a result in a format other than a table, JSON or CSV.
type diagramWriter[Result any] struct {
	formats []string
	write   func(io.Writer, Result, query.Format) error
}

// newGroupQueryCommand is newQueryCommand for a subcommand of group. diagrams may be nil.
func newGroupQueryCommand[Request any, Result query.Tabular](
	group, use, short, example string, method func(*query.Reader, context.Context, Request) (Result, error), diagrams *diagramWriter[Result],
) *cobra.Command {
	name, _, _ := strings.Cut(use, " ")
	cmd := &cobra.Command{Use: use, Short: short, Example: strings.TrimRight("  ripple "+group+" "+name+" "+example, " ")}
	diagrams = cmp.Or(diagrams, &diagramWriter[Result]{})
	return bindQuery(cmd, diagrams.formats, func(q *queryCommand, reader *query.Reader, request Request) error {
		result, err := method(reader, cmd.Context(), request)
		if err != nil {
			return err
		}
		if slices.Contains(diagrams.formats, q.format) {
			return errors.Join(diagrams.write(cmd.OutOrStdout(), result, query.Format(q.format)), q.reportOmissions(result.Table()))
		}
		if err := q.printResult(result); err != nil {
			return err
		}
		return q.printDependentNotes(reader, result)
	})
}

// bindQuery adds the flags and arguments of Request to cmd, and makes it call run with the request that they set.
func bindQuery[Request any](cmd *cobra.Command, extraFormats []string, run func(*queryCommand, *query.Reader, Request) error) *cobra.Command {
	cmd.Args, cmd.ValidArgsFunction = cobra.NoArgs, cobra.NoFileCompletions
	q := &queryCommand{Command: cmd, format: "table"}
	var request Request
	q.bindRequest(reflect.ValueOf(&request).Elem())
	addChoiceFlag(cmd, &q.format, "format", "what to print", append([]string{"table", "json", "csv"}, extraFormats...)...)
	config.AddStoreFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := q.completeRequest(args); err != nil {
			return err
		}
		return withReader(cmd, func(reader *query.Reader) error {
			if err := q.resolveDefaultSystem(reader); err != nil {
				return err
			}
			return run(q, reader, request)
		})
	}
	return cmd
}

// completeRequest validates the flags, stores args in the request, and resolves its row limit.
func (q *queryCommand) completeRequest(args []string) error {
	if q.setArguments != nil {
		q.setArguments(args)
	}
	switch {
	case q.limit == nil:
	case *q.limit < 0:
		return usageErrorf("--limit is %d: set a positive row count, or 0 for all", *q.limit)
	case slices.Contains(idFormats, q.format) && q.Flags().Changed("limit"):
		return usageErrorf("--format %s prints every pending scenario: omit --limit", q.format)
	case q.format == "table" && !q.Flags().Changed("limit"):
		*q.limit = defaultTableRows
	case *q.limit == 0:
		*q.limit = math.MaxInt
	}
	return rejectEmptyFlags(q.Command, "system", "from", "to", "at", "since", "until", "implementation")
}

// resolveDefaultSystem selects the store's only system if --system is not set.
func (q *queryCommand) resolveDefaultSystem(reader *query.Reader) error {
	if q.system == nil || *q.system != "" {
		return nil
	}
	names, err := reader.SystemNames(q.Context())
	switch {
	case err != nil:
		return err
	case len(names) == 0:
		return errors.New("the store is empty: run `ripple ingest PATH --history`")
	case len(names) > 1:
		return usageErrorf("the store has several systems: set --system, one of %s", query.OneLine(strings.Join(names, ", ")))
	}
	*q.system = names[0]
	return nil
}

func (q *queryCommand) printResult(result query.Tabular) (err error) {
	table := result.Table()
	switch out := q.OutOrStdout(); q.format {
	case "json":
		err = writeJSON(out, result)
	case "csv":
		err = table.Sanitize().WriteCSV(out)
	default:
		err = table.WriteText(out)
	}
	return errors.Join(err, q.reportOmissions(table))
}

// reportOmissions notes the rows that the limit omits, and returns an error for each unreadable system.
func (q *queryCommand) reportOmissions(table query.Table) (err error) {
	if table.Omitted > 0 {
		printStderr(q.Command, "note: %d more are not shown; --limit 0 shows all", table.Omitted)
	}
	for _, system := range table.Unreadable {
		err = errors.Join(err, fmt.Errorf("the result omits system %q: %s", system.System, query.OneLine(system.Reason)))
	}
	return err
}

// printTipNote notes that an empty revision selects an ancestor of the default branch's tip, if the tip has no model.
func printTipNote(cmd *cobra.Command, reader *query.Reader, system, revision string) error {
	if revision != "" {
		return nil
	}
	var request query.RevisionRequest
	request.System = system
	tip, err := reader.Revision(cmd.Context(), request)
	if err == nil && tip.Digest == "" {
		printStderr(cmd, "note: the tip %s does not compile or exceeds a limit, so the result ends at the last revision that has a model", tip.Name)
	}
	return err
}

// printDependentNotes prints what the table of an impact omits about other systems.
func (q *queryCommand) printDependentNotes(reader *query.Reader, result query.Tabular) error {
	summary, _ := result.(query.ImpactSummary)
	if q.getCause == nil {
		printNotes(q.Command, summary.Warnings)
		return nil
	}
	summary, err := reader.Impact(q.Context(), q.getCause())
	printNotes(q.Command, query.ListDependentNotes(summary.DependentSummary))
	return err
}

// bindRequest calls bindFields for request and for each struct that it embeds, at any depth.
func (q *queryCommand) bindRequest(request reflect.Value) {
	q.bindFields(request.Addr().Interface())
	for field, value := range request.Fields() {
		if field.Anonymous {
			q.bindRequest(value)
		}
	}
}

// bindFields adds the flags and arguments for the fields that the struct *part declares itself.
func (q *queryCommand) bindFields(part any) {
	flags := q.Flags()
	switch r := part.(type) {
	case *query.InSystem:
		q.system = &r.System
		flags.StringVar(q.system, "system", "", "the stored `system` (default: the only one)")
	case *query.UnderRules:
		r.Rules = query.RulesStrict.String()
		registerRulesFlag(q.Command, query.RulesStrict, func(rules query.Rules) { r.Rules = rules.String() })
	case *query.Paging:
		q.bindLimit(&r.Limit)
	case *query.Folding:
		q.bindLimit(&r.Size)
	case *query.AtRevision:
		flags.StringVar(&r.Revision, "at", "", "the `revision` (default: the latest)")
	case *query.Between:
		flags.StringVar(&r.From, "from", "", "the before `revision` (default: the one before --to)")
		flags.StringVar(&r.To, "to", "", "the after `revision` (default: the latest)")
	case *query.Window:
		flags.StringVar(&r.From, "from", "", "start after this `revision`")
		flags.StringVar(&r.To, "to", "", "end at this branch, tag or `revision` (default: the latest)")
		q.bindWindowLimits(&r.Since, &r.Until, &r.Last)
	case *query.OrganizationWindow:
		q.bindWindowLimits(&r.Since, &r.Until, &r.Last)
	case *query.OwnerFilter:
		flags.StringArrayVar(&r.Owners, "owner", nil, "keep only what this `owner` of ripple.yaml owns (repeatable)")
	case *query.MirrorsRequest:
		flags.StringVar(&r.System, "system", "", "keep only mirrors whose copy or original is in this `system`")
	case *query.OrganizationChangeLogRequest:
		q.bindChangeFilter(&r.Verdicts, &r.Search)
	case *query.OrganizationHotSpotsRequest:
		q.bindMetric(&r.By)
	case *query.SystemPreference:
		flags.StringVar(&r.Prefer, "prefer", "", "among equally good matches, list those of this `system` first")
	case *query.ChangeSearchRequest:
		q.bindSearchTerms(&r.Text)
	case *query.OrganizationSearchRequest:
		q.bindSearchTerms(&r.Text)
		q.bindKinds(&r.Kinds)
	case *query.Cause:
		flags.StringVar(&r.Change, "change", "", "follow only the change with this `id`")
	case *query.Selection:
		addChoiceFlag(q.Command, &r.List, "list", "keep only one list", "constructs", "scenarios", "artifacts")
		q.bindSearch(&r.Search)
	case *query.RevisionsRequest:
		flags.BoolVar(&r.All, "all", false, "list the revisions of every branch")
		q.bindSearch(&r.Search)
	case *query.ChangesRequest:
		q.bindChangeFilter(&r.Verdicts, &r.Search)
	case *query.ChangeLogRequest:
		q.bindChangeFilter(&r.Verdicts, &r.Search)
	case *query.ReasonsRequest:
		q.bindArguments(&r.Node)
	case *query.TimelineRequest:
		q.bindArguments(&r.Node)
		flags.StringVar(&r.Member, "member", "", "keep only changes to the field, variant or outcome of this `name`")
		flags.BoolVar(&r.Paths, "paths", true, "compute the path for each revision that reached the node")
		addChoiceFlag(q.Command, &r.Only, "only", "keep only one kind of entry", "changes", "reached")
	case *query.HotSpotsRequest:
		q.bindMetric(&r.By)
	case *query.CouplingRequest:
		r.By = "component"
		addChoiceFlag(q.Command, &r.By, "by", "what to group constructs by", "component", "domain")
		flags.StringVar(&r.Source, "source", "", "keep only the changes of this component or domain")
		flags.StringVar(&r.Target, "target", "", "keep only what reached this component or domain")
	case *query.SearchRequest:
		q.bindSearchTerms(&r.Text)
		q.bindKinds(&r.Kinds)
	case *query.NodeRequest:
		q.bindArguments(&r.Node)
	case *query.LinksRequest:
		q.bindDirection(&r.Direction)
	case *query.NeighbourhoodRequest:
		q.bindDirection(&r.Direction)
		flags.IntVar(&r.Depth, "depth", 1, "how many `hops` to follow")
		q.bindKinds(&r.Kinds)
	case *query.OverviewRequest:
		flags.StringArrayVar(&r.Expand, "expand", nil, "show the members of this domain or `component` (repeatable)")
		q.bindKinds(&r.Kinds)
	case *query.MembersRequest:
		q.bindKinds(&r.Kinds)
	case *query.TraceRequest:
		q.bindArguments(&r.Source, &r.Target)
	case *query.OwedRequest:
		q.getCause = func() query.Cause { return r.Cause }
	case *query.DependentsRequest:
		q.Args, q.setArguments = cobra.ArbitraryArgs, func(constructs []string) { r.WhatIf = constructs }
		addChoiceFlag(q.Command, &r.List, "list", "keep only one list", "constructs", "scenarios")
		flags.StringVar(&r.Dependent, "dependent", "", "keep only the rows of this `system`")
	case *query.PendingRequest:
		flags.StringVar(&r.Implementation, "implementation", "", "the `name` in its reports, without the version for all versions (default: the only one)")
		addRepeatedChoiceFlag(q.Command, &r.Statuses, "status", "keep only this status (repeatable)", query.ListPendingStatuses()...)
		q.bindSearch(&r.Search)
	case *whatIfRequest:
		q.getCause = r.getCause
		q.Args, q.setArguments = cobra.MinimumNArgs(1), func(constructs []string) { r.constructs = constructs }
	}
}

// bindArguments requires one positional argument for each of fields, and stores it there.
func (q *queryCommand) bindArguments(fields ...*string) {
	q.Args = cobra.ExactArgs(len(fields))
	q.setArguments = func(args []string) {
		for i, arg := range args {
			*fields[i] = arg
		}
	}
}

func (q *queryCommand) bindLimit(limit *int) {
	q.limit = limit
	q.Flags().IntVar(limit, "limit", 0, fmt.Sprintf("the most `rows` to print, or 0 for all (default: %d in a table, else all)", defaultTableRows))
}

func (q *queryCommand) bindWindowLimits(since, until *string, last *int) {
	q.Flags().StringVar(since, "since", "", "omit revisions before this `date` or RFC 3339 time")
	q.Flags().StringVar(until, "until", "", "omit revisions after this `date` or RFC 3339 time")
	q.Flags().IntVar(last, "last", 0, "keep only the newest `N` revisions")
}

func (q *queryCommand) bindMetric(by *string) {
	*by = "changes"
	addChoiceFlag(q.Command, by, "by", "what to rank by", "changes", "reach", "breaking", "scenarios", "artifacts")
}

func (q *queryCommand) bindSearchTerms(text *string) {
	q.Args, q.setArguments = cobra.ArbitraryArgs, func(terms []string) { *text = strings.Join(terms, " ") }
}

func (q *queryCommand) bindSearch(search *string) {
	q.Flags().StringVar(search, "match", "", "keep only rows that contain these `words`")
}

func (q *queryCommand) bindChangeFilter(verdicts *[]string, search *string) {
	addRepeatedChoiceFlag(q.Command, verdicts, "verdict", "keep only this verdict (repeatable)", "breaking", "unknown", "compatible")
	q.bindSearch(search)
}

func (q *queryCommand) bindKinds(kinds *[]string) {
	q.Flags().StringSliceVar(kinds, "kind", nil, "keep only nodes of these `kinds`, such as type or scenario")
}

func (q *queryCommand) bindDirection(direction *string) {
	*direction = "both"
	addChoiceFlag(q.Command, direction, "direction", "the direction of the edges to follow", "dependents", "dependencies", "both")
}
