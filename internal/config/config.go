// Package config reads the settings of the commands that open a store. Flags win over RIPPLE_*
// variables, which win over config.yaml.
package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"time"

	"github.com/go-viper/mapstructure/v2"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"ripple/internal/store"
)

const (
	defaultListen = "127.0.0.1:8080"
	defaultFile   = "config.yaml"
)

// Config is the complete settings.
type Config struct {
	Store          Store         `mapstructure:",squash"`
	Sync           Sync          `mapstructure:",squash"`
	Token          string        `mapstructure:"token"`
	Listen         string        `mapstructure:"listen"`
	ReadTokens     []string      `mapstructure:"read_tokens"`
	WriteTokens    []string      `mapstructure:"write_tokens"`
	MetricsTokens  []string      `mapstructure:"metrics_tokens"`
	AllowedHosts   []string      `mapstructure:"allowed_hosts"`
	RequestTimeout time.Duration `mapstructure:"request_timeout"`
	UploadTimeout  time.Duration `mapstructure:"upload_timeout"`
	LogLevel       slog.Level    `mapstructure:"log_level"`
	WebhookURLs    []string      `mapstructure:"webhook_urls"`
	WebhookSecret  string        `mapstructure:"webhook_secret"`
	PublicURL      string        `mapstructure:"public_url"`
	// Warning is set if config.yaml was ignored although it has a key of Ripple's.
	Warning string `mapstructure:"-"`
}

// Store is the store's location and credentials.
type Store struct {
	Location string `mapstructure:"store"`
	User     string `mapstructure:"neo4j_user"`
	Password string `mapstructure:"neo4j_password"`
	Database string `mapstructure:"neo4j_database"`
}

// newViperWithDefaults sets a default for every key, since Viper reads the environment only for known keys.
func newViperWithDefaults() *viper.Viper {
	v := viper.New()
	for key, value := range map[string]any{
		"store": store.DefaultLocation, "neo4j_user": "", "neo4j_password": "", "neo4j_database": "", "token": "",
		"listen": defaultListen, "read_tokens": "", "write_tokens": "", "metrics_tokens": "", "allowed_hosts": "",
		"request_timeout": "30s", "upload_timeout": "5m", "log_level": "info",
		"webhook_urls": "", "webhook_secret": "", "public_url": "",
		"repositories": []Repository{}, "sync_cache": defaultSyncCache, "sync_interval": defaultSyncInterval, "sync_timeout": defaultSyncTimeout,
	} {
		v.SetDefault(key, value)
	}
	return v
}

// AddStoreFlags adds --store and --config.
func AddStoreFlags(flags *pflag.FlagSet) {
	flags.String("store", store.DefaultLocation, "an SQLite `file`, or a neo4j://, neo4j+s:// or bolt:// URL")
	flags.String("config", "", "the settings `file` (default: "+defaultFile+", if there is one)")
}

// AddListenFlag adds --listen.
func AddListenFlag(flags *pflag.FlagSet) {
	flags.String("listen", defaultListen, "the `address` to serve on")
}

// Load combines the flags that [AddStoreFlags], [AddListenFlag] and [AddSyncFlags] added with the environment and the file.
func Load(flags *pflag.FlagSet) (Config, error) {
	v := newViperWithDefaults()
	v.SetEnvPrefix("RIPPLE")
	v.AutomaticEnv()
	configPath, _ := flags.GetString("config") // a command without the flag reads the default file
	warning, err := readFile(v, configPath)
	if err != nil {
		return Config{}, err
	}
	for name, key := range map[string]string{
		"store": "store", "listen": "listen", "cache": "sync_cache", "interval": "sync_interval", "fetch-timeout": "sync_timeout",
	} {
		if flag := flags.Lookup(name); flag != nil && flag.Changed {
			v.Set(key, flag.Value.String())
		}
	}
	c := Config{Warning: warning}
	hooks := mapstructure.ComposeDecodeHookFunc(
		mapstructure.StringToTimeDurationHookFunc(), mapstructure.StringToSliceHookFunc(","), mapstructure.TextUnmarshallerHookFunc())
	if err := v.Unmarshal(&c, viper.DecodeHook(hooks)); err != nil {
		return Config{}, fmt.Errorf("settings: %w", cmp.Or(errors.Unwrap(err), err)) // without the decoder's preamble
	}
	if c.RequestTimeout <= 0 || c.UploadTimeout <= 0 {
		return Config{}, errors.New("settings: request_timeout and upload_timeout must be above zero")
	}
	return c, nil
}

// readFile reads the file at configPath into v. If configPath is empty it reads defaultFile, unless that
// is absent or another program's.
func readFile(v *viper.Viper, configPath string) (warning string, err error) {
	path := cmp.Or(configPath, defaultFile)
	if info, err := os.Stat(path); configPath == "" && (errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir()) {
		return "", nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	if isOwn, hasSetting := classifyFile(data, v.AllKeys()); configPath == "" && !isOwn {
		if hasSetting {
			warning = fmt.Sprintf("ignored %s, because too few of its keys are Ripple's settings: pass --config %[1]s to read it", path)
		}
		return warning, nil
	}
	if err := validateFile(path, data, v.AllKeys()); err != nil {
		return "", err
	}
	v.SetConfigType("yaml")
	return "", v.ReadConfig(bytes.NewReader(data))
}
