package diff_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/diff"
	"ripple/internal/ess/model"
	"ripple/internal/report"
	"ripple/internal/source"
)

func compilePath(t *testing.T, path string) *model.Model {
	t.Helper()
	files := testutil.Must(source.Read(path))(t)
	return compileFiles(t, files)
}

func readVector(t *testing.T, name string) string {
	t.Helper()
	data := testutil.Must(os.ReadFile(testutil.SharedPath(t, "ess", "vectors", "diff", name)))(t)
	return string(data)
}

// compileVector compiles one of ESS's fixtures, after replacing some text in it.
func compileVector(t *testing.T, name string, replacements ...string) *model.Model {
	t.Helper()
	written := readVector(t, name)
	text := strings.NewReplacer(replacements...).Replace(written)
	if len(replacements) > 0 && text == written {
		t.Fatalf("%s lacks %q", name, replacements[0])
	}
	return compileFiles(t, []source.File{source.NewFile("system.yaml", []byte(text))})
}

func renderText(t *testing.T, d *delta.Delta, classify bool) string {
	t.Helper()
	var out strings.Builder
	testutil.RequireNoError(t, report.WriteDeltaText(&out, d, classify, false, nil))
	return out.String()
}

func formatIDAndVerdicts(c *delta.Change) string { return c.ID() + " " + c.Compatibility.Initials() }

func getDocumentFormat(t *testing.T, d *delta.Delta) string {
	t.Helper()
	document := testutil.Must(d.Document(true))(t)
	return document.Format()
}

func TestCompare_RevisionPair(t *testing.T) {
	pair := testutil.SharedPath(t, "ess", "corpus", "revision-pair")
	d := compareModels(t, compilePath(t, filepath.Join(pair, "before")), compilePath(t, filepath.Join(pair, "after")), delta.ESS14)
	assertEqual(t, "text", readVector(t, "quoted/revision-pair.txt"), renderText(t, d, false))
	assertEqual(t, "verdicts", []string{"CBC", "BCB", "UUU", "UUC", "BCC", "CCC"}, formatChanges(d, func(c *delta.Change) string { return c.Compatibility.Initials() }))
	assertEqual(t, "uses", []string{"input", "output", "stored"}, d.Changes[0].Compatibility.Uses.Tokens())
	if text := renderText(t, d, true); !strings.Contains(text, "\ncompatibility: 3 breaking, 2 unknown, 1 compatible\n\n") ||
		!strings.Contains(text, "/variant-removed/GBP\n           breaking for callers, history\n") {
		t.Errorf("the classified report is\n%s", text)
	}

	document, err := d.Document(false)
	testutil.RequireNoError(t, err)
	assertEqual(t, "format", "ess-diff/2", document.Format())
	document, err = document.ConvertTo(1)
	testutil.RequireNoError(t, err)
	var out bytes.Buffer
	testutil.RequireNoError(t, document.Write(&out))
	assertEqual(t, "ess-diff/1", readVector(t, "legacy-delta-v1.json"), out.String())
}

func TestCompare_CorpusPairsUnderStrict(t *testing.T) {
	for name, expected := range map[string][]string{
		"billing":  {"CCC addition", "CCC addition", "CCC addition", "CCC addition", "CCC addition"},
		"repoview": {"CCB required-added", "CCC optional-added", "CCC optional-added"},
	} {
		pair := testutil.SharedPath(t, "ess", "corpus", name)
		d := compareModels(t, compilePath(t, filepath.Join(pair, "before")), compilePath(t, filepath.Join(pair, "after")), delta.Strict)
		assertEqual(t, name, expected, formatChanges(d, func(c *delta.Change) string { return strings.TrimPrefix(formatVerdictAndRule(c), c.ID()+" ") }))
	}
}

func TestCompare_NarrowedVectors(t *testing.T) {
	const command = "command/demo.tok.Present/"
	v1 := compileVector(t, "narrowed/v1.yaml")
	for file, expected := range map[string][2]string{
		"added-refusal.yaml":  {"outcome-added/admin-scope", "refusal-added"},
		"required-input.yaml": {"input-added/audience", "required-input"},
		"widened-guard.yaml":  {"outcome-condition-changed/empty-scope", "refusal-widened"},
	} {
		after := compileVector(t, "narrowed/"+file)
		assertEqual(t, file, []string{command + expected[0] + " UUC"}, formatChanges(compareModels(t, v1, after, delta.ESS14), formatIDAndVerdicts))
		d := compareModels(t, v1, after, delta.ESS23)
		assertEqual(t, file, []string{command + expected[0] + " BUC"}, formatChanges(d, formatIDAndVerdicts))
		assertEqual(t, file, expected[1], d.Changes[0].Compatibility.Narrows.String())
		assertEqual(t, file, "ess-diff/17", getDocumentFormat(t, d))
		assertEqual(t, file, delta.Breaking, compareModels(t, v1, after, delta.Strict).Changes[0].Compatibility.Callers)
		checkDelta(t, d)
	}
	for id, d := range map[string]*delta.Delta{
		"outcome-condition-changed/empty-scope": compareModels(t, compileVector(t, "narrowed/widened-guard.yaml"), v1, delta.ESS23),
		"input-added/audience":                  compareModels(t, v1, compileVector(t, "narrowed/required-input.yaml", "audience, type: String", "audience, type: Optional<String>"), delta.ESS23),
	} {
		assertEqual(t, id, []string{command + id + " UUC"}, formatChanges(d, formatIDAndVerdicts))
		assertEqual(t, id, "ess-diff/14", getDocumentFormat(t, d))
	}
}

