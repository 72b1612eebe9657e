package baseline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"ripple/internal/base/parallel"
	"ripple/internal/base/sliceutil"
	"ripple/internal/project"
	"ripple/internal/source"
)

// Plan is every comparison of one run of the gate.
type Plan struct {
	// Pairs with one Path are adjacent, and the result of merging is the last of them.
	Pairs []*Pair
	// Base is nil if the request names the before revision.
	Base *source.Base
	// Notes describe the comparisons that could not be made.
	Notes []string
	// ProjectErr is set if the after revision has an invalid ripple.yaml, which would block later runs.
	ProjectErr error
}

type planner struct {
	Plan
	// repo is nil if the before revision is on disk.
	repo *source.Repo
	// sides caches openSide, by commit.
	sides map[string]side
	// before is at the first base commit.
	before, after side
	policies      policyFile
	// paths are the specifications to compare, and namedPaths those that a user named.
	paths, namedPaths []string
}

func newPlanner() *planner { return &planner{sides: map[string]side{}} }

func (p *planner) closeRepo() { _ = p.repo.Close() } // whatever was read is complete

// ReadPlan reads the comparisons for request.To, or if that is "" for all systems of the working directory's
// repository: one with each merge base, and one of the base branch with the result of merging.
func ReadPlan(ctx context.Context, request Request) (*Plan, error) {
	p := newPlanner()
	defer p.closeRepo()
	selectSystems := p.selectOneSystem
	if request.To == "" {
		selectSystems = p.selectAllSystems
	}
	if err := selectSystems(ctx, request); err != nil || p.Base == nil {
		return &p.Plan, err
	}
	if err := p.after.projectErr; err != nil && request.PolicyPath == "" {
		p.ProjectErr = fmt.Errorf("%s is invalid:\n%w", project.FileName, err)
	}
	for _, commit := range p.Base.Commits[1:] {
		if err := p.addPairs(ctx, p.openSide(commit), p.after, p.paths, formatLabel(p.Base, commit)); err != nil {
			return nil, err
		}
	}
	if err := p.addMergePairs(ctx); err != nil {
		return nil, err
	}
	slices.SortStableFunc(p.Pairs, func(a, b *Pair) int {
		if request.To != "" {
			return 0 // the requested pair stays first
		}
		return cmp.Compare(a.Path, b.Path)
	})
	return &p.Plan, nil
}

func (p *planner) openSide(commit string) side {
	if _, isOpen := p.sides[commit]; !isOpen {
		p.sides[commit] = newSide(source.Snapshot{Repo: p.repo, Commit: commit})
	}
	return p.sides[commit]
}

// selectOneSystem adds the pair that request names.
func (p *planner) selectOneSystem(ctx context.Context, request Request) error {
	pair, err := p.readNamedPair(ctx, request)
	if err != nil {
		return err
	}
	p.Pairs, p.paths = []*Pair{pair}, []string{pair.Path}
	if p.Base != nil {
		if !p.after.HasSpecification(pair.Before.Path) { // the change under test has moved it
			p.paths = append(p.paths, pair.Before.Path)
		}
		if err := p.followMoves(ctx); err != nil {
			return err
		}
	}
	p.namedPaths = p.paths
	if p.assignNamedPolicy(pair); request.PolicyPath == "" {
		return nil
	}
	// The entry may have been selected by name, so it is copied to each path of the specification.
	p.policies.project = &project.Project{}
	for _, treePath := range p.paths {
		entry := *cmp.Or(pair.Policy.System, &project.System{})
		entry.Path = treePath
		p.policies.project.Systems = append(p.policies.project.Systems, &entry)
	}
	return nil
}

// followMoves adds the paths to which the base branch has moved specifications of p.paths since p.before.
func (p *planner) followMoves(ctx context.Context) (err error) {
	if p.Base.Tip == "" {
		return nil
	}
	p.policies.movedPaths, err = findMoves(ctx, p.before, p.openSide(p.Base.Tip), p.paths)
	p.paths = sliceutil.SortUnique(p.paths, slices.Collect(maps.Values(p.policies.movedPaths)))
	return err
}

