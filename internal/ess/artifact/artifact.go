// Package artifact lists the files that ESS generates for a model and the dependencies of each.
// It also computes contract digests and checks a committed tree's stamps against them.
package artifact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/ess/model"
)

// Kind is a kind of artifact. The values are in ESS's artifact order.
type Kind uint8

// The kinds.
const (
	Projection Kind = iota
	Suite
	Workspace
)

// String returns the kind's name in ess-impact/3.
func (k Kind) String() string { return [...]string{"projection", "suite", "workspace"}[k] }

// ID names an artifact. Path is relative to the generated root, and empty for the suite.
type ID struct {
	Kind Kind
	Path string
}

const suiteName = "conformance suite"

// String is the artifact's name in ESS's text report.
func (id ID) String() string {
	if id.Kind == Suite {
		return suiteName
	}
	return id.Kind.String() + " " + id.Path
}

// ParseID is the inverse of [ID.String].
func ParseID(text string) (ID, bool) {
	switch kindName, path, _ := strings.Cut(text, " "); kindName {
	case Projection.String():
		return ID{Projection, path}, path != ""
	case Workspace.String():
		return ID{Workspace, path}, path != ""
	default:
		return ID{Kind: Suite}, text == suiteName
	}
}

// MarshalText writes the artifact's name.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText reads an artifact's name.
func (id *ID) UnmarshalText(text []byte) error {
	parsed, ok := ParseID(string(text))
	if !ok {
		return fmt.Errorf("invalid artifact name %q: expected `projection PATH`, `workspace PATH` or `conformance suite`", text)
	}
	*id = parsed
	return nil
}

// Compare orders artifacts as ESS does: by kind, then by path.
func (id ID) Compare(other ID) int {
	return cmp.Or(cmp.Compare(id.Kind, other.Kind), strings.Compare(id.Path, other.Path))
}

// Artifact is a generated output. It depends on the whole model if Whole is set, and otherwise on the slice
// of Seeds and of the members of Sets. Callers must not modify the lists.
type Artifact struct {
	ID
	Whole bool
	Seeds []model.Ref // in node order
	Sets  []model.Set
}

// workspaceRoot is the directory of the synthesized Rust code.
const workspaceRoot = "rust"

// ListFixed returns the artifacts that every model has. Each depends on the whole model.
func ListFixed() []Artifact {
	var fixed []Artifact
	for _, path := range []string{
		"docs/crossings.md", "docs/index.md", "docs/interactions.md", "docs/topology.md",
		"site/assets/mermaid.LICENSE", "site/assets/mermaid.min.js", "site/assets/style.css",
		"site/crossings.html", "site/index.html", "site/interactions.html", "site/topology.html",
	} {
		fixed = append(fixed, Artifact{ID: ID{Projection, path}, Whole: true})
	}
	return append(fixed, Artifact{ID: ID{Kind: Suite}, Whole: true}, Artifact{ID: ID{Workspace, workspaceRoot}, Whole: true})
}

// ListForDecl returns the artifacts that exist because of one declaration. They depend on nothing else in
// the model, so a revision's inventory differs from another's only where their declarations do.
func ListForDecl(d *model.Decl) []Artifact {
	name, self := d.Ref.Name, []model.Ref{d.Ref}
	projection := func(path string, seeds []model.Ref, sets ...model.Set) Artifact {
		return Artifact{ID: ID{Projection, path}, Seeds: seeds, Sets: sets}
	}
	schema := func(directory string) Artifact { return projection("schema/"+directory+"/"+name+".schema.json", self) }
	switch d.Ref.Kind {
	case model.KindDomain:
		page, seeds := PageName(name), slices.Concat(self, model.As[*model.Domain](d).Members())
		return []Artifact{
			projection("docs/domains/"+page+".md", seeds, model.AllBindings, model.AllComponents),
			projection("site/domains/"+page+".html", seeds, model.AllBindings, model.AllComponents),
		}
	case model.KindEntity:
		return []Artifact{schema("entities")}
	case model.KindType, model.KindEvent, model.KindError:
		return []Artifact{schema(d.Ref.Kind.String() + "s")}
	case model.KindCommand:
		if len(model.As[*model.Command](d).Response) > 0 {
			return []Artifact{schema("commands"), schema("responses")}
		}
		return []Artifact{schema("commands")}
	case model.KindComponent:
		return []Artifact{
			projection("asyncapi/"+name+".yaml", nil, model.AllBindings, model.AllComponents, model.AllCommands),
			projection("openapi/"+name+".yaml", self, model.AllActors, model.AllBindings, model.OneTimeCommands),
		}
	default:
		return nil
	}
}

// PageName returns the base name of a domain's pages, without directory and extension.
func PageName(domain string) string { return strings.ReplaceAll(domain, ".", "-") }

// Inventory returns a model's artifacts in artifact order.
func Inventory(m *model.Model) []Artifact {
	all := ListFixed()
	for _, d := range m.Decls {
		all = append(all, ListForDecl(d)...)
	}
	slices.SortStableFunc(all, func(a, b Artifact) int { return a.Compare(b.ID) })
	return all
}
