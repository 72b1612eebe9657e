package scenario

import (
	"github.com/tidwall/gjson"

	"ripple/internal/ess/model"
)

// inputResolver finds the types that the input of a step instantiates. A type that occurs only in an
// absent optional member, an empty list or another variant of a union is not sent.
type inputResolver struct {
	model *model.Model
	// executions caches resolveExecution, because scenarios repeat their setup steps.
	executions map[executionKey][]Exercise
	found      []Exercise
}

type executionKey struct{ kind, command, input string }

// resolveExecution returns the exercises, without step numbers, of a step that executes the command decl.
func (r *inputResolver) resolveExecution(decl *model.Decl, step *suiteStep) []Exercise {
	key := executionKey{step.Kind, decl.Ref.Name, string(step.Input)}
	if exercises, isCached := r.executions[key]; isCached {
		return exercises
	}
	// The input of any other kind of step is chosen by the system.
	isShallow := step.Kind == "execute_command" && decl.UnreadJSON() == nil
	r.found = []Exercise{{Construct: decl.Ref, IsShallow: isShallow}}
	command := model.As[*model.Command](decl)
	for i := range command.Response {
		r.addWholeType(&command.Response[i].Type)
	}
	if isShallow && !r.addMembers(command.Input, gjson.Parse(key.input), r.addScenarioValue) {
		r.found[0].IsShallow = false
	}
	r.executions[key] = r.found
	return r.found
}

// addWholeType adds the declared type in typeRef with all types that it contains.
func (r *inputResolver) addWholeType(typeRef *model.TypeRef) {
	if name := typeRef.DeclaredName(); name != "" {
		r.found = append(r.found, Exercise{Construct: model.Ref{Kind: model.KindType, Name: name}})
	}
}

// addMembers calls addValue with the member of object for each of fields. It reports whether
// fields declares every member.
func (r *inputResolver) addMembers(fields []model.Field, object gjson.Result, addValue func(*model.TypeRef, gjson.Result)) bool {
	members := object.Map()
	for i := range fields {
		addValue(&fields[i].Type, members[fields[i].Name])
		delete(members, fields[i].Name)
	}
	return len(members) == 0
}

// addScenarioValue adds the types of one input field. Only a literal or absent value is known before the run.
func (r *inputResolver) addScenarioValue(typeRef *model.TypeRef, value gjson.Result) {
	if !value.Exists() || value.Get("kind").Str == "literal" {
		r.addLiteral(typeRef, value.Get("value"))
	} else {
		r.addWholeType(typeRef)
	}
}

// addLiteral adds the types that value instantiates, or the whole type where value does not match it.
func (r *inputResolver) addLiteral(typeRef *model.TypeRef, value gjson.Result) {
	switch {
	case typeRef.Kind == model.Optional && value.Type == gjson.Null:
	case typeRef.Kind == model.Optional:
		r.addLiteral(typeRef.Of, value)
	case typeRef.Kind == model.List && value.IsArray(), typeRef.Kind == model.Map && value.IsObject():
		for _, element := range value.ForEach {
			r.addLiteral(typeRef.Inner(), element)
		}
	case typeRef.Kind == model.Declared && r.addDeclaredValue(typeRef.Name, value):
		r.found = append(r.found, Exercise{Construct: model.Ref{Kind: model.KindType, Name: typeRef.Name}, IsShallow: true})
	default:
		r.addWholeType(typeRef)
	}
}

// addDeclaredValue adds the types inside value, a value of the type name. It reports whether those are all
// the types that the value depends on.
func (r *inputResolver) addDeclaredValue(name string, value gjson.Result) bool {
	decl := r.model.Find(model.KindType, name)
	if decl == nil || decl.UnreadJSON() != nil {
		return false
	}
	switch body := &model.As[*model.Type](decl).Body; {
	case body.Kind == model.Struct && value.IsObject():
		return r.addMembers(body.Fields, value, r.addLiteral)
	case body.Kind == model.Newtype && body.Of.Kind != model.Declared && (value.IsObject() || value.IsArray()):
		// The value's nesting bounds this recursion.
		r.addLiteral(body.Of, value)
		return true
	case body.Kind == model.Union && value.IsObject():
		members := value.Map()
		payloadType, isVariant := body.Variants.Union.Get(members[body.Tag].Str)
		if payload, isNested := members["value"]; isVariant && payloadType != nil && isNested && len(members) == 2 {
			r.addLiteral(payloadType, payload)
		} else {
			r.addWholeType(payloadType)
		}
		return isVariant
	}
	return false
}