// selectAllSystems adds a pair with the first base commit for each system.
func (p *planner) selectAllSystems(ctx context.Context, request Request) (err error) {
	if request.From != "" || request.SinceRelease == (request.Base != "") {
		return errors.New("without To, a request requires exactly one of Base and SinceRelease, and no From")
	}
	head, err := source.OpenCommit(ctx, ".", "HEAD")
	if err != nil {
		return err
	}
	p.repo = head.Repo
	p.after = p.openSide("")
	isEdited := false
	if request.SinceRelease {
		if isEdited, err = p.hasEdits(ctx, head.Commit); err != nil {
			return err
		}
	}
	if p.Base, err = p.repo.SelectBase(ctx, head.Commit, request.PairRequest, isEdited); err != nil {
		return err
	}
	p.before = p.openSide(p.Base.Commits[0])
	if p.policies = p.readPolicies(request.PolicyPath); p.policies.err != nil {
		return p.policies.err
	}
	before, listing := p.before, p.after.project
	trusted := p.openSide(cmp.Or(p.Base.Tip, before.Commit))
	sides := []side{trusted, p.after}
	if trusted.project == nil && trusted.Commit != before.Commit {
		sides = append(sides, before) // a search of the tip misses what the base branch has moved
	}
	if request.PolicyPath != "" {
		listing = p.policies.project
		for i := range sides {
			sides[i].project = listing
		}
	}
	if p.paths, p.namedPaths, err = listPaths(ctx, sides...); err != nil {
		return err
	}
	if err := p.followMoves(ctx); err != nil {
		return err
	}
	if err := p.addPairs(ctx, before, p.after, p.paths, formatLabel(p.Base, before.Commit)); err != nil {
		return err
	}
	for _, system := range listing.ListSystems() {
		if !slices.ContainsFunc([]side{before, trusted, p.after}, func(s side) bool { return s.HasSpecification(system.Path) }) {
			err := fmt.Errorf("%s: there is no specification at %s: correct or remove the entry", system.Location, system.Path)
			p.Pairs = append(p.Pairs, &Pair{Name: system.Name, Path: system.Path, Err: err})
		}
	}
	if len(p.Pairs) == 0 {
		return fmt.Errorf("found no specification in %s: pass its path, or list it in %s", p.repo.Dir, project.FileName)
	}
	return checkDistinct(ctx, p.Pairs)
}

// listPaths returns the paths that the ripple.yaml of each side lists, or that a search finds if it lists none.
func listPaths(ctx context.Context, sides ...side) (paths, namedPaths []string, err error) {
	for _, s := range sides {
		for _, system := range s.project.ListSystems() {
			namedPaths = append(namedPaths, system.Path)
		}
		if len(s.project.ListSystems()) == 0 {
			found, err := source.FindSpecifications(ctx, s.Repo, s.Commit)
			if err != nil {
				return nil, nil, err
			}
			paths = append(paths, found...)
		}
	}
	return sliceutil.SortUnique(paths, namedPaths), namedPaths, nil
}

// hasEdits reports whether a specification of the commit head differs in the working tree. An untracked one does not
// count: it may be a build's copy, and would make a release on head its own base.
func (p *planner) hasEdits(ctx context.Context, head string) (bool, error) {
	committed := p.openSide(head)
	paths, _, err := listPaths(ctx, committed)
	return haveDifferentFiles(ctx, committed, p.after, paths), err
}

func haveDifferentFiles(ctx context.Context, a, b side, paths []string) bool {
	return slices.ContainsFunc(paths, func(treePath string) bool {
		// An unreadable revision has no files.
		first, _ := a.ReadRevision(ctx, treePath)
		second, _ := b.ReadRevision(ctx, treePath)
		return !source.HaveEqualText(first.Files, second.Files)
	})
}

// checkDistinct returns an error if every pair compares the unedited commit under test with itself.
func checkDistinct(ctx context.Context, pairs []*Pair) (err error) {
	for _, pair := range pairs {
		if pair.Err != nil || pair.Before == nil || pair.After == nil {
			return nil
		}
		if err = source.CheckDistinct(ctx, pair.Before, pair.After); err == nil {
			return nil
		}
	}
	return err
}

