// Command bench times whole Ripple processes and HTTP requests on real and generated specifications, beside ess if
// it is on PATH and an older Ripple if --baseline is set. It prints a Markdown table of each result against its targets.
//
// Run it from the repository's root: go run ./internal/dev/bench --help
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"ripple/internal/dev/neo4jdev"
)

type options struct {
	rows, stores                                         []string
	constructs, commits, runs, requests                  int
	seed                                                 uint64
	loadDuration                                         time.Duration
	inputs, synth, ripple, baseline, adopters, smallPair string
	onlyPrepare                                          bool
}

// bench is one benchmark run. It makes a pass over the selected rows for each program.
type bench struct {
	options
	table
	scratch string
	// programs are the baseline, if any, and then Ripple. program is that of the current pass.
	programs []string
	program  string
	samples  map[job]*jobSamples
	// server is the Neo4j of the current pass: an older program cannot open what a newer one has written.
	server       *neo4jdev.Server
	neo4jVersion string
}

// rowGroup is a set of rows that share their input and their processes.
type rowGroup struct {
	rows []string
	run  func(*bench, context.Context)
}

var rowGroups = []rowGroup{
	{[]string{"start"}, (*bench).measureStartup},
	{[]string{"adopters"}, (*bench).measureAdopterPairs},
	{[]string{"adopter-history"}, (*bench).measureAdopterHistories},
	{[]string{"pairs"}, (*bench).measureGeneratedPairs},
	{[]string{"scale"}, (*bench).measureComparisonScaling},
	{[]string{"ingest", "api", "load"}, onEachStore((*bench).measureHistory)},
	{[]string{"single-file"}, onEachStore((*bench).measureSingleFile)},
	{[]string{"branches"}, onEachStore((*bench).measureBranches)},
	{[]string{"first-ingest", "scale-ingest"}, onEachStore((*bench).measureFirstIngests)},
}

func main() {
	log.SetFlags(log.Ltime)
	o, err := parseOptions(os.Args[1:])
	if errors.Is(err, pflag.ErrHelp) {
		return
	}
	if err == nil {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		err = runBenchmark(ctx, o, os.Stdout)
		stop()
	}
	if err != nil {
		log.Fatal(err)
	}
}

func parseOptions(args []string) (o options, err error) {
	var allRows []string
	for _, g := range rowGroups {
		allRows = append(allRows, g.rows...)
	}
	flags := pflag.NewFlagSet("bench", pflag.ContinueOnError)
	flags.StringSliceVar(&o.rows, "rows", allRows, "the rows to measure")
	flags.StringSliceVar(&o.stores, "stores", []string{sqlite, neo4j}, "the stores to measure")
	flags.IntVar(&o.constructs, "constructs", 10_000, "the size of the system; some rows use a tenth or ten times as many")
	flags.IntVar(&o.commits, "commits", 1000, "the length of the history")
	flags.IntVar(&o.runs, "runs", 3, "how many runs to take the median of; short commands run several times as often")
	flags.IntVar(&o.requests, "requests", 60, "how many distinct requests of each kind to send")
	flags.Uint64Var(&o.seed, "seed", 1, "the seed of the inputs and the requests")
	flags.DurationVar(&o.loadDuration, "load", time.Minute, "how long the clients of the load row send requests")
	flags.StringVar(&o.inputs, "inputs", "", "keep the generated inputs in this `directory`, and reuse those that it has")
	flags.BoolVar(&o.onlyPrepare, "prepare", false, "only generate the inputs of all rows into --inputs")
	flags.StringVar(&o.synth, "synth", "", "generate the pairs and the linear history with this Python `script` (synth.py)")
	flags.StringVar(&o.ripple, "ripple", "", "time this `program`, instead of building one")
	flags.StringVar(&o.baseline, "baseline", "", "also time this older `program`, and show each ratio to it")
	flags.StringVar(&o.adopters, "adopters", "", "a `directory` of git bundles, each with a specification in spec/ on main; the adopter rows require it")
	flags.StringVar(&o.smallPair, "small-pair", "examples/revision-pair", "the `directory` with before/ and after/ for the start row")
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	for _, choice := range [][2][]string{{o.rows, allRows}, {o.stores, {sqlite, neo4j}}, {flags.Args(), nil}} {
		for _, value := range choice[0] {
			if !slices.Contains(choice[1], value) {
				return o, fmt.Errorf("%q is not one of [%s]", value, strings.Join(choice[1], ", "))
			}
		}
	}
	if o.constructs < 100 || o.commits < 20 || o.runs < 1 || o.requests < 1 {
		return o, errors.New("the minimums are --constructs 100, --commits 20, --runs 1 and --requests 1")
	}
	return o, nil
}

func (o *options) isRowSelected(row string) bool { return slices.Contains(o.rows, row) }

// runBenchmark measures the selected rows and prints the table to out, even if some rows failed.
func runBenchmark(ctx context.Context, o options, out io.Writer) (err error) {
	b := &bench{options: o, table: table{baselines: map[string]quantity{}}, samples: map[job]*jobSamples{}}
	if b.scratch, err = os.MkdirTemp("", "ripple-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	b.inputs = cmp.Or(b.inputs, b.getScratchPath("inputs"))
	if b.onlyPrepare {
		return catchAbort(func() { b.ensureAllInputs(ctx) })
	}
	if err := catchAbort(func() { b.buildPrograms(ctx) }); err != nil {
		return err
	}
	for i, program := range b.programs {
		b.program, b.isBaselinePass = program, i < len(b.programs)-1
		for _, g := range rowGroups {
			if slices.ContainsFunc(g.rows, b.isRowSelected) && ctx.Err() == nil {
				b.runRows(strings.Join(g.rows, ", "), func() { g.run(b, ctx) })
			}
		}
		if b.server != nil {
			err, b.server = errors.Join(err, b.server.Close()), nil
		}
	}
	fmt.Fprint(out, b.formatPreamble(), "\n", b.formatTable())
	return errors.Join(err, b.failures, ctx.Err())
}

func (b *bench) buildPrograms(ctx context.Context) {
	args := []string{"build", "-o", b.scratch, "ripple/internal/dev/bench/launch", "ripple/internal/dev/bench/empty"}
	if b.ripple == "" {
		args, b.ripple = append(args, "ripple"), b.getScratchPath("ripple")
	}
	must(runCommand(exec.CommandContext(ctx, "go", args...)))
	for _, program := range []string{b.baseline, b.ripple} {
		if program != "" {
			b.programs = append(b.programs, b.copyProgram(program))
		}
	}
}

// copyProgram returns the path of a new copy of program. How a file entered the page cache changes
// its start time by a fifth, so each compared program is copied by the same call.
func (b *bench) copyProgram(program string) string {
	path := filepath.Join(must(os.MkdirTemp(b.scratch, "program")), filepath.Base(program))
	abortOnError(os.WriteFile(path, must(os.ReadFile(program)), 0o700))
	return path
}

func (b *bench) getScratchPath(name string) string { return filepath.Join(b.scratch, name) }
