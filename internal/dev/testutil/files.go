package testutil

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// ReadText returns the content of the file at path, with CRLF converted to LF.
func ReadText(tb testing.TB, path string) string {
	tb.Helper()
	return strings.ReplaceAll(string(Must(os.ReadFile(path))(tb)), "\r\n", "\n")
}

// WriteFile writes content to path, and creates its parent directories.
func WriteFile[T string | []byte](tb testing.TB, path string, content T) {
	tb.Helper()
	RequireNoError(tb, os.MkdirAll(filepath.Dir(path), 0o750))
	RequireNoError(tb, os.WriteFile(path, []byte(content), 0o600))
}

// WriteFiles writes files, a map from slash-separated path to content, under directory, which it returns.
func WriteFiles(tb testing.TB, directory string, files map[string]string) string {
	tb.Helper()
	for path, content := range files {
		WriteFile(tb, filepath.Join(directory, filepath.FromSlash(path)), content)
	}
	return directory
}
