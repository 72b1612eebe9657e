package model

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// Command is a request and the outcomes that it can have.
type Command struct {
	Name             string                 `json:"name"`
	Domain           string                 `json:"domain"`
	Input            []Field                `json:"input"`
	Examples         Object[jsontext.Value] `json:"examples,omitempty"`
	FixtureInputs    Object[string]         `json:"fixture_inputs,omitempty"`
	Response         []Field                `json:"response,omitempty"`
	UndeclaredFields string                 `json:"undeclared_fields,omitzero"`
	Outcomes         []Outcome              `json:"outcomes"`
	Naming           Naming                 `json:"naming"`
	Refs             []string               `json:"refs,omitempty"`
	SystemIssued     bool                   `json:"system_issued,omitzero"`
	AwaitWithin      string                 `json:"await_within,omitzero"`
	ResidualContent
}

// Ref implements [Declaration].
func (c *Command) Ref() Ref { return Ref{Kind: KindCommand, Name: c.Name} }

// FindOutcomeIndex returns the index of the outcome name, or -1.
func (c *Command) FindOutcomeIndex(name string) int {
	return slices.IndexFunc(c.Outcomes, func(o Outcome) bool { return o.Name == name })
}

// FindOutcome returns the outcome name, or nil.
func (c *Command) FindOutcome(name string) *Outcome {
	if index := c.FindOutcomeIndex(name); index >= 0 {
		return &c.Outcomes[index]
	}
	return nil
}

// Outcome is one branch of a command.
type Outcome struct {
	Name            string       `json:"name"`
	Condition       Condition    `json:"condition"`
	Subject         *Subject     `json:"subject,omitzero"`
	Replays         *Replay      `json:"replays,omitzero"`
	RetainsResult   bool         `json:"retains_result,omitzero"`
	CompleteRefusal bool         `json:"complete_refusal,omitzero"`
	TestStrategy    string       `json:"test_strategy"`
	Emits           []string     `json:"emits"`
	Payload         []Payload    `json:"payload,omitempty"`
	Error           string       `json:"error,omitzero"`
	ErrorPayload    []Assignment `json:"error_payload,omitempty"`
	Refuses         *bool        `json:"refuses,omitzero"` // nil stands for true
	AcceptsNothing  bool         `json:"accepts_nothing,omitzero"`
	Returns         bool         `json:"returns,omitzero"`
	Compensates     bool         `json:"compensates,omitzero"`
	BeforeRow       bool         `json:"before_row,omitzero"`
	OneTimeResponse []string     `json:"one_time_response,omitempty"`
	Summary         OptionalText `json:"summary,omitzero"`
	Refs            []string     `json:"refs,omitempty"`
	Sets            []Assignment `json:"sets,omitempty"`
	DecidedByCaller bool         `json:"decided_by_caller,omitzero"`
	Instances       *Instances   `json:"instances,omitzero"`
	Affects         []Affect     `json:"affects,omitempty"`
}

// IsExternal reports whether a cause outside the model selects o.
func (o *Outcome) IsExternal() bool {
	return o.Condition.Kind == External || o.Condition.Kind == ExternalWhen || o.Condition.Kind == ExternalSubject
}

// The kinds of a [Condition].
const (
	Otherwise        = "otherwise"
	When             = "when"
	External         = "external"
	ExternalWhen     = "external_when"
	ExternalSubject  = "external_subject"
	WrongState       = "wrong_state"
	UnknownInstance  = "unknown_instance"
	ExistingInstance = "existing_instance"
	InputAbsent      = "input_absent"
	SubjectField     = "subject_field"
	SubjectPredicate = "subject_predicate"
	SubjectState     = "subject_state"
	StateChange      = "state_change"
	Related          = "related"
	RelatedSet       = "related_set"
)

// Condition decides when an outcome is taken.
type Condition struct {
	Kind      string         `json:"kind"`
	Cause     string         `json:"cause,omitzero"`
	Field     string         `json:"field,omitzero"`
	Equals    string         `json:"equals,omitzero"`
	State     jsontext.Value `json:"state,omitzero"` // a name or a list of names
	Changes   *bool          `json:"changes,omitzero"`
	States    []string       `json:"states,omitzero"`
	Predicate Predicate      `json:"predicate,omitzero"`
	Via       *Via           `json:"via,omitzero"`
	Entity    string         `json:"entity,omitzero"`
	Selection *Selection     `json:"selection,omitzero"`
	Test      jsontext.Value `json:"test,omitzero"`
	Input     Predicate      `json:"input,omitzero"`
	Also      []RelatedRow   `json:"also,omitempty"`
}

// Guard returns the outcome's `when` predicate over the input, or nil.
func (c *Condition) Guard() Predicate {
	guard := c.Predicate
	if c.Kind == SubjectPredicate || c.Kind == Related || c.Kind == RelatedSet || c.Kind == ExternalSubject {
		guard = c.Input
	}
	if !IsPresent(guard) {
		return nil
	}
	return guard
}

