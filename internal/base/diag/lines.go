package diag

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// logCommands are the texts that, after `##`, start a command of GitHub Actions, Azure Pipelines or TeamCity within a log line.
var logCommands = []string{"[", "vso[", "teamcity["}

// SanitizeLine returns text as one inert line of a terminal or a CI log. It replaces each control character
// with a space, and inserts a space into a log command: `##[` anywhere, or `::` after leading white space.
func SanitizeLine(text string) string {
	if isPlainASCII(text) {
		return text
	}
	text = strings.Map(func(c rune) rune {
		if unicode.IsControl(c) || c == '\u2028' || c == '\u2029' {
			return ' '
		}
		return c
	}, text)
	for _, command := range logCommands {
		text = strings.ReplaceAll(text, "##"+command, "## "+command)
	}
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, "::", ": :", 1)
	}
	return text
}

// isPlainASCII reports whether text has only printable ASCII other than '#' and ':'. It is the fast path
// for names, of which an impact report can have millions.
func isPlainASCII(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '#' || c == ':' {
			return false
		}
	}
	return true
}

// MultilineError is an error whose message has several lines, which may contain unsanitized text.
type MultilineError interface {
	error
	ListLines() []string
}

// ListErrorLines returns the message of err as sanitized lines. It keeps only the line breaks of
// errors.Join and of a MultilineError, since any other may come from a user's text.
func ListErrorLines(err error) []string {
	lines := splitError(err)
	for i, line := range lines {
		lines[i] = SanitizeLine(line)
	}
	return lines
}

func splitError(err error) []string {
	var causes []error
	switch e := err.(type) { //nolint:errorlint // each level of the chain is inspected separately
	case MultilineError:
		return slices.Clone(e.ListLines())
	case interface{ Unwrap() []error }:
		causes = e.Unwrap()
	case interface{ Unwrap() error }:
		causes = []error{e.Unwrap()}
	}
	var inner []string
	for _, cause := range causes {
		if cause != nil {
			inner = append(inner, splitError(cause)...)
		}
	}
	prefix, suffix, found := strings.Cut(err.Error(), strings.Join(inner, "\n"))
	if !found || len(inner) == 0 {
		return []string{err.Error()}
	}
	inner[len(inner)-1] += suffix
	if heading, ok := strings.CutSuffix(prefix, "\n"); ok {
		return append([]string{heading}, inner...)
	}
	inner[0] = prefix + inner[0]
	return inner
}

// jsonEscapes are JSON's equivalents of the log commands and of the control characters that JSON allows unescaped.
var jsonEscapes = sync.OnceValue(func() *strings.Replacer {
	var pairs []string
	for _, command := range logCommands {
		pairs = append(pairs, "##"+command, `#\u0023`+command)
	}
	for c := rune(0x7f); unicode.IsControl(c); c++ {
		pairs = append(pairs, string(c), fmt.Sprintf(`\u%04x`, c))
	}
	return strings.NewReplacer(pairs...)
})

// JSONWriter makes JSON inert in a terminal or a CI log without changing its value.
// A write must not end within a string.
type JSONWriter struct{ Output io.Writer }

func (w JSONWriter) Write(data []byte) (int, error) {
	if bytes.Contains(data, []byte("##")) || bytes.IndexByte(data, 0x7f) >= 0 || bytes.IndexByte(data, 0xc2) >= 0 { // U+0080 to U+00BF begin with 0xC2
		_, err := io.WriteString(w.Output, jsonEscapes().Replace(string(data)))
		return len(data), err
	}
	return w.Output.Write(data)
}
