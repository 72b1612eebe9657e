package diff

import (
	"bytes"
	"cmp"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// comparison collects what differs between two models.
type comparison struct {
	before, after *model.Model
	rules         delta.Rules
	// compareCopies keeps copied values for the residual; see ignoreCopies.
	compareCopies bool

	changes      []*delta.Change
	unclassified []delta.UnclassifiedDifference
	// requiredVersion is the oldest `ess-diff` version whose rule set finds the same changes.
	requiredVersion int
	// issuersChanged is set if a command became, or stopped being, issued only by the system.
	issuersChanged bool
}

// supportsVersion reports whether the rule set has a feature that an `ess-diff` version introduced.
// Every test of the version goes through it, so that requiredVersion is complete.
func (c *comparison) supportsVersion(version int) bool {
	supported := version <= c.rules.Version()
	if supported {
		c.requiredVersion = max(c.requiredVersion, version)
	}
	return supported
}

func (c *comparison) isStrict() bool { return c.rules == delta.Strict }

// compareEntry compares the two versions of one declaration, or of the header.
func (c *comparison) compareEntry(pair entryPair) {
	present := cmp.Or(pair.after, pair.before)
	s := scope{comparison: c, category: present.Ref.Kind, subject: cmp.Or(present.Ref.Name, c.after.System().System)}
	if pair.before == nil || pair.after == nil {
		s.reportAddedOrRemoved(pair)
		return
	}
	declarationComparers[s.category](s, pair)
	s.compareUnknownKeys(pair)
}

var declarationComparers = [...]func(scope, entryPair){
	model.KindSystem:    newDeclarationComparer(scope.compareSystem),
	model.KindDomain:    newDeclarationComparer(scope.compareDomain),
	model.KindType:      newDeclarationComparer(scope.compareType),
	model.KindEntity:    newDeclarationComparer(scope.compareEntity),
	model.KindCommand:   newDeclarationComparer(scope.compareCommand),
	model.KindEvent:     newDeclarationComparer(scope.compareEvent),
	model.KindError:     newDeclarationComparer(scope.compareError),
	model.KindView:      newDeclarationComparer(scope.compareView),
	model.KindActor:     newDeclarationComparer(scope.compareActor),
	model.KindComponent: newDeclarationComparer(scope.compareComponent),
	model.KindBinding:   newDeclarationComparer(scope.compareBinding),
}

// newDeclarationComparer returns a function that calls compare on shallow copies of a pair, then adds the remaining
// differences to the residual. compare may assign to a copy's fields, but not through its pointers or slices.
func newDeclarationComparer[T any, P interface {
	*T
	model.Declaration
}](compare func(scope, P, P)) func(scope, entryPair) {
	return func(s scope, pair entryPair) {
		before, after := *model.As[P](pair.before), *model.As[P](pair.after)
		compare(s, &before, &after)
		compareResidual(s, &before, &after)
	}
}

// reportAddedOrRemoved reports a declaration that only one revision has.
func (s scope) reportAddedOrRemoved(pair entryPair) {
	getContent := func(entry *model.Decl) jsontext.Value {
		if entry == nil {
			return nil
		}
		if s.category == model.KindDomain { // without its members, which have changes of their own
			return encodeSparse(model.Domain{Name: s.subject, Naming: model.As[*model.Domain](entry).Naming})
		}
		return entry.JSON
	}
	name, contents := formatPartKind("", pair.before == nil, pair.after == nil), delta.Content{Before: getContent(pair.before), After: getContent(pair.after)}
	if s.supportsKind(name) {
		s.reportChange(name, nil, nil, contents)
	} else {
		s.addUnclassified(contents)
	}
}

// formatPartKind returns the kind name for a part that either revision may lack: prefix plus "added", "removed" or "changed".
func formatPartKind(prefix string, absentBefore, absentAfter bool) string {
	switch {
	case absentBefore == absentAfter:
		return prefix + "changed"
	case absentBefore:
		return prefix + "added"
	}
	return prefix + "removed"
}

// scope is the current position of a comparison within one declaration.
type scope struct {
	*comparison
	category model.Kind
	subject  string
	path     *pathSegment
	// member and content are the name and the complete content of the enclosing member, if any.
	member  string
	content *delta.Content
}

type pathSegment struct {
	parent *pathSegment
	key    string
}

func (s scope) withPath(keys ...string) scope {
	for _, key := range keys {
		s.path = &pathSegment{s.path, key}
	}
	return s
}

// enterMember returns the scope of the named member. before or after may be nil.
func enterMember[T any](s scope, name string, before, after *T) scope {
	s.member, s.content = name, &delta.Content{}
	if before != nil {
		s.content.Before = model.JSONOf(before)
	}
	if after != nil {
		s.content.After = model.JSONOf(after)
	}
	return s.withPath(name)
}

func (s scope) supportsKind(kind string) bool {
	return s.supportsVersion(delta.FindKind(s.category, kind).Since)
}

// reportChange appends a change of the named kind and returns it. content is ignored if the kind has a member.
func (s scope) reportChange(name string, before, after jsontext.Value, content delta.Content) *delta.Change {
	change := &delta.Change{Kind: delta.FindKind(s.category, name), Subject: s.subject, Content: content}
	if change.Kind.BeforeKey != "" {
		change.Before = before
	}
	if change.Kind.AfterKey != "" {
		change.After = after
	}
	if change.Kind.MemberKey != "" {
		change.Member, change.Content = s.member, *s.content
	}
	change.Path = buildSourcePath(change)
	// ESS owes everything for a domain's documentation, which generated artifacts repeat.
	change.OwesWhole = !s.isStrict() && s.category == model.KindDomain && change.Kind.Documentation
	s.changes = append(s.changes, change)
	return change
}

// takeValue returns *source and zeroes it, which excludes it from the residual.
func takeValue[T any](source *T) T {
	var value T
	value, *source = *source, value
	return value
}

// ignoreValues zeroes a value that is deliberately not compared.
func ignoreValues[T any](before, after *T) {
	takeValue(before)
	takeValue(after)
}

// ignoreCopies zeroes a value that duplicates content whose change is reported elsewhere. If the first
// pass reports no change, only the copy differs, and a second pass keeps it for the residual.
func ignoreCopies[T any](s scope, before, after *T) {
	if !s.compareCopies {
		ignoreValues(before, after)
	}
}

// diffAsJSON returns both values as JSON and whether they differ. A nil list equals an empty one.
func diffAsJSON[T any](before, after *T) (delta.Content, bool) {
	if reflect.DeepEqual(before, after) {
		return delta.Content{}, false
	}
	content := delta.Content{Before: model.JSONOf(before), After: model.JSONOf(after)}
	return content, !bytes.Equal(content.Before, content.After)
}

// compareValues reports a change of the kind if before and after differ, and zeroes both. encode builds
// the payload. If the rule set lacks the kind, the values remain for the residual.
func compareValues[T any](s scope, kind string, before, after *T, encode func(T) jsontext.Value) {
	if content, differs := diffAsJSON(before, after); differs && s.supportsKind(kind) {
		s.reportChange(kind, encode(takeValue(before)), encode(takeValue(after)), content)
	}
}

// compareText is compareValues for strings. "" is replaced by fallback, and is encoded as null if fallback is "" too.
func compareText(s scope, kind string, before, after *string, fallback string) {
	if *before, *after = cmp.Or(*before, fallback), cmp.Or(*after, fallback); *before != *after {
		compareValues(s, kind, before, after, encodeOptionalText)
	}
}

func encodeOptionalText(text string) jsontext.Value {
	if text == "" {
		return encodeNull()
	}
	return model.Quote(text)
}

func encodeNull() jsontext.Value { return jsontext.Value("null") }

// encodeJSON is the payload encoder that writes value unchanged.
func encodeJSON[T any](value T) jsontext.Value { return model.JSONOf(value) }

// newTextEncoder returns a payload encoder that writes the result of format, or null for "".
func newTextEncoder[T any](format func(T) string) func(T) jsontext.Value {
	return func(value T) jsontext.Value { return encodeOptionalText(format(value)) }
}

// newListEncoder returns a payload encoder that writes the result of format for each item.
func newListEncoder[T any](format func(T) string) func([]T) jsontext.Value {
	return func(items []T) jsontext.Value { return encodeJSON(sliceutil.Map(items, format)) }
}

// encodeSparse encodes value without its zero fields, and so without those that takeValue cleared.
func encodeSparse[T any](value T) jsontext.Value {
	return model.JSONOf(value, json.OmitZeroStructFields(true))
}
