package locate

import (
	"strconv"

	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// FindChange returns the narrowest span of a change in this revision: the changed key, else its member,
// else the list that lacks the member, else the declaration. For the residual change it returns the
// first unclassified difference that this revision has.
func (r *Revision) FindChange(c *delta.Change) (Span, bool) {
	for _, difference := range c.Differences {
		if span, found := r.FindPath(difference); found {
			return span, true
		}
	}
	return r.FindPath(delta.UnclassifiedDifference{Category: c.Kind.Category, Subject: c.Subject, Path: c.Path})
}

// FindPath returns the span of difference.Path within its declaration, or of the longest prefix that exists.
func (r *Revision) FindPath(difference delta.UnclassifiedDifference) (Span, bool) {
	switch {
	case difference.Category == model.KindSystem:
		return r.resolveSystemPath(difference.Path).computeSpan()
	case difference.Category == model.KindDomain:
		return r.locateKey(declarationKey{"domain", difference.Subject}).resolveFromFileRoot(difference.Path).computeSpan()
	case difference.Category == model.KindCommand && len(difference.Path) > 1 && difference.Path[0] == "outcomes":
		if outcome := r.locateOutcome(difference.Subject, difference.Path[1]); outcome.exists() && getItemName(outcome.value) == difference.Path[1] {
			return outcome.resolvePath(difference.Path[2:]).computeSpan()
		}
	}
	return r.locateDeclaration(difference.Category.String(), difference.Subject).resolvePath(difference.Path).computeSpan()
}

func (r *Revision) resolveSystemPath(path []string) cursor {
	if len(path) > 0 && path[0] == "workloads" {
		path = append([]string{"topology"}, path...)
	}
	if len(path) > 0 && (path[0] == "topology" || path[0] == "conversions") { // any file may declare these
		if section := r.locateKey(declarationKey{category: path[0]}); section.exists() {
			return section.resolvePath(path[1:])
		}
	}
	return r.locateKey(declarationKey{category: "system"}).resolveFromFileRoot(path)
}

// resolveFromFileRoot resolves path from the root of the cursor's file. It returns c if no segment resolves.
func (c cursor) resolveFromFileRoot(path []string) cursor {
	if match := c.getFileRoot().resolvePath(path); match.value != c.getFileRoot().value {
		return match
	}
	return c
}

// resolvePath returns the cursor at the longest prefix of path that exists. It skips a `naming` that is
// missing or lacks the next key, because its keys may be written inline.
func (c cursor) resolvePath(path []string) cursor {
	for index, segment := range path {
		next := c.resolveSegment(segment)
		if segment == "naming" && index+1 < len(path) && !next.findChild(path[index+1]).exists() && c.findChild(path[index+1]).exists() {
			continue
		}
		if !next.exists() && segment != "naming" && (segment != "variants" || c.key == nil) { // a state enum is its list of states
			break
		}
		if next.exists() {
			c = next
		}
	}
	return c
}

// resolveSegment finds one path segment: as a child, a key under `naming`, an alias or a list index.
func (c cursor) resolveSegment(name string) cursor {
	if next := c.findChild(name); next.exists() {
		return next
	}
	if next := c.findChild("naming").findChild(name); next.exists() {
		return next
	}
	for _, alias := range keyAliases[name] {
		if next := c.findChild(alias); next.exists() {
			return next
		}
	}
	if index, err := strconv.Atoi(name); err == nil && index >= 0 && index < c.countItems() {
		return c.getItem(index)
	}
	return cursor{}
}

// keyAliases maps a path segment to the source keys that it may stand for.
var keyAliases = map[string][]string{
	"when": conditionKeys, "condition": conditionKeys, "affects": {"instances"}, "may_read": {"may"},
	"subject": {"creates", "moves", "updates", "preserves", "deletes"},
}

var conditionKeys = []string{
	"when", "when_subject_state", "when_state_changes", "when_subject", "when_related",
	"external", "wrong_state", "unknown_instance", "existing_instance", "input_absent",
}
