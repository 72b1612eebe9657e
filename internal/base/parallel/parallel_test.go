package parallel_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ripple/internal/base/parallel"
)

func TestFor_VisitsEachIndexOnce(t *testing.T) {
	for _, n := range []int{0, 1, 63, 64, 65, 1000} {
		visits := make([]int, n)
		parallel.For(n, 64, func(i int) { visits[i]++ })
		if !slices.Equal(visits, slices.Repeat([]int{1}, n)) {
			t.Errorf("%d indices were visited %v times", n, visits)
		}
	}
}

func TestRecoverPanics_ReturnsError(t *testing.T) {
	if err := parallel.RecoverPanics(func() error { panic("broken") })(); !strings.Contains(fmt.Sprint(err), "broken") {
		t.Errorf("got %v", err)
	}
}

func TestFor_PropagatesPanic(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "broken") {
			t.Errorf("recovered %s", cause)
		}
	}()
	parallel.For(100, 1, func(int) { panic("broken") })
}
