package ingest

import (
	"bytes"
	"context"

	"github.com/go-json-experiment/json"

	"ripple/internal/ess/artifact"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
	"ripple/internal/store"
)

// addAttachments stores the suite, generated tree and reports of p, validated against its model.
func (b *builder) addAttachments(ctx context.Context, p *preparedItem) error {
	if p.isReplayed() {
		return b.copyAttachments(ctx, p)
	}
	p.notes = nil // a job runs again after a conflict
	err := b.attachReports(ctx, p)
	hasModel := b.Revision(p.seq).HasModel() // without one, a suite or a tree cannot be validated
	if err == nil && hasModel && p.suite != nil {
		err = b.attachSuite(ctx, p, scenario.UnwrapSuite(p.suite))
	}
	if err == nil && hasModel && p.generated != nil {
		err = b.attachTree(ctx, p, p.generated)
	}
	return err
}

func (b *builder) attachSuite(ctx context.Context, p *preparedItem, suite *scenario.Suite) (err error) {
	if suite, err = suite.Admit(b.getModel(p.seq, p.analysis), nil); err != nil {
		return newInvalidError("%w", err)
	}
	if len(suite.Refused) > 0 {
		p.notes = append(p.notes, scenario.DescribeRefused(suite.Refused))
	}
	if note := suite.FormatStepsNote(); note != "" {
		p.notes = append(p.notes, note)
	}
	var reduced bytes.Buffer
	if err := suite.Write(&reduced); err != nil {
		return err
	}
	return b.addAttachment(ctx, p.seq, store.Suite, reduced.Bytes())
}

func (b *builder) attachTree(ctx context.Context, p *preparedItem, stamps Tree) error {
	tree := store.GeneratedTree{Stamps: stamps}
	if m := b.getModel(p.seq, p.analysis); m != nil {
		tree.Checked = stamps.Check(m, graph.NewSlicer(m).Slice)
		if kinds := tree.Checked.AbsentKinds; len(kinds) > 0 {
			p.notes = append(p.notes, artifact.DescribeAbsentKinds(kinds))
		}
	}
	reduced, err := json.Marshal(tree, json.Deterministic(true))
	if err != nil {
		return newInvalidError("the generated tree: %w", err)
	}
	return b.addAttachment(ctx, p.seq, store.Generated, reduced)
}

// addAttachment stores content, compressed against the nearest attachment of the same kind at or before seq.
func (b *builder) addAttachment(ctx context.Context, seq store.Seq, kind store.AttachmentKind, content []byte) error {
	hash := model.Sum(content)
	similarHash, attached := b.AttachmentHash(seq, kind)
	if similarHash == hash {
		return nil
	}
	for earlier := seq - 1; !attached && earlier > 0; earlier-- {
		similarHash, attached = b.AttachmentHash(earlier, kind)
	}
	b.addToBatch(store.Batch{Attachments: []store.Attachment{{Seq: seq, Kind: kind, Hash: hash}}})
	return b.addBlob(ctx, hash, content, similarHash)
}
