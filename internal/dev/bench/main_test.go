//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ripple/internal/dev/testutil"
)

func TestRunBenchmark_AllRowsAndWrongDelta(t *testing.T) {
	if testing.Short() {
		t.Skip("-short does not run the benchmark")
	}
	inputs, adopters, repository := t.TempDir(), t.TempDir(), testutil.NewRepository(t)
	for _, revision := range []string{"before", "after"} {
		testutil.RequireNoError(t, os.RemoveAll(repository.Path("spec")))
		testutil.RequireNoError(t, os.CopyFS(repository.Path("spec"), os.DirFS(testutil.RootPath("examples", "revision-pair", revision))))
		repository.CommitAll(revision)
	}
	repository.RunGit("bundle", "create", filepath.Join(adopters, "studio.bundle"), "main")
	program := filepath.Join(t.TempDir(), "ripple")
	testutil.Must(runCommand(exec.CommandContext(t.Context(), "go", "build", "-o", program, "ripple")))(t)
	o := testutil.Must(parseOptions([]string{
		"--constructs=100", "--commits=20", "--runs=1", "--requests=2", "--load=300ms", "--stores=sqlite", "--ripple", program,
		"--inputs", inputs, "--adopters", adopters, "--small-pair", testutil.RootPath("examples", "revision-pair"),
	}))(t)
	var table strings.Builder
	testutil.RequireNoError(t, runBenchmark(t.Context(), o, &table))
	for _, row := range []string{
		"`version`", "studio: `check", "Median of 1 adopters", "studio: `ingest --history`, 2 commits", "100 constructs, 50 edits",
		"`impact --scenarios", "`diff`, 1,000 constructs: peak memory", "SQLite: a commit", "SQLite: size", "SQLite: what-if",
		"SQLite: trends", "; 0 errors in", "one large file", "two long-lived", "`ingest` into SQLite, 1,000",
	} {
		if !strings.Contains(table.String(), row) {
			t.Errorf("no row has %q:\n%s", row, &table)
		}
	}

	testutil.WriteFile(t, filepath.Join(inputs, "pair-100-10-seed1", "expected-ids.txt"), "type/corp.Other/added\n")
	o.rows, o.baseline = []string{"start", "pairs"}, program
	table.Reset()
	err := runBenchmark(t.Context(), o, &table)
	if err == nil || !strings.Contains(table.String(), "**failed**") || strings.Count(table.String(), "× baseline") != 2 {
		t.Errorf("got %v, expected a failed row and 2 ratios to the baseline:\n%s", err, &table)
	}
}

func TestAddRow_Verdicts(t *testing.T) {
	rows, second := table{baselines: map[string]quantity{"slow": {1, unitSeconds}, "fast": {2, unitSeconds}}}, quantity{1, unitSeconds}
	rows.addRow("fast", second, halved, compareSpeedup(8, "ess", 8))
	rows.addRow("slow", second, halved, compareToLimit(second, second))
	rows.addRow("new", second, halved, compareSpeedup(7.9, "ess", 8), compareToLimit(second, second))
	rows.addRow("slow", second, noTarget)
	testutil.RequireEqual(t, "the rows", []string{
		"| fast | 1.00 s | 0.50× baseline, 2.00 s (at most 0.5×) | 8.0× as fast as ess (at least 8×) | met |",
		"| slow | 1.00 s | **1.00× baseline, 1.00 s (at most 0.5×)** | at most 1.00 s | **missed** |",
		"| new | 1.00 s |  | **7.9× as fast as ess (at least 8×)**; at most 1.00 s | **missed** |",
		"| slow | 1.00 s | 1.00× baseline, 1.00 s |  |  |",
	}, rows.lines)
}

func TestCheckImpactCovers(t *testing.T) {
	const impact = `{"delta": 1, "impacts": [{"change": "a", "target": "b"}], "artifacts": {"answer": "narrowed", "owed": [{"path": "c"}]}}`
	for old, replacement := range map[string]string{`1`: `2`, `"b"`: `"d"`, `"c"`: `"d"`, `"narrowed"`: `"whole"`} {
		if checkImpactCovers(impact, strings.Replace(impact, old, replacement, 1)) == nil {
			t.Errorf("%s covers %s", old, replacement)
		}
	}
	testutil.RequireNoError(t, checkImpactCovers(strings.Replace(impact, `{"path"`, `{"path": "d"}, {"path"`, 1), impact))
}

func TestComputePercentile(t *testing.T) {
	values := make([]quantity, 60)
	for i := range values {
		values[i].amount = float64(60 - i)
	}
	if p95, median := computePercentile(values, 95), computePercentile(values[:3], 50); p95.amount != 57 || median.amount != 2 {
		t.Errorf("p95 %s, median %s", p95, median)
	}
}
