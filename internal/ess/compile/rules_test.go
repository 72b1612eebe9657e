package compile_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/model"
	"ripple/internal/source"
)

// editLibrary returns testdata/library.yaml with edits applied, as editFixture does.
// In tests, `@` abbreviates its domain.
func editLibrary(tb testing.TB, edits ...string) string {
	tb.Helper()
	return editFixture(tb, "testdata/library.yaml", edits...)
}

// editFixture returns the file at path with edits applied. edits alternates search text and replacement.
func editFixture(tb testing.TB, path string, edits ...string) string {
	tb.Helper()
	text := testutil.ReadText(tb, path)
	for i := 0; i < len(edits); i += 2 {
		search := expandDomain(edits[i])
		if !strings.Contains(text, search) {
			tb.Fatalf("the fixture lacks %q", search)
		}
		text = strings.Replace(text, search, expandDomain(edits[i+1]), 1)
	}
	return text
}

func expandDomain(text string) string { return strings.ReplaceAll(text, "@", "lib.loan.") }

func compileText(texts ...string) (*model.Model, error) {
	files := make([]source.File, len(texts))
	for i, text := range texts {
		files[i] = source.NewFile(string(rune('a'+i))+".yaml", []byte(text))
	}
	return compile.New().Compile(files)
}

// getJSON returns the JSON at a path such as "commands/@Join/outcomes/0", with type references as text.
func getJSON(tb testing.TB, m *model.Model, path string) string {
	tb.Helper()
	var document strings.Builder
	if err := m.WriteCompact(&document); err != nil {
		tb.Fatal(err)
	}
	found := gjson.Get(document.String(), strings.NewReplacer(".", `\.`, "/", ".").Replace(expandDomain(path))).Raw
	return strings.NewReplacer("lib.loan.", "@", `{"kind":"primitive","name":`, "{P:", `{"kind":"declared","name":`, "{D:", `{"kind":"optional","of":`, "{O:").Replace(found)
}

