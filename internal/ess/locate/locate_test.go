package locate

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
	"ripple/internal/source"
)

const systemFile = `format: ess/23
system: lib
version: v2
components:
  - component: desk
    owns: {domains: [lib.loan]}
    accepts:
      commands:
        - lib.loan.Borrow
        - lib.loan.HandIn
outcome_groups:
  - name: others
    commands: [lib.loan.Borrow]
    outcomes: [{name: down, external: the disk, error: lib.loan.Declined}]
  - name: outages
    domain: lib.loan
    outcomes:
      - {name: down, external: the network, error: lib.loan.Declined}
topology:
  workloads:
    desk:
      replicas: {min: 2}
`

const loanFile = `domain: lib.loan
summary: Loans.
types:
  - {name: lib.loan.LoanId, kind: newtype, of: Uuid}
  - name: lib.loan.Shelf
    kind: enum
    variants:
      - Open
      - name: Stack
        wire: stack
    naming:
      summary: >
        Where a book stands,
        if it is in.

  # A comment between declarations belongs to neither.
entities:
- name: lib.loan.Loan
  naming: {summary: Held by a lib.loan.Shelf of old.}
  identity: &id {name: loan_id, type: lib.loan.LoanId}
  fields:
  - {name: days, type: Integer}
  - name: shelves
    type: List<lib.loan.Shelf>
  lifecycle:
    initial: Out
    states:
      - Out
      - Back
    transitions:
      - {name: hand_in, from: [Out], to: Back}
commands:
  - name: lib.loan.HandIn
    input: [*id]
    outcomes:
      - name: returned
        when: days > 0
        moves: lib.loan.Loan.hand_in
        emits:
          - lib.loan.Changed
`

func newRevision(edit func(string) string) *Revision {
	return New().ForFiles([]source.File{
		source.NewFile("a.yaml", []byte(edit("domain: lib.loan\n"))),
		source.NewFile("loan.yaml", []byte(edit(loanFile))),
		source.NewFile("system.yaml", []byte(edit(systemFile))),
	})
}

func keepText(text string) string { return text }

func parseRef(t *testing.T, text string) model.Ref {
	t.Helper()
	r, ok := model.ParseRef(text)
	if !ok {
		t.Fatalf("%q is not a construct reference", text)
	}
	return r
}

func TestFindDeclaration_EveryKindAndEncoding(t *testing.T) {
	addBOMAndCRLF := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	encodeUTF16 := func(text string) string {
		wide := testutil.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))(t)
		return wide
	}
	for node, expected := range map[string]Span{
		"domain lib.loan":                  {"loan.yaml", 1, 1, 1},
		"type lib.loan.LoanId":             {"loan.yaml", 4, 5, 4},
		"type lib.loan.Shelf":              {"loan.yaml", 5, 5, 14},
		"entity lib.loan.Loan":             {"loan.yaml", 18, 3, 31},
		"type lib.loan.Loan.State":         {"loan.yaml", 27, 5, 29},
		"transition lib.loan.Loan/hand_in": {"loan.yaml", 31, 9, 31},
		"command lib.loan.HandIn":          {"loan.yaml", 33, 5, 40},
		"outcome lib.loan.HandIn/returned": {"loan.yaml", 36, 9, 40},
		"outcome lib.loan.HandIn/down":     {"system.yaml", 18, 9, 18},
		"component desk":                   {"system.yaml", 5, 5, 10},
		"type lib.loan.Missing":            {},
		"event lib.loan.Shelf":             {},
	} {
		for _, edit := range []func(string) string{keepText, addBOMAndCRLF, encodeUTF16} {
			if actual, found := newRevision(edit).FindDeclaration(parseRef(t, node)); actual != expected || found != (expected != Span{}) {
				t.Errorf("%s: got %#v, %v; expected %#v", node, actual, found, expected)
			}
		}
	}
}

