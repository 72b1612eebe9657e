package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"ripple/ingest"
)

// logInterval is how often progress is printed where a bar cannot be redrawn.
const logInterval = 5 * time.Second

func isStderrTerminal(cmd *cobra.Command) bool {
	file, isFile := cmd.ErrOrStderr().(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// showProgress prints the ingester's progress on stderr until stop is called.
func showProgress(cmd *cobra.Command, ingester *ingest.Ingester) (stop func()) {
	if !isStderrTerminal(cmd) {
		last := time.Now()
		ingester.Progress = func(done, total int) {
			if time.Since(last) >= logInterval {
				last = time.Now()
				printStderr(cmd, "stored %d of %d revisions", done, total)
			}
		}
		return func() {}
	}
	bar := progressbar.NewOptions(1, progressbar.OptionSetWriter(cmd.ErrOrStderr()), progressbar.OptionSetDescription("storing revisions"),
		progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	ingester.Progress = func(done, total int) {
		bar.ChangeMax(max(total, 1))
		_ = bar.Set(done) // a rendering error must not stop the ingest
	}
	return func() { _ = bar.Clear() }
}

// newMigrationReporter returns a callback that passes a migration's progress to printLine. It draws no bar,
// because a migration can start while an ingest shows its own bar.
func newMigrationReporter(printLine func(string)) func(ingest.MigrationProgress) {
	var lastPrinted time.Time
	return func(p ingest.MigrationProgress) {
		switch {
		case p.Err != nil:
			printLine(fmt.Sprintf("%s: not migrated: %v", p.System, p.Err))
		case p.Finished:
			printLine(fmt.Sprintf("%s: migrated %d revision(s)", p.System, p.Total))
		case p.Done == 0 || time.Since(lastPrinted) >= logInterval:
			lastPrinted = time.Now()
			printLine(fmt.Sprintf("%s: migrating to this version of Ripple: %d of %d revision(s)", p.System, p.Done, p.Total))
		}
	}
}
