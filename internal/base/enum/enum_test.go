package enum_test

import (
	"slices"
	"testing"

	"ripple/internal/base/enum"
	"ripple/internal/delta"
)

func TestValues_StopsAfterLastConstant(t *testing.T) {
	expected := []delta.Verdict{delta.Compatible, delta.Unknown, delta.Breaking}
	if actual := enum.Values[delta.Verdict](); !slices.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}

func TestUnmarshal_ValidAndInvalidNames(t *testing.T) {
	var verdict delta.Verdict
	if err := enum.Unmarshal(&verdict, "verdict", []byte("breaking")); err != nil || verdict != delta.Breaking {
		t.Errorf("got %v and %v, expected breaking", verdict, err)
	}
	const expected = `unknown verdict "Verdict(3)": use one of compatible, unknown, breaking`
	if err := enum.Unmarshal(&verdict, "verdict", []byte("Verdict(3)")); err == nil || err.Error() != expected {
		t.Errorf("got %v, expected %s", err, expected)
	}
}
