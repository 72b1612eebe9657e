package version

import (
	"slices"
	"testing"
)

func TestParseAll_OrdersByPrecedence(t *testing.T) {
	var names []string
	for _, v := range ParseAll([]string{"v1.9.0", "nightly", "v1.10", "1.10.0", "v1.10.0-rc.2", "v1.10.0-rc.10", "2027.1", "v3", "s3-v2.0.0", "v1.02.0"}) {
		names = append(names, v.Name)
	}
	if expected := []string{"s3-v2.0.0", "1.10.0", "v1.10", "v1.10.0-rc.10", "v1.10.0-rc.2", "v1.9.0"}; !slices.Equal(names, expected) {
		t.Errorf("got %v, expected %v", names, expected)
	}
}

func TestIncrement(t *testing.T) {
	for name, expected := range map[string][3]string{
		"v1.9.9":           {"v2.0.0", "v1.10.0", "v1.9.10"},
		"0.3.1+build.5":    {"1.0.0", "0.4.0", "0.3.2"},
		"billing/v1.2":     {"billing/v2.0.0", "billing/v1.3.0", "billing/v1.2.1"},
		"v2.0.0-rc.1":      {"v2.0.0", "v2.0.0", "v2.0.0"},
		"api@1.1.0-beta-2": {"api@2.0.0", "api@1.1.0", "api@1.1.0"},
	} {
		v, _ := Parse(name)
		if actual := [3]string{v.Increment(Major).Name, v.Increment(Minor).Name, v.Increment(Patch).Name}; actual != expected {
			t.Errorf("%s: got %v, expected %v", name, actual, expected)
		}
	}
}
