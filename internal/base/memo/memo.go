// Package memo reuses a result while its input and every fact that it looked up are unchanged.
//
// Work proceeds in rounds. First one goroutine updates the [Facts]. Then any number of goroutines
// call [Table.Get]. Last, [Table.Sweep] drops the results that the round did not use.
package memo

import "sync"

// cell is shared by all results that read one fact, so checking a result needs no map lookup.
type cell[H comparable] struct {
	value     H
	changedAt uint64
}

// Facts stores a fingerprint H (a hash, a pointer, a small value) of each key D that results may
// depend on. The zero H means absent, so a lookup that missed is a dependency like any other.
// The zero Facts is ready for use.
type Facts[D, H comparable] struct {
	cells map[D]*cell[H]
	clock uint64

	// Misses are kept apart so that reads of cells need no lock.
	mu     sync.Mutex
	missed map[D]*cell[H]
}

// Set records the current fingerprint of fact; the zero H removes the fact.
func (f *Facts[D, H]) Set(fact D, value H) {
	c := f.cells[fact]
	if c == nil {
		if f.cells == nil {
			f.cells = map[D]*cell[H]{}
		}
		if c = f.missed[fact]; c == nil {
			c = &cell[H]{}
		}
		delete(f.missed, fact)
		f.cells[fact] = c
	}
	f.clock++
	if c.value != value {
		c.value, c.changedAt = value, f.clock
	}
}

// Get returns the current fingerprint of fact. Only the goroutine that calls Set may call it.
func (f *Facts[D, H]) Get(fact D) (value H) {
	if c := f.cells[fact]; c != nil {
		value = c.value
	}
	return value
}

func (f *Facts[D, H]) findCell(fact D) *cell[H] {
	if c := f.cells[fact]; c != nil {
		return c
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.missed[fact] == nil {
		if f.missed == nil {
			f.missed = map[D]*cell[H]{}
		}
		f.missed[fact] = &cell[H]{}
	}
	return f.missed[fact]
}

// Trace records the lookups of one computation.
type Trace[D, H comparable] struct {
	facts *Facts[D, H]
	read  []*cell[H]
}

// Read makes the result depend on a fact and returns its fingerprint, zero if it is absent.
func (t *Trace[D, H]) Read(fact D) H {
	c := t.facts.findCell(fact)
	if n := len(t.read); n == 0 || t.read[n-1] != c {
		t.read = append(t.read, c)
	}
	return c.value
}

type entry[I, H comparable, V any] struct {
	input      I
	value      V
	read       []*cell[H]
	computedAt uint64
	round      uint64
}

// isValid reports whether input and every fact that the entry read are unchanged.
func (e *entry[I, H, V]) isValid(input I) bool {
	for _, c := range e.read {
		if c.changedAt > e.computedAt {
			return false
		}
	}
	return e.input == input
}

// Table keeps one result V for each key K, computed from an input with fingerprint I.
// The zero Table is ready for use.
type Table[K, I, D, H comparable, V any] struct {
	Facts Facts[D, H]

	mu        sync.Mutex
	entries   map[K]*entry[I, H, V]
	round     uint64
	usedCount int
}

// Get returns the result for key, calling compute unless the cached result is valid.
func (t *Table[K, I, D, H, V]) Get(key K, input I, compute func(*Trace[D, H]) V) V {
	t.mu.Lock()
	if e := t.entries[key]; e != nil && e.isValid(input) {
		t.markUsed(key, e, e)
		t.mu.Unlock()
		return e.value
	}
	t.mu.Unlock()

	trace := Trace[D, H]{facts: &t.Facts}
	value := compute(&trace)

	t.mu.Lock()
	defer t.mu.Unlock()
	t.markUsed(key, t.entries[key], &entry[I, H, V]{input: input, value: value, read: trace.read, computedAt: t.Facts.clock})
	return value
}

// markUsed counts key as used in this round, and replaces the entry previous with current.
func (t *Table[K, I, D, H, V]) markUsed(key K, previous, current *entry[I, H, V]) {
	if previous == nil || previous.round != t.round {
		t.usedCount++
	}
	current.round = t.round
	if previous != current {
		if t.entries == nil {
			t.entries = map[K]*entry[I, H, V]{}
		}
		t.entries[key] = current
	}
}

// Sweep ends a round, and drops the results that it did not use.
func (t *Table[K, I, D, H, V]) Sweep() {
	if t.usedCount < len(t.entries) {
		for key, e := range t.entries {
			if e.round != t.round {
				delete(t.entries, key)
			}
		}
	}
	t.round++
	t.usedCount = 0
}
