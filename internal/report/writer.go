package report

import (
	"bufio"
	"fmt"
	"io"

	"ripple/internal/base/diag"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// newBufferedWriter buffers a report, which can reach gigabytes. Flush returns any write error.
func newBufferedWriter(w io.Writer) *bufio.Writer { return bufio.NewWriterSize(w, 64<<10) }

func writeStrings(out *bufio.Writer, parts ...string) {
	for _, part := range parts {
		_, _ = out.WriteString(part) // the writer keeps its first error for Flush
	}
}

// writeLine writes one formatted line, sanitized.
func writeLine(out *bufio.Writer, format string, args ...any) {
	writeStrings(out, diag.SanitizeLine(fmt.Sprintf(format, args...)), "\n")
}

// hasWriteFailed reports whether a write to out has failed, so that a long report can stop early.
func hasWriteFailed(out *bufio.Writer) bool {
	_, err := out.Write(nil)
	return err != nil
}

func writeIndentedJSON[T any](w io.Writer, document T) error {
	return json.MarshalEncode(jsontext.NewEncoder(diag.JSONWriter{Output: w}, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)), document, json.Deterministic(true))
}
