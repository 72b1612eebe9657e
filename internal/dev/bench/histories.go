package main

import (
	"context"
	"strconv"
	"strings"
)

const historyArgs = "ingest spec --history"

// replay is a repository that is advanced through a generated history, so that one store can be
// measured at several lengths.
type replay struct {
	*bench
	target
	dir, origin string
	commitIDs   []string
	// ingestTime is the total duration of the ingest runs so far.
	ingestTime quantity
}

func (r *replay) advanceTo(ctx context.Context, length int) {
	runGit(ctx, r.dir, "fetch", "--quiet", "--update-head-ok", r.origin, r.commitIDs[length-1]+":refs/heads/main")
	runGit(ctx, r.dir, "reset", "--quiet", "--hard")
}

func (r *replay) ingestTo(ctx context.Context, length int) {
	r.advanceTo(ctx, length)
	r.ingestTime.amount += r.runIngest(ctx, r.target, r.dir, historyArgs).wall.amount
}

// measureHistory measures the rows that share one long history. It ingests in three runs, whose times are summed:
// the first commit, the first tenth, and the rest. The load row then ingests as many commits again.
func (b *bench) measureHistory(ctx context.Context, t target) {
	r := &replay{bench: b, target: t, dir: b.getScratchPath(t.system), origin: b.ensureLinearHistory(ctx), ingestTime: newDuration(0)}
	r.commitIDs = strings.Fields(runGit(ctx, r.origin, "rev-list", "--reverse", "main"))
	runGit(ctx, b.scratch, "init", "--quiet", "--initial-branch=main", r.dir)
	r.ingestTo(ctx, 1)
	firstSizes := t.measureSizes(ctx)
	var shortP95s []quantity
	if b.isRowSelected("api") {
		r.ingestTo(ctx, b.commits/10)
		shortP95s, _ = r.measureLatencies(ctx, pointRequests)
	}
	r.ingestTo(ctx, b.commits)
	if b.isRowSelected("ingest") {
		work := formatGrouped("`ingest --history`, %d commits, %s: ", b.commits, t.title)
		b.addRow(work+"a commit", r.ingestTime.divideBy(b.commits), noRegression)
		for i, size := range t.measureSizes(ctx) {
			b.addRow(work+size.metric, size.quantity, noRegression, compareRatio(size.quantity, firstSizes[i].quantity, "the first commit", 3))
		}
	}
	if b.isRowSelected("api") {
		b.runRows("api, "+t.title, func() { r.addAPIRows(ctx, shortP95s) })
	}
	if b.isRowSelected("load") {
		r.addLoadRows(ctx)
	}
}

func (b *bench) measureSingleFile(ctx context.Context, t target) {
	b.measureHistoryShape(ctx, t, "one large file", b.ensureSingleFileHistory(ctx))
}

func (b *bench) measureBranches(ctx context.Context, t target) {
	b.measureHistoryShape(ctx, t, "two long-lived branches", b.ensureBranchedHistory(ctx))
}

func (b *bench) measureHistoryShape(ctx context.Context, t target, shape, repository string) {
	u, commitCount := b.runIngest(ctx, t, repository, historyArgs), countCommits(ctx, repository)
	work := formatGrouped("`ingest --history`, %s, %d commits, %s: ", shape, commitCount, t.title)
	b.addRow(work+"a commit", u.wall.divideBy(commitCount), noRegression)
	b.addRow(work+"peak memory", u.peak, noRegression)
	for _, size := range t.measureSizes(ctx) {
		b.addRow(work+size.metric, size.quantity, noRegression)
	}
}

func countCommits(ctx context.Context, repository string) int {
	return must(strconv.Atoi(runGit(ctx, repository, "rev-list", "--count", "--all")))
}

func (b *bench) measureFirstIngests(ctx context.Context, t target) {
	const args = "ingest before"
	command := "`ingest` into " + t.title
	base := b.measureIngest(ctx, t.kind, b.ensurePair(ctx, pairSize{b.constructs, fewEdits}), args, b.runs)
	b.addUsageRows(formatGrouped("%s, %d constructs", command, b.constructs), base, t.maxImprovedRatio)
	if b.isRowSelected("scale-ingest") {
		// One run, since each leaves its millions of relationships in the server.
		b.addScalingRows(command, base, b.measureIngest(ctx, t.kind, b.ensurePair(ctx, pairSize{10 * b.constructs, fewEdits}), args, 1))
	}
}
