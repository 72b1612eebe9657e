package impact_test

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
)

// factModel is the precise oracle's reading of a compiled model: untyped JSON without documentation, and with
// sorted lists where the order has no meaning. It uses neither the graph nor package affected.
type factModel object

// facts contains the hash of each fact that a scenario exercises, by name.
type facts map[string][sha256.Size]byte

// predicatesPrefix starts the name of each fact that contains predicates. A declaration's name follows it.
const predicatesPrefix = "predicates of "

func readFactModel(m *model.Model) factModel {
	var text bytes.Buffer
	var top object
	testutil.ValueOrPanic(0, m.WriteCompact(&text))
	testutil.ValueOrPanic(0, json.Unmarshal(text.Bytes(), &top))
	for family, kind := range families {
		for _, declaration := range top[family].(object) {
			removeDefaultNames(declaration, kind == "error")
			normalizeFacts(declaration, declaration.(object)["ordered"] == true)
		}
	}
	return top
}

// normalizeFacts removes documentation from value and sorts its lists. isOrdered keeps the order of an enum's variants.
func normalizeFacts(value any, isOrdered bool) {
	for _, member := range selectValues(value, "") {
		d, isObject := member.(object)
		if !isObject {
			continue
		}
		for _, key := range []string{"summary", "display", "refs", "examples", "cause", "conversion", "test_strategy", "assertion_style"} {
			delete(d, key)
		}
		for key, child := range d {
			normalizeFacts(child, isOrdered)
			list, _ := child.([]any)
			if naming, _ := child.(object); key == "naming" && len(naming) == 0 {
				delete(d, key)
			}
			for i, variant := range list {
				if named, _ := variant.(object); key == "variants" && len(named) == 1 {
					list[i] = named["name"]
				}
			}
			if !slices.Contains([]string{"outcomes", "emits", "order_by", "segments", "nodes"}, key) && (key != "variants" || !isOrdered) {
				slices.SortFunc(list, func(a, b any) int { return strings.Compare(encodeJSON(a), encodeJSON(b)) })
			}
		}
	}
}

func encodeJSON(value any) string { return string(testutil.ValueOrPanic(json.Marshal(value))) }

func (m factModel) find(family string, name any) object {
	text, _ := name.(string)
	declaration, _ := m[family].(object)[text].(object)
	return declaration
}

func selectObjects(value any, path string) (objects []object) {
	for _, member := range selectValues(value, path) {
		objects = append(objects, member.(object))
	}
	return objects
}

// omitKeys returns a copy of d without keys.
func omitKeys(d object, keys ...string) object {
	d = maps.Clone(d)
	maps.DeleteFunc(d, func(key string, _ any) bool { return slices.Contains(keys, key) })
	return d
}

// factCollector collects the facts of one scenario in one model.
type factCollector struct {
	factModel
	facts   facts
	visited map[string]bool
}

func (m factModel) collectFacts(steps []object) facts {
	c := factCollector{m, facts{}, map[string]bool{}}
	for _, step := range steps {
		switch step["step"] {
		case "execute_command":
			c.addCommand(step["command"])
			c.addAdmission(step["actor"], "may", step["command"])
			for _, field := range selectObjects(c.find("commands", step["command"]), "input") {
				input, _ := step["input"].(object)
				if value, isSent := input[field["name"].(string)].(object); isSent && value["kind"] == "literal" {
					c.addSentValue(field["type_ref"].(object), value["value"])
				} else if isSent {
					c.addTypes(field)
				}
			}
		case "expect_outcome":
			names := step["outcome"].(object)
			c.addOutcome(names["command"].(string), names["outcome"].(string))
		case "expect_event", "expect_event_values", "eventually_event", "deliver_event", "redeliver_event":
			c.addEvent(step["event"])
		case "query_view", "expect_view", "eventually_view", "snapshot_view", "snapshot_subject", "snapshot_complete_subject":
			c.addView(step["view"])
		case "establish_entity":
			c.addEntities([]any{step["entity"], c.find("entities", step["entity"])["fields"]})
		}
	}
	return c.facts
}

