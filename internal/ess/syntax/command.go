package syntax

import (
	"ripple/internal/base/diag"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
)

// Command is a request and the outcomes that it can have.
type Command struct {
	Name             Token        `ess:"name,required,is=qualified"`
	Naming           model.Naming `ess:"naming"`
	Refs             []string     `ess:"refs,is=ref"`
	Input            []Input      `ess:"input"`
	Response         []Field      `ess:"response,since=4"`
	UndeclaredFields string       `ess:"undeclared_fields,since=24,oneof=refused|ignored"`
	FixtureInputs    Pairs[Token] `ess:"fixture_inputs,since=13"`
	AwaitWithin      string       `ess:"await_within,since=27,is=period"`
	Outcomes         []Outcome    `ess:"outcomes"`
}

func (c *Command) getKindAndName() (model.Kind, Token) { return model.KindCommand, c.Name }

// Input is a field of a command's input.
type Input struct {
	Field
	Example Raw `ess:"example,since=11"`
}

// Outcome is one branch of a command.
type Outcome struct {
	Name    Token              `ess:"name,required,is=kebab"`
	Summary model.OptionalText `ess:"summary"`
	Refs    []string           `ess:"refs,is=ref"`

	When             Raw           `ess:"when"`
	WhenSubjectState *HeldStates   `ess:"when_subject_state,since=3"`
	WhenStateChanges *bool         `ess:"when_state_changes"`
	WhenSubject      *SubjectGuard `ess:"when_subject,since=6"`
	WhenRelated      *RelatedGuard `ess:"when_related,since=18"`
	External         Token         `ess:"external"`
	BeforeRow        bool          `ess:"before_row,since=25"`
	WrongState       bool          `ess:"wrong_state"`
	UnknownInstance  bool          `ess:"unknown_instance,since=15"`
	ExistingInstance bool          `ess:"existing_instance,since=16"`
	InputAbsent      bool          `ess:"input_absent,since=16"`

	Creates   Token `ess:"creates"`
	Moves     Token `ess:"moves"`
	Updates   Token `ess:"updates"`
	Preserves Token `ess:"preserves,since=6"`
	Deletes   Token `ess:"deletes,since=15"`
	Instance  Token `ess:"instance"`
	Instances *struct {
		Where Raw `ess:"where,required"`
	} `ess:"instances,since=16"`
	Into        Token      `ess:"into,since=15"`
	Sets        Pairs[Raw] `ess:"sets"`
	Affects     []Affect   `ess:"affects,since=16"`
	Compensates bool       `ess:"compensates,since=22"`

	Emits           []Emit            `ess:"emits"`
	Error           Token             `ess:"error"`
	Payload         Pairs[Pairs[Raw]] `ess:"payload"`
	Refuses         *bool             `ess:"refuses"`
	Accepts         string            `ess:"accepts,since=15,oneof=nothing"`
	Returns         bool              `ess:"returns,since=17"`
	Replays         Token             `ess:"replays,since=7"`
	OneTimeResponse []Token           `ess:"one_time_response,since=21"`
}

// HeldStates is one state or a list of states; the model preserves which form the source uses.
type HeldStates struct {
	States []Token
	IsList bool
}

func (h *HeldStates) decodeYAML(d *decoder, n *yamltree.Node) {
	if h.IsList = n.Kind == yamltree.List; !h.IsList {
		h.States = make([]Token, 1)
		decodeInto(d, n, &h.States[0])
		return
	}
	d.recordFormatUse("a list of states", n.Pos, 18)
	if decodeInto(d, n, &h.States); len(n.Items) == 0 {
		d.reportError(n.Pos, diag.EmptyDeclaration, "the list of states is empty", "list at least one state")
	}
}

// SubjectGuard tests the subject's stored fields.
type SubjectGuard struct {
	Pos       diag.Pos `ess:",position"`
	Field     Token    `ess:"field"`
	Equals    Token    `ess:"equals"`
	Predicate Raw      `ess:"predicate,since=9"`
}

// RelatedGuard tests the row that a field identifies, several such rows, or the rows that match a selector.
type RelatedGuard struct {
	Pos       diag.Pos        `ess:",position"`
	Via       Token           `ess:"via"`
	Exists    *bool           `ess:"exists"`
	Predicate Raw             `ess:"predicate"`
	Entity    Token           `ess:"entity,since=22"`
	Where     Raw             `ess:"where"`
	Count     Pairs[RowCount] `ess:"count"`
	Forall    Raw             `ess:"forall"`
	All       []struct {
		Via       Token `ess:"via,required"`
		Predicate Raw   `ess:"predicate,required"`
	} `ess:"all,since=28"`
}

// RowCount is the bound of a `count`. Other numbers have 32 bits; it has 64.
type RowCount uint64

func (c *RowCount) decodeYAML(d *decoder, n *yamltree.Node) { *c = RowCount(d.decodeUnsigned(n, 64)) }

// Emit is an event of an outcome. With Each it is emitted once for each changed row.
type Emit struct {
	Event     Token   `ess:"event,required,bare"`
	Each      string  `ess:"each,required,since=25,oneof=changed"`
	WhenState []Token `ess:"when_state,single"`
}

// Affect is an effect on rows other than the subject.
type Affect struct {
	Entity   Token      `ess:"entity,required"`
	Where    Raw        `ess:"where"`
	Sets     Pairs[Raw] `ess:"sets"`
	Moves    Token      `ess:"moves,since=22"`
	Deletes  Token      `ess:"deletes,since=23"`
	Instance Token      `ess:"instance"`
	Each     *struct {
		In       Token  `ess:"in,required"`
		As       Token  `ess:"as,required,is=segment"`
		Where    Raw    `ess:"where,since=27"`
		Repeated string `ess:"repeated,since=35,oneof=last_wins"`
	} `ess:"each,since=23"`
}

// OutcomeGroup adds the same refusals to several commands.
type OutcomeGroup struct {
	Name     Token          `ess:"name,required,is=kebab"`
	Commands []Token        `ess:"commands"`
	Actor    Token          `ess:"actor"`
	Domain   Token          `ess:"domain"`
	Except   []Token        `ess:"except"`
	Outcomes []GroupOutcome `ess:"outcomes"`
}

// GroupOutcome is an external refusal that a group adds.
type GroupOutcome struct {
	Name     Token              `ess:"name,required,is=kebab"`
	External Token              `ess:"external,required"`
	Error    Token              `ess:"error,required"`
	Summary  model.OptionalText `ess:"summary"`
	Refs     []string           `ess:"refs,is=ref"`
}

func (g *OutcomeGroup) getKindAndName() (model.Kind, Token) { return model.KindOutcome, g.Name }

// Actor is a caller and its grants.
type Actor struct {
	Name       Token        `ess:"name,required,is=qualified"`
	Naming     model.Naming `ess:"naming"`
	May        []Token      `ess:"may"`
	Attributes []Field      `ess:"attributes,since=16"`
	System     bool         `ess:"system,since=27"`
}

func (a *Actor) getKindAndName() (model.Kind, Token) { return model.KindActor, a.Name }
