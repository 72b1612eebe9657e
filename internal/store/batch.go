package store

import (
	"cmp"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/ess/model"
	"ripple/internal/graph"
)

// Batch is one write: at most one new revision, and updates to the metadata of stored ones.
// Its JSON keys are part of the store's format.
type Batch struct {
	// Nonce is a random number, and PreviousNonce is the Nonce of the preceding batch.
	Nonce         int64 `json:"mark,omitzero"`
	PreviousNonce int64 `json:"follows,omitzero"`

	Revision *Revision `json:"revision,omitzero"`
	// Files is the difference from the revision stored before.
	Files []File `json:"files,omitempty"`
	// Declarations and Graph are the difference from the last stored revision that compiles.
	Declarations []Declaration    `json:"declarations,omitempty"`
	Graph        graph.Difference `json:"-"`
	// Nodes are new to the system's index, and have its next IDs.
	Nodes []NumberedNode `json:"-"`

	Blobs       []Blob       `json:"blobs,omitempty"`
	Lineages    []Lineage    `json:"lineages,omitempty"`
	Steps       []Step       `json:"steps,omitempty"`
	Refs        []Ref        `json:"refs,omitempty"`
	Attachments []Attachment `json:"attachments,omitempty"`
	CommitTimes []CommitTime `json:"commit_times,omitempty"`
	// Source, unless it is zero, replaces the system's.
	Source Source `json:"source,omitzero"`
}

// Join merges part into b. At most one of the merged parts may have a revision.
func (b *Batch) Join(part Batch) {
	if part.Revision != nil {
		b.Revision, b.Files, b.Declarations, b.Graph, b.Nodes = part.Revision, part.Files, part.Declarations, part.Graph, part.Nodes
	}
	b.Blobs, b.Lineages = append(b.Blobs, part.Blobs...), append(b.Lineages, part.Lineages...)
	b.Steps, b.Refs = append(b.Steps, part.Steps...), append(b.Refs, part.Refs...)
	b.Attachments = append(b.Attachments, part.Attachments...)
	b.CommitTimes, b.Source = append(b.CommitTimes, part.CommitTimes...), cmp.Or(part.Source, b.Source)
}

// IsEmpty reports whether the batch changes nothing.
func (b *Batch) IsEmpty() bool {
	return b.Revision == nil && b.Source == Source{} && len(b.CommitTimes)+len(b.Blobs)+len(b.Lineages)+len(b.Steps)+len(b.Refs)+len(b.Attachments) == 0
}

// Revision is one stored state of a specification.
type Revision struct {
	Seq Seq `json:"seq"`
	// ID is immutable: Commit if set, else Files. Different files under one commit get a hash of both.
	ID     string `json:"id"`
	Commit string `json:"commit,omitempty"`
	// Path is the specification's path in the commit.
	Path string `json:"path,omitempty"`
	// Files is the hash of the files' paths and contents. Of ripple.yaml, only the revision's entry counts.
	Files  model.Hash `json:"files"`
	Author string     `json:"author,omitempty"`
	// Time is the commit date if AuthorTime is set. Otherwise it is the author date, or the time of the ingest.
	Time       time.Time `json:"time"`
	AuthorTime time.Time `json:"author_time,omitzero"`
	Subject    string    `json:"subject,omitempty"`
	// Errors are the compile errors. A revision with errors has no model and no graph.
	Errors []string `json:"errors,omitempty"`
	// Limit names the limit of Ripple's that the revision exceeds. It then has no model, no graph and no Errors.
	Limit         string     `json:"limit,omitempty"`
	Digest        model.Hash `json:"digest,omitzero"`
	Unestablished []string   `json:"unestablished,omitempty"`
	Size          Size       `json:"size,omitzero"`
}

// HasModel reports whether the revision compiles and is within all limits.
func (r *Revision) HasModel() bool { return len(r.Errors) == 0 && r.Limit == "" }

// HasCommitTime reports whether Time is the commit date.
func (r *Revision) HasCommitTime() bool { return !r.AuthorTime.IsZero() }

// CommitTime sets the commit date of a revision that was stored without one.
type CommitTime struct {
	Seq  Seq       `json:"seq"`
	Time time.Time `json:"time"`
}

