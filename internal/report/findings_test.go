package report

import (
	"bytes"
	"encoding/xml"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/locate"
)

func writeFindingWithSpecialCharacters(t *testing.T, write func(io.Writer, []Finding) error) []byte {
	t.Helper()
	var out bytes.Buffer
	err := write(&out, []Finding{{
		ID: "type/a.B/variant-added/<&>", Rule: "type/variant-added", Severity: Error,
		Title: "100% [a](b) {0}\n::notice::]]>\x1b", Details: []string{"breaking for callers, history"},
		Span: locate.Span{File: "my spec/a,b:#.yaml", Line: 3, Column: 5, EndLine: 4},
	}})
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestWriteGitHub_EscapesSpecialCharacters(t *testing.T) {
	expected := "::error file=my spec/a%2Cb%3A#.yaml,line=3,col=5,title=breaking for callers%2C history" +
		"::100%25 [a](b) {0} ::notice::]]> %0Abreaking for callers, history\n"
	if actual := string(writeFindingWithSpecialCharacters(t, writeGitHub)); actual != expected {
		t.Errorf("actual   %q\nexpected %q", actual, expected)
	}
}

func TestWriteJUnit_WellFormedXML(t *testing.T) {
	var parsed junitSuites
	if err := xml.Unmarshal(writeFindingWithSpecialCharacters(t, writeJUnit), &parsed); err != nil {
		t.Fatal(err)
	}
	if testCase := parsed.Suite.Cases[0]; parsed.Suite.Failures != 1 || testCase.Name != "type/a.B/variant-added/<&>" || !strings.Contains(testCase.Failure.Text, "]]>") {
		t.Errorf("got %+v", parsed.Suite)
	}
}

func TestWriteSARIF_EscapesLinksAndPlaceholders(t *testing.T) {
	var parsed sarifLog
	if err := json.Unmarshal(writeFindingWithSpecialCharacters(t, writeSARIF), &parsed); err != nil {
		t.Fatal(err)
	}
	result := parsed.Runs[0].Results[0]
	if !strings.HasPrefix(result.Message.Text, `100% \[a\](b) {{0}}`) || result.Locations[0].Physical.Artifact.URI != "my%20spec/a,b:%23.yaml" {
		t.Errorf("got %+v", result)
	}
}

func TestFormatMarkdownSentence_EscapesMarkup(t *testing.T) {
	for sentence, expected := range map[string]string{
		"variant `<b>*x*` added":       "variant `<b>*x*` added",
		"</details> ![x](y) *a* | b":   `\</details\> !\[x\](y) \*a\* \| b`,
		"ask @team about #12":          "ask @&#8203;team about #&#8203;12",
		"see https://a.b or www.a.b":   `see https\://a.b or www\.a.b`,
		"summary `a` <i> ` was `b`":    "summary \\`a\\` \\<i\\> \\` was \\`b\\`",
		"summary `a``<i>` was":         "summary \\`a\\`\\`\\<i\\>\\` was",
		"one\n\n# two `three\n\nfour`": "one  #&#8203; two `three  four`",
	} {
		if actual := formatMarkdownSentence(sentence); actual != expected {
			t.Errorf("%q:\nactual   %s\nexpected %s", sentence, actual, expected)
		}
	}
	if actual, expected := formatCodeSpan("a`` <i>`"), "```` a`` <i>` ````"; actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
}

func TestWriteText_ColorsOnlyVerdictLines(t *testing.T) {
	review := newExampleReview(t)
	plain := writeToString(t, (*Review).writeText, review)
	expected := strings.NewReplacer("  compatible\n", "  \x1b[32mcompatible\x1b[0m\n").Replace(plain)
	for word, code := range map[string]string{"breaking": "31", "unknown": "33"} {
		expected = regexp.MustCompile(`(?m)^( +)(`+word+` for .*)$`).ReplaceAllString(expected, "$1\x1b["+code+"m$2\x1b[0m")
	}
	review.Color = true
	actual := writeToString(t, (*Review).writeText, review)
	testutil.RequireEqual(t, "the report", expected, actual)
	requireContains(t, "the report", actual, "\x1b[31mbreaking for ")
}
