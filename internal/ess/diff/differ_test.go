package diff_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"ripple/internal/delta"
	"ripple/internal/dev/bench/synth"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/diff"
	"ripple/internal/ess/model"
	"ripple/internal/source"
)

func compileGenerated(tb testing.TB, system *synth.System) *model.Model {
	tb.Helper()
	files := testutil.Must(source.Discover(system.Files()))(tb)
	return compileFiles(tb, files)
}

// copyAsStored returns m as a store loads it, with new entries that are not yet decoded.
func copyAsStored(m *model.Model) *model.Model {
	decls := make([]*model.Decl, len(m.Decls))
	for i, decl := range m.Decls {
		decls[i] = model.NewStoredDecl(decl.Ref, decl.JSON)
	}
	return model.Restore(model.NewStoredDecl(m.Header.Ref, m.Header.JSON), decls, m.Digest())
}

func TestCompare_DeterministicAcrossThreadCounts(t *testing.T) {
	system := synth.New(1500, 5)
	before := compileGenerated(t, system)
	revision := system.Revise(600)
	after := compileGenerated(t, system)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	expected := compareModels(t, before, after, delta.Strict)
	assertEqual(t, "ids", slices.Sorted(slices.Values(revision.ChangeIDs)), slices.Sorted(slices.Values(formatChanges(expected, (*delta.Change).ID))))
	for _, threads := range []int{1, 2, 16} {
		runtime.GOMAXPROCS(threads)
		assertEqual(t, fmt.Sprint(threads, " threads"), expected, compareModels(t, before, after, delta.Strict))
	}
}

func TestDiffer_ConcurrentReuseEqualsNewDiffer(t *testing.T) {
	revisions := []*model.Model{compileZoo(t)}
	for _, e := range readEdits(t) {
		revisions = append(revisions, compileZoo(t, e.replacements...))
	}
	differ := diff.New()
	testutil.CheckProperty(t, func(rt *rapid.T) {
		var group sync.WaitGroup
		for range 3 {
			index := rapid.IntRange(0, len(revisions)-1)
			before, after := revisions[index.Draw(rt, "before")], revisions[index.Draw(rt, "after")]
			rules := rapid.SampledFrom(delta.AllRules()).Draw(rt, "rules")
			expected := compareModels(t, before, after, rules)
			checkMirror(t, expected, compareModels(t, after, before, rules))
			group.Go(func() {
				actual, _ := differ.Compare(copyAsStored(before), after, rules, nil)
				assertEqual(t, "the delta from a stored model", expected, actual)
			})
		}
		group.Wait()
	})
}

func TestCompare_TypeUses(t *testing.T) {
	const spare = "zoo.pen.Spare"
	for _, c := range []struct{ text, replacement, ess, strict string }{
		{"{name: hue, type: String}", "{name: hue, type: String}, {name: s, type: @}", "input", "input"},
		{"{name: region, type: String}", "{name: region, type: @}", "input", "input"},
		{"{name: van, type: String}", "{name: van, type: String}, {name: s, type: @}", "input", "input"},
		{"read_fields: []", "read_fields: [{name: s, type: @}]", "input", "input"},
		{"{name: code, type: String}", "{name: code, type: List<@>}", "output", "output"},
		{"{name: taken, type: Integer}", "{name: taken, type: @}", "output", "output"},
		{"{name: tails, type: Integer}", "{name: tails, type: @}", "output stored", "output stored"},
		{"{name: marks, type: Optional<String>}", "{name: marks, type: Optional<@>}", "stored", "stored"},
		{"wild: String", "wild: @", "input output stored", "input output stored"},
		{"{name: desk, type: String}", "{name: desk, type: @}", "unmodelled", "input"},
		{"conversions:", "conversions:\n  - {from: @, to: String, because: Its name.}", "unmodelled", "unmodelled"},
		{"Keeps animals.", `"Keeps:\n@ too"`, "unmodelled", ""},
		{"Keeps animals.", "Keeps @s and my-@", "", ""},
		{"{line: event.nickname}", "{line: event.nickname}", "", ""},
	} {
		use := [2]string{c.text, strings.ReplaceAll(c.replacement, "@", spare)}
		addVariant := [2]string{"[One, Two]", "[One, Two, Three]"}
		// A use in either revision counts.
		for _, models := range [][2]*model.Model{{compileZoo(t, use), compileZoo(t, addVariant)}, {compileZoo(t), compileZoo(t, use, addVariant)}} {
			for rules, expected := range map[delta.Rules]string{delta.ESS14: c.ess, delta.Strict: c.strict} {
				d := compareModels(t, models[0], models[1], rules)
				index := slices.IndexFunc(d.Changes, func(c delta.Change) bool { return c.Subject == spare })
				assertEqual(t, fmt.Sprint(c.replacement, " under ", rules), expected, strings.Join(d.Changes[index].Compatibility.Uses.Tokens(), " "))
			}
		}
	}
}