// Source identifies the specification that a system's commits come from.
type Source struct {
	// RootCommit and Remote are the results of source.Repo.Identify. Either may be empty.
	RootCommit string `json:"root_commit,omitempty"`
	Remote     string `json:"remote,omitempty"`
	// Path is the specification's latest path in the repository.
	Path string `json:"path"`
}

// Size counts a revision's nodes.
type Size struct {
	Constructs int `json:"constructs"`
	Scenarios  int `json:"scenarios"`
	Artifacts  int `json:"artifacts"`
}

// Lineage sets a revision's parents.
type Lineage struct {
	Seq Seq `json:"seq"`
	// Parents are revision IDs, first parent first. They need not be stored yet.
	Parents []string `json:"parents,omitempty"`
	// Provisional parents were read at the boundary of a shallow clone, and a deeper clone may correct them.
	Provisional bool `json:"provisional,omitzero"`
	// Stored has each parent's Seq, or zero, for Neo4j's relationships. The log omits it.
	Stored []Seq `json:"-"`
}

// File sets the content at a path. A zero Hash removes the file.
type File struct {
	Path string     `json:"path"`
	Hash model.Hash `json:"hash,omitzero"`
}

// Declaration sets one entry of the model, the header included. Empty JSON removes it.
type Declaration struct {
	Kind uint8          `json:"kind"` // a model.Kind, stored by number
	Name string         `json:"name,omitempty"`
	JSON jsontext.Value `json:"json,omitzero"`
}

// NumberedNode is a node with its ID.
type NumberedNode struct {
	ID graph.ID
	graph.Node
}

// Blob is the content of a file or an attachment, stored once under its hash.
type Blob struct {
	Hash model.Hash `json:"hash"`
	// Base is the blob used as this one's compression dictionary. A base has no base itself.
	Base model.Hash `json:"base,omitzero"`
	// Size is the length of Packed.
	Size   int    `json:"size"`
	Packed []byte `json:"-"`
}

// Step sets the comparison of a revision with its base. A zero Base removes it.
type Step struct {
	Seq  Seq `json:"seq"`
	Base Seq `json:"base,omitzero"`
	// Data is an encoded history.Step.
	Data []byte `json:"data,omitempty"`
	// Changes and WholeReasons duplicate Data for users' Cypher queries. The log omits them.
	Changes      []Change       `json:"-"`
	WholeReasons []WholeReasons `json:"-"`
}

// Change is a change of a step, with the classification that all rule sets in Rules agree on.
type Change struct {
	Rules                              []string
	ID, Kind, Member                   string
	Verdict, Callers, Readers, History string
	// Origin is the construct that changed, or nil for a system-level change.
	Origin *graph.ID
	// Subjects are the changed declarations under the strict rules, and Affected the constructs that they affect directly.
	Subjects, Affected []graph.ID
}

// WholeReasons has the reasons why a step owes every scenario or artifact under one rule set, or "" if it does not.
type WholeReasons struct{ Rules, Scenarios, Artifacts string }

// RefKind is the kind of a revision's name.
type RefKind string

// The kinds of ref, in the order in which a name is looked up.
const (
	Label  RefKind = "label"
	Tag    RefKind = "tag"
	Branch RefKind = "branch"
	// Alias is a commit that did not change the specification. It resolves to the nearest ancestor that did.
	Alias RefKind = "commit"
)

// Ref points a name at a revision. A zero Seq removes the name.
type Ref struct {
	Kind RefKind `json:"kind"`
	Name string  `json:"name"`
	Seq  Seq     `json:"seq,omitzero"`
	// Default declares the default branch of queries. The latest declaration wins.
	Default bool `json:"default,omitzero"`
	// Secondary keeps a branch from becoming the default merely because it is stored first.
	Secondary bool `json:"secondary,omitzero"`
}

// AttachmentKind is the type of an attachment's content.
type AttachmentKind string

// The kinds of attachment.
const (
	Suite     AttachmentKind = "suite"
	Generated AttachmentKind = "generated"
	Report    AttachmentKind = "report"
)

// Attachment sets a revision's suite or generated tree to a blob, or adds a blob to its reports.
type Attachment struct {
	Seq  Seq            `json:"seq"`
	Kind AttachmentKind `json:"kind"`
	Hash model.Hash     `json:"hash"`
	// Implementation is that of a report, so that a query reads only the reports that it needs.
	Implementation string `json:"implementation,omitempty"`
}
