package compile

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
	"ripple/internal/ess/syntax"
)

// compilePredicate parses, checks and resolves a predicate. It returns nil if source is absent or does not
// parse. Under a newer header, an unparsable predicate becomes residual content and a placeholder path.
func (r *resolver) compilePredicate(source syntax.Raw, s scope) *predicate.Node {
	if source.Node == nil {
		return nil
	}
	node, err := predicate.Parse(source.Node)
	parseErr, failed := errors.AsType[*predicate.Error](err)
	switch {
	case !failed:
		r.resolveNode(&s, node)
		if r.format < s.callerFormat && s.readsCaller(node) {
			r.requireFormat(s.callerFormat, source.Pos, "`caller.` in this predicate")
		}
		return r.lowerAttributes(&s, node, false)
	case r.keepResidual("predicate", source.Node):
		return &predicate.Node{Kind: predicate.Truthy, Left: predicate.Operand{Kind: predicate.Path, Text: buildUnreadName(source.Node)}}
	default:
		r.reportError(syntax.Token{Pos: parseErr.Pos}, parseErr.Name, cmp.Or(parseErr.Hint, "a predicate is a comparison such as `total > 0`, a list or a mapping"), "%s", parseErr.Message)
		return nil
	}
}

// buildUnreadName returns a placeholder name for residual content, derived from its hash.
func buildUnreadName(content *yamltree.Node) string {
	const digits = 16
	return "unread_" + model.Sum(encodeData(content)).String()[:digits]
}

func encodePredicate(node *predicate.Node) model.Predicate {
	if node == nil {
		return nil
	}
	return node.JSON()
}

func (r *resolver) compileInvariants(list []syntax.Raw, roots []model.Field) []model.Predicate {
	return sliceutil.MapPointers(list, func(source *syntax.Raw) model.Predicate {
		node := r.compilePredicate(*source, scope{fields: roots})
		if node == nil {
			return nil
		}
		// An invariant keeps its source text, unless resolution changed its meaning.
		if source.Kind == yamltree.String {
			if plain, err := predicate.ParseText(source.Text); err == nil && bytes.Equal(plain.JSON(), node.JSON()) {
				return model.JSONOf(source.Text)
			}
		}
		if node.Kind == predicate.Always || node.Kind == predicate.Never {
			return model.JSONOf(node.String())
		}
		return node.JSON()
	})
}

// resolveNode checks n against the scope s and applies the typed interpretation of ess/22, in place.
func (r *resolver) resolveNode(s *scope, n *predicate.Node) {
	r.checkPredicateFormat(n)
	switch n.Kind {
	case predicate.Always, predicate.Never, predicate.All, predicate.Any, predicate.Not:
	case predicate.Forall, predicate.Exists, predicate.Distinct:
		s = new(s.addNamespaces(r.resolveBinder(s, n)))
		if n.Kind == predicate.Distinct {
			r.resolveDistinctKey(s, n)
		}
	case predicate.Compare:
		r.resolveComparison(s, n)
	case predicate.InWindow:
		if _, declared := s.findRoot(n.Left.Text); declared || n.Left.Text != "now" {
			r.resolveOperand(s, &n.Left, n.Pos)
		}
	default:
		left := r.resolveOperand(s, &n.Left, n.Pos)
		r.resolveOperand(s, &n.Right, n.Pos)
		for _, value := range n.Values {
			if n.Kind != predicate.TextTest && !n.Trimmed {
				r.checkVariant(left.valueType, syntax.Token{Text: value.Text, Pos: n.Pos})
			}
		}
	}
	for _, child := range n.Children {
		r.resolveNode(s, child)
	}
}

func (r *resolver) checkPredicateFormat(n *predicate.Node) {
	switch {
	case n.Trimmed:
		r.requireFormat(25, n.Pos, "trimmed")
	case n.Kind == predicate.TextTest && strings.HasSuffix(n.Op, "_ignore_case"):
		r.requireFormat(15, n.Pos, n.Op)
	case n.Kind == predicate.TextTest:
		r.requireFormat(8, n.Pos, n.Op)
	case n.Kind == predicate.Distinct:
		r.requireFormat(22, n.Pos, "distinct")
	case n.Kind == predicate.InWindow:
		r.requireFormat(22, n.Pos, "window")
	case n.Entity != "":
		r.requireFormat(27, n.Pos, "`exists` over an entity")
	case n.Left.Kind == predicate.Expr || n.Right.Kind == predicate.Expr:
		r.requireFormat(27, n.Pos, "an expression")
	case n.AsTimestamp || n.Right.Explicit || n.Right.Kind > predicate.Path || n.Left.Kind > predicate.Path:
		r.requireFormat(22, n.Pos, "this form of comparison")
	}
}

// resolveBinder returns the namespace that the binder of the quantifier n introduces.
func (r *resolver) resolveBinder(s *scope, n *predicate.Node) namespace {
	bound := namespace{name: n.Binder, isBinder: true, late: n.Entity != "" || s.isLate(n.Left.Text)}
	if n.Entity != "" {
		if entity := r.requireEntity(syntax.Token{Text: n.Entity, Pos: n.Pos}); entity != nil {
			bound.fields = r.getObservableFields(entity)
		}
	} else if collection := r.resolveOperand(s, &n.Left, n.Pos).valueType; collection != nil {
		if collection = r.unwrapType(collection, true); collection.Kind == model.List || collection.Kind == model.Map {
			bound.valueType = collection.Inner()
		}
	}
	return bound
}

