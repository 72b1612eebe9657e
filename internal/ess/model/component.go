package model

// Component is a unit of deployment and the surface that it serves.
type Component struct {
	Name      string    `json:"name"`
	Owns      []string  `json:"owns"`
	Accepts   []string  `json:"accepts"`
	Publishes []string  `json:"publishes"`
	ReachedBy string    `json:"reached_by,omitzero"` // empty for in_process
	CLI       *CLI      `json:"cli,omitzero"`
	Naming    Naming    `json:"naming"`
	Settings  []Setting `json:"settings,omitempty"`
	Refs      []string  `json:"refs,omitempty"`
	Steps     []Step    `json:"steps,omitempty"`
	ResidualContent
}

// Ref implements [Declaration].
func (c *Component) Ref() Ref { return Ref{Kind: KindComponent, Name: c.Name} }

// The forms of a [Step].
const (
	LevelStep = "level" // runs the command once for each row of the view
	TimeStep  = "time"  // runs the command once in each period
)

// Step is a command invocation that a component starts itself. Form, View and Command identify it.
type Step struct {
	Form    string `json:"form"`
	View    string `json:"view,omitzero"`
	Command string `json:"command"`
	Actor   string `json:"actor"`
	Every   string `json:"every,omitzero"`
}

// CLI is a component's command-line surface.
type CLI struct {
	Binary   string     `json:"binary"`
	Commands []string   `json:"commands"`
	Views    []string   `json:"views"`
	Groups   []CLIGroup `json:"groups"`
}

// CLIGroup is one subcommand of a [CLI].
type CLIGroup struct {
	Name     string       `json:"name"`
	Summary  OptionalText `json:"summary,omitzero"`
	Commands []string     `json:"commands"`
	Views    []string     `json:"views"`
}

// Setting is a value that a component is configured with.
type Setting struct {
	Name     string       `json:"name"`
	Type     TypeRef      `json:"type"`
	Required bool         `json:"required"`
	Secret   bool         `json:"secret,omitzero"`
	Value    *string      `json:"value,omitzero"`
	Summary  OptionalText `json:"summary,omitzero"`
}
