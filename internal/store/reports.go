package store

import (
	"context"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
)

// Reports returns the report attachments of all revisions, in the order in which they were attached.
func (s *Snapshot) Reports() []Attachment { return s.reports }

// ReadReports returns the content of each of attachments, which are elements of Reports.
func (s *Snapshot) ReadReports(ctx context.Context, attachments []Attachment) ([]*scenario.Report, error) {
	hashes := sliceutil.Map(attachments, func(attachment Attachment) model.Hash { return attachment.Hash })
	contents, err := s.readContents(ctx, hashes...)
	reports := make([]*scenario.Report, len(hashes))
	for i := 0; err == nil && i < len(hashes); i++ {
		reports[i], err = scenario.ReadReport("the attached report", contents[hashes[i]])
	}
	return reports, err
}
