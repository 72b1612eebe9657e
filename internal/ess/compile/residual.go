package compile

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
	"ripple/internal/ess/syntax"
)

// residualEntry is unknown content under a newer header, with its path in the declaration.
type residualEntry struct {
	path  string
	value jsontext.Value
}

// keepResidual keeps value as residual content if the header is newer than NewestFormat, and returns whether it did.
func (r *resolver) keepResidual(path string, value *yamltree.Node) bool {
	if r.format <= NewestFormat {
		return false
	}
	extras := r.ensureExtras()
	extras.unreadLocations = append(extras.unreadLocations, fmt.Sprintf("`%s` in %s", path, r.describeUnit()))
	extras.residual = append(extras.residual, residualEntry{path, encodeData(value)})
	return true
}

// keepTopLevelResidual keeps or reports an unknown top-level key of f. A list of named mappings is treated
// as declarations, which may be reordered and moved between files, so each item is kept separately.
func (r *resolver) keepTopLevelResidual(f *file, unknown *syntax.UnknownContent) {
	value := &unknown.Value
	isUnnamed := func(item yamltree.Node) bool { return cmp.Or(item.Get("name"), item.Get("id")) == nil }
	switch {
	case r.format <= NewestFormat:
		r.diagnostics = append(r.diagnostics, pendingDiagnostic{Diagnostic: unknown.Diagnostic, file: f})
	case value.Kind != yamltree.List || slices.ContainsFunc(value.Items, isUnnamed):
		r.keepResidual(unknown.Path, value)
	default:
		for i := range value.Items {
			item := &value.Items[i]
			r.keepResidual(unknown.Path+"/"+cmp.Or(item.Get("name"), item.Get("id")).Text, item)
		}
	}
}

// encodeResidual encodes entries as a sorted list, so that it does not depend on the layout of the files.
func encodeResidual(entries []residualEntry) jsontext.Value {
	slices.SortFunc(entries, func(a, b residualEntry) int {
		return cmp.Or(strings.Compare(a.path, b.path), bytes.Compare(a.value, b.value))
	})
	return model.JSONOf(sliceutil.MapPointers(entries, func(r *residualEntry) model.Object[jsontext.Value] {
		return model.Object[jsontext.Value]{{Key: r.path, Value: r.value}}
	}))
}

// encodeDeclaration encodes value into r.decl. If previous has an identical entry, its pointer is reused.
func (r *resolver) encodeDeclaration(value model.Declaration, previous *model.Model) {
	if r.extras != nil && r.extras.residual != nil {
		value.SetResidual(encodeResidual(r.extras.residual))
		r.extras.residual = nil
	}
	var err error
	if r.decl, err = model.Encode(value); err != nil {
		r.reportError(syntax.Token{}, diag.InvalidValue, "", "%v", err)
		return
	}
	if previous == nil {
		return
	}
	existing := previous.Header
	if ref := r.decl.Ref; ref.Kind != model.KindSystem {
		existing = previous.Find(ref.Kind, ref.Name)
	}
	if existing != nil && existing.Hash == r.decl.Hash {
		r.decl = existing
	}
}

func describeNewerHeader(format int) string {
	return fmt.Sprintf("the header ess/%d, which is newer than ess/%d", format, NewestFormat)
}

func describeResidual(locations []string) string {
	const maxListed = 5
	if len(locations) == 0 {
		return "every key was known, but the digest may differ from ESS's"
	}
	text := strings.Join(locations[:min(maxListed, len(locations))], ", ")
	if len(locations) > maxListed {
		text += fmt.Sprintf(" and %d more", len(locations)-maxListed)
	}
	return "unknown content is compared as residual content (" + text + ")"
}
