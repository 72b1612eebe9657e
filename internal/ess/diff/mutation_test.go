package diff_test

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/diff"
	"ripple/internal/ess/model"
)

// yieldMutations yields every single edit of a JSON value, with the path of what it edits.
func yieldMutations(value gjson.Result, path string, yield func(path, edited string)) {
	switch {
	case value.Type == gjson.String:
		yield(path, value.Raw[:len(value.Raw)-1]+`z"`)
	case value.Type == gjson.Number:
		yield(path, "7"+value.Raw)
	case value.IsBool():
		yield(path, strconv.FormatBool(!value.Bool()))
	case value.Type == gjson.JSON:
		yieldContainerMutations(value, path, yield)
	}
}

func yieldContainerMutations(value gjson.Result, path string, yield func(path, edited string)) {
	var keys, parts []string
	var items []gjson.Result
	value.ForEach(func(key, item gjson.Result) bool {
		keys, items = append(keys, key.String()), append(items, item)
		parts = append(parts, strings.TrimPrefix(key.Raw+":", ":")+item.Raw)
		return true
	})
	join := func(parts []string) string {
		return value.Raw[:1] + strings.Join(parts, ",") + value.Raw[len(value.Raw)-1:]
	}
	if value.IsObject() {
		yield(path+"/novel", join(append(slices.Clone(parts), `"novel":1`)))
	}
	for i, item := range items {
		inner := path + "/" + keys[i]
		if value.IsArray() || !slices.Contains([]string{"[]", "{}", "null", "0", "false"}, item.Raw) { // those equal an absent key
			yield(inner, join(slices.Delete(slices.Clone(parts), i, i+1)))
		}
		if value.IsArray() && i > 0 && parts[i] != parts[i-1] {
			swapped := slices.Clone(parts)
			swapped[i], swapped[i-1] = swapped[i-1], swapped[i]
			yield(inner, join(swapped))
		}
		yieldMutations(item, inner, func(path, edited string) {
			replaced := slices.Clone(parts)
			replaced[i] = strings.TrimSuffix(parts[i], item.Raw) + edited
			yield(path, join(replaced))
		})
	}
}

// replaceEntry returns m with the JSON of entry replaced by edited, or nil if edited does not decode as that entry.
func replaceEntry(m *model.Model, entry *model.Decl, edited string) *model.Model {
	value := reflect.New(reflect.TypeOf(entry.Value()).Elem()).Interface().(model.Declaration)
	if json.Unmarshal([]byte(edited), value) != nil || value.Ref() != entry.Ref {
		return nil
	}
	replacement := model.NewStoredDecl(entry.Ref, []byte(edited))
	if entry == m.Header {
		return model.Restore(replacement, m.Decls, replacement.Hash)
	}
	decls := slices.Clone(m.Decls)
	decls[slices.Index(decls, entry)] = replacement
	return model.Restore(m.Header, decls, replacement.Hash)
}

// The edits need not leave a consistent model, so this also shows that compiled JSON from
// elsewhere cannot crash the rules.
func TestCompare_EverySingleMutationIsAChange(t *testing.T) {
	derived := []string{"test_strategy", "retains_result", "assertion_style", "state_type"}
	before, differ, tried := compileZoo(t), diff.New(), 0
	for _, entry := range append([]*model.Decl{before.Header}, testutil.Sample(before.Decls)...) {
		yieldMutations(gjson.ParseBytes(entry.JSON), "", func(path, edited string) {
			after := replaceEntry(before, entry, edited)
			if after == nil || path == "/system" && entry == before.Header {
				return
			}
			tried++
			isDerived := slices.Contains(derived, path[strings.LastIndexByte(path, '/')+1:])
			for _, rules := range sampledRules {
				for _, models := range [][2]*model.Model{{before, after}, {after, before}} {
					d := testutil.Must(differ.Compare(models[0], models[1], rules, nil))(t)
					if isDerived != (len(d.Changes) == 0) {
						t.Errorf("%s, %s%s: %d changes for %s", rules, entry.Ref, path, len(d.Changes), edited)
						return
					}
				}
			}
		})
	}
	if tried < 2000 && !testutil.IsRaceEnabled {
		t.Errorf("only %d edits were tried", tried)
	}
}
