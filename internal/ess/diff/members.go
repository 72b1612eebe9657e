package diff

import (
	"reflect"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// memberPair is the two versions of a named member. It has nil for a revision that lacks the member.
type memberPair[T any] struct {
	name          string
	before, after *T
}

func (p memberPair[T]) isInBoth() bool { return p.before != nil && p.after != nil }

// matching pairs the members of two lists by name.
type matching[T any] struct {
	pairs []memberPair[T]
	// beforeOrder and afterOrder list the common names in each revision's order; both are nil if the lists have identical names.
	beforeOrder, afterOrder []string
}

// matchByName pairs the members of before and after that have the same name.
func matchByName[T any](before, after []T, name func(*T) string) matching[T] {
	m := matching[T]{pairs: make([]memberPair[T], 0, max(len(before), len(after)))}
	for len(m.pairs) < min(len(before), len(after)) && name(&before[len(m.pairs)]) == name(&after[len(m.pairs)]) {
		i := len(m.pairs)
		m.pairs = append(m.pairs, memberPair[T]{name(&before[i]), &before[i], &after[i]})
	}
	common := len(m.pairs)
	if common == len(before) && common == len(after) {
		return m
	}
	indexByName := map[string]int{}
	for i := common; i < len(before); i++ {
		indexByName[name(&before[i])] = i
		m.pairs = append(m.pairs, memberPair[T]{name: name(&before[i]), before: &before[i]})
	}
	for _, pair := range m.pairs[:common] {
		m.afterOrder = append(m.afterOrder, pair.name)
	}
	for i := common; i < len(after); i++ {
		if index, found := indexByName[name(&after[i])]; found && m.pairs[index].after == nil {
			m.pairs[index].after = &after[i]
			m.afterOrder = append(m.afterOrder, name(&after[i]))
		} else {
			m.pairs = append(m.pairs, memberPair[T]{name: name(&after[i]), after: &after[i]})
		}
	}
	for _, pair := range m.pairs {
		if pair.isInBoth() {
			m.beforeOrder = append(m.beforeOrder, pair.name)
		}
	}
	return m
}

func (m matching[T]) isReordered() bool { return !slices.Equal(m.beforeOrder, m.afterOrder) }

func (m matching[T]) encodeOrders() delta.Content {
	return delta.Content{Before: encodeJSON(m.beforeOrder), After: encodeJSON(m.afterOrder)}
}

// listComparer describes how to compare a list of named members.
type listComparer[T any] struct {
	// kindPrefix starts the kind names: "field" for field-added, field-removed and field-order-changed.
	kindPrefix string
	getName    func(*T) string
	// formatAdded returns the payload of an addition. It is nil if the kind has no payload.
	formatAdded func(*T) string
	// compareMember compares copies of a member that both revisions have.
	compareMember func(s scope, before, after *T)
	// unordered is set for a list whose order the compiler derives.
	unordered bool
}

// compareLists reports the added, removed, changed and reordered members at the scope's path, and clears both lists.
func (l listComparer[T]) compareLists(s scope, before, after *[]T) {
	if reflect.DeepEqual(before, after) || !s.supportsKind(l.kindPrefix+"-added") {
		return
	}
	matched := matchByName(takeValue(before), takeValue(after), l.getName)
	for _, pair := range matched.pairs {
		if pair.isInBoth() && reflect.DeepEqual(pair.before, pair.after) {
			continue
		}
		member := enterMember(s, pair.name, pair.before, pair.after)
		switch {
		case pair.isInBoth():
			beforeCopy, afterCopy := *pair.before, *pair.after
			l.compareMember(member, &beforeCopy, &afterCopy)
			compareResidual(member, &beforeCopy, &afterCopy)
		case pair.before == nil && l.formatAdded != nil:
			member.reportChange(l.kindPrefix+"-added", nil, model.Quote(l.formatAdded(pair.after)), delta.Content{})
		default:
			member.reportChange(formatPartKind(l.kindPrefix+"-", pair.before == nil, pair.after == nil), nil, nil, delta.Content{})
		}
	}
	switch {
	case !matched.isReordered(), l.unordered && !s.compareCopies:
	case !l.unordered && s.supportsKind(l.kindPrefix+"-order-changed"):
		orders := matched.encodeOrders()
		s.reportChange(l.kindPrefix+"-order-changed", orders.Before, orders.After, orders)
	default:
		s.addUnclassified(matched.encodeOrders())
	}
}

func dereferenceString(name *string) string { return *name }

func getEntryKey[V any](entry *model.Entry[V]) string { return entry.Key }

// matchEntries pairs copies of the values of two objects by key.
func matchEntries[V any](before, after model.Object[V]) []memberPair[V] {
	copyValue := func(entry *model.Entry[V]) *V {
		if entry == nil {
			return nil
		}
		return new(entry.Value)
	}
	return sliceutil.Map(matchByName(before, after, getEntryKey).pairs, func(pair memberPair[model.Entry[V]]) memberPair[V] {
		return memberPair[V]{pair.name, copyValue(pair.before), copyValue(pair.after)}
	})
}

// compareMember reports an added, removed or changed member under one kind. An absent member's payload is null.
func compareMember[T any](s scope, kind string, pair memberPair[T], format func(*T) string) {
	if reflect.DeepEqual(pair.before, pair.after) {
		return
	}
	compareValues(enterMember(s, pair.name, pair.before, pair.after), kind, &pair.before, &pair.after, func(member *T) jsontext.Value {
		if member == nil {
			return encodeNull()
		}
		return model.Quote(format(member))
	})
}

// compareNameSets reports the names added to or removed from a set.
func (s scope) compareNameSets(noun string, before, after *[]string) {
	listComparer[string]{kindPrefix: noun, getName: dereferenceString, unordered: true}.compareLists(s, before, after)
}

// compareMemberResiduals adds to the residual the part of each member that no kind describes. extract returns
// that part, without the name, and whether it is non-empty. ESS also counts it in added, removed and
// reordered members; the strict rules classify those members as a unit.
func compareMemberResiduals[T, E any](s scope, before, after []T, name func(*T) string, extract func(T) (E, bool)) {
	hasResidual := func(member T) bool {
		_, found := extract(member)
		return found
	}
	if !slices.ContainsFunc(before, hasResidual) && !slices.ContainsFunc(after, hasResidual) {
		return
	}
	for _, pair := range matchByName(before, after, name).pairs {
		var residuals [2]E
		for i, member := range [...]*T{pair.before, pair.after} {
			if member != nil && (pair.isInBoth() || !s.isStrict()) {
				residuals[i], _ = extract(*member)
			}
		}
		compareResidual(s.withPath(pair.name), &residuals[0], &residuals[1])
	}
	if order := matchByName(sliceutil.Filter(before, hasResidual), sliceutil.Filter(after, hasResidual), name); order.isReordered() && !s.isStrict() {
		s.addUnclassified(order.encodeOrders())
	}
}
