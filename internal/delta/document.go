package delta

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
)

const formatPrefix = "ess-diff/"

// Document is a delta at one version of ESS's `ess-diff` format. It marshals as that format.
type Document struct {
	Delta   *Delta
	Version int
}

// ErrStrict is returned for a strict delta, whose verdicts must not appear under ESS's format identifier.
var ErrStrict = errors.New("a delta under the strict rules is not an ess-diff document: write it as ripple-diff/1")

// Document returns d at the oldest version that can represent it, but at least `ess-diff/2`. Documents
// from `ess-diff/14` on are classified, so a change that needs such a version implies classify.
func (d *Delta) Document(classify bool) (Document, error) {
	if d.Rules == Strict {
		return Document{}, ErrStrict
	}
	classified := d.Classified(classify)
	version := defaultVersion
	if classified {
		version = ClassifiedVersion
	}
	for i := range d.Changes {
		version = max(version, d.Changes[i].getMinimumVersion(classified))
	}
	return Document{d, version}, nil
}

// Classified reports whether a report on d shows compatibility: if requested, or if its rules or changes require it.
func (d *Delta) Classified(requested bool) bool {
	requiresClassification := func(c Change) bool { return c.getMinimumVersion(false) >= ClassifiedVersion }
	return requested || d.Rules == Strict || slices.ContainsFunc(d.Changes, requiresClassification)
}

// Classified reports whether the document's changes carry `compatibility`.
func (d Document) Classified() bool { return d.Version >= ClassifiedVersion }

// Format returns the format identifier, such as "ess-diff/14".
func (d Document) Format() string { return formatPrefix + strconv.Itoa(d.Version) }

// ConvertTo returns the document at another version, or an error if that would lose content.
func (d Document) ConvertTo(version int) (Document, error) {
	target := Document{d.Delta, version}
	if version < 1 || version > NewestVersion {
		return Document{}, fmt.Errorf("%s is not implemented: versions go from 1 to %d", target.Format(), NewestVersion)
	}
	for i := range d.Delta.Changes {
		change := &d.Delta.Changes[i]
		if needed := change.getMinimumVersion(d.Classified() && target.Classified()); needed > version {
			return Document{}, fmt.Errorf("%s is not representable in %s: it needs %s%d", change.ID(), target.Format(), formatPrefix, needed)
		}
	}
	switch {
	case d.Classified() && !target.Classified():
		return Document{}, fmt.Errorf("a classified delta needs %s%d or later, not %s", formatPrefix, ClassifiedVersion, target.Format())
	case !d.Classified() && target.Classified():
		return Document{}, fmt.Errorf("%s carries compatibility, and this delta is not classified", target.Format())
	}
	return target, nil
}

// getMinimumVersion returns the oldest version that can represent the change, with or without its evidence.
func (c *Change) getMinimumVersion(withEvidence bool) int {
	const externalCauseVersion = 10
	version := c.Kind.Since
	if c.Kind.Name == "cause-changed" && (gjson.GetBytes(c.Before, "external").Exists() || gjson.GetBytes(c.After, "external").Exists()) {
		version = externalCauseVersion
	}
	if c.Admits != nil {
		version = AdmitsVersion
	}
	if withEvidence && c.Compatibility.Shapes != nil {
		version = max(version, ShapesVersion)
	}
	if withEvidence && c.Compatibility.Narrows != NoNarrowing {
		version = max(version, NarrowsVersion)
	}
	return version
}

type wireDocument struct {
	Format  string      `json:"format"`
	Before  Revision    `json:"before"`
	After   Revision    `json:"after"`
	Changes []wireEntry `json:"changes"`
}

type wireEntry struct {
	ID            string             `json:"id"`
	Relation      Relation           `json:"relation"`
	Compatibility *wireCompatibility `json:"compatibility,omitzero"`
	Change        wireChange         `json:"change"`
}

type wireCompatibility struct {
	Verdict  Verdict `json:"verdict"`
	Verdicts `json:",inline"`
	Uses     *Uses     `json:"uses,omitzero"`
	Shapes   *Shapes   `json:"shapes,omitzero"`
	Narrows  Narrowing `json:"narrows,omitzero"`
}

type wireChange struct {
	Category model.Kind     `json:"category"`
	Subject  string         `json:"subject"`
	Changed  jsontext.Value `json:"changed"`
}

// Payload returns the change's `changed` object in ESS's formats: its kind, member and values.
func (c *Change) Payload() jsontext.Value {
	payload := make([]byte, 0, 96+len(c.Before)+len(c.After))
	payload = append(append(append(payload, `{"kind":"`...), c.Kind.Name...), '"')
	appendField := func(key string, value []byte) {
		if key != "" && value != nil {
			payload = append(append(append(append(payload, `,"`...), key...), `":`...), value...)
		}
	}
	appendField(c.Kind.MemberKey, model.Quote(c.Member))
	appendField(c.Kind.BeforeKey, c.Before)
	appendField(c.Kind.AfterKey, c.After)
	if c.Admits != nil {
		appendField("admits", model.JSONOf(c.Admits))
	}
	return append(payload, '}')
}

func (c *Change) toWireEntry(classified bool) wireEntry {
	entry := wireEntry{ID: c.ID(), Relation: c.Relation(), Change: wireChange{c.Kind.Category, c.Subject, c.Payload()}}
	if classified {
		compatibility := &c.Compatibility
		entry.Compatibility = &wireCompatibility{Verdict: compatibility.Overall(), Verdicts: compatibility.Verdicts, Shapes: compatibility.Shapes, Narrows: compatibility.Narrows}
		if c.Kind.Category == model.KindType {
			entry.Compatibility.Uses = &compatibility.Uses
		}
	}
	return entry
}

// MarshalJSONTo implements json.MarshalerTo with the `ess-diff` format.
func (d Document) MarshalJSONTo(encoder *jsontext.Encoder) error {
	entries := sliceutil.MapPointers(d.Delta.Changes, func(c *Change) wireEntry { return c.toWireEntry(d.Classified()) })
	return json.MarshalEncode(encoder, wireDocument{d.Format(), d.Delta.Before, d.Delta.After, entries})
}

// Write prints the document as ESS does.
func (d Document) Write(w io.Writer) error {
	return json.MarshalEncode(jsontext.NewEncoder(w, jsontext.WithIndent("  ")), d)
}
