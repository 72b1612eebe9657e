package scenario_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ripple/internal/demo"
	"ripple/internal/dev/bench/synth"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/source"
)

// checkSequence derives models in order with one Deriver, and compares each result with that of a new Deriver.
func checkSequence(t *testing.T, models []*model.Model) {
	t.Helper()
	deriver := scenario.NewDeriver()
	var last map[string]*scenario.Scenario
	for i, m := range models {
		inventory, fresh := testutil.ValueOrPanic(deriver.Derive(t.Context(), m)), testutil.ValueOrPanic(scenario.NewDeriver().Derive(t.Context(), m))
		if !maps.EqualFunc(fresh.Sets, inventory.Sets, (*scenario.DependencySet).Equal) {
			t.Fatalf("model %d: %s", i, cmp.Diff(fresh.Sets, inventory.Sets))
		}
		memoized, uncached := scenario.Flatten(inventory.Groups), scenario.Flatten(fresh.Groups)
		if !slices.EqualFunc(uncached, memoized, (*scenario.Scenario).Equal) {
			t.Fatalf("model %d: %s", i, cmp.Diff(uncached, memoized))
		}
		for _, s := range memoized {
			if previous := last[s.ID]; previous != nil && previous != s && previous.Equal(s) {
				t.Fatalf("model %d: %s is unchanged and has a new pointer", i, s.ID)
			}
		}
		last = indexByID(memoized)
	}
}

// generateRevisions compiles successive revisions of system, each with that number of edits.
func generateRevisions(system *synth.System, revisions, edits int) []*model.Model {
	compiler, files := compile.New(), testutil.ValueOrPanic(source.Discover(system.Files()))
	models := make([]*model.Model, revisions)
	for i := range models {
		models[i], files = testutil.ValueOrPanic(compiler.Compile(files)), slices.Clone(files)
		for path, file := range system.RenderChangedFiles(system.Revise(edits)) {
			files[slices.IndexFunc(files, func(f source.File) bool { return f.Path == path })] = source.NewFile(path, file.Data)
		}
	}
	return models
}

func compileDemoModels() []*model.Model {
	var models []*model.Model
	compiler := compile.New()
	for _, commit := range testutil.ValueOrPanic(demo.BuildCommits()) {
		if m, err := compiler.Compile(commit.Files); err == nil {
			models = append(models, m)
		}
	}
	return models
}

func TestDeriver_MemoizedEqualsUncached(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	t.Run("generated", func(t *testing.T) {
		checkSequence(t, generateRevisions(synth.New(300, 1), testutil.SampleCount(40), 6))
	})
	t.Run("disclosures", func(t *testing.T) {
		var models []*model.Model
		for _, size := range [][3]int{{2, 1, 2}, {3, 1, 2}, {3, 0, 3}, {2, 2, 3}, {2, 1, 2}} {
			models = append(models, compileText(string(synth.GenerateDisclosures(size[0], size[1], size[2]))))
		}
		checkSequence(t, models)
	})
	demoModels := compileDemoModels()
	t.Run("demo", func(t *testing.T) { checkSequence(t, demoModels) })
	t.Run("demo in any order", func(t *testing.T) {
		shuffled := slices.Clone(demoModels)
		random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		checkSequence(t, shuffled)
	})
	// Compiled JSON may refer to undeclared names, so this also checks that no lookup assumes a match.
	t.Run("random declarations removed", func(t *testing.T) {
		lockers := readFixture("lockers")
		var models []*model.Model
		for _, complete := range []*model.Model{
			compileText(lockers), compileText(strings.Replace(lockers, ", as: gym.lockers.Operator}", "}\n  - {command: gym.lockers.Build}", 1)),
			compileText(readFixture("keys")), compileText(readFixture("orders")), compileText(readFixture("mill")), compileText(readFixture("library")), demoModels[len(demoModels)-1],
		} {
			for range 40 {
				kept := slices.DeleteFunc(slices.Clone(complete.Decls), func(*model.Decl) bool { return random.IntN(len(complete.Decls)) < 2 })
				models = append(models, model.New(complete.Header, kept))
			}
		}
		checkSequence(t, models)
	})
}

func BenchmarkDerive(b *testing.B) {
	for _, constructs := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(constructs), func(b *testing.B) {
			models := generateRevisions(synth.New(constructs, 1), 30, 2)
			b.Run("cold", func(b *testing.B) {
				for b.Loop() {
					testutil.ValueOrPanic(scenario.NewDeriver().Derive(b.Context(), models[0]))
				}
			})
			b.Run("edit", func(b *testing.B) {
				// Forward and then backward, so that every iteration is one commit's difference.
				reversed := slices.Clone(models[1 : len(models)-1])
				slices.Reverse(reversed)
				deriver, cycle := scenario.NewDeriver(), slices.Concat(models, reversed)
				testutil.ValueOrPanic(deriver.Derive(b.Context(), cycle[0]))
				for i := 1; b.Loop(); i++ {
					testutil.ValueOrPanic(deriver.Derive(b.Context(), cycle[i%len(cycle)]))
				}
			})
		})
	}
}
