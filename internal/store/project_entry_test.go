package store

import (
	"fmt"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"ripple/internal/dev/testutil"
	"ripple/internal/project"
	"ripple/internal/source"
)

func TestReadProjectEntry_CachedEqualsParsed(t *testing.T) {
	paths := rapid.SampledFrom([]string{"a", "b"})
	texts := rapid.SampledFrom([]string{"systems: [{path: a, name: first}, {path: b}]", "systems: [{path: a, name: second}]", "unknown_key: 1"})
	testutil.CheckProperty(t, func(t *rapid.T) {
		draft := Draft{Snapshot: newEmptySnapshot(nil, Head{}, nil)}
		var previousPath string
		for seq := Seq(1); seq <= 8; seq++ {
			entryPath := paths.Draw(t, "path")
			file := source.NewProjectFile(entryPath, []byte(texts.Draw(t, "text")))
			files := []File{{Path: file.Path, Hash: file.Hash}}
			if previousPath != "" && previousPath != file.Path {
				files = append(files, File{Path: previousPath})
			}
			previousPath = file.Path
			draft.blobs.cacheContent(file.Hash, file.Data)
			draft.Preview(Batch{Revision: &Revision{Seq: seq, ID: fmt.Sprint(seq)}, Files: files})
			parsed, _ := project.Parse(project.FileName, file.Data)
			if actual, expected := testutil.ValueOrPanic(draft.ReadProjectEntry(t.Context(), seq)), parsed.FindByPath(entryPath); !reflect.DeepEqual(actual, expected) {
				t.Fatalf("revision %d: got %+v, expected %+v", seq, actual, expected)
			}
		}
	})
}
