package affected

import (
	"slices"
	"strings"

	"ripple/internal/ess/model"
)

// addComponentChange adds what a change of kind to a member of a component affects. It reports false
// for a kind that affects everything that the component serves.
func (f *Finder) addComponentChange(name, kind, member string) bool {
	switch prefix, _, _ := strings.Cut(kind, "-"); prefix {
	case "accepts":
		f.add(model.KindCommand, member)
	case "publishes":
		f.add(model.KindEvent, member)
	case "owns":
		f.addDomainMembers(member)
	case "step":
		f.add(model.KindComponent, name)
	case "setting": // no step reads a setting
	case "cli":
		components := findBoth[*model.Component](f, model.KindComponent, name)
		f.addCLIEntries(findSymmetricDifference(components[0].CLI.ListEntries(), components[1].CLI.ListEntries()))
	default:
		return false
	}
	return true
}

// addCLIEntries adds the commands and views of entries.
func (f *Finder) addCLIEntries(entries []model.CLIEntry) {
	for _, entry := range entries {
		if entry.Ref.Name != "" {
			f.affected = append(f.affected, entry.Ref)
		}
	}
}

// addServed adds the commands, views and events that a component serves in either model.
func (f *Finder) addServed(name string) {
	for _, component := range findExisting[*model.Component](f, model.KindComponent, name) {
		f.add(model.KindCommand, component.Accepts...)
		f.add(model.KindEvent, component.Publishes...)
		for _, domain := range component.Owns {
			f.addDomainMembers(domain)
		}
		f.addCLIEntries(component.CLI.ListEntries())
	}
}

// addDomainMembers adds the commands and views of a domain in either model.
func (f *Finder) addDomainMembers(name string) {
	for _, domain := range findExisting[*model.Domain](f, model.KindDomain, name) {
		f.add(model.KindCommand, domain.Commands...)
		f.add(model.KindView, domain.Views...)
	}
}

// addRoutedMembers adds the commands and views of a domain that are reached by network, where the
// domain's wire name is part of their route.
func (f *Finder) addRoutedMembers(name string) {
	for _, m := range f.models {
		domain := model.As[*model.Domain](m.Find(model.KindDomain, name))
		for _, decl := range m.DeclsOfKind(model.KindComponent) {
			component := model.As[*model.Component](decl)
			if component.ReachedBy != "network" {
				continue
			}
			if slices.Contains(component.Owns, name) {
				f.addDomainMembers(name)
			}
			f.add(model.KindCommand, slices.DeleteFunc(slices.Clone(component.Accepts), func(command string) bool {
				return !slices.Contains(domain.Commands, command)
			})...)
		}
	}
}

// addOpenedOrClosed adds the commands and views for which a change to an actor adds the first grant or
// removes the last. That changes whether every other caller is admitted.
func (f *Finder) addOpenedOrClosed(name string) {
	var ownGrants []model.Ref
	for _, actor := range findExisting[*model.Actor](f, model.KindActor, name) {
		ownGrants = append(ownGrants, actor.ListGrants()...)
	}
	for _, construct := range f.getOpenedOrClosed() {
		if slices.Contains(ownGrants, construct) {
			f.affected = append(f.affected, construct)
		}
	}
	// A model without any actor enforces no grant.
	if (len(f.models[0].DeclsOfKind(model.KindActor)) == 0) != (len(f.models[1].DeclsOfKind(model.KindActor)) == 0) {
		for _, decl := range f.models[0].DeclsOfKind(model.KindCommand) {
			f.affected = append(f.affected, decl.Ref)
		}
	}
}

// listGrants returns the commands and views that any actor of m is granted.
func listGrants(m *model.Model) (grants []model.Ref) {
	for _, decl := range m.DeclsOfKind(model.KindActor) {
		grants = append(grants, model.As[*model.Actor](decl).ListGrants()...)
	}
	return grants
}
