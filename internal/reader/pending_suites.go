package reader

import (
	"context"

	"ripple/internal/store"
)

// addChangedSteps adds to selections the scenarios of idsByBaseline whose steps differ between the suite of their
// baseline and one of the inventory's latest suites. No change of the model shows those of another ESS release.
func (i *pendingInventory) addChangedSteps(ctx context.Context, idsByBaseline map[store.Seq][]string, selections map[store.Seq]map[string]*selection) error {
	s := i.snapshot
	for baseline, ids := range idsByBaseline {
		for _, seq := range i.latestSuites {
			if !s.hasSuite(baseline) || !i.ancestors.hasProperAncestor(seq, baseline) {
				continue
			}
			before, err := s.loadStepsDigests(ctx, baseline)
			if err != nil {
				return err
			}
			after, err := s.loadStepsDigests(ctx, seq)
			if err != nil {
				return err
			}
			for _, id := range ids {
				if selections[baseline][id] == nil && before[id] != "" && after[id] != "" && before[id] != after[id] {
					selections[baseline][id] = &selection{
						pair: revisionPair{baseline, seq}, status: statusRevised, description: "its steps differ between the suites of the revisions",
					}
				}
			}
		}
	}
	return nil
}

// loadStepsDigests returns the digest of the steps of each scenario in the suite of revision seq, by id.
func (s *Snapshot) loadStepsDigests(ctx context.Context, seq store.Seq) (map[string]string, error) {
	hash, _ := s.AttachmentHash(seq, store.Suite)
	return s.reader.stepsDigests.getOrCompute(ctx, hash, func() (map[string]string, error) {
		suite, err := s.ReadSuite(ctx, seq)
		return suite.GetStepsDigests(), err
	})
}
