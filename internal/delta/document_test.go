package delta_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
)

func writeDocument(t *testing.T, document delta.Document) string {
	t.Helper()
	var out strings.Builder
	testutil.RequireNoError(t, document.Write(&out))
	return out.String()
}

func TestRead_RoundTripsESSDocuments(t *testing.T) {
	for _, name := range []string{"legacy-delta-v1.json", "quoted/view-summary-v2.json", "quoted/type-invariants-v2.json"} {
		text := testutil.ReadText(t, testutil.SharedPath(t, "ess", "vectors", "diff", name))
		document := testutil.Must(delta.Read(name, []byte(text)))(t)
		explicit, err := document.ConvertTo(document.Version)
		if err != nil || writeDocument(t, document) != text || writeDocument(t, explicit) != text {
			t.Errorf("%s (%v) is written as\n%s", name, err, writeDocument(t, document))
		}
	}
}

func newChange(category model.Kind, subject, kind, member, before, after string) delta.Change {
	c := delta.Change{Kind: delta.FindKind(category, kind), Subject: subject, Member: member}
	if before != "" {
		c.Before = []byte(before)
	}
	if after != "" {
		c.After = []byte(after)
	}
	return c
}

func newDelta(changes ...delta.Change) *delta.Delta {
	for i := range changes {
		changes[i].ClassifyAsESS()
	}
	newRevision := func(digit string) delta.Revision {
		return delta.Revision{System: "zoo", Version: 1, Digest: strings.Repeat(digit, 64)}
	}
	return &delta.Delta{Before: newRevision("a"), After: newRevision("b"), Changes: changes}
}

func newDocument(t *testing.T, d *delta.Delta, classify bool) delta.Document {
	t.Helper()
	document := testutil.Must(d.Document(classify))(t)
	return document
}

func TestDocument_OldestSufficientVersion(t *testing.T) {
	required := newChange(model.KindCommand, "zoo.Go", "input-added", "x", "", `"String"`)
	required.Compatibility.Narrows = delta.RequiredInput
	const event, external = `{"event":"zoo.E"}`, `{"external":{}}`
	for name, c := range map[string]struct {
		delta             *delta.Delta
		plain, classified int
	}{
		"empty":            {newDelta(), 2, 14},
		"a later kind":     {newDelta(newChange(model.KindType, "zoo.T", "prefix-added", "", "", `"a"`)), 11, 14},
		"a periodic cause": {newDelta(newChange(model.KindBinding, "b", "cause-changed", "", event, `{"periodic":{}}`)), 3, 14},
		"an outside cause": {newDelta(newChange(model.KindBinding, "b", "cause-changed", "", external, event)), 10, 14},
		"a /14 kind":       {newDelta(newChange(model.KindBinding, "b", "predicate-changed", "", "", `"x"`)), 14, 14},
		"a domain":         {newDelta(newChange(model.KindDomain, "zoo.d", "added", "", "", "")), 15, 15},
		"evidence":         {newDelta(required), 2, 17},
	} {
		if plain, classified := newDocument(t, c.delta, false).Version, newDocument(t, c.delta, true).Version; plain != c.plain || classified != c.classified {
			t.Errorf("%s: versions %d and %d, expected %d and %d", name, plain, classified, c.plain, c.classified)
		}
	}
	if _, err := (&delta.Delta{Rules: delta.Strict}).Document(true); !errors.Is(err, delta.ErrStrict) {
		t.Errorf("a strict delta returned %v", err)
	}
}

