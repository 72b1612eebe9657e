package diff_test

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/source"
)

// oracleCase is an edit, with the output that ESS's predecessor produced for it.
type oracleCase struct {
	Name       string            `json:"name"`
	Base       string            `json:"base"`
	Files      map[string]string `json:"files"`
	Digest     string            `json:"spec_digest"`
	Changes    []jsontext.Value  `json:"changes"`
	ReverseIDs []string          `json:"reverse_ids"`
	Text       string            `json:"text"`
}

// filterVersion1Kinds returns d with only the kinds of `ess-diff/1`, which are all that the oracle has.
func filterVersion1Kinds(d *delta.Delta) *delta.Delta {
	known := *d
	known.Changes = slices.DeleteFunc(slices.Clone(d.Changes), func(c delta.Change) bool { return c.Kind.Since > 1 })
	return &known
}

func TestCompare_OracleEdits(t *testing.T) {
	data := testutil.Must(os.ReadFile(testutil.SharedPath(t, "ess", "vectors", "oracle", "edits.jsonl")))(t)
	assertEqual(t, "cases", 252, bytes.Count(data, []byte("\n")))
	for _, line := range testutil.Sample(slices.Collect(bytes.Lines(data))) {
		var c oracleCase
		testutil.RequireNoError(t, json.Unmarshal(line, &c))
		t.Run(c.Name, c.check)
	}
}

func (c oracleCase) check(t *testing.T) {
	base := testutil.Must(source.Read(testutil.SharedPath(t, "ess", "corpus", c.Base)))(t)
	edited := slices.DeleteFunc(slices.Clone(base), func(file source.File) bool { _, replaced := c.Files[file.Path]; return replaced })
	for path, text := range c.Files {
		edited = append(edited, source.NewFile(path, []byte(text)))
	}
	before, after := compileFiles(t, base), compileFiles(t, edited)
	forward, backward := compareModels(t, before, after, delta.ESS14), compareModels(t, after, before, delta.ESS14)
	assertEqual(t, "digest", c.Digest, forward.After.Digest)

	written := testutil.Must(json.Marshal(delta.Document{Delta: filterVersion1Kinds(forward), Version: 1}))(t)
	var actual oracleCase
	testutil.RequireNoError(t, json.Unmarshal(written, &actual))
	compact := func(values []jsontext.Value) (texts []string) {
		for _, value := range values {
			testutil.RequireNoError(t, value.Format())
			texts = append(texts, string(value))
		}
		return texts
	}
	assertEqual(t, "changes", compact(c.Changes), compact(actual.Changes))
	assertEqual(t, "ids of the reverse delta", append([]string(nil), c.ReverseIDs...), formatChanges(filterVersion1Kinds(backward), (*delta.Change).ID))
	assertEqual(t, "text", c.Text, renderText(t, filterVersion1Kinds(forward), false))

	checkMirror(t, forward, backward)
	strict := compareModels(t, before, after, delta.Strict)
	checkDelta(t, strict)
	checkMirror(t, strict, compareModels(t, after, before, delta.Strict))
}
