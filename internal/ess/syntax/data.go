package syntax

import (
	"ripple/internal/base/diag"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
)

// Member is a name with a type.
type Member struct {
	Name Token    `ess:"name,required,is=field"`
	Type TypeExpr `ess:"type,required"`
	model.Naming
}

// Field is a member of a struct, an entity, a message or a list of parameters.
type Field struct {
	Member
	Nested   *model.Naming `ess:"naming"`
	Presence string        `ess:"presence,since=15,oneof=null_when_absent|omitted_when_absent|omitted_or_null"`
}

// Type is a declared type. Which keys it may have depends on Kind.
type Type struct {
	Name    Token          `ess:"name,required,is=qualified"`
	Kind    Token          `ess:"kind,required,oneof=newtype|struct|enum|union"`
	Naming  model.Naming   `ess:"naming"`
	Reading *model.Reading `ess:"reading,since=3"`

	Of               TypeExpr `ess:"of"`
	Alphabet         string   `ess:"alphabet,since=11"`
	Prefix           string   `ess:"prefix,since=15"`
	Invariants       []Raw    `ess:"invariants"`
	Fields           []Field  `ess:"fields"`
	UndeclaredFields string   `ess:"undeclared_fields,since=24,oneof=refused|ignored"`
	Shorthand        Token    `ess:"shorthand,since=27"`
	Variants         Variants `ess:"variants"`
	Attributes       []Field  `ess:"attributes,since=23"`
	Ordered          *bool    `ess:"ordered,since=36"`
	Tag              string   `ess:"tag"`
}

func (t *Type) getKindAndName() (model.Kind, Token) { return model.KindType, t.Name }

// Variants is a list for an enum, and a mapping for a union, where a unit variant has no type.
type Variants struct {
	Enum  []Variant
	Union Pairs[TypeExpr]
}

func (v *Variants) decodeYAML(d *decoder, n *yamltree.Node) {
	if n.Kind == yamltree.Map {
		decodeInto(d, n, &v.Union)
		return
	}
	decodeInto(d, n, &v.Enum)
	for i := range n.Items {
		if n.Items[i].Kind == yamltree.Map {
			d.recordFormatUse("a variant written as a mapping", n.Items[i].Pos, 5)
		}
	}
}

// Variant is one value of an enum.
type Variant struct {
	Name Token `ess:"name,required,bare,allow_empty"`
	model.Naming
	Attributes Pairs[Raw] `ess:"attributes,since=23"`
}

// Entity is stored state with an identity and a lifecycle.
type Entity struct {
	Name       Token        `ess:"name,required,is=qualified"`
	Naming     model.Naming `ess:"naming"`
	Identity   Field        `ess:"identity,required"`
	Fields     []Field      `ess:"fields"`
	Invariants []Raw        `ess:"invariants"`
	Relations  []Relation   `ess:"relations"`
	Provided   bool         `ess:"provided,since=33"`
	Lifecycle  Lifecycle    `ess:"lifecycle,required"`
}

func (e *Entity) getKindAndName() (model.Kind, Token) { return model.KindEntity, e.Name }

// Relation links an entity to another.
type Relation struct {
	Name        Token  `ess:"name,required,is=field"`
	Kind        string `ess:"kind,required,oneof=owns|references"`
	Target      Token  `ess:"target,required"`
	Cardinality string `ess:"cardinality,required,oneof=one|many"`
	Via         Token  `ess:"via,required"`
}

// Lifecycle is an entity's states and transitions.
type Lifecycle struct {
	Initial     Token        `ess:"initial,required"`
	States      []State      `ess:"states,required"`
	Terminal    []Token      `ess:"terminal"`
	Transitions []Transition `ess:"transitions"`
}

// State is one state of a lifecycle.
type State struct {
	Name    Token              `ess:"name,required,bare,is=state"`
	Wire    model.OptionalText `ess:"wire,since=32"`
	Summary model.OptionalText `ess:"summary,since=33"`
}

// Transition is one state change of a lifecycle.
type Transition struct {
	Name    Token              `ess:"name,required,is=segment"`
	From    []Token            `ess:"from,required"`
	To      Token              `ess:"to,required"`
	Summary model.OptionalText `ess:"summary,since=33"`
}

// Event is a fact that an outcome emits.
type Event struct {
	Name   Token        `ess:"name,required,is=qualified"`
	Fields []Field      `ess:"fields"`
	Naming model.Naming `ess:"naming"`
}

func (e *Event) getKindAndName() (model.Kind, Token) { return model.KindEvent, e.Name }

// Error is what a refusal reports.
type Error struct {
	Name    Token              `ess:"name,required,is=qualified"`
	Fields  []Field            `ess:"fields"`
	Summary model.OptionalText `ess:"summary"`
	Naming  model.Naming       `ess:"naming,since=4"`
}

func (e *Error) getKindAndName() (model.Kind, Token) { return model.KindError, e.Name }

// View is a query over one entity.
type View struct {
	Name        Token        `ess:"name,required,is=qualified"`
	Naming      model.Naming `ess:"naming"`
	Source      Token        `ess:"source,required"`
	Fields      []ViewField  `ess:"fields"`
	Shape       Token        `ess:"shape"`
	Params      []Field      `ess:"params"`
	Filter      Raw          `ess:"filter"`
	Consistency string       `ess:"consistency,oneof=eventual|read_your_writes"`
	OrderBy     []Token      `ess:"order_by"`
	GroupBy     []Token      `ess:"group_by,since=10"`
	Paging      *Paging      `ess:"paging,since=16"`
	Absent      *struct {
		Pos diag.Pos   `ess:",position"`
		Row Pairs[Raw] `ess:"row,required"`
	} `ess:"absent,since=25"`
}

func (v *View) getKindAndName() (model.Kind, Token) { return model.KindView, v.Name }

// ViewField is a field of a view. Unless it is computed, it copies the source entity's field of the same name.
type ViewField struct {
	Member
	Aggregate *Aggregate `ess:"aggregate,since=10"`
	Expr      Token      `ess:"expr,since=27"`
	Field     *struct {
		Related struct {
			Via   Token `ess:"via,required"`
			Field Token `ess:"field,required"`
		} `ess:"related,required"`
	} `ess:"field,since=28"`
}

// Aggregate is one function over a group of rows.
type Aggregate struct {
	Pos           diag.Pos  `ess:",position"`
	Count         *struct{} `ess:"count"`
	CountDistinct *Measure  `ess:"count_distinct"`
	Sum           *Measure  `ess:"sum"`
	Min           *Measure  `ess:"min"`
	Max           *Measure  `ess:"max"`
	Avg           *Measure  `ess:"avg"`
	Where         Raw       `ess:"where,since=22"`
	SkipAbsent    bool      `ess:"skip_absent,since=15"`
}

// Measure is what an aggregate reads: a field or an expression.
type Measure struct {
	Field Token `ess:",bare"`
	Expr  Token `ess:"expr,required,since=36"`
}

// Paging names the parameters that page a view.
type Paging struct {
	Page      Token  `ess:"page,required"`
	Size      Token  `ess:"size,required"`
	FirstPage uint64 `ess:"first_page"`
	Total     bool   `ess:"total"`
}
