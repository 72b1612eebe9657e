package gate

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/jsonfile"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// AcknowledgementsFormat is the format identifier of ESS's acknowledgements file.
const AcknowledgementsFormat = "ess-diff-acknowledgements/1"

// Acknowledgements waive the listed changes between exactly one pair of models.
type Acknowledgements struct {
	Format       string   `json:"format"`
	Before       string   `json:"before"`
	After        string   `json:"after"`
	Acknowledged []string `json:"acknowledged"`
}

// ReadAcknowledgements parses data; name is the file name for errors. Evaluate validates the result against a delta.
func ReadAcknowledgements(name string, data []byte) (*Acknowledgements, error) {
	var file struct {
		Format       *string     `json:"format"`
		Before       *model.Hash `json:"before"`
		After        *model.Hash `json:"after"`
		Acknowledged []string    `json:"acknowledged"`
	}
	if err := jsonfile.Unmarshal(name, data, &file, json.RejectUnknownMembers(true)); err != nil {
		return nil, fmt.Errorf("acknowledgements: %w", err)
	}
	if index := slices.Index([]bool{file.Format == nil, file.Before == nil, file.After == nil, file.Acknowledged == nil}, true); index >= 0 {
		key := []string{"format", "before", "after", "acknowledged"}[index]
		return nil, fmt.Errorf("acknowledgements: %w", jsonfile.ErrorAt(name, data, jsontext.Pointer("/"+key), fmt.Sprintf("missing key %q", key)))
	}
	return &Acknowledgements{*file.Format, file.Before.String(), file.After.String(), file.Acknowledged}, nil
}

// Acknowledge returns the acknowledgements for ids, which are IDs of d in change order.
func Acknowledge(d *delta.Delta, ids []string) *Acknowledgements {
	return &Acknowledgements{AcknowledgementsFormat, d.Before.Digest, d.After.Digest, slices.Compact(ids)}
}

// Encode returns the content of the acknowledgements file.
func (a *Acknowledgements) Encode() ([]byte, error) { return encodeFile(a) }

func encodeFile[T any](file T) ([]byte, error) {
	data, err := json.Marshal(file, jsontext.WithIndent("  "))
	return append(data, '\n'), err
}

// MatchesDelta reports whether the acknowledgements were written for this pair of models.
func (a *Acknowledgements) MatchesDelta(d *delta.Delta) bool {
	return a.Before == d.Before.Digest && a.After == d.After.Digest
}

// validateIDs returns the set of acknowledged IDs, or delta.Problems with every mismatch between a and d.
func (a *Acknowledgements) validateIDs(d *delta.Delta, changes map[string][]*delta.Change) (map[string]bool, error) {
	listed := map[string]bool{}
	if a == nil {
		return listed, nil
	}
	var problems delta.Problems
	addProblem := func(code, key, message, hint string) {
		problems = append(problems, delta.Problem{Code: code, Location: "acknowledgements." + key, Message: message, Hint: hint})
	}
	if a.Format != AcknowledgementsFormat {
		addProblem(delta.UnsupportedFormatVersion, "format", fmt.Sprintf("%q is not %s", a.Format, AcknowledgementsFormat), "")
	}
	for _, revision := range [...]struct{ key, written, actual string }{{"before", a.Before, d.Before.Digest}, {"after", a.After, d.After.Digest}} {
		if revision.written != revision.actual {
			addProblem(delta.ConflictingDeclaration, revision.key, fmt.Sprintf("written for %s, but the %s revision is %s", revision.written, revision.key, revision.actual),
				"review the changes again, then run `ripple ack`")
		}
	}
	for i, id := range a.Acknowledged {
		key := fmt.Sprintf("acknowledged[%d]", i)
		switch {
		case changes[id] == nil:
			addProblem(delta.UndeclaredReference, key, fmt.Sprintf("%q is not a change of this delta under the rules %s", id, d.Rules), "")
		case listed[id]:
			addProblem(delta.DuplicateDeclaration, key, fmt.Sprintf("%q is listed twice", id), "")
		default:
			listed[id] = true
		}
	}
	if len(problems) > 0 {
		return nil, problems
	}
	return listed, nil
}
