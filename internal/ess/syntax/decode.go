package syntax

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
)

// decoder fills the grammar structs from a YAML tree. It records every error instead of stopping at the first.
type decoder struct {
	file      *File
	report    *ParseReport
	family    diag.Family
	path      []*yamltree.Node // the keys, lists and list items from the root to the current node
	typeCache map[string]*model.TypeRef
}

// decodeFunc decodes a node into an addressable value.
type decodeFunc func(d *decoder, n *yamltree.Node, v reflect.Value)

// customDecoder is a type whose shape the tags cannot express.
type customDecoder interface {
	decodeYAML(d *decoder, n *yamltree.Node)
}

// decodeInto decodes n into target, without tag options.
func decodeInto[T any](d *decoder, n *yamltree.Node, target *T) {
	newDecodeFunc(reflect.TypeFor[T](), &keyRule{})(d, n, reflect.ValueOf(target).Elem())
}

// newDecodeFunc returns the decoder for values of type t with the tag options r.
func newDecodeFunc(t reflect.Type, r *keyRule) decodeFunc {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[Token]():
		return func(d *decoder, n *yamltree.Node, v reflect.Value) {
			token, _ := reflect.TypeAssert[*Token](v.Addr())
			*token = Token{d.decodeString(n, r, !r.allowEmpty), n.Pos}
		}
	case t == reflect.TypeFor[model.OptionalText]():
		return func(d *decoder, n *yamltree.Node, v reflect.Value) {
			v.Set(reflect.ValueOf(model.NewText(d.decodeString(n, r, false))))
		}
	case reflect.PointerTo(t).Implements(reflect.TypeFor[customDecoder]()):
		return func(d *decoder, n *yamltree.Node, v reflect.Value) {
			self, _ := reflect.TypeAssert[customDecoder](v.Addr())
			self.decodeYAML(d, n)
		}
	case kind == reflect.String:
		return func(d *decoder, n *yamltree.Node, v reflect.Value) { v.SetString(d.decodeString(n, r, false)) }
	case kind == reflect.Bool:
		return func(d *decoder, n *yamltree.Node, v reflect.Value) {
			v.SetBool(d.expectKind(n, yamltree.Bool) && n.Text == "true")
		}
	case kind == reflect.Uint64:
		return func(d *decoder, n *yamltree.Node, v reflect.Value) { v.SetUint(d.decodeUnsigned(n, 32)) }
	case kind == reflect.Pointer:
		decode := newDecodeFunc(t.Elem(), r)
		return func(d *decoder, n *yamltree.Node, v reflect.Value) {
			v.Set(reflect.New(t.Elem()))
			decode(d, n, v.Elem())
		}
	case kind == reflect.Slice:
		return newListDecodeFunc(t, r)
	default:
		g := getGrammar(t)
		return func(d *decoder, n *yamltree.Node, v reflect.Value) { d.decodeMapping(n, v, g) }
	}
}

func newListDecodeFunc(t reflect.Type, r *keyRule) decodeFunc {
	decode, empty := newDecodeFunc(t.Elem(), r), reflect.MakeSlice(t, 0, 0)
	return func(d *decoder, n *yamltree.Node, v reflect.Value) {
		items := n.Items
		if r.single && n.IsScalar() {
			items = []yamltree.Node{*n}
		} else if !d.expectKind(n, yamltree.List) {
			return
		}
		v.Set(empty) // a list that is present is never nil
		v.Grow(len(items))
		v.SetLen(len(items))
		for i := range items {
			d.path = append(d.path, n, &items[i])
			decode(d, &items[i], v.Index(i))
			d.path = d.path[:len(d.path)-2]
		}
	}
}