func TestFindPath_LongestExistingPrefix(t *testing.T) {
	for path, expected := range map[string]string{
		"system lib":                                         "system.yaml:2",
		"system lib version":                                 "system.yaml:3",
		"system lib workloads desk replicas min":             "system.yaml:22",
		"domain lib.loan":                                    "loan.yaml:1",
		"domain lib.loan naming summary":                     "loan.yaml:2",
		"domain lib.loan naming wire":                        "loan.yaml:1",
		"type lib.loan.Shelf":                                "loan.yaml:5",
		"type lib.loan.Shelf variants Open":                  "loan.yaml:8",
		"type lib.loan.Shelf variants Gone":                  "loan.yaml:7",
		"type lib.loan.Shelf variants 1":                     "loan.yaml:9",
		"type lib.loan.Shelf variants Stack naming wire":     "loan.yaml:10",
		"type lib.loan.Shelf summary":                        "loan.yaml:12",
		"type lib.loan.Loan.State variants Back":             "loan.yaml:29",
		"entity lib.loan.Loan fields shelves type":           "loan.yaml:24",
		"entity lib.loan.Loan lifecycle transitions hand_in": "loan.yaml:31",
		"command lib.loan.HandIn outcomes returned when":     "loan.yaml:37",
		"command lib.loan.HandIn outcomes returned subject":  "loan.yaml:38",
		"command lib.loan.HandIn outcomes gone when":         "loan.yaml:35",
		"command lib.loan.HandIn outcomes down when":         "system.yaml:18",
		"command lib.loan.HandIn input loan_id":              "loan.yaml:20",
		"component desk accepts commands lib.loan.HandIn":    "system.yaml:10",
		"event lib.loan.Missing fields":                      ":0",
	} {
		fields := strings.Fields(path)
		difference := delta.UnclassifiedDifference{Subject: fields[1], Path: fields[2:]}
		testutil.RequireNoError(t, difference.Category.UnmarshalText([]byte(fields[0])))
		if actual, _ := newRevision(keepText).FindPath(difference); actual.String() != expected {
			t.Errorf("%s: got %s, expected %s", path, actual, expected)
		}
	}
}

func TestFindMention_ExplicitAndImplicit(t *testing.T) {
	for edge, expected := range map[[2]string]string{
		{"entity lib.loan.Loan", "type lib.loan.Shelf"}:                          "loan.yaml:24",
		{"entity lib.loan.Loan", "type lib.loan.LoanId"}:                         "loan.yaml:20",
		{"entity lib.loan.Loan", "domain lib.loan"}:                              "loan.yaml:1",
		{"component desk", "domain lib.loan"}:                                    "system.yaml:6",
		{"outcome lib.loan.HandIn/returned", "event lib.loan.Changed"}:           "loan.yaml:40",
		{"outcome lib.loan.HandIn/returned", "entity lib.loan.Loan"}:             "loan.yaml:38",
		{"outcome lib.loan.HandIn/returned", "transition lib.loan.Loan/hand_in"}: "loan.yaml:38",
		{"outcome lib.loan.HandIn/returned", "command lib.loan.HandIn"}:          "loan.yaml:36",
	} {
		if actual, _ := newRevision(keepText).FindMention(parseRef(t, edge[0]), parseRef(t, edge[1])); actual.String() != expected {
			t.Errorf("%s: got %s, expected %s", edge, actual, expected)
		}
	}
}

func TestExcerpt_AddedVariant(t *testing.T) {
	r := newRevision(keepText)
	span, _ := r.FindChange(&delta.Change{
		Kind: delta.FindKind(model.KindType, "variant-added"), Subject: "lib.loan.Shelf", Member: "Stack",
		Path: []string{"variants", "Stack"},
	})
	if actual, expected := r.Excerpt(span), "      - name: Stack\n        wire: stack\n"; actual != expected {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestFindDeclaration_ParsesOnDemandAndCaches(t *testing.T) {
	r := newRevision(keepText)
	r.FindDeclaration(parseRef(t, "command lib.loan.HandIn"))
	if len(r.opened) != 1 {
		t.Errorf("parsed %d files for one declaration", len(r.opened))
	}
	next := r.locator.ForFiles(r.files)
	next.FindDeclaration(parseRef(t, "type lib.loan.Shelf"))
	if next.opened["loan.yaml"].document != r.opened["loan.yaml"].document {
		t.Error("the same content was parsed twice")
	}
}

// The time of one lookup should not grow with the list.
func BenchmarkFindPath_LongList(b *testing.B) {
	const members = 20_000
	var text strings.Builder
	text.WriteString("types:\n  - name: lib.Code\n    variants:\n")
	for i := range members {
		fmt.Fprintf(&text, "      - V%d\n", i)
	}
	r := New().ForFiles([]source.File{source.NewFile("system.yaml", []byte(text.String()))})
	for i := 0; b.Loop(); i++ {
		variant := fmt.Sprintf("V%d", i%(2*members)) // half of them were removed
		if _, found := r.FindPath(delta.UnclassifiedDifference{Category: model.KindType, Subject: "lib.Code", Path: []string{"variants", variant}}); !found {
			b.Fatal("not found")
		}
	}
}

func TestFindPath_InlineKeyBesideNaming(t *testing.T) {
	revision := New().ForFiles([]source.File{source.NewFile("a.yaml", []byte("domain: lib.loan\nnaming: {wire: loans}\nsummary: Loans.\n"))})
	for key, expected := range map[string]string{"wire": "a.yaml:2", "summary": "a.yaml:3"} {
		actual, _ := revision.FindPath(delta.UnclassifiedDifference{Category: model.KindDomain, Subject: "lib.loan", Path: []string{"naming", key}})
		testutil.RequireEqual(t, key, expected, actual.String())
	}
}
