// Package diag defines the diagnostics of a specification and their positions.
package diag

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Pos is a position in a file. Both parts count from 1, and a column counts characters.
type Pos struct{ Line, Column int32 }

// FindPosition returns the position of a byte offset in text.
func FindPosition(text []byte, offset int64) Pos {
	before := text[:min(offset, int64(len(text)))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return Pos{int32(bytes.Count(before, []byte("\n")) + 1), int32(utf8.RuneCount(line) + 1)} // files are smaller than 2 GiB
}

// Diagnostic is one error in a specification. File is empty if the error has no single location.
type Diagnostic struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitzero"`
	Column  int    `json:"column,omitzero"`
	Source  string `json:"source,omitempty"` // the text of that line
	Name    Name   `json:"name"`
	Code    string `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

// New returns a diagnostic at pos, without a file. List.WithFile adds the file.
func New(pos Pos, family Family, name Name, message, hint string) Diagnostic {
	return Diagnostic{
		Line: int(pos.Line), Column: int(pos.Column),
		Name: name, Code: fmt.Sprintf("ESS-%s-%03d", family, name.getCodeNumber()),
		Message: message, Hint: hint,
	}
}

// String formats the diagnostic as compilers do: location and message, source line, hint.
func (d Diagnostic) String() string {
	var out strings.Builder
	switch {
	case d.Line > 0:
		fmt.Fprintf(&out, "%s:%d:%d: ", d.File, d.Line, d.Column)
	case d.File != "":
		out.WriteString(d.File + ": ")
	}
	fmt.Fprintf(&out, "%s [%s]: %s", d.Name, d.Code, d.Message)
	lines := []string{out.String()}
	if d.Source != "" {
		number := strconv.Itoa(d.Line)
		excerpt, caret := truncateLine(d.Source, d.Column)
		lines = append(lines, "  "+number+" | "+excerpt, "  "+strings.Repeat(" ", len(number))+" | "+strings.Repeat(" ", caret)+"^")
	}
	if d.Hint != "" {
		lines = append(lines, "  hint: "+d.Hint)
	}
	for i, line := range lines {
		lines[i] = SanitizeLine(line)
	}
	return strings.Join(lines, "\n")
}

// truncateLine returns the part of line around column, and the column's offset in that part.
func truncateLine(line string, column int) (excerpt string, caret int) {
	const contextLength = 80
	runes := []rune(line)
	index := max(0, min(column-1, len(runes)))
	from, to := max(0, index-contextLength), min(len(runes), index+contextLength)
	excerpt, caret = string(runes[from:to]), index-from
	if from > 0 {
		excerpt, caret = "…"+excerpt, caret+1
	}
	if to < len(runes) {
		excerpt += "…"
	}
	return excerpt, caret
}

// List is the diagnostics of one run. It is the error that reading and compiling return.
type List []Diagnostic

func (l List) Error() string {
	parts := make([]string, len(l))
	for i, d := range l {
		parts[i] = d.String()
	}
	return strings.Join(parts, "\n")
}

// ListLines implements MultilineError.
func (l List) ListLines() []string { return strings.Split(l.Error(), "\n") }

// WithFile returns a copy of the diagnostics with file and their source lines from data.
func (l List) WithFile(file string, data []byte) List {
	const maxQuotedLineLength = 4096
	if len(l) == 0 {
		return nil
	}
	lines := DecodeLines(data)
	located := slices.Clone(l)
	for i := range located {
		d := &located[i]
		d.File = file
		if d.Line > 0 && d.Line <= len(lines) && len(lines[d.Line-1]) <= maxQuotedLineLength {
			d.Source = strings.Clone(strings.ToValidUTF8(lines[d.Line-1], "\ufffd"))
		}
	}
	return located
}

// DecodeText converts data to UTF-8 according to its byte order mark, if it has one.
func DecodeText(data []byte) []byte {
	text, _, _ := transform.Bytes(encodings.BOMOverride(transform.Nop), data) // invalid input is replaced, so there is no error
	return text
}

// DecodeLines decodes data with [DecodeText] and splits it at LF, CRLF and CR.
func DecodeLines(data []byte) []string {
	text := strings.ReplaceAll(string(DecodeText(data)), "\r\n", "\n")
	return strings.Split(strings.ReplaceAll(text, "\r", "\n"), "\n")
}

// WithDirectory returns a copy of the diagnostics with dir prepended to each file path.
func (l List) WithDirectory(dir string) List {
	prefixed := slices.Clone(l)
	for i := range prefixed {
		if prefixed[i].File != "" {
			prefixed[i].File = path.Join(dir, prefixed[i].File)
		}
	}
	return prefixed
}

// Sorted sorts the diagnostics by location and removes duplicates, which a repeated YAML alias causes.
func (l List) Sorted() List {
	slices.SortFunc(l, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Message, b.Message), cmp.Compare(a.Code, b.Code))
	})
	return slices.Compact(l)
}
