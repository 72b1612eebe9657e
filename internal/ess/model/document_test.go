package model_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
)

func TestEncode_ReproducesPublishedModels(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testutil.SharedPath(t, "ess", "vectors", "digests"), "*", "model.json"))
	if len(paths) != 28 {
		t.Fatalf("found %d models, expected 28", len(paths))
	}
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			pretty := testutil.Must(os.ReadFile(path))(t)
			read := testutil.Must(model.FromJSON(pretty))(t)
			var entries []*model.Decl
			for _, d := range append([]*model.Decl{read.Header}, read.Decls...) {
				again, err := model.Encode(d.Value())
				if err != nil || again.Hash != d.Hash || d.UnreadJSON() != nil {
					t.Fatalf("%s: %v\n  actual %s\nexpected %s", d.Ref, err, again.JSON, d.JSON)
				}
				entries = append(entries, again)
			}
			rebuilt := model.New(entries[0], entries[1:])
			var printed bytes.Buffer
			if err := rebuilt.WritePretty(&printed); err != nil || !bytes.Equal(printed.Bytes(), pretty) {
				t.Errorf("the pretty form differs: %v", err)
			}
			if rebuilt.Digest() != read.Digest() {
				t.Errorf("streamed digest %s, expected %s", rebuilt.Digest(), read.Digest())
			}
		})
	}
}

func TestFromJSON_KeepsUnknownKeys(t *testing.T) {
	const document = `{"system":"a","events":{"a.b.E":{"name":"a.b.E","fields":[{"name":"f","type_ref":{"kind":"primitive","name":"string","unit":7.0}}]}}}`
	m := testutil.Must(model.FromJSON([]byte(document)))(t)
	event := m.Find(model.KindEvent, "a.b.E")
	if !strings.Contains(string(event.UnreadJSON()), `"unit":7.0`) || model.As[*model.Event](event).Fields[0].Type.String() != "String" {
		t.Errorf("unread content %s, typed form %+v", event.UnreadJSON(), event.Value())
	}
	if m.Digest() != model.Sum([]byte(document)) {
		t.Error("the digest is not that of the document's own tokens")
	}
}

func TestFromJSON_InvalidDocuments(t *testing.T) {
	for _, document := range []string{
		`[]`, `{}`, `{"system":"a"}`, `{"system":"a","types":[]}`, `{"system":"a","types":{},"types":{}}`,
		`{"system":"a","types":{"a.T":{"name":"a.U"}}}`, `{"system":"a","types":{"a.T":{"name":7}}}`, `{"system":`,
	} {
		if _, err := model.FromJSON([]byte(document)); err == nil {
			t.Errorf("%s was accepted", document)
		}
	}
}

func TestCompareNames_BySegment(t *testing.T) {
	sorted := []string{"a", "a.b", "a.b.X", "a.b-c.X", "a.bc"}
	for i := range len(sorted) - 1 {
		if model.CompareNames(sorted[i], sorted[i+1]) >= 0 || model.CompareNames(sorted[i+1], sorted[i]) <= 0 {
			t.Errorf("%s must precede %s", sorted[i], sorted[i+1])
		}
	}
}
