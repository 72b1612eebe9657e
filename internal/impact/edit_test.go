package impact_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
)

// slot is a location in a YAML tree: an item of a list, or the value of a mapping's key.
type slot struct {
	parent *yaml.Node
	index  int
	key    string // the nearest key above it
}

func (s slot) node() *yaml.Node { return s.parent.Content[s.index] }

func listSlots(node *yaml.Node, key string) []slot {
	var slots []slot
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			key = child.Value
			continue
		}
		slots = append(append(slots, slot{node, i, key}), listSlots(child, key)...)
	}
	return slots
}

// randomEdit changes one random slot of one file, regardless of the language. Many results do not compile.
func randomEdit(random *rand.Rand, base specFiles) (edited specFiles, what string) {
	path := slices.Sorted(maps.Keys(base))[random.IntN(len(base))]
	var document yaml.Node
	testutil.ValueOrPanic(0, yaml.Unmarshal(base[path].Data, &document))
	slots := listSlots(document.Content[0], "")
	if len(slots) == 0 {
		return base, "nothing"
	}
	s := slots[random.IntN(len(slots))]
	alike := slices.DeleteFunc(slices.Clone(slots), func(other slot) bool { return other.key != s.key || other.parent.Kind != s.parent.Kind })
	other := alike[random.IntN(len(alike))]
	what = fmt.Sprintf("%s:%d (%s) ", path, s.node().Line, s.key)
	scalar := func(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }
	inList := s.parent.Kind == yaml.SequenceNode
	switch choice := random.IntN(5); {
	case choice == 0 && inList:
		s.parent.Content, what = slices.Delete(s.parent.Content, s.index, s.index+1), what+"removed"
	case choice == 0:
		s.parent.Content, what = slices.Delete(s.parent.Content, s.index-1, s.index+1), what+"removed"
	case choice == 1 && inList:
		s.parent.Content, what = append(s.parent.Content, copyRenamed(other.node())), what+fmt.Sprint("gains a copy of line ", other.node().Line)
	case choice == 2 && s.node().Kind == yaml.MappingNode:
		key := []string{"summary", "display", "wire"}[random.IntN(3)]
		s.node().Content, what = append(s.node().Content, scalar(key), scalar("edited")), what+"gains "+key
	case choice == 3 && s.node().Kind == yaml.ScalarNode:
		s.parent.Content[s.index], what = copyRenamed(s.node()), what+"renamed"
	default:
		s.parent.Content[s.index], what = copyNode(other.node()), what+fmt.Sprint("replaced by line ", other.node().Line)
	}
	return base.replaceFiles(map[string]string{path: string(testutil.ValueOrPanic(yaml.Marshal(&document)))}), what
}

// behaviorKeys are the YAML keys under which behaviorEdit edits, in groups that it chooses with equal probability.
var behaviorKeys = [][]string{
	{"lifecycle"}, {"invariants"}, {"when", "when_subject", "when_related", "where", "filter"}, {"outcomes"}, {"sets", "payload"},
	{"actors"}, {"components"}, {"bindings"}, {"views"}, {"relations"}, {"types"}, {"entities"}, {"input", "response", "events", "errors"},
}

// tokenEdits replace a part of a scalar by another that is likely to compile.
var tokenEdits = []struct {
	pattern     *regexp.Regexp
	replacement string
}{
	{regexp.MustCompile(`==`), "!="}, {regexp.MustCompile(`!=`), "=="}, {regexp.MustCompile(` >=? `), " < "}, {regexp.MustCompile(` <=? `), " > "},
	{regexp.MustCompile(` ([<>])= `), " $1 "}, {regexp.MustCompile(` ([<>]) `), " $1= "}, {regexp.MustCompile(`\b(\d+)\b`), "1$1"},
	{regexp.MustCompile(`\btrue\b`), "false"}, {regexp.MustCompile(`\bfalse\b`), "true"}, {regexp.MustCompile(`^Optional<(.*)>$`), "$1"},
	{regexp.MustCompile(`^(String|Integer|Boolean|\w+\.\w+\.[A-Z]\w+)$`), "Optional<$1>"}, {regexp.MustCompile(`^String$`), "Integer"},
	{regexp.MustCompile(`^Integer$`), "Decimal"}, {regexp.MustCompile(`^references$`), "owns"}, {regexp.MustCompile(`^owns$`), "references"},
	{regexp.MustCompile(`^many$`), "one"}, {regexp.MustCompile(`^one$`), "many"}, {regexp.MustCompile(`^eventual$`), "read_your_writes"},
	{regexp.MustCompile(`^network$`), "in_process"}, {regexp.MustCompile(`^at_least_once$`), "at_most_once"},
}