// resolveDistinctKey checks the key of a `distinct` and sets n.KeyKind.
func (r *resolver) resolveDistinctKey(s *scope, n *predicate.Node) {
	path := cmp.Or(n.By, n.Binder)
	key := r.requirePath(s, syntax.Token{Text: path, Pos: n.Pos}, diag.UnobservableFact).valueType
	if r.findUnderlyingType(key, model.Enum) != nil {
		n.KeyKind = model.Enum
		return
	}
	switch kind := r.findPrimitive(key); kind {
	case "boolean", "integer", "decimal", "string", "uuid", "timestamp":
		n.KeyKind = kind
	default:
		if key != nil && (kind != "" || r.findUnderlyingType(key, model.Struct) != nil) {
			r.reportError(syntax.Token{Pos: n.Pos}, diag.TypeMismatch, "name a scalar member with `by`", "`%s` is `%s`, which is not a valid key for `distinct`", path, key)
		}
	}
}

// trimInputPrefix removes the optional `input.` from a path in a guard over the input.
func (s *scope) trimInputPrefix(path string) string {
	if rest, prefixed := strings.CutPrefix(path, "input."); prefixed && s.allowsInputPrefix {
		if _, hidden := s.findRoot("input"); !hidden {
			return rest
		}
	}
	return path
}

// resolveOperand checks the paths that o reads, and returns the resolution of its own path.
func (r *resolver) resolveOperand(s *scope, o *predicate.Operand, pos diag.Pos) resolvedPath {
	switch o.Kind {
	case predicate.Path, predicate.Offset, predicate.UTF8Bytes:
		o.Text = s.trimInputPrefix(o.Text)
		return r.requirePath(s, syntax.Token{Text: o.Text, Pos: pos}, diag.UnobservableFact)
	case predicate.Param:
		r.requirePath(s, syntax.Token{Text: "param." + o.Text, Pos: pos}, diag.UnobservableFact)
	case predicate.Input:
		r.requirePath(s, syntax.Token{Text: s.trimInputPrefix("input." + o.Text), Pos: pos}, diag.UnobservableFact)
	case predicate.Expr:
		o.Text = r.compileExpression(s, syntax.Token{Text: o.Text, Pos: pos}).text
	default:
	}
	return resolvedPath{}
}

// resolveComparison checks both operands of n, and from ess/22 rewrites them according to their types.
func (r *resolver) resolveComparison(s *scope, n *predicate.Node) {
	leftLate := s.isLate(n.Left.Text)
	left := r.resolveOperand(s, &n.Left, n.Pos)
	typed := r.format >= 22 && !s.verbatim
	isVariant := hasVariant(r.findUnderlyingType(left.valueType, model.Enum), n.Right.Text)
	if typed && (!n.Right.Bare || !isVariant || leftLate) {
		r.reinterpretRightOperand(s, &n.Right)
	}
	if input, found := s.inputAliases[n.Right.Text]; found && n.Right.Kind == predicate.Text && !isVariant {
		r.reportError(syntax.Token{Text: n.Right.Text, Pos: n.Pos}, diag.TypeMismatch, "write `input."+input+"`",
			"`%s` is not a stored field of the related row, so it would be compared as text", n.Right.Text)
	}
	rightLate := s.isLate(n.Right.Text)
	right := r.resolveOperand(s, &n.Right, n.Pos)
	if n.Right.Kind < predicate.Path && n.Left.Kind == predicate.Path {
		r.checkVariant(left.valueType, syntax.Token{Text: n.Right.Text, Pos: n.Pos})
	}
	if !typed {
		return
	}
	for i, operand := range [...]*predicate.Operand{&n.Left, &n.Right} {
		if [...]resolvedPath{left, right}[i].isUTF8Bytes && operand.Kind == predicate.Path {
			*operand = predicate.Operand{Kind: predicate.UTF8Bytes, Text: strings.TrimSuffix(operand.Text, ".utf8_bytes")}
		}
	}
	if n.Left.Kind == predicate.Path && n.Right.Kind == predicate.Path && r.findPrimitive(left.valueType) == "timestamp" && r.findPrimitive(right.valueType) == "timestamp" {
		n.AsTimestamp = n.AsTimestamp || !leftLate && !rightLate
	}
}

// reinterpretRightOperand rewrites unquoted text that is a field, a field with a constant offset, or a call.
func (r *resolver) reinterpretRightOperand(s *scope, right *predicate.Operand) {
	resolves := func(path string) bool {
		_, unresolved := r.resolvePath(s, s.trimInputPrefix(path))
		return predicate.IsPath(path) && unresolved == nil
	}
	switch {
	case right.Bare && r.format >= 27 && isCall(right.Text):
		*right = predicate.Operand{Kind: predicate.Expr, Text: right.Text}
	case right.Bare && model.FindField(s.fields, right.Text) != nil && !s.isLate(right.Text):
		*right = predicate.Operand{Kind: predicate.Path, Text: right.Text}
	case right.Bare || right.Kind == predicate.Path && !right.Explicit && strings.Contains(right.Text, "-") && !resolves(right.Text):
		sign := strings.LastIndexAny(right.Text, "+-")
		base, amount := strings.TrimSpace(right.Text[:max(sign, 0)]), strings.TrimSpace(right.Text[sign+1:])
		if predicate.IsOffsetAmount(amount) && resolves(base) {
			*right = predicate.Operand{Kind: predicate.Offset, Text: base, Subtract: right.Text[sign] == '-', Amount: amount}
		}
	}
}

func isCall(text string) bool {
	e, err := predicate.ParseExpression(text)
	return err == nil && e.Form == predicate.Call
}

// impliesPresence reports whether guard holds only if field is present.
func impliesPresence(guard *predicate.Node, field string) bool {
	if guard != nil && guard.Kind == predicate.All {
		return slices.ContainsFunc(guard.Children, func(child *predicate.Node) bool { return impliesPresence(child, field) })
	}
	return guard != nil && guard.Kind == predicate.Defined && guard.Left.Text == field
}
