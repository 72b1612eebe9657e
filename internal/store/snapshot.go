package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"ripple/internal/ess/model"
	"ripple/internal/graph"
)

// Snapshot is a system at one head. It is immutable and safe for concurrent use.
// A Seq parameter must be from 1 to Head.Seq. Results are shared: do not modify them.
type Snapshot struct {
	Head Head

	revisions       []*Revision // these three are indexed by Seq-1
	lineages        []Lineage
	steps           []Step
	ids             map[string]Seq
	refs            map[refKey]Seq
	declaredDefault string
	source          Source
	firstBranch     string
	branchMoves     []Ref
	attachments     map[attachmentKey]model.Hash
	reports         []Attachment
	logBytes        int64 // the estimated heap size of the applied batches

	*replicaData
}

// replicaData is shared by the snapshots of one replica. It is append-only, and each reads it up to its own head.
type replicaData struct {
	replicaID      string
	store          Store
	graphStore     GraphStore // nil if the edges are in graph
	index          graph.Index
	graph          graph.Graph
	declarations   *timeline[model.Ref, *model.Decl]
	files          *timeline[string, model.Hash]
	blobs          *blobCache
	projectEntries sync.Map     // *project.System by File
	cache          atomic.Value // see GetReplicaCache
}

type refKey struct {
	kind RefKind
	name string
}

type attachmentKey struct {
	seq  Seq
	kind AttachmentKind
}

// newEmptySnapshot returns the snapshot of h's generation before its first batch.
func newEmptySnapshot(s Store, h Head, graphStore GraphStore) *Snapshot {
	h.Seq, h.LSN, h.Nonce = 0, 0, 0
	return &Snapshot{
		Head: h, ids: map[string]Seq{}, refs: map[refKey]Seq{}, attachments: map[attachmentKey]model.Hash{},
		replicaData: &replicaData{
			replicaID: rand.Text(), store: s, graphStore: graphStore, blobs: newBlobCache(),
			declarations: newTimeline[model.Ref, *model.Decl](model.Ref.Compare),
			files:        newTimeline[string, model.Hash](strings.Compare),
		},
	}
}

// advanceTo returns the snapshot at h, or ErrReplaced if h does not descend from s.Head.
// It may succeed only once on a snapshot.
func (s *Snapshot) advanceTo(ctx context.Context, h Head) (*Snapshot, error) {
	if !h.mayFollow(s.Head) {
		return nil, ErrReplaced
	}
	batches, err := s.store.ReadBatches(ctx, h, s.Head.LSN)
	if err != nil {
		return nil, err
	}
	if len(batches) > 0 && batches[0].PreviousNonce != s.Head.Nonce {
		return nil, ErrReplaced
	}
	next := *s
	next.revisions, next.lineages, next.steps = slices.Clone(s.revisions), slices.Clone(s.lineages), slices.Clone(s.steps)
	next.ids, next.refs, next.attachments = maps.Clone(s.ids), maps.Clone(s.refs), maps.Clone(s.attachments)
	next.reports = slices.Clip(s.reports)
	for _, batch := range batches {
		next.applyBatch(batch)
		next.Head = next.Head.After(batch)
	}
	return &next, nil
}

func (s *Snapshot) applyBatch(b Batch) {
	s.logBytes += b.estimateBytes()
	s.blobs.add(b.Blobs)
	if b.Revision != nil {
		s.addRevision(b)
	}
	s.source = cmp.Or(b.Source, s.source)
	for _, update := range b.CommitTimes {
		revision := *s.Revision(update.Seq) // earlier snapshots share the original
		revision.AuthorTime, revision.Time = revision.Time, update.Time
		s.revisions[update.Seq-1] = &revision
	}
	for _, lineage := range b.Lineages {
		s.lineages[lineage.Seq-1] = lineage
	}
	for _, step := range b.Steps {
		s.steps[step.Seq-1] = Step{Seq: step.Seq, Base: step.Base, Data: step.Data}
	}
	for _, ref := range b.Refs {
		s.setRef(ref)
	}
	for _, attachment := range b.Attachments {
		if attachment.Kind == Report {
			s.reports = append(s.reports, attachment)
		} else {
			s.attachments[attachmentKey{attachment.Seq, attachment.Kind}] = attachment.Hash
		}
	}
}

