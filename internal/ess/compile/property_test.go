package compile_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"go.yaml.in/yaml/v4"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/dev/bench/synth"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/diff"
	"ripple/internal/ess/model"
	"ripple/internal/ess/syntax"
	"ripple/internal/source"
)

func parseLibrary(tb testing.TB) *yaml.Node {
	tb.Helper()
	var document yaml.Node
	if err := yaml.Load([]byte(editLibrary(tb)), &document); err != nil {
		tb.Fatal(err)
	}
	return document.Content[0]
}

func newScalarNode(value string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: value} }

// splitIntoFiles distributes the declarations of root randomly over up to four files.
func splitIntoFiles(random *rand.Rand, root *yaml.Node) []*yaml.Node {
	files := make([]*yaml.Node, 1+random.IntN(4))
	for i := range files {
		files[i] = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{newScalarNode("domain"), newScalarNode("lib.loan")}}
	}
	header := files[random.IntN(len(files))]
	for entry := range slices.Chunk(root.Content, 2) {
		key, value := entry[0], entry[1]
		if value.Kind != yaml.SequenceNode || key.Value == "preconditions" {
			if key.Value != "domain" {
				header.Content = append(header.Content, key, value)
			}
			continue
		}
		lists := make([]*yaml.Node, len(files))
		for i, file := range files {
			lists[i] = &yaml.Node{Kind: yaml.SequenceNode}
			file.Content = append(file.Content, newScalarNode(key.Value), lists[i])
		}
		for _, i := range random.Perm(len(value.Content)) {
			list := lists[random.IntN(len(lists))]
			list.Content = append(list.Content, value.Content[i])
		}
	}
	return files
}

// randomizeStyle randomizes quoting, anchors, flow style, key order and the spacing in guards.
func randomizeStyle(random *rand.Rand, n *yaml.Node, key string, seen map[string]*yaml.Node) {
	if n.Kind == yaml.ScalarNode && n.Tag == "!!str" {
		if slices.Contains([]string{"when", "where", "filter", "predicate"}, key) {
			space := strings.Repeat(" ", random.IntN(3))
			n.Value = strings.NewReplacer(" == ", space+"=="+space, " < ", "<"+space, " > ", space+">").Replace(n.Value)
		}
		n.Style = []yaml.Style{0, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle}[random.IntN(3)]
		if first := seen[n.Value]; first != nil && random.IntN(3) == 0 {
			first.Anchor = fmt.Sprintf("a%p", first)
			*n = yaml.Node{Kind: yaml.AliasNode, Value: first.Anchor, Alias: first}
		} else if first == nil {
			seen[n.Value] = n
		}
		return
	}
	if n.Kind == yaml.ScalarNode {
		return
	}
	if n.Style = []yaml.Style{0, 0, yaml.FlowStyle}[random.IntN(3)]; n.Kind == yaml.SequenceNode {
		for _, item := range n.Content {
			randomizeStyle(random, item, key, seen)
		}
		return
	}
	entries := slices.Collect(slices.Chunk(slices.Clone(n.Content), 2))
	random.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
	n.Content = slices.Concat(entries...)
	for _, entry := range entries {
		randomizeStyle(random, entry[1], entry[0].Value, seen)
	}
}

// randomizeEncoding adds comments, and randomly CRLF line endings, a BOM or UTF-16 encoding.
func randomizeEncoding(random *rand.Rand, text string) string {
	text = "# Ünïcödé 图书馆\n---\n" + strings.ReplaceAll(text, ":\n", ": # a comment\n\n")
	if random.IntN(2) == 0 {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	switch random.IntN(4) {
	case 0:
		return "\ufeff" + text
	case 1:
		var wide []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
			wide = append(wide, byte(unit), byte(unit>>8))
		}
		return string(wide)
	default:
		return text
	}
}

func formatYAML(tb testing.TB, n *yaml.Node) string {
	tb.Helper()
	return string(testutil.Must(yaml.Dump(n, yaml.WithLineWidth(-1)))(tb))
}

func TestCompile_DigestIgnoresLayout(t *testing.T) {
	expected := testutil.Must(compileText(editLibrary(t)))(t).Digest()
	for seed := range uint64(testutil.SampleCount(60)) {
		random := rand.New(rand.NewPCG(seed, 1))
		var texts []string
		for _, file := range splitIntoFiles(random, parseLibrary(t)) {
			randomizeStyle(random, file, "", map[string]*yaml.Node{})
			texts = append(texts, randomizeEncoding(random, formatYAML(t, file)))
		}
		if m, err := compileText(texts...); err != nil || m.Digest() != expected {
			t.Fatalf("seed %d: %v\n%s", seed, err, strings.Join(texts, "\n=====\n"))
		}
	}
}

func TestCompile_SourceEqualsCompiledJSON(t *testing.T) {
	for _, text := range []string{editLibrary(t), editLibrary(t, "ess/37", "ess/41", "    provided: true", "    readers: [@Reader]")} {
		m := testutil.Must(compileText(text))(t)
		read := testutil.Must(compile.New().Compile([]source.File{source.NewFile("model.json", []byte(formatPretty(t, m)))}))(t)
		if d := testutil.Must(diff.Compare(m, read, delta.Strict))(t); len(d.Changes) != 0 || read.Digest() != m.Digest() {
			t.Errorf("changes %v, digests %s and %s", d.Changes, m.Digest(), read.Digest())
		}
	}
}

