package compatibility_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compatibility"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/diff"
	"ripple/internal/ess/model"
	"ripple/internal/source"
)

// specifications generates events that can share a wire name.
var specifications = rapid.Custom(func(t *rapid.T) string {
	text := "format: ess/36\nsystem: shop\nversion: v1\ndomain: shop.cart\nevents:\n  - {name: shop.cart.Paid}\n"
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"A", "B", "C", "D"}), 0, 4, rapid.ID).Draw(t, "names") {
		text += fmt.Sprintf("  - {name: shop.cart.%s, naming: {wire: %s}}\n", name, rapid.SampledFrom([]string{name, "Paid", "x"}).Draw(t, "wire"))
	}
	return text
})

func TestClassifier_ReuseEqualsNewClassifier(t *testing.T) {
	compileExample := func(seed int) *model.Model {
		return testutil.Must(compile.New().Compile([]source.File{source.NewFile("system.yaml", []byte(specifications.Example(seed)))}))(t)
	}
	sharedCount := 0
	for seed := range 50 {
		before, after := compileExample(seed), compileExample(seed+1)
		reused := compatibility.New(before, after, delta.Strict)
		for _, expected := range diff.FindChanges(before, after) {
			actual := expected
			compatibility.New(before, after, delta.Strict).Classify(&expected)
			reused.Classify(&actual)
			testutil.RequireEqual(t, fmt.Sprint("seed ", seed, ": ", actual.ID()), expected.Compatibility, actual.Compatibility)
			if actual.Compatibility.Rule == delta.RuleWireShared {
				sharedCount++
			}
		}
	}
	if sharedCount == 0 {
		t.Error("no change has the rule wire-shared, so the cached wire names decided nothing")
	}
}
