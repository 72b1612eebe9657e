package source

import "testing"

func TestParseRemoteName(t *testing.T) {
	for remoteURL, expected := range map[string]string{
		"https://user:secret@example.com/Acme/shop.git/": "acme/shop",
		"git@example.com:acme/shop.git":                  "acme/shop",
		"ssh://git@ssh.example.com:443/acme/shop":        "acme/shop",
		"https://example.com/scm/acme/shop.git":          "acme/shop",
		"https://example.com/org/acme/_git/shop":         "acme/shop",
		"file:///srv/acme/shop":                          "",
		"/srv/acme/a:b":                                  "",
		`C:\acme\shop`:                                   "",
		"../shop":                                        "",
		"":                                               "",
	} {
		if actual := parseRemoteName(remoteURL); actual != expected {
			t.Errorf("parseRemoteName(%q) = %q, expected %q", remoteURL, actual, expected)
		}
	}
}
