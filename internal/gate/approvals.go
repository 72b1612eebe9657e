package gate

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/jsonfile"
	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

const (
	// ApprovalsFormat is the format identifier of Ripple's approvals file.
	ApprovalsFormat = "ripple-approvals/2"
	// approvalsFormatV1 has no approver, and of Origin only Against.
	approvalsFormatV1 = "ripple-approvals/1"
)

// Approval waives one change, and survives edits to the rest of the specification.
type Approval struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
	// Approver is git's author identity at approval time, "Name <email>", if git had one.
	Approver string `json:"approver,omitempty"`
	// Verdicts and Uses are the upper bound of what is approved.
	Verdicts delta.Verdicts `json:"answers"`
	Uses     delta.Uses     `json:"uses"`
	// Content is the hash of the change's ID, payload and content in both revisions.
	Content model.Hash `json:"content"`
	Origin  `json:",inline"`
}

// Origin is the system and the history that an approval was given for.
type Origin struct {
	// System is the declared name, and Path the specification's path in the repository. Empty matches any.
	System string `json:"system,omitempty"`
	Path   string `json:"path,omitempty"`
	// Against is the before revision at approval time: a commit, else a digest.
	Against string `json:"against"`
	// Branch is the target branch, without its remote.
	Branch string `json:"branch,omitempty"`
	// ForkPoint is the newest ancestor of Against on the default branch, if Against is not on it.
	// It replaces Against after the parent of a stacked branch is squashed or rebased.
	ForkPoint string `json:"fork_point,omitempty"`
}

// Approve returns an approval of c with its current content and verdicts.
func Approve(c *delta.Change, reason, approver string, origin Origin) Approval {
	return Approval{c.ID(), reason, approver, c.Compatibility.Verdicts, c.Compatibility.Uses, hashContent(c), origin}
}

type approvalsFile struct {
	Format    string     `json:"format"`
	Approvals []Approval `json:"approvals"`
}

// objectIDPattern matches a commit ID or a model digest. A name such as HEAD would move with the history.
var objectIDPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`) })

// ReadApprovals parses an approvals file of either format version.
func ReadApprovals(name string, data []byte) ([]Approval, error) {
	if len(data) == 0 { // a placeholder file
		return nil, nil
	}
	var file approvalsFile
	err := jsonfile.Unmarshal(name, data, &file, json.RejectUnknownMembers(true))
	if file.Format != ApprovalsFormat && file.Format != approvalsFormatV1 && (err == nil || file.Format != "") {
		err = jsonfile.ErrorAt(name, data, "/format", fmt.Sprintf("the format is %q, not %s or %s", file.Format, approvalsFormatV1, ApprovalsFormat))
	}
	if err != nil {
		return nil, fmt.Errorf("approvals: %w", err)
	}
	for i, approval := range file.Approvals {
		var key, problem string
		switch {
		case approval.ID == "" || strings.TrimSpace(approval.Reason) == "" || approval.Content == (model.Hash{}) || approval.Against == "":
			problem = "an approval needs an id, a reason, and the keys content and against"
		case !objectIDPattern().MatchString(approval.Against):
			key, problem = "/against", fmt.Sprintf("against is %q, not a full commit ID or a digest", approval.Against)
		case approval.ForkPoint != "" && !objectIDPattern().MatchString(approval.ForkPoint):
			key, problem = "/fork_point", fmt.Sprintf("fork_point is %q, not a full commit ID", approval.ForkPoint)
		default:
			continue
		}
		pointer := jsontext.Pointer(fmt.Sprint("/approvals/", i, key))
		return nil, fmt.Errorf("approvals: %w", jsonfile.ErrorAt(name, data, pointer, problem+": write it with `ripple ack`"))
	}
	return file.Approvals, nil
}

// EncodeApprovals returns the content of the approvals file, sorted by path and ID to reduce merge conflicts.
func EncodeApprovals(approvals []Approval) ([]byte, error) {
	compare := func(a, b Approval) int { return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.ID, b.ID)) }
	return encodeFile(approvalsFile{ApprovalsFormat, slices.SortedStableFunc(slices.Values(approvals), compare)})
}

// InactiveReason is why an approval waives no change.
type InactiveReason string

// The values of InactiveReason.
const (
	Spent     InactiveReason = "spent"
	Unrelated InactiveReason = "unrelated"
	Unmatched InactiveReason = "unmatched"
	Edited    InactiveReason = "edited"
	Worse     InactiveReason = "worse"
	// OtherSystem is reported only for the ID of a failing change, and is not pruned.
	OtherSystem InactiveReason = "other-system"
)

// Description returns the reason as text that follows the words "the approval".
func (r InactiveReason) Description() string {
	return map[InactiveReason]string{
		Spent:       "is spent: it was already used in a merge",
		Unrelated:   "was given for another history: its `against` commit is not an ancestor of either revision",
		OtherSystem: "was given for another `system` or `path`",
		Unmatched:   "matches no change",
		Edited:      "has ended: the approved content was edited again",
		Worse:       "has ended: the change now has a worse verdict or an additional use",
	}[r]
}

// InactiveApproval is an approval that waives no change.
type InactiveApproval struct {
	Approval Approval
	Cause    InactiveReason
}

// matchApprovals returns the first approval of each approved change, and the inactive approvals.
func (p Policy) matchApprovals(changes map[string][]*delta.Change) (approved map[*delta.Change]Approval, inactive []InactiveApproval, err error) {
	type identity struct {
		content model.Hash
		against string
	}
	isSpent := make(map[identity]bool, len(p.Spent))
	for _, approval := range p.Spent {
		isSpent[identity{approval.Content, approval.Against}] = true
	}
	approved = map[*delta.Change]Approval{}
	for _, approval := range p.Approvals {
		candidates := changes[approval.ID]
		covered := sliceutil.Filter(candidates, approval.Covers)
		var cause InactiveReason
		switch {
		case isSpent[identity{approval.Content, approval.Against}]:
			cause = Spent
		case candidates == nil:
			cause = Unmatched
		case !slices.ContainsFunc(candidates, approval.matchesContent):
			cause = Edited
		case len(covered) == 0:
			cause = Worse
		case p.CheckHistory != nil:
			if cause, err = p.CheckHistory(approval.Origin, covered[0]); err != nil {
				return nil, nil, fmt.Errorf("checking the approval of %s: %w", approval.ID, err)
			}
		}
		if cause != "" {
			inactive = append(inactive, InactiveApproval{approval, cause})
			continue
		}
		for _, change := range covered {
			approved[change] = cmp.Or(approved[change], approval)
		}
	}
	return approved, inactive, nil
}

// Covers reports whether c has the approved content, no worse verdict and no additional use.
func (a Approval) Covers(c *delta.Change) bool {
	return a.matchesContent(c) && c.Compatibility.Uses&^a.Uses == 0 && a.Verdicts.CombineWorst(c.Compatibility.Verdicts) == a.Verdicts
}

// matchesContent also accepts the hash of ripple-approvals/1, which includes documentation.
func (a Approval) matchesContent(c *delta.Change) bool {
	return a.ID == c.ID() && (a.Content == hashContent(c) || a.Content == hashChange(c, c.Content))
}
