package model

import "github.com/go-json-experiment/json/jsontext"

// Header is the model without its declarations. Their maps are present but empty, to preserve the key order.
type Header struct {
	System                  string           `json:"system"`
	Version                 uint64           `json:"version"`
	Naming                  Naming           `json:"naming"`
	Summary                 OptionalText     `json:"summary,omitzero"`
	Domains                 struct{}         `json:"domains"`
	Types                   struct{}         `json:"types"`
	UndeclaredFieldsIgnored []string         `json:"undeclared_fields_ignored,omitempty"`
	Shorthands              Object[string]   `json:"shorthands,omitempty"` // struct to field
	Conversions             []Conversion     `json:"conversions"`
	Entities                struct{}         `json:"entities"`
	Commands                struct{}         `json:"commands"`
	Events                  struct{}         `json:"events"`
	Errors                  struct{}         `json:"errors"`
	Views                   struct{}         `json:"views"`
	Actors                  struct{}         `json:"actors"`
	Bindings                struct{}         `json:"bindings"`
	Components              struct{}         `json:"components"`
	Workloads               Object[Workload] `json:"workloads"`
	Preconditions           []Precondition   `json:"preconditions,omitempty"`
	ResidualContent
}

// Ref implements [Declaration]. A model has one header, so its Ref has no name.
func (*Header) Ref() Ref { return Ref{Kind: KindSystem} }

// Conversion permits a value of one type where another is expected.
type Conversion struct {
	From    TypeRef `json:"from"`
	To      TypeRef `json:"to"`
	Because string  `json:"because"`
}

// Workload is how one component is deployed.
type Workload struct {
	Component string        `json:"component"`
	Replicas  Replicas      `json:"replicas"`
	Stateless bool          `json:"stateless"`
	Requires  []Requirement `json:"requires"`
}

// Replicas bounds a workload's instances.
type Replicas struct {
	Min uint64  `json:"min"`
	Max *uint64 `json:"max"`
}

// Requirement is a resource that a workload needs.
type Requirement struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

// Precondition is a command that runs before scenarios.
type Precondition struct {
	Command  string                 `json:"command"`
	Outcome  string                 `json:"outcome"`
	Actor    string                 `json:"actor,omitzero"`
	Input    Object[jsontext.Value] `json:"input,omitempty"`
	Fixtures Object[string]         `json:"fixtures,omitempty"`
}

// Domain lists its members, each list in name order.
type Domain struct {
	Name     string   `json:"name"`
	Naming   Naming   `json:"naming"`
	Types    []string `json:"types"`
	Entities []string `json:"entities"`
	Commands []string `json:"commands"`
	Events   []string `json:"events"`
	Errors   []string `json:"errors"`
	Views    []string `json:"views"`
	Actors   []string `json:"actors"`
	ResidualContent
}

// Ref implements [Declaration].
func (d *Domain) Ref() Ref { return Ref{Kind: KindDomain, Name: d.Name} }

// Members returns the domain's members in node order.
func (d *Domain) Members() []Ref {
	var refs []Ref
	for kind, names := range [...][]string{
		KindType: d.Types, KindEntity: d.Entities, KindCommand: d.Commands, KindEvent: d.Events,
		KindError: d.Errors, KindView: d.Views, KindActor: d.Actors,
	} {
		for _, name := range names {
			refs = append(refs, Ref{Kind: Kind(kind), Name: name})
		}
	}
	return refs
}
