package reader

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"ripple/internal/base/parallel"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/graph"
	"ripple/internal/impact"
	"ripple/internal/store"
)

// suiteSet is some attached suites of one snapshot, with IDs for their scenarios.
type suiteSet struct {
	// index contains the stored nodes, followed by the scenarios that exist only in the suites.
	index   *graph.Index
	catalog *catalog
	// effective maps a revision to its suite, or else to that of its nearest first-parent ancestor.
	effective map[store.Seq]*attachedSuite
	// owedScenarios memoizes findOwedScenarios: history.Owed by stepKey.
	owedScenarios sync.Map
}

// suiteSetKey identifies a suiteSet by the state of the system and the revisions that have the suites.
type suiteSetKey struct {
	replicaID string
	lsn       int64
	seqs      string
}

// attachedSuite is the suite of revision seq. Its lists are sorted by ID.
type attachedSuite struct {
	seq       store.Seq
	scenarios []*impact.SuiteScenario
	// suiteOnly contains the scenarios that the revision's derived inventory lacks. They are assumed
	// to exist until the next suite, because no other data shows when they are owed.
	suiteOnly []*impact.SuiteScenario
}

// loadSuiteSet reads the suites that are attached to seqs, and numbers their scenarios in that order.
func loadSuiteSet(ctx context.Context, s *Snapshot, seqs []store.Seq) (*suiteSet, error) {
	suites, errs := make([][]*scenario.Scenario, len(seqs)), make([]error, len(seqs))
	parallel.For(len(seqs), 1, func(i int) { suites[i], errs[i] = s.replica.suites.loadScenarios(ctx, s.Snapshot, seqs[i]) })
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	stored := s.getCatalog()
	set := &suiteSet{index: new(graph.Index), effective: map[store.Seq]*attachedSuite{}}
	set.index.Reserve(len(stored.nodes))
	for _, node := range stored.nodes {
		set.index.Intern(node)
	}
	numbered := map[*scenario.Scenario]*impact.SuiteScenario{}
	for i, seq := range seqs {
		scenarios := sliceutil.Map(suites[i], func(source *scenario.Scenario) *impact.SuiteScenario {
			if numbered[source] == nil {
				numbered[source] = impact.NewSuiteScenario(source, set.index.Intern(graph.NamedNode(graph.Scenario, source.ID)), set.index)
			}
			return numbered[source]
		})
		slices.SortFunc(scenarios, func(a, b *impact.SuiteScenario) int { return cmp.Compare(a.ID, b.ID) })
		presence := s.Presence(seq, seq)
		suiteOnly := slices.DeleteFunc(slices.Clone(scenarios), func(c *impact.SuiteScenario) bool { return presence.Of(c.ID) != 0 })
		set.effective[seq] = &attachedSuite{seq, scenarios, suiteOnly}
	}
	for _, revision := range s.Revisions() {
		set.inheritSuite(s, revision.Seq)
	}
	set.catalog = stored.withNodes(set.index.Nodes())
	return set, nil
}

// inheritSuite sets the effective suite of revision seq and of its first-parent ancestors, up to
// the first that has a suite. If that suite is not in the set, they get nil.
func (set *suiteSet) inheritSuite(s *Snapshot, seq store.Seq) {
	var descendants []store.Seq
	suite, found := set.effective[seq]
	for ; !found && seq != 0 && !s.hasSuite(seq); suite, found = set.effective[seq] {
		descendants, seq = append(descendants, seq), s.FirstParent(seq)
	}
	for _, descendant := range descendants {
		set.effective[descendant] = suite
	}
}

// suiteCache contains the parsed suites of one replica.
type suiteCache struct {
	mutex  sync.Mutex
	byHash map[model.Hash][]*scenario.Scenario
	// versions interns the distinct scenarios by id, because successive suites differ little.
	versions map[string][]*scenario.Scenario
}

// loadScenarios returns the scenarios of the suite that is attached to revision seq.
func (c *suiteCache) loadScenarios(ctx context.Context, stored *store.Snapshot, seq store.Seq) ([]*scenario.Scenario, error) {
	hash, _ := stored.AttachmentHash(seq, store.Suite)
	c.mutex.Lock()
	scenarios, found := c.byHash[hash]
	c.mutex.Unlock()
	if found || ctx.Err() != nil {
		return scenarios, ctx.Err()
	}
	suite, err := stored.ReadSuite(ctx, seq)
	if err != nil {
		return nil, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.byHash == nil {
		c.byHash, c.versions = map[model.Hash][]*scenario.Scenario{}, map[string][]*scenario.Scenario{}
	}
	for i, parsed := range suite.Scenarios {
		if index := slices.IndexFunc(c.versions[parsed.ID], parsed.Equal); index >= 0 {
			suite.Scenarios[i] = c.versions[parsed.ID][index]
		} else {
			c.versions[parsed.ID] = append(c.versions[parsed.ID], parsed)
		}
	}
	c.byHash[hash] = suite.Scenarios
	return suite.Scenarios, nil
}
