package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"ripple/internal/delta"
)

// ess is ESS's own program, the peer for the commands that it also has.
const ess = "ess"

// forEachAdopter calls measure with the name and a clone of each bundle in b.adopters, even after one has failed.
func (b *bench) forEachAdopter(ctx context.Context, measure func(adopter, repository string)) {
	if b.adopters == "" {
		log.Println("skipping the adopters: --adopters is not set")
		return
	}
	bundles := must(filepath.Glob(filepath.Join(must(filepath.Abs(b.adopters)), "*.bundle")))
	if len(bundles) == 0 {
		abortOnError(fmt.Errorf("--adopters %s has no *.bundle", b.adopters))
	}
	for _, bundle := range bundles {
		adopter, repository := strings.TrimSuffix(filepath.Base(bundle), ".bundle"), b.getScratchPath(filepath.Base(bundle))
		b.runRows(adopter, func() {
			if _, err := os.Stat(repository); err != nil {
				runGit(ctx, b.scratch, "clone", "--quiet", "--branch", "main", bundle, repository)
			}
			measure(adopter, repository)
		})
	}
}

// findLastChange returns the revisions of the adopter's newest record in commits.jsonl, or else of its last commit.
func (b *bench) findLastChange(ctx context.Context, adopter, repository string) (before, after string) {
	records, err := os.ReadFile(filepath.Join(b.adopters, "commits.jsonl"))
	if !errors.Is(err, os.ErrNotExist) {
		abortOnError(err)
	}
	commits := strings.Fields(runGit(ctx, repository, "rev-list", "main"))
	before, after = "main~1", "main"
	for line := range bytes.Lines(records) {
		record := gjson.ParseBytes(line)
		index := slices.IndexFunc(commits, func(id string) bool { return strings.HasPrefix(id, record.Get("after").Str) })
		if record.Get("adopter").Str == adopter && index >= 0 {
			before, after, commits = record.Get("before").Str, commits[index], commits[:index]
		}
	}
	return before, after
}

// requiresLine matches the line of a manifest with which ESS rejects every release but one.
var requiresLine = regexp.MustCompile(`(?m)^requires:.*\n`)

// exportLastChange returns a directory with the specifications of findLastChange in before/ and after/.
func (b *bench) exportLastChange(ctx context.Context, adopter, repository string) string {
	dir := repository + "-pair"
	before, after := b.findLastChange(ctx, adopter, repository)
	for name, commit := range map[string]string{"before": before, "after": after} {
		runGit(ctx, repository, "read-tree", commit+":spec")
		runGit(ctx, repository, "checkout-index", "--all", "--force", "--prefix", filepath.Join(dir, name)+"/")
		for _, path := range must(filepath.Glob(filepath.Join(dir, name, "*.yaml"))) {
			abortOnError(os.WriteFile(path, requiresLine.ReplaceAll(must(os.ReadFile(path)), nil), 0o600))
		}
	}
	runGit(ctx, repository, "reset", "--quiet")
	return dir
}

// peerCommand collects the results of a command that ESS also has.
type peerCommand struct {
	name                         string
	minSpeedup, minMedianSpeedup float64
	walls, speedups              []quantity
}

func (b *bench) measureAdopterPairs(ctx context.Context) {
	essVersion, essErr := runCommand(exec.CommandContext(ctx, ess, "--version"))
	peerCommands := []*peerCommand{
		{name: "`diff --fail-on breaking`", minSpeedup: 2, minMedianSpeedup: 10},
		{name: "`impact --format json`", minSpeedup: noTarget, minMedianSpeedup: 50},
	}
	b.forEachAdopter(ctx, func(adopter, repository string) {
		dir, runCount := b.exportLastChange(ctx, adopter, repository), 3*b.runs
		jobs := []job{
			newDiffJob(dir, runCount),
			{dir: dir, args: impactArgs, runCount: runCount},
			{dir: dir, args: "check --format markdown" + revisionFlags, runCount: runCount, isGate: true},
			{dir: dir, args: "impact --format list" + revisionFlags, runCount: runCount},
		}
		if essErr == nil {
			jobs = append(jobs, job{dir, ess, "verify " + diffArgs, runCount, true}, job{dir, ess, "verify " + impactArgs, 1, false})
		}
		usages := b.measureJobs(ctx, jobs...)
		essUsages := usages[4:]
		if len(essUsages) > 0 && !b.isBaselinePass {
			// Without `requires`, Ripple's default rules are older than those of ESS's release.
			rulesFlag := "--rules=" + delta.RulesOfRelease(strings.TrimPrefix(essVersion, ess+" ")).String()
			diff, impact := b.runJob(ctx, jobs[0], "diff", rulesFlag), b.runJob(ctx, jobs[1], "impact", rulesFlag)
			if diff.status != essUsages[0].status || !bytes.Equal(diff.readOutput(), essUsages[0].readOutput()) {
				abortOnError(fmt.Errorf("%s: the output or exit status of diff differs from ESS's", adopter))
			}
			abortOnError(checkImpactCovers(string(impact.readOutput()), string(essUsages[1].readOutput())))
		}
		for i, command := range peerCommands {
			var comparisons []comparison
			if command.walls = append(command.walls, usages[i].wall); len(essUsages) > 0 {
				speedup := essUsages[i].wall.amount / usages[i].wall.amount
				command.speedups = append(command.speedups, quantity{amount: speedup})
				comparisons = append(comparisons, compareSpeedup(speedup, "ess, "+essUsages[i].wall.String(), command.minSpeedup))
			}
			b.addRow(adopter+": "+command.name, usages[i].wall, noTarget, comparisons...)
		}
		for i, name := range []string{"`check --format markdown`", "`impact --format list`"} {
			b.addRow(adopter+": "+name, usages[2+i].wall, noTarget, compareRatio(usages[2+i].wall, usages[0].wall, "its `diff`", 2))
		}
	})
	for _, command := range peerCommands {
		var comparisons []comparison
		if len(command.speedups) > 0 {
			comparisons = append(comparisons, compareSpeedup(computePercentile(command.speedups, 50).amount, ess, command.minMedianSpeedup))
		}
		if len(command.walls) > 0 {
			b.addRow(fmt.Sprintf("Median of %d adopters: %s", len(command.walls), command.name), computePercentile(command.walls, 50), noTarget, comparisons...)
		}
	}
}

// checkImpactCovers returns an error unless Ripple's impact document has the delta of ESS's, and every impact and
// artifact of it. Ripple follows more edges than ESS, so it may list more.
func checkImpactCovers(rippleJSON, essJSON string) error {
	for _, path := range []string{"[delta]", "[artifacts.answer]", "impacts.#.[change,target]", "artifacts.owed.#.path"} {
		actual := listStrings(gjson.Get(rippleJSON, path))
		for _, expected := range listStrings(gjson.Get(essJSON, path)) {
			if !slices.Contains(actual, expected) {
				return fmt.Errorf("%s of the impact lacks ESS's %.200s", path, expected)
			}
		}
	}
	return nil
}

func (b *bench) measureAdopterHistories(ctx context.Context) {
	b.forEachAdopter(ctx, func(adopter, repository string) {
		u, commitCount := b.measureIngest(ctx, sqlite, repository, historyArgs, b.runs), countCommits(ctx, repository)
		work := fmt.Sprintf("%s: `ingest --history`, %d commits, SQLite: ", adopter, commitCount)
		b.addRow(work+"CPU time a commit", u.cpu.divideBy(commitCount), halved)
		b.addRow(work+"peak memory", u.peak, noTarget, compareToLimit(u.peak, quantity{200 << 20, unitBytes}))
	})
}
