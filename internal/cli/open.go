package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"ripple/ingest"
	"ripple/internal/config"
	"ripple/query"
)

// loadSettings returns the settings of cmd, and prints their warning on stderr.
func loadSettings(cmd *cobra.Command) (config.Config, error) {
	settings, err := config.Load(cmd.Flags())
	if settings.Warning != "" {
		printStderr(cmd, "warning: %s", settings.Warning)
	}
	return settings, err
}

// openStore opens the store that s configures. It creates a missing store unless mustExist is set.
func openStore(cmd *cobra.Command, s config.Store, mustExist bool) (ingest.Store, error) {
	options := newStoreOptions(s)
	options.MustExist = mustExist
	options.OnMigration = newMigrationReporter(func(line string) { printStderr(cmd, "%s", line) })
	return ingest.Open(cmd.Context(), options)
}

func newStoreOptions(s config.Store) ingest.StoreOptions {
	return ingest.StoreOptions{Location: s.Location, User: s.User, Password: s.Password, Database: s.Database}
}

// withStore opens the configured store, which must exist, calls use, and closes the store.
func withStore(cmd *cobra.Command, use func(ingest.Store, config.Store) error) error {
	settings, err := loadSettings(cmd)
	if err != nil {
		return err
	}
	store, err := openStore(cmd, settings.Store, true)
	if err != nil {
		return err
	}
	defer store.Close()
	return use(store, settings.Store)
}

// withReader calls use with a Reader of the configured store.
func withReader(cmd *cobra.Command, use func(*query.Reader) error) error {
	return withStore(cmd, func(store ingest.Store, _ config.Store) error { return use(query.NewReader(store)) })
}

// compileSpec compiles one revision, and prints its commit and the compiler's notes on stderr.
func compileSpec(cmd *cobra.Command, name string) (*query.Spec, error) {
	spec, err := query.Compile(cmd.Context(), name)
	if err != nil {
		return nil, err
	}
	printCommit(cmd, "read", spec)
	printCompilerNotes(cmd, spec)
	return spec, nil
}

// readFile reads the file name and parses its content with parse.
func readFile[T any](name string, parse func(name string, data []byte) (T, error)) (zero T, err error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return zero, err
	}
	return parse(name, data)
}

// readGenerated returns the merged stamps of the directories in --generated, or nil if there are none.
func readGenerated(directories []string) (query.GeneratedTree, error) {
	if len(directories) == 0 {
		return nil, nil
	}
	merged := query.GeneratedTree{}
	for _, directory := range directories {
		tree, err := query.ReadGenerated(os.DirFS(directory))
		if err == nil {
			err = merged.Merge(tree)
		}
		if err != nil {
			return nil, fmt.Errorf("--generated %s: %w", directory, err)
		}
	}
	return merged, nil
}
