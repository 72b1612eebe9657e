package cli

import (
	"errors"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"ripple/ingest"
	"ripple/internal/base/diag"
	"ripple/internal/config"
	"ripple/web"
	"ripple/webhook"
)

func newServeCommand() *cobra.Command {
	var noAuth bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the web UI and the API over a store",
		Long: `Serve the web UI and the API over a store, until interrupted.

Without RIPPLE_READ_TOKENS or RIPPLE_WRITE_TOKENS, it generates a read token, prints a URL that signs in
with it, and accepts no upload.`,
		Example: `  ripple serve
  ripple serve --store neo4j://localhost:7687 --listen 127.0.0.1:9000`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, err := loadSettings(cmd)
			if err != nil {
				return err
			}
			if noAuth && len(settings.ReadTokens)+len(settings.WriteTokens)+len(settings.MetricsTokens) > 0 {
				return errors.New("--no-auth conflicts with the configured read_tokens, write_tokens or metrics_tokens: remove the flag or the tokens")
			}
			options, logger := newStoreOptions(settings.Store), newLogger(cmd, settings)
			options.OnMigration = newMigrationReporter(func(line string) { logger.Info(line) })
			store, err := ingest.Open(cmd.Context(), options)
			if err != nil {
				return err
			}
			webhooks, err := newWebhookDispatcher(cmd, settings, store)
			if err != nil {
				return errors.Join(err, store.Close())
			}
			serverOptions := newServerOptions(cmd, settings)
			serverOptions.GenerateToken, serverOptions.Collectors = !noAuth, webhooks.Collectors()
			stopWebhooks := func() {}
			err = runServer(cmd, serverOptions, store, func(url string) {
				stopWebhooks = webhooks.Start(cmd.Context())
				fmt.Fprintln(cmd.OutOrStdout(), "Ripple is at", url)
			})
			stopWebhooks()
			return errors.Join(err, store.Close())
		},
	}
	config.AddStoreFlags(cmd.Flags())
	config.AddListenFlag(cmd.Flags())
	cmd.Flags().BoolVar(&noAuth, "no-auth", false, "let every client read and upload without a token; on loopback only, and never behind a proxy")
	return cmd
}

func newServerOptions(cmd *cobra.Command, settings config.Config) web.Options {
	return web.Options{
		Listen: settings.Listen, AllowedHosts: settings.AllowedHosts,
		ReadTokens: settings.ReadTokens, WriteTokens: settings.WriteTokens, MetricsTokens: settings.MetricsTokens,
		RequestTimeout: settings.RequestTimeout, UploadTimeout: settings.UploadTimeout, Version: getBuildVersion(),
		Log:     newLogger(cmd, settings),
		Preload: true, // its first read also starts a migration if one is due
	}
}

// runServer serves requests until the command is interrupted. It calls onListening once the address is bound.
func runServer(cmd *cobra.Command, options web.Options, store ingest.Store, onListening func(url string)) error {
	server, err := web.Listen(cmd.Context(), store, options)
	if err != nil {
		return err
	}
	onListening(server.SignInURL())
	return server.Serve(cmd.Context())
}

func newWebhookDispatcher(cmd *cobra.Command, settings config.Config, store ingest.Store) (*webhook.Dispatcher, error) {
	return webhook.New(store, webhook.Options{
		URLs: settings.WebhookURLs, Secret: settings.WebhookSecret, PublicURL: settings.PublicURL, Log: newLogger(cmd, settings),
	})
}

func newLogger(cmd *cobra.Command, settings config.Config) *slog.Logger {
	return slog.New(slog.NewJSONHandler(diag.JSONWriter{Output: cmd.ErrOrStderr()}, &slog.HandlerOptions{Level: settings.LogLevel}))
}
