package query_test

import (
	"slices"
	"strings"
	"testing"

	"ripple/internal/dev/testutil"
	"ripple/query"
)

func TestReleaseNotes_ListEveryChangeOnce(t *testing.T) {
	t.Chdir(testutil.CloneAdopter(t, "cortex"))
	for _, tag := range []string{"v0.6.0", "v0.9.0"} {
		pair, err := query.LoadPair(t.Context(), query.PairRequest{To: tag + ":spec", SinceRelease: true})
		if err != nil {
			t.Fatal(err)
		}
		diff, err := pair.Diff(query.RulesStrict)
		if err != nil {
			t.Fatal(err)
		}
		notes, err := diff.BuildReleaseNotes(t.Context(), "")
		if err != nil {
			t.Fatal(err)
		}
		var markdown strings.Builder
		if err := query.WriteReleaseNotes(&markdown, notes, query.FormatMarkdown); err != nil {
			t.Fatal(err)
		}
		var actual, expected []string
		for _, section := range notes.Sections {
			for _, domain := range section.Domains {
				for _, entry := range domain.Entries {
					for _, change := range append(entry.Consequences, entry.ReleaseChange) {
						actual = append(actual, change.ID)
						if change.Verdict != "compatible" && section.Kind != "breaking" && section.Kind != change.Verdict {
							t.Errorf("%s is %s, but in the section %s", change.ID, change.Verdict, section.Kind)
						}
						for _, name := range []string{change.Subject, change.Member} {
							if !strings.Contains(markdown.String(), name[strings.LastIndex(name, ".")+1:]) {
								t.Errorf("the Markdown of %s lacks %s", tag, change.ID)
							}
						}
					}
				}
			}
		}
		for _, change := range diff.Delta.Changes {
			expected = append(expected, change.ID())
		}
		slices.Sort(actual)
		slices.Sort(expected)
		if len(expected) < 70 || !slices.Equal(actual, expected) {
			t.Errorf("%s: got the changes %v, expected at least 70: %v", tag, actual, expected)
		}
	}
}
