package gate

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
)

// hashContent returns Approval.Content for c. Approvals files store it, so its input must not change.
func hashContent(c *delta.Change) model.Hash {
	if c.Kind.Name == "response-changed" || c.Kind.Name == "params-changed" {
		return hashFieldList(c)
	}
	// The content of any other change may be an object whose keys are the user's names, such as `summary`.
	if c.Member == "" && !delta.IsDeclarationEdit(c.Kind.Name) || c.IsDocumentation() {
		return hashChange(c, c.Content)
	}
	strip := func(content []byte) []byte { return []byte(stripDocumentation(gjson.ParseBytes(content), false)) }
	return hashChange(c, delta.Content{Before: strip(c.Content.Before), After: strip(c.Content.After)})
}

// hashChange hashes the ID, payload and differences of c, and content. With c.Content, it is the hash of ripple-approvals/1.
func hashChange(c *delta.Change, content delta.Content) model.Hash {
	hash := sha256.New()
	add := func(parts ...[]byte) {
		for _, part := range parts {
			fmt.Fprintf(hash, "%d:%s", len(part), part)
		}
	}
	add([]byte(c.ID()), c.Before, c.After, content.Before, content.After)
	for _, difference := range c.Differences {
		add([]byte(difference.String()), difference.Content.Before, difference.Content.After)
	}
	return model.Hash(hash.Sum(nil))
}

// stripDocumentation returns the compiled JSON of a declaration or member without its documentation and that of
// its members. isNaming is set for the value of a `naming` key.
func stripDocumentation(value gjson.Result, isNaming bool) string {
	if value.IsArray() {
		items := sliceutil.Map(value.Array(), func(item gjson.Result) string { return stripDocumentation(item, false) })
		return "[" + strings.Join(items, ",") + "]"
	}
	if !value.IsObject() {
		return value.Raw
	}
	var parts []string
	name := value.Get("name")
	for key, member := range value.ForEach {
		if (isNaming || name.Exists()) && slices.Contains([]string{"summary", "display", "examples", "refs"}, key.Str) {
			continue
		}
		text := member.Raw
		if member.IsArray() || slices.Contains([]string{"naming", "body", "identity", "lifecycle"}, key.Str) {
			text = stripDocumentation(member, key.Str == "naming")
		}
		if key.Str != "naming" || text != "{}" {
			parts = append(parts, key.Raw+":"+text)
		}
	}
	if len(parts) == 1 && name.Exists() { // a variant that has only a name is compiled to a string
		return name.Raw
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// ContainsChange reports whether d has change with equal content. Its residual may have additional differences.
func ContainsChange(d *delta.Delta, change *delta.Change) bool {
	id, content := change.ID(), hashContent(change)
	return slices.ContainsFunc(d.Changes, func(other delta.Change) bool {
		if other.ID() != id {
			return false
		}
		other.Differences = slices.DeleteFunc(slices.Clone(other.Differences), func(a delta.UnclassifiedDifference) bool {
			return !slices.ContainsFunc(change.Differences, func(b delta.UnclassifiedDifference) bool {
				return a.String() == b.String() && bytes.Equal(a.Content.After, b.Content.After)
			})
		})
		return hashContent(&other) == content
	})
}
