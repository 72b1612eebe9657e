package delta

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"ripple/internal/base/jsonfile"
)

// Read parses and validates an `ess-diff` document; name is the file name for errors. It keeps the declared
// version, so writing the result reproduces the document. The error for a well-formed but inconsistent
// document is Problems. The changes of an unclassified document have no verdicts.
func Read(name string, data []byte) (Document, error) {
	var wire wireDocument
	var raw jsontext.Value
	if err := cmp.Or(jsonfile.Unmarshal(name, data, &raw), jsonfile.Unmarshal(name, data, &wire)); err != nil {
		return Document{}, err
	}
	p := parser{name: name, data: data}
	root := jsonNode{value: gjson.ParseBytes(raw)}
	p.requireExactKeys(root, []string{"format", "before", "after", "changes"})
	document := Document{&Delta{Before: wire.Before, After: wire.After}, p.parseVersion(root.getChild("format"))}
	document.Delta.Rules = RulesAt(document.Version)
	p.validateRevision(root.getChild("before"))
	p.validateRevision(root.getChild("after"))
	for i, entry := range root.getChild("changes").value.Array() {
		document.Delta.Changes = append(document.Delta.Changes, p.parseChange(jsonNode{entry, "/changes/" + jsontext.Pointer(strconv.Itoa(i))}, wire.Changes[i]))
	}
	if p.err != nil {
		return Document{}, p.err
	}
	if problems := validateDocument(document, wire.Changes); len(problems) > 0 {
		return Document{}, problems
	}
	return document, nil
}

var (
	namePattern   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z][\w-]*(\.[A-Za-z][\w-]*)*$`) })
	digestPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[0-9a-f]{64}$`) })
)

// jsonNode is a value of the document and its JSON pointer.
type jsonNode struct {
	value   gjson.Result
	pointer jsontext.Pointer
}

func (n jsonNode) getChild(key string) jsonNode {
	return jsonNode{n.value.Get(key), n.pointer.AppendToken(key)}
}

// parser validates what the document's Go types cannot express, and keeps the first error.
type parser struct {
	name string
	data []byte
	err  error
}

func (p *parser) expect(condition bool, node jsonNode, format string, args ...any) {
	if !condition && p.err == nil {
		p.err = jsonfile.ErrorAt(p.name, p.data, node.pointer, fmt.Sprintf(format, args...))
	}
}

func (p *parser) requireKeys(object jsonNode, keys ...string) {
	for _, key := range keys {
		p.expect(object.value.Get(key).Type != gjson.Null, object, "missing key %q", key)
	}
}

// requireExactKeys is requireKeys that also rejects any key that is neither required nor optional.
func (p *parser) requireExactKeys(object jsonNode, required []string, optional ...string) {
	p.requireKeys(object, required...)
	for key := range object.value.ForEach {
		p.expect(slices.Contains(required, key.Str) || slices.Contains(optional, key.Str), object.getChild(key.Str), "unknown key %q", key.Str)
	}
}

func (p *parser) parseVersion(format jsonNode) int {
	digits, found := strings.CutPrefix(format.value.Str, formatPrefix)
	version, err := strconv.ParseUint(digits, 10, 32)
	p.expect(found && err == nil && digits[0] != '0', format, "%q is not %s followed by a positive number", format.value.Str, formatPrefix)
	return int(version)
}

func (p *parser) validateName(name jsonNode) {
	p.expect(namePattern().MatchString(name.value.Str), name, "%q is not a name", name.value.Str)
}

func (p *parser) validateRevision(revision jsonNode) {
	p.requireKeys(revision, "system", "specification_version", "spec_digest")
	p.validateName(revision.getChild("system"))
	digest := revision.getChild("spec_digest")
	p.expect(digestPattern().MatchString(digest.value.Str), digest, "a digest is 64 lower-case hexadecimal digits")
}

func (p *parser) parseChange(entry jsonNode, wire wireEntry) Change {
	p.requireExactKeys(entry, []string{"id", "relation", "change"}, "compatibility")
	body := entry.getChild("change")
	p.requireKeys(body, "category", "subject", "changed")
	p.validateName(body.getChild("subject"))
	payload := body.getChild("changed")
	name := payload.getChild("kind")
	kind := FindKind(wire.Change.Category, name.value.Str)
	p.expect(kind != nil && kind.Since != StrictOnly, name, "unknown %s kind %q", wire.Change.Category, name.value.Str)
	if p.err != nil {
		return Change{}
	}
	change := Change{
		Kind: kind, Subject: wire.Change.Subject, Member: decodeText(p.parsePayloadValue(payload, kind.MemberKey, textShape)),
		Before: p.parsePayloadValue(payload, kind.BeforeKey, kind.shape), After: p.parsePayloadValue(payload, kind.AfterKey, kind.shape),
	}
	if kind.Name == "representation-changed" {
		change.Admits = p.parseAdmits(payload.getChild("admits"))
	}
	if declared := wire.Compatibility; declared != nil {
		p.requireExactKeys(entry.getChild("compatibility"), []string{"verdict", "callers", "readers", "history"}, "uses", "shapes", "narrows")
		change.Compatibility = Compatibility{Uses: *cmp.Or(declared.Uses, new(Uses)), Shapes: declared.Shapes, Narrows: declared.Narrows}
		change.ClassifyAsESS()
	}
	return change
}

func (p *parser) parsePayloadValue(payload jsonNode, key string, shape payloadShape) jsontext.Value {
	field := payload.getChild(key)
	if key == "" || shape.isOmissible() && !field.value.Exists() {
		return nil
	}
	value := jsontext.Value(cmp.Or(field.value.Raw, "null"))
	p.expect(value.Compact() == nil && shape.matches(value), field, "%q is missing or of the wrong JSON type", key)
	return value
}

// parseAdmits returns nil if the key is absent or null.
func (p *parser) parseAdmits(field jsonNode) (admits *Admits) {
	if field.value.Type == gjson.Null {
		return nil
	}
	p.requireExactKeys(field, []string{"before", "after"})
	err := json.Unmarshal([]byte(field.value.Raw), &admits, json.RejectUnknownMembers(true))
	p.expect(err == nil, field, `"before" and "after" in "admits" must be objects with only "alphabet" (text), "prefixes" and "invariants" (lists of text)`)
	return admits
}