func TestCompile_ModelKeys(t *testing.T) {
	m := testutil.Must(compileText(editLibrary(t)))(t)
	const borrow, handIn = "commands/@Borrow/outcomes/", "commands/@HandIn/outcomes/"
	for path, expected := range map[string]string{
		"version":                   `2`,
		"domains/lib.loan/naming":   `{"summary":"Lending books."}`,
		"undeclared_fields_ignored": `["@Note"]`,
		"shorthands":                `{"@Note":"text"}`,
		"conversions/#/from":        `[{P:"integer"},{D:"@Label"},{O:{D:"@Isbn"}}]`,
		"preconditions":             `[{"command":"@Join","outcome":"joined","actor":"@Reader","input":{"age":30.0,"tier":"Gold"},"fixtures":{"card":"spare-card"}}]`,
		"workloads/desk":            `{"component":"desk","replicas":{"min":1,"max":null},"stateless":true,"requires":[{"kind":"postgres","name":"loans"},{"kind":"queue","name":"loans"}]}`,

		"types/@Isbn/body":                   `{"kind":"newtype","of":{P:"string"},"prefix":"978","invariants":["value.count==13"]}`,
		"types/@Tier/body/variants/0":        `{"name":"Basic","wire":"basic","attributes":[{"name":"limit","type":"Integer","value":"3"},{"name":"fee","type":"Optional<Decimal>","value":"1.5"}]}`,
		"types/@Tier/ordered":                `true`,
		"types/@Source/body/variants":        `{"robot":null,"staff":{D:"@Note"}}`,
		"types/@Loan.State/body/variants":    `["Back",{"name":"Out","wire":"out"}]`,
		"entities/@Member/fields/1/type_ref": `{"kind":"map","key":"string","value":{P:"decimal"}}`,
		"entities/@Loan/fields/1/naming":     `{"wire":"d"}`,
		"entities/@Loan/invariants":          `["days>0",{"days":{"lte":{"fact":"most"}}},"most < 100"]`,
		"entities/@Loan/lifecycle/naming":    `{"Out":{"wire":"out"}}`,
		"errors/@Declined":                   `{"name":"@Declined","naming":{"wire":"declined"},"domain":"lib.loan","summary":"Nothing was done.","fields":[{"name":"days","type_ref":{P:"integer"},"naming":{}}]}`,
		"actors/@Reader/may":                 `["@Borrow","@HandIn","@Join"]`,
		"actors/@Reader/may_read":            `["@Card"]`,

		"commands/@Join/examples":         `{"age":7.0}`,
		"commands/@Join/outcomes/#/name":  `["young","joined"]`,
		"commands/@Borrow/refs":           `["jira:LIB-2","jira:LIB-1"]`,
		borrow + "0/condition":            `{"kind":"when","predicate":{"not":"defined(days)"}}`,
		borrow + "0/complete_refusal":     ``,
		borrow + "1/error_payload":        `[{"target":"days","target_type":{P:"integer"},"value":{"kind":"literal","value":"30"}}]`,
		borrow + "2/condition":            `{"kind":"related","via":{"from":"input","field":"member_id","type_ref":{D:"@MemberId"}},"entity":"@Member","test":"absent"}`,
		borrow + "3/sets/#/target":        `["member_id","days","most","tags","note"]`,
		borrow + "3/sets/1/value":         `{"kind":"input_field","field":"days","type_ref":{P:"integer"}}`,
		borrow + "3/sets/2/value":         `{"kind":"expression","expr":"coalesce(input.days, 1) * 2","computes":"integer"}`,
		borrow + "3/sets/3/value":         `{"kind":"empty_list"}`,
		borrow + "3/sets/4/value":         `{"kind":"input_field","field":"remark.note","type_ref":{O:{D:"@Note"}}}`,
		borrow + "4":                      `{"name":"offline","condition":{"kind":"external","cause":"The store is down."},"test_strategy":"inject_fault","emits":[],"error":"@Offline"}`,
		handIn + "#/complete_refusal":     `[true,true,true,true]`,
		handIn + "#/decided_by_caller":    `[true]`,
		handIn + "2/sets/#/value":         `[{"kind":"increment","by":"1.50"},{"kind":"append","field":"tag","type_ref":{P:"string"}},{"kind":"cleared"}]`,
		"commands/@Sweep/system_issued":   `true`,
		"commands/@HandIn/system_issued":  ``,
		"views/@Outstanding/computed":     `{"left":"most - days"}`,
		"views/@Outstanding/order_by":     `["days desc","loan_id asc"]`,
		"views/@Outstanding/references":   `[{"via":"member_id","via_type":{D:"@MemberId"},"entity":"@Member","fields":[{"field":"tier","read":"tier"}]}]`,
		"views/@Card/absent":              `{"param":"id","row":{"tier":"Basic"}}`,
		"views/@Card/fields/1/naming":     `{"presence":"null_when_absent"}`,
		"views/@Totals/aggregation":       `{"group_by":[],"functions":{"span":{"function":"max","expr":{"expr":"due - taken","typed":"Duration"},"where":"days > 1"}}}`,
		"components/desk/cli":             `{"binary":"lib","commands":["@Join"],"views":[],"groups":[{"name":"loan","commands":["@HandIn"],"views":["@Outstanding"]}]}`,
		"components/desk/settings":        `[{"name":"token","type":{P:"string"},"required":true,"secret":true},{"name":"label","type":{O:{D:"@Label"}},"required":false,"value":"front"}]`,
		"bindings/again/mapping/#/target": `["loan_id","tag","label"]`,

		borrow + "3/payload/0/fields/1/value":                      `{"kind":"related_field","via":{"from":"input","field":"member_id","type_ref":{D:"@MemberId"}},"entity":"@Member","field":"tier","type_ref":{D:"@Tier"}}`,
		handIn + "2/payload/0/fields/#/value":                      `[{"kind":"subject_field","field":"loan_id","type_ref":{D:"@LoanId"}},{"kind":"subject_state","type_ref":{D:"@Loan.State"}}]`,
		"commands/@Sweep/outcomes/0/instances/events":              `[{"event":"@Changed","when_state":["Out"]}]`,
		"bindings/again/mapping/2/conversion":                      `"An ISBN labels a book."`,
		"bindings/again/mapping/1/value/type_ref":                  `{O:{P:"string"}}`,
		"bindings/again/mapping/1/value/plan/nodes/#/operation":    `[{"kind":"leaf"},{"kind":"field","field":{"name":"text","type":"String"},"next":0},{"kind":"union","tag":"by","variants":{"robot":null,"staff":1}},{"kind":"optional","next":2}]`,
		"bindings/again/where/present":                             `["event.isbn","event.tier"]`,
		"bindings/again/where/reads/event.tier":                    `{"members":["tier"],"optional":[true],"leaf":{"kind":"enum","variants":["Basic","Gold"]}}`,
		"bindings/again/on_refusal/refusals/#/policy":              `["retry","retry","drop","retry"]`,
		"bindings/again/on_refusal/fallback":                       `{"policy":"retry","bound":{"attempts":3,"final":["offline"]}}`,
		"commands/@Sweep/outcomes/0/payload/0/fields/0/value/kind": `"changed_field"`,
	} {
		if actual := getJSON(t, m, path); actual != expected {
			t.Errorf("%s\n  actual %s\nexpected %s", path, actual, expected)
		}
	}
	if m.Unestablished != nil || m.Notes != nil {
		t.Errorf("unestablished %v, notes %v", m.Unestablished, m.Notes)
	}
}