func TestCompare_RenameHints(t *testing.T) {
	for _, c := range []struct {
		text, replacement string
		expected          []string
	}{
		{"zoo.pen.Escaped", "zoo.pen.Fled", []string{"event/zoo.pen.Escaped/removed", "event/zoo.pen.Fled/added"}},
		{"name: girth,", "name: waist,", []string{"type/zoo.pen.Size/field-removed/girth", "type/zoo.pen.Size/field-added/waist"}},
		{"name: girth, type: Integer", "name: girths, type: String", []string{"type/zoo.pen.Size/field-removed/girth", "type/zoo.pen.Size/field-added/girths"}},
		{"Plants, Fish", "Plant, Fish", []string{"type/zoo.pen.Diet/variant-removed/Plants", "type/zoo.pen.Diet/variant-added/Plant"}},
		{"Plants, Fish", "{name: Greens, wire: Plants}, Fish", []string{"type/zoo.pen.Diet/variant-removed/Plants", "type/zoo.pen.Diet/variant-added/Greens"}},
		{"name: too-heavy", "name: bulky", []string{"command/zoo.pen.Admit/outcome-removed/too-heavy", "command/zoo.pen.Admit/outcome-added/bulky"}},
		{"Plants, Fish", "Nuts, Fish", nil},
		{"name: girth, type: Integer", "name: waist, type: String", nil},
	} {
		actual, expected := map[string]string{}, map[string]string{}
		for _, change := range compareModels(t, compileZoo(t), compileZoo(t, [2]string{c.text, c.replacement}), delta.ESS14).Changes {
			if change.Rename != "" {
				actual[change.ID()] = change.Rename
			}
		}
		if c.expected != nil {
			expected[c.expected[0]], expected[c.expected[1]] = c.expected[1], c.expected[0]
		}
		assertEqual(t, c.replacement, expected, actual)
	}
}

func TestCompare_PathContentAndReason(t *testing.T) {
	d := compareModels(t, compileZoo(t), compileZoo(t,
		[2]string{"weight > 900", "weight > 500"},
		[2]string{"{name: heads, type: Integer}", "{name: heads, type: Integer, code: n}"},
	), delta.Strict)
	residual, guard := d.Changes[0], d.Changes[1]
	assertEqual(t, "differences", []delta.UnclassifiedDifference{{
		Category: model.KindEvent, Subject: "zoo.pen.Counted", Path: []string{"fields", "heads", "naming", "code"},
		Content: delta.Content{After: []byte(`"n"`)},
	}}, residual.Differences)
	assertEqual(t, "path", []string{"outcomes", "too-heavy", "when"}, guard.Path)
	const outcome = `{"name":"too-heavy","condition":{"kind":"when","predicate":"weight > %d"},"test_strategy":"construct_input","emits":[],"error":"zoo.pen.Refused"}`
	assertEqual(t, "content", [2]string{fmt.Sprintf(outcome, 900), fmt.Sprintf(outcome, 500)}, [2]string{string(guard.Content.Before), string(guard.Content.After)})
	assertEqual(t, "reason", "A request that the old revision accepted is now refused. For example: weight = 501.", guard.Compatibility.Reason())
}

func BenchmarkCompare(b *testing.B) {
	for _, size := range [][2]int{{10_000, 10}, {10_000, 5000}, {100_000, 50_000}} {
		b.Run(fmt.Sprintf("%d constructs, %d edits", size[0], size[1]), func(b *testing.B) {
			system := synth.New(size[0], 1)
			before := compileGenerated(b, system)
			system.Revise(size[1])
			after := compileGenerated(b, system)
			before.Digest()
			after.Digest()
			for _, rules := range sampledRules {
				b.Run(strings.ReplaceAll(rules.String(), "/", "-"), func(b *testing.B) {
					for b.Loop() {
						compareModels(b, before, after, rules)
					}
				})
			}
		})
	}
}

// BenchmarkCompareUnderAllRules measures the comparison cost of one ingested commit.
func BenchmarkCompareUnderAllRules(b *testing.B) {
	system, differ := synth.New(10_000, 1), diff.New()
	var revisions []*model.Model
	for range 20 {
		revisions = append(revisions, compileGenerated(b, system))
		system.Revise(3)
	}
	commit := func(i int) { differ.CompareUnderAllRules(revisions[i], revisions[i+1], nil) }
	for i := range len(revisions) - 1 {
		commit(i)
	}
	for i := 0; b.Loop(); i++ {
		commit(i % (len(revisions) - 1))
	}
}
