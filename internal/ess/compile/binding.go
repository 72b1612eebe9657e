package compile

import (
	"maps"
	"slices"
	"strings"

	"ripple/internal/base/sliceutil"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
	"ripple/internal/ess/syntax"
)

// bindingBuilder contains the state for compiling one binding.
type bindingBuilder struct {
	*resolver
	*model.Binding
	eventFields    []model.Field   // nil if the event is absent or has parse errors
	presentPaths   map[string]bool // the paths that `where` proves present
	plan           model.SelectionPlan
	itemTypes      map[int]*model.TypeRef // by index in plan.Inputs; absent after an error
	traversedTypes []string               // the declared types that the selections and their reads traverse
}

func (r *resolver) compileBinding(source *syntax.Binding) *model.Binding {
	b := &bindingBuilder{resolver: r, Binding: &model.Binding{
		Name: source.Name.Text, Event: source.When.Event.Text, Command: source.Invoke.Command.Text, Delivery: source.Delivery,
		Naming: applyDefaultSummary(source.Naming, source.Summary), Refs: source.Refs,
	}}
	b.compileCause(&source.When)
	if len(source.SelectionInputs)+len(source.Selections) > 0 && b.eventFields != nil {
		b.compileSelections(source)
	}
	r.requireDeclaration(model.KindCommand, source.Invoke.Command)
	command := r.findUnit(model.KindCommand, b.Command)
	if b.compileOnFailure(&source.OnFailure, command); command != nil {
		inputs := sliceutil.MapPointers(getBody[*syntax.Command](command).Input, func(in *syntax.Input) model.Field { return r.convertField(&in.Field) })
		b.Mapping = r.assignFields("the input of "+quoteName(b.Command), inputs, source.Mapping, b.compileValue)
		for i := range b.Mapping {
			b.resolvePresentConversion(&b.Mapping[i])
		}
	}
	if b.Selection != nil {
		b.Selection.Types = buildTypeTable(b.traversedTypes)
	}
	return b.Binding
}

func (b *bindingBuilder) compileCause(when *syntax.Cause) {
	if keys := countTrue(when.Event.Text != "", when.Periodic != nil); keys > 1 || keys == 0 && b.unit.Unknown == nil {
		b.reportConflict(when.Pos, "write exactly one of them", "`when` requires either `event` or `periodic`")
	}
	if b.Event != "" && b.requireDeclaration(model.KindEvent, when.Event) {
		if event := b.findEvent(b.Event); event != nil {
			b.eventFields = b.convertFields(event.Fields)
		}
	}
	if p := when.Periodic; p != nil {
		b.requireDeclaration(model.KindComponent, p.Host.Owner)
		context, read := b.compileFields(p.Host.ContextFields), b.compileFields(p.Host.ReadFields)
		b.Periodic = &model.Periodic{
			Every: p.Every, Anchor: p.Anchor, First: p.First, Cadence: p.Cadence, Overlap: p.Overlap, Missed: p.Missed, Lifetime: p.Lifetime,
			Cancellation: p.Cancellation, Context: context, Read: read, Host: model.Host{
				Owner: p.Host.Owner.Text, Authority: p.Host.Authority, Eligibility: p.Host.Eligibility,
				ContextFields: sliceutil.MapPointers(context, toSourceField), ReadFields: sliceutil.MapPointers(read, toSourceField),
			},
		}
	}
	if (len(when.ContextFields) > 0) != (when.ContextAuthority != "") {
		b.reportMissing(when.Pos, "write both or neither", "`context_fields` and `context_authority` require each other")
	} else if when.ContextAuthority != "" {
		b.Context = &model.DeliveryContext{Authority: when.ContextAuthority, Fields: b.compileFields(when.ContextFields)}
	}
	if when.Where.Node != nil && when.Periodic != nil {
		b.reportConflict(when.Where.Pos, "remove `where`", "a periodic binding has no event to test")
	} else if when.Where.Node != nil && b.eventFields != nil {
		b.compileCondition(when.Where)
	}
}

// compileValue compiles the source of one entry of `mapping`.
func (b *bindingBuilder) compileValue(n *yamltree.Node, target *model.TypeRef) model.Value {
	root, rest, dotted := strings.Cut(n.Text, ".")
	name := syntax.Token{Text: rest, Pos: n.Pos}
	readField := func(kind, owner string, fields []model.Field) model.Value {
		return model.Value{Kind: kind, Field: rest, Type: getFieldType(b.requireField(owner, fields, name))}
	}
	switch {
	case hasKeys(n, "selection", "path"):
		return b.compileSelectionValue(toToken(n.Get("selection")), toTokens(n.Get("path")))
	case !n.IsScalar():
		return b.compileUnknownValue(n)
	case !dotted:
	case root == "event" && b.Event != "":
		return b.compileEventValue(name)
	case root == "event" && b.Periodic != nil:
		return readField("", "a periodic binding's cause", nil)
	case root == "context" && b.Context != nil:
		return readField("delivery_context", "the delivery context", b.Context.Fields)
	case root == "host_context" && b.Periodic != nil:
		return readField(root, "the host's context", b.Periodic.Context)
	case root == "host_read" && b.Periodic != nil:
		return readField(root, "the host's `read_fields`", b.Periodic.Read)
	}
	return b.compileLiteral(n, target)
}

