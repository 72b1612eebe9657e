package cli

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/renameio/v2/maybe"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"ripple/internal/base/diag"
	"ripple/query"
)

// printStderr writes one line on stderr, with control characters replaced.
func printStderr(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln(query.OneLine(fmt.Sprintf(format, args...)))
}

// printStdout writes one line on stdout, with control characters replaced.
func printStdout(cmd *cobra.Command, format string, args ...any) error {
	_, err := fmt.Fprintln(cmd.OutOrStdout(), query.OneLine(fmt.Sprintf(format, args...)))
	return err
}

// printLines writes lines on stdout, with control characters replaced.
func printLines(cmd *cobra.Command, lines []string) error {
	out := bufio.NewWriter(cmd.OutOrStdout())
	for _, line := range lines {
		fmt.Fprintln(out, query.OneLine(line))
	}
	return out.Flush()
}

// supportsColor reports whether w is a terminal with ANSI colors, and NO_COLOR is unset.
func supportsColor(w io.Writer) bool {
	file, ok := w.(*os.File)
	plainConsole := runtime.GOOS == "windows" && os.Getenv("WT_SESSION") == ""
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && !plainConsole
}

func printCommit(cmd *cobra.Command, role string, spec *query.Spec) {
	switch {
	case spec.ChosenAs != "":
		printStderr(cmd, "%s: commit %s, %s", role, spec.Commit, spec.ChosenAs)
	case spec.Commit != "":
		printStderr(cmd, "%s: commit %s, %s", role, spec.Commit, spec.Name)
	}
}

func printCompilerNotes(cmd *cobra.Command, spec *query.Spec) {
	for _, note := range spec.Notes() {
		printStderr(cmd, "note: %s: %s", spec.Name, note)
	}
}

func writeJSON[T any](w io.Writer, value T) error {
	return json.MarshalEncode(jsontext.NewEncoder(diag.JSONWriter{Output: w}, jsontext.WithIndent("  ")), value, json.Deterministic(true))
}

// writeFile replaces the file name atomically, so that a failed write keeps its content. Windows has no such
// replacement. A new file gets the default permissions, for committing or sharing.
func writeFile(name string, data []byte) error {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		// A rename would replace a device or a pipe, such as /dev/stdout.
		return os.WriteFile(name, data, 0o666)
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	if err := maybe.WriteFile(name, data, 0o666); err != nil {
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	return nil
}

// renderFile writes the output of render to the file name, which stays unchanged if render fails.
func renderFile(name string, render func(io.Writer) error) error {
	var content bytes.Buffer
	if err := render(&content); err != nil {
		return err
	}
	return writeFile(name, content.Bytes())
}
