package ingest

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"ripple/internal/base/diag"
	"ripple/internal/source"
	"ripple/internal/store"
)

// job is the desired state of a system. Running it is idempotent: it writes only what the store lacks.
type job struct {
	// checkSystem, if set, may reject the system's name before anything is written.
	checkSystem func(name string) error
	items       []*jobItem
	// resultItem is the item that the Result describes.
	resultItem *jobItem
	refPolicy  refPolicy
	// claim, if set, must match the system's source.
	claim *sourceClaim
	// stopsAtStoredAncestors omits the ancestors of stored commits, since the oldest commit of a shallow clone
	// need not change the specification.
	stopsAtStoredAncestors bool
	// buildFinalBatch, if set, returns the lineages and refs to write after the items.
	buildFinalBatch func(*store.Draft) store.Batch
}

// jobItem is one revision of a job.
type jobItem struct {
	// revision has the metadata that is known before the files are read. Its ID is set only in a replay.
	revision store.Revision
	// readFiles returns the specification, the scenario files and ripple.yaml, as source.JoinFiles combines them.
	readFiles   func(context.Context) ([]File, error)
	mustCompile bool
	root        string
	// trustsCommit skips reading the files if the commit is already stored.
	trustsCommit bool
	// lacksFiles means that the item is from a historyManifest, and its commit must be stored.
	lacksFiles bool
	// changesOnlyEntry is source.Commit.ChangesOnlyEntry.
	changesOnlyEntry bool

	lineage     store.Lineage
	parentName  string // a revision name that overrides lineage
	followsLast bool   // the parent is the last stored revision

	refs      []store.Ref
	suite     *Suite
	generated Tree
	reports   []*Report
	// replaySource is the generation that a replayed item comes from, or nil.
	replaySource *store.Draft

	// manifestWarnings are about listed scenario files that could not be read, and scenarioWarnings
	// about the content of the others.
	manifestWarnings, scenarioWarnings diag.List

	// projectNotes report an invalid ripple.yaml.
	projectNotes []string

	// seq is the revision's number, once it has been found or added.
	seq store.Seq
	// notes are those of Result, once the attachments are stored.
	notes []string
}

func newItem(c source.Commit, read func(context.Context) ([]File, error)) *jobItem {
	item := &jobItem{
		revision:  store.Revision{Commit: c.ID, Path: sanitizeText(c.Path), Author: sanitizeText(c.Author), Time: clampTime(c.Time), Subject: sanitizeText(c.Subject)},
		lineage:   store.Lineage{Parents: c.Parents, Provisional: c.Provisional},
		readFiles: read, changesOnlyEntry: c.ChangesOnlyEntry,
	}
	if !c.CommitTime.IsZero() {
		item.revision.Time = clampTime(c.CommitTime)
		item.revision.AuthorTime = clampTime(cmp.Or(c.Time, c.CommitTime))
	}
	return item
}

// clampTime returns t in UTC, or the Unix epoch for a date that git allows and RFC 3339 does not.
func clampTime(t time.Time) time.Time {
	if t = t.UTC(); t.Year() < 0 || t.Year() > 9999 {
		return time.Unix(0, 0).UTC()
	}
	return t
}

// listNameCandidates returns the items that may name the system, in order of preference: resultItem and its
// ancestors along first parents, and then the others, last first.
func (j job) listNameCandidates() []*jobItem {
	remaining := map[string]*jobItem{}
	for _, item := range j.items {
		remaining[item.revision.Commit] = item
	}
	var candidates []*jobItem
	for item := j.resultItem; item != nil; item = remaining[item.lineage.Parents[0]] {
		delete(remaining, item.revision.Commit)
		if candidates = append(candidates, item); len(item.lineage.Parents) == 0 {
			break
		}
	}
	for _, item := range slices.Backward(j.items) {
		candidates = append(candidates, item)
	}
	return candidates
}

// isReplayed reports whether the item comes from a store, and so has been validated.
func (item *jobItem) isReplayed() bool { return item.replaySource != nil }

// findStored returns the item's Seq in d if it can be determined without reading its files, or zero.
func (item *jobItem) findStored(d *store.Draft) store.Seq {
	if item.isReplayed() {
		return d.FindRevision(item.revision.ID)
	}
	if item.lacksFiles {
		return d.FindRevision(item.revision.Commit)
	}
	if seq := d.FindRevision(item.revision.Commit); item.trustsCommit && seq != 0 {
		if known := d.Revision(seq); known.Commit == item.revision.Commit && known.Path == item.revision.Path {
			return seq
		}
	}
	return 0
}

// unreadableError lists why a commit's files are not a specification. It is stored like compile errors.
type unreadableError []string

func (u unreadableError) Error() string { return strings.Join(u, "\n") }

// ListLines implements diag.MultilineError.
func (u unreadableError) ListLines() []string { return strings.Split(u.Error(), "\n") }
