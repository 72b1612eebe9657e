// Package version parses and orders the semantic versions in tag names.
package version

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
)

// Version is a tag name that ends in a semantic version, such as v1.2.0, 1.2.0 or billing/v1.2.0.
type Version struct {
	// Name is the whole tag name, and Prefix its part before the version and the optional "v".
	Name, Prefix string
	// canonical is vMAJOR.MINOR.PATCH, with the pre-release suffix if there is one.
	canonical string
}

// Parse returns the version of a tag name. PATCH may be omitted only after a "v", so that a date is no version.
func Parse(name string) (Version, bool) {
	for index := range len(name) {
		if index > 0 && !strings.ContainsRune("/-_@", rune(name[index-1])) {
			continue
		}
		number, hasV := strings.CutPrefix(name[index:], "v")
		dotCount := strings.Count(number, ".")
		if semver.IsValid("v"+number) && (dotCount >= 2 || hasV && dotCount == 1) {
			return Version{name, name[:index], semver.Canonical("v" + number)}, true
		}
	}
	return Version{}, false
}

// ParseAll returns the versions among names, highest first. Of equal versions the longer name is first,
// because v1.2 is often a moving alias.
func ParseAll(names []string) []Version {
	var versions []Version
	for _, name := range names {
		if parsed, ok := Parse(name); ok {
			versions = append(versions, parsed)
		}
	}
	slices.SortFunc(versions, func(a, b Version) int {
		return cmp.Or(b.Compare(a), len(b.Name)-len(a.Name), strings.Compare(a.Name, b.Name))
	})
	return versions
}

// Compare orders versions by semantic version precedence. It ignores prefixes.
func (v Version) Compare(other Version) int { return semver.Compare(v.canonical, other.canonical) }

// IsPrerelease reports whether v has a suffix such as -rc.1.
func (v Version) IsPrerelease() bool { return semver.Prerelease(v.canonical) != "" }

// HasSameMinor reports whether v and other have the same MAJOR.MINOR.
func (v Version) HasSameMinor(other Version) bool {
	return semver.MajorMinor(v.canonical) == semver.MajorMinor(other.canonical)
}
