package syntax

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// keyRule describes one key of a struct. It is parsed from the tag `ess:"key,option,…"`.
type keyRule struct {
	key, alias string // alias=other: an alternative name of the key
	required   bool
	since      int         // since=N: the key requires ess/N
	pattern    namePattern // is=name: the pattern of the string, or of each string in a list
	oneOf      []string    // oneof=a|b: the allowed values
	single     bool        // single: a scalar is accepted as a list of one item
	allowEmpty bool        // allow_empty: a Token may be an empty string
	fieldIndex []int
	decodeYAML decodeFunc
}

// grammar contains the key rules of one struct.
type grammar struct {
	rules []*keyRule
	// shorthand, tagged `bare`, decodes a value that is not a mapping, so that `A` means `{name: A}`.
	shorthand *keyRule
	// positionField is the index of the field, tagged `ess:",position"`, that receives the mapping's position.
	positionField []int
}

var grammarCache sync.Map // reflect.Type to *grammar

// getGrammar returns the cached grammar of the struct type t.
func getGrammar(t reflect.Type) *grammar {
	if cached, ok := grammarCache.Load(t); ok {
		return cached.(*grammar)
	}
	g := new(grammar)
	for _, field := range reflect.VisibleFields(t) {
		tag, tagged := field.Tag.Lookup("ess")
		switch {
		case tag == ",position":
			g.positionField = field.Index
		case tagged:
			g.addRule(field, strings.Split(tag, ","))
		}
	}
	grammarCache.Store(t, g)
	return g
}

func (g *grammar) addRule(field reflect.StructField, tag []string) {
	r := &keyRule{key: tag[0], fieldIndex: field.Index}
	for _, option := range tag[1:] {
		switch name, value, _ := strings.Cut(option, "="); name {
		case "required":
			r.required = true
		case "single":
			r.single = true
		case "allow_empty":
			r.allowEmpty = true
		case "bare":
			g.shorthand = r
		case "alias":
			r.alias = value
		case "since":
			r.since, _ = strconv.Atoi(value)
		case "is":
			if r.pattern = namePatterns[value]; r.pattern.matches == nil {
				panic("syntax: unknown name pattern in the tag of " + field.Name)
			}
		case "oneof":
			r.oneOf = strings.Split(value, "|")
		default:
			panic("syntax: unknown option in the tag of " + field.Name)
		}
	}
	r.decodeYAML = newDecodeFunc(field.Type, r)
	g.rules = append(g.rules, r)
}

// findRule returns the index of the rule for key, or -1.
func (g *grammar) findRule(key string) int {
	return slices.IndexFunc(g.rules, func(r *keyRule) bool { return key != "" && (r.key == key || r.alias == key) })
}

func (g *grammar) yieldKeys(yield func(string) bool) {
	for _, r := range g.rules {
		if r.key != "" && !yield(r.key) {
			return
		}
	}
}