// add records a fact, and reports whether it is new. A fact of the same name has the same value.
func (c *factCollector) add(name string, value any) bool {
	_, isKnown := c.facts[name]
	if !isKnown {
		c.facts[name] = sha256.Sum256([]byte(encodeJSON(value)))
	}
	return !isKnown
}

// addType adds a type's own declaration, and returns its body.
func (c *factCollector) addType(name string) object {
	d := c.find("types", name)
	body, _ := d["body"].(object)
	c.add("type "+name, []any{omitKeys(d, "body"), omitKeys(body, "invariants", "alphabet")})
	c.add(predicatesPrefix+name, []any{body["invariants"], body["alphabet"]})
	return body
}

// addTypes adds the types in value, with all that they contain.
func (c *factCollector) addTypes(value any) {
	for _, name := range findTypeNames(value) {
		if !c.visited[name] {
			c.visited[name] = true
			c.addTypes(c.addType(strings.TrimPrefix(name, "type ")))
		}
	}
}

// addSentValue adds the types that the literal value instantiates.
func (c *factCollector) addSentValue(typeRef object, value any) {
	members, _ := value.(object)
	switch typeRef["kind"] {
	case "optional", "list":
		for _, element := range selectValues(value, "") {
			c.addSentValue(typeRef["of"].(object), element)
		}
	case "map":
		for _, element := range members {
			c.addSentValue(typeRef["value"].(object), element)
		}
	case "declared":
		body := c.addType(typeRef["name"].(string))
		for _, wrapped := range selectObjects(body, "of") {
			c.addSentValue(wrapped, value)
		}
		for _, field := range selectObjects(body, "fields") {
			c.addSentValue(field["type_ref"].(object), members[field["name"].(string)])
		}
		if tag, isUnion := body["tag"].(string); isUnion {
			variant, _ := members[tag].(string)
			if payload, hasPayload := body["variants"].(object)[variant].(object); hasPayload {
				c.addSentValue(payload, members["value"])
			}
		}
	}
}

// addCommand adds what every execution of a command exercises.
func (c *factCollector) addCommand(name any) {
	command := c.find("commands", name)
	if !c.add("command "+encodeJSON(name), omitKeys(command, "outcomes", "fixture_inputs")) {
		return
	}
	c.addTypes(command["response"])
	subjects := map[string]bool{}
	for _, s := range selectObjects(command, "outcomes.subject") {
		subjects[encodeJSON([]any{s["entity"], s["effect"], selectValues(s, "transition.from"), selectValues(s, "instance.from"), selectValues(s, "instance.field.name")})] = true
	}
	c.add("subjects of "+encodeJSON(name), subjects)
	for componentName, component := range c.factModel["components"].(object) {
		if slices.Contains(selectValues(component, "accepts"), name) {
			c.add(componentName+" accepts "+encodeJSON(name), selectValues(component, "reached_by"))
		}
	}
}

// addAdmission adds the caller's attributes and whether it is admitted. grantsKey is the actors' key that can list target.
func (c *factCollector) addAdmission(caller any, grantsKey string, target any) {
	actor, isRestricted := c.find("actors", caller), false
	for _, other := range c.factModel["actors"].(object) {
		isRestricted = isRestricted || slices.Contains(selectValues(other, grantsKey), target)
	}
	c.add("admission "+encodeJSON([]any{caller, target}), []any{isRestricted, slices.Contains(selectValues(actor, grantsKey), target), actor["attributes"]})
	c.addTypes(actor["attributes"])
}

// rankPhase returns the phase of ESS's precedence order in which outcome is evaluated.
func rankPhase(outcome object) int {
	switch kind := outcome["condition"].(object)["kind"].(string); {
	case kind == "input_absent":
		return 0
	case kind == "when" && outcome["error"] != nil && outcome["subject"] == nil:
		return 1
	case kind == "when", strings.HasPrefix(kind, "external"):
		return 3
	case kind == "otherwise":
		return 4
	}
	return 2
}

