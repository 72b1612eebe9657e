package compatibility

import (
	"slices"
	"strings"

	"ripple/internal/ess/model"
)

// findRenamedDeclarations maps each removed command and view to an added one that has its route and differs only in its
// name and documentation. Events and errors are excluded, because a response contains their qualified names.
func findRenamedDeclarations(before, after *model.Model) map[string]string {
	var removed, added []*model.Decl
	for beforeDecl, afterDecl := range model.Differences(before, after) {
		switch {
		case afterDecl == nil && hasRoute(beforeDecl):
			removed = append(removed, beforeDecl)
		case beforeDecl == nil && hasRoute(afterDecl):
			added = append(added, afterDecl)
		}
	}
	if len(removed) == 0 || len(added) == 0 {
		return nil
	}
	return pairByWireName(removed, added, func(decl **model.Decl) string { return (*decl).Ref.Name }, encodeWithoutName)
}

func hasRoute(decl *model.Decl) bool {
	return slices.Contains([]model.Kind{model.KindCommand, model.KindView}, decl.Ref.Kind) && decl.UnreadJSON() == nil
}

// encodeWithoutName returns the JSON of a command or view with its wire name as its only name.
func encodeWithoutName(decl **model.Decl) string {
	_, wireName := getDomainAndWireName(*decl)
	if command := model.As[*model.Command](*decl); command != nil {
		return string(model.JSONOf(editClone(command, func(c *model.Command) { c.Name, c.Naming = wireName, model.Naming{} })))
	}
	return string(model.JSONOf(editClone(model.As[*model.View](*decl), func(v *model.View) { v.Name, v.Naming = wireName, model.Naming{} })))
}

// renameDeclarations returns before with each key of names replaced by the declaration of after that it maps to,
// and with all references rewritten.
func renameDeclarations(before, after *model.Model, names map[string]string) *model.Model {
	var pairs []string
	for oldName, newName := range names {
		pairs = append(pairs, string(model.Quote(oldName)), string(model.Quote(newName)))
	}
	replacer := strings.NewReplacer(pairs...)
	return model.New(before.Header, editClones(before.Decls, func(decl **model.Decl) {
		switch ref := (*decl).Ref; {
		case names[ref.Name] != "" && hasRoute(*decl):
			*decl = after.Find(ref.Kind, names[ref.Name])
		case ref.Kind == model.KindActor, ref.Kind == model.KindComponent, ref.Kind == model.KindBinding, ref.Kind == model.KindDomain:
			*decl = model.NewStoredDecl(ref, []byte(replacer.Replace(string((*decl).JSON))))
		}
	}))
}
