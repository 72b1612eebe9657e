// Package sliceutil has the slice functions that the standard library lacks.
package sliceutil

import (
	"cmp"
	"slices"
)

// Map returns the result of convert for each element of items. The result is never nil.
func Map[T, R any](items []T, convert func(T) R) []R {
	return MapPointers(items, func(item *T) R { return convert(*item) })
}

// MapPointers is like Map, but passes a pointer to each element.
func MapPointers[T, R any](items []T, convert func(*T) R) []R {
	results := make([]R, len(items))
	for i := range items {
		results[i] = convert(&items[i])
	}
	return results
}

// SortUnique returns the sorted union of lists in a new slice, or nil if it is empty.
func SortUnique[T cmp.Ordered](lists ...[]T) []T {
	union := slices.Concat(lists...)
	slices.Sort(union)
	return slices.Compact(union)
}

// Find returns a pointer to the first element of items that matches, or nil.
func Find[T any](items []T, matches func(T) bool) *T {
	if index := slices.IndexFunc(items, matches); index >= 0 {
		return &items[index]
	}
	return nil
}

// Filter returns the elements of items that match in a new slice, or nil if none does.
func Filter[T any](items []T, matches func(T) bool) (matching []T) {
	for _, item := range items {
		if matches(item) {
			matching = append(matching, item)
		}
	}
	return matching
}

// Subtract returns the elements of items that excluded lacks in a new slice, or nil if there are none.
func Subtract[T comparable](items, excluded []T) []T {
	isExcluded := make(map[T]bool, len(excluded))
	for _, item := range excluded {
		isExcluded[item] = true
	}
	return Filter(items, func(item T) bool { return !isExcluded[item] })
}
