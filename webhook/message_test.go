package webhook

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"ripple/internal/dev/testutil"
	"ripple/query/api"
)

func TestFormatCode(t *testing.T) {
	for text, expected := range map[string]string{
		"<!channel> & <http://a|b>": "`&lt;!channel&gt; &amp; &lt;http://a|b&gt;`",
		"a` *b*\nc\u202e":           "`a' *b* c `",
		strings.Repeat("&", 81):     "`" + strings.Repeat("&amp;", 80) + "…`",
	} {
		if actual := formatCode(text); actual != expected {
			t.Errorf("formatCode(%q) = %q, expected %q", text, actual, expected)
		}
	}
}

func TestEncodeMessage_EscapesTextWithinSlackLimits(t *testing.T) {
	for _, text := range []string{"<!here>", strings.Repeat("&", 255), strings.Repeat("é<", 85)} {
		change := api.BreakingChange{JudgedChange: api.JudgedChange{Subject: text, Description: strings.Repeat(text, 40)}}
		r := api.BreakingRevision{
			System: text, Revision: api.RevisionRef{ID: getCommitID("B"), Name: text, Author: text, Subject: text}, Base: getCommitID("A"),
			Changes: slices.Repeat([]api.BreakingChange{change}, 500), Owners: slices.Repeat([]string{text}, 200),
			Dependents: slices.Repeat([]api.DependentSystem{{System: text, Owners: []string{text, text}}}, 30), Warnings: slices.Repeat([]string{text}, 30),
		}
		var m message
		testutil.RequireNoError(t, json.Unmarshal(testutil.Must(encodeMessage(r, "https://"+strings.Repeat("a", maxPublicURLLength-8)))(t), &m))
		if len(m.Blocks) != 6 || len(m.Ripple.Changes) != maxListedChanges || m.Ripple.ChangeCount != 500 || m.Ripple.System != text {
			t.Fatalf("unexpected message %+v", m)
		}
		m.addSection(m.Text)
		for index, b := range m.Blocks {
			section := b.Text.Text
			unescaped := regexp.MustCompile(`&(amp|lt|gt);|^<https://|\|Show the impact>$`).ReplaceAllString(section, "")
			if len(section) > 3000 || strings.ContainsAny(unescaped, "&<>") {
				t.Errorf("text %d has %d bytes or a control character: %s", index, len(section), section)
			}
		}
		if list := m.Blocks[1].Text.Text; !regexp.MustCompile(`\nand 49\d more$`).MatchString(list) {
			t.Errorf("the list does not count the omitted changes: %s", list)
		}
	}
}