// addMergePairs compares the tip of the base branch with the result of merging, if the branch has changed a specification.
func (p *planner) addMergePairs(ctx context.Context) error {
	if p.Base.Tip == "" || slices.Contains(p.Base.Commits, p.Base.Tip) {
		return nil
	}
	tip := p.openSide(p.Base.Tip)
	if !slices.ContainsFunc(p.Base.Commits, func(commit string) bool { return haveDifferentFiles(ctx, p.openSide(commit), tip, p.paths) }) {
		return nil
	}
	merge, err := p.repo.ComputeMerge(ctx, p.Base, p.after.Commit == "")
	if errors.Is(err, source.ErrMergeUnsupported) {
		p.Notes = append(p.Notes, "the result of merging is not checked: "+err.Error())
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot compute the result of merging into %s: %w", p.Base.Branch, err)
	}
	defer merge.Close()
	var paths []string
	for _, treePath := range p.paths {
		if merge.HasConflict(treePath) {
			p.Notes = append(p.Notes, fmt.Sprintf("the result of merging is not checked for %s: it conflicts with %s", treePath, p.Base.Branch))
		} else {
			paths = append(paths, treePath)
		}
	}
	return p.addPairs(ctx, tip, newSide(merge.Snapshot), paths, "the result of merging into "+p.Base.Branch)
}

// addPairs reads the specifications at paths on both sides, and adds the pairs that differ from the earlier ones.
func (p *planner) addPairs(ctx context.Context, before, after side, paths []string, label string) error {
	matches, err := matchPaths(ctx, before, after, paths)
	if err != nil {
		return err
	}
	readMatch := func(m match) *Pair {
		pair := &Pair{Path: cmp.Or(m.after, m.before), Label: label}
		pair.IsDiscovered = !slices.Contains(p.namedPaths, m.before) && !slices.Contains(p.namedPaths, m.after)
		var beforeErr, afterErr error
		if m.before != "" {
			pair.Before, beforeErr = before.ReadRevision(ctx, m.before)
			pair.Before.Base, pair.Before.Tag = p.Base, p.Base.Tag
		}
		if m.after != "" {
			pair.After, afterErr = after.ReadRevision(ctx, m.after)
			pair.Err = cmp.Or(beforeErr, afterErr)
		}
		p.policies.assignPolicy(pair, before.project, after.project)
		return pair
	}
	pairs := make([][]*Pair, len(matches))
	parallel.For(len(matches), 1, func(i int) {
		m := matches[i]
		if pairs[i] = []*Pair{readMatch(m)}; pairs[i][0].hasTwoSystems() { // a deletion and an addition, which can be approved
			pairs[i] = []*Pair{readMatch(match{before: m.before}), readMatch(match{after: m.after})}
		}
	})
	isMerge := after.Repo != p.repo
	for _, pair := range slices.Concat(pairs...) {
		if isMerge {
			pair.Policy.Warning = ""
		}
		if pair.Err != nil || (!isMerge || !pair.IsUnchanged()) && !slices.ContainsFunc(p.Pairs, pair.isDuplicateOf) {
			p.Pairs = append(p.Pairs, pair)
		}
	}
	return ctx.Err()
}

// IsUnchanged reports whether both revisions were read and have the same text.
func (p *Pair) IsUnchanged() bool { return p.Err == nil && haveEqualFiles(p.Before, p.After) }

// hasTwoSystems reports whether the revisions declare different system names.
func (p *Pair) hasTwoSystems() bool {
	if p.Err != nil || p.Before == nil || p.After == nil || p.IsUnchanged() {
		return false
	}
	revisions, names := [...]*source.Revision{p.Before, p.After}, [2]string{}
	parallel.For(len(names), 1, func(i int) { names[i] = source.FindDeclaredName(revisions[i].Files) })
	return names[0] != "" && names[1] != "" && names[0] != names[1]
}

func (p *Pair) isDuplicateOf(other *Pair) bool {
	return p.Path == other.Path && haveEqualFiles(p.Before, other.Before) && haveEqualFiles(p.After, other.After)
}

func haveEqualFiles(a, b *source.Revision) bool {
	return a == b || a != nil && b != nil && source.HaveEqualText(a.Files, b.Files)
}
