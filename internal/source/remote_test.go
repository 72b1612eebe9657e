package source

import (
	"path/filepath"
	"strings"
	"testing"

	"ripple/internal/dev/testutil"
)

func TestParseRemote_SeparatesCredentials(t *testing.T) {
	for location, expected := range map[string]string{
		"https://ci:hunter2@example.com/team/shop.git":     "https://example.com/team/shop.git",
		"https://hunter2@example.com:8443/team/shop/":      "https://example.com:8443/team/shop/",
		"https://ci:hunter2%2F@x@example.com/%40team/shop": "https://example.com/%40team/shop",
		"ssh://git@example.com/shop.git":                   "ssh://git@example.com/shop.git",
		"git@example.com:shop.git":                         "git@example.com:shop.git",
		"file:///srv/shop/.git":                            "file:///srv/shop/.git",
		"backups/shop.bundle":                              testutil.Must(filepath.Abs("backups/shop.bundle"))(t),
	} {
		remote := testutil.Must(ParseRemote(location))(t)
		testutil.RequireEqual(t, location, []string{expected, "shop"}, []string{remote.URL, remote.GetName()})
	}
}

func TestParseRemote_RejectsWithoutQuotingURL(t *testing.T) {
	for _, location := range []string{
		"", "--upload-pack=hunter2", "ext::hunter2", "helper::https://ci:hunter2@example.com/shop", "ftp://example.com/hunter2",
		"ci:hunter2@example.com/shop", "ssh://ci:hunter2@example.com/shop", "https://example.com/shop?token=hunter2",
		"https://ci:hunter2/x@example.com/shop", "https://ci:12/hunter2@example.com/shop", "https://ci:12#hunter2@example.com/shop",
		"https://ci:hunter2%0A@example.com/shop", "https:/ci:hunter2@example.com/shop", "shop\nhunter2",
	} {
		if _, err := ParseRemote(location); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, expected an error without the URL", location, err)
		}
	}
}