// addOutcome adds a taken outcome, and the guards that are evaluated before it.
func (c *factCollector) addOutcome(command, name string) {
	outcomes := selectObjects(c.find("commands", command), "outcomes")
	index := slices.IndexFunc(outcomes, func(outcome object) bool { return outcome["name"] == name })
	if index < 0 {
		c.add("missing outcome "+command+"/"+name, nil)
		return
	}
	taken := outcomes[index]
	if !c.add("outcome "+command+"/"+name, omitKeys(taken, "condition")) {
		return
	}
	guards := []any{taken["condition"]}
	for i, outcome := range outcomes {
		// An external outcome is taken only when a step forces it.
		isExternal := strings.HasPrefix(outcome["condition"].(object)["kind"].(string), "external")
		if !isExternal && cmp.Or(rankPhase(outcome)-rankPhase(taken), i-index) < 0 {
			guards = append(guards, outcome["condition"])
		}
	}
	c.add(predicatesPrefix+command+" before "+name, guards)
	c.addTypes([]any{taken["sets"], selectValues(taken, "affects.sets")})
	c.addEntities(taken)
	for _, event := range slices.Concat(selectValues(taken, "emits"), selectValues(taken, "instances.events.event")) {
		c.addEvent(event)
	}
	if declared := c.find("errors", taken["error"]); declared != nil {
		c.add("error "+encodeJSON(taken["error"]), declared)
		c.addTypes(declared)
	}
}

func (c *factCollector) addEvent(name any) {
	if !c.add("event "+encodeJSON(name), c.find("events", name)) {
		return
	}
	c.addTypes(c.find("events", name))
	for _, binding := range c.factModel["bindings"].(object) {
		if binding.(object)["event"] == name {
			c.addBinding(binding.(object))
		}
	}
}

func (c *factCollector) addBinding(binding object) {
	if !c.add("binding "+encodeJSON(binding["name"]), binding) {
		return
	}
	command := c.find("commands", binding["command"])
	c.addCommand(binding["command"])
	c.addTypes(command["input"])
	for _, outcome := range selectObjects(command, "outcomes") {
		c.addOutcome(binding["command"].(string), outcome["name"].(string))
	}
}

func (c *factCollector) addView(name any) {
	if view := c.find("views", name); view != nil && c.add("view "+encodeJSON(name), omitKeys(view, "filter")) {
		c.add(predicatesPrefix+name.(string), view["filter"])
		c.addAdmission(nil, "may_read", name)
		c.addTypes([]any{view["fields"], view["params"]})
		c.addEntities(view)
	}
}

var identifierPattern = regexp.MustCompile(`\w+`)

// addEntities adds each entity that user names, with the fields that it names and the periodic bindings that write it.
func (c *factCollector) addEntities(user any) {
	text := encodeJSON(user)
	identifiers := identifierPattern.FindAllString(text, -1)
	for name, d := range c.factModel["entities"].(object) {
		if !strings.Contains(text, `"`+name+`"`) {
			continue
		}
		c.add("entity "+name, []any{selectValues(d, "identity"), selectValues(d, "lifecycle.initial"), selectValues(d, "provided")})
		c.add(predicatesPrefix+name, selectValues(d, "invariants"))
		isCreated := slices.Contains(selectValues(user, "subject.effect"), "creates") && slices.Contains(selectValues(user, "subject.entity"), any(name))
		for _, field := range selectObjects(d, "fields") {
			if slices.Contains(identifiers, field["name"].(string)) || isCreated && field["type_ref"].(object)["kind"] != "optional" {
				c.add("field "+name+"."+field["name"].(string), field)
			}
		}
		for _, relation := range selectObjects(d, "relations") {
			if relation["kind"] == "references" && slices.Contains(identifiers, relation["via"].(string)) {
				c.add("relation "+name+"."+relation["name"].(string), relation)
			}
		}
		for _, value := range c.factModel["bindings"].(object) {
			binding := value.(object)
			if binding["periodic"] != nil && slices.Contains(selectValues(c.find("commands", binding["command"]), "outcomes.subject.entity"), any(name)) {
				c.addBinding(binding)
			}
		}
	}
}
