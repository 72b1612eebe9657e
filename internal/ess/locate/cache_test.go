package locate

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
	"ripple/internal/source"
)

// A Locator shares documents and their item indexes between revisions, in which a file may have another path.
func TestFindPath_SharedLocatorEqualsNewLocator(t *testing.T) {
	testutil.CheckProperty(t, func(t *rapid.T) {
		shared, texts := New(), rapid.SampledFrom([]string{drawFile(t), drawFile(t)})
		for range 6 {
			files := []source.File{source.NewFile(rapid.SampledFrom([]string{"a.yaml", "b.yaml"}).Draw(t, "path"), []byte(texts.Draw(t, "text")))}
			target := delta.UnclassifiedDifference{
				Category: model.KindType, Subject: fmt.Sprint("s.d.type", rapid.IntRange(0, 11).Draw(t, "number")), Path: []string{"fields", "f"},
			}
			actual, _ := shared.ForFiles(files).FindPath(target)
			if expected, _ := New().ForFiles(files).FindPath(target); actual != expected {
				t.Fatalf("%v: got %#v, expected %#v", target, actual, expected)
			}
		}
	})
}
