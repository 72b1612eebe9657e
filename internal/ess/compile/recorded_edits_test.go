package compile_test

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"ripple/internal/base/diag"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/source"
)

// recordedEdit is an edit of testdata/harbor.yaml with the result of ESS 0.99.27's compiler: the
// digest, or the name of an error.
type recordedEdit struct {
	Replace []string  `json:"replace"` // pairs of old and new text
	Digest  string    `json:"digest"`
	Error   diag.Name `json:"error"`
}

func TestCompile_RecordedEditsMatchESS(t *testing.T) {
	compiler := compile.New()
	for _, line := range testutil.Sample(slices.Collect(bytes.Lines(testutil.Must(os.ReadFile("testdata/harbor_edits.jsonl"))(t)))) {
		var expected recordedEdit
		if err := json.Unmarshal(line, &expected); err != nil {
			t.Fatal(err)
		}
		text := editFixture(t, "testdata/harbor.yaml", expected.Replace...)
		m, err := compiler.Compile([]source.File{source.NewFile("harbor.yaml", []byte(text))})
		diagnostics, _ := errors.AsType[diag.List](err)
		switch {
		case expected.Error != "":
			if !slices.ContainsFunc(diagnostics, func(d diag.Diagnostic) bool { return d.Name == expected.Error }) {
				t.Errorf("%q: expected the error %s, got %v", expected.Replace, expected.Error, err)
			}
		case err != nil:
			t.Errorf("%q: %v", expected.Replace, err)
		case m.Digest().String() != expected.Digest:
			t.Errorf("%q: the digest is %s, expected %s", expected.Replace, m.Digest(), expected.Digest)
		}
	}
}
