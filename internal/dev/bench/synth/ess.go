package synth

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing/fstest"
)

const headerPath = "system.yaml"

// Files returns the specification as it is now.
func (s *System) Files() fstest.MapFS {
	if s.singleFile {
		var t textBuffer
		t.writeHeader()
		t.writeDomain(s.blocks, nil)
		return fstest.MapFS{headerPath: t.toFile()}
	}
	var t textBuffer
	t.writeHeader()
	t.writeLine("domains:")
	files := fstest.MapFS{}
	for i, b := range s.blocks {
		t.writeLine("  - %s", b.domain)
		files[s.getFilePath(b)] = s.renderDomainFile(i)
	}
	files[headerPath] = t.toFile()
	return files
}

// RenderChangedFiles returns only the files that the latest revision changed, without the cost of writing the others.
func (s *System) RenderChangedFiles(latest Revision) fstest.MapFS {
	if s.singleFile {
		return s.Files()
	}
	files := fstest.MapFS{}
	for i, b := range s.blocks {
		if path := s.getFilePath(b); slices.Contains(latest.Paths, path) {
			files[path] = s.renderDomainFile(i)
		}
	}
	return files
}

func (s *System) getFilePath(b *block) string {
	if s.singleFile {
		return headerPath
	}
	return "domains/" + b.slug + ".yaml"
}

func (s *System) renderDomainFile(i int) *fstest.MapFile {
	var t textBuffer
	var previous *block
	if i > 0 {
		previous = s.blocks[i-1]
	}
	t.writeDomain(s.blocks[i:i+1], previous)
	return t.toFile()
}

type textBuffer struct{ bytes.Buffer }

func (t *textBuffer) writeLine(format string, args ...any) {
	fmt.Fprintf(t, format, args...)
	t.WriteByte('\n')
}

func (t *textBuffer) toFile() *fstest.MapFile { return &fstest.MapFile{Data: t.Bytes(), Mode: 0o644} }

func (t *textBuffer) writeHeader() { t.writeLine("format: ess/1\nsystem: %s\nversion: v1", Name) }

func (t *textBuffer) writeFields(key string, fields []field) {
	t.writeLine("    %s:", key)
	for _, f := range fields {
		typeName := f.element
		if f.wrapper != "" {
			typeName = f.wrapper + "<" + typeName + ">"
		}
		t.writeLine("      - name: %s\n        type: %s", f.name, typeName)
	}
}

// writeDomain writes the blocks as one domain, with a binding from the previous domain if there is one.
func (t *textBuffer) writeDomain(blocks []*block, previous *block) {
	first := blocks[0]
	var cases []workCase
	t.writeLine("domain: %s\ntypes:", first.domain)
	for _, b := range blocks {
		t.writeTypes(b)
		cases = append(cases, b.cases...)
	}
	var commands, events []string
	for _, section := range []struct {
		key   string
		write func(*workCase)
	}{{"entities", t.writeEntity}, {"commands", t.writeCommands}, {"events", t.writeEvents}, {"errors", t.writeError}, {"views", t.writeView}} {
		t.writeLine("%s:", section.key)
		for i := range cases {
			section.write(&cases[i])
		}
	}
	t.writeLine("actors:")
	for _, b := range blocks {
		var granted []string
		for _, c := range b.cases {
			for verb := range verbs {
				commands, events = append(commands, c.getCommandName(verb)), append(events, c.getEventName(verb))
				if !c.revoked[verb] {
					granted = append(granted, c.getCommandName(verb))
				}
			}
		}
		t.writeLine("  - name: %s\n    may: [%s]", b.getActorName(), strings.Join(granted, ", "))
	}
	t.writeLine("components:\n  - component: %s-service\n    owns: {domains: [%s]}", first.slug, first.domain)
	t.writeLine("    accepts: {commands: [%s]}", strings.Join(commands, ", "))
	t.writeLine("    publishes: {events: [%s]}", strings.Join(events, ", "))
	if previous != nil {
		t.writeBinding(first.slug, &previous.cases[0], &first.cases[1])
	}
}

func (t *textBuffer) writeTypes(b *block) {
	for _, e := range b.enums {
		t.writeLine("  - name: %s\n    kind: enum\n    variants: [%s]", e.name, strings.Join(e.variants, ", "))
	}
	for _, r := range b.structs {
		t.writeLine("  - name: %s\n    kind: struct", r.name)
		t.writeFields("fields", r.fields)
	}
	for _, c := range b.cases {
		t.writeLine("  - name: %sId\n    kind: newtype\n    of: Uuid", c.getEntityName())
	}
}

func (t *textBuffer) writeEntity(c *workCase) {
	t.writeLine("  - name: %[1]s\n    identity: {name: id, type: %[1]sId}", c.getEntityName())
	t.writeFields("fields", c.fields)
	t.writeLine(`    lifecycle:
      initial: Open
      states: [Open, Approved, Closed]
      terminal: [Closed]
      transitions:
        - {name: approve, from: [Open], to: Approved}
        - {name: close, from: [Approved], to: Closed}`)
}

const (
	creatingOutcomes = `    outcomes:
      - name: opened
        when: weight > %[3]d
        creates: %[1]s
        instance: id
        emits: [%[2]s]
      - name: rejected
        error: %[1]sRefused`
	movingOutcomes = `    outcomes:
      - name: done
        moves: %[1]s.%[3]s
        instance: id
        emits: [%[2]s]
      - name: wrong-state
        wrong_state: true
        error: %[1]sRefused`
)

func (t *textBuffer) writeCommands(c *workCase) {
	for verb := range verbs {
		t.writeLine("  - name: %s", c.getCommandName(verb))
		t.writeFields("input", c.listInputFields(verb))
		if verb == 0 {
			t.writeLine(creatingOutcomes, c.getEntityName(), c.getEventName(verb), c.minWeight)
		} else {
			t.writeLine(movingOutcomes, c.getEntityName(), c.getEventName(verb), strings.ToLower(verbs[verb].command))
		}
	}
}

func (t *textBuffer) writeEvents(c *workCase) {
	for verb := range verbs {
		t.writeLine("  - name: %s", c.getEventName(verb))
		t.writeFields("fields", c.listEventFields(verb))
	}
}

func (t *textBuffer) writeError(c *workCase) {
	t.writeLine("  - name: %sRefused", c.getEntityName())
	t.writeFields("fields", []field{{name: "reason", element: "String"}})
}

func (t *textBuffer) writeView(c *workCase) {
	t.writeLine("  - name: %[1]sList\n    source: %[1]s", c.getEntityName())
	t.writeFields("fields", c.listRowFields())
}

// writeBinding approves one case when another closes.
func (t *textBuffer) writeBinding(slug string, closed, approved *workCase) {
	t.writeLine(`bindings:
  - id: %s-follows
    when: {event: %s}
    invoke: {command: %s}
    mapping: {id: event.id}
    delivery: at_least_once
    on_failure: retry
conversions:
  - from: %sId
    to: %sId
    because: Both name the same case.`, slug, closed.getEventName(2), approved.getCommandName(1), closed.getEntityName(), approved.getEntityName())
}
