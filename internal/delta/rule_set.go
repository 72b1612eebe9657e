package delta

import (
	"fmt"
	"slices"
	"strconv"

	"golang.org/x/mod/semver"

	"ripple/internal/base/sliceutil"
)

// Rules is a rule set: which comparisons run and how their changes are classified. The zero value is
// `ess-diff/14`, and each later ESS version follows in order.
type Rules uint8

// The values of Rules.
const (
	ESS14 Rules = iota
	ESS15
	ESS16
	ESS17
	ESS18
	ESS19
	ESS20
	ESS21
	ESS22
	ESS23
	ESS24
	ESS25
	Strict
)

// AllRules lists the rule sets: ESS's from oldest to newest, then Strict.
func AllRules() []Rules {
	all := make([]Rules, Strict+1)
	for index := range all {
		all[index] = Rules(index)
	}
	return all
}

// RulesAt returns the ESS rule set of an `ess-diff` version, or the nearest one that exists.
func RulesAt(version int) Rules {
	return Rules(min(max(version, ClassifiedVersion), NewestVersion) - ClassifiedVersion)
}

// Version returns the `ess-diff` version of the rule set, or StrictOnly for Strict.
func (r Rules) Version() int {
	if r == Strict {
		return StrictOnly
	}
	return ClassifiedVersion + int(r)
}

// Includes reports whether the rule set compares what kind describes.
func (r Rules) Includes(kind *Kind) bool { return kind.Since <= r.Version() }

func (r Rules) String() string {
	if r == Strict {
		return "strict"
	}
	return formatPrefix + strconv.Itoa(r.Version())
}

// MarshalText writes the rule set's name.
func (r Rules) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads a rule set's name.
func (r *Rules) UnmarshalText(text []byte) (err error) {
	*r, err = ParseRules(string(text))
	return err
}

// ParseRules returns the rule set with the given name.
func ParseRules(name string) (Rules, error) {
	if rules := sliceutil.Find(AllRules(), func(r Rules) bool { return r.String() == name }); rules != nil {
		return *rules, nil
	}
	return ESS14, fmt.Errorf("unknown rule set %q: use %s to %s, or %s", name, ESS14, Strict-1, Strict)
}

// firstReleases lists, in ascending order, the first ESS release that writes each version.
// Release 0.57 introduced versions 15 to 17 together.
var firstReleases = []struct {
	release string
	rules   Rules
}{
	{"v0.57", ESS17}, {"v0.58", ESS18}, {"v0.60", ESS19}, {"v0.63", ESS20}, {"v0.64", ESS21},
	{"v0.78", ESS22}, {"v0.91", ESS23}, {"v0.93", ESS24}, {"v0.99.28", ESS25},
}

// RulesOfRelease returns the newest rule set of an ESS release such as "0.93" or "0.99.7".
// It returns ESS14 for an empty, invalid or older release.
func RulesOfRelease(release string) Rules {
	for _, first := range slices.Backward(firstReleases) {
		if semver.Compare("v"+release, first.release) >= 0 {
			return first.rules
		}
	}
	return ESS14
}