func TestCompare_UpcastVectors(t *testing.T) {
	const retyped = "command/catalog.items.Accept/input-type-changed/receipt"
	after, additive := compileVector(t, "upcast/after.yaml"), compileVector(t, "upcast/after-additive.yaml")
	before := compileVector(t, "upcast/after.yaml", "type: catalog.items.Receipt", "type: String",
		"revision != input.receipt.revision", "revision != 0", "input.receipt.evidence", "input.receipt")
	requireChange := func(d *delta.Delta, line string) *delta.Change {
		index := slices.Index(formatChanges(d, formatIDAndVerdicts), line)
		if index < 0 {
			t.Fatalf("no %s among %q", line, formatChanges(d, formatIDAndVerdicts))
		}
		return &d.Changes[index]
	}
	requireChange(compareModels(t, before, after, delta.ESS14), retyped+" UUC")
	requireChange(compareModels(t, additive, after, delta.ESS23), retyped+" BUC")
	d := compareModels(t, before, after, delta.ESS23)
	assertEqual(t, "shapes", &delta.Shapes{Before: delta.Scalar, After: delta.Record}, requireChange(d, retyped+" BUC").Compatibility.Shapes)
	assertEqual(t, "format", "ess-diff/16", getDocumentFormat(t, d))
	checkDelta(t, d)

	d = compareModels(t, before, additive, delta.ESS23)
	requireChange(d, "command/catalog.items.Accept/input-added/receipt_revision UUC")
	assertEqual(t, "format", "ess-diff/14", getDocumentFormat(t, d))
	assertEqual(t, "breaking changes", 0, d.Count().Breaking)
}

func TestCompare_UnknownVerdictVectors(t *testing.T) {
	const post, notFound = "command/cascade.feed.Post/", "error/cascade.feed.FeedNotFound/added CCC"
	const entity, view = "entity/cascade.feed.Item/field-added/note", "view/cascade.feed.Items/field-added/note"
	const summary = "domain/cascade.feed/summary-changed CCC"
	before := compileVector(t, "unknown-verdicts/before.yaml")
	for file, expected := range map[string]struct{ recorded, strict []string }{
		"related-refusal": {[]string{post + "outcome-added/unknown-feed UUC", notFound}, []string{post + "outcome-added/unknown-feed BUC", notFound}},
		"when-refusal": {
			[]string{post + "input-added/quiet UUC", post + "outcome-added/muted UUC"},
			// ESS's interpreter cannot decide `quiet == true` for an old request, so two old scenarios no longer pass.
			[]string{post + "input-added/quiet CCC", post + "outcome-added/muted UUC"},
		},
		"optional-field": {[]string{entity + " UUU", view + " UUC"}, []string{entity + " CCC", view + " CCC"}},
		// The file's one summary is also the system's.
		"domain-summary": {[]string{"system/cascade/summary-changed CCC", summary}, []string{"system/cascade/summary-changed CCC", summary}},
		"error-added":    {[]string{notFound}, []string{notFound}},
	} {
		after := compileVector(t, "unknown-verdicts/after-"+file+".yaml")
		assertEqual(t, file, expected.recorded, formatChanges(compareModels(t, before, after, delta.ESS23), formatIDAndVerdicts))
		assertEqual(t, file+" under strict", expected.strict, formatChanges(compareModels(t, before, after, delta.Strict), formatIDAndVerdicts))
	}
	d := compareModels(t, before, compileVector(t, "unknown-verdicts/after-domain-summary.yaml"), delta.ESS14)
	assertEqual(t, "the residual", []string{"domain cascade.feed: naming.summary"}, listUnclassified(d))
}

func TestCompare_GeneratedPairs(t *testing.T) {
	generator := testutil.SharedPath(t, "bench", "synth.py")
	if _, err := exec.LookPath("python3"); err != nil {
		testutil.SkipOrFail(t, "python3 runs the reference generator")
	}
	for seed, edits := range map[string]string{"1": "10", "27": "150", "803": "400"} {
		out := filepath.Join(t.TempDir(), "pair")
		if output, err := exec.CommandContext(t.Context(), "python3", generator, "pair", out, "--constructs", "1000", "--edits", edits, "--seed", seed).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		expected := testutil.Must(os.ReadFile(filepath.Join(out, "expected-ids.txt")))(t)
		actual := formatChanges(compareModels(t, compilePath(t, filepath.Join(out, "before")), compilePath(t, filepath.Join(out, "after")), delta.ESS14), (*delta.Change).ID)
		assertEqual(t, "seed "+seed, slices.Sorted(strings.FieldsSeq(string(expected))), slices.Sorted(slices.Values(actual)))
	}
}

func TestCompare_DifferentSystems(t *testing.T) {
	other := compileFiles(t, []source.File{source.NewFile("system.yaml", []byte("system: park\n"))})
	_, err := diff.Compare(compileZoo(t), other, delta.ESS14)
	if !errors.Is(err, diff.ErrDifferentSystems) || !strings.Contains(err.Error(), "`zoo` and `park`") {
		t.Errorf("got %v", err)
	}
}
