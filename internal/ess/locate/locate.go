// Package locate finds the source location of a declaration, a member or a name.
// The compiler keeps no positions, so files are parsed here on demand, and only the parts that may contain the target.
package locate

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"ripple/internal/ess/compile"
	"ripple/internal/ess/model"
	"ripple/internal/source"
)

// Span is a range of lines in one file. All numbers are 1-based. The zero Span is no location.
type Span struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	EndLine int    `json:"end_line"`
}

// String returns "file:line".
func (s Span) String() string { return fmt.Sprintf("%s:%d", s.File, s.Line) }

// cachedSourceBytes limits the total source size in a Locator's cache. A parsed file takes about ten times its size.
const cachedSourceBytes = 8 << 20

// Locator caches parsed files by content hash, across revisions. It is safe for concurrent use.
type Locator struct {
	mu          sync.Mutex
	cache       *simplelru.LRU[[sha256.Size]byte, *document]
	cachedBytes int
}

// New returns a Locator with an empty cache.
func New() *Locator {
	l := &Locator{}
	// The size is positive, which is all that NewLRU checks. Bytes bound the cache, not entries.
	l.cache, _ = simplelru.NewLRU(math.MaxInt, func(_ [sha256.Size]byte, evicted *document) { l.cachedBytes -= evicted.size })
	return l
}

func (l *Locator) loadDocument(file source.File) *document {
	l.mu.Lock()
	doc, ok := l.cache.Get(file.Hash)
	l.mu.Unlock()
	if ok {
		return doc
	}
	doc = newDocument(file.Data)
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.cache.Contains(file.Hash) {
		l.cache.Add(file.Hash, doc)
		l.cachedBytes += doc.size
	}
	for l.cachedBytes > cachedSourceBytes {
		l.cache.RemoveOldest()
	}
	return doc
}

// Revision finds locations in the files of one revision. It is safe for concurrent use.
// Compiled JSON has no source, and so no locations.
type Revision struct {
	locator *Locator
	files   []source.File

	mu       sync.Mutex
	opened   map[string]*openedFile
	declared map[declarationKey]cursor
}

// openedFile is a file in which a Revision has searched.
type openedFile struct {
	*document
	// isIndexed is set once all of its declarations are recorded.
	isIndexed   bool
	searchCount int
}

// ForFiles returns the Revision for files, which it parses on demand.
func (l *Locator) ForFiles(files []source.File) *Revision {
	if compile.IsCompiled(files) {
		files = nil
	}
	return &Revision{locator: l, files: files, opened: map[string]*openedFile{}, declared: map[declarationKey]cursor{}}
}

// FindDeclaration finds a construct. A state enum is found at its lifecycle's states, and an outcome
// that a group adds is found in the group.
func (r *Revision) FindDeclaration(ref model.Ref) (Span, bool) {
	return r.locateConstruct(ref).computeSpan()
}

// Excerpt returns the source text of a span that this Revision returned, or "" for another span.
func (r *Revision) Excerpt(span Span) string {
	r.mu.Lock()
	doc := r.opened[span.File]
	r.mu.Unlock()
	if doc == nil || span.Line < 1 || span.EndLine < span.Line || span.EndLine > len(doc.lines) {
		return ""
	}
	return strings.Join(doc.lines[span.Line-1:span.EndLine], "\n") + "\n"
}

func (r *Revision) locateConstruct(ref model.Ref) cursor {
	switch ref.Kind {
	case model.KindOutcome:
		return r.locateOutcome(ref.Name, ref.Member)
	case model.KindTransition:
		return r.locateDeclaration("entity", ref.Name).findDeepest("lifecycle", "transitions", ref.Member)
	case model.KindSystem:
		return r.locateKey(declarationKey{category: "system"})
	default:
		return r.locateDeclaration(ref.Kind.String(), ref.Name)
	}
}

func (r *Revision) locateDeclaration(category, name string) cursor {
	if entity, isState := strings.CutSuffix(name, model.StateSuffix); isState && category == "type" {
		if owner := r.locateKey(declarationKey{"entity", entity}); owner.exists() {
			return owner.findDeepest("lifecycle", "states")
		}
	}
	return r.locateKey(declarationKey{category, name})
}

// locateOutcome finds an outcome in its command, else in an outcome group, and else returns the command.
func (r *Revision) locateOutcome(command, name string) cursor {
	owner := r.locateDeclaration("command", command)
	if own := owner.findChild("outcomes").findChild(name); own.exists() || !owner.exists() {
		return own
	}
	// A group may select its commands by actor or domain, so only one that lists other commands or excepts this one is skipped.
	for _, group := range r.listOutcomeGroups() {
		listed := group.findChild("commands")
		outcome := group.findChild("outcomes").findChild(name)
		if outcome.exists() && (!listed.exists() || listed.findChild(command).exists()) && !group.findChild("except").findChild(command).exists() {
			return outcome
		}
	}
	return owner
}

func (r *Revision) listOutcomeGroups() []cursor {
	r.mu.Lock()
	defer r.mu.Unlock()
	var groups []cursor
	for _, file := range r.files {
		if mayContain(file, "outcome_groups") {
			groups = append(groups, r.indexFile(file).findChild("outcome_groups").listItems()...)
		}
	}
	return groups
}

// locateKey parses the chunks or files that contain a search text of k, until one declares k.
func (r *Revision) locateKey(k declarationKey) cursor {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, searchText := range k.listSearchTexts() {
		for _, file := range r.files {
			if found := r.declared[k]; found.exists() && !found.isBareDomain(k) {
				return found
			}
			if opened := r.opened[file.Path]; (opened == nil || !opened.isIndexed) && mayContain(file, searchText) && !r.indexChunks(file, k, searchText) {
				r.indexFile(file)
			}
		}
	}
	return r.declared[k]
}

// mayContain reports whether file may contain text. It is always true for UTF-16, which begins with 0xFE or 0xFF.
func mayContain(file source.File, text string) bool {
	return bytes.Contains(file.Data, []byte(text)) || len(file.Data) > 0 && file.Data[0] >= 0xFE
}

func (r *Revision) openFile(file source.File) *openedFile {
	if r.opened[file.Path] == nil {
		r.opened[file.Path] = &openedFile{document: r.locator.loadDocument(file)}
	}
	return r.opened[file.Path]
}

// indexFile records the declarations of file, once, and returns its root.
func (r *Revision) indexFile(file source.File) cursor {
	opened := r.openFile(file)
	if !opened.isIndexed {
		opened.isIndexed = true
		opened.visitDeclarations(file.Path, r.recordDeclaration)
	}
	return opened.getRoot(file.Path)
}

func (r *Revision) recordDeclaration(k declarationKey, match cursor) {
	if earlier, exists := r.declared[k]; !exists || match.takesPrecedence(earlier, k) {
		r.declared[k] = match
	}
}
