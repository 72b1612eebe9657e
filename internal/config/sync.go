package config

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/spf13/pflag"
)

const (
	defaultSyncCache    = ".ripple/repositories"
	defaultSyncInterval = 5 * time.Minute
	defaultSyncTimeout  = 10 * time.Minute
)

// Sync is the settings of `ripple sync`.
type Sync struct {
	Repositories   []Repository  `mapstructure:"repositories"`
	CacheDirectory string        `mapstructure:"sync_cache"`
	Interval       time.Duration `mapstructure:"sync_interval"`
	FetchTimeout   time.Duration `mapstructure:"sync_timeout"`
}

// Repository is an item of `repositories`.
type Repository struct {
	URL     string             `mapstructure:"url"`
	Name    string             `mapstructure:"name"`
	Systems []RepositorySystem `mapstructure:"systems"`
}

// RepositorySystem is an item of a repository's `systems`.
type RepositorySystem struct {
	Path string `mapstructure:"path"`
	Name string `mapstructure:"name"`
}

// AddSyncFlags adds --cache, --interval and --fetch-timeout.
func AddSyncFlags(flags *pflag.FlagSet) {
	flags.String("cache", defaultSyncCache, "the `directory` of the bare clones")
	flags.Duration("interval", defaultSyncInterval, "with --watch, the `duration` between two runs")
	flags.Duration("fetch-timeout", defaultSyncTimeout, "the `duration` after which a fetch is aborted")
}

// Validate checks the settings that only `ripple sync` needs.
func (s Sync) Validate() error {
	if len(s.Repositories) == 0 {
		return errors.New("settings: no repository is configured: list them under `repositories` in " + defaultFile)
	}
	if s.Interval <= 0 || s.FetchTimeout <= 0 {
		return errors.New("settings: sync_interval and sync_timeout must be above zero")
	}
	return nil
}

var variablePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{\w+\}`) })

// ExpandURL replaces each ${VARIABLE} in r.URL from the environment, and percent-encodes those in the user information.
func (r Repository) ExpandURL() (expanded string, err error) {
	expand := func(text string, encode func(string) string) string {
		return variablePattern().ReplaceAllStringFunc(text, func(reference string) string {
			name := strings.Trim(reference, "${}")
			value := os.Getenv(name)
			if value == "" {
				err = fmt.Errorf("the variable %s in its url is unset or empty", name)
			}
			return encode(value)
		})
	}
	hostIndex := strings.LastIndex(r.URL, "@") + 1
	expanded = expand(r.URL[:hostIndex], func(value string) string { return url.User(value).String() }) +
		expand(r.URL[hostIndex:], func(value string) string { return value })
	return expanded, err
}