const guardSpecification = `
format: ess/%
system: s
domain: s.d
types:
  - {name: s.d.Colour, kind: enum, variants: [red, low]}
  - {name: s.d.Span, kind: struct, fields: [{name: from, type: Integer}, {name: id, type: Uuid}]}
  #PLAN
errors: [{name: s.d.No}]
commands:
  - name: s.d.Do
    input: [{name: high, type: Integer}, {name: low, type: Integer}, {name: colour, type: s.d.Colour}, {name: text, type: String},
      {name: start, type: Timestamp}, {name: end, type: Optional<Timestamp>}, {name: span, type: s.d.Span}, {name: spans, type: List<s.d.Span>}, #INPUT
      ]
    outcomes:
      - name: refused
        error: s.d.No
        when: `

func TestCompilePredicate_DependsOnFormat(t *testing.T) {
	for _, c := range []struct{ format, guard, expected string }{
		{"21", `high > low`, `"high > low"`},
		{"22", `high > low`, `{"high":{"gt":{"fact":"low"}}}`},
		{"22", `text == "low"`, `"text == low"`},
		{"22", `colour == low`, `"colour == low"`},
		{"22", `input.high > input.span.from`, `"high > span.from"`},
		{"22", `high >= low + 5`, `{"high":{"gte":{"offset":{"add":5.0,"fact":"low"}}}}`},
		{"22", `high >= span.from-5`, `{"high":{"gte":{"offset":{"fact":"span.from","subtract":5.0}}}}`},
		{"22", `end < start - 24h`, `{"end":{"lt":{"offset":{"fact":"start","subtract":"24h"}}}}`},
		{"22", `start < now - 60s`, `"start < now - 60s"`},
		{"22", `start < end`, `{"compare":{"as":"timestamp","left":"start","op":"lt","right":{"fact":"end"}}}`},
		{"22", `high < text.utf8_bytes`, `{"high":{"lt":{"utf8_bytes":"text"}}}`},
		{"22", `text.utf8_bytes > text.count`, `{"compare":{"left":{"utf8_bytes":"text"},"op":"gt","right":{"fact":"text.count"}}}`},
		{"22", `{distinct: {in: spans, as: s, by: s.id}}`, `{"distinct":{"as":"s","by":"s.id","in":"spans","kind":"uuid"}}`},
		{"22", `{forall: {in: spans, as: s, that: s.from > low}}`, `{"forall":{"as":"s","in":"spans","that":{"s.from":{"gt":{"fact":"low"}}}}}`},
		{"23", `plan.seats >= 5`, `{"plan":{"any_of":["Team"]}}`},
		{"23", `not plan.seats >= 5`, `{"plan":{"any_of":["Solo"]}}`},
		{"23", `plan.seats > 99`, `false`},
		{"23", `{not: [defined(plan.seats), high > 0]}`, `{"any":[{"plan":{"any_of":["Free"]}},{"not":"high > 0"}]}`},
		{"23", `plan.seats < high`, `{"any":[{"all":[{"plan":{"any_of":["Solo"]}},"high > 1"]},{"all":[{"plan":{"any_of":["Team"]}},"high > 9"]}]}`},
		{"26", `text == ascii(text)`, `"text == ascii(text)"`},
		{"27", `text == base64url( sha256(input.text) )`, `{"text":{"eq":{"expr":"base64url(sha256(text))"}}}`},
	} {
		text := strings.Replace(guardSpecification, "%", c.format, 1) + c.guard
		if c.format >= "23" {
			text = strings.NewReplacer("#INPUT", "{name: plan, type: s.d.Plan}", "#PLAN", `- {name: s.d.Plan, kind: enum, attributes: [{name: seats, type: Optional<Integer>}],
      variants: [Free, {name: Solo, attributes: {seats: 1}}, {name: Team, attributes: {seats: 9}}]}`).Replace(text)
		}
		if m, err := compileText(text); err != nil {
			t.Errorf("%s: %v", c.guard, err)
		} else if actual := getJSON(t, m, "commands/s.d.Do/outcomes/0/condition/predicate"); actual != c.expected {
			t.Errorf("ess/%s %s\n  actual %s\nexpected %s", c.format, c.guard, actual, c.expected)
		}
	}
}

