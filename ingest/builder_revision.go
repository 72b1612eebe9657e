package ingest

import (
	"cmp"
	"context"
	"slices"

	"ripple/internal/analysis"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/source"
	"ripple/internal/store"
)

// assignID sets revision.Files and revision.ID, and returns the Seq stored under that ID, or zero.
func (b *builder) assignID(revision *store.Revision, p *preparedItem) store.Seq {
	revision.Files = hashSources(p.files)
	revision.ID = cmp.Or(revision.ID, revision.Commit, revision.Files.String())
	seq := b.FindRevision(revision.ID)
	switch {
	case seq == 0:
	case p.changesOnlyEntry && b.Revision(seq).ID != revision.ID:
		return 0 // an earlier version stored the commit as an alias
	case b.Revision(seq).Files != revision.Files && (revision.Commit == "" || !b.hasEqualCommonFiles(seq, p.files)):
		revision.ID = model.Sum(append([]byte(revision.ID), revision.Files[:]...)).String()
	}
	return b.FindRevision(revision.ID)
}

// hasEqualCommonFiles reports whether the stored revision seq equals files, apart from scenario files or a
// ripple.yaml that only one of the two has. An earlier version stored neither.
func (b *builder) hasEqualCommonFiles(seq store.Seq, files []File) bool {
	if _, index := findProjectEntry(files); index >= 0 && len(b.ListProjectFiles(seq)) > 0 {
		return false
	}
	specification, scenarios := source.SplitFiles(files)
	storedScenarios := b.ListScenarioFiles(seq)
	return slices.EqualFunc(b.ListSpecificationFiles(seq), specification, isSameFile) &&
		(len(scenarios) == 0 || len(storedScenarios) == 0 || slices.EqualFunc(storedScenarios, source.JoinFiles(nil, scenarios), isSameFile))
}

func isSameFile(stored store.File, file File) bool {
	return stored.Path == file.Path && stored.Hash == file.Hash
}

// addRevision adds p as a new revision, encoded as its difference from the preceding one, and sets p.seq.
func (b *builder) addRevision(ctx context.Context, revision *store.Revision, p *preparedItem) error {
	part := store.Batch{Revision: revision}
	revision.Seq, revision.Errors, revision.Limit = b.Head.Seq+1, p.errors, p.limit
	var err error
	if part.Files, err = b.diffFiles(ctx, p.files); err != nil {
		return err
	}
	if p.analysis != nil {
		m := p.analysis.Model
		revision.Digest, revision.Unestablished = m.Digest(), m.Unestablished
		nodeCount := len(b.Index().Nodes())
		part.Graph = analysis.ComputeDifference(b.latest, p.analysis, b.Index())
		added := b.Index().Nodes()[nodeCount:]
		part.Nodes = slices.Grow(part.Nodes, len(added))
		for i, node := range added {
			part.Nodes = append(part.Nodes, store.NumberedNode{ID: graph.ID(nodeCount + i), Node: node})
		}
		var before *model.Model
		if b.latest != nil {
			before, revision.Size = b.latest.Model, b.Revision(b.latestSeq).Size
		}
		part.Declarations = diffDeclarations(before, m)
		b.adjustSize(&revision.Size, part.Graph.AddedNodes, 1)
		b.adjustSize(&revision.Size, part.Graph.RemovedNodes, -1)
		b.latest, b.latestSeq = p.analysis, revision.Seq
	}
	b.addToBatch(part)
	p.seq = revision.Seq
	return nil
}

// diffFiles adds the new blobs, and returns the paths that differ from the last stored revision. files must be sorted by path.
func (b *builder) diffFiles(ctx context.Context, files []File) ([]store.File, error) {
	var changed []store.File
	stored := b.ListFiles(b.Head.Seq)
	for _, file := range files {
		var before model.Hash
		for ; len(stored) > 0 && stored[0].Path <= file.Path; stored = stored[1:] {
			if stored[0].Path == file.Path {
				before = stored[0].Hash
			} else {
				changed = append(changed, store.File{Path: stored[0].Path})
			}
		}
		if before == file.Hash {
			continue
		}
		if err := b.addBlob(ctx, file.Hash, file.Data, before); err != nil {
			return nil, err
		}
		changed = append(changed, store.File{Path: file.Path, Hash: file.Hash})
	}
	for _, removed := range stored {
		changed = append(changed, store.File{Path: removed.Path})
	}
	return changed, nil
}

func (b *builder) addBlob(ctx context.Context, hash model.Hash, content []byte, similarHash model.Hash) error {
	blobs, err := b.PackBlob(ctx, hash, content, similarHash)
	b.addToBatch(store.Batch{Blobs: blobs})
	return err
}

// diffDeclarations returns the declarations to remove and set to turn before, which may be nil, into after.
func diffDeclarations(before, after *model.Model) []store.Declaration {
	var changed []store.Declaration
	addChange := func(removed, added *model.Decl) {
		if removed != nil && (added == nil || removed.Ref != added.Ref) {
			changed = append(changed, store.Declaration{Kind: uint8(removed.Ref.Kind), Name: removed.Ref.Name})
		}
		if added != nil {
			changed = append(changed, store.Declaration{Kind: uint8(added.Ref.Kind), Name: added.Ref.Name, JSON: added.JSON})
		}
	}
	if before == nil {
		addChange(nil, after.Header)
	} else if before.Header.Hash != after.Header.Hash {
		addChange(before.Header, after.Header)
	}
	for removed, added := range model.Differences(before, after) {
		addChange(removed, added)
	}
	return changed
}

// adjustSize adds increment to the count in size for the class of each of ids.
func (b *builder) adjustSize(size *store.Size, ids []graph.ID, increment int) {
	nodes := b.Index().Nodes()
	for _, id := range ids {
		switch nodes[id].Class {
		case graph.Construct:
			size.Constructs += increment
		case graph.Scenario:
			size.Scenarios += increment
		case graph.Artifact:
			size.Artifacts += increment
		case graph.Set:
		}
	}
}
