// Package model is ESS's compiled model, byte for byte.
//
// The structs declare their fields in wire order, and the JSON library writes them. A struct that
// represents one of several variants has the keys of all, and omits those that are zero. A struct
// that has the same form in source files also has the `ess` tags of package syntax.
package model

import (
	"crypto/sha256"
	"iter"
	"slices"
	"sort"
	"strings"
	"sync"
)

// Model is one compiled revision. It is immutable and safe for concurrent use.
type Model struct {
	// Header is everything outside the declarations. Its Ref has KindSystem.
	Header *Decl
	// Decls are in node order.
	Decls []*Decl
	// Unestablished lists the reasons why the compiled bytes may differ from ESS's, such as a format newer than the compiler.
	Unestablished []string
	// Notes are warnings about source content that was kept but not interpreted.
	Notes []string

	digestOnce sync.Once
	digest     Hash
}

// New returns a model that takes ownership of decls and sorts them into node order.
func New(header *Decl, decls []*Decl) *Model {
	slices.SortFunc(decls, func(a, b *Decl) int { return a.Ref.Compare(b.Ref) })
	return &Model{Header: header, Decls: decls}
}

// Restore returns a model with a known digest. decls must be in node order.
func Restore(header *Decl, decls []*Decl, digest Hash) *Model {
	m := &Model{Header: header, Decls: decls}
	m.digestOnce.Do(func() { m.digest = digest })
	return m
}

// Digest is ESS's spec_digest: the hash of the compact JSON.
func (m *Model) Digest() Hash {
	m.digestOnce.Do(func() {
		hash := sha256.New()
		_ = m.WriteCompact(hash) // a hash accepts every write
		hash.Sum(m.digest[:0])
	})
	return m.digest
}

// DigestMismatchHint returns a suffix for a digest mismatch error that lists m.Unestablished, or "" if that is empty.
func (m *Model) DigestMismatchHint() string {
	if len(m.Unestablished) == 0 {
		return ""
	}
	return "; Ripple's digest may differ from ESS's because of " + strings.Join(m.Unestablished, ", ") +
		": pass the output of `ess specify compile --format json` instead of the source files"
}

// System returns the typed header.
func (m *Model) System() *Header { return As[*Header](m.Header) }

// Find returns the declaration of that kind and name, or nil.
func (m *Model) Find(kind Kind, name string) *Decl {
	i, found := slices.BinarySearchFunc(m.Decls, Ref{Kind: kind, Name: name}, func(d *Decl, r Ref) int { return d.Ref.Compare(r) })
	if !found {
		return nil
	}
	return m.Decls[i]
}

// DeclsOfKind returns the declarations of one kind, in name order.
func (m *Model) DeclsOfKind(kind Kind) []*Decl {
	from := sort.Search(len(m.Decls), func(i int) bool { return m.Decls[i].Ref.Kind >= kind })
	to := sort.Search(len(m.Decls), func(i int) bool { return m.Decls[i].Ref.Kind > kind })
	return m.Decls[from:to:to]
}

// Differences yields, in node order, each declaration that is not the same in both models, with nil
// for a model that lacks it. A nil model has no declarations. The headers are not compared.
func Differences(before, after *Model) iter.Seq2[*Decl, *Decl] {
	return func(yield func(before, after *Decl) bool) {
		var beforeDecls, afterDecls []*Decl
		if before != nil {
			beforeDecls = before.Decls
		}
		if after != nil {
			afterDecls = after.Decls
		}
		for len(beforeDecls) > 0 || len(afterDecls) > 0 {
			var b, a *Decl
			switch {
			case len(beforeDecls) > 0 && len(afterDecls) > 0 && (beforeDecls[0] == afterDecls[0] || beforeDecls[0].Ref == afterDecls[0].Ref):
				b, a, beforeDecls, afterDecls = beforeDecls[0], afterDecls[0], beforeDecls[1:], afterDecls[1:]
				if b == a || b.Hash == a.Hash {
					continue
				}
			case len(afterDecls) == 0 || len(beforeDecls) > 0 && beforeDecls[0].Ref.Compare(afterDecls[0].Ref) < 0:
				b, beforeDecls = beforeDecls[0], beforeDecls[1:]
			default:
				a, afterDecls = afterDecls[0], afterDecls[1:]
			}
			if !yield(b, a) {
				return
			}
		}
	}
}
