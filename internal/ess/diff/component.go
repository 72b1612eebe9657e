package diff

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
)

func (s scope) compareActor(before, after *model.Actor) {
	s.compareOwningDomain(&before.Domain, &after.Domain)
	s.compareSubjectNaming(&before.Naming, &after.Naming)
	s.withPath("may").compareNameSets("grant", &before.May, &after.May)
	s.withPath("may_read").compareNameSets("view-grant", &before.MayRead, &after.MayRead)
	compareValues(s, "system-changed", &before.System, &after.System, encodeJSON)
}

func (s scope) compareComponent(before, after *model.Component) {
	s.compareSubjectNaming(&before.Naming, &after.Naming)
	s.withPath("owns").compareNameSets("owns", &before.Owns, &after.Owns)
	s.withPath("accepts").compareNameSets("accepts", &before.Accepts, &after.Accepts)
	s.withPath("publishes").compareNameSets("publishes", &before.Publishes, &after.Publishes)
	compareText(s, "reach-changed", &before.ReachedBy, &after.ReachedBy, "in_process")
	s.compareSteps(&before.Steps, &after.Steps)
	compareValues(s, "cli-changed", &before.CLI, &after.CLI, encodeCLI)
	compareValues(s, "refs-changed", &before.Refs, &after.Refs, encodeJSON)
	listComparer[model.Setting]{
		kindPrefix:  "setting",
		getName:     func(setting *model.Setting) string { return setting.Name },
		formatAdded: func(setting *model.Setting) string { return setting.Type.String() },
		compareMember: func(s scope, before, after *model.Setting) {
			compareValues(s, "setting-type-changed", &before.Type, &after.Type, newTextEncoder(formatType))
			compareOptionalText(s, "setting-summary-changed", &before.Summary, &after.Summary)
			ignoreCopies(s, &before.Required, &after.Required) // it follows from the type
		},
	}.compareLists(s.withPath("settings"), &before.Settings, &after.Settings)
}

func encodeCLI(cli *model.CLI) jsontext.Value {
	if cli == nil {
		return encodeNull()
	}
	type group struct {
		Name     string             `json:"name"`
		Summary  model.OptionalText `json:"summary"`
		Commands []string           `json:"commands"`
		Views    []string           `json:"views"`
	}
	return encodeJSON(struct {
		Binary   string   `json:"binary"`
		Commands []string `json:"commands"`
		Views    []string `json:"views"`
		Groups   []group  `json:"groups"`
	}{cli.Binary, cli.Commands, cli.Views, sliceutil.Map(cli.Groups, func(g model.CLIGroup) group {
		return group{g.Name, g.Summary, g.Commands, g.Views}
	})})
}

// compareSteps compares the steps of a component. Their order has no meaning.
func (s scope) compareSteps(before, after *[]model.Step) {
	pairs := matchByName(*before, *after, formatStepKey).pairs
	slices.SortFunc(pairs, func(a, b memberPair[model.Step]) int { return strings.Compare(a.name, b.name) })
	pairs = slices.DeleteFunc(pairs, func(pair memberPair[model.Step]) bool { return pair.isInBoth() && *pair.before == *pair.after })
	ignoreValues(before, after)
	for _, pair := range pairs {
		kind := formatPartKind("step-", pair.before == nil, pair.after == nil)
		step := enterMember(s.withPath("steps"), pair.name, pair.before, pair.after)
		if !s.supportsKind(kind) {
			step.addUnclassified(*step.content)
			continue
		}
		if change := s.reportChange(kind, formatStep(pair.before), formatStep(pair.after), *step.content); s.isStrict() {
			change.Member = pair.name
		}
	}
}

// formatStepKey returns what identifies a step. The separator sorts before every character of a name.
func formatStepKey(step *model.Step) string {
	return strings.Join(sliceutil.Filter([]string{step.Form, step.View, step.Command}, func(part string) bool { return part != "" }), ",")
}

// formatStep returns the before or after payload of a step change, or nil for a nil step.
func formatStep(step *model.Step) jsontext.Value {
	if step == nil {
		return nil
	}
	text := step.Form + " "
	if step.View != "" {
		text += "`" + step.View + "` → "
	}
	text += "`" + step.Command + "` as `" + step.Actor + "`"
	if step.Every != "" {
		text += " every " + step.Every
	}
	return model.Quote(text)
}