// decodeMapping decodes n into the struct v by the rules of g. A null value counts as absent.
func (d *decoder) decodeMapping(n *yamltree.Node, v reflect.Value, g *grammar) {
	if g.positionField != nil {
		pos, _ := reflect.TypeAssert[*diag.Pos](v.FieldByIndex(g.positionField).Addr())
		*pos = n.Pos
	}
	if g.shorthand != nil && n.Kind != yamltree.Map {
		g.shorthand.decodeYAML(d, n, v.FieldByIndex(g.shorthand.fieldIndex))
		return
	}
	if !d.expectKind(n, yamltree.Map) {
		return
	}
	var seenRules uint64
	for key, value := range n.Entries() {
		d.path = append(d.path, key)
		switch i := g.findRule(key.Text); {
		case value.Kind == yamltree.Null && strings.HasSuffix(key.Text, ">") && d.report.Diagnostics != nil: // the rest of an unquoted Map<K, V>
		case i < 0:
			d.reportUnknownKey(n, key, value, g)
		case value.Kind == yamltree.Null && key.Text != "example":
		case seenRules&(1<<i) != 0:
			d.reportError(key.Pos, diag.DuplicateKey, fmt.Sprintf("`%s` and `%s` are aliases of the same key", g.rules[i].key, g.rules[i].alias), "write only one of them")
		default:
			seenRules |= 1 << i
			r := g.rules[i]
			d.recordFormatUse(key.Text, key.Pos, r.since)
			r.decodeYAML(d, value, v.FieldByIndex(r.fieldIndex))
		}
		d.path = d.path[:len(d.path)-1]
	}
	for i, r := range g.rules {
		if r.required && seenRules&(1<<i) == 0 && !hasMisspelledKey(n, r.key, g) {
			d.reportError(n.Pos, diag.MissingKey, fmt.Sprintf("the required key `%s` is missing", r.key), fmt.Sprintf("add `%s:` with a value", r.key))
		}
	}
}

// hasMisspelledKey reports whether an unknown key of n resembles key, so that the error is reported only once.
func hasMisspelledKey(n *yamltree.Node, key string, g *grammar) bool {
	for sourceKey := range n.Entries() {
		if g.findRule(sourceKey.Text) < 0 && diag.FindNearestName(sourceKey.Text, g.yieldKeys) == key {
			return true
		}
	}
	return false
}

func (d *decoder) reportUnknownKey(mapping, key, value *yamltree.Node, g *grammar) {
	hint := "the valid keys are " + strings.Join(slices.Collect(g.yieldKeys), ", ")
	if key.Text == "<<" {
		hint = "ESS has no merge keys: repeat the keys, or use an alias for a whole value"
	}
	diagnostic := diag.New(key.Pos, d.family, diag.UnknownKey, fmt.Sprintf("unknown key `%s`", key.Text), diag.SuggestName(key.Text, g.yieldKeys, hint))
	// A misspelled required key is an error under every format.
	if nearest := diag.FindNearestName(key.Text, g.yieldKeys); nearest != "" && g.rules[g.findRule(nearest)].required && mapping.Get(nearest) == nil {
		d.report.Diagnostics = append(d.report.Diagnostics, diagnostic)
		return
	}
	d.recordUnknown(value, diagnostic)
}

// recordUnknown records value under the current path, in which a list item is identified by its name or index.
func (d *decoder) recordUnknown(value *yamltree.Node, diagnostic diag.Diagnostic) {
	var segments []string
	for i := 0; i < len(d.path); i++ {
		step := d.path[i]
		if step.Kind != yamltree.List {
			segments = append(segments, step.Text)
			continue
		}
		i++
		if name := cmp.Or(d.path[i].Get("name"), d.path[i].Get("event")); name != nil {
			segments = append(segments, name.Text)
		} else {
			segments = append(segments, strconv.Itoa(findItemIndex(step.Items, d.path[i])))
		}
	}
	d.report.Unknown = append(d.report.Unknown, UnknownContent{strings.Join(segments, "/"), *value, diagnostic})
}

func findItemIndex(items []yamltree.Node, item *yamltree.Node) int {
	for i := range items {
		if &items[i] == item {
			return i
		}
	}
	return 0
}

