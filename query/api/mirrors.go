package api

// MirrorsRequest selects mirrors between the latest revisions. A filter keeps a mirror if it accepts the copy or the original.
type MirrorsRequest struct {
	System string `query:"system" doc:"Keep only mirrors whose copy or original is in this system."`
	OrganizationRequest
}

// MirroredType is the copy or the original of a mirror.
type MirroredType struct {
	Ownership
	Type     string       `json:"type"`
	Revision *RevisionRef `json:"revision,omitempty" doc:"The revision that was read. Absent if the system is missing or unreadable."`
}

// Mirror is a type, and the type of another system that it copies.
type Mirror struct {
	Copy     MirroredType `json:"copy"`
	Original MirroredType `json:"original"`
}

// wrapCells returns the row of an item about m whose own cells are cells.
func (m Mirror) wrapCells(cells ...cell) []cell {
	return m.Copy.wrapCells(append([]cell{
		newCell("type", m.Copy.Type), newDetailCell("revision_id", derefOrZero(m.Copy.Revision).ID),
		newDetailCell("original_system", m.Original.System), newCell("of", m.Original.Type),
		newDetailCell("original_owners", newListCell("", m.Original.Owners).value),
		newDetailCell("original_revision_id", derefOrZero(m.Original.Revision).ID),
	}, cells...)...)
}

// MirrorFinding is one difference of a declared mirror, or the status of a mirror that has none.
type MirrorFinding struct {
	Mirror
	Status     string            `json:"status" enum:"resolved,drifted,missing-from,missing-system,unreadable-system,missing-to" doc:"As for a link of the map: from is the copy, to is the original, and resolved means no difference."`
	Difference *MirrorDifference `json:"difference,omitempty" doc:"Present if the status is drifted."`
}

// MirrorDifference is one property in which a copy differs from its original.
type MirrorDifference struct {
	Path         string `json:"path" doc:"The fields and variants from the mirrored type to the difference, joined by dots. Empty for the type itself."`
	Property     string `json:"property" doc:"What differs, such as field, field-type, variant, variant-wire-name or invariants."`
	Original     string `json:"original" doc:"Its value in the original, or empty if the original lacks it."`
	Copy         string `json:"copy" doc:"Its value in the copy, or empty if the copy lacks it."`
	OriginalType string `json:"original_type" doc:"The type that declares the property: the original, or a type that it contains."`
	CopyType     string `json:"copy_type" doc:"The corresponding type of the copy's system."`
}

func (f MirrorFinding) toCells() []cell {
	d := derefOrZero(f.Difference)
	return f.wrapCells(
		newCell("status", f.Status), newCell("path", d.Path), newCell("property", d.Property), newCell("original", d.Original), newCell("copy", d.Copy),
		newDetailCell("original_type", d.OriginalType), newDetailCell("copy_type", d.CopyType))
}

// MirrorSuggestion is a mirror that no system declares, between two types of equal shape.
type MirrorSuggestion struct {
	Mirror
	Contains []string `json:"contains" doc:"The types inside the copy, which the mirror also compares."`
	Line     string   `json:"line" doc:"The item to add to mirrors, in the ripple.yaml entry of the copy's system."`
}

func (s MirrorSuggestion) toCells() []cell {
	return s.wrapCells(newCell("contained_types", len(s.Contains)), newDetailCell("line", s.Line))
}
