package query

import (
	"cmp"
	"context"

	"ripple/internal/base/parallel"
	"ripple/internal/baseline"
	"ripple/internal/comparison"
	"ripple/internal/delta"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/locate"
	"ripple/internal/source"
)

// DefaultTagPattern is the default of PairRequest.TagPattern. It matches versions such as v1.2.0 and 1.2.0.
const DefaultTagPattern = ""

// PairRequest names two revisions: To, and exactly one of From, Base and SinceRelease.
type PairRequest struct {
	// From and To are each a directory, a file, compiled JSON or git's REF:PATH.
	From, To string
	// Base selects To's path at its merge base with this branch.
	Base string
	// SinceRelease selects To's path at the preceding release, by semantic version, among the tags that match the glob TagPattern.
	SinceRelease bool
	TagPattern   string
	// Policy is the path of a file in the format of ripple.yaml. It overrides the repository's file, which is read
	// from the tip of Base, from the commit under test for SinceRelease, or from the REF of From.
	Policy string
	// PrefetchScenarios parses the authored scenario files during compilation. It changes no result, and saves
	// time if a result covers scenarios.
	PrefetchScenarios bool
}

func (r PairRequest) toBaselineRequest() baseline.Request {
	return baseline.Request{
		PairRequest: source.PairRequest{From: r.From, To: r.To, Base: r.Base, SinceRelease: r.SinceRelease, TagPattern: r.TagPattern},
		PolicyPath:  r.Policy,
	}
}

// Pair is two revisions of a specification.
type Pair struct {
	Before, After *Spec

	policy baseline.Policy
	// scenarioFiles is nil unless they are prefetched.
	scenarioFiles *comparison.ScenarioFiles
}

// LoadPair reads and compiles two revisions. The error for an invalid one is a *CompileError, Before's first.
func LoadPair(ctx context.Context, request PairRequest) (*Pair, error) {
	pair, err := ReadPair(ctx, request)
	if err != nil {
		return nil, err
	}
	if err := pair.Compile(); err != nil {
		return nil, err
	}
	return pair, nil
}

// ReadPair reads two revisions without compiling them.
func ReadPair(ctx context.Context, request PairRequest) (*Pair, error) {
	read, err := baseline.ReadPair(ctx, request.toBaselineRequest())
	if err != nil {
		return nil, convertReadError(err)
	}
	return request.newRequestedPair(ctx, read), nil
}

// newRequestedPair is newPair for the revisions that r names. It starts the prefetch that r asks for.
func (r PairRequest) newRequestedPair(ctx context.Context, read *baseline.Pair) *Pair {
	pair := newPair(read)
	if r.PrefetchScenarios {
		pair.scenarioFiles = comparison.NewScenarioFiles(read.Before.ReadScenarios, read.After.ReadScenarios)
		pair.scenarioFiles.Prefetch(ctx)
	}
	return pair
}

func newPair(read *baseline.Pair) *Pair {
	return &Pair{Before: newSpec(read.Before), After: newSpec(read.After), policy: read.Policy}
}

// DefaultRules returns the newest rule set of the ESS release that the after revision's manifest
// requires. Without `requires`, and for stored revisions, it returns RulesESS14.
func (p *Pair) DefaultRules() Rules { return delta.RulesOfRelease(p.After.origin.RequiredRelease) }

// Compile compiles both revisions with one compiler, so that their common files are compiled once.
func (p *Pair) Compile() error {
	compiler := compile.New()
	specs, errs := [...]*Spec{p.Before, p.After}, [2]error{}
	parallel.For(len(specs), 1, func(i int) {
		if errs[i] = specs[i].compileFiles(compiler); errs[i] == nil {
			specs[i].Model.Digest() // every diff needs it, so compute it in parallel
		}
	})
	return cmp.Or(errs[:]...)
}

// buildInput returns the input of the Comparison of the compiled revisions.
func (p *Pair) buildInput() comparison.Input {
	locator := locate.New()
	convert := func(s *Spec) comparison.Revision {
		return comparison.Revision{
			Model: s.Model.model, LoadSource: comparison.NewLoader(locator.ForFiles(s.Files)), LoadScenarioFiles: s.toRevision().ReadScenarios,
		}
	}
	return comparison.Input{Before: convert(p.Before), After: convert(p.After), ScenarioFiles: p.scenarioFiles, Policy: p.policy.System.GetPolicy()}
}
