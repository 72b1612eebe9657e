package cli

import (
	"cmp"
	"net"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ripple/internal/config"
)

const defaultBoltPort = "7687"

// loadCopySettings returns the settings of both stores of `store copy`. neo4j_password belongs to the first
// Neo4j server among the store setting, --store and targetLocation, and a store on another server does not get it.
func loadCopySettings(cmd *cobra.Command, targetLocation, targetDatabase string) (source, target config.Store, err error) {
	settings, err := loadSettings(cmd)
	if err != nil {
		return source, target, err
	}
	configFlag := pflag.NewFlagSet("", pflag.ContinueOnError)
	configFlag.AddFlag(cmd.Flag("config"))
	configured, err := config.Load(configFlag) // without --store
	if err != nil {
		return source, target, err
	}
	source, target = settings.Store, settings.Store
	target.Location, target.Database = targetLocation, cmp.Or(targetDatabase, source.Database)
	passwordAddress := cmp.Or(parseServerAddress(configured.Store.Location), parseServerAddress(source.Location), parseServerAddress(target.Location))
	for _, store := range []*config.Store{&source, &target} {
		if parseServerAddress(store.Location) != passwordAddress {
			store.Password = ""
		}
	}
	target.User = cmp.Or(os.Getenv("RIPPLE_TO_NEO4J_USER"), target.User)
	target.Password = cmp.Or(os.Getenv("RIPPLE_TO_NEO4J_PASSWORD"), target.Password)
	return source, target, nil
}

// parseServerAddress returns the HOST:PORT of a Neo4j URL, or "" for a file. A malformed URL is returned
// unchanged, so it matches no other server.
func parseServerAddress(location string) string {
	if !strings.Contains(location, "://") {
		return ""
	}
	parsed, err := url.Parse(location)
	if err != nil {
		return location
	}
	return net.JoinHostPort(strings.ToLower(parsed.Hostname()), cmp.Or(parsed.Port(), defaultBoltPort))
}