func TestCompileCommand_CompleteRefusalsByFormat(t *testing.T) {
	const text = `
system: s
domain: s.d
entities: [{name: s.d.Row, identity: {name: id, type: Uuid}, fields: [{name: n, type: Integer}], lifecycle: {initial: A, states: [A]}}]
errors: [{name: s.d.No}]
commands:
  - name: s.d.Do
    input: [{name: id, type: Uuid}, {name: n, type: Integer}]
    outcomes:
      - {name: wrong, wrong_state: true, error: s.d.No}
      - {name: held, when_subject: {predicate: n > 0}, error: s.d.No}
      - {name: down, external: It is down., error: s.d.No}
      - {name: small, when: n < 0, error: s.d.No}
      - {name: taken, when_related: {entity: s.d.Row, where: n == input.n, exists: true}, error: s.d.No}
      - {name: done, updates: s.d.Row, instance: id, sets: {n: input.n}}
`
	for format, expected := range map[string]string{
		"22": `["wrong"]`, "23": `["wrong","held"]`, "25": `["wrong","held"]`, "26": `["wrong","held","down"]`,
		"33": `["wrong","held","down"]`, "34": `["wrong","held","down","small"]`,
	} {
		m := testutil.Must(compileText("format: ess/" + format + text))(t)
		if actual := getJSON(t, m, "commands/s.d.Do/outcomes/#(complete_refusal==true)#/name"); actual != expected {
			t.Errorf("ess/%s: %s, expected %s", format, actual, expected)
		}
	}
}

func TestResolveVia_RelationDisambiguatesEntity(t *testing.T) {
	secondEntity := []string{"entities:\n", "entities:\n  - {name: @Guest, identity: {name: id, type: @MemberId}, lifecycle: {initial: In, states: [In]}}\n"}
	m := testutil.Must(compileText(editLibrary(t, secondEntity...)))(t)
	if actual := getJSON(t, m, "commands/@Borrow/outcomes/2/condition/entity"); actual != `"@Member"` {
		t.Errorf("the guard reads %s", actual)
	}
	_, err := compileText(editLibrary(t, append(secondEntity, "    relations: [", "    #")...))
	if err == nil || !strings.Contains(err.Error(), "identifies several entities") {
		t.Errorf("without the relation: %v", err)
	}
}

