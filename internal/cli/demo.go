package cli

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"ripple/internal/config"
	"ripple/internal/demo"
)

func newDemoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Serve the histories of three example systems",
		Long: `Load a year of commits to Pedal, a bike-sharing service, and to two systems that depend
on it, and serve them until interrupted.

The store is temporary unless --store names one, which then retains the systems ` + strings.Join(demo.Systems, ", ") + `.
Without --listen, a free port is used if the default one is busy. The server accepts no upload, and
requires a token only if tokens are configured.`,
		Example: `  ripple demo
  ripple demo --store neo4j://localhost:7687 --listen 127.0.0.1:9000`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, err := loadSettings(cmd)
			if err != nil {
				return err
			}
			// The configured store has real systems, so only an explicit --store receives the demo.
			if cmd.Flags().Changed("store") && settings.Store.Location != "" {
				return serveDemo(cmd, settings)
			}
			dir, err := os.MkdirTemp("", "ripple-demo-")
			if err != nil {
				return err
			}
			settings.Store = config.Store{Location: filepath.Join(dir, "demo.db")}
			return errors.Join(serveDemo(cmd, settings), os.RemoveAll(dir))
		},
	}
	config.AddStoreFlags(cmd.Flags())
	cmd.Flags().Lookup("store").DefValue = ""
	config.AddListenFlag(cmd.Flags())
	return cmd
}

func serveDemo(cmd *cobra.Command, settings config.Config) (err error) {
	store, err := openStore(cmd, settings.Store, false)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	if err := demo.Load(cmd.Context(), store); err != nil {
		return err
	}
	announce := func(url string) {
		fmt.Fprintf(cmd.OutOrStdout(), "The demo is at %s/s/%s/impact\n", url, demo.System)
	}
	options := newServerOptions(cmd, settings)
	options.ReadOnly = true
	err = runServer(cmd, options, store, announce)
	listenError, ok := errors.AsType[*net.OpError](err)
	if listenFlag := cmd.Flags().Lookup("listen"); ok && listenError.Op == "listen" && !listenFlag.Changed && settings.Listen == listenFlag.DefValue {
		options.Listen = "127.0.0.1:0"
		return runServer(cmd, options, store, announce)
	}
	return err
}
