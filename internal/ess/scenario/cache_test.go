package scenario

import (
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/model"
	"ripple/internal/source"
)

func compileFixtures(t *testing.T) (models []*model.Model) {
	t.Helper()
	for _, path := range testutil.Must(filepath.Glob("testdata/*.yaml"))(t) {
		file := source.NewFile("system.yaml", []byte(testutil.ReadText(t, path)))
		models = append(models, testutil.Must(compile.New().Compile([]source.File{file}))(t))
	}
	return models
}

func drawModel(t *rapid.T, models []*model.Model) *model.Model {
	return models[rapid.IntRange(0, len(models)-1).Draw(t, "model")]
}

func drawCommand(t *rapid.T, m *model.Model) *model.Decl {
	commands := m.DeclsOfKind(model.KindCommand)
	return commands[rapid.IntRange(0, len(commands)-1).Draw(t, "command")]
}

func TestRequireStepRows_SharedGuardSummariesEqualFresh(t *testing.T) {
	models := compileFixtures(t)
	testutil.CheckProperty(t, func(t *rapid.T) {
		m, shared := drawModel(t, models), derivation{guardSummaries: new(sync.Map)}
		for range 20 {
			for s := range iterateSteps(model.As[*model.Command](drawCommand(t, m))) {
				var actual, expected draft
				shared.requireStepRows(&actual, s)
				(&derivation{guardSummaries: new(sync.Map)}).requireStepRows(&expected, s)
				if !slices.Equal(actual.requirements, expected.requirements) {
					t.Fatalf("%s: got %v, expected %v", s, actual.requirements, expected.requirements)
				}
			}
		}
	})
}

func TestResolveExecution_CachedEqualsUncached(t *testing.T) {
	models := compileFixtures(t)
	kinds := rapid.SampledFrom([]string{"execute_command", "await_outcome"})
	values := rapid.SampledFrom([]string{"", `{"kind":"literal","value":null}`, `{"kind":"literal","value":{}}`, `{"kind":"instance"}`})
	testutil.CheckProperty(t, func(t *rapid.T) {
		m := drawModel(t, models)
		newResolver := func() *inputResolver { return &inputResolver{model: m, executions: map[executionKey][]Exercise{}} }
		shared := newResolver()
		for range 30 {
			decl := drawCommand(t, m)
			var members []string
			for _, field := range append(slices.Clip(model.As[*model.Command](decl).Input), model.Field{Name: "undeclared"}) {
				if value := values.Draw(t, "value"); value != "" {
					members = append(members, `"`+field.Name+`":`+value)
				}
			}
			executed := &suiteStep{Kind: kinds.Draw(t, "kind"), Input: []byte("{" + strings.Join(members, ",") + "}")}
			if actual, expected := shared.resolveExecution(decl, executed), newResolver().resolveExecution(decl, executed); !slices.Equal(actual, expected) {
				t.Fatalf("%s with %s: got %v, expected %v", decl.Ref, executed.Input, actual, expected)
			}
		}
	})
}

func TestDerive_ParallelEqualsSequential(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, m := range compileFixtures(t) {
		runtime.GOMAXPROCS(1)
		expected := testutil.Must(NewDeriver().Derive(t.Context(), m))(t)
		runtime.GOMAXPROCS(4)
		actual := testutil.Must(NewDeriver().Derive(t.Context(), m))(t)
		if !maps.EqualFunc(actual.Sets, expected.Sets, (*DependencySet).Equal) || !slices.EqualFunc(Flatten(actual.Groups), Flatten(expected.Groups), (*Scenario).Equal) {
			t.Errorf("%s: the parallel inventory differs from the sequential one", m.Header.Ref)
		}
	}
}
