package report

import (
	"io"
	"strings"

	"ripple/internal/base/diag"
)

// CompileError is the report of a specification that does not compile.
type CompileError struct {
	Name      string
	FilesRead int
	// Diagnostics have the paths that ESS's formats print.
	Diagnostics diag.List
	// RepositoryDiagnostics are the same, with paths relative to the repository root, for the CI formats.
	RepositoryDiagnostics diag.List
	// FallbackFile is the file reported for a diagnostic without a location.
	FallbackFile string
}

// writeText writes the diagnostics in ESS's text format.
func (e *CompileError) writeText(w io.Writer) error {
	out := newBufferedWriter(w)
	writeStrings(out, diag.SanitizeLine(e.Name), " was refused:\n")
	for _, diagnostic := range e.Diagnostics {
		writeStrings(out, "  - ", strings.ReplaceAll(diagnostic.String(), "\n", "\n  "), "\n")
	}
	return out.Flush()
}

// writeJSON writes the diagnostics under ESS's keys. A problem is the first line of a diagnostic.
func (e *CompileError) writeJSON(w io.Writer) error {
	problems := make([]string, len(e.Diagnostics))
	for i, diagnostic := range e.Diagnostics {
		problems[i], _, _ = strings.Cut(diagnostic.String(), "\n")
	}
	return writeIndentedJSON(w, struct {
		Compiled    bool      `json:"compiled"`
		FilesRead   int       `json:"files_read"`
		Problems    []string  `json:"problems"`
		Diagnostics diag.List `json:"diagnostics"`
	}{false, e.FilesRead, problems, e.Diagnostics})
}
