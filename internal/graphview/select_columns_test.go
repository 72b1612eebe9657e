package graphview

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func generateForest(rng *rand.Rand, size int) []item {
	items := make([]item, size)
	for i := range items {
		items[i] = item{parent: rng.IntN(i+1) - 1, column: rng.IntN(5)}
		if i > 0 && rng.IntN(20) == 0 {
			items[i].column = waypoint
		}
	}
	return items
}

// countViewNodes counts the visible items and the collapsed nodes.
func countViewNodes(items []item, visible []bool) int {
	count, collapsed := 0, map[int]bool{}
	for i, item := range items {
		if visible[i] {
			count++
		} else if item.column != waypoint {
			collapsed[item.column] = true
		}
	}
	return count + len(collapsed)
}

func TestSelectVisible_RespectsSizeAndShowsAncestors(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 0))
		items := generateForest(rng, 1+rng.IntN(400))
		options := selectOptions{size: 8 + rng.IntN(30)}
		visible := selectVisible(items, options)
		if actual := countViewNodes(items, visible); actual > options.size {
			t.Fatalf("seed %d: %d nodes in the view, expected columnIndex most %d", seed, actual, options.size)
		}
		for range 4 {
			pinned := rng.IntN(len(items))
			options.expanded, options.pinned = append(options.expanded, rng.IntN(6)), append(options.pinned, pinned)
			afterExpansion := selectVisible(items, options)
			for i, item := range items {
				if (visible[i] || i == pinned) && !afterExpansion[i] {
					t.Fatalf("seed %d: item %d was visible or is pinned, and is hidden", seed, i)
				}
				if afterExpansion[i] && item.parent != noParent && !afterExpansion[item.parent] {
					t.Fatalf("seed %d: item %d is visible without its parent", seed, i)
				}
			}
			visible = afterExpansion
		}
	}
}

func TestSelectVisible_RepeatedExpansionShowsEveryItem(t *testing.T) {
	items := generateForest(rand.New(rand.NewPCG(1, 0)), 300)
	visible := selectVisible(items, selectOptions{size: 10, expanded: slices.Repeat([]int{3}, len(items)/expansionSize)})
	for i, item := range items {
		if item.column == 3 && !visible[i] {
			t.Errorf("item %d is still collapsed", i)
		}
	}
}

func TestSelectVisible_LargestSubtreeFirstAndRoundRobin(t *testing.T) {
	items := []item{{noParent, 0, 0}, {noParent, 0, 0}, {noParent, 0, 0}, {noParent, 0, 0}, {1, 1, 0}, {1, 1, 0}, {3, 1, 0}, {3, 1, 0}, {3, 1, 0}}
	expected := []bool{false, true, false, true, true, false, true, false, false}
	if actual := selectVisible(items, selectOptions{size: 6}); !slices.Equal(actual, expected) {
		t.Errorf("actual %v, expected %v", actual, expected)
	}
}

func TestSelectVisible_LowerTierFirst(t *testing.T) {
	items := []item{{noParent, 0, 0}, {0, 1, 1}, {0, 1, 1}, {1, 1, 2}, {1, 1, 2}}
	expected := []bool{true, true, true, false, false}
	if actual := selectVisible(items, selectOptions{size: 4}); !slices.Equal(actual, expected) {
		t.Errorf("actual %v, expected %v", actual, expected)
	}
}
