package compile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/diag"
	"ripple/internal/ess/model"
	"ripple/internal/ess/predicate"
	"ripple/internal/ess/syntax"
)

// viewBuilder contains the state for compiling one view.
type viewBuilder struct {
	*resolver
	*model.View
	entity        *syntax.Entity
	sourceScope   scope
	sourceIndexes map[string]int // the index of each field in sourceScope.fields
}

func (r *resolver) compileView(v *syntax.View) *model.View {
	b := viewBuilder{resolver: r, entity: r.requireEntity(v.Source), View: &model.View{
		Name: v.Name.Text, Domain: r.getDomainName(), Source: v.Source.Text, Shape: v.Shape.Text, Params: r.compileFields(v.Params),
		Consistency: cmp.Or(v.Consistency, "eventual"), AssertionStyle: "eventually", Naming: v.Naming,
	}}
	if v.Consistency == "read_your_writes" {
		b.AssertionStyle = "expect"
	}
	if !b.compileRowFields(v) || b.entity == nil {
		return b.View
	}
	b.sourceScope = scope{fields: r.getObservableFields(b.entity), namespaces: []namespace{newPrefix("param", b.Params)}}
	b.sourceIndexes = indexFieldsByName(b.sourceScope.fields)
	b.compileFieldSources(v)
	filterScope := b.sourceScope.addNamespaces(newLatePrefix("caller", r.intersectAttributes(r.findGrantees(b.Name))))
	filterScope.callerFormat = callerInRowsFormat
	if r.format >= 28 {
		filterScope.followReference = b.followReference
	}
	filter := r.compilePredicate(v.Filter, filterScope)
	b.Filter, b.OrderBy = encodePredicate(filter), r.compileOrderBy(quoteName(b.Name), b.Fields, v.OrderBy)
	if paging := v.Paging; paging != nil {
		r.requireField("the `params` of "+quoteName(b.Name), b.Params, paging.Page)
		r.requireField("the `params` of "+quoteName(b.Name), b.Params, paging.Size)
		if paging.FirstPage > 1 {
			r.reportError(syntax.Token{Pos: paging.Page.Pos}, diag.InvalidValue, "write 0 or 1", "`first_page` is %d", paging.FirstPage)
		}
		b.Paging = &model.Paging{Page: paging.Page.Text, Size: paging.Size.Text, FirstPage: int(min(paging.FirstPage, 1)), Total: paging.Total}
	}
	if v.Absent != nil {
		b.Absent = b.compileAbsentRow(v.Absent.Row, filter)
	}
	return b.View
}

// compileRowFields compiles the view's `fields` or `shape`, and returns whether they resolved.
func (b *viewBuilder) compileRowFields(v *syntax.View) bool {
	switch {
	case v.Shape.Text != "" && len(v.Fields) > 0:
		b.reportConflict(v.Shape.Pos, "keep one", "`shape` and `fields` exclude each other")
	case v.Shape.Text == "" && len(v.Fields) == 0:
		b.reportError(v.Name, diag.EmptyDeclaration, "add `fields` or `shape`", "`%s` has no fields", v.Name.Text)
	case v.Shape.Text == "":
		b.Fields = compileFieldList(b.resolver, v.Fields, func(f *syntax.ViewField) *syntax.Field { return &syntax.Field{Member: f.Member} })
	case b.requireDeclaration(model.KindType, v.Shape):
		if shape := b.findType(v.Shape.Text); shape != nil && shape.Fields == nil {
			b.reportError(v.Shape, diag.TypeMismatch, "name a struct", "`%s` is not a struct", v.Shape.Text)
		} else if shape != nil {
			b.Fields = b.convertFields(shape.Fields)
		}
	}
	return b.Fields != nil
}

// compileFieldSources compiles the source of each field's value.
func (b *viewBuilder) compileFieldSources(v *syntax.View) {
	if len(v.GroupBy) > 0 || slices.ContainsFunc(v.Fields, func(f syntax.ViewField) bool { return f.Aggregate != nil }) {
		b.Aggregation = &model.Aggregation{GroupBy: getTexts(v.GroupBy)}
	}
	for _, key := range v.GroupBy {
		b.requireField(quoteName(b.Name), b.Fields, key)
	}
	for i := range b.Fields {
		field, source := &b.Fields[i], syntax.ViewField{}
		if source.Name = (syntax.Token{Text: field.Name, Pos: v.Shape.Pos}); b.Shape == "" {
			source = v.Fields[i]
		}
		switch {
		case b.diagnostics != nil && model.FindField(b.Fields, field.Name) != field: // a duplicate, which is already reported
		case countTrue(source.Aggregate != nil, source.Expr.Text != "", source.Field != nil) > 1:
			b.reportConflict(source.Name.Pos, "keep one", "`aggregate`, `expr` and `field` exclude each other")
		case source.Aggregate != nil:
			b.Aggregation.Functions = append(b.Aggregation.Functions, newEntry(field.Name, b.compileAggregate(source.Aggregate)))
		case source.Expr.Text != "":
			b.Computed = append(b.Computed, newEntry(field.Name, b.compileExpression(&b.sourceScope, source.Expr).text))
		case source.Field != nil:
			b.compileRelatedField(field.Name, source.Field.Related.Via, source.Field.Related.Field)
		default:
			b.checkCopiedField(field, source.Name)
		}
	}
	if b.Computed.Sorted(); b.Aggregation != nil {
		b.Aggregation.Functions.Sorted()
	}
}

