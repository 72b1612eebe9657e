package scenario_test

import (
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/scenario"
)

// The reader keeps one of two equal scenarios, so Equal must compare every field.
func TestScenario_EqualComparesEveryField(t *testing.T) {
	generator := rapid.Make[scenario.Scenario]()
	testutil.CheckProperty(t, func(rt *rapid.T) {
		original, other := generator.Draw(rt, "original"), reflect.ValueOf(generator.Draw(rt, "other"))
		for index := range other.NumField() {
			edited := original
			reflect.ValueOf(&edited).Elem().Field(index).Set(other.Field(index))
			if expected := cmp.Equal(original, edited, cmpopts.EquateEmpty()); original.Equal(&edited) != expected {
				rt.Fatalf("Equal is %t after replacing %s", !expected, other.Type().Field(index).Name)
			}
		}
	})
}
