package locate

import (
	"strings"

	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
)

// FindMention returns the line on which referrer names target. For an implicit dependency, such as
// an outcome's on its command, it returns referrer's first line.
func (r *Revision) FindMention(referrer, target model.Ref) (Span, bool) {
	construct := r.locateConstruct(referrer)
	span, found := construct.findMention(referrer, target).computeSpan()
	span.EndLine = span.Line
	return span, found
}

func (c cursor) findMention(referrer, target model.Ref) cursor {
	name := target.Name
	switch target.Kind {
	case model.KindTransition:
		name += "." + target.Member
	case model.KindOutcome:
		return c.findDeepest("replays")
	case model.KindDomain:
		if owner := c.getFileRoot().findChild("domain"); owner.exists() && owner.value.Text == name && referrer.Kind != model.KindComponent {
			return owner
		}
	}
	// An entity may be named only as the start of one of its transitions.
	for _, allowPrefix := range [...]bool{false, true} {
		if match := c.findText(func(text string) bool { return containsName(text, name, allowPrefix) }); match.exists() {
			return match
		}
	}
	return c
}

// findText returns the first key or scalar that matches. It skips prose, declared names and nested constructs.
func (c cursor) findText(matches func(string) bool) cursor {
	for _, item := range c.listItems() {
		if item.key != nil {
			switch item.key.Text {
			case "name", "naming", "summary", "display", "refs", "outcomes", "external":
				continue
			}
			if matches(item.key.Text) {
				return item
			}
		}
		if item.value.Kind == yamltree.String && matches(item.value.Text) {
			return item
		}
		if match := item.findText(matches); match.exists() {
			return match
		}
	}
	return cursor{}
}

// containsName reports whether name is a token of text or, with allowPrefix, the qualifier of one.
func containsName(text, name string, allowPrefix bool) bool {
	for token := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("<>, ", r) }) {
		if token == name || allowPrefix && strings.HasPrefix(token, name+".") {
			return true
		}
	}
	return false
}
