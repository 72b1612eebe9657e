package syntax

import (
	"ripple/internal/base/diag"
	"ripple/internal/ess/model"
)

// Component is a unit of deployment and the surface that it serves.
type Component struct {
	Name    Token              `ess:"name,alias=component,required,is=kebab"`
	Naming  model.Naming       `ess:"naming"`
	Summary model.OptionalText `ess:"summary"`
	Refs    []string           `ess:"refs,is=ref"`
	Owns    struct {
		Domains []Token `ess:"domains"`
	} `ess:"owns"`
	Accepts   Surface   `ess:"accepts"`
	Publishes Surface   `ess:"publishes"`
	ReachedBy string    `ess:"reached_by,oneof=in_process|network|command_line"`
	CLI       *CLI      `ess:"cli"`
	Settings  []Setting `ess:"settings"`
	Steps     []Step    `ess:"steps,since=38"`
}

func (c *Component) getKindAndName() (model.Kind, Token) { return model.KindComponent, c.Name }

// Step is a command invocation that a component starts itself.
type Step struct {
	Form    Token  `ess:"form,required,oneof=level|time"`
	View    Token  `ess:"view"`
	Command Token  `ess:"command,required"`
	Actor   Token  `ess:"actor"`
	Every   string `ess:"every,is=period"`
}

// Surface lists messages. ESS drops accepted events and published commands.
type Surface struct {
	Commands []Token `ess:"commands"`
	Events   []Token `ess:"events"`
}

// CLIMembers lists the commands and views at one level of a command line.
type CLIMembers struct {
	Commands []Token `ess:"commands"`
	Views    []Token `ess:"views"`
}

// CLI is a component's command-line surface.
type CLI struct {
	Binary Token `ess:"binary,required,is=kebab"`
	CLIMembers
	Groups []CLIGroup `ess:"groups"`
}

// CLIGroup is one subcommand of a [CLI].
type CLIGroup struct {
	Name    Token              `ess:"name,required,is=kebab"`
	Summary model.OptionalText `ess:"summary"`
	CLIMembers
}

// Setting is a value that a component is configured with.
type Setting struct {
	Name     Token              `ess:"name,required,is=kebab"`
	Type     TypeExpr           `ess:"type,required"`
	Required *bool              `ess:"required"`
	Secret   bool               `ess:"secret"`
	Value    *string            `ess:"value"`
	Summary  model.OptionalText `ess:"summary"`
}

// Binding invokes a command when an event occurs or a period passes.
type Binding struct {
	Name    Token              `ess:"name,alias=id,required,is=kebab"`
	Naming  model.Naming       `ess:"naming"`
	Summary model.OptionalText `ess:"summary"`
	Refs    []string           `ess:"refs,is=ref"`
	When    Cause              `ess:"when,required"`
	Invoke  struct {
		Command Token `ess:"command,required"`
	} `ess:"invoke,required"`
	Mapping         Pairs[Raw]       `ess:"mapping"`
	Delivery        string           `ess:"delivery,required,oneof=at_least_once|at_most_once"`
	OnFailure       OnFailure        `ess:"on_failure,required"`
	SelectionInputs []SelectionInput `ess:"selection_inputs,since=3"`
	Selections      []Selection      `ess:"selections,since=3"`
}

func (b *Binding) getKindAndName() (model.Kind, Token) { return model.KindBinding, b.Name }

// Cause is what a binding reacts to.
type Cause struct {
	Pos              diag.Pos  `ess:",position"`
	Event            Token     `ess:"event"`
	Periodic         *Periodic `ess:"periodic,since=3"`
	Where            Raw       `ess:"where,since=22"`
	ContextFields    []Field   `ess:"context_fields,since=18"`
	ContextAuthority string    `ess:"context_authority,since=18,is=kebab"`
}

// Periodic is a cause that recurs.
type Periodic struct {
	Every        string `ess:"every,required,is=period"`
	Anchor       string `ess:"anchor,required,oneof=host_activation"`
	First        string `ess:"first,required,oneof=after_period"`
	Cadence      string `ess:"cadence,required,oneof=fixed_rate"`
	Overlap      string `ess:"overlap,required,oneof=serial_per_instance"`
	Missed       string `ess:"missed,required,oneof=one_pending_drop_excess"`
	Lifetime     string `ess:"lifetime,required,oneof=host_instance"`
	Cancellation string `ess:"cancellation,required,oneof=stop_acknowledged"`
	Host         struct {
		Owner         Token   `ess:"owner,required"`
		Authority     string  `ess:"authority,required,is=kebab"`
		Eligibility   string  `ess:"eligibility,required,oneof=host_boolean"`
		ContextFields []Field `ess:"context_fields,required"`
		ReadFields    []Field `ess:"read_fields,required"`
	} `ess:"host,required"`
}

// OnFailure is a binding's failure policy: one policy name, or a policy for each refusal.
type OnFailure struct {
	Pos      diag.Pos  `ess:",position"`
	Policy   string    `ess:",bare,oneof=retry|drop|escalate"`
	Drop     *Refusals `ess:"drop"`
	Retry    *Retry    `ess:"retry"`
	Escalate *Escalate `ess:"escalate"`
}

// Refusals selects refusals of the invoked command. A plain list is shorthand for Outcomes.
type Refusals struct {
	Outcomes []Token `ess:"outcomes,bare,since=22"`
	Except   []Token `ess:"except,since=22"`
}

// Retry is the policy that invokes the command again.
type Retry struct {
	Refusals
	Attempts *uint64 `ess:"attempts,since=16"`
	Final    []Token `ess:"final"`
}

// Escalate is the policy that emits an event.
type Escalate struct {
	Refusals
	Emits Token `ess:"emits"`
}

// SelectionInput names a list of the event.
type SelectionInput struct {
	Name Token    `ess:"name,required,is=field"`
	From Token    `ess:"from,required"`
	As   TypeExpr `ess:"as,required"`
}

// Selection selects one element of a [SelectionInput].
type Selection struct {
	Name  Token `ess:"name,required,is=field"`
	First *struct {
		In        Token   `ess:"in,required"`
		Where     Raw     `ess:"where,required"`
		Excluding []Token `ess:"excluding"`
	} `ess:"first"`
	FirstPresent []Token `ess:"first_present"`
}
