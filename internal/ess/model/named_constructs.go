package model

import (
	"slices"
	"strings"

	"ripple/internal/base/sliceutil"
)

// ListPerRowEvents returns the events that the outcome emits once for each changed row.
func (o *Outcome) ListPerRowEvents() []string {
	if o.Instances == nil {
		return nil
	}
	return sliceutil.Map(o.Instances.Events, func(perRow PerRowEvent) string { return perRow.Event })
}

// ListEscalations returns the event of each action, which is "" unless it escalates. p may be nil.
func (p *RefusalPolicy) ListEscalations() []string {
	if p == nil {
		return nil
	}
	return append(sliceutil.Map(p.Refusals, func(action Action) string { return action.Emits }), p.Fallback.Emits)
}

// ListJoinedEntities returns the entities that the view reads through a reference.
func (v *View) ListJoinedEntities() []string {
	return sliceutil.Map(v.References, func(reference Reference) string { return reference.Entity })
}

// CLIEntry is the location of a command or a view in a CLI.
type CLIEntry struct {
	// Path is the binary and the group, if any, such as "shop billing".
	Path string
	// Ref is zero in the entry of the binary or group itself.
	Ref Ref
}

// ListEntries returns the entries of c, which may be nil.
func (c *CLI) ListEntries() (entries []CLIEntry) {
	if c == nil {
		return nil
	}
	for _, group := range slices.Concat([]CLIGroup{{Commands: c.Commands, Views: c.Views}}, c.Groups) {
		for _, ref := range append(listCommandsAndViews(group.Commands, group.Views), Ref{}) {
			entries = append(entries, CLIEntry{strings.TrimSpace(c.Binary + " " + group.Name), ref})
		}
	}
	return entries
}

// ListGrants returns the commands and views that the actor may use.
func (a *Actor) ListGrants() []Ref { return listCommandsAndViews(a.May, a.MayRead) }

func listCommandsAndViews(commands, views []string) []Ref {
	return append(
		sliceutil.Map(commands, func(name string) Ref { return Ref{Kind: KindCommand, Name: name} }),
		sliceutil.Map(views, func(name string) Ref { return Ref{Kind: KindView, Name: name} })...)
}