func TestConvertTo_RejectsLossyVersions(t *testing.T) {
	prefix := newDelta(newChange(model.KindType, "zoo.T", "prefix-added", "", "", `"a"`))
	for _, c := range []struct {
		classify      bool
		version       int
		expectedError string
	}{
		{false, 0, "not implemented"},
		{false, 26, "not implemented"},
		{true, 1, "type/zoo.T/prefix-added is not representable"},
		{true, 13, "a classified delta needs"},
		{false, 14, "is not classified"},
		{false, 13, ""},
		{true, 24, ""},
	} {
		document, err := newDocument(t, prefix, c.classify).ConvertTo(c.version)
		if c.expectedError == "" && (err != nil || document.Version != c.version) || c.expectedError != "" && (err == nil || !strings.Contains(err.Error(), c.expectedError)) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func writeSample(t *testing.T) string {
	t.Helper()
	variant := newChange(model.KindType, "zoo.T", "variant-added", "<A> & é\u2028", "", "")
	variant.Compatibility.Uses = delta.Output
	return writeDocument(t, newDocument(t, newDelta(
		variant,
		newChange(model.KindCommand, "zoo.Go", "input-added", "x", "", `"String"`),
		newChange(model.KindCommand, "zoo.Go", "input-added", "y", "", `"Optional<String>"`),
		newChange(model.KindBinding, "b", "predicate-changed", "", "", `{"all":["a","b"]}`),
	), true))
}

func TestWrite_ClassifiedLayout(t *testing.T) {
	const first = `
      "id": "type/zoo.T/variant-added/<A> & é` + "\u2028" + `",
      "relation": "expanded",
      "compatibility": {
        "verdict": "breaking",
        "callers": "compatible",
        "readers": "breaking",
        "history": "compatible",
        "uses": [
          "output"
        ]
      },
`
	const oneSided = `"kind": "predicate-changed",
          "after": {`
	if text := writeSample(t); !strings.Contains(text, first) || !strings.Contains(text, oneSided) || strings.Count(text, `"uses"`) != 1 {
		t.Errorf("got\n%s", text)
	}
}

func readEditedSample(t *testing.T, original, replacement string, morePairs ...string) error {
	t.Helper()
	text := writeSample(t)
	for pair := range slices.Chunk(append([]string{original, replacement}, morePairs...), 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("the sample lacks %q", pair[0])
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	_, err := delta.Read("d.json", []byte(text))
	return err
}

func TestRead_MalformedDocumentHasPosition(t *testing.T) {
	for _, c := range [][3]string{
		{"ess-diff/14", "ess-diff/014", "d.json:2:"},
		{"ess-diff/14", "ess-diff/+14", "d.json:2:"},
		{"ess-diff/14", "ess-diff/4294967296", "d.json:2:"},
		{`"format"`, `"more": 1, "format"`, "d.json:2:"},
		{`"aaaa`, `"Aaaa`, "d.json:6:"},
		{`"system": "zoo"`, `"system": "1zoo"`, "d.json:4:"},
		{`"specification_version": 1,`, ``, "d.json:3:"},
		{`"relation": "expanded",`, ``, "d.json:14:"},
		{`"expanded"`, `"wider"`, "d.json:16:"},
		{`"verdict": "breaking",`, ``, "d.json:17:"},
		{`"verdict"`, `"why": "", "verdict"`, "d.json:18:"},
		{`"output"`, `"outside"`, "d.json:22:"},
		{`"category": "type"`, `"category": "typo"`, "d.json:27:"},
		{`"category": "type"`, `"category": "outcome"`, "d.json:30:"},
		{`"kind": "variant-added"`, `"kind": "variant-attributes-changed"`, "d.json:30:"},
		{`"type_ref": "String"`, `"type_ref": 1`, "d.json:50:"},
	} {
		var problems delta.Problems
		if err := readEditedSample(t, c[0], c[1]); err == nil || errors.As(err, &problems) || !strings.HasPrefix(err.Error(), c[2]) {
			t.Errorf("%s for %s: got %v, expected an error at %s", c[1], c[0], err, c[2])
		}
	}
	if err := readEditedSample(t, `{`, "\uFEFF{", `"system"`, `"more": 1, "system"`, `"category"`, `"more": 1, "category"`, `"kind"`, `"more": 1, "kind"`); err != nil {
		t.Errorf("keys that ESS ignores, and a byte-order mark: %v", err)
	}
}

func TestRead_ReportsEveryInconsistency(t *testing.T) {
	const conflict, version = "conflicting_declaration delta.", "unsupported_format_version delta."
	const callers = `"verdict": "unknown",
        "callers": "unknown",`
	narrows := `"narrows": "required-input", "verdict": "breaking", "callers": "breaking",`
	for _, c := range []struct{ edits, expected []string }{
		{[]string{"diff/14", "diff/26"}, []string{version + "format"}},
		{[]string{`"system": "zoo"`, `"system": "park"`}, []string{conflict + "after.system()"}},
		{[]string{"diff/14", "diff/13"}, []string{
			version + "changes[0].compatibility", version + "changes[1].compatibility", version + "changes[2].compatibility",
			version + "changes[3].change", version + "changes[3].compatibility",
		}},
		{[]string{"added/x", "added/z", `"expanded"`, `"changed"`}, []string{conflict + "changes[0].relation", conflict + "changes[1].id"}},
		{[]string{"added/x", "added/y", `"x"`, `"y"`}, []string{"duplicate_declaration delta.changes[2].id"}},
		{[]string{"added/x", "added/z", `"x"`, `"z"`}, []string{conflict + "changes[2]"}},
		{[]string{callers, `"uses": [], ` + callers}, []string{conflict + "changes[1].compatibility.uses"}},
		{[]string{`"output"`, `"input"`}, []string{conflict + "changes[0].compatibility.verdict", conflict + "changes[0].compatibility.readers"}},
		{[]string{callers, narrows}, []string{version + "changes[1].compatibility.narrows"}},
		{[]string{callers, narrows, "diff/14", "diff/17"}, nil},
		{[]string{callers, narrows, callers, narrows, "diff/14", "diff/17"}, []string{conflict + "changes[2].compatibility.narrows"}},
		{
			[]string{callers, `"shapes": {"before": "scalar", "after": "list"}, "verdict": "breaking", "callers": "breaking",`, "diff/14", "diff/16"},
			[]string{conflict + "changes[1].compatibility.shapes"},
		},
	} {
		err := readEditedSample(t, c.edits[0], c.edits[1], c.edits[2:]...)
		problems, _ := errors.AsType[delta.Problems](err)
		var actual []string
		for _, problem := range problems {
			actual = append(actual, problem.Code+" "+problem.Location)
		}
		if !slices.Equal(actual, c.expected) || (err == nil) != (c.expected == nil) {
			t.Errorf("%q: got %v, expected %q", c.edits, err, c.expected)
		}
	}

	plain := writeDocument(t, newDocument(t, newDelta(newChange(model.KindView, "zoo.V", "added", "", "", "")), false))
	_, err := delta.Read("d.json", []byte(strings.Replace(plain, "diff/2", "diff/14", 1)))
	if err == nil || !strings.HasPrefix(err.Error(), "[missing_declaration] delta.changes[0].compatibility: ") {
		t.Errorf("an unclassified change at /14: %v", err)
	}
}

func TestCompare_ChangeOrder(t *testing.T) {
	outer, inner := newChange(model.KindType, "a.B", "removed", "", "", ""), newChange(model.KindType, "a.B.State", "added", "", "", "")
	if outer.Compare(&inner) >= 0 {
		t.Error("a.B must come before a.B.State")
	}
	component, binding := newChange(model.KindComponent, "z", "added", "", "", ""), newChange(model.KindBinding, "a", "added", "", "", "")
	if component.Compare(&binding) >= 0 {
		t.Error("a component must come before a binding, unlike in node order")
	}
}
