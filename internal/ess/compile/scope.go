package compile

import (
	"slices"
	"strconv"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
	"ripple/internal/ess/syntax"
)

// scope contains the names at which the paths of a predicate or an expression can start.
type scope struct {
	fields []model.Field
	// namespaces are the prefixes, such as `input`, and the binders. A field shadows a prefix, and a binder a field.
	namespaces []namespace
	// allowsInputPrefix is true if `input.x` is an alias of the field x.
	allowsInputPrefix bool
	// verbatim is true where ESS does not apply the typed interpretation of ess/22.
	verbatim bool
	// lateFields are the fields whose types ESS does not know when it applies that interpretation.
	lateFields []string
	// callerFormat is the first format that allows `caller.` in this scope.
	callerFormat int
	// inputAliases maps each name that is an error as a text literal to the input to suggest instead.
	inputAliases map[string]string
	// followReference, if set, returns the fields of the row that via refers to, or nil.
	followReference func(via *model.Field, member string) []model.Field
}

// namespace binds a name to a value type or to a list of fields. With neither, paths under it are not checked.
type namespace struct {
	name      string
	isBinder  bool
	late      bool // ESS resolves its types only after it has interpreted the predicate
	valueType *model.TypeRef
	fields    []model.Field
}

// addNamespaces returns a copy of s with the added namespaces.
func (s scope) addNamespaces(added ...namespace) scope {
	s.namespaces = append(slices.Clip(s.namespaces), added...)
	return s
}

// newPrefix returns a namespace of fields. Its paths are checked even if fields is nil.
func newPrefix(name string, fields []model.Field) namespace {
	if fields == nil {
		fields = []model.Field{}
	}
	return namespace{name: name, fields: fields}
}

// newLatePrefix returns a prefix whose Timestamps ESS does not tag `as: timestamp` in a comparison.
func newLatePrefix(name string, fields []model.Field) namespace {
	return namespace{name: name, fields: newPrefix(name, fields).fields, late: true}
}

// isLate reports whether ESS does not know the type of path when it applies the typed interpretation of ess/22.
func (s *scope) isLate(path string) bool {
	start, _ := s.findRoot(predicate.RootSegment(path))
	return start.late || s.trimInputPrefix(path) != path || !start.isBinder && slices.Contains(s.lateFields, start.name)
}

// readsCaller reports whether node, which may be nil, reads an attribute of the caller.
func (s *scope) readsCaller(node *predicate.Node) bool {
	return node != nil && model.FindField(s.fields, "caller") == nil &&
		slices.ContainsFunc(node.Paths(), func(path string) bool { return isInNamespace(path, "caller") })
}

// resolvedPath describes the value at a path. valueType is nil where paths are not checked, as inside Json.
type resolvedPath struct {
	valueType     *model.TypeRef
	mayBeAbsent   bool         // an Optional precedes the last segment
	attributeEnum *syntax.Type // the enum, if the last segment is one of its attributes
	isUTF8Bytes   bool         // the last segment is `utf8_bytes`
}

// unresolvedPath records the first segment that did not resolve, and the names that are valid there.
type unresolvedPath struct {
	segment    string
	candidates []string
}

// findRoot returns the binder, field or prefix that the first segment of a path names.
func (s *scope) findRoot(name string) (found namespace, ok bool) {
	for _, candidate := range slices.Backward(s.namespaces) {
		if candidate.name == name && candidate.isBinder {
			return candidate, true
		} else if candidate.name == name {
			found, ok = candidate, true
		}
	}
	if f := model.FindField(s.fields, name); f != nil {
		return namespace{name: name, valueType: &f.Type}, true
	}
	return found, ok
}

// resolvePath resolves path in the scope s. The second result is nil on success.
func (r *resolver) resolvePath(s *scope, path string) (resolvedPath, *unresolvedPath) {
	segments := strings.Split(path, ".")
	start, ok := s.findRoot(segments[0])
	if field := model.FindField(s.fields, segments[0]); s.followReference != nil && field != nil && !start.isBinder && len(segments) > 1 {
		if row := s.followReference(field, segments[1]); row != nil {
			start = namespace{fields: row}
		}
	}
	switch {
	case !ok:
		return resolvedPath{}, &unresolvedPath{segments[0], append(slices.Collect(yieldFieldNames(s.fields)), sliceutil.MapPointers(s.namespaces, func(s *namespace) string { return s.name })...)}
	case start.fields == nil || len(segments) == 1:
		return r.resolveSegments(start.valueType, segments[1:])
	}
	field := model.FindField(start.fields, segments[1])
	if field == nil {
		return resolvedPath{}, &unresolvedPath{segments[1], slices.Collect(yieldFieldNames(start.fields))}
	}
	return r.resolveSegments(&field.Type, segments[2:])
}

// resolveSegments resolves segments as nested members of a value of type t.
func (r *resolver) resolveSegments(t *model.TypeRef, segments []string) (resolvedPath, *unresolvedPath) {
	resolved := resolvedPath{valueType: t}
	for _, segment := range segments {
		if resolved.valueType == nil {
			break
		}
		resolved.mayBeAbsent = resolved.mayBeAbsent || r.isOptional(resolved.valueType)
		if unresolved := r.resolveSegment(&resolved, segment); unresolved != nil {
			return resolvedPath{}, unresolved
		}
	}
	return resolved, nil
}

