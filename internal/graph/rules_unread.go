package graph

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/ess/model"
)

// addUnreadMentions adds an edge to each declaration named in content of decl that Ripple cannot
// interpret. The meaning of the mention is unknown, so it uses the most general relation.
func (r *Rules) addUnreadMentions(decl *model.Decl) {
	if decl.UnreadJSON() == nil {
		return
	}
	// An identifier is unread if it occurs more often in the JSON than in the typed form, or occurs in the
	// residual. An encoding or decoding error only leaves more identifiers unread.
	typed, _ := json.Marshal(decl.Value())
	var tail model.ResidualContent
	_ = json.Unmarshal(decl.JSON, &tail)
	excess := map[string]int{}
	countIdentifiers(excess, decl.JSON, 1)
	countIdentifiers(excess, typed, -1)
	countIdentifiers(excess, tail.Residual, 1)
	for _, identifier := range slices.Sorted(maps.Keys(excess)) {
		if excess[identifier] > 0 {
			r.addMention(decl.Ref, identifier)
		}
	}
}

// addMention adds an edge to the declaration named by the longest dotted prefix of identifier: a.b.Order for a.b.Order.total.
func (r *Rules) addMention(from model.Ref, identifier string) {
	for name := identifier; name != ""; name = name[:max(strings.LastIndexByte(name, '.'), 0)] {
		isDeclared := false
		for kind := model.KindDomain; kind <= model.KindComponent; kind++ {
			if decl := r.model.Find(kind, name); decl != nil {
				if isDeclared = true; decl.Ref != from {
					r.addEdge(from, RelationTarget, decl.Ref)
				}
			}
		}
		if isDeclared {
			return
		}
	}
}

// addTypesInText adds an edge to each declared type in a type expression that is kept as text.
func (r *Rules) addTypesInText(from model.Ref, relation Relation, text string) {
	for identifier := range splitIdentifiers(text) {
		if strings.Contains(identifier, ".") {
			r.addNamed(from, relation, model.KindType, identifier)
		}
	}
}

// countIdentifiers adds weight to counts for each identifier in the keys and strings of value.
func countIdentifiers(counts map[string]int, value jsontext.Value, weight int) {
	decoder := jsontext.NewDecoder(strings.NewReader(string(value)))
	for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
		if token.Kind() == '"' {
			for identifier := range splitIdentifiers(token.String()) {
				counts[identifier] += weight
			}
		}
	}
}

func splitIdentifiers(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '.' && c != '_' && c != '-'
	})
}