// recordFormatUse records that construct requires the format ess/since.
func (d *decoder) recordFormatUse(construct string, pos diag.Pos, since int) {
	if since > 1 {
		d.report.Uses = append(d.report.Uses, FormatUse{Token{construct, pos}, since})
	}
}

func (d *decoder) reportError(pos diag.Pos, name diag.Name, message, hint string) {
	d.report.Diagnostics = append(d.report.Diagnostics, diag.New(pos, d.family, name, message, hint))
}

// expectKind returns whether n has the given kind, and reports an error if not.
func (d *decoder) expectKind(n *yamltree.Node, kind yamltree.Kind) bool {
	if n.Kind == kind {
		return true
	}
	hint := map[yamltree.Kind]string{
		yamltree.Bool: "write `true` or `false`", yamltree.String: "put it in quotes",
		yamltree.List: "write `[a, b]`, or start each item with `- `", yamltree.Map: "write `key: value` entries, and check their indentation",
	}[kind]
	d.reportError(n.Pos, diag.InvalidValue, fmt.Sprintf("expected %s, found %s", kind, n.Kind), hint)
	return false
}

// decodeString returns the text of n, and checks it against the `oneof` and `is` options of r.
func (d *decoder) decodeString(n *yamltree.Node, r *keyRule, nonEmpty bool) string {
	switch {
	case !d.expectKind(n, yamltree.String):
		return ""
	case r.oneOf != nil && !slices.Contains(r.oneOf, n.Text):
		d.recordUnknown(n, diag.New(n.Pos, d.family, diag.InvalidValue, fmt.Sprintf("`%s` is not a valid value for this key", n.Text),
			diag.SuggestName(n.Text, slices.Values(r.oneOf), "write one of "+strings.Join(r.oneOf, ", "))))
	case r.pattern.matches != nil && !r.pattern.matches(n.Text):
		name := diag.InvalidValue
		if d.family == diag.Component && r.alias != "" {
			name = diag.TypeMismatch
		}
		d.reportError(n.Pos, name, fmt.Sprintf("`%s` is not %s", n.Text, r.pattern.description), r.pattern.hint)
	case nonEmpty && n.Text == "":
		d.reportError(n.Pos, diag.InvalidValue, "expected a non-empty string", "set a value or remove the key")
	}
	return n.Text
}

func (d *decoder) decodeUnsigned(n *yamltree.Node, bitSize int) uint64 {
	number, err := strconv.ParseUint(n.Text, 10, bitSize)
	if n.Kind != yamltree.Int || err != nil {
		d.reportError(n.Pos, diag.InvalidValue, fmt.Sprintf("expected an integer from 0 to %d", ^uint64(0)>>(64-bitSize)), "write digits, without quotes")
	}
	return number
}

// Raw is an undecoded value whose meaning depends on the header or on other declarations: a predicate,
// a value source or data. Node is nil if the key is absent.
type Raw struct{ *yamltree.Node }

func (r *Raw) decodeYAML(_ *decoder, n *yamltree.Node) {
	clone := *n // a copy, so that the rest of the tree can be freed
	r.Node = &clone
}

// Pairs is a mapping with user-defined keys, in source order.
type Pairs[T any] []Pair[T]

// Pair is one entry of [Pairs].
type Pair[T any] struct {
	Key   Token
	Value T
}

func (p *Pairs[T]) decodeYAML(d *decoder, n *yamltree.Node) {
	if !d.expectKind(n, yamltree.Map) {
		return
	}
	*p = make(Pairs[T], len(n.Items)/2)
	decode := newDecodeFunc(reflect.TypeFor[T](), &keyRule{})
	for i := range *p {
		pair, key, value := &(*p)[i], &n.Items[2*i], &n.Items[2*i+1]
		pair.Key = Token{key.Text, key.Pos}
		if _, isRaw := any(pair).(*Pair[Raw]); value.Kind != yamltree.Null || isRaw {
			d.path = append(d.path, key)
			decode(d, value, reflect.ValueOf(&pair.Value).Elem())
			d.path = d.path[:len(d.path)-1]
		}
	}
}
