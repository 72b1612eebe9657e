package syntax

import (
	"fmt"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
)

// NewestScenarioFormat is the highest N of `type: ess-scenario/N` whose keys are all known.
const NewestScenarioFormat = 7

// ScenarioFamily is the family in the codes of a scenario file's diagnostics.
const ScenarioFamily diag.Family = "AUTHOR"

// Scenario is an authored scenario file. Keys that name a construct are typed; values are kept Raw.
type Scenario struct {
	Format   Token           `ess:"type,required"`
	Domain   Token           `ess:"domain,required,is=qualified"`
	Name     Token           `ess:"scenario,required,is=kebab"`
	Summary  Raw             `ess:"summary,required"`
	Fixtures Pairs[TypeExpr] `ess:"fixtures"`
	Arrange  []Arrangement   `ess:"arrange"`
	Timeline []TimelineStep  `ess:"timeline"`
	Assert   []ViewAssertion `ess:"assert"`
	Covers   []Token         `ess:"covers"`

	// ObservedEvents are the events that `{$observed: …}` values read, anywhere in the file.
	ObservedEvents []Token
}

// Arrangement declares an instance of an entity. With Setup, the row is stored before the timeline starts.
type Arrangement struct {
	Instance Raw       `ess:"instance,required"`
	Entity   Token     `ess:"entity,required"`
	Setup    *RowSetup `ess:"setup"`
}

// RowSetup is the content of an arranged row.
type RowSetup struct {
	Identity Raw `ess:"identity,required"`
	Fields   Raw `ess:"fields,required"`
	State    Raw `ess:"state,required"`
}

// TimelineStep sends a command, or awaits a system-issued one, and states the expected results.
type TimelineStep struct {
	At       Raw              `ess:"at,required"`
	Command  Token            `ess:"command,required"`
	Actor    Token            `ess:"actor"`
	Caller   Raw              `ess:"caller"`
	Input    Raw              `ess:"input"`
	Outcome  Token            `ess:"outcome"`
	Refused  string           `ess:"refused,oneof=not_granted"`
	Response Raw              `ess:"response"`
	Error    *ExpectedError   `ess:"error"`
	Events   []ExpectedEvent  `ess:"events"`
	NoEvents []Token          `ess:"no_events"`
	Capture  *InstanceCapture `ess:"capture"`
	Elapsed  []TimeWindow     `ess:"elapsed"`
	Mark     Raw              `ess:"mark"`
}

// ExpectedError is the error that a step must return.
type ExpectedError struct {
	Name   Token `ess:"name,required"`
	Fields Raw   `ess:"fields"`
}

// ExpectedEvent is an event that a step must publish.
type ExpectedEvent struct {
	Event   Token `ess:"event,required"`
	Payload Raw   `ess:"payload"`
}

// InstanceCapture binds an instance to the identity in a field of an event.
type InstanceCapture struct {
	Instance Raw   `ess:"instance,required"`
	Event    Token `ess:"event,required"`
	Field    Raw   `ess:"field,required"`
}

// TimeWindow constrains the time since a marked step.
type TimeWindow struct {
	Since     Raw          `ess:"since,required"`
	NotBefore Raw          `ess:"not_before"`
	Within    Raw          `ess:"within"`
	Quiet     *QuietPeriod `ess:"quiet"`
}

// QuietPeriod lists the events that must not be published for a duration.
type QuietPeriod struct {
	Duration Raw     `ess:"for,required"`
	Events   []Token `ess:"events,required"`
}

// ViewAssertion queries a view after the timeline.
type ViewAssertion struct {
	View       Token `ess:"view,required"`
	Params     Raw   `ess:"params"`
	Contains   Raw   `ess:"contains"`
	Excludes   Raw   `ess:"excludes"`
	Counts     Raw   `ess:"counts"`
	Ranked     Raw   `ess:"ranked"`
	At         Raw   `ess:"at"`
	Satisfies  Raw   `ess:"satisfies"`
	HaltsAfter Raw   `ess:"halts_after"`
}

// DecodeScenario decodes the YAML tree of a scenario file. It returns the part that it could decode
// together with the diagnostics, which have no file path yet.
func DecodeScenario(root *yamltree.Node) (*Scenario, diag.List) {
	scenario := new(Scenario)
	var report ParseReport
	d := decoder{report: &report, family: ScenarioFamily, typeCache: map[string]*model.TypeRef{}}
	decodeInto(&d, root, scenario)
	digits, prefixed := strings.CutPrefix(scenario.Format.Text, "ess-scenario/")
	if version, valid := parsePositiveInt(digits); scenario.Format.Text != "" && (!prefixed || !valid || version > NewestScenarioFormat) {
		d.reportError(scenario.Format.Pos, diag.InvalidValue,
			fmt.Sprintf("unsupported scenario format `%s`: expected ess-scenario/1 to /%d", scenario.Format.Text, NewestScenarioFormat), "")
	}
	scenario.collectObservedEvents(root)
	for _, unknown := range report.Unknown {
		report.Diagnostics = append(report.Diagnostics, unknown.Diagnostic)
	}
	return scenario, report.Diagnostics
}

func (s *Scenario) collectObservedEvents(node *yamltree.Node) {
	if event := node.Get("$observed").Get("event"); event != nil {
		s.ObservedEvents = append(s.ObservedEvents, Token{event.Text, event.Pos})
	}
	for i := range node.Items {
		s.collectObservedEvents(&node.Items[i])
	}
}

// FormatID returns ESS's id of the scenario, and whether its domain and name are both well-formed.
func (s *Scenario) FormatID() (id string, valid bool) {
	return s.Domain.Text + "/authored/" + s.Name.Text, isQualifiedName(s.Domain.Text) && IsKebab(s.Name.Text)
}
