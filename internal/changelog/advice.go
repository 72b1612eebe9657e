package changelog

import (
	"fmt"

	"ripple/internal/base/version"
	"ripple/internal/delta"
	"ripple/internal/gate"
	"ripple/query/api"
)

// adviseVersion returns the smallest step from the revision called from. A change counts as breaking
// if it fails the default gate without a waiver.
func adviseVersion(changes []delta.Change, from string) api.VersionAdvice {
	worst, hasTolerated := documentation, false
	for i := range changes {
		level := getSeverity(&changes[i])
		if level < compatible && !(gate.Threshold{FailOn: gate.BreakingOrUnknown}).IsReachedBy(&changes[i]) {
			level, hasTolerated = compatible, true
		}
		worst = min(worst, level)
	}
	part, initialPart, reason := version.Patch, version.Patch, "only documentation changed"
	switch {
	case worst == breaking:
		part, initialPart, reason = version.Major, version.Minor, "there are breaking changes"
	case worst == unknown:
		part, initialPart, reason = version.Major, version.Minor, "some changes may be breaking"
	case hasTolerated:
		part, reason = version.Minor, "the policy's levels allow every change that is not compatible"
	case worst == compatible:
		part, reason = version.Minor, "all changes are compatible"
	case len(changes) == 0:
		reason = "the specification has no semantic change"
	}
	current, isVersion := version.Parse(from)
	if !isVersion {
		return api.VersionAdvice{Increment: string(part), Reason: reason}
	}
	if current.IsInitial() && initialPart != part {
		part, reason = initialPart, reason+", and the version is 0.x"
	}
	return api.VersionAdvice{Increment: string(part), Reason: reason, Current: from, Next: current.Increment(part).Name}
}

// IsSufficient reports whether the version name is at least advice.Next. A pre-release counts as its release.
func IsSufficient(advice api.VersionAdvice, name string) (bool, error) {
	proposed, isVersion := version.Parse(name)
	if !isVersion {
		return false, fmt.Errorf("%q is not a semantic version such as v1.2.0 or 1.2.0", name)
	}
	current, hasCurrent := version.Parse(advice.Current)
	next, hasNext := version.Parse(advice.Next)
	if !hasCurrent || !hasNext {
		return false, fmt.Errorf("cannot check %s, because the before revision has no version: name it by a version tag, or use --since-release", name)
	}
	return proposed.Compare(current) > 0 && proposed.StripPrerelease().Compare(next) >= 0, nil
}
