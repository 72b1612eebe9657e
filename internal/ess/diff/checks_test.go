package diff_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
)

// checkDelta checks the invariants of every delta: order, kinds, content, rules and JSON round trips.
func checkDelta(t *testing.T, d *delta.Delta) {
	t.Helper()
	for i := range d.Changes {
		change := &d.Changes[i]
		if i > 0 && d.Changes[i-1].Compare(change) >= 0 {
			t.Errorf("%s is repeated or out of order", change.ID())
		}
		if !d.Rules.Includes(change.Kind) {
			t.Errorf("%s has no kind %s", d.Rules, change.Kind.ID())
		}
		if bytes.Equal(change.Content.Before, change.Content.After) != change.IsUnclassified() {
			t.Errorf("%s has the content %s in both revisions", change.ID(), change.Content.After)
		}
		rule := change.Compatibility.Rule
		followsRename := rule == delta.RuleFollows && slices.ContainsFunc(d.Changes, func(c delta.Change) bool { return c.Compatibility.Rule == delta.RuleSameWire })
		if d.Rules == delta.Strict && !slices.Contains(change.Kind.Strict, rule) && rule != delta.RuleESSTypeUse && !followsRename {
			t.Errorf("the table does not list the rule %s for %s", rule, change.Kind.ID())
		}
	}

	stored := testutil.Must(json.Marshal(d))(t)
	var restored delta.Delta
	testutil.RequireNoError(t, json.Unmarshal(stored, &restored))
	assertEqual(t, "the stored delta", d, &restored)

	if d.Rules != delta.Strict {
		checkDocument(t, d, false)
		checkDocument(t, d, true)
	}
}

// checkDocument writes d as an `ess-diff` document, and checks that reading and rewriting it changes nothing.
func checkDocument(t *testing.T, d *delta.Delta, classify bool) {
	t.Helper()
	document := testutil.Must(d.Document(classify))(t)
	var written, rewritten bytes.Buffer
	testutil.RequireNoError(t, document.Write(&written))
	read := testutil.Must(delta.Read("delta.json", written.Bytes()))(t)
	testutil.RequireNoError(t, read.Write(&rewritten))
	assertEqual(t, "the document written again", written.String(), rewritten.String())
	assertEqual(t, "the clauses read", formatChanges(d, (*delta.Change).Text), formatChanges(read.Delta, (*delta.Change).Text))
}

// checkMirror checks that backward, the delta with before and after swapped, mirrors forward.
func checkMirror(t *testing.T, forward, backward *delta.Delta) {
	t.Helper()
	mirrors := map[string]*delta.Change{}
	for i := range backward.Changes {
		mirrors[backward.Changes[i].ID()] = &backward.Changes[i]
	}
	assertEqual(t, "the number of changes of the reverse delta", len(forward.Changes), len(backward.Changes))
	assertEqual(t, "the unclassified differences of the reverse delta", slices.Sorted(slices.Values(listUnclassified(forward))), slices.Sorted(slices.Values(listUnclassified(backward))))
	for _, change := range forward.Changes {
		id := getMirrorID(change)
		mirror := mirrors[id]
		if mirror == nil {
			t.Errorf("%s has no mirror %s", change.ID(), id)
			continue
		}
		assertEqual(t, "the content of "+id, delta.Content{Before: change.Content.After, After: change.Content.Before}, mirror.Content)
		assertEqual(t, "the uses of "+id, change.Compatibility.Uses, mirror.Compatibility.Uses)
		if mirror.Kind == change.Kind {
			assertEqual(t, "the payload of "+id, [2]string{string(change.After), string(change.Before)}, [2]string{string(mirror.Before), string(mirror.After)})
		}
		opposite := [...]delta.Relation{delta.Changed: delta.Changed, delta.Expanded: delta.Narrowed, delta.Narrowed: delta.Expanded}
		assertEqual(t, "the relation of "+id, opposite[change.Relation()], mirror.Relation())
	}
}

func getMirrorID(change delta.Change) string {
	change.Kind = change.Kind.Mirror()
	return change.ID()
}

// listUnmirroredRules lists the changes of backward whose rule is not the mirror of the rule in forward.
func listUnmirroredRules(forward, backward *delta.Delta) []string {
	var lines []string
	for _, change := range forward.Changes {
		expected, hasMirror := mirrorRules[change.Compatibility.Rule]
		for _, mirror := range backward.Changes {
			if mirror.ID() == getMirrorID(change) && hasMirror && mirror.Compatibility.Rule != expected {
				lines = append(lines, formatVerdictAndRule(&mirror))
			}
		}
	}
	return lines
}