// behaviorEdit changes one random slot under a key of behaviorKeys. Many results do not compile.
func behaviorEdit(random *rand.Rand, base specFiles) (edited specFiles, what string) {
	keys := behaviorKeys[random.IntN(len(behaviorKeys))]
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(base)), func(path string) bool {
		return !slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(string(base[path].Data), key+":") })
	})
	if len(paths) == 0 {
		return base, "nothing"
	}
	path := paths[random.IntN(len(paths))]
	var document yaml.Node
	testutil.ValueOrPanic(0, yaml.Unmarshal(base[path].Data, &document))
	var slots []slot
	for _, s := range listSlots(document.Content[0], "") {
		if s.parent.Kind == yaml.MappingNode && slices.Contains(keys, s.key) {
			slots = append(append(slots, s), listSlots(s.node(), s.key)...)
		}
	}
	slots = slices.DeleteFunc(slots, func(s slot) bool { return s.key == "summary" || s.key == "name" || s.key == "display" })
	if len(slots) == 0 {
		return base, "nothing"
	}
	s := slots[random.IntN(len(slots))]
	what = fmt.Sprintf("%s:%d (%s, %s) ", path, s.node().Line, keys[0], s.key) + editSlot(random, s, slots)
	return base.replaceFiles(map[string]string{path: string(testutil.ValueOrPanic(yaml.Marshal(&document)))}), what
}

// editSlot changes s, with material from slots, and returns a description of the edit.
func editSlot(random *rand.Rand, s slot, slots []slot) string {
	alike := slices.DeleteFunc(slices.Clone(slots), func(other slot) bool { return other.key != s.key || other.parent.Kind != s.parent.Kind })
	other, content, isItem := alike[random.IntN(len(alike))].node(), s.parent.Content, s.parent.Kind == yaml.SequenceNode
	switch choice := random.IntN(6); {
	case choice == 0 && isItem:
		s.parent.Content = slices.Delete(content, s.index, s.index+1)
		return "removed"
	case choice == 0:
		s.parent.Content = slices.Delete(content, s.index-1, s.index+1)
		return "removed"
	case choice == 1 && isItem:
		index := random.IntN(len(content))
		content[s.index], content[index] = content[index], content[s.index]
		return fmt.Sprint("swapped with item ", index)
	case choice == 2 && isItem:
		inserted := copyNode(other)
		if inserted.Kind == yaml.MappingNode && random.IntN(2) == 0 {
			inserted = copyRenamed(other)
		}
		s.parent.Content = slices.Insert(content, s.index, inserted)
		return fmt.Sprint("preceded by a copy of line ", other.Line)
	case choice < 4 && s.node().Kind == yaml.ScalarNode:
		for _, index := range random.Perm(len(tokenEdits)) {
			if edit := tokenEdits[index]; edit.pattern.MatchString(s.node().Value) {
				s.node().Value = edit.pattern.ReplaceAllString(s.node().Value, edit.replacement)
				return "changed to " + s.node().Value
			}
		}
	}
	content[s.index] = copyNode(other)
	return fmt.Sprint("replaced by line ", other.Line)
}

func copyNode(node *yaml.Node) *yaml.Node {
	duplicate := *node
	duplicate.Content = nil
	for _, child := range node.Content {
		duplicate.Content = append(duplicate.Content, copyNode(child))
	}
	return &duplicate
}

// copyRenamed copies a scalar with another text, or a mapping with another first value.
func copyRenamed(node *yaml.Node) *yaml.Node {
	duplicate := copyNode(node)
	if duplicate.Kind == yaml.MappingNode && len(duplicate.Content) > 1 {
		duplicate.Content[1].Value += "2"
	} else {
		duplicate.Value += "2"
	}
	return duplicate
}

// removeConstruct removes a declaration together with its users: each entry, down to that depth of
// nesting, that contains its name. A low depth takes whole declarations, and a high one their parts.
func removeConstruct(base specFiles, ref model.Ref, depth int) specFiles {
	texts := map[string]string{}
	for path, file := range base {
		var document yaml.Node
		testutil.ValueOrPanic(0, yaml.Unmarshal(file.Data, &document))
		pruneMentions(document.Content[0], ref.Name, depth)
		texts[path] = string(testutil.ValueOrPanic(yaml.Marshal(&document)))
	}
	return base.replaceFiles(texts)
}

// pruneMentions drops the list items that mention the name, and reports whether the node still does.
func pruneMentions(node *yaml.Node, name string, depth int) bool {
	if node.Kind == yaml.ScalarNode {
		return node.Value == name || strings.HasPrefix(node.Value, name+".") || strings.Contains(node.Value, name+">")
	}
	inList, mentions := node.Kind == yaml.SequenceNode, false
	if inList {
		depth--
	}
	node.Content = slices.DeleteFunc(node.Content, func(child *yaml.Node) bool {
		found := pruneMentions(child, name, depth)
		if found && inList && (depth >= 0 || child.Kind == yaml.ScalarNode) {
			return true
		}
		mentions = mentions || found
		return false
	})
	return mentions
}
