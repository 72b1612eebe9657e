package store

import (
	"context"

	"github.com/go-json-experiment/json"

	"ripple/internal/ess/artifact"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
)

// GeneratedTree is the content of a Generated attachment.
type GeneratedTree struct {
	Stamps artifact.Tree `json:"stamps"`
	// Checked is the check of Stamps against the revision's model.
	Checked *artifact.CheckResult `json:"checked"`
}

// AttachmentHash returns the hash of a revision's attachment, and whether it has one.
func (s *Snapshot) AttachmentHash(seq Seq, kind AttachmentKind) (model.Hash, bool) {
	hash, attached := s.attachments[attachmentKey{seq, kind}]
	return hash, attached
}

// HasAttachments reports whether any revision has a suite or a generated tree.
func (s *Snapshot) HasAttachments() bool { return len(s.attachments) > 0 }

// ReadSuite returns the suite attached to revision seq, which was validated at ingest, or nil.
func (s *Snapshot) ReadSuite(ctx context.Context, seq Seq) (*scenario.Suite, error) {
	data, err := s.readAttachment(ctx, seq, Suite)
	if err != nil || data == nil {
		return nil, err
	}
	return scenario.ReadSuite("the attached suite", data)
}

// ReadGeneratedTree returns the tree attached to revision seq. Without one, both of its fields are nil.
func (s *Snapshot) ReadGeneratedTree(ctx context.Context, seq Seq) (tree GeneratedTree, err error) {
	data, err := s.readAttachment(ctx, seq, Generated)
	if err == nil && data != nil {
		err = json.Unmarshal(data, &tree)
	}
	return tree, err
}

func (s *Snapshot) readAttachment(ctx context.Context, seq Seq, kind AttachmentKind) ([]byte, error) {
	hash, _ := s.AttachmentHash(seq, kind)
	return s.ReadBlob(ctx, hash)
}
