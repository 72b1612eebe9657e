package api

import (
	"slices"
	"strings"
)

// DependentSummary contains the owners to notify of an impact, and its totals in the systems that depend on it.
type DependentSummary struct {
	Owners   []string          `json:"owners,omitempty" doc:"The owners of the constructs and scenarios that are reached in the queried system."`
	Systems  []DependentSystem `json:"dependent_systems,omitempty" doc:"The systems that are reached through dependencies and mirrors, by name."`
	Warnings []string          `json:"link_warnings,omitempty" doc:"References to a missing system or construct, and systems that could not be read."`
}

// DependentSystem contains the totals of an impact in one system that depends on it.
type DependentSystem struct {
	System     string      `json:"system"`
	Revision   RevisionRef `json:"revision" doc:"Its latest revision."`
	Constructs int         `json:"constructs"`
	Scenarios  int         `json:"scenarios"`
	Owners     []string    `json:"owners"`
}

// DependentReport is a DependentSummary with all its constructs and scenarios.
type DependentReport struct {
	DependentSummary
	Items []DependentItem `json:"dependents,omitempty"`
}

// DependentsRequest selects the nodes that an impact reaches in dependent systems.
type DependentsRequest struct {
	Cause
	Dependent string `query:"dependent" doc:"Keep only the items of this system."`
	List      string `query:"list" enum:"constructs,scenarios" doc:"Which list. Default: both. Warnings are in each."`
	Paging
}

// DependentItem is a construct or scenario that an impact reaches in a dependent system, or a warning.
type DependentItem struct {
	System   string      `json:"system"`
	Revision string      `json:"revision,omitempty" doc:"The id of that system's latest revision."`
	Node     *Node       `json:"node,omitempty" doc:"Absent for a warning."`
	Owners   []string    `json:"owners" doc:"The construct's owners. For a scenario, those of the construct that its id starts with."`
	Cause    string      `json:"cause,omitempty" doc:"The id of the change or the hypothetically changed construct, or the reason of a whole result."`
	Path     []SystemHop `json:"path" doc:"From the changed construct outward, through the fewest systems."`
	Warning  string      `json:"warning,omitempty" doc:"A reference to a missing system or construct, or why the system could not be read."`
}

// SystemHop is one edge of a path that can pass through several systems.
type SystemHop struct {
	System           string `json:"system" doc:"The dependent's system."`
	Dependent        string `json:"dependent" doc:"A node's id."`
	Relation         string `json:"relation" doc:"The edge's token. Between systems it is dependency or mirror."`
	Phrase           string `json:"phrase" doc:"The verb phrase between the dependent and the dependency."`
	DependencySystem string `json:"dependency_system"`
	Dependency       string `json:"dependency" doc:"A node's id, or the declared name if no path leads to it in a whole result."`
	Step             string `json:"step,omitempty" doc:"On the hop that leaves a scenario under the strict rules: the step that exercises the dependency."`
}

// ListOwners returns the sorted owners of all systems.
func (s DependentSummary) ListOwners() []string {
	owners := slices.Clone(s.Owners)
	for _, system := range s.Systems {
		owners = append(owners, system.Owners...)
	}
	slices.Sort(owners)
	return slices.Compact(owners)
}

// FormatSystemNames returns the names of the dependent systems, separated by commas.
func (s DependentSummary) FormatSystemNames() string {
	names := make([]string, len(s.Systems))
	for i, system := range s.Systems {
		names[i] = system.System
	}
	return strings.Join(names, ", ")
}

func (s DependentSummary) toCells() []cell {
	return []cell{
		newCell("dependent_systems", s.FormatSystemNames()), newListCell("owners", s.ListOwners()),
		newDetailCell("link_warnings", strings.Join(s.Warnings, "; ")),
	}
}

// FormatPath returns the nodes of the item's path, with the name of each system that the path enters.
func (i DependentItem) FormatPath() string {
	var text strings.Builder
	for index, hop := range i.Path {
		if index == 0 {
			text.WriteString(hop.Dependency)
		}
		if text.WriteString(" <- "); hop.System != hop.DependencySystem {
			text.WriteString("[" + hop.System + "] ")
		}
		text.WriteString(hop.Dependent)
	}
	return text.String()
}

func (i DependentItem) toCells() []cell {
	return slices.Concat([]cell{newCell("system", i.System), newDetailCell("revision_id", i.Revision)}, derefOrZero(i.Node).toCells(), []cell{
		newListCell("owners", i.Owners), newDetailCell("cause", i.Cause), newCell("warning", i.Warning), newCell("path", i.FormatPath()),
	})
}