func TestResolveVia_RelationOnCreatedIdentity(t *testing.T) {
	m := testutil.Must(compileText(`
format: ess/22
system: s
domain: s.d
entities:
  - {name: s.d.Member, identity: &id {name: id, type: Uuid}, lifecycle: &life {initial: A, states: [A]}}
  - name: s.d.Badge
    identity: *id
    relations: [{name: member, kind: references, target: s.d.Member, cardinality: one, via: id}]
    lifecycle: *life
events: [{name: s.d.Issued, fields: [*id]}]
errors: [{name: s.d.No}]
commands:
  - name: s.d.Issue
    input: [{name: member, type: Uuid}]
    outcomes:
      - {name: unknown, when_related: {via: input.member, exists: false}, error: s.d.No}
      - {name: issued, creates: s.d.Badge, instance: id, emits: [s.d.Issued], payload: {s.d.Issued: {id: input.member}}}
`))(t)
	if actual := getJSON(t, m, "commands/s.d.Issue/outcomes/0/condition/entity"); actual != `"s.d.Member"` {
		t.Errorf("the guard reads %s", actual)
	}
}

func TestCompileCommand_RelatedGuardsAndValues(t *testing.T) {
	const guard, value = "when_related: {via: input.member_id, exists: false}", "{related: {via: input.member_id, field: tier}}"
	const condition, source = "commands/@Borrow/outcomes/2/condition", "commands/@Borrow/outcomes/3/payload/0/fields/1/value"
	const via = `"via":{"from":"input","field":"member_id","type_ref":{D:"@MemberId"}},"entity":"@Member"`
	for _, c := range []struct{ before, after, path, expected string }{
		{guard, "when_related: {entity: @Loan, where: days > most, count: {gt: 2}}, when: tier == Basic", condition,
			`{"kind":"related_set","selection":{"entity":"@Loan","where":{"days":{"gt":{"fact":"most"}}}},"test":{"count":{"gt":2}},"input":"tier == Basic"}`},
		{guard, "when_related: {entity: @Member, where: {exists: {in: {entity: @Loan}, as: l, that: l.member_id == member_id}}, exists: true}", condition + "/selection/where",
			`{"exists":{"as":"l","in":{"entity":"@Loan"},"that":{"l.member_id":{"eq":{"fact":"member_id"}}}}}`},
		{guard, "when_related: {all: [{via: input.member_id, predicate: state == Active}, {via: input.member_id, predicate: tier == Gold}]}", condition,
			`{"kind":"related",` + via + `,"test":{"holds":{"predicate":"state == Active"}},"also":[{` + via + `,"predicate":"tier == Gold"}]}`},
		{"{name: foreign,", "{name: foreign, external: The card is read.,", "commands/@HandIn/outcomes/0/condition",
			`{"kind":"external_subject","cause":"The card is read.","predicate":"member_id != caller.member_id"}`},
		{value, "{related: {entity: @Member, where: member_id == input.member_id, order_by: [member_id], first: tier}}", source,
			`{"kind":"related_head","selection":{"entity":"@Member","where":"member_id == input.member_id"},"order_by":["member_id asc"],"field":"tier","type_ref":{D:"@Tier"}}`},
		{"was: {subject: state}", "tier: {related: {via: [input.loan_id, member_id], field: tier}}", "commands/@HandIn/outcomes/2/payload/0/fields/1/value/through",
			`[{"entity":"@Loan","field":"member_id","type_ref":{D:"@MemberId"}}]`},
		{"days: input.days", "days: {input: days, else: 7.0}", "commands/@Borrow/outcomes/3/sets/1/value",
			`{"kind":"input_or_generated","field":"days","type_ref":{O:{P:"integer"}},"otherwise":"7.0"}`},
		{"note: {cleared: true}", "note: {page: 2, text: input.tag}", "commands/@HandIn/outcomes/2/sets/2/value/fields/#/target", `["text","page"]`},
		{"filter: [state == Out,", "filter: [member_id.tier == Gold,", "views/@Outstanding/references/#/via", `["member_id"]`},
	} {
		if actual := getJSON(t, testutil.Must(compileText(editLibrary(t, c.before, c.after)))(t), c.path); actual != c.expected {
			t.Errorf("%s\n  actual %s\nexpected %s", c.after, actual, c.expected)
		}
	}
}

