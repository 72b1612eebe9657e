package witness_test

import (
	"fmt"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
	"ripple/internal/ess/witness"
)

func newPrimitiveType(name string) model.TypeRef {
	return model.TypeRef{Kind: model.Primitive, Name: name}
}

func newOptionalType(of model.TypeRef) model.TypeRef {
	return model.TypeRef{Kind: model.Optional, Of: &of}
}

func buildSpace(t *testing.T) witness.Space {
	t.Helper()
	box, err := model.Encode(&model.Type{Name: "s.Box", Body: model.Body{
		Kind: model.Struct, Fields: []model.Field{{Name: "size", Type: newPrimitiveType("integer")}},
		Invariants: []model.Predicate{[]byte(`"size >= 10"`)},
	}})
	if err != nil {
		t.Fatal(err)
	}
	return witness.Space{
		Model: model.New(nil, []*model.Decl{box}),
		Fields: []model.Field{
			{Name: "n", Type: newPrimitiveType("integer")},
			{Name: "m", Type: newOptionalType(newPrimitiveType("integer"))},
			{Name: "d", Type: newPrimitiveType("decimal")},
			{Name: "s", Type: newPrimitiveType("string")},
			{Name: "box", Type: newOptionalType(model.TypeRef{Kind: model.Declared, Name: "s.Box"})},
		},
		Absent: func(path string) bool { return path == "later" },
	}
}

func TestFind(t *testing.T) {
	none, possible := witness.Result{}, witness.Result{Certainty: witness.Possible}
	found := func(example string) witness.Result { return witness.Result{Certainty: witness.Found, Example: example} }
	for encoded, expected := range map[string]witness.Result{
		`{"all":["n > 0","n < 1"]}`:                               none,
		`{"all":["n > 0.5","n < 1.5"]}`:                           found("n = 1"),
		`{"all":["d > 0","d < 1"]}`:                               found("d = 0.5"),
		`{"all":["n > 9007199254740992","n < 9007199254740994"]}`: found("n = 9007199254740993"),
		`{"not":"defined(m)"}`:                                    found("m absent"),
		`{"not":"defined(n)"}`:                                    none,
		`{"all":[{"not":"defined(box)"},"box.size > 0"]}`:         none,
		`{"all":["defined(box)",{"not":"defined(box.size)"}]}`:    none,
		`"box.size < 10"`:                                         none,
		`{"all":["s == ab","s.count > 2"]}`:                       none,
		`{"all":["s != \"\"","s.count < 1"]}`:                     none,
		`{"all":["s == abc","s.count > 1"]}`:                      found(`s = "abc", s.count = 3`),
		`"s.count < 0"`:                                           none,
		`"later == true"`:                                         none,
		`{"not":"later == true"}`:                                 none,
		`"caller.role == admin"`:                                  found(""),
		`{"s":{"starts_with":"a"}}`:                               found(""),
		`{"all":["s == b",{"s":{"starts_with":"a"}}]}`:            possible,
		`{"all":["s < b",{"not":"s < b"}]}`:                       none,
	} {
		node, err := predicate.FromJSON([]byte(encoded))
		if err != nil {
			t.Fatal(err)
		}
		if actual := witness.Find(buildSpace(t), witness.IsTrue(node)); actual != expected {
			t.Errorf("%s: got %+v, expected %+v", encoded, actual, expected)
		}
	}
}

func generatePredicates(depth int) *rapid.Generator[*predicate.Node] {
	return rapid.Custom(func(t *rapid.T) *predicate.Node {
		switch form := rapid.IntRange(0, min(4, 1+3*depth)).Draw(t, "form"); form {
		case 0, 1:
			text := fmt.Sprint(rapid.SampledFrom([]string{"n", "m"}).Draw(t, "path"),
				rapid.SampledFrom([]string{" == ", " != ", " < ", " <= ", " > ", " >= "}).Draw(t, "op"), rapid.IntRange(-3, 3).Draw(t, "bound"))
			node, _ := predicate.ParseText(rapid.SampledFrom([]string{text, text, text, "defined(m)"}).Draw(t, "test"))
			return node
		case 2:
			return predicate.Negate(generatePredicates(depth-1).Draw(t, "inner"))
		default:
			kind := [...]predicate.Kind{predicate.All, predicate.Any}[form-3]
			return predicate.Group(kind, rapid.SliceOfN(generatePredicates(depth-1), 2, 3).Draw(t, "parts")...)
		}
	})
}

func TestFind_MatchesExhaustiveSearch(t *testing.T) {
	values := buildSpace(t)
	testutil.CheckProperty(t, func(t *rapid.T) {
		a, b := generatePredicates(3).Draw(t, "a"), generatePredicates(3).Draw(t, "b")
		expected := witness.None
		const absent = 6
		for n := -5; n <= 5; n++ {
			for m := -5; m <= absent; m++ {
				facts := func(path string) (predicate.Operand, predicate.Truth) {
					value := map[string]int{"n": n, "m": m}[path]
					if value == absent {
						return predicate.Operand{}, predicate.False
					}
					return predicate.ParseLiteral(strconv.Itoa(value)), predicate.True
				}
				if a.Eval(facts) == predicate.True && b.Eval(facts) != predicate.True {
					expected = witness.Found
				}
			}
		}
		if actual := witness.Find(values, witness.All(witness.IsTrue(a), witness.Not(witness.IsTrue(b)))); actual.Certainty != expected {
			t.Fatalf("%s without %s: got %+v, expected %v", a, b, actual, expected)
		}
	})
}

func TestFind_StepLimitReturnsPossible(t *testing.T) {
	var operands []*witness.Formula
	for i := range 60 {
		operands = append(operands, witness.Xor(witness.FreeVariable(fmt.Sprint("a", i)), witness.FreeVariable(fmt.Sprint("b", i))))
	}
	last := witness.FreeVariable("last")
	if actual := witness.Find(buildSpace(t), witness.All(append(operands, last, witness.Not(last))...)); actual.Certainty != witness.Possible {
		t.Errorf("got %+v", actual)
	}
}