// RelatedRow is a further row that a [Related] condition tests.
type RelatedRow struct {
	Via       Via       `json:"via"`
	Entity    string    `json:"entity"`
	Predicate Predicate `json:"predicate"`
}

// Via is the field that names a related row.
type Via struct {
	From  string  `json:"from"` // input or subject
	Field string  `json:"field"`
	Type  TypeRef `json:"type_ref"`
}

// Selection selects rows of an entity.
type Selection struct {
	Entity string          `json:"entity"`
	Where  Predicate       `json:"where"`
	Reads  []PublishedRead `json:"reads,omitempty"`
}

// PublishedRead is a field of the outcome's own payload that a [Selection] reads.
type PublishedRead struct {
	Event string  `json:"event"`
	Field string  `json:"field"`
	Type  TypeRef `json:"type_ref"`
}

// The effects of a [Subject].
const (
	Creates   = "creates"
	Moves     = "moves"
	Updates   = "updates"
	Deletes   = "deletes"
	Preserves = "preserves"
)

// Subject is the row that an outcome acts on.
type Subject struct {
	Entity     string      `json:"entity"`
	Effect     string      `json:"effect"`
	Transition *Transition `json:"transition,omitzero"`
	Instance   Instance    `json:"instance"`
	Into       string      `json:"into,omitzero"`
}

// Instance is the source of a subject's identity.
type Instance struct {
	From  string `json:"from"` // observed or supplied
	Event string `json:"event,omitzero"`
	Field Field  `json:"field"`
}

// Replay names the outcome whose result is returned again.
type Replay struct {
	Origin  string   `json:"origin"`
	Subject *Subject `json:"subject"`
}

// Payload fills the fields of an emitted event.
type Payload struct {
	Event  string       `json:"event"`
	Fields []Assignment `json:"fields"`
}

// Instances is an effect on every row that a filter admits.
type Instances struct {
	Entity     string        `json:"entity"`
	Effect     string        `json:"effect"`
	Transition *Transition   `json:"transition,omitzero"`
	Filter     Predicate     `json:"filter"`
	Events     []PerRowEvent `json:"events,omitempty"`
}

// PerRowEvent is emitted once for each changed row that was in one of the states, or in any.
type PerRowEvent struct {
	Event     string   `json:"event"`
	WhenState []string `json:"when_state,omitempty"`
}

// Affect is an effect on rows other than the subject.
type Affect struct {
	Entity  string       `json:"entity"`
	Filter  Predicate    `json:"filter,omitzero"`
	Each    *Each        `json:"each,omitzero"`
	Sets    []Assignment `json:"sets"`
	Moves   *Transition  `json:"moves,omitzero"`
	Deletes bool         `json:"deletes,omitzero"`
}

// Each applies an [Affect] to the row that each element of an input list names.
type Each struct {
	List     string     `json:"list"`
	Binder   string     `json:"binder"`
	Member   string     `json:"member"`
	Reads    []EachRead `json:"reads,omitempty"`
	Where    Predicate  `json:"filter,omitzero"`
	Repeated string     `json:"repeated,omitzero"`
}

// EachRead sets a field from a member of the element.
type EachRead struct {
	Target     string  `json:"target"`
	Member     string  `json:"member"`
	TargetType TypeRef `json:"target_type"`
}

// Event is a fact that an outcome emits.
type Event struct {
	Name   string  `json:"name"`
	Domain string  `json:"domain"`
	Fields []Field `json:"fields"`
	Naming Naming  `json:"naming"`
	ResidualContent
}

// Ref implements [Declaration].
func (e *Event) Ref() Ref { return Ref{Kind: KindEvent, Name: e.Name} }

// Error is what a refusal reports.
type Error struct {
	Name    string       `json:"name"`
	Naming  Naming       `json:"naming,omitzero"`
	Domain  string       `json:"domain"`
	Summary OptionalText `json:"summary,omitzero"`
	Fields  []Field      `json:"fields"`
	ResidualContent
}

// Ref implements [Declaration].
func (e *Error) Ref() Ref { return Ref{Kind: KindError, Name: e.Name} }

// Actor is a caller and its grants.
type Actor struct {
	Name       string   `json:"name"`
	Domain     string   `json:"domain"`
	May        []string `json:"may"`
	MayRead    []string `json:"may_read,omitempty"`
	Naming     Naming   `json:"naming"`
	Attributes []Field  `json:"attributes,omitempty"`
	System     bool     `json:"system,omitzero"`
	ResidualContent
}

// Ref implements [Declaration].
func (a *Actor) Ref() Ref { return Ref{Kind: KindActor, Name: a.Name} }
