package reader

import (
	"cmp"
	"context"
	"slices"

	"ripple/internal/store"
	"ripple/query/api"
)

// sortKey orders the items of different systems, lowest first.
type sortKey [4]int64

// systemList is one system's part of a list across systems. Only the items of the requested page are converted.
type systemList[Item any] struct {
	length  int
	getKey  func(index int) sortKey
	convert func(index int) (Item, error)
}

// newSystemList returns the list of elements, whose order a merge preserves.
func newSystemList[E, Item any](elements []E, getKey func(E) sortKey, convert func(E) (Item, error)) systemList[Item] {
	return systemList[Item]{
		len(elements), func(index int) sortKey { return getKey(elements[index]) }, func(index int) (Item, error) { return convert(elements[index]) },
	}
}

// newPlainList returns a list that a merge orders by system name alone.
func newPlainList[Item any](items ...Item) systemList[Item] {
	return newSystemList(items, func(Item) sortKey { return sortKey{} }, func(item Item) (Item, error) { return item, nil })
}

// mergeSystemLists calls list for each system that request selects, merges the results by key and then by
// system name, and returns the requested page.
func mergeSystemLists[Item api.Row](
	ctx context.Context, o *Organization, request api.OrganizationRequest, list func(*ownedSystem) (systemList[Item], error),
) (page api.Page[Item], err error) {
	cursor, err := o.parseCursor(request.Paging)
	if err != nil {
		return page, err
	}
	lists, err := mapOwnedSystems(ctx, o, request.OwnerFilter, func(s *ownedSystem) (systemList[Item], error) {
		if !s.isSelected(s.allOwners) {
			return systemList[Item]{}, nil
		}
		return list(s)
	})
	if err != nil {
		return page, err
	}
	total := 0
	for _, l := range lists {
		total += l.length
	}
	// The page needs only the length of the merged list, because the merger returns its items in order.
	advance := newMerger(lists)
	for range min(cursor.offset, total) {
		advance()
	}
	return tryBuildPage(ctx, cursor, make([]struct{}, total), func(struct{}) (Item, error) {
		listIndex, itemIndex := advance()
		return lists[listIndex].convert(itemIndex)
	})
}

// newMerger returns a function that returns the position of the next item in a k-way merge of lists.
func newMerger[Item any](lists []systemList[Item]) func() (listIndex, itemIndex int) {
	type mergeHead struct {
		key                  sortKey
		listIndex, itemIndex int
	}
	var heads []mergeHead // the first remaining item of each list that has one, in merge order
	insertHead := func(listIndex, itemIndex int) {
		if itemIndex < lists[listIndex].length {
			head := mergeHead{lists[listIndex].getKey(itemIndex), listIndex, itemIndex}
			index, _ := slices.BinarySearchFunc(heads, head, func(a, b mergeHead) int {
				return cmp.Or(slices.Compare(a.key[:], b.key[:]), a.listIndex-b.listIndex)
			})
			heads = slices.Insert(heads, index, head)
		}
	}
	for listIndex := range lists {
		insertHead(listIndex, 0)
	}
	return func() (listIndex, itemIndex int) {
		first := heads[0]
		heads = slices.Delete(heads, 0, 1)
		insertHead(first.listIndex, first.itemIndex+1)
		return first.listIndex, first.itemIndex
	}
}

// parseCursor decodes the cursor of a list across systems, which expires when any of them is written.
func (o *Organization) parseCursor(paging api.Paging) (Cursor, error) {
	cursor, err := parseCursor(paging, store.Head{Generation: "organization"})
	if err != nil {
		return cursor, err
	}
	return cursor.pinVersion(hashHeads(o.heads), "a system")
}
