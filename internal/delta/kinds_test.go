package delta_test

import (
	"flag"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
)

var update = flag.Bool("update", false, "rewrite docs/change-kinds.md")

// TestKinds_MatchESSReference compares the table of kinds with ESS's format reference.
func TestKinds_MatchESSReference(t *testing.T) {
	heading := regexp.MustCompile(`^### (\w+) \(\d+\)`)
	var category model.Kind
	rows := 0
	for line := range strings.Lines(testutil.ReadText(t, testutil.SharedPath(t, "ess", "diff.md"))) {
		if found := heading.FindStringSubmatch(line); found != nil {
			testutil.RequireNoError(t, category.UnmarshalText([]byte(found[1])))
		}
		cells := strings.Split(strings.Trim(line, "|\n"), "|")
		if len(cells) != 7 || !strings.HasPrefix(cells[0], "`") {
			continue
		}
		rows++
		kind := delta.FindKind(category, strings.Trim(cells[0], "`"))
		if kind == nil {
			t.Errorf("no %s kind %s", category, cells[0])
			continue
		}
		if kind.Name == "outcome-set-effect-changed" || kind.Name == "representation-changed" {
			cells[3] = "note" // since `repeated: last_wins` and `admits`
		}
		if actual, expected := formatColumns(kind), parseReferenceColumns(cells); actual != expected {
			t.Errorf("%s: got %q, expected %q", kind.ID(), actual, expected)
		}
	}
	counts := map[delta.Rules]int{}
	for _, kind := range delta.Kinds() {
		counts[kind.Rules()]++
	}
	delete(counts, delta.Strict)
	expected := map[delta.Rules]int{
		delta.ESS14: 182, delta.ESS15: 2, delta.ESS18: 2, delta.ESS19: 1, delta.ESS20: 5, delta.ESS21: 1, delta.ESS22: 1, delta.ESS23: 1, delta.ESS24: 3,
	}
	if rows != expected[delta.ESS14] || !cmp.Equal(expected, counts) {
		t.Errorf("the reference has %d rows; the table has %v kinds by version, expected %v", rows, counts, expected)
	}
}

func formatColumns(kind *delta.Kind) [5]string {
	keys := strings.Join(strings.Fields(kind.MemberKey+" "+kind.BeforeKey+" "+kind.AfterKey), " ")
	return [5]string{kind.MemberKey, keys, kind.RelationText(), strconv.Itoa(kind.Since), kind.VerdictsText()}
}

func parseReferenceColumns(cells []string) [5]string {
	var keys []string
	for field := range strings.SplitSeq(strings.Trim(cells[2], "-"), ", ") {
		key, _, _ := strings.Cut(field, " ")
		keys = append(keys, strings.Replace(key, "BA", "before after", 1))
	}
	relation := cells[3]
	if strings.HasPrefix(relation, "note") {
		relation = "by payload"
	}
	since, _, _ := strings.Cut(cells[4], ";")
	return [5]string{strings.Trim(cells[1], "-"), strings.Join(keys, " "), relation, since, strings.Replace(cells[5], "use", "by use", 1)}
}

func TestMirror_ExistsForEveryKind(t *testing.T) {
	for _, kind := range delta.Kinds() {
		if mirror := kind.Mirror(); mirror == nil || mirror.Mirror() != kind || mirror.Since != kind.Since {
			t.Errorf("%s has no mirror in its own format", kind.ID())
		}
	}
}

const kindsPageHead = `# Change kinds

<!-- Generated: go test ./internal/delta -run KindsPage -update -->

A change's id is ‹category/subject/kind›, then ‹/member› where the kind has one.

| Column | Meaning |
|---|---|
| Since | The first ‹ess-diff› version that has the kind. ‹--rules ess-diff/N› has the kinds up to N. What a later kind would describe is reported as ‹unclassified-changed›. |
| ESS | ESS's verdicts for callers, readers and history: Compatible, Unknown or Breaking. |
| Strict | The [rules](compatibility.md#the-strict-rules) that can classify it under ‹--rules strict›. The last is the fallback. |
| Text | Its clause in a report. ‹{member}›, ‹{before}› and ‹{after}› are placeholders. |
`

func renderKindsPage() string {
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(strings.ReplaceAll(kindsPageHead, "‹", "`"), "›", "`"))
	for i, kind := range delta.Kinds() {
		if i == 0 || delta.Kinds()[i-1].Category != kind.Category {
			fmt.Fprintf(&page, "\n## %s\n\n| Kind | Member | Relation | Since | ESS | Strict | Text |\n|---|---|---|---|---|---|---|\n", kind.Category)
		}
		since, verdicts := strconv.Itoa(kind.Since), kind.VerdictsText()
		if kind.Since == delta.StrictOnly {
			since, verdicts = "strict", ""
		}
		var rules []string
		for _, rule := range kind.Strict {
			rules = append(rules, rule.String())
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s | %s | %s | %s | %s |\n",
			kind.Name, kind.MemberKey, kind.RelationText(), since, verdicts, strings.Join(rules, ", "), kind.Text)
	}
	return page.String()
}

func TestKindsPage_IsCurrent(t *testing.T) {
	path := testutil.RootPath("docs", "change-kinds.md")
	if *update {
		testutil.WriteFile(t, path, renderKindsPage())
	}
	if difference := cmp.Diff(testutil.ReadText(t, path), renderKindsPage()); difference != "" {
		t.Errorf("run this test with -update:\n%s", difference)
	}
}