func TestCompileValue_LiteralWithSubjectPrefix(t *testing.T) {
	for _, text := range []string{"subject. Hello", "subject.created.v1", "subject.line-changed"} {
		testutil.Must(compileText(`{format: ess/19, system: s, domain: s.d,
events: [{name: s.d.Sent, fields: [{name: topic, type: String}]}],
commands: [{name: s.d.Send, outcomes: [{name: sent, emits: [s.d.Sent], payload: {s.d.Sent: {topic: "` + text + `"}}}]}]}`))(t)
	}
}

func TestCompileView_ReferencesInSourceFieldOrder(t *testing.T) {
	m := testutil.Must(compileText(editLibrary(t,
		"      - {name: most, type: Integer}\n", "      - {name: most, type: Integer}\n      - {name: guarantor, type: @MemberId}\n      - {name: after, type: Optional<@LoanId>}\n",
		"filter: [state == Out,", "filter: [guarantor.tier == Gold,",
		"      - {name: left,", "      - {name: earlier, type: Optional<Integer>, field: {related: {via: after, field: days}}}\n      - {name: left,",
	)))(t)
	if actual := getJSON(t, m, "views/@Outstanding/references/#/via"); actual != `["member_id","guarantor","after"]` {
		t.Errorf("the order is %s", actual)
	}
}

func TestSortPayloadReads_DependencyOrder(t *testing.T) {
	const text = `
format: ess/27
system: s
domain: s.d
entities: [{name: s.d.Row, identity: {name: id, type: Uuid}, fields: [{name: n, type: Integer}], lifecycle: {initial: A, states: [A]}}]
events: [{name: s.d.E, fields: [{name: a, type: Integer}, {name: b, type: Integer}, {name: c, type: Integer}, {name: d, type: Integer}]}]
commands:
  - name: s.d.Do
    outcomes:
      - name: done
        emits: [s.d.E]
        payload:
          s.d.E:
            a: {related: {entity: s.d.Row, where: [n > payload.s.d.E.b, n > payload.s.d.E.d, n > payload.s.d.E.c], field: n}}
            b: {related: {entity: s.d.Row, where: n == payload.s.d.E.c, field: n}}
            c: 1
            d: 2
`
	if actual := getJSON(t, testutil.Must(compileText(text))(t), "commands/s.d.Do/outcomes/0/payload/0/fields/0/value/selection/reads/#/field"); actual != `["d","c","b"]` {
		t.Errorf("the order is %s", actual)
	}
	testutil.Must(compileText(strings.Replace(text, "n == payload.s.d.E.c", "n == payload.s.d.E.a", 1)))(t) // a cycle
}

func TestCompileValue_NarrowsStoredFields(t *testing.T) {
	const text = `
system: s
domain: s.d
entities:
  - {name: s.d.Row, identity: {name: id, type: Uuid}, fields: [&n {name: n, type: Optional<Integer>}], lifecycle: {initial: A, states: [A]}}
errors: [{name: s.d.No, fields: [*n]}]
commands:
  - name: s.d.Do
    input: [{name: id, type: Uuid}, {name: other, type: Uuid}, *n]
    outcomes:
      - {name: given, when: defined(n), error: s.d.No, payload: {s.d.No: {n: input.n}}}
      - {name: held, when_subject: {predicate: defined(n)}, error: s.d.No, payload: {s.d.No: {n: {subject: n}}}}
      - name: related
        when_related: {via: input.other, predicate: defined(n)}
        error: s.d.No
        payload: {s.d.No: {n: {related: {via: input.other, field: n}}}}
      - {name: done, updates: s.d.Row, instance: id, sets: {n: input.n}}
`
	for format, expected := range map[string]string{"26": `["optional","optional","optional"]`, "27": `["optional","primitive","primitive"]`} {
		if actual := getJSON(t, testutil.Must(compileText("format: ess/"+format+text))(t), "commands/s.d.Do/outcomes/#/error_payload/0/value/type_ref/kind"); actual != expected {
			t.Errorf("ess/%s: %s, expected %s", format, actual, expected)
		}
	}
}

