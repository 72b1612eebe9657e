package compile

import (
	"cmp"
	"slices"
	"strings"

	"ripple/internal/base/parallel"
	"ripple/internal/ess/model"
	"ripple/internal/ess/syntax"
	"ripple/internal/source"
)

// file is a parsed file, or a chunk of one. It belongs to the current revision if its generation equals the compiler's.
type file struct {
	*syntax.File
	path string
	contentKey
	units      []*unit // in model order, without those of chunks
	chunks     []*file
	generation uint64
}

// contentKey identifies the text of a file or a chunk.
type contentKey struct {
	hash    model.Hash
	listKey string // the top-level list that a chunk is part of
}

// unit is a declaration in its file. A file's `domain:` and an entity's state enum are units too.
type unit struct {
	*syntax.Decl
	file *file
	// stateOf is the entity whose state enum this unit is, or nil.
	stateOf *unit
}

// hasParseErrors reports whether the declaration did not parse completely. Its name still counts as declared.
func (u *unit) hasParseErrors() bool {
	return u.Diagnostics != nil || u.stateOf != nil && u.stateOf.hasParseErrors()
}

func (u *unit) getRef() model.Ref { return model.Ref{Kind: u.Kind, Name: u.Name.Text} }

// compareUnits compares in model order, and units of the same kind and name by source location.
func compareUnits(a, b *unit) int {
	if order := a.getRef().Compare(b.getRef()); order != 0 {
		return order
	}
	return compareLocations(a, b)
}

func compareLocations(a, b *unit) int {
	return cmp.Or(strings.Compare(a.file.path, b.file.path),
		cmp.Compare(a.Name.Pos.Line, b.Name.Pos.Line), cmp.Compare(a.Name.Pos.Column, b.Name.Pos.Column))
}

// newFile returns the file at path, with a unit for each declaration of parsed and for its `domain:`.
func newFile(path string, parsed *syntax.File) *file {
	f := &file{File: parsed, path: path}
	units := make([]unit, 0, len(f.Decls)+1)
	if f.Domain.Text != "" {
		units = append(units, unit{Decl: &syntax.Decl{Kind: model.KindDomain, Name: f.Domain}, file: f})
	}
	for _, decl := range f.Decls {
		units = append(units, unit{Decl: decl, file: f})
	}
	for i := range units {
		u := &units[i]
		f.units = append(f.units, u)
		if entity, ok := u.Body.(*syntax.Entity); ok {
			f.units = append(f.units, &unit{Decl: buildStateEnum(entity), file: f, stateOf: u})
		}
	}
	slices.SortFunc(f.units, compareUnits)
	return f
}

// parseFile parses input. Of a large file it parses only the chunks that previous, its last version or nil, lacks.
func (c *Compiler) parseFile(input source.File, previous *file) *file {
	if !c.parsesWholeFiles && len(input.Data) >= minSplitBytes {
		if f := parseInChunks(input, previous); f != nil {
			return f
		}
	}
	return newFile(input.Path, syntax.Parse(input.Data))
}

// loadFiles makes sources the current revision and returns its files, sorted by path. It parses only uncached files.
func (c *Compiler) loadFiles(sources []source.File) []*file {
	c.generation++
	files, previous := make([]*file, len(sources)), make([]*file, len(sources))
	var uncached []int
	for i, input := range sources {
		f := c.filesByPath[input.Path]
		delete(c.filesByPath, input.Path) // so that a path that is passed twice gets two files
		if f != nil && f.hash == input.Hash {
			files[i] = f
		} else {
			previous[i], uncached = f, append(uncached, i)
		}
	}
	parallel.For(len(uncached), 1, func(n int) {
		i := uncached[n]
		files[i] = c.parseFile(sources[i], previous[i])
		files[i].hash = sources[i].Hash
	})
	c.filesByPath = make(map[string]*file, len(files))
	fragments := make([]*file, 0, len(c.fragments))
	for _, f := range files {
		c.filesByPath[f.path], fragments = f, append(append(fragments, f), f.chunks...)
	}
	c.replaceFragments(fragments)
	slices.SortFunc(files, func(a, b *file) int { return strings.Compare(a.path, b.path) })
	return files
}

// replaceFragments makes the units of fragments, which are files and chunks, the current ones.
func (c *Compiler) replaceFragments(fragments []*file) {
	var added, removed []*unit
	for _, f := range fragments {
		if f.generation == 0 {
			added = append(added, f.units...)
		}
		f.generation = c.generation
	}
	for _, f := range c.fragments {
		if f.generation != c.generation {
			removed = append(removed, f.units...)
		}
	}
	sortUnits(added)
	c.fragments, c.units = fragments, mergeUnits(slices.DeleteFunc(c.units, c.isRemoved), added)
	c.updateIndex(removed, added)
}

func (c *Compiler) isRemoved(u *unit) bool { return u.file.generation != c.generation }

// sortUnits sorts units in model order. It groups them by kind first, because the groups are already
// sorted if the files are named after their domains.
func sortUnits(units []*unit) {
	var byKind [model.KindComponent + 1][]*unit
	for _, u := range units {
		byKind[u.Kind] = append(byKind[u.Kind], u)
	}
	units = units[:0]
	for _, group := range byKind {
		slices.SortFunc(group, compareUnits)
		units = append(units, group...)
	}
}

// mergeUnits merges two lists that are in model order. It needs few comparisons if added is short.
func mergeUnits(kept, added []*unit) []*unit {
	if len(added) == 0 {
		return kept
	}
	all := make([]*unit, 0, len(kept)+len(added))
	for _, u := range added {
		index := 0
		if len(kept) > 0 && compareUnits(kept[0], u) < 0 {
			index, _ = slices.BinarySearchFunc(kept, u, compareUnits)
		}
		all, kept = append(append(all, kept[:index]...), u), kept[index:]
	}
	return append(all, kept...)
}
