package version

import (
	"math/big"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
)

// Part is a number of a version.
type Part string

// The parts.
const (
	Major Part = "major"
	Minor Part = "minor"
	Patch Part = "patch"
)

// IsInitial reports whether v is 0.x, where a breaking change increments MINOR.
func (v Version) IsInitial() bool { return semver.Major(v.canonical) == "v0" }

// StripPrerelease returns v without its pre-release suffix, named in the style of v.
func (v Version) StripPrerelease() Version { return v.replaceNumbers(v.listNumbers()) }

// Increment returns the next version in part, named in the style of v. A pre-release is followed by its own
// release if that already is such a step: 2.0.0-rc.1 by 2.0.0.
func (v Version) Increment(part Part) Version {
	numbers, index := v.listNumbers(), slices.Index([]Part{Major, Minor, Patch}, part)
	next := slices.Concat(numbers[:index+1], slices.Repeat([]string{"0"}, 2-index))
	if !v.IsPrerelease() || !slices.Equal(next, numbers) {
		number, _ := new(big.Int).SetString(next[index], 10) // semantic versions have no upper bound
		next[index] = number.Add(number, big.NewInt(1)).String()
	}
	return v.replaceNumbers(next)
}

func (v Version) listNumbers() []string {
	core, _, _ := strings.Cut(v.canonical[1:], "-")
	return strings.Split(core, ".")
}

func (v Version) replaceNumbers(numbers []string) Version {
	core, prefix := strings.Join(numbers, "."), v.Prefix
	if v.Name[len(prefix)] == 'v' {
		prefix += "v"
	}
	return Version{prefix + core, v.Prefix, "v" + core}
}