func TestResolveComparison_TimestampTag(t *testing.T) {
	const sets = "        sets: {tags: {append"
	for entry, expected := range map[string]string{
		"where: due < input.at":    `{"compare":{"as":"timestamp","left":"due","op":"lt","right":{"fact":"input.at"}}}`,
		"where: due < subject.due": `"due < subject.due"`,
		"where: subject.due < due": `{"subject.due":{"lt":{"fact":"due"}}}`,
		"each: {in: input.slips, as: s, where: [s.at < input.at, s.word == days]}, instance: s.id": `{"all":["s.at < input.at","s.word == days"]}`,
	} {
		m := testutil.Must(compileText(editLibrary(t,
			"types:\n", "types:\n  - {name: @Slip, kind: struct, fields: [{name: id, type: @LoanId}, {name: at, type: Timestamp}, {name: word, type: String}]}\n",
			"{name: tag, type: String},", "{name: tag, type: String}, {name: at, type: Timestamp}, {name: slips, type: List<@Slip>},",
			sets, "        affects: [{entity: @Loan, sets: {days: 1}, "+entry+"}]\n"+sets,
		)))(t)
		const affect = "commands/@HandIn/outcomes/2/affects/0/"
		if actual := getJSON(t, m, affect+"filter") + getJSON(t, m, affect+"each/filter"); actual != expected {
			t.Errorf("%s\n  actual %s\nexpected %s", entry, actual, expected)
		}
	}
}

func TestCompileAssignments_AppendAndPayloadRead(t *testing.T) {
	m := testutil.Must(compileText(`
format: ess/31
system: s
domain: s.d
types: [{name: s.d.Code, kind: newtype, of: String}]
conversions: [{from: s.d.Code, to: String, because: text}]
entities:
  - name: s.d.Row
    identity: {name: id, type: Uuid}
    fields: [{name: tags, type: List<Optional<String>>}, {name: a, type: String}, {name: b, type: String}]
    lifecycle: {initial: A, states: [A]}
events: [{name: s.d.E, fields: [{name: code, type: s.d.Code}]}]
commands:
  - name: s.d.Do
    input: [{name: id, type: Uuid}, {name: tag, type: Optional<String>}, {name: code, type: s.d.Code}]
    outcomes:
      - name: done
        when: defined(tag)
        updates: s.d.Row
        instance: id
        emits: [s.d.E]
        payload: {s.d.E: {code: input.code}}
        sets: {tags: {append: input.tag}, a: {payload: s.d.E.code}, b: input.code}
      - {name: idle, accepts: nothing}
`))(t)
	for path, expected := range map[string]string{"0/value/type_ref/kind": `"optional"`, "#/conversion": `["text"]`} {
		if actual := getJSON(t, m, "commands/s.d.Do/outcomes/0/sets/"+path); actual != expected {
			t.Errorf("%s: got %s, expected %s", path, actual, expected)
		}
	}
}

func TestCompileMappingValue_SelectorIsStructBeforeFormat22(t *testing.T) {
	m := testutil.Must(compileText(`
format: ess/21
system: s
domain: s.d
types:
  - {name: s.d.Query, kind: struct, fields: [{name: entity, type: String}, {name: where, type: String}, {name: field, type: String}]}
  - {name: s.d.Link, kind: struct, fields: [{name: related, type: s.d.Query}]}
events: [{name: s.d.E, fields: [{name: link, type: s.d.Link}]}]
commands:
  - name: s.d.Do
    outcomes:
      - {name: done, emits: [s.d.E], payload: {s.d.E: {link: {related: {entity: a, where: b, field: c}}}}}
`))(t)
	testutil.RequireEqual(t, "value kind", `"struct"`, getJSON(t, m, "commands/s.d.Do/outcomes/0/payload/0/fields/0/value/kind"))
}
