package scenario

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
)

// maxWrappedEdges is the number of type edges below one view field after which ESS finds no more wrapped positions.
const maxWrappedEdges = 16384

// typePathSegment is one edge from a type to a type that it contains. Its JSON form is hashed into scenario ids.
type typePathSegment struct {
	Operation string `json:"op"`
	Name      string `json:"name,omitzero"`
	Label     string `json:"label,omitzero"`
}

var wrapperOperations = map[string]string{model.Optional: "present", model.List: "element", model.Map: "map_value"}

// An invariantPosition is a location in a view field that contains a value of a type with invariants.
type invariantPosition struct {
	valueType *model.Type
	field     string
	path      []typePathSegment
}

// isDirect reports whether the path passes only through structs and newtypes.
func isDirect(path []typePathSegment) bool {
	return !slices.ContainsFunc(path, func(s typePathSegment) bool { return s.Operation != "field" && s.Operation != "unwrap" })
}

func (p invariantPosition) formatDirectID(view string) string {
	names := []string{p.field}
	for _, s := range p.path {
		if s.Name != "" {
			names = append(names, s.Name)
		}
	}
	return p.valueType.Name + "/invariant/at/" + view + "/" + strings.Join(names, ".")
}

func (p invariantPosition) formatWrappedID(view string) string {
	path, _ := json.Marshal(p.path) // a list of strings cannot fail
	digest := sha256.Sum256(fmt.Appendf(nil, `{"kind":"site","path":%s}`, path))
	return fmt.Sprintf("%s/invariant-wrapped/at/%s/%s/%x", p.valueType.Name, view, p.field, digest)
}

// emitValueInvariantScenarios emits a scenario for each position in view. ESS uses the wrapped id for a direct
// position too if a row cannot evaluate the invariants, so both ids are emitted where that is possible.
func (w *derivation) emitValueInvariantScenarios(view *model.View) {
	search := positionSearch{derivation: w, relevant: w.findTypesWithInvariants(listFieldTypes(view.Fields))}
	if len(search.relevant) == 0 {
		return
	}
	base := w.buildVisibleRowDraft(view)
	if base.tested == nil {
		return
	}
	var identityTypes []string // the wrapped check selects its row by identity
	if identity := model.FindField(view.Fields, w.getLifecycle(view.Source).entity.Identity.Name); identity != nil {
		identityTypes = appendDeclaredType(nil, &identity.Type)
	}
	base = w.finalizeDraft("row shown by "+view.Name, base)
	for i := range view.Fields {
		field := &view.Fields[i]
		search.edgeCount = 0
		search.visitType(&field.Type, nil, func(valueType *model.Type, path []typePathSegment) {
			p, direct := invariantPosition{valueType, field.Name, path}, isDirect(path)
			if direct {
				d := base.cloneWithID(p.formatDirectID(view.Name))
				d.types = append(d.types, valueType.Name)
				w.emitScenario(d)
			}
			if !direct || !w.readsOnlyScalars(valueType) {
				d := base.cloneWithID(p.formatWrappedID(view.Name))
				d.types = appendDeclaredType(append(d.types, identityTypes...), &field.Type)
				w.emitScenario(d)
			}
		})
	}
}

// findTypesWithInvariants returns the types reachable from roots that have invariants or contain a type that has.
func (w *derivation) findTypesWithInvariants(roots []string) map[string]*model.Type {
	var constrained []string
	containers := map[string][]string{}
	visitReachable(roots, func(name string) []string {
		if t := findDecl[*model.Type](w, model.KindType, name); t != nil && len(t.Body.Invariants) > 0 {
			constrained = append(constrained, name)
		}
		members := w.getNames(typesOf, name)
		for _, member := range members {
			containers[member] = append(containers[member], name)
		}
		return members
	})
	relevant := map[string]*model.Type{}
	visitReachable(constrained, func(name string) []string {
		relevant[name] = findDecl[*model.Type](w, model.KindType, name)
		return containers[name]
	})
	return relevant
}

// positionSearch enumerates the positions below one view field, depth first.
type positionSearch struct {
	*derivation
	// relevant contains the types that lead to an invariant, except those on the current path:
	// ESS synthesizes nothing for a position that is reached through recursion.
	relevant  map[string]*model.Type
	edgeCount int
}

// visitType calls found for each type with invariants inside t. path leads from the view field to t.
func (p *positionSearch) visitType(t *model.TypeRef, path []typePathSegment, found func(*model.Type, []typePathSegment)) {
	declaration := p.relevant[t.DeclaredName()]
	if declaration == nil || p.isAborted() {
		return
	}
	descend := func(s typePathSegment, member *model.TypeRef) {
		p.edgeCount++
		if path := append(path, s); p.edgeCount <= maxWrappedEdges || isDirect(path) {
			p.visitType(member, path, found)
		}
	}
	if t.Kind != model.Declared {
		descend(typePathSegment{Operation: wrapperOperations[t.Kind]}, t.Inner())
		return
	}
	body := &declaration.Body
	if len(body.Invariants) > 0 {
		p.remainingEdges -= len(path) // bounds the search, as positions can be exponential in the depth of a type
		found(declaration, path)
	}
	delete(p.relevant, t.Name)
	if body.Of != nil {
		descend(typePathSegment{Operation: "unwrap"}, body.Of)
	}
	for i := range body.Fields {
		descend(typePathSegment{Operation: "field", Name: body.Fields[i].Name}, &body.Fields[i].Type)
	}
	for _, variant := range body.Variants.Union {
		descend(typePathSegment{Operation: "variant", Label: variant.Key}, variant.Value)
	}
	p.relevant[t.Name] = declaration
}

// readsOnlyScalars reports whether every invariant of the type certainly reads only scalars and text lengths.
func (w *derivation) readsOnlyScalars(t *model.Type) bool {
	fields := t.Body.Fields
	if t.Body.Of != nil {
		fields = []model.Field{{Name: "value", Type: *t.Body.Of}}
	}
	for _, encoded := range t.Body.Invariants {
		invariant, err := predicate.FromJSON(encoded)
		if err != nil || slices.ContainsFunc(invariant.Paths(), func(path string) bool { return !w.isScalarPath(fields, path) }) {
			return false
		}
	}
	return true
}

// isScalarPath reports whether the dotted path leads from fields to a scalar, or to the length of a text.
func (w *derivation) isScalarPath(fields []model.Field, path string) bool {
	name, rest, _ := strings.Cut(path, ".")
	field := model.FindField(fields, name)
	if field == nil {
		return false
	}
	t := &field.Type
	for range predicate.MaxDepth {
		switch t.Kind {
		case model.Primitive:
			return t.Name != "binary64" && t.Name != "json" && (rest == "" || t.Name == "string")
		case model.Optional:
			t = t.Of
		case model.Declared:
			declaration := findDecl[*model.Type](w, model.KindType, t.Name)
			if declaration == nil {
				return false
			}
			if t = declaration.Body.Of; t == nil {
				return declaration.Body.Kind == model.Enum && rest == "" || w.isScalarPath(declaration.Body.Fields, rest)
			}
		default:
			return false
		}
	}
	return false
}
