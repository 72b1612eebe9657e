package locate

import (
	"cmp"
	"strings"

	"ripple/internal/ess/model"
)

// FindEnclosing returns one line that stands for ref, a declaration that this revision lacks: the key of
// its kind's list in formerFile, else the header of its domain, else that of the system.
func (r *Revision) FindEnclosing(ref model.Ref, formerFile string) (Span, bool) {
	match := r.locateSection(formerFile, ref.Kind)
	for name := ref.Name; !match.exists() && strings.Contains(name, "."); {
		name = name[:strings.LastIndexByte(name, '.')]
		match = r.locateKey(declarationKey{"domain", name})
	}
	if !match.exists() {
		match = r.locateKey(declarationKey{category: "system"})
	}
	span, found := match.computeSpan()
	span.EndLine = span.Line
	return span, found
}

// locateSection finds the list of the declarations of kind in the file at path.
func (r *Revision) locateSection(path string, kind model.Kind) cursor {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, file := range r.files {
		if file.Path != path {
			continue
		}
		for _, section := range r.indexFile(file).listItems() {
			if listed, isSection := model.ParseSection(getItemName(cmp.Or(section.key, section.value))); isSection && listed == kind {
				return section
			}
		}
	}
	return cursor{}
}