// resolvePresentConversion sets the conversion of an assignment to a required input from the
// non-optional source type, if `where` proves that the event's value is present.
func (b *bindingBuilder) resolvePresentConversion(a *model.Assignment) {
	path := "event." + a.Value.Field
	if a.Value.Plan != nil {
		path = "event." + strings.Join(a.Value.Plan.Segments, ".")
	} else if a.Value.Kind != "event_field" {
		return
	}
	s := scope{namespaces: []namespace{newPrefix("event", b.eventFields)}}
	mayBeAbsent := func(prefix string) bool {
		resolved, _ := b.resolvePath(&s, prefix)
		return resolved.valueType == nil || b.isOptional(resolved.valueType) && !b.presentPaths[prefix]
	}
	if b.Where == nil || a.Value.Type == nil || a.TargetType.Kind == model.Optional || slices.ContainsFunc(listPathPrefixes(path), mayBeAbsent) {
		return
	}
	a.Conversion = ""
	if from := stripOptional(a.Value.Type); !isAssignable(from, &a.TargetType) {
		if c := b.findConversion(from, &a.TargetType); c != nil {
			a.Conversion = c.Because
		}
	}
}

func (b *bindingBuilder) compileEventValue(path syntax.Token) model.Value {
	segments := strings.Split(path.Text, ".")
	if b.eventFields == nil {
		return model.Value{}
	}
	root := b.requireField(quoteName(b.Event), b.eventFields, syntax.Token{Text: segments[0], Pos: path.Pos})
	if root == nil || len(segments) == 1 {
		return model.Value{Kind: "event_field", Field: path.Text, Type: getFieldType(root)}
	}
	b.requireFormat(3, path.Pos, "a path into an event")
	plan, t, types := b.planAccessor(root, segments, path.Pos)
	return model.Value{Kind: "event_accessor", Plan: plan, Type: t, Types: buildTypeTable(types)}
}

// conditionRead describes one path that a binding's `where` reads.
type conditionRead struct {
	Members  []string `json:"members"`
	Optional []bool   `json:"optional"`
	Leaf     struct {
		Kind     string   `json:"kind"`
		Variants []string `json:"variants,omitzero"`
	} `json:"leaf"`
}

// compileCondition compiles the binding's `where`.
func (b *bindingBuilder) compileCondition(where syntax.Raw) {
	s := scope{namespaces: []namespace{newPrefix("event", b.eventFields)}}
	node := b.compilePredicate(where, s)
	if node == nil {
		return
	}
	var reads model.Object[conditionRead]
	for _, path := range node.Paths() {
		read := conditionRead{Members: strings.Split(path, ".")[1:]}
		var resolved resolvedPath
		for _, prefix := range listPathPrefixes(path) {
			resolved, _ = b.resolvePath(&s, prefix)
			read.Optional = append(read.Optional, resolved.valueType != nil && b.isOptional(resolved.valueType))
		}
		read.Leaf.Kind = "other"
		if enum := b.findUnderlyingType(resolved.valueType, model.Enum); enum != nil {
			read.Leaf.Kind, read.Leaf.Variants = model.Enum, slices.Collect(yieldVariantNames(enum))
		} else if kind := b.findPrimitive(resolved.valueType); kind == "string" || kind == "boolean" && b.format >= 27 {
			read.Leaf.Kind = kind
		}
		reads = append(reads, newEntry(path, read))
	}
	b.presentPaths = findPresentPaths(node, true)
	present := slices.SortedFunc(maps.Keys(b.presentPaths), model.CompareNames)
	b.Where = &model.BindingCondition{Predicate: node.JSON(), Reads: model.JSONOf(reads), Present: model.JSONOf(present)}
}

// listPathPrefixes returns the prefixes of path that have at least two segments, including path itself.
func listPathPrefixes(path string) (prefixes []string) {
	for length := strings.IndexByte(path, '.') + 1; length > 0 && length <= len(path); length++ {
		if length == len(path) || path[length] == '.' {
			prefixes = append(prefixes, path[:length])
		}
	}
	return prefixes
}

// findPresentPaths returns the paths that must be present for n to evaluate to outcome.
func findPresentPaths(n *predicate.Node, outcome bool) map[string]bool {
	present := map[string]bool{}
	switch n.Kind {
	case predicate.Not:
		return findPresentPaths(n.Children[0], !outcome)
	case predicate.All, predicate.Any:
		for i, child := range n.Children {
			if part := findPresentPaths(child, outcome); i == 0 || (n.Kind == predicate.All) == outcome {
				maps.Copy(present, part)
			} else {
				maps.DeleteFunc(present, func(path string, _ bool) bool { return !part[path] })
			}
		}
	default:
		if n.Kind == predicate.Defined && !outcome {
			break
		}
		for _, path := range n.Paths() {
			for _, prefix := range listPathPrefixes(path) {
				present[prefix] = true
			}
		}
	}
	return present
}
