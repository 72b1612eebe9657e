package graph_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/source"
)

func compileFile(t *testing.T, path string) *model.Model {
	t.Helper()
	files, err := source.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	m, err := compile.New().Compile(files)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func formatReferences(m *model.Model, kind graph.Type) []string {
	var lines []string
	for _, decl := range m.Decls {
		for _, r := range graph.NewRules(m).ListReferences(decl) {
			if r.Type == kind {
				lines = append(lines, strings.ReplaceAll(fmt.Sprint(r.From.Path(), " ", r.Relation, " ", r.To.Path()), "depot.yard.", ""))
			}
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func TestListReferences_AllESSRelations(t *testing.T) {
	edges := formatReferences(compileFile(t, "testdata/depot.yaml"), graph.DependsOn)
	for index, expected := range []string{
		"Bay.State declared-in depot.yard", "Limit wraps Grams", "ShutBay field-type Load", "Load variant-type Grams",
		"Bay state-type Bay.State", "Bay/shut moves Bay", "Bays projects Bay", "ShutBay/again branch-of ShutBay",
		"ShutBay/shut emits BayShut", "CheckPermit/unknown refuses-with NoPermit", "OpenBay/opened acts-on Bay",
		"ShutBay/shut takes Bay/shut", "OpenBay/opened observes BayOpened", "ShutBay/again replays ShutBay/shut",
		"Keeper may-invoke OpenBay", "shut-at-once reacts-to BayOpened", "sweep-nightly hosted-by yard",
		"shut-at-once invokes ShutBay", "shut-at-once escalates-to Stuck", "sweep-nightly maps Shift", "yard owns depot.yard",
		"yard accepts OpenBay", "yard publishes BayOpened", "Bay relation-target Crate", "Crate ownership-carrier Bay",
		"yard exposes-view Crates", "Bays parameter-type BayId", "Bays row-shape BayRow",
	} {
		if identifier := graph.Relation(index + 1).String(); strings.Fields(expected)[1] != identifier || !slices.Contains(edges, expected) {
			t.Errorf("relation %d is %s, and the edges are %q; expected %q", index+1, identifier, edges, expected)
		}
	}
}

func TestListReferences_RippleEdges(t *testing.T) {
	m := compileFile(t, "testdata/depot.yaml")
	expected := []string{
		"CheckPermit/unknown acts-on Permit",
		"Crates projects Permit",
		"Guard relation-target Keeper",
		"Keeper field-type Shift",
		"Keeper may-invoke Bays",
		"ShutBay/shut acts-on Crate",
		"ShutBay/shut takes Crate/clear",
		"Sweep/busy acts-on Bay",
		"Sweep/busy acts-on Permit",
		"Sweep/swept acts-on Crate",
		"Sweep/swept takes Crate/clear",
		"scheduler invokes Sweep",
		"scheduler reacts-to Bays",
		"scheduler relation-target Keeper",
		"shut-at-once maps Channel",
		"yard parameter-type Region",
	}
	if difference := cmp.Diff(expected, formatReferences(m, graph.AlsoDependsOn)); difference != "" {
		t.Error(difference)
	}
	slice := fmt.Sprint(graph.NewSlicer(m).Slice([]model.Ref{{Kind: model.KindCommand, Name: "depot.yard.CheckPermit"}}))
	if expected := "[domain depot.yard type PermitId command CheckPermit outcome CheckPermit/checked outcome CheckPermit/unknown " +
		"event Checked error NoPermit]"; strings.ReplaceAll(slice, "depot.yard.", "") != expected {
		t.Errorf("the slice is %s, expected %s", slice, expected)
	}
}

func TestListReferences_UnknownKeys(t *testing.T) {
	var text strings.Builder
	if err := compileFile(t, "testdata/depot.yaml").WriteCompact(&text); err != nil {
		t.Fatal(err)
	}
	newer := strings.Replace(text.String(), `{"name":"again",`, `{"name":"again","audits":["depot.yard.Bay.label","yard"],`, 1)
	m, err := compile.New().Compile([]source.File{source.NewFile("model.json", []byte(newer))})
	if err != nil {
		t.Fatal(err)
	}
	actual := slices.DeleteFunc(formatReferences(m, graph.AlsoDependsOn), func(line string) bool { return !strings.HasPrefix(line, "ShutBay ") })
	if expected := []string{"ShutBay relation-target Bay", "ShutBay relation-target yard"}; !slices.Equal(actual, expected) {
		t.Errorf("edges %q, expected %q", actual, expected)
	}
}

// ESS's edge from a view to its source is not exercised, and must not replace that of the unknown key.
func TestListReferences_ExercisesUnknownMentionOfSource(t *testing.T) {
	m := compileFile(t, "testdata/depot.yaml")
	decl := m.DeclsOfKind(model.KindView)[0]
	var text strings.Builder
	testutil.RequireNoError(t, m.WriteCompact(&text))
	entity := model.Ref{Kind: model.KindEntity, Name: model.As[*model.View](decl).Source}
	newer := strings.Replace(text.String(), string(decl.JSON), fmt.Sprintf(`{"audits":%q,%s`, entity.Name, decl.JSON[1:]), 1)
	m = testutil.Must(model.FromJSON([]byte(newer)))(t)
	expected := graph.Reference{From: decl.Ref, To: entity, Type: graph.Exercises, Relation: graph.RelationTarget}
	if actual := graph.NewRules(m).ListReferences(m.Find(model.KindView, decl.Ref.Name)); !slices.Contains(actual, expected) {
		t.Errorf("edges %v, expected %v among them", actual, expected)
	}
}

func TestConstructs_RevisionPairCount(t *testing.T) {
	m := compileFile(t, testutil.SharedPath(t, "ess", "corpus", "revision-pair", "before"))
	nodes := 0
	for _, decl := range m.Decls {
		nodes += len(graph.Constructs(decl))
	}
	if edges, added := formatReferences(m, graph.DependsOn), formatReferences(m, graph.AlsoDependsOn); nodes != 26 || len(edges) != 61 || len(added) != 0 {
		t.Errorf("%d nodes, %d edges and %d additions; expected 26, 61 and 0", nodes, len(edges), len(added))
	}
}

// This test fails if the model gains a key that names a declaration and no rule adds its edge.
func TestListReferences_CoversEveryMentionedName(t *testing.T) {
	for _, path := range append(testutil.ListSpecifications(t), "testdata/depot.yaml") {
		m := compileFile(t, path)
		dependencies := map[model.Ref][]model.Ref{}
		for _, decl := range m.Decls {
			for _, r := range graph.NewRules(m).ListReferences(decl) {
				dependencies[r.From] = append(dependencies[r.From], r.To)
			}
		}
		for _, decl := range m.Decls[len(m.DeclsOfKind(model.KindDomain)):] {
			reached := []model.Ref{decl.Ref}
			for next := 0; next < len(reached); next++ {
				for _, ref := range dependencies[reached[next]] {
					if !slices.Contains(reached, ref) {
						reached = append(reached, ref)
					}
				}
			}
			for _, other := range m.Decls {
				name := other.Ref.Name
				if strings.Contains(name, ".") && strings.Contains(string(decl.JSON), `"`+name+`"`) &&
					!slices.ContainsFunc(reached, func(ref model.Ref) bool { return ref.Name == name }) {
					t.Errorf("%s: %s names %s, and does not depend on it", path, decl.Ref, other.Ref)
				}
			}
		}
	}
}
