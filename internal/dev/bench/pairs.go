package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	fewEdits      = 10
	revisionFlags = " --from before --to after"
	diffArgs      = "diff --fail-on breaking" + revisionFlags
	impactArgs    = "impact --format json" + revisionFlags
)

type pairSize struct{ constructs, edits int }

func (b *bench) listPairSizes() []pairSize {
	return []pairSize{{b.constructs, fewEdits}, {b.constructs, b.constructs / 100 * 50}, {max(100, b.constructs/10), fewEdits}}
}

func newDiffJob(dir string, runCount int) job {
	return job{dir: dir, args: diffArgs, runCount: runCount, isGate: true}
}

func (b *bench) measureStartup(ctx context.Context) {
	runCount := 15 * b.runs // a run takes milliseconds, so it is noisy
	usages := b.measureJobs(ctx, job{program: b.getScratchPath("empty"), runCount: runCount},
		job{args: "version", runCount: runCount}, newDiffJob(b.smallPair, runCount))
	empty, version, diff := usages[0].wall, usages[1].wall, usages[2].wall
	b.addRow("`version`", version, noTarget, compareRatio(version, empty, "an empty Go program", 5))
	b.addRow("`diff` of "+filepath.Base(b.smallPair), diff, noRegression, compareRatio(diff, empty, "an empty Go program", 10))
}

// ensureCheckedPair is ensurePair, and aborts unless the delta has the IDs that the generator expects.
func (b *bench) ensureCheckedPair(ctx context.Context, size pairSize) string {
	dir := b.ensurePair(ctx, size)
	ids := listStrings(gjson.GetBytes(b.runJob(ctx, newDiffJob(dir, 1), "stdout", "--format", "json").readOutput(), "changes.#.id"))
	expected := strings.Fields(string(must(os.ReadFile(filepath.Join(dir, "expected-ids.txt")))))
	if slices.Sort(ids); !slices.Equal(ids, expected) {
		abortOnError(fmt.Errorf("the delta of %s is not its expected-ids.txt", dir))
	}
	return dir
}

func listStrings(array gjson.Result) (texts []string) {
	for _, item := range array.Array() {
		texts = append(texts, item.String())
	}
	return texts
}

func (b *bench) measureDiffAndImpact(ctx context.Context, constructs, runCount int) (diff, impact usage) {
	dir := b.ensureCheckedPair(ctx, pairSize{constructs, fewEdits})
	usages := b.measureJobs(ctx, newDiffJob(dir, runCount), job{dir: dir, args: impactArgs + " --scenarios", runCount: runCount})
	return usages[0], usages[1]
}

func (b *bench) measureGeneratedPairs(ctx context.Context) {
	diff, impact := b.measureDiffAndImpact(ctx, b.constructs, 3*b.runs)
	for _, size := range b.listPairSizes() {
		u := b.measureJobs(ctx, newDiffJob(b.ensureCheckedPair(ctx, size), 3*b.runs))[0]
		b.addUsageRows(formatGrouped("`diff`, %d constructs, %d edits", size.constructs, size.edits), u, noRegression)
	}
	work := formatGrouped("`impact --scenarios --format json`, %d constructs", b.constructs)
	b.addUsageRows(work, impact, noRegression, compareRatio(impact.wall, diff.wall, "its `diff`", 2))
}

func (b *bench) measureComparisonScaling(ctx context.Context) {
	diff, impact := b.measureDiffAndImpact(ctx, b.constructs, 3*b.runs)
	largeDiff, largeImpact := b.measureDiffAndImpact(ctx, 10*b.constructs, b.runs)
	b.addScalingRows("`diff`", diff, largeDiff)
	b.addScalingRows("`impact`", impact, largeImpact)
}

// addUsageRows adds a row for the wall time of u, to which the last arguments apply, and one for its peak memory.
func (b *bench) addUsageRows(work string, u usage, maxBaselineRatio float64, comparisons ...comparison) {
	b.addRow(work, u.wall, maxBaselineRatio, comparisons...)
	b.addRow(work+": peak memory", u.peak, noRegression)
}

func (b *bench) addScalingRows(command string, base, large usage) {
	const maxRatio = 12
	work, baseName := formatGrouped("%s, %d constructs", command, 10*b.constructs), formatGrouped("that of %d", b.constructs)
	b.addRow(work, large.wall, noRegression, compareRatio(large.wall, base.wall, baseName, maxRatio))
	b.addRow(work+": peak memory", large.peak, noRegression, compareRatio(large.peak, base.peak, baseName, maxRatio))
}
