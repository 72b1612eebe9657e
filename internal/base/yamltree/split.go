package yamltree

import (
	"bytes"
	"hash/crc32"
	"math"
	"slices"
)

// After minChunkBytes, one in itemsPerBoundary list items starts a Chunk. That depends on the item's first line and
// not on its index, so an insertion rarely moves a later boundary.
const (
	minChunkBytes    = 1 << 10
	itemsPerBoundary = 4
)

// Chunk is the text of consecutive items of the top-level list Key.
type Chunk struct {
	Key  string
	Data []byte
	// LineOffset is the number of lines that precede the chunk in its document.
	LineOffset int32
}

// Parse returns the list of the chunk's items, or nil if it has an error or an alias.
// Lines count from the start of the chunk.
func (c Chunk) Parse() *Node {
	if root, _ := (parser{rootDepth: 2}).parsePlainText(c.Data); root != nil && root.Kind == List {
		return root
	}
	return nil
}

// Split removes the block lists of the top-level keys from a document, so that they can be parsed in parallel and
// cached in chunks. In root those keys are null, and lines are not those of data.
//
// It cuts by indentation alone. A cut inside a quoted scalar or a flow collection makes root or the Parse of a chunk
// nil, as any error or alias does, and the caller must then use [Parse]. Otherwise the values are those of [Parse].
func Split(data []byte, keys []string) (root *Node, chunks []Chunk) {
	if len(data) > MaxBytes || bytes.Contains(data, []byte(": &")) || !isPlainText(data) { // an anchor's alias would fail later
		return nil, nil
	}
	var outline []byte
	var removedLineCount int32
	keyLines := map[int32]string{}
	for lineNumber := int32(1); len(data) > 0; lineNumber++ {
		line := getFirstLine(data)
		if line[0] == '%' { // a directive would apply to the chunks too
			return nil, nil
		}
		outline, data = append(outline, line...), data[len(line):]
		if key, isKey := bytes.CutSuffix(bytes.TrimRight(line, " \r\n"), []byte(":")); isKey && slices.Contains(keys, string(key)) {
			keyLines[lineNumber] = string(key)
			first := len(chunks)
			chunks, data = appendListChunks(chunks, keyLines[lineNumber], data)
			for i := first; i < len(chunks); i++ {
				chunks[i].LineOffset = lineNumber + removedLineCount
				removedLineCount += int32(bytes.Count(chunks[i].Data, []byte("\n")))
			}
		}
	}
	root, _ = parser{rootDepth: 1}.parsePlainText(outline)
	for key, value := range root.Entries() {
		// A flow mapping starts before its first key.
		if keyLines[key.Pos.Line] == key.Text && value.Kind == Null && value.Pos.Line == key.Pos.Line && root.Pos == root.Items[0].Pos {
			delete(keyLines, key.Pos.Line)
		}
	}
	if len(keyLines) > 0 {
		return nil, nil
	}
	return root, chunks
}

// appendListChunks appends the chunks of the block list at the start of data, and returns the text after that list.
func appendListChunks(chunks []Chunk, key string, data []byte) ([]Chunk, []byte) {
	itemIndent, length := -1, 0
	for length < len(data) {
		line := getFirstLine(data[length:])
		text := bytes.TrimLeft(line, " ")
		indent := len(line) - len(text)
		isItem := len(text) > 1 && text[0] == '-' && bytes.ContainsAny(text[1:2], " \r\n")
		switch {
		case isItem && itemIndent < 0:
			itemIndent = indent
		case isItem && indent == itemIndent:
			if length >= minChunkBytes && crc32.ChecksumIEEE(text)%itemsPerBoundary == 0 {
				chunks, data, length = append(chunks, Chunk{Key: key, Data: data[:length]}), data[length:], 0
			}
		case indent == 0 && text[0] != '\t' && !isBlankOrComment(text):
			return append(chunks, Chunk{Key: key, Data: data[:length]}), data[length:]
		case itemIndent < 0 && !isBlankOrComment(text): // perhaps a flow list, which no item may continue
			itemIndent = math.MaxInt
		}
		length += len(line)
	}
	return append(chunks, Chunk{Key: key, Data: data}), nil
}

// getFirstLine returns the first line of data, with its line break.
func getFirstLine(data []byte) []byte {
	if end := bytes.IndexByte(data, '\n'); end >= 0 {
		return data[:end+1]
	}
	return data
}
