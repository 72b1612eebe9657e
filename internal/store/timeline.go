package store

import (
	"slices"
	"sort"
	"sync"
)

// timeline stores a value for each key at each revision. The zero value of V means absent.
// It is safe for concurrent use.
type timeline[K, V comparable] struct {
	compare func(a, b K) int

	mu     sync.RWMutex
	byKey  map[K]*keyHistory[K, V]
	sorted []*keyHistory[K, V]
}

type keyHistory[K, V comparable] struct {
	key      K
	versions []version[V]
}

type version[V comparable] struct {
	since Seq
	value V
}

func newTimeline[K, V comparable](compare func(a, b K) int) *timeline[K, V] {
	return &timeline[K, V]{compare: compare, byKey: map[K]*keyHistory[K, V]{}}
}

// setValues records item(0) to item(count-1) as the values from seq on. seq must increase between calls.
func (t *timeline[K, V]) setValues(seq Seq, count int, item func(i int) (K, V)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var newKeys []*keyHistory[K, V]
	for i := range count {
		key, value := item(i)
		history := t.byKey[key]
		if history == nil {
			history = &keyHistory[K, V]{key: key}
			t.byKey[key] = history
			newKeys = append(newKeys, history)
		}
		history.versions = append(history.versions, version[V]{seq, value})
	}
	t.insertSorted(newKeys)
}

// insertSorted merges newKeys into t.sorted from the back, with one binary search per key and one move per element.
func (t *timeline[K, V]) insertSorted(newKeys []*keyHistory[K, V]) {
	byKey := func(a, b *keyHistory[K, V]) int { return t.compare(a.key, b.key) }
	slices.SortFunc(newKeys, byKey)
	end := len(t.sorted)
	t.sorted = append(t.sorted, newKeys...)
	for i, added := range slices.Backward(newKeys) {
		index, _ := slices.BinarySearchFunc(t.sorted[:end], added, byKey)
		copy(t.sorted[index+i+1:], t.sorted[index:end])
		t.sorted[index+i], end = added, index
	}
}

func (t *keyHistory[K, V]) getValue(seq Seq) (value V) {
	if later := sort.Search(len(t.versions), func(i int) bool { return t.versions[i].since > seq }); later > 0 {
		value = t.versions[later-1].value
	}
	return value
}

func (t *timeline[K, V]) getValue(seq Seq, key K) (value V) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	if history := t.byKey[key]; history != nil {
		value = history.getValue(seq)
	}
	return value
}

// listValues maps each key and value that is present at seq through item, in key order.
func listValues[K, V comparable, T any](t *timeline[K, V], seq Seq, item func(K, V) T) []T {
	t.mu.RLock()
	defer t.mu.RUnlock()
	var absent V
	items := make([]T, 0, len(t.sorted))
	for _, history := range t.sorted {
		if value := history.getValue(seq); value != absent {
			items = append(items, item(history.key, value))
		}
	}
	return items
}
