package api

import (
	"fmt"
	"slices"
	"strings"
)

// MappedSystem is a system with its links to other systems, at its latest revision.
type MappedSystem struct {
	Ownership
	Revisions  int          `json:"revisions"`
	Latest     *RevisionRef `json:"latest,omitempty" doc:"The latest revision that compiles. Absent if none does."`
	Size       ModelSize    `json:"size" doc:"The node counts of the latest revision."`
	Drift      int          `json:"drift" doc:"The mirrors that differ from their originals."`
	Links      []MapLink    `json:"links" doc:"Its dependencies and mirrors, sorted by system, to and from."`
	Dependents []string     `json:"dependents" doc:"The systems that have a link to this one, sorted."`

	InvalidProjectFile bool `json:"invalid_project_file,omitzero" doc:"The latest ripple.yaml is invalid, so the owners and links are those of the last valid one."`
}

// MapLink is a dependency or a mirror, from a construct of one system to a construct of another.
type MapLink struct {
	Kind   string   `json:"kind" enum:"dependency,mirror"`
	From   string   `json:"from" doc:"The dependent construct, or the copy."`
	Owners []string `json:"owners" doc:"The owners of from."`
	System string   `json:"system" doc:"The system of to."`
	To     string   `json:"to" doc:"The dependency, or the original."`
	Status string   `json:"status" enum:"resolved,drifted,missing-from,missing-system,unreadable-system,missing-to"`
}

// The values of MapLink.Status.
const (
	MapLinkResolved         = "resolved"
	MapLinkDrifted          = "drifted"
	MapLinkMissingFrom      = "missing-from"
	MapLinkMissingSystem    = "missing-system"
	MapLinkUnreadableSystem = "unreadable-system"
	MapLinkMissingTo        = "missing-to"
)

func (s MappedSystem) toCells() []cell {
	var dependencies, problems []string
	if s.InvalidProjectFile {
		problems = append(problems, "the latest ripple.yaml is invalid")
	}
	for _, link := range s.Links {
		dependencies = append(dependencies, link.System)
		if link.Status != MapLinkResolved {
			problems = append(problems, fmt.Sprintf("%s -> %s:%s (%s)", link.From, link.System, link.To, link.Status))
		}
	}
	latest := derefOrZero(s.Latest)
	return s.wrapCells(slices.Concat(
		[]cell{newDetailCell("revisions", s.Revisions), newCell("latest", latest.Name), newDetailCell("latest_id", latest.ID)},
		s.Size.toCells(),
		[]cell{
			newCell("drift", s.Drift), newListCell("depends_on", slices.Compact(dependencies)), newListCell("dependents", s.Dependents),
			newCell("problems", strings.Join(problems, "; ")),
		},
	)...)
}
