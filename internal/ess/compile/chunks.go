package compile

import (
	"slices"

	"ripple/internal/base/parallel"
	"ripple/internal/ess/model"
	"ripple/internal/ess/syntax"
	"ripple/internal/source"
)

// minSplitBytes is the size from which a file is parsed in chunks.
const minSplitBytes = 4 << 10

// parseInChunks returns input as a file whose declarations are in chunks, or nil if it must be parsed whole. The
// chunks that previous also has are reused, and so are the compiled results of their units.
func parseInChunks(input source.File, previous *file) *file {
	outline, texts := syntax.Split(input.Data)
	if outline == nil || len(texts) == 0 {
		return nil
	}
	reusable := map[contentKey]*file{}
	if previous != nil && previous.Domain.Text == outline.Domain.Text {
		for _, chunk := range previous.chunks {
			reusable[chunk.contentKey] = chunk
		}
	}
	f := newFile(input.Path, outline)
	f.chunks = make([]*file, len(texts))
	keys := make([]contentKey, len(texts))
	var uncached []int
	for i, text := range texts {
		keys[i] = contentKey{model.Sum(text.Data), text.Key}
		if f.chunks[i] = reusable[keys[i]]; f.chunks[i] == nil {
			uncached = append(uncached, i)
		}
		delete(reusable, keys[i]) // a repeated chunk needs its own units, which are duplicates
	}
	parallel.For(len(uncached), 2, func(n int) {
		i := uncached[n]
		if parsed := syntax.ParseChunk(texts[i]); parsed != nil && !parsed.Partial {
			chunk := newFile(input.Path, parsed)
			chunk.Domain, chunk.contentKey = outline.Domain, keys[i]
			f.chunks[i] = chunk
		}
	})
	if slices.Contains(f.chunks, nil) {
		return nil
	}
	return f
}
