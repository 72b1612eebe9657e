package reader

import (
	"context"
	"slices"

	"ripple/internal/comparison"
	"ripple/internal/delta"
	"ripple/internal/ess/artifact"
	"ripple/internal/ess/locate"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/impact"
	"ripple/internal/project"
	"ripple/internal/source"
	"ripple/internal/store"
	"ripple/query/api"
)

// comparisonKey identifies a Comparison. It includes the before revision's attachments, which can be replaced.
type comparisonKey struct {
	replicaID           string
	pair                revisionPair
	suiteHash, treeHash model.Hash
}

func (s *Snapshot) newComparisonKey(pair revisionPair) comparisonKey {
	key := comparisonKey{replicaID: s.ReplicaID(), pair: pair}
	key.suiteHash, _ = s.AttachmentHash(pair.from, store.Suite)
	key.treeHash, _ = s.AttachmentHash(pair.from, store.Generated)
	return key
}

// loadComparison returns the Comparison of two revisions that have models, under the policy of pair.from.
// If pair is a step, its Diff returns the stored changes.
func (s *Snapshot) loadComparison(ctx context.Context, pair revisionPair) (*comparison.Comparison, error) {
	return s.reader.comparisons.getOrCompute(ctx, s.newComparisonKey(pair), func() (*comparison.Comparison, error) {
		entry, err := s.ReadProjectEntry(ctx, pair.from)
		if err != nil {
			return nil, err
		}
		input := s.buildComparisonInput(pair)
		input.Policy = entry.GetPolicy()
		if pair.from == s.Base(pair.to) {
			input.Stored.LoadDelta, err = s.newStepDeltaLoader(ctx, pair)
		}
		return comparison.New(input), err
	})
}

// newStepDeltaLoader returns a function that returns the changes of the step between the revisions of pair.
func (s *Snapshot) newStepDeltaLoader(ctx context.Context, pair revisionPair) (func(delta.Rules) (*delta.Delta, error), error) {
	step, err := s.loadStepBetween(ctx, pair)
	return func(rules delta.Rules) (*delta.Delta, error) {
		return &delta.Delta{Rules: rules, Before: step.Before, After: step.After, Changes: step.ResultFor(rules).Changes}, nil
	}, err
}

// buildComparisonInput returns the models and graph of pair, with loaders for its files and attachments.
func (s *Snapshot) buildComparisonInput(pair revisionPair) comparison.Input {
	newRevision := func(seq store.Seq) comparison.Revision {
		return comparison.Revision{
			Model: s.Model(seq), LoadScenarioFiles: s.newScenarioLoader(seq),
			LoadSource: func(ctx context.Context) (*locate.Revision, error) { return s.loadSource(ctx, seq) },
		}
	}
	return comparison.Input{
		Before: newRevision(pair.from), After: newRevision(pair.to),
		LoadSuite: func(ctx context.Context) (*scenario.Suite, error) { return s.ReadSuite(ctx, pair.from) },
		LoadTree: func(ctx context.Context) (*artifact.CheckResult, error) {
			tree, err := s.ReadGeneratedTree(ctx, pair.from)
			return tree.Checked, err
		},
		Stored: &comparison.Stored{
			Graph: s.getGraph(pair), Differ: s.replica.differ,
			EqualScenarioFiles: slices.Equal(s.ListScenarioFiles(pair.from), s.ListScenarioFiles(pair.to)),
		},
	}
}

// newScenarioLoader returns a loader of the authored scenario files of revision seq.
func (s *Snapshot) newScenarioLoader(seq store.Seq) comparison.Loader[source.Scenarios] {
	return func(ctx context.Context) (source.Scenarios, error) {
		files, err := s.ReadScenarioFiles(ctx, seq)
		return source.Scenarios{Files: files}, err
	}
}

// getGraph returns the stored graph between the revisions of pair, without suites.
func (s *Snapshot) getGraph(pair revisionPair) impact.Graph {
	return impact.Graph{Index: s.Index(), Walker: s.Walker(pair.from, pair.to), Presence: s.Presence(pair.from, pair.to), After: s.Walker(pair.to, pair.to)}
}

// Pair is a Comparison with the names and files of its revisions, which the command line's reports need.
type Pair struct {
	*comparison.Comparison
	BeforeSource, AfterSource *source.Revision
	// BeforeEntry is the before revision's entry in ripple.yaml, or nil.
	BeforeEntry *project.System

	snapshot  *Snapshot
	revisions revisionPair
}

// LoadPair returns the two requested revisions.
func LoadPair(ctx context.Context, s *Snapshot, request api.Between) (Pair, error) {
	pair, err := s.newResolver(Cursor{}).resolvePair(request)
	if err != nil {
		return Pair{}, err
	}
	return loadResolvedPair(ctx, s, pair)
}

// LoadRevision returns the requested revision as both revisions of a Pair.
func LoadRevision(ctx context.Context, s *Snapshot, request api.AtRevision) (Pair, error) {
	seq, err := s.newResolver(Cursor{}).resolveCompiled(request.Revision)
	if err != nil {
		return Pair{}, err
	}
	return loadResolvedPair(ctx, s, revisionPair{seq, seq})
}

func loadResolvedPair(ctx context.Context, s *Snapshot, pair revisionPair) (Pair, error) {
	var sources [2]*source.Revision
	for i, seq := range []store.Seq{pair.from, pair.to} {
		files, err := s.ReadSpecificationFiles(ctx, seq)
		if err != nil {
			return Pair{}, err
		}
		stored := s.Revision(seq)
		sources[i] = &source.Revision{Name: s.revisions.getName(seq), Commit: stored.Commit, Path: stored.Path, Files: files, LoadScenarios: s.newScenarioLoader(seq)}
	}
	entry, err := s.ReadProjectEntry(ctx, pair.from)
	if err != nil {
		return Pair{}, err
	}
	c, err := s.loadComparison(ctx, pair)
	return Pair{c, sources[0], sources[1], entry, s, pair}, err
}
