package yamltree

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

// commentMarker replaces a run of comment lines. It ends in a private-use character.
const commentMarker = "#\uf8ff"

// shortenComments replaces each run of lines that start with `#` by commentMarker and empty lines, which keeps every
// position. Comments are up to four fifths of a real file, and the library cannot be told to skip them. If such a
// line is part of a multi-line scalar, the marker appears in that scalar: see [containsCommentMarker].
func shortenComments(data []byte) []byte {
	shortened, isInRun := make([]byte, 0, len(data)), false
	for line := range bytes.Lines(data) {
		text := bytes.TrimLeft(line, " ")
		if !bytes.HasPrefix(text, []byte("#")) {
			isInRun = isInRun && isBlankOrComment(text)
			shortened = append(shortened, line...)
			continue
		}
		if !isInRun {
			shortened = append(append(shortened, line[:len(line)-len(text)]...), commentMarker...)
		}
		shortened, isInRun = append(shortened, '\n'), true
	}
	return shortened
}

func containsCommentMarker(n Node) bool {
	return strings.Contains(n.Text, commentMarker) || slices.ContainsFunc(n.Items, containsCommentMarker)
}

// isBlankOrComment reports whether text, a line without its indentation, has no content.
func isBlankOrComment(text []byte) bool {
	return len(text) == 0 || text[0] == '\n' || text[0] == '\r' || text[0] == '#'
}

// isPlainText reports whether data is UTF-8 that YAML allows and whose only line breaks are LF and CRLF. Only then
// are its lines the same for this package and for the library.
func isPlainText(data []byte) bool {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	for i := 0; i < len(data); i++ {
		if c := data[i]; c >= ' ' && c <= '~' || c == '\n' || c == '\t' || bytes.HasPrefix(data[i:], []byte("\r\n")) {
			continue
		}
		r, size := utf8.DecodeRune(data[i:])
		if r < '\u00a0' || r == '\u2028' || r == '\u2029' || r == '\ufeff' || r >= utf8.RuneError && r <= '\uffff' {
			return false
		}
		i += size - 1
	}
	return true
}
