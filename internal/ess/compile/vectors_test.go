package compile_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"ripple/internal/base/diag"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/model"
	"ripple/internal/source"
)

func compilePath(tb testing.TB, path string) *model.Model {
	tb.Helper()
	return testutil.Must(compile.New().Compile(testutil.Must(source.Read(path))(tb)))(tb)
}

func formatPretty(tb testing.TB, m *model.Model) string {
	tb.Helper()
	var out strings.Builder
	if err := m.WritePretty(&out); err != nil {
		tb.Fatal(err)
	}
	return out.String()
}

// findSpecificationPath returns the only file in dir, or dir itself if it has several.
func findSpecificationPath(tb testing.TB, dir string) string {
	tb.Helper()
	if files := testutil.Must(filepath.Glob(filepath.Join(dir, "*")))(tb); len(files) == 1 {
		return files[0]
	}
	return dir
}

func TestCompile_PublishedDigests(t *testing.T) {
	sources := testutil.Must(filepath.Glob(filepath.Join(testutil.SharedPath(t, "ess", "vectors", "digests"), "*", "source")))(t)
	if len(sources) != 28 {
		t.Fatalf("found %d vectors, expected 28", len(sources))
	}
	for _, dir := range sources {
		t.Run(filepath.Base(filepath.Dir(dir)), func(t *testing.T) {
			m := compilePath(t, findSpecificationPath(t, dir))
			if diff := cmp.Diff(testutil.ReadText(t, filepath.Join(dir, "..", "model.json")), formatPretty(t, m)); diff != "" {
				t.Fatal(diff)
			}
			published := testutil.Must(os.ReadFile(filepath.Join(dir, "..", "published.json")))(t)
			if !bytes.Contains(published, []byte(m.Digest().String())) && !bytes.Contains(published, []byte(model.Sum([]byte(formatPretty(t, m))).String())) {
				t.Errorf("neither hash is in\n%s", published)
			}
			if m.Unestablished != nil {
				t.Errorf("a reproduced model names unestablished constructs: %v", m.Unestablished)
			}
		})
	}
}

func TestCompile_Corpus(t *testing.T) {
	for name, digest := range map[string]string{
		"billing/before":    "e19d384dac86219a38b673f7ac5a9775eba834643b4e19ddbdc61767fb8a46f5",
		"billing/after":     "13577b3ce695932e980d418d5863bcde07f4c362516d53147870d31eaf2ed861",
		"codegate":          "e27ccc45957cf4fe2ef83d9362e81d867eb46bff9a72f1fd28e43b69bf53ec93",
		"tally":             "7e9745cf1af7d1bd7de798a1971e78fc976c5c90ce52c7cff0892076505664e8",
		"repoview/after":    compilePath(t, testutil.SharedPath(t, "ess", "corpus", "published", "repoview-after.ir.json")).Digest().String(),
		"repoview/before":   "",
		"swell":             "",
		"ledger-aggregates": "",
	} {
		t.Run(name, func(t *testing.T) {
			m := compilePath(t, findSpecificationPath(t, testutil.SharedPath(t, "ess", "corpus", name)))
			if digest != "" && m.Digest().String() != digest {
				t.Errorf("digest %s, expected %s", m.Digest(), digest)
			}
			again := testutil.Must(compile.New().Compile([]source.File{source.NewFile("ir.json", []byte(formatPretty(t, m)))}))(t)
			if again.Digest() != m.Digest() || again.Notes != nil {
				t.Errorf("its own JSON has the digest %s and the notes %v", again.Digest(), again.Notes)
			}
		})
	}
}

// ESS pins this hash of its ess/36 fixture in selection-precedence-table.tsv, at commit 270f806f.
func TestCompile_PinnedLaterFormatModel(t *testing.T) {
	m := compilePath(t, findSpecificationPath(t, testutil.SharedPath(t, "ess", "corpus", "ledger-aggregates")))
	if actual := model.Sum([]byte(formatPretty(t, m))).String(); actual != "ac46746f89ae12bb4de43ccffc3f1b6162ead23de3b868308c0d78207867c164" {
		t.Errorf("the pretty form hashes to %s", actual)
	}
}

type oracleEdit struct {
	Name   string            `json:"name"`
	Base   string            `json:"base"`
	Files  map[string]string `json:"files"`
	Digest string            `json:"spec_digest"`
	Errors []string          `json:"errors"`
}

// visitOracleEdits calls check with each edit recorded from ESS in the named file, and the edited files.
func visitOracleEdits(t *testing.T, name string, count int, check func(oracleEdit, []source.File)) {
	t.Helper()
	lines := slices.Collect(bytes.Lines(testutil.Must(os.ReadFile(testutil.SharedPath(t, "ess", "vectors", "oracle", name)))(t)))
	testutil.RequireEqual(t, "the number of edits", count, len(lines))
	for _, line := range testutil.Sample(lines) {
		var e oracleEdit
		if err := json.Unmarshal(line, &e); err != nil {
			t.Fatal(err)
		}
		files := testutil.Must(source.Read(testutil.SharedPath(t, "ess", "corpus", e.Base)))(t)
		files = slices.DeleteFunc(files, func(f source.File) bool { _, replaced := e.Files[f.Path]; return replaced })
		for path, text := range e.Files {
			files = append(files, source.NewFile(path, []byte(text)))
		}
		check(e, files)
	}
}

// One compiler compiles all edits, so this also tests incremental compilation.
func TestCompile_OracleDigests(t *testing.T) {
	compiler := compile.New()
	visitOracleEdits(t, "edits.jsonl", 252, func(e oracleEdit, files []source.File) {
		if m, err := compiler.Compile(files); err != nil {
			t.Errorf("%s: %v", e.Name, err)
		} else if m.Digest().String() != e.Digest {
			t.Errorf("%s: digest %s, expected %s", e.Name, m.Digest(), e.Digest)
		}
	})
}

func TestCompile_OracleErrors(t *testing.T) {
	compiler := compile.New()
	visitOracleEdits(t, "refused.jsonl", 60, func(e oracleEdit, files []source.File) {
		_, err := compiler.Compile(files)
		diagnostics, _ := errors.AsType[diag.List](err)
		var names []string
		for _, d := range diagnostics {
			names = append(names, string(d.Name))
			remainder := string([]rune(d.Source)[d.Column-1:])
			name := remainder[:strings.IndexAny(remainder+" ", " ,]}>:'")]
			if name == "" || !strings.Contains(d.Message, "`"+name+"`") && !strings.Contains(d.Message, "`"+name[:max(0, strings.LastIndexByte(name, '.'))]+"`") {
				t.Errorf("%s: the column does not point at the name:\n%s", e.Name, d)
			}
		}
		if slices.Sort(names); !slices.Equal(slices.Compact(names), e.Errors) {
			t.Errorf("%s: expected %v, got\n%v", e.Name, e.Errors, err)
		}
	})
}
