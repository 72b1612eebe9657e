package project

import (
	"path"
	"strings"
)

// Pattern matches qualified names. `*` matches any text, including dots.
type Pattern struct {
	Text     string
	Location Location `json:"-"`
}

// Matches reports whether name matches the pattern.
func (p Pattern) Matches(name string) bool {
	matches, _ := path.Match(p.Text, name) // Parse rejects malformed patterns
	return matches
}

// getSpecificity ranks patterns: more literal characters are more specific, and an exact name is the most specific.
func (p Pattern) getSpecificity() int {
	wildcardCount := strings.Count(p.Text, "*")
	return 2*(len(p.Text)-wildcardCount) - min(wildcardCount, 1)
}

type patternEntry interface {
	Matches(name string) bool
	getSpecificity() int
}

// findMostSpecific returns the entries that match name with the highest specificity, so that the order of a
// mapping's keys has no effect.
func findMostSpecific[E patternEntry](entries []E, name string) (best []E) {
	for _, entry := range entries {
		switch {
		case !entry.Matches(name):
		case best == nil || entry.getSpecificity() > best[0].getSpecificity():
			best = []E{entry}
		case entry.getSpecificity() == best[0].getSpecificity():
			best = append(best, entry)
		}
	}
	return best
}
