package history

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/zstd"

	"ripple/internal/delta"
)

// A step is stored as one zstd frame: a line of JSON, then the distinct bitmaps in Roaring's
// portable format. Equal lists, effects and bitmaps are written once and referenced by index.
type storedStep struct {
	Before  delta.Revision   `json:"before"`
	After   delta.Revision   `json:"after"`
	Lists   []jsontext.Value `json:"lists"`
	Effects []*Effect        `json:"effects"`
	// Results contains, by rule set, the indexes of its list and its effect.
	Results [][2]int `json:"results"`
	// Bitmaps contains an index for each bitmap field of the effects.
	Bitmaps []int `json:"bitmaps"`
}

// skipNameCheck omits the search for duplicate object names, which the fields of a struct cannot have.
var skipNameCheck = jsontext.AllowDuplicateNames(true)

var getEncoder = sync.OnceValues(func() (*zstd.Encoder, error) {
	return zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
})

func (s *storedStep) listBitmapFields() []**roaring.Bitmap {
	var fields []**roaring.Bitmap
	for _, e := range s.Effects {
		fields = append(fields, &e.Constructs, &e.Scenarios.All, &e.Scenarios.Direct, &e.Artifacts.All, &e.Artifacts.Direct)
		for i := range e.Causes {
			fields = append(fields, &e.Causes[i].Direct, &e.Causes[i].Shared, &e.Causes[i].Affected, &e.Causes[i].Exercised)
		}
	}
	return fields
}

// Encode returns the step's stored form, which is already compressed.
func (s *Step) Encode() ([]byte, error) {
	stored := storedStep{Before: s.Before, After: s.After}
	var list jsontext.Value
	for index, result := range s.Results {
		if index == 0 || !SameSlice(s.Results[index-1].Changes, result.Changes) {
			var err error
			if list, err = json.Marshal(result.Changes, skipNameCheck); err != nil {
				return nil, err
			}
		}
		stored.Results = append(stored.Results, [2]int{
			findOrAppend(&stored.Lists, list, func(other jsontext.Value) bool { return bytes.Equal(other, list) }),
			findOrAppend(&stored.Effects, result.Effect, func(other *Effect) bool { return other == result.Effect }),
		})
	}
	var bitmaps []byte
	positions := map[string]int{}
	for _, field := range stored.listBitmapFields() {
		data, err := (*field).ToBytes()
		if err != nil {
			return nil, err
		}
		position, known := positions[string(data)]
		if !known {
			position = len(positions)
			positions[string(data)] = position
			bitmaps = append(bitmaps, data...)
		}
		stored.Bitmaps = append(stored.Bitmaps, position)
	}
	header, err := json.Marshal(&stored, skipNameCheck)
	if err != nil {
		return nil, err
	}
	encoder, err := getEncoder()
	if err != nil {
		return nil, err
	}
	return encoder.EncodeAll(slices.Concat(header, []byte("\n"), bitmaps), nil), nil
}

// findOrAppend returns the index of the first equal element of list, appending value if there is none.
func findOrAppend[T any](list *[]T, value T, equal func(T) bool) int {
	if index := slices.IndexFunc(*list, equal); index >= 0 {
		return index
	}
	*list = append(*list, value)
	return len(*list) - 1
}

// DecodeStep is the inverse of Encode.
func DecodeStep(data []byte) (*Step, error) {
	step, err := decodeStep(data)
	if err != nil {
		return nil, fmt.Errorf("a stored step is corrupt (run `ripple store rebuild`): %w", err)
	}
	return step, nil
}

var errMismatch = errors.New("an index is out of range")

func decodeStep(data []byte) (*Step, error) {
	data, err := zstd.DecodeTo(nil, data)
	if err != nil {
		return nil, err
	}
	header, bitmaps, _ := bytes.Cut(data, []byte("\n"))
	var stored storedStep
	if err := json.Unmarshal(header, &stored); err != nil {
		return nil, err
	}
	if err := stored.readBitmaps(bitmaps); err != nil {
		return nil, err
	}
	lists := make([][]delta.Change, len(stored.Lists))
	for i, list := range stored.Lists {
		if err := json.Unmarshal(list, &lists[i]); err != nil {
			return nil, err
		}
	}
	step := &Step{Before: stored.Before, After: stored.After}
	for _, index := range stored.Results {
		if index[0] >= len(lists) || index[1] >= len(stored.Effects) {
			return nil, errMismatch
		}
		step.Results = append(step.Results, StepResult{lists[index[0]], stored.Effects[index[1]]})
	}
	if len(step.Results) != len(delta.AllRules()) {
		return nil, errMismatch
	}
	return step, nil
}

func (s *storedStep) readBitmaps(data []byte) error {
	var bitmaps []*roaring.Bitmap
	for reader := bytes.NewReader(data); reader.Len() > 0; {
		bitmap := roaring.New()
		if _, err := bitmap.ReadFrom(reader); err != nil {
			return err
		}
		bitmaps = append(bitmaps, bitmap)
	}
	fields := s.listBitmapFields()
	if len(fields) == 0 || len(fields) != len(s.Bitmaps) || slices.Max(s.Bitmaps) >= len(bitmaps) {
		return errMismatch
	}
	for i, field := range fields {
		*field = bitmaps[s.Bitmaps[i]]
	}
	return nil
}
