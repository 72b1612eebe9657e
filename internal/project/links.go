package project

import (
	"cmp"
	"slices"
	"strings"
)

// The kinds of Link.
const (
	LinkDependency = "dependency"
	LinkMirror     = "mirror"
)

// Link is a dependency or a mirror: the construct From depends on the construct To of System.
type Link struct{ Kind, From, System, To string }

// ListLinks returns the dependencies and mirrors of s, sorted and without duplicates.
func (s *System) ListLinks() (links []Link) {
	for _, d := range s.orEmpty().Dependencies {
		links = append(links, Link{LinkDependency, d.From, d.System, d.To})
	}
	for _, m := range s.orEmpty().Mirrors {
		links = append(links, Link{LinkMirror, m.Type, m.System, m.Of})
	}
	slices.SortFunc(links, func(a, b Link) int {
		return cmp.Or(strings.Compare(a.System, b.System), strings.Compare(a.To, b.To), strings.Compare(a.From, b.From), strings.Compare(a.Kind, b.Kind))
	})
	return slices.Compact(links)
}

// Describe returns the link as a sentence.
func (l Link) Describe() string {
	verb := " depends on "
	if l.Kind == LinkMirror {
		verb = " mirrors "
	}
	return l.From + verb + l.To + " of " + l.System
}
