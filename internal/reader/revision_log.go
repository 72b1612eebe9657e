package reader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"ripple/internal/base/sliceutil"
	"ripple/internal/history"
	"ripple/internal/store"
	"ripple/query/api"
)

// shortIDLength is the number of digits of a revision id in a display name.
const shortIDLength = 8

// maxCaveatCommits is the number of commits that a caveat names.
const maxCaveatCommits = 3

// revisionLog names and orders the revisions of a snapshot.
type revisionLog struct {
	stored *store.Snapshot
	// getRefsBySeq returns each revision's labels, then its tags, then its branches.
	getRefsBySeq func() map[store.Seq][]store.Ref
	// getOrdinals returns each revision's position in the reverse order of listNewestFirst, from 1.
	getOrdinals func() map[store.Seq]int
}

func newRevisionLog(stored *store.Snapshot) revisionLog {
	log := revisionLog{stored: stored, getRefsBySeq: sync.OnceValue(func() map[store.Seq][]store.Ref {
		refs := map[store.Seq][]store.Ref{}
		for _, ref := range slices.Concat(stored.Refs(store.Label, store.Tag), stored.Refs(store.Branch)) {
			refs[ref.Seq] = append(refs[ref.Seq], ref)
		}
		return refs
	})}
	log.getOrdinals = sync.OnceValue(func() map[store.Seq]int {
		seqs, ordinals := log.listNewestFirst(stored.Head.Seq), map[store.Seq]int{}
		for index, seq := range seqs {
			ordinals[seq] = len(seqs) - index
		}
		return ordinals
	})
	return log
}

// getID returns the id of revision seq, or an empty string if seq is 0.
func (l revisionLog) getID(seq store.Seq) string {
	if seq == 0 {
		return ""
	}
	return l.stored.Revision(seq).ID
}

// getName returns the display name of revision seq: a label, a tag or the short id. A branch is
// not used, because it moves.
func (l revisionLog) getName(seq store.Seq) string {
	if refs := l.getRefsBySeq()[seq]; len(refs) > 0 && refs[0].Kind != store.Branch {
		return refs[0].Name
	}
	id := l.getID(seq)
	return id[:min(len(id), shortIDLength)]
}

// getRef returns the id, display name and commit metadata of revision seq.
func (l revisionLog) getRef(seq store.Seq) api.RevisionRef {
	revision := l.stored.Revision(seq)
	ref := api.RevisionRef{
		ID: revision.ID, Name: l.getName(seq), Author: revision.Author, Time: revision.Time.UTC(), Subject: revision.Subject, Caveat: l.formatCaveat(seq),
	}
	if !revision.AuthorTime.Equal(revision.Time) {
		ref.AuthorTime = revision.AuthorTime.UTC()
	}
	return ref
}

// formatCaveat names the commits without a model whose changes are attributed to revision seq, or returns "".
func (l revisionLog) formatCaveat(seq store.Seq) string {
	skipped := l.stored.ListSkippedAncestors(seq)
	if len(skipped) == 0 {
		return ""
	}
	names := sliceutil.Map(skipped[:min(len(skipped), maxCaveatCommits)], func(seq store.Seq) string {
		return strings.TrimSuffix(l.getName(seq)+" by "+l.stored.Revision(seq).Author, " by ")
	})
	if more := len(skipped) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	return "may include changes from commits that could not be compiled: " + strings.Join(names, ", ")
}

// listRefNames returns the names of the refs of one kind that point to revision seq.
func (l revisionLog) listRefNames(seq store.Seq, kind store.RefKind) []string {
	names := []string{}
	for _, ref := range l.getRefsBySeq()[seq] {
		if ref.Kind == kind {
			names = append(names, ref.Name)
		}
	}
	return names
}

// getSearchText returns the text of revision seq that the q parameter is matched against.
func (l revisionLog) getSearchText(seq store.Seq) string {
	revision := l.stored.Revision(seq)
	fields := []string{revision.ID, revision.Author, revision.Subject}
	for _, ref := range l.getRefsBySeq()[seq] {
		fields = append(fields, ref.Name)
	}
	return strings.Join(fields, " ")
}

// listNewestFirst returns the revisions 1 to last by descending time, except that each precedes its parents.
func (l revisionLog) listNewestFirst(last store.Seq) []store.Seq {
	revisions := slices.Clone(l.stored.Revisions()[:last])
	slices.SortFunc(revisions, func(a, b *store.Revision) int { return cmp.Or(a.Time.Compare(b.Time), strings.Compare(a.ID, b.ID)) })
	seqs := sliceutil.Map(revisions, func(revision *store.Revision) store.Seq { return revision.Seq })
	seqs = history.Parents(l.stored.Parents).Descending(map[store.Seq]bool{}, seqs...)
	return slices.DeleteFunc(seqs, func(seq store.Seq) bool { return seq > last })
}
