package synth

import (
	"fmt"
	"strings"
)

// shapeBuilder collects the declarations of a single-file specification in the domain corp.main.
type shapeBuilder struct {
	types, entities, events, commands, views, actors strings.Builder
}

// addEntity adds an entity with a linear lifecycle of stateCount states, a view, and a command for its
// creation and for each transition. It returns the names of those commands.
func (b *shapeBuilder) addEntity(name string, stateCount int) (commands []string) {
	fmt.Fprintf(&b.types, "  - {name: @%sId, kind: newtype, of: Uuid}\n", name)
	fmt.Fprintf(&b.events, "  - {name: @%[1]sCreated, fields: [{name: id, type: @%[1]sId}]}\n", name)
	fmt.Fprintf(&b.views, "  - {name: @%[1]sList, source: @%[1]s, fields: [{name: id, type: @%[1]sId}]}\n", name)
	commands = append(commands, b.addCreator("Create"+name, name, false))
	states, transitions := []string{"S0"}, []string(nil)
	for i := 1; i < stateCount; i++ {
		states = append(states, fmt.Sprint("S", i))
		transitions = append(transitions, fmt.Sprintf("{name: to%d, from: [S%d], to: S%d}", i, i-1, i))
		commands = append(commands, fmt.Sprintf("@Move%sTo%d", name, i))
		fmt.Fprintf(&b.commands, `  - name: @Move%[1]sTo%[2]d
    input: [{name: id, type: @%[1]sId}]
    outcomes:
      - {name: moved, moves: @%[1]s.to%[2]d, instance: id, emits: [@Done]}
      - {name: wrong-state, wrong_state: true, error: @Refused}
`, name, i)
	}
	fmt.Fprintf(&b.entities, `  - name: @%[1]s
    identity: {name: id, type: @%[1]sId}
    fields: [{name: level, type: Integer}]
    lifecycle: {initial: S0, states: [%[2]s], terminal: [S%[3]d], transitions: [%[4]s]}
`, name, strings.Join(states, ", "), stateCount-1, strings.Join(transitions, ", "))
	return commands
}

func (b *shapeBuilder) addCreator(command, entity string, returnsSecret bool) (name string) {
	var response, oneTime string
	if returnsSecret {
		response, oneTime = "\n    response: [{name: secret, type: String}]", ", returns: true, one_time_response: [secret]"
	}
	fmt.Fprintf(&b.commands, `  - name: @%[1]s%[3]s
    outcomes:
      - {name: created, creates: @%[2]s, instance: id, emits: [@%[2]sCreated], payload: {@%[2]sCreated: {id: {generated: true}}}%[4]s}
`, command, entity, response, oneTime)
	return "@" + command
}

// addGuardedCommands adds count commands that read and set a stored field of entity, and returns their names.
func (b *shapeBuilder) addGuardedCommands(entity string, count int) (commands []string) {
	for i := range count {
		commands = append(commands, fmt.Sprintf("@Adjust%s%d", entity, i))
		fmt.Fprintf(&b.commands, `  - name: @Adjust%[1]s%[2]d
    input: [{name: id, type: @%[1]sId}, {name: level, type: Integer}]
    outcomes:
      - {name: too-high, when_subject: {predicate: level > %[2]d}, error: @Refused}
      - {name: adjusted, updates: @%[1]s, instance: id, sets: {level: input.level}, emits: [@Done]}
`, entity, i)
	}
	return commands
}

// render grants the commands to actorCount actors in turn, and returns the specification.
func (b *shapeBuilder) render(commands []string, actorCount int) []byte {
	grants := make([][]string, actorCount)
	for i, command := range commands {
		grants[i%actorCount] = append(grants[i%actorCount], command)
	}
	for i, granted := range grants {
		fmt.Fprintf(&b.actors, "  - {name: @Actor%d, may: [%s]}\n", i, strings.Join(granted, ", "))
	}
	text := fmt.Sprintf("format: ess/25\nsystem: %[1]s\ndomain: %[1]s.main\nerrors: [{name: @Refused}]\n"+
		"types:\n%sentities:\n%sevents:\n  - {name: @Done}\n%scommands:\n%sviews:\n%sactors:\n%s",
		Name, &b.types, &b.entities, &b.events, &b.commands, &b.views, &b.actors)
	return []byte(strings.ReplaceAll(text, "@", Name+".main."))
}

// GenerateLifecycle returns a specification with one linear lifecycle of stateCount states and one command
// for each transition. It has about stateCount² scenarios, as each command refuses all states but one.
func GenerateLifecycle(stateCount int) []byte {
	var b shapeBuilder
	return b.render(b.addEntity("Item", stateCount), 2)
}

// GenerateGuardedCommands returns a specification with commandCount commands that all guard on and set
// the same stored field, so that each can arrange the row of every other.
func GenerateGuardedCommands(commandCount int) []byte {
	var b shapeBuilder
	return b.render(append(b.addEntity("Item", 2), b.addGuardedCommands("Item", commandCount)...), 2)
}

// GenerateDisclosures returns a specification with issuerCount one-time responses, actorCount actors, and
// entityCount entities that each have a view and six commands. It has a disclosure scenario for each
// one-time response, actor and command on the same entity.
func GenerateDisclosures(entityCount, issuerCount, actorCount int) []byte {
	var b shapeBuilder
	var commands []string
	for i := range entityCount {
		entity := fmt.Sprint("Item", i, "x")
		commands = append(append(commands, b.addEntity(entity, 3)...), b.addGuardedCommands(entity, 3)...)
	}
	for i := range issuerCount {
		commands = append(commands, b.addCreator(fmt.Sprint("Issue", i), fmt.Sprint("Item", i%entityCount, "x"), true))
	}
	return b.render(commands, actorCount)
}
