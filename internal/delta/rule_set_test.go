package delta_test

import (
	"fmt"
	"testing"

	"ripple/internal/delta"
)

func TestParseRules_EveryVersion(t *testing.T) {
	for version := 13; version <= 26; version++ {
		rules, err := delta.ParseRules(fmt.Sprint("ess-diff/", version))
		if valid := version >= 14 && version <= 25; valid != (err == nil) || valid && rules.Version() != version {
			t.Errorf("version %d: got %s, %v", version, rules, err)
		}
	}
}

func TestRulesOfRelease(t *testing.T) {
	for release, expected := range map[string]int{
		"": 14, "latest": 14, "0.9": 14, "0.56.9": 14, "0.57": 17, "0.59.1": 18, "0.60.0": 19, "0.63": 20, "0.77": 21,
		"0.84": 22, "0.91": 23, "0.92.3": 23, "0.93": 24, "0.99": 24, "0.99.27": 24, "0.100": 25, "1.0.0": 25,
	} {
		if actual := delta.RulesOfRelease(release).Version(); actual != expected {
			t.Errorf("RulesOfRelease(%q) has version %d, expected %d", release, actual, expected)
		}
	}
}
