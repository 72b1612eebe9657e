package ingest

import (
	"context"
	"fmt"
	"slices"

	"ripple/internal/ess/model"
	"ripple/internal/store"
)

// attachReports stores the reports of p in order, each validated against its model.
func (b *builder) attachReports(ctx context.Context, p *preparedItem) error {
	if len(p.reports) == 0 {
		return nil
	}
	m := b.getModel(p.seq, p.analysis)
	if m == nil {
		return newInvalidError("%s: the revision does not compile or exceeds a limit, so the report is of another model: "+
			"attach it to the revision that its suite was made from", p.reports[0].Name())
	}
	attachments, contents := make([]store.Attachment, len(p.reports)), make([][]byte, len(p.reports))
	for i, report := range p.reports {
		if err := report.CheckModel(m); err != nil {
			return newInvalidError("%w", err)
		}
		content, err := report.Encode()
		if err != nil {
			return err
		}
		contents[i] = content
		attachments[i] = store.Attachment{Seq: p.seq, Kind: store.Report, Hash: model.Sum(content), Implementation: report.Implementation()}
	}
	// ESS's runner writes the same bytes for the same results, so an equal report that follows another is a new run.
	stored := filterReports(b.Reports(), p.seq)
	isRetry := slices.Equal(stored[max(0, len(stored)-len(attachments)):], attachments)
	for i, report := range p.reports {
		if isRetry {
			p.notes = append(p.notes, fmt.Sprintf("%s: the revision already has this report, so it does not count as a new run", report.Name()))
		} else if err := b.addReport(ctx, attachments[i], contents[i]); err != nil {
			return err
		}
	}
	return nil
}

// filterReports returns those of reports that are attached to revision seq.
func filterReports(reports []store.Attachment, seq store.Seq) []store.Attachment {
	return slices.DeleteFunc(slices.Clone(reports), func(report store.Attachment) bool { return report.Seq != seq })
}

// copyReports stores the reports that p has in its replay source, in the same order.
func (b *builder) copyReports(ctx context.Context, p *preparedItem) error {
	// A replay preserves each revision's Seq. One that resumes has already copied some reports.
	reports := filterReports(p.replaySource.Reports(), p.seq)
	for _, attachment := range reports[min(len(reports), len(filterReports(b.Reports(), p.seq))):] {
		content, err := p.replaySource.ReadBlob(ctx, attachment.Hash)
		if err == nil {
			err = b.addReport(ctx, attachment, content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addReport stores content as attachment, compressed against the report that was attached last.
func (b *builder) addReport(ctx context.Context, attachment store.Attachment, content []byte) error {
	var similarHash model.Hash
	if reports := b.Reports(); len(reports) > 0 {
		similarHash = reports[len(reports)-1].Hash
	}
	b.addToBatch(store.Batch{Attachments: []store.Attachment{attachment}})
	return b.addBlob(ctx, attachment.Hash, content, similarHash)
}
