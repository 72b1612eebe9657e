package config_test

import (
	"strings"
	"testing"
	"time"

	"ripple/internal/config"
	"ripple/internal/dev/testutil"
)

func TestLoad_Repositories(t *testing.T) {
	t.Setenv("RIPPLE_SYNC_INTERVAL", "1m")
	actual := testutil.Must(loadConfig(t, "repositories:\n- url: a\n- {url: b, name: c, systems: [{path: spec, name: d}]}\n"))(t)
	testutil.RequireEqual(t, "the settings", config.Sync{
		Repositories:   []config.Repository{{URL: "a"}, {URL: "b", Name: "c", Systems: []config.RepositorySystem{{Path: "spec", Name: "d"}}}},
		CacheDirectory: ".ripple/repositories", Interval: time.Minute, FetchTimeout: 10 * time.Minute,
	}, actual.Sync)
}

func TestLoad_LocatesRepositoryErrors(t *testing.T) {
	for file, expected := range map[string]string{
		"repositories: [hunter2]":                              `1:16: repositories takes a list of mappings, each with the key "url"`,
		"repositories: {url: hunter2}":                         "1:15: repositories takes a list of mappings",
		"repositories: [{url: hunter2, sytems: []}]":           `1:31: unknown setting "sytems": did you mean`,
		"repositories: [{url: hunter2, name: 1}]":              "1:37: repositories.name takes text",
		"repositories: [{url: hunter2, systems: [{name: a}]}]": `1:41: repositories.systems takes a list of mappings, each with the key "path"`,
	} {
		if _, err := loadConfig(t, file); err == nil || !strings.Contains(err.Error(), "config.yaml:"+expected) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, expected %s", file, err, expected)
		}
	}
}

func TestExpandURL(t *testing.T) {
	t.Setenv("TOKEN", "a/b@c")
	t.Setenv("LOCATION", "example.com/shop")
	t.Setenv("EMPTY", "")
	actual := testutil.Must(config.Repository{URL: "https://ci:${TOKEN}@${LOCATION}$x"}.ExpandURL())(t)
	testutil.RequireEqual(t, "the URL", "https://ci:a%2Fb%40c@example.com/shop$x", actual)
	if _, err := (config.Repository{URL: "${EMPTY}"}).ExpandURL(); err == nil || !strings.Contains(err.Error(), "EMPTY") {
		t.Errorf("got %v, expected an error that names the variable", err)
	}
}
