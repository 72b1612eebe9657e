package sliceutil

import (
	"slices"
	"strconv"
	"testing"
)

func TestMap(t *testing.T) {
	if actual := Map([]int{2, 1}, strconv.Itoa); !slices.Equal(actual, []string{"2", "1"}) {
		t.Errorf("Map = %q, expected [2 1]", actual)
	}
	if Map(nil, strconv.Itoa) == nil {
		t.Error("Map(nil) = nil, expected an empty slice")
	}
}

func TestSortUnique(t *testing.T) {
	input := []int{3, 1, 3}
	if actual := SortUnique(input, []int{2, 1}); !slices.Equal(actual, []int{1, 2, 3}) {
		t.Errorf("SortUnique = %v, expected [1 2 3]", actual)
	}
	if SortUnique(input); !slices.Equal(input, []int{3, 1, 3}) {
		t.Errorf("SortUnique modified its input: %v", input)
	}
	if actual := SortUnique([]int{}); actual != nil {
		t.Errorf("SortUnique of an empty list = %v, expected nil", actual)
	}
}

func TestFind(t *testing.T) {
	items := []int{1, 2, 4}
	if actual := Find(items, func(n int) bool { return n%2 == 0 }); actual != &items[1] {
		t.Errorf("Find = %p, expected the address of the element 1", actual)
	}
	if actual := Find(items, func(n int) bool { return n > 4 }); actual != nil {
		t.Errorf("Find without a match = %d, expected nil", *actual)
	}
}

func TestSubtract(t *testing.T) {
	if actual := Subtract([]int{3, 1, 2, 3}, []int{1, 4}); !slices.Equal(actual, []int{3, 2, 3}) {
		t.Errorf("Subtract = %v, expected [3 2 3]", actual)
	}
	if actual := Subtract([]int{1}, []int{1}); actual != nil {
		t.Errorf("Subtract of equal lists = %v, expected nil", actual)
	}
}