func listDescendants(n *yaml.Node) []*yaml.Node {
	all := []*yaml.Node{n}
	for _, child := range n.Content {
		all = append(all, listDescendants(child)...)
	}
	return all
}

// mutateTree makes one random edit in root, and returns a function that reverts it.
func mutateTree(random *rand.Rand, root *yaml.Node, donors []*yaml.Node) (undo func()) {
	nodes := listDescendants(root)
	n := nodes[random.IntN(len(nodes))]
	original := *n
	switch step := map[yaml.Kind]int{yaml.SequenceNode: 1, yaml.MappingNode: 2}[n.Kind]; {
	case len(n.Content) > 0 && random.IntN(4) > 0:
		index := random.IntN(len(n.Content)/step) * step
		if n.Content = slices.Clone(n.Content); step == 1 && random.IntN(3) == 0 {
			n.Content = append(n.Content, n.Content[index])
		} else {
			n.Content = slices.Delete(n.Content, index, index+step)
		}
	case n != root:
		*n = *donors[random.IntN(len(donors))]
	}
	return func() { *n = original }
}

func formatResult(m *model.Model, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(m.Digest(), m.Unestablished, m.Notes)
}

// newSplittableFile returns a file of text that is large enough to be parsed in chunks.
func newSplittableFile(path, text string) source.File {
	return source.NewFile(path, []byte("#YAML 1.2\n"+strings.Repeat("#"+strings.Repeat(" ", 100)+"\n", 50)+"---\n"+text))
}

// compileWholeFiles compiles splittable files with a new compiler, and with a directive, which prevents chunks.
func compileWholeFiles(files []source.File) (*model.Model, error) {
	return compile.New().Compile(sliceutil.Map(files, func(f source.File) source.File {
		return source.NewFile(f.Path, append([]byte("%"), f.Data[1:]...))
	}))
}

// Most of the edits are invalid, so this also checks that the compiler does not panic on them.
func TestCompile_IncrementalEqualsPlain(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	donors := listDescendants(parseLibrary(t))
	compiler, accepted := compile.New(), 0
	for _, format := range []string{"ess/37", "ess/41", "ess/37"} {
		root := parseLibrary(t)
		root.Content[1].Value = format
		trees := splitIntoFiles(random, root)
		files := make([]source.File, len(trees))
		write := func(i int) {
			files[i] = newSplittableFile(fmt.Sprint(i, ".yaml"), formatYAML(t, trees[i]))
		}
		for i := range trees {
			write(i)
		}
		for step := range testutil.SampleCount(250) {
			i := random.IntN(len(trees))
			previous, undo := files[i], mutateTree(random, trees[i], donors)
			write(i)
			m, err := compiler.Compile(files)
			if actual, expected := formatResult(m, err), formatResult(compileWholeFiles(files)); actual != expected {
				t.Fatalf("%s step %d\nreused: %s\nfresh: %s", format, step, actual, expected)
			}
			if _, chunks := syntax.Split(files[i].Data); err == nil && len(chunks) > 0 {
				accepted++
			}
			if err != nil || step%4 > 0 {
				undo()
				files[i] = previous
			}
		}
	}
	if accepted < 50 && !testutil.IsRaceEnabled {
		t.Errorf("only %d edits compiled in chunks, expected at least 50", accepted)
	}
}

func TestCompile_ReusesUnchangedDeclarations(t *testing.T) {
	system, compiler := synth.New(500, 1), compile.New()
	previous := testutil.Must(compiler.Compile(testutil.Must(source.Discover(system.Files()))(t)))(t)
	for range testutil.SampleCount(20) {
		system.Revise(2)
		files := testutil.Must(source.Discover(system.Files()))(t)
		m := testutil.Must(compiler.Compile(files))(t)
		if fresh := testutil.Must(compile.New().Compile(files))(t); m.Digest() != fresh.Digest() {
			t.Fatalf("digest %s, expected %s", m.Digest(), fresh.Digest())
		}
		for _, d := range m.Decls {
			if before := previous.Find(d.Ref.Kind, d.Ref.Name); before != nil && before.Hash == d.Hash && before != d {
				t.Fatalf("%s is unchanged, but has a new entry", d.Ref)
			}
		}
		previous = m
	}
}

func TestCompile_ChunkFollowsDomain(t *testing.T) {
	compiler := compile.New()
	testutil.Must(compiler.Compile([]source.File{newSplittableFile("a.yaml", editLibrary(t))}))(t)
	moved := []source.File{newSplittableFile("a.yaml", editLibrary(t, "domain: lib.loan", "domain: lib.other"))}
	testutil.RequireEqual(t, "the result", formatResult(compileWholeFiles(moved)), formatResult(compiler.Compile(moved)))
}

func FuzzCompile(f *testing.F) {
	f.Add(editLibrary(f))
	f.Add(editLibrary(f, "ess/37", "ess/41"))
	f.Fuzz(func(t *testing.T, text string) {
		m, err := compileText(text)
		if err != nil {
			return
		}
		if read, err := model.FromJSON([]byte(formatPretty(t, m))); err != nil || read.Digest() != m.Digest() {
			t.Errorf("the model does not round-trip: %v", err)
		}
	})
}
