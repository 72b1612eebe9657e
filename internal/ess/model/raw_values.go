package model

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// DecodeRaw decodes a part that the model stores as raw JSON. isComplete is false if raw is absent
// or has content that T cannot represent; value then contains the keys that T does declare.
func DecodeRaw[T any](raw jsontext.Value) (value T, isComplete bool) {
	if isComplete = json.Unmarshal(raw, &value, json.RejectUnknownMembers(true)) == nil; !isComplete {
		_ = json.Unmarshal(raw, &value) // reported through isComplete
	}
	return value, isComplete
}

// RowTest is the typed form of the tests in Condition.Test that have a predicate.
type RowTest struct {
	Holds struct {
		Predicate Predicate `json:"predicate"`
	} `json:"holds"`
	Forall Predicate `json:"forall,omitzero"`
}

// ListStates returns the states in which a [SubjectState] or [StateChange] condition can hold.
func (c *Condition) ListStates() []string {
	if c.State.Kind() == '"' {
		state, _ := DecodeRaw[string](c.State)
		return append(slices.Clip(c.States), state)
	}
	states, _ := DecodeRaw[[]string](c.State)
	return slices.Concat(c.States, states)
}

// SelectionPlan is the typed form of BindingSelection.Plan.
type SelectionPlan struct {
	Inputs    []SelectionInput `json:"inputs"`
	Selectors []Selector       `json:"selectors"`
}

// SelectionInput is a list in the event that a [Selector] reads.
type SelectionInput struct {
	Name   string `json:"name"`
	Source struct {
		Kind  string        `json:"kind"`
		Field *SourceField  `json:"field,omitzero"`
		Plan  *AccessorPlan `json:"plan,omitzero"`
	} `json:"source"`
	ListType      string  `json:"list_type"`
	ItemType      string  `json:"item_type"`
	OptionalItems bool    `json:"optional_items"`
	Conversion    *string `json:"conversion"`
}

// Selector selects one element of the [SelectionInput] at index Input.
type Selector struct {
	Name      string `json:"name"`
	Input     int    `json:"input"`
	Operation struct {
		Kind       string                `json:"kind"`
		Excluding  []int                 `json:"excluding,omitzero"`
		Predicate  Predicate             `json:"predicate,omitzero"`
		Reads      Object[*AccessorPlan] `json:"reads,omitzero"`
		Selections []int                 `json:"selections,omitzero"`
	} `json:"operation"`
}
