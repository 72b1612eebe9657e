package locate

import (
	"bytes"
	"slices"
	"sync"

	"ripple/internal/base/sliceutil"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
	"ripple/internal/ess/syntax"
	"ripple/internal/source"
)

// maxChunkSearches is the number of searches in one file after which it is parsed whole, since each scans its text.
const maxChunkSearches = 64

// chunk is a few consecutive declarations of one kind.
type chunk struct {
	kind model.Kind
	data []byte
	// parseList returns the declarations with their positions in the file, or nil if the file must be parsed whole.
	parseList func() *yamltree.Node
}

// splitChunks returns the chunks of a file, or nil unless they contain all of its listed declarations.
func splitChunks(data []byte) []chunk {
	outline, texts := yamltree.Split(data, syntax.DeclarationKeys)
	if outline == nil || slices.ContainsFunc(syntax.DeclarationKeys, func(key string) bool { return outline.Get(key) != nil && len(outline.Get(key).Items) > 0 }) {
		return nil
	}
	return sliceutil.Map(texts, func(text yamltree.Chunk) chunk {
		kind, _ := model.ParseSection(text.Key)
		return chunk{kind, text.Data, sync.OnceValue(func() *yamltree.Node {
			list := text.Parse()
			if list != nil {
				shiftLines(list, text.LineOffset)
			}
			return list
		})}
	})
}

func shiftLines(node *yamltree.Node, offset int32) {
	node.Pos.Line += offset
	for i := range node.Items {
		shiftLines(&node.Items[i], offset)
	}
}

// indexChunks records the declarations in the chunks of file that can declare k and contain searchText. It reports
// false if the file must be parsed whole.
func (r *Revision) indexChunks(file source.File, k declarationKey, searchText string) bool {
	if k.name == "" || k.category == "domain" {
		return false
	}
	opened := r.openFile(file)
	chunks := opened.splitChunks()
	if opened.searchCount++; chunks == nil || opened.searchCount > maxChunkSearches {
		return false
	}
	for _, c := range chunks {
		if c.kind.String() != k.category || !bytes.Contains(c.data, []byte(searchText)) {
			continue
		}
		list := cursor{path: file.Path, doc: opened.document, value: c.parseList()}
		if !list.exists() {
			return false
		}
		for _, item := range list.listItems() {
			r.recordDeclaration(declarationKey{k.category, getItemName(item.value)}, item)
		}
		if r.declared[k].exists() {
			break
		}
	}
	return true
}
