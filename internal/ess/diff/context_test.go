package diff_test

import (
	"bytes"
	"regexp"
	"testing"

	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
)

// The verdict of each edit depends on setup, which is applied to both revisions.
func TestCompare_EditDependsOnContext(t *testing.T) {
	replayed := [][2]string{
		{"it was booked before, emits: [zoo.pen.Treated]", "it was booked before, replays: booked"},
		{"{name: receipt, type: Uuid}", "{name: receipt, type: Uuid}, {name: mood, type: zoo.pen.Mood}"},
	}
	noActors := [][2]string{
		{"actors: [{name: zoo.gate.main.Porter, may: [zoo.gate.main.Open]}]", "# porter"},
		{"actors:\n", ""},
		{"- {name: zoo.pen.Keeper,", "#"}, {"- {name: zoo.pen.Vet,", "#"}, {"- {name: zoo.pen.Clerk,", "#"}, {"- {name: zoo.pen.Clock,", "#"},
	}
	oldFormat := [][2]string{{"ess/36", "ess/31"}, {"ordered: true, ", ""}}
	for name, c := range map[string]struct {
		setup    [][2]string
		edit     [2]string
		expected []string
	}{
		"a replayed response gains a field": {
			replayed, [2]string{"{name: receipt, type: Uuid}", "{name: receipt, type: Uuid}, {name: seat, type: Integer}"},
			[]string{"command/zoo.pen.Book/response-changed CCB required-added"},
		},
		"a replayed response gains a field and widens another": {
			replayed, [2]string{"Uuid}, {name: mood, type: zoo.pen.Mood}", "Uuid}, {name: mood, type: Optional<zoo.pen.Mood>}, {name: seat, type: Integer}"},
			[]string{"command/zoo.pen.Book/response-changed CBB values-widened"},
		},
		"a replayed response loses a variant": {
			replayed, [2]string{"[Calm, Wild]", "[Calm]"},
			[]string{"type/zoo.pen.Mood/variant-removed/Wild CCB values-narrowed"},
		},
		"a served system gets its first actor": {
			noActors, [2]string{"# porter", "actors: [{name: zoo.gate.main.Porter, may: [zoo.gate.main.Open]}]"},
			[]string{"actor/zoo.gate.main.Porter/added BCC call-withdrawn"},
		},
		"a variant takes another's wire name": {
			oldFormat, [2]string{"[Low, High]", "[Low, High, {name: Dire, wire: High}]"},
			[]string{"type/zoo.pen.Urgency/variant-added/Dire UCC wire-shared"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := compareModels(t, compileZoo(t, c.setup...), compileZoo(t, append(c.setup[:len(c.setup):len(c.setup)], c.edit)...), delta.Strict)
			assertEqual(t, "changes", c.expected, formatChanges(d, formatVerdictAndRule))
			checkDelta(t, d)
		})
	}
}

// rewriteJSON returns the model that results from replacing pattern in the compiled JSON of m.
func rewriteJSON(t *testing.T, m *model.Model, pattern, replacement string) *model.Model {
	t.Helper()
	var document bytes.Buffer
	testutil.RequireNoError(t, m.WriteCompact(&document))
	edited := regexp.MustCompile(pattern).ReplaceAll(document.Bytes(), []byte(replacement))
	if bytes.Equal(edited, document.Bytes()) {
		t.Fatalf("%s matches nothing", pattern)
	}
	read := testutil.Must(model.FromJSON(edited))(t)
	return read
}

func TestCompare_UsesIgnoreKeyOrder(t *testing.T) {
	swapKeys := func(m *model.Model) *model.Model {
		return rewriteJSON(t, m, `("kind":"declared"),("name":"[^"]*")`, "$2,$1")
	}
	d := compareModels(t, swapKeys(compileZoo(t)), swapKeys(compileZoo(t, [2]string{"[Meat, Plants, Fish]", "[Meat, Plants]"})), delta.Strict)
	assertEqual(t, "changes", []string{"type/zoo.pen.Diet/variant-removed/Fish BCB values-narrowed"}, formatChanges(d, formatVerdictAndRule))
}

// An unknown key in any object must reach the gate, even together with a compatible change.
func TestCompare_UnknownKeyIsNeverCompatible(t *testing.T) {
	before := compileZoo(t)
	raised := compileZoo(t, [2]string{"version: v1", "version: v2"})
	for _, entry := range raised.Decls {
		for offset, c := range entry.JSON {
			// The steps of an accessor are derived from its path and the types on it.
			inSteps := bytes.LastIndex(entry.JSON[:offset], []byte(`"nodes":[`)) > bytes.LastIndexByte(entry.JSON[:offset], ']')
			if c != '{' || entry.JSON[offset+1] == '}' || inSteps {
				continue
			}
			edited := string(entry.JSON[:offset+1]) + `"novel":1,` + string(entry.JSON[offset+1:])
			if after := replaceEntry(raised, entry, edited); after != nil {
				if counts := compareModels(t, before, after, delta.Strict).Count(); counts.Breaking+counts.Unknown == 0 {
					t.Errorf("%s is compatible with the key before %.80s", entry.Ref, entry.JSON[offset:])
				}
			}
		}
	}
}

func TestCompare_AddedComponentWithUnknownKey(t *testing.T) {
	added := compileZoo(t, [2]string{"components:", "components:\n  - {name: till, owns: {domains: [zoo.shop]}}"})
	d := compareModels(t, compileZoo(t), rewriteJSON(t, added, `"name":"till"`, `$0,"novel":1`), delta.Strict)
	assertEqual(t, "changes", []string{"component/till/added UUU undecided"}, formatChanges(d, formatVerdictAndRule))
}