func (b *viewBuilder) requireSourceField(name syntax.Token) *model.Field {
	if index, known := b.sourceIndexes[name.Text]; known {
		return &b.sourceScope.fields[index]
	}
	b.reportUnknownMember(diag.UndeclaredReference, quoteName(b.Source), "field", name, yieldFieldNames(b.sourceScope.fields))
	return nil
}

// checkCopiedField checks a field that copies the source entity's field of the same name.
func (b *viewBuilder) checkCopiedField(field *model.Field, name syntax.Token) {
	if b.format > NewestFormat && b.unit.Unknown != nil && model.FindField(b.sourceScope.fields, name.Text) == nil {
		return // an unknown key may define the field's source
	}
	stored := b.requireSourceField(name)
	if stored == nil {
		return
	}
	b.requireConversion(&stored.Type, &field.Type, name)
	if b.format >= 31 && b.Shape == "" && b.Aggregation == nil && field.Type.Kind == model.Optional {
		field.Naming.Presence = stored.Naming.Presence
	}
}

func (b *viewBuilder) compileAggregate(a *syntax.Aggregate) model.Aggregate {
	compiled := model.Aggregate{Function: "count", SkipAbsent: a.SkipAbsent, Where: encodePredicate(b.compilePredicate(a.Where, b.sourceScope))}
	functions := countTrue(a.Count != nil)
	for _, f := range [...]model.Entry[*syntax.Measure]{
		newEntry("count_distinct", a.CountDistinct), newEntry("sum", a.Sum), newEntry("min", a.Min), newEntry("max", a.Max), newEntry("avg", a.Avg),
	} {
		if f.Value == nil {
			continue
		}
		if functions, compiled.Function = functions+1, f.Key; f.Value.Expr.Text != "" {
			compiled.Expr = b.compileExpression(&b.sourceScope, f.Value.Expr).toModel()
		} else {
			compiled.Input = b.requireSourceField(f.Value.Field)
		}
	}
	if functions == 0 && b.unit.Unknown != nil {
		compiled.Function = "unread"
	} else if functions != 1 {
		b.reportConflict(a.Pos, "write one of `count: {}`, `count_distinct`, `sum`, `min`, `max` and `avg`", "an aggregate requires exactly one function")
	}
	return compiled
}

func (b *viewBuilder) compileRelatedField(field string, via, read syntax.Token) {
	key := b.requireSourceField(via)
	if key == nil || !b.isTypeDeclared(&key.Type) {
		return
	}
	if entity := b.requireReferencedEntity(via, &key.Type, yieldForeignKey(b.entity, via.Text)); entity != nil {
		b.requireEntityField(entity, read)
		reference := b.ensureReference(key, entity)
		reference.Fields = append(reference.Fields, model.ReferenceRead{Field: field, Read: read.Text})
	}
}

// ensureReference returns the view's reference through the field via, and inserts it if it is missing.
// References are in the order of the source entity's fields.
func (b *viewBuilder) ensureReference(via *model.Field, entity *syntax.Entity) *model.Reference {
	index, found := slices.BinarySearchFunc(b.References, b.sourceIndexes[via.Name], func(r model.Reference, sourceIndex int) int { return b.sourceIndexes[r.Via] - sourceIndex })
	if !found {
		b.References = slices.Insert(b.References, index, model.Reference{Via: via.Name, ViaType: via.Type, Entity: entity.Name.Text})
	}
	return &b.References[index]
}

// followReference returns the fields of the row that via refers to, or nil if member is a member of via's own type.
func (b *viewBuilder) followReference(via *model.Field, member string) []model.Field {
	if _, unresolved := b.resolveSegments(&via.Type, []string{member}); unresolved == nil {
		return nil
	}
	entity, _ := b.findReferencedEntity(&via.Type, yieldForeignKey(b.entity, via.Name))
	if entity == nil {
		return nil
	}
	b.ensureReference(via, entity)
	return b.getObservableFields(entity)
}

func (b *viewBuilder) compileAbsentRow(row syntax.Pairs[syntax.Raw], filter *predicate.Node) jsontext.Value {
	var absent struct {
		Param string               `json:"param"`
		Row   model.Object[string] `json:"row"`
	}
	if filter != nil {
		for _, path := range filter.Paths() {
			if name, isParam := strings.CutPrefix(path, "param."); isParam {
				absent.Param = name
			}
		}
	}
	for _, cell := range row {
		field := b.requireField(quoteName(b.Name), b.Fields, cell.Key)
		if !cell.Value.IsScalar() {
			absent.Row = append(absent.Row, newEntry(cell.Key.Text, b.compileUnknownValue(cell.Value.Node).Field))
		} else if field != nil {
			b.checkVariant(&field.Type, toToken(cell.Value.Node))
			absent.Row = append(absent.Row, newEntry(field.Name, b.formatDefaultValue(cell.Value.Node, &field.Type)))
		}
	}
	absent.Row.Sorted()
	return model.JSONOf(absent)
}
