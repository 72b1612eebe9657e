package model

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// Binding invokes a command when an event occurs or a period passes.
type Binding struct {
	Name       string            `json:"name"`
	Event      string            `json:"event,omitzero"`
	Periodic   *Periodic         `json:"periodic,omitzero"`
	Context    *DeliveryContext  `json:"context,omitzero"`
	Where      *BindingCondition `json:"where,omitzero"`
	Command    string            `json:"command"`
	Mapping    []Assignment      `json:"mapping"`
	Selection  *BindingSelection `json:"selection,omitzero"`
	Delivery   string            `json:"delivery"`
	Failure    string            `json:"failure"`
	Escalation string            `json:"escalation,omitzero"`
	Retry      *Retry            `json:"retry,omitzero"`
	OnRefusal  *RefusalPolicy    `json:"on_refusal,omitzero"`
	Naming     Naming            `json:"naming"`
	Refs       []string          `json:"refs,omitempty"`
	ResidualContent
}

// Ref implements [Declaration].
func (b *Binding) Ref() Ref { return Ref{Kind: KindBinding, Name: b.Name} }

// DeliveredEvents returns the names of the events that a binding receives from an external channel.
func (m *Model) DeliveredEvents() map[string]bool {
	events := map[string]bool{}
	for _, entry := range m.DeclsOfKind(KindBinding) {
		// Few bindings have a context, and the rest need not be decoded.
		if bytes.Contains(entry.JSON, []byte(`"context":`)) && As[*Binding](entry).Context != nil {
			events[As[*Binding](entry).Event] = true
		}
	}
	return events
}

// Periodic is the schedule of a binding that runs at an interval.
type Periodic struct {
	Every        string  `json:"every"`
	Anchor       string  `json:"anchor"`
	First        string  `json:"first"`
	Cadence      string  `json:"cadence"`
	Overlap      string  `json:"overlap"`
	Missed       string  `json:"missed"`
	Lifetime     string  `json:"lifetime"`
	Cancellation string  `json:"cancellation"`
	Host         Host    `json:"host"`
	Context      []Field `json:"context"`
	Read         []Field `json:"read"`
}

// Host is the component that runs a [Periodic] cause.
type Host struct {
	Owner         string        `json:"owner"`
	Authority     string        `json:"authority"`
	Eligibility   string        `json:"eligibility"`
	ContextFields []SourceField `json:"context_fields"`
	ReadFields    []SourceField `json:"read_fields"`
}

// DeliveryContext is the data that an external channel delivers with the event.
type DeliveryContext struct {
	Authority string  `json:"authority"`
	Fields    []Field `json:"fields"`
}

// BindingCondition limits the occurrences that a binding reacts to.
type BindingCondition struct {
	Predicate Predicate      `json:"predicate"`
	Reads     jsontext.Value `json:"reads"`
	Present   jsontext.Value `json:"present"`
}

// BindingSelection selects elements from an event's lists.
type BindingSelection struct {
	Plan  jsontext.Value `json:"plan"`
	Types Object[string] `json:"types"`
}

// Retry bounds the attempts of a delivery. Final names outcomes.
type Retry struct {
	Attempts uint64   `json:"attempts"`
	Final    []string `json:"final,omitempty"`
}

// RefusalPolicy chooses an action for each refusal of the invoked command.
type RefusalPolicy struct {
	Refusals []Action `json:"refusals"`
	Fallback Action   `json:"fallback"`
}

// Action is a binding's response to a failure. The fallback has no Outcome.
type Action struct {
	Outcome string `json:"outcome,omitzero"`
	Policy  string `json:"policy"`
	Bound   *Retry `json:"bound,omitzero"`
	Emits   string `json:"emits,omitzero"`
}
