package store

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// minPrefixLength is the minimum number of hex digits in an abbreviated commit or digest.
const minPrefixLength = 4

func (s *Snapshot) setRef(ref Ref) {
	key := refKey{ref.Kind, ref.Name}
	if ref.Seq == 0 {
		delete(s.refs, key)
		return
	}
	s.refs[key] = ref.Seq
	if ref.Default {
		s.declaredDefault = ref.Name
	}
	if ref.Kind != Branch {
		return
	}
	s.branchMoves = append(s.branchMoves, ref)
	if !ref.Secondary && s.Ref(Branch, s.firstBranch) == 0 {
		s.firstBranch = ref.Name
	}
}

// BranchPositions returns the revisions that a branch has pointed at, the present one last.
func (s *Snapshot) BranchPositions(branch string) (positions []Seq) {
	for _, move := range s.branchMoves {
		if move.Name == branch {
			positions = append(positions, move.Seq)
		}
	}
	return positions
}

// Ref returns the revision that a name of that kind points at, or zero.
func (s *Snapshot) Ref(kind RefKind, name string) Seq { return s.refs[refKey{kind, name}] }

// Refs returns the refs of kinds, ordered by kind and name.
func (s *Snapshot) Refs(kinds ...RefKind) []Ref {
	var refs []Ref
	defaultBranch := refKey{Branch, s.DefaultBranch()}
	for key, seq := range s.refs {
		if slices.Contains(kinds, key.kind) {
			refs = append(refs, Ref{Kind: key.kind, Name: key.name, Seq: seq, Default: key == defaultBranch})
		}
	}
	slices.SortFunc(refs, func(a, b Ref) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	return refs
}

// DeclaredDefaultBranch returns the branch that was last declared the default, or "".
func (s *Snapshot) DeclaredDefaultBranch() string { return s.declaredDefault }

// DefaultBranch returns the declared default branch, else main, else master, else the first one stored, else "".
func (s *Snapshot) DefaultBranch() string {
	for _, name := range []string{s.declaredDefault, "main", "master", s.firstBranch} {
		if s.Ref(Branch, name) != 0 {
			return name
		}
	}
	return ""
}

// Tip is the default branch's revision. Without one, it is the revision stored last if that has no commit,
// else the newest commit that has no children. It need not compile.
func (s *Snapshot) Tip() Seq {
	if seq := s.Ref(Branch, s.DefaultBranch()); seq != 0 || s.Head.Seq == 0 || s.Revision(s.Head.Seq).Commit == "" {
		return cmp.Or(seq, s.Head.Seq)
	}
	hasChildren := make([]bool, s.Head.Seq+1)
	for _, lineage := range s.lineages {
		for _, id := range lineage.Parents {
			hasChildren[s.FindRevision(id)] = true
		}
	}
	var tip Seq
	for _, revision := range s.revisions {
		if revision.Commit != "" && !hasChildren[revision.Seq] && (tip == 0 || !revision.Time.Before(s.Revision(tip).Time)) {
			tip = revision.Seq
		}
	}
	return cmp.Or(tip, s.Head.Seq)
}

// Resolve returns the revision for name: an ID, label, tag or branch, HEAD for the tip, or a prefix of
// a commit, an ID or a model digest. name may end in git's ^ or ~N. It fails with ErrNotFound or ErrAmbiguous.
func (s *Snapshot) Resolve(name string) (Seq, error) {
	if seq := cmp.Or(s.FindRevision(name), s.Ref(Label, name), s.Ref(Tag, name), s.Ref(Branch, name)); seq != 0 {
		return seq, nil
	}
	if seq := s.resolveQualifiedName(name); seq != 0 {
		return seq, nil
	}
	if name == "HEAD" && s.Tip() != 0 {
		return s.Tip(), nil
	}
	if start, steps, ok := cutAncestry(name); ok {
		seq, err := s.Resolve(start)
		for ; seq != 0 && steps > 0; steps-- {
			seq = s.FirstParent(seq)
		}
		if err == nil && seq == 0 {
			err = s.newRevisionNotFoundError(name)
		}
		return seq, err
	}
	return s.resolvePrefix(name)
}

// resolveQualifiedName resolves git's heads/NAME and tags/NAME, which distinguish a branch from a tag of
// the same name, and origin/NAME, which an ingest stores as NAME. It returns zero for any other name.
func (s *Snapshot) resolveQualifiedName(name string) Seq {
	switch namespace, short, _ := strings.Cut(strings.TrimPrefix(name, "refs/"), "/"); namespace {
	case "heads", "origin":
		return s.Ref(Branch, short)
	case "tags":
		return s.Ref(Tag, short)
	}
	return 0
}

// cutAncestry splits a trailing ^ or ~N off name, and returns the number of first-parent steps.
func cutAncestry(name string) (start string, steps int, ok bool) {
	index := strings.LastIndexAny(name, "~^")
	if index == len(name)-1 && index > 0 {
		return name[:index], 1, true
	}
	if index <= 0 || name[index] != '~' {
		return "", 0, false
	}
	steps, err := strconv.Atoi(name[index+1:])
	return name[:index], steps, err == nil && steps >= 0
}

func (s *Snapshot) resolvePrefix(name string) (Seq, error) {
	prefix := strings.ToLower(name)
	if len(prefix) < minPrefixLength {
		return 0, s.newRevisionNotFoundError(name)
	}
	matches := map[string]Seq{}
	addCandidate := func(full string, seq Seq) {
		if strings.HasPrefix(full, prefix) && matches[full] == 0 {
			matches[full] = seq
		}
	}
	for _, revision := range s.revisions {
		addCandidate(revision.ID, revision.Seq)
		if revision.HasModel() {
			addCandidate(revision.Digest.String(), revision.Seq)
		}
	}
	for key, seq := range s.refs {
		if key.kind == Alias {
			addCandidate(key.name, seq)
		}
	}
	var found Seq
	for _, seq := range matches {
		if found != 0 && found != seq {
			return 0, fmt.Errorf("%w: several revisions of %q start with %q: use more digits", ErrAmbiguous, s.Head.System, name)
		}
		found = seq
	}
	if found == 0 {
		return 0, s.newRevisionNotFoundError(name)
	}
	return found, nil
}

func (s *Snapshot) newRevisionNotFoundError(name string) error {
	return fmt.Errorf("revision %q of system %q: %w", name, s.Head.System, ErrNotFound)
}
