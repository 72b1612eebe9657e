package artifact

import (
	"fmt"
	"slices"
	"strings"

	"ripple/internal/ess/model"
)

// Obligation is the reason why the check of a tree owes an artifact, as ess-impact/3 names it.
type Obligation string

// The obligations.
const (
	Missing          Obligation = "missing"
	Unreadable       Obligation = "provenance-unreadable"
	ContractMismatch Obligation = "contract-mismatch"
	Unfollowed       Obligation = "unfollowed"
)

// Finding is a problem with one artifact or file. It replaces that artifact's other reasons.
type Finding struct {
	Artifact   ID         `json:"artifact"`
	Obligation Obligation `json:"owed"`
	// Committed and Expected are the contract digests of a mismatch.
	Committed string `json:"committed,omitempty"`
	Expected  string `json:"expected,omitempty"`
}

// String describes the finding in one sentence.
func (f Finding) String() string {
	switch f.Obligation {
	case Missing:
		return "the generators write this file, and the committed tree lacks it"
	case Unreadable:
		return "its committed stamp cannot be read, so its source model is unknown"
	case ContractMismatch:
		return fmt.Sprintf("its committed contract digest is %s, but that of the before revision is %s", f.Committed, f.Expected)
	default:
		return "this file is not in the artifact inventory, so its dependencies are unknown"
	}
}

// CheckResult is the result of checking a tree.
type CheckResult struct {
	// Workspaces replace the inventory's one workspace. There may be none.
	Workspaces []ID `json:"workspaces"`
	// Documents are the tree's projections that depend on the whole model and that the inventory does not list.
	Documents []ID `json:"documents,omitempty"`
	// AbsentKinds are the generator kinds of the inventory that the tree has no file of. They are not checked.
	AbsentKinds []string `json:"absent_kinds,omitempty"`
	// Findings are in artifact order.
	Findings []Finding `json:"findings"`
}

// DescribeAbsentKinds returns the note for a non-empty CheckResult.AbsentKinds.
func DescribeAbsentKinds(kinds []string) string {
	return "generated kinds that are absent and were not checked: " + strings.Join(kinds, ", ")
}

// Slicer returns the members of the slice of some seeds, on one model's graph and by ESS's edges alone.
type Slicer func(seeds []model.Ref) []model.Ref

// Check compares the tree's stamps with the digests of m, for the kinds that the tree has.
func (t Tree) Check(m *model.Model, slice Slicer) *CheckResult {
	projections := slices.DeleteFunc(Inventory(m), func(a Artifact) bool { return a.Kind != Projection })
	checked := CheckResult{AbsentKinds: t.findAbsentKinds(projections)}
	if _, present := t[documentPath]; present {
		checked.Documents = []ID{{Projection, documentPath}}
		projections = append(projections, Artifact{ID: checked.Documents[0], Whole: true})
	}
	getDigest := newDigestCache(m, slice)
	compare := func(a Artifact, committed string) {
		if committed == "" {
			checked.Findings = append(checked.Findings, Finding{Artifact: a.ID, Obligation: Unreadable})
		} else if expected := getDigest(a); committed != expected {
			checked.Findings = append(checked.Findings, Finding{a.ID, ContractMismatch, committed, expected})
		}
	}
	listed := map[string]bool{}
	for _, a := range projections {
		listed[a.Path] = true
		if committed, present := t[a.Path]; present {
			compare(a, committed)
		} else if !slices.Contains(checked.AbsentKinds, getKindName(a.Path)) {
			checked.Findings = append(checked.Findings, Finding{Artifact: a.ID, Obligation: Missing})
		}
	}
	for path, committed := range t {
		if workspace, found := findWorkspace(path, committed); found {
			checked.Workspaces = append(checked.Workspaces, ID{Workspace, workspace})
			compare(Artifact{ID: ID{Workspace, workspace}, Whole: true}, committed)
		} else if !listed[path] {
			checked.Findings = append(checked.Findings, Finding{Artifact: ID{Projection, path}, Obligation: Unfollowed})
		}
	}
	slices.SortFunc(checked.Workspaces, ID.Compare)
	slices.SortStableFunc(checked.Findings, func(a, b Finding) int { return a.Artifact.Compare(b.Artifact) })
	checked.Findings = slices.CompactFunc(checked.Findings, func(a, b Finding) bool { return a.Artifact == b.Artifact })
	return &checked
}

// findAbsentKinds returns the kinds of projections of which the tree has neither a listed nor a stamped
// file. If it has no generated file at all, no kind is exempt: a wrong directory must not pass the check.
func (t Tree) findAbsentKinds(projections []Artifact) []string {
	present := map[string]bool{}
	for path, stamp := range t {
		if stamp != "" {
			present[getKindName(path)] = true
		}
	}
	for _, a := range projections {
		if _, exists := t[a.Path]; exists {
			present[getKindName(a.Path)] = true
		}
	}
	if len(present) == 0 {
		return nil
	}
	var absent []string
	for _, a := range projections {
		if kind := getKindName(a.Path); !present[kind] && !slices.Contains(absent, kind) {
			absent = append(absent, kind)
		}
	}
	return absent
}

// getKindName returns the generator kind of an artifact path, which is its first segment.
func getKindName(path string) string {
	kind, _, _ := strings.Cut(path, "/")
	return kind
}

// newDigestCache returns a function that returns an artifact's expected digest in m. It computes each distinct
// digest once: many artifacts have the same seeds, and large slices.
func newDigestCache(m *model.Model, slice Slicer) func(Artifact) string {
	contract, digests := NewContract(m), map[string]string{}
	return func(a Artifact) string {
		key := fmt.Sprintf("%t %v %d", a.Whole, a.Seeds, a.Sets)
		switch {
		case digests[key] != "":
		case a.Whole:
			digests[key] = contract.ComputeWholeDigest().String()
		default:
			digests[key] = contract.ComputeSliceDigest(slice(m.Expand(a.Seeds, a.Sets)))
		}
		return digests[key]
	}
}
