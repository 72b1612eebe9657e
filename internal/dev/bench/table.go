package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// The units of a quantity.
const (
	unitSeconds = "s"
	unitBytes   = "B"
	unitCount   = ""
)

// quantity is a measured amount.
type quantity struct {
	amount float64
	unit   string
}

func newDuration(d time.Duration) quantity { return quantity{d.Seconds(), unitSeconds} }

func (q quantity) divideBy(count int) quantity { return quantity{q.amount / float64(count), q.unit} }

func (q quantity) String() string {
	switch {
	case q.unit == unitBytes:
		return fmt.Sprintf("%.1f MiB", q.amount/(1<<20))
	case q.unit == unitCount:
		return formatGrouped("%.0f", q.amount)
	case q.amount < 1:
		return fmt.Sprintf("%.1f ms", q.amount*1000)
	}
	return fmt.Sprintf("%.2f s", q.amount)
}

// computePercentile sorts values and returns their nearest-rank percentile.
func computePercentile(values []quantity, percent int) quantity {
	slices.SortFunc(values, func(a, b quantity) int { return cmp.Compare(a.amount, b.amount) })
	return values[(len(values)*percent+99)/100-1]
}

// comparison relates a result to a target or to another measurement. One without a target is never missed.
type comparison struct {
	text                string
	hasTarget, isMissed bool
}

func (c comparison) String() string {
	if c.isMissed {
		return "**" + c.text + "**"
	}
	return c.text
}

func compareToLimit(value, limit quantity) comparison {
	return comparison{"at most " + limit.String(), true, value.amount > limit.amount}
}

// compareRatio compares value with reference, which name describes. If maxRatio is noTarget, the ratio is only shown.
func compareRatio(value, reference quantity, name string, maxRatio float64) comparison {
	ratio := value.amount / reference.amount
	text := fmt.Sprintf("%.2f× %s, %s", ratio, name, reference)
	if maxRatio == noTarget {
		return comparison{text: text}
	}
	return comparison{fmt.Sprintf("%s (at most %g×)", text, maxRatio), true, ratio > maxRatio}
}

// compareSpeedup is compareRatio for a target that is a minimum. name describes the slower program.
func compareSpeedup(speedup float64, name string, minSpeedup float64) comparison {
	text := fmt.Sprintf("%.1f× as fast as %s", speedup, name)
	if minSpeedup == noTarget {
		return comparison{text: text}
	}
	return comparison{fmt.Sprintf("%s (at least %g×)", text, minSpeedup), true, speedup < minSpeedup}
}

// The targets for the ratio of a result to the baseline's.
const (
	noTarget     = 0
	halved       = 0.5
	noRegression = 1.1
)

// table joins the results of the baseline's pass and of Ripple's by their names.
type table struct {
	isBaselinePass bool
	baselines      map[string]quantity
	lines          []string
	// failures are the errors of Ripple's pass. A row that the baseline cannot run only lacks its ratio.
	failures error
}

// addRow records the result of work, and logs it.
func (t *table) addRow(work string, value quantity, maxBaselineRatio float64, comparisons ...comparison) {
	if t.isBaselinePass {
		t.baselines[work] = value
		log.Printf("baseline: %s: %s", work, value)
		return
	}
	var toBaseline comparison
	if baseline := t.baselines[work]; baseline.amount > 0 {
		toBaseline = compareRatio(value, baseline, "baseline", maxBaselineRatio)
	}
	var texts []string
	result := ""
	for _, c := range append(comparisons, toBaseline) {
		if texts = append(texts, c.String()); c.isMissed {
			result = "**missed**"
		} else if c.hasTarget {
			result = cmp.Or(result, "met")
		}
	}
	t.addLine(work, value.String(), toBaseline.String(), strings.Join(texts[:len(comparisons)], "; "), result)
}

func (t *table) addLine(cells ...string) {
	line := "| " + strings.Join(cells, " | ") + " |"
	log.Println(line)
	t.lines = append(t.lines, line)
}

// runRows calls measure, and records its failure under name if it aborts.
func (t *table) runRows(name string, measure func()) {
	err := catchAbort(measure)
	if err == nil {
		return
	}
	if log.Printf("%s: %v", name, err); !t.isBaselinePass {
		t.failures = errors.Join(t.failures, err)
		t.addLine(name, "", "", "", "**failed**")
	}
}

func (t *table) formatTable() string {
	return "| Work | Ripple | Baseline | Against | Result |\n|---|---|---|---|---|\n" + strings.Join(t.lines, "\n") + "\n"
}

// formatGrouped is Sprintf with thousands separators.
func formatGrouped(format string, args ...any) string {
	return message.NewPrinter(language.English).Sprintf(format, args...)
}

// formatPreamble returns the command line, the versions and the hardware as a Markdown list.
func (b *bench) formatPreamble() string {
	versions := []string{runtime.Version()}
	if version, err := runCommand(exec.Command(ess, "--version")); err == nil {
		versions = append(versions, version)
	}
	if b.neo4jVersion != "" {
		versions = append(versions, b.neo4jVersion)
	}
	processor := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo") // other systems are named by their architecture
	for line := range strings.Lines(string(info)) {
		if key, name, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			processor = strings.TrimSpace(name)
		}
	}
	return fmt.Sprintf("- Command: `%s`\n- Versions: %s\n- Hardware: %d cores, %s, %s\n",
		strings.Join(append([]string{"go run ./internal/dev/bench"}, os.Args[1:]...), " "),
		strings.Join(versions, ", "), runtime.GOMAXPROCS(0), processor, runtime.GOOS)
}
