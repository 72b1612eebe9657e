package config_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"ripple/internal/config"
	"ripple/internal/dev/testutil"
)

func loadConfig(t *testing.T, file string, args ...string) (config.Config, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if file != "" {
		testutil.WriteFile(t, "config.yaml", file)
	}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	config.AddStoreFlags(flags)
	config.AddListenFlag(flags)
	testutil.RequireNoError(t, flags.Parse(args))
	return config.Load(flags)
}

func TestLoad_Precedence(t *testing.T) {
	t.Setenv("RIPPLE_STORE", "variable.db")
	t.Setenv("RIPPLE_LISTEN", "127.0.0.1:2")
	t.Setenv("RIPPLE_READ_TOKENS", "a,b")
	actual, err := loadConfig(t, "\ufeffstore: file.db\r\nlisten: 127.0.0.1:1\r\nrequest_timeout: 2s\r\nwrite_tokens: [c]\r\n", "--store", "flag.db")
	testutil.RequireNoError(t, err)
	if actual.Store.Location != "flag.db" || actual.Listen != "127.0.0.1:2" || actual.RequestTimeout != 2*time.Second ||
		!slices.Equal(actual.ReadTokens, []string{"a", "b"}) || !slices.Equal(actual.WriteTokens, []string{"c"}) || len(actual.AllowedHosts) != 0 {
		t.Errorf("got %+v", actual)
	}
}

func TestLoad_ShippedFileMatchesDefaults(t *testing.T) {
	shipped, err := loadConfig(t, "", "--config", testutil.RootPath("config.yaml"))
	testutil.RequireNoError(t, err)
	if defaults, err := loadConfig(t, ""); err != nil || !reflect.DeepEqual(shipped, defaults) {
		t.Errorf("shipped %+v, defaults %+v, %v", shipped, defaults, err)
	}
}

func TestLoad_ErrorsOmitValues(t *testing.T) {
	for file, expected := range map[string]string{
		"store: a.db\nneo4j_pasword: hunter2\n": "config.yaml:2:1: unknown setting \"neo4j_pasword\": did you mean `neo4j_password`",
		"request_timeout: 30\n":                 "config.yaml:1:18: request_timeout takes text",
		"neo4j_password: {hunter2: a}\n":        "config.yaml:1:17: neo4j_password takes text",
		"neo4j_password: *hunter2\n":            "config.yaml:1:",
		"neo4j_password: [hunter2]\n":           "neo4j_password",
		"upload_timeout: 0s\n":                  "above zero",
	} {
		if _, err := loadConfig(t, file); err == nil || !strings.Contains(err.Error(), expected) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, expected %s", file, err, expected)
		}
	}
	if _, err := loadConfig(t, "", "--config", "absent.yaml"); err == nil {
		t.Error("a named file that is absent was accepted")
	}
}

func TestLoad_IgnoresUnrelatedDefaultFile(t *testing.T) {
	defaults := testutil.Must(loadConfig(t, ""))(t)
	for file, expectsWarning := range map[string]bool{
		"baseURL: https://example.org\ntitle: Blog\n": false,
		"server:\n  listen: 80\n  store: redis\n":     false,
		"- a\n- b\n":    false,
		"not: [valid\n": false,
		"{{ if .Values.enabled }}\nname: {{ .Name }}\n{{ end }}\n": false,
		"kind: ConfigMap\n---\nkind: Secret\n":                     false,
		"listen: 0.0.0.0:80\nworkers: 4\n":                         true,
		"token: hunter2\nstore: redis\nport: 80\ndb: a\nx: b\n":    true,
	} {
		actual, err := loadConfig(t, file)
		hasWarning := strings.Contains(actual.Warning, "--config config.yaml")
		if actual.Warning = ""; err != nil || hasWarning != expectsWarning || !reflect.DeepEqual(actual, defaults) {
			t.Errorf("%q: got %+v, %v and warning=%t, expected the defaults and warning=%t", file, actual, err, hasWarning, expectsWarning)
		}
		if _, err := loadConfig(t, file, "--config", "config.yaml"); err == nil {
			t.Errorf("%q was accepted as --config", file)
		}
	}
}

func TestLoad_ReportsErrorInOwnDefaultFile(t *testing.T) {
	for _, file := range []string{
		"stor: a.db\n", "{stroe: a.db}", "store: a.db\nport: '80'\n", "store a.db\n", "\ufeffstore: [a.db\r\n", "store: a.db\nstore: b.db\n",
		"read_token: a\nlisten: b\ncolor: c\n", "\xff\xfes\x00t\x00o\x00r\x00e\x00:\x00 \x00[\x00",
	} {
		if _, err := loadConfig(t, file); err == nil || !strings.HasPrefix(err.Error(), "config.yaml:") {
			t.Errorf("%q: got %v, expected an error in config.yaml", file, err)
		}
	}
}
