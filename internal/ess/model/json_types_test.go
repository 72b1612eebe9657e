package model_test

import (
	"testing"

	"github.com/go-json-experiment/json"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
)

func TestOptionalText_DistinguishesEmptyFromAbsent(t *testing.T) {
	for _, test := range []struct {
		value         model.OptionalText
		encoded, text string
	}{
		{model.OptionalText{}, `null`, "fallback"},
		{model.NewText(""), `""`, ""},
		{model.NewText("ÿ"), `"ÿ"`, "ÿ"},
	} {
		testutil.RequireEqual(t, "the text", test.text, test.value.Or("fallback"))
		testutil.RequireEqual(t, "the JSON", test.encoded, string(testutil.Must(json.Marshal(test.value))(t)))
		decoded := model.NewText("overwritten")
		if testutil.RequireNoError(t, json.Unmarshal([]byte(test.encoded), &decoded)); decoded != test.value {
			t.Errorf("%s decodes to %v, expected %v", test.encoded, decoded, test.value)
		}
	}
}
