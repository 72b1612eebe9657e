// Package changelog arranges the changes of a Comparison as release notes, and advises the next version.
package changelog

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"ripple/internal/comparison"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
	"ripple/query/api"
)

// Options are the inputs of Build besides the Comparison.
type Options struct {
	Rules delta.Rules
	// From and To are the display names of the revisions. If From is a version, the advice names the next one.
	From, To string
	// Approvals are keyed by change ID.
	Approvals map[string][]api.ReleaseApproval
}

// severity orders the sections.
type severity int

const (
	breaking severity = iota
	unknown
	compatible
	documentation
)

var sectionKinds = [...]string{breaking: "breaking", unknown: "unknown", compatible: "compatible", documentation: "documentation"}

func getSeverity(change *delta.Change) severity {
	switch verdict := change.Compatibility.Overall(); {
	case verdict == delta.Breaking:
		return breaking
	case verdict == delta.Unknown:
		return unknown
	case change.IsDocumentation():
		return documentation
	}
	return compatible
}

// Build returns the release notes of c.
func Build(c *comparison.Comparison, options Options) (api.ReleaseNotes, error) {
	d, err := c.Diff(options.Rules)
	if err != nil {
		return api.ReleaseNotes{}, err
	}
	domains := indexDomains(c.Before(), c.After())
	causes := findRootCauses(d.Changes, domains)
	consequences := map[*delta.Change][]api.ReleaseChange{}
	for i := range d.Changes {
		if cause := causes[&d.Changes[i]]; cause != nil {
			consequences[cause] = append(consequences[cause], options.describeChange(&d.Changes[i]))
		}
	}
	var sections [len(sectionKinds)]map[string][]api.ReleaseEntry
	for i := range d.Changes {
		change := &d.Changes[i]
		if causes[change] != nil {
			continue
		}
		level, domain := getSeverity(change), domains[getSubject(change)]
		if sections[level] == nil {
			sections[level] = map[string][]api.ReleaseEntry{}
		}
		entry := api.ReleaseEntry{ReleaseChange: options.describeChange(change), Consequences: consequences[change]}
		sections[level][domain] = append(sections[level][domain], entry)
	}
	counts := d.Count()
	notes := api.ReleaseNotes{
		Format: "ripple-changelog/1", System: d.After.System, From: options.From, To: options.To, Rules: d.Rules.String(),
		Changes: api.VerdictCounts{Total: len(d.Changes), Breaking: counts.Breaking, Unknown: counts.Unknown, Compatible: counts.Compatible},
		Advice:  adviseVersion(d.Changes, options.From), Sections: []api.ReleaseSection{},
	}
	for level, entries := range sections {
		if entries != nil {
			notes.Sections = append(notes.Sections, api.ReleaseSection{Kind: sectionKinds[level], Domains: sortDomains(entries)})
		}
	}
	return notes, nil
}

// sortDomains lists the domains by name, and then the entries outside any domain.
func sortDomains(entries map[string][]api.ReleaseEntry) (domains []api.ReleaseDomain) {
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		domains = append(domains, api.ReleaseDomain{Name: name, Entries: entries[name]})
	}
	if domains[0].Name == "" {
		return append(domains[1:], domains[0])
	}
	return domains
}

// indexDomains maps each domain and each of its members to the domain's name. A later model takes precedence.
func indexDomains(models ...*model.Model) map[model.Ref]string {
	domains := map[model.Ref]string{}
	for _, m := range models {
		for _, decl := range m.DeclsOfKind(model.KindDomain) {
			for _, member := range append(model.As[*model.Domain](decl).Members(), decl.Ref) {
				domains[member] = decl.Ref.Name
			}
		}
		// A domain does not list the state types of its entities.
		for _, decl := range m.DeclsOfKind(model.KindEntity) {
			state := model.Ref{Kind: model.KindType, Name: decl.Ref.Name + model.StateSuffix}
			domains[state] = cmp.Or(domains[state], domains[decl.Ref])
		}
	}
	return domains
}

func getSubject(change *delta.Change) model.Ref {
	return model.Ref{Kind: change.Kind.Category, Name: change.Subject}
}

func (o Options) describeChange(change *delta.Change) api.ReleaseChange {
	// The instructions for declaring a type's use address the author, and not the readers of a release.
	compatibility := change.Compatibility
	compatibility.UnreferencedTypes = nil
	judgement := DescribeCompatibility(compatibility)
	if len(change.Compatibility.UnreferencedTypes) > 0 {
		judgement.Because += " The use of this type is not declared."
	}
	return api.ReleaseChange{
		ID: change.ID(), Category: change.Kind.Category.String(), Subject: change.Subject, Kind: change.Kind.Name, Member: change.Member,
		Text: summarizeChange(change), Description: change.Description(),
		Judgement: judgement, Rename: change.Rename, Approvals: o.Approvals[change.ID()],
	}
}

// summarizeChange returns the change's text without the prose and the assignment lists that it quotes twice.
func summarizeChange(change *delta.Change) string {
	kind := *change.Kind
	if prefix, _, found := strings.Cut(kind.Text, "summary "); found && kind.Documentation {
		kind.Text = prefix + "summary changed"
	} else if prefix, _, found := strings.Cut(kind.Text, "determines "); found && strings.Contains(kind.Name, "error-payload-") {
		kind.Text = prefix + "determines different error payload fields"
	}
	brief := *change
	brief.Kind = &kind
	return brief.Text()
}

// DescribeCompatibility converts a classification to its public form.
func DescribeCompatibility(c delta.Compatibility) api.Judgement {
	return api.Judgement{
		Verdict: c.Overall().String(), Callers: c.Callers.String(), Readers: c.Readers.String(), History: c.History.String(),
		Rule: c.Rule.String(), Because: c.Reason(),
	}
}
