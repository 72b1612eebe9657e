package locate

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
	"ripple/internal/source"
)

// drawFile returns a file that declares type, event and command number 0 to 11 in varied styles, and omits some.
func drawFile(t *rapid.T) string {
	styles := []string{
		"", "  - {name: %s, fields: [{name: f}]}\n", "  # comment\n\n  - name: %s\n    fields:\n      - name: f\n",
		"  - summary: |\n      name: s.d.type3\n      # text\n    name: '%s'\n", "  -\n    name: %s\n    fields:\n",
		"  - name: %s\n    summary: >\n" + strings.Repeat("      enough text for several chunks\n", 40),
	}
	text := "# header\ndomain: s.d\n"
	if rapid.Bool().Draw(t, "aliases") {
		text += "shared:\n  - &shared [{name: f}]\n"
		styles = append(styles, "  - name: %s\n    fields: *shared\n")
	}
	for _, kind := range rapid.Permutation([]string{"type", "event", "command"}).Draw(t, "kinds") {
		if rapid.IntRange(0, 9).Draw(t, "flow") == 5 {
			text += fmt.Sprintf("%ss: [{name: s.d.%[1]s1}]\n", kind)
			continue
		}
		text += kind + "s:\n"
		for number := range 12 {
			text += strings.ReplaceAll(rapid.SampledFrom(styles).Draw(t, "style"), "%s", fmt.Sprint("s.d.", kind, number))
		}
		text += kind + "_note: 1\n"
	}
	return strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line break"))
}

func TestFindPath_ChunksEqualWholeFile(t *testing.T) {
	chunkLookupCount := 0
	testutil.CheckProperty(t, func(t *rapid.T) {
		file := source.NewFile("a.yaml", []byte(drawFile(t)))
		chunked, whole := New().ForFiles([]source.File{file}), New().ForFiles([]source.File{file})
		whole.indexFile(file)
		for range rapid.IntRange(1, 2*maxChunkSearches).Draw(t, "lookups") {
			kind := rapid.SampledFrom([]model.Kind{model.KindType, model.KindEvent, model.KindCommand}).Draw(t, "kind")
			target := delta.UnclassifiedDifference{
				Category: kind, Subject: fmt.Sprint("s.d.", kind.String(), rapid.IntRange(0, 11).Draw(t, "number")),
				Path: rapid.SampledFrom([][]string{nil, {"fields", "f"}, {"summary"}}).Draw(t, "path"),
			}
			actual, _ := chunked.FindPath(target)
			if expected, _ := whole.FindPath(target); actual != expected || chunked.Excerpt(actual) != whole.Excerpt(expected) {
				t.Fatalf("%v: got %#v, expected %#v", target, actual, expected)
			}
			if actual.Line > 0 && !chunked.opened[file.Path].isIndexed {
				chunkLookupCount++
			}
		}
	})
	if chunkLookupCount == 0 {
		t.Error("every file was parsed whole, expected some lookups in chunks")
	}
}