// resolveSegment advances resolved by one member, list index or pseudo-member such as `count`.
func (r *resolver) resolveSegment(resolved *resolvedPath, segment string) *unresolvedPath {
	t := r.unwrapType(resolved.valueType, true)
	resolved.valueType, resolved.attributeEnum = nil, nil
	_, indexErr := strconv.ParseUint(segment, 10, 32)
	declared := r.findTypeDeclaration(t)
	switch {
	case segment == "count" && (t.Kind == model.List || t.Kind == model.Map || t.Name == "string" || t.Name == "bytes"):
		resolved.valueType = &model.TypeRef{Kind: model.Primitive, Name: "integer"}
	case segment == "utf8_bytes" && t.Name == "string":
		resolved.valueType, resolved.isUTF8Bytes = &model.TypeRef{Kind: model.Primitive, Name: "integer"}, true
	case t.Kind == model.List && indexErr == nil:
		resolved.valueType = t.Of
	case t.Kind == model.Map || t.Name == "json" || t.Kind == model.Declared && (declared == nil || declared.Variants.Union != nil):
	case declared == nil:
		return r.tolerateUnknownSegment(&unresolvedPath{segment: segment})
	default:
		members := declared.Fields
		if declared.Variants.Enum != nil {
			members, resolved.attributeEnum = declared.Attributes, declared
		}
		index := slices.IndexFunc(members, func(f syntax.Field) bool { return f.Name.Text == segment })
		if index < 0 {
			return r.tolerateUnknownSegment(&unresolvedPath{segment, sliceutil.MapPointers(members, func(f *syntax.Field) string { return f.Name.Text })})
		}
		resolved.valueType = r.resolveType(members[index].Type.Ref)
	}
	return nil
}

// tolerateUnknownSegment returns nil for what may be a new pseudo-member under a newer header, and unresolved otherwise.
func (r *resolver) tolerateUnknownSegment(unresolved *unresolvedPath) *unresolvedPath {
	if r.format > NewestFormat && unresolved.candidates == nil {
		return nil
	}
	return unresolved
}

// requirePath resolves path, and reports the error errorName if a segment does not resolve.
func (r *resolver) requirePath(s *scope, path syntax.Token, errorName diag.Name) resolvedPath {
	resolved, unresolved := r.resolvePath(s, path.Text)
	if unresolved != nil {
		owner := "this scope"
		if before, _, _ := strings.Cut("."+path.Text+".", "."+unresolved.segment+"."); before != "" {
			owner = quoteName(before[1:])
		}
		r.reportUnknownMember(errorName, owner, "field", syntax.Token{Text: unresolved.segment, Pos: path.Pos}, slices.Values(unresolved.candidates))
	}
	return resolved
}

// callerInRowsFormat is the first format in which a predicate over any row, not only the subject, reads `caller.`.
const callerInRowsFormat = 39

// buildRowScope returns the scope of a predicate over a candidate row of entity.
func (b *outcomeBuilder) buildRowScope(entity *syntax.Entity) scope {
	s := scope{fields: b.getObservableFields(entity), namespaces: []namespace{newPrefix("input", b.Input), newLatePrefix("caller", b.callerAttributes)}, callerFormat: callerInRowsFormat}
	if subject := b.getSubjectFields(); subject != nil {
		s.namespaces = append(s.namespaces, newLatePrefix("subject", subject))
	}
	return s
}

// buildSubjectScope returns the scope of a `when_subject` predicate, where ESS does not resolve the identity's name.
func (b *outcomeBuilder) buildSubjectScope(entity *syntax.Entity) scope {
	s := b.buildRowScope(entity)
	s.lateFields, s.callerFormat = []string{entity.Identity.Name.Text}, 0
	return s
}

// buildRelatedScope returns the scope of a `when_related` predicate over the row that via names.
func (b *outcomeBuilder) buildRelatedScope(entity *syntax.Entity, via *model.Via) scope {
	s := b.buildSubjectScope(entity)
	s.callerFormat = callerInRowsFormat
	if b.format < 40 || model.FindField(s.fields, "input") != nil {
		return s
	}
	s.inputAliases = map[string]string{}
	for name := range yieldFieldNames(b.Input) {
		s.inputAliases[name] = name
	}
	if via.From == "input" {
		s.inputAliases[entity.Identity.Name.Text] = via.Field
	}
	return s
}

// buildSetEffectScope returns the scope of the `where` of `instances` and `affects`, where ESS does not
// resolve the name `state`, nor that of the identity before ess/27.
func (b *outcomeBuilder) buildSetEffectScope(entity *syntax.Entity) scope {
	s := b.buildRowScope(entity)
	if !slices.ContainsFunc(entity.Fields, func(f syntax.Field) bool { return f.Name.Text == stateField }) {
		s.lateFields = append(s.lateFields, stateField)
	}
	if b.format < 27 {
		s.lateFields = append(s.lateFields, entity.Identity.Name.Text)
	}
	return s
}