func (s *Snapshot) addRevision(b Batch) {
	seq := b.Revision.Seq
	s.revisions = append(s.revisions, b.Revision)
	s.lineages = append(s.lineages, Lineage{Seq: seq})
	s.steps = append(s.steps, Step{Seq: seq})
	s.ids[b.Revision.ID] = seq
	s.index.Reserve(len(b.Nodes))
	nodeCount := graph.ID(len(s.index.Nodes())) // a writer has already interned its new nodes
	for _, node := range b.Nodes {
		if node.ID >= nodeCount {
			s.index.Intern(node.Node)
		}
	}
	if s.graphStore != nil {
		b.Graph.AddedEdges, b.Graph.RemovedEdges = nil, nil
	}
	s.graph.Apply(seq, b.Graph)
	s.files.setValues(seq, len(b.Files), func(i int) (string, model.Hash) { return b.Files[i].Path, b.Files[i].Hash })
	s.declarations.setValues(seq, len(b.Declarations), func(i int) (model.Ref, *model.Decl) {
		d := b.Declarations[i]
		ref := model.Ref{Kind: model.Kind(d.Kind), Name: d.Name}
		if len(d.JSON) == 0 {
			return ref, nil
		}
		return ref, model.NewStoredDecl(ref, d.JSON)
	})
}

// ReplicaID is equal for snapshots that number revisions and nodes alike, so it can key a cache.
func (s *Snapshot) ReplicaID() string { return s.replicaID }

// Source returns the system's repository and path. It is zero until a commit is ingested from git.
func (s *Snapshot) Source() Source { return s.source }

// Revisions returns all revisions in the order in which they were stored.
func (s *Snapshot) Revisions() []*Revision { return s.revisions }

// Revision returns one revision.
func (s *Snapshot) Revision(seq Seq) *Revision { return s.revisions[seq-1] }

// Model returns a revision's model, or nil if it does not compile. Revisions share their equal declarations.
func (s *Snapshot) Model(seq Seq) *model.Model {
	revision := s.Revision(seq)
	if !revision.HasModel() {
		return nil
	}
	entries := listValues(s.declarations, seq, func(_ model.Ref, d *model.Decl) *model.Decl { return d })
	m := model.Restore(entries[0], entries[1:], revision.Digest) // the header sorts first
	m.Unestablished = revision.Unestablished
	return m
}

// Declaration returns one declaration of a revision that compiles, or nil.
func (s *Snapshot) Declaration(seq Seq, ref model.Ref) *model.Decl {
	return s.declarations.getValue(seq, ref)
}

// Index numbers the nodes of all revisions, possibly including revisions later than the snapshot.
func (s *Snapshot) Index() *graph.Index { return &s.index }

// Presence returns which nodes exist in each of two revisions that compile.
func (s *Snapshot) Presence(before, after Seq) graph.Presence {
	return s.graph.Between(before, after).Presence()
}

// Walker traverses the union graph of two revisions that compile, in the database if that is a GraphStore.
func (s *Snapshot) Walker(before, after Seq) graph.Walker {
	if s.graphStore != nil {
		return s.graphStore.Walker(s.Head, before, after)
	}
	return s.graph.Between(before, after)
}

// HasNode reports whether revision seq has the node id. It is false if seq is zero or has no model.
func (s *Snapshot) HasNode(seq Seq, id graph.ID) bool {
	return seq != 0 && s.Revision(seq).HasModel() && s.graph.Has(seq, id)
}
