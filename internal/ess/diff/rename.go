package diff

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/tidwall/gjson"

	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// renameGroup is the key that a removal and an addition must have in common to be one rename.
type renameGroup struct {
	added *delta.Kind
	// subject is the declaration, for a member.
	subject string
	// similarityKey is the content that the two have in common.
	similarityKey string
}

type renameCandidates struct{ removed, added []*delta.Change }

// linkRenames sets Change.Rename on each removal and addition that probably are one rename. It changes no verdict.
func linkRenames(changes []delta.Change) {
	for _, candidates := range groupForRename(changes, stripNameFromContent) {
		if len(candidates.removed) == 1 && len(candidates.added) == 1 {
			linkRename(candidates.removed[0], candidates.added[0])
		} else {
			candidates.linkSimilarNames()
		}
	}
	for _, candidates := range groupForRename(changes, func(*delta.Change) (string, bool) { return "", true }) {
		candidates.linkSimilarNames()
	}
}

// groupForRename groups the unlinked removals and additions by kind, subject and the result of getKey.
func groupForRename(changes []delta.Change, getKey func(*delta.Change) (string, bool)) map[renameGroup]renameCandidates {
	groups := map[renameGroup]renameCandidates{}
	for _, removals := range []bool{true, false} {
		for i := range changes {
			change := &changes[i]
			if change.Rename != "" || !isRenamable(change.Kind) || removals != (change.Content.After == nil) {
				continue
			}
			key, hasKey := getKey(change)
			if !hasKey {
				continue
			}
			group := renameGroup{added: change.Kind, similarityKey: key}
			if change.Kind.MemberKey != "" {
				group.subject = change.Subject
			}
			if removals {
				group.added = change.Kind.Mirror()
				groups[group] = renameCandidates{removed: append(groups[group].removed, change)}
			} else if found, ok := groups[group]; ok {
				groups[group] = renameCandidates{found.removed, append(found.added, change)}
			}
		}
		if len(groups) == 0 {
			break
		}
	}
	return groups
}

func isRenamable(kind *delta.Kind) bool {
	noun := strings.TrimSuffix(strings.TrimSuffix(kind.Name, "added"), "removed")
	return slices.Contains([]string{"", "field-", "input-", "variant-", "outcome-", "transition-", "setting-"}, noun)
}

func getChangedName(change *delta.Change) string { return cmp.Or(change.Member, change.Subject) }

// stripNameFromContent returns the added or removed content without its name, as a similarity key. Variants and
// domains have little other content, so a variant's key is its wire name and a domain has no key.
func stripNameFromContent(change *delta.Change) (string, bool) {
	content := change.Content.After
	if content == nil {
		content = change.Content.Before
	}
	name := model.Quote(getChangedName(change))
	if change.Kind.Category == model.KindType && change.Kind.MemberKey == "variant" {
		if wire := gjson.GetBytes(content, "wire"); wire.Exists() || content.Kind() == '"' {
			return cmp.Or(wire.Str, change.Member), true
		}
	}
	// Without the closing quote the name also matches where it starts another, as in E.State.
	if change.Member == "" {
		name = name[:len(name)-1]
	}
	return string(bytes.ReplaceAll(content, name, nil)), change.Kind.Category != model.KindDomain
}

func linkRename(removed, added *delta.Change) {
	removed.Rename, added.Rename = added.ID(), removed.ID()
}

// linkSimilarNames links each removal and addition whose names are mutually nearest.
func (c renameCandidates) linkSimilarNames() {
	const maxPairs = 64 * 64 // beyond this, a hint is not worth the quadratic search
	if len(c.removed)*len(c.added) > maxPairs {
		return
	}
	for _, removed := range c.removed {
		if added := findNearestName(removed, c.added); added != nil && findNearestName(added, c.removed) == removed {
			linkRename(removed, added)
		}
	}
}

// findNearestName returns the candidate whose local name has the smallest edit distance from target's.
// It returns nil on a tie, or if the distance exceeds a quarter of the longer name.
func findNearestName(target *delta.Change, candidates []*delta.Change) *delta.Change {
	getLocalName := func(change *delta.Change) string {
		if change.Member == "" {
			// A state enum is compared by its entity's name.
			return strings.ToLower(model.LastSegment(strings.TrimSuffix(change.Subject, model.StateSuffix)))
		}
		return strings.ToLower(change.Member)
	}
	var best *delta.Change
	name, minDistance := getLocalName(target), -1
	for _, candidate := range candidates {
		other := getLocalName(candidate)
		distance := levenshtein.ComputeDistance(name, other)
		switch {
		case 4*distance > max(len(name), len(other)):
		case minDistance < 0 || distance < minDistance:
			best, minDistance = candidate, distance
		case distance == minDistance:
			best = nil
		}
	}
	return best
}
