package diff_test

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/diff"
	"ripple/internal/ess/model"
	"ripple/internal/source"
)

// edit is one entry of testdata/*.edits, whose lines start with a prefix:
//
//	== its name
//	-  text of testdata/zoo.txtar, which must occur once
//	+  its replacement
//	=  a change under the strict rules: ID, verdicts, rule
//	!  an unclassified difference under the default rules
//	>  the clause of one of the changes
//	<  a change of the reverse delta whose rule is not the mirror in the rule table
type edit struct {
	name                                    string
	replacements                            [][2]string
	changes, unclassified, clauses, swapped []string
}

func readEdits(t *testing.T) []*edit {
	t.Helper()
	paths := testutil.Must(filepath.Glob("testdata/*.edits"))(t)
	var edits []*edit
	for _, path := range paths {
		for _, block := range strings.Split(testutil.ReadText(t, path), "\n== ")[1:] {
			lines := strings.Split(strings.TrimSpace(block), "\n")
			edits = append(edits, parseEdit(strings.TrimSuffix(filepath.Base(path), ".edits")+"/"+lines[0], lines[1:]))
		}
	}
	return edits
}

func parseEdit(name string, lines []string) *edit {
	e, previous := &edit{name: name}, ""
	for _, line := range lines {
		prefix, text, _ := strings.Cut(line, " ")
		switch prefix {
		case "-", "+":
			if prefix == "-" && previous != prefix {
				e.replacements = append(e.replacements, [2]string{})
			} else if previous == prefix {
				text = "\n" + text
			}
			e.replacements[len(e.replacements)-1][strings.Index("-+", prefix)] += text
		case "=":
			e.changes = append(e.changes, text)
		case "!":
			e.unclassified = append(e.unclassified, text)
		case "<":
			e.swapped = append(e.swapped, text)
		default:
			e.clauses = append(e.clauses, text)
		}
		previous = prefix
	}
	return e
}

var getCompiler = sync.OnceValue(compile.New)

// compileZoo compiles testdata/zoo.txtar after replacing each first string by the second.
func compileZoo(tb testing.TB, replacements ...[2]string) *model.Model {
	tb.Helper()
	text := testutil.ReadText(tb, "testdata/zoo.txtar")
	for _, replacement := range replacements {
		if n := strings.Count(text, replacement[0]); n != 1 {
			tb.Fatalf("%q occurs %d times in the fixture", replacement[0], n)
		}
		text = strings.Replace(text, replacement[0], replacement[1], 1)
	}
	var files []source.File
	for _, file := range txtar.Parse([]byte(text)).Files {
		files = append(files, source.NewFile(file.Name, file.Data))
	}
	return compileFiles(tb, files)
}

func compileFiles(tb testing.TB, files []source.File) *model.Model {
	tb.Helper()
	m := testutil.Must(getCompiler().Compile(files))(tb)
	return m
}

func compareModels(tb testing.TB, before, after *model.Model, rules delta.Rules) *delta.Delta {
	tb.Helper()
	d := testutil.Must(diff.Compare(before, after, rules))(tb)
	return d
}

func formatChanges(d *delta.Delta, format func(*delta.Change) string) []string {
	var lines []string
	for i := range d.Changes {
		lines = append(lines, format(&d.Changes[i]))
	}
	return lines
}

func formatVerdictAndRule(c *delta.Change) string {
	return c.ID() + " " + c.Compatibility.Initials() + " " + c.Compatibility.Rule.String()
}

func listUnclassified(d *delta.Delta) []string {
	var locations []string
	if index := slices.IndexFunc(d.Changes, func(c delta.Change) bool { return c.IsUnclassified() }); index >= 0 {
		residual := &d.Changes[index]
		for _, difference := range residual.Differences {
			locations = append(locations, difference.String())
		}
	}
	return locations
}

func assertEqual[T any](tb testing.TB, label string, expected, actual T) {
	tb.Helper()
	byID := cmp.Comparer(func(a, b *delta.Kind) bool { return a == b })
	if difference := cmp.Diff(expected, actual, byID); difference != "" {
		tb.Errorf("%s (-expected +actual):\n%s", label, difference)
	}
}

// The edits together must produce every kind and every rule.
func TestCompare_EditsCoverEveryKindAndRule(t *testing.T) {
	before, edits := compileZoo(t), readEdits(t)
	kinds, rules, ran := map[*delta.Kind]bool{}, map[string]bool{}, 0
	for _, e := range testutil.Sample(edits) {
		t.Run(e.name, func(t *testing.T) {
			ran++
			after := compileZoo(t, e.replacements...)
			strict := compareModels(t, before, after, delta.Strict)
			assertEqual(t, "changes", e.changes, formatChanges(strict, formatVerdictAndRule))
			assertEqual(t, "unclassified differences", e.unclassified, listUnclassified(compareModels(t, before, after, delta.ESS14)))
			for _, clause := range e.clauses {
				if clauses := formatChanges(strict, (*delta.Change).Text); !slices.Contains(clauses, clause) {
					t.Errorf("no change has the text %q: %q", clause, clauses)
				}
			}
			assertEqual(t, "unmirrored rules", e.swapped, listUnmirroredRules(strict, compareModels(t, after, before, delta.Strict)))
			checkCompareUnderAllRules(t, before, after)
			for _, set := range sampledRules {
				forward, backward := compareModels(t, before, after, set), compareModels(t, after, before, set)
				checkMirror(t, forward, backward)
				for _, d := range []*delta.Delta{forward, backward} {
					checkDelta(t, d)
					for _, change := range d.Changes {
						kinds[change.Kind], rules[change.Compatibility.Rule.String()] = true, true
					}
				}
			}
		})
	}
	if ran < len(edits) {
		return
	}
	for _, kind := range delta.Kinds() {
		if !kinds[kind] && kind.Name != "step-changed" { // the fixture has no step; see TestCompare_ChangedStep
			t.Errorf("no edit produces %s", kind.ID())
		}
	}
	for _, rule := range delta.RuleTable() {
		if !rules[rule.Name] {
			t.Errorf("no edit is classified by %s", rule.Name)
		}
	}
}
