// Package synth generates ESS systems of any size, edits them at random and reports the change that each edit causes.
// It serves the benchmarks and the property tests, and imports nothing of Ripple's, so it is an independent oracle.
package synth

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// Name is the name of every generated system.
const Name = "corp"

// A block is the unit of size: its enums, structs and cases make up 100 constructs.
const (
	blockSize       = 100
	enumsPerBlock   = 8
	structsPerBlock = 39
	casesPerBlock   = 5
	// Every block may use the first structs of the first blocks, so a change there has many dependents.
	kernelBlocks  = 3
	kernelStructs = 10
)

// System is a specification under edit. The same arguments and calls always produce the same files.
type System struct {
	blocks     []*block
	singleFile bool
	random     *rand.Rand
	revision   int
}

type block struct {
	domain  string
	prefix  string // of the names of its constructs
	slug    string // starts the names of its component and binding
	enums   []enum
	structs []record
	cases   []workCase
}

type enum struct {
	name     string
	variants []string
}

type record struct {
	name   string
	fields []field
}

// A field's type is element, alone or inside the wrapper Optional or List.
type field struct{ name, wrapper, element string }

// A workCase is an entity with its identity type, error and view, and a command and an event for each verb.
type workCase struct {
	prefix, name string
	fields       []field
	minWeight    int
	revoked      [len(verbs)]bool
	eventExtras  [len(verbs)][]field
}

var (
	verbs      = [...]struct{ command, event string }{{"Open", "Opened"}, {"Approve", "Approved"}, {"Close", "Closed"}}
	primitives = [...]string{"String", "Integer", "Boolean", "Decimal", "Timestamp"}
)

func (c *workCase) getEntityName() string          { return c.prefix + c.name }
func (c *workCase) getCommandName(verb int) string { return c.prefix + verbs[verb].command + c.name }
func (c *workCase) getEventName(verb int) string   { return c.getEntityName() + verbs[verb].event }
func (c *workCase) listIdentityFields() []field {
	return []field{{name: "id", element: c.getEntityName() + "Id"}}
}
func (c *workCase) listRowFields() []field { return append(c.listIdentityFields(), c.fields...) }

func (c *workCase) listInputFields(verb int) []field {
	if verb == 0 {
		return c.fields
	}
	return c.listIdentityFields()
}

func (c *workCase) listEventFields(verb int) []field {
	return slices.Concat(c.listIdentityFields(), c.fields[1:], c.eventExtras[verb])
}

// New makes a system with one domain, in a file of its own, for every 100 constructs.
func New(constructs int, seed uint64) *System { return buildSystem(constructs, seed, false) }

// NewSingleFile makes a system that is one domain in one file.
func NewSingleFile(constructs int, seed uint64) *System { return buildSystem(constructs, seed, true) }

func buildSystem(constructs int, seed uint64, singleFile bool) *System {
	s := &System{singleFile: singleFile, random: rand.New(rand.NewPCG(seed, 0))}
	var kernel []string
	for number := range max(1, constructs/blockSize) {
		b := &block{slug: fmt.Sprintf("d%04d", number)}
		b.domain = Name + "." + b.slug
		b.prefix = b.domain + "."
		if singleFile {
			b.domain = Name + ".core"
			b.prefix = fmt.Sprintf("%s.B%d", b.domain, number)
		}
		s.populateBlock(b, kernel)
		s.blocks = append(s.blocks, b)
		if number < kernelBlocks {
			for _, r := range b.structs[:kernelStructs] {
				kernel = append(kernel, r.name)
			}
		}
	}
	return s
}

func (s *System) populateBlock(b *block, kernel []string) {
	var types []string
	for i := range enumsPerBlock {
		b.enums = append(b.enums, enum{fmt.Sprint(b.prefix, "Kind", i), []string{"V0", "V1", "V2", "V3", "V4"}})
		types = append(types, b.enums[i].name)
	}
	for i := range structsPerBlock {
		// Structs come in layers of eight that use only lower layers, which bounds their nesting.
		localTypes := types[:enumsPerBlock+i/8*8]
		wrappedTypes := localTypes
		if len(kernel) > 0 && s.random.IntN(10) < 3 {
			wrappedTypes = kernel
		}
		r := record{fmt.Sprint(b.prefix, "Part", i), []field{
			{name: "f0", element: pickRandom(s, localTypes)},
			{name: "f1", wrapper: pickRandom(s, []string{"Optional", "List"}), element: pickRandom(s, wrappedTypes)},
		}}
		r.fields = s.withRandomFields(r.fields, primitives[:])
		b.structs = append(b.structs, r)
		types = append(types, r.name)
	}
	for i := range casesPerBlock {
		b.cases = append(b.cases, workCase{prefix: b.prefix, name: fmt.Sprint("Case", i), fields: []field{
			{name: "detail", element: pickRandom(s, b.structs).name},
			{name: "weight", element: "Integer"},
		}})
	}
}

func (s *System) withRandomFields(fields []field, types []string) []field {
	for range 4 {
		fields = append(fields, field{name: fmt.Sprint("f", len(fields)), element: pickRandom(s, types)})
	}
	return fields
}

func pickRandom[T any](s *System, choices []T) T { return choices[s.random.IntN(len(choices))] }

// Fork returns a copy that is edited independently from here on, as a branch is.
func (s *System) Fork() *System {
	fork := *s
	fork.random = rand.New(rand.NewPCG(s.random.Uint64(), 1))
	fork.blocks = make([]*block, len(s.blocks))
	for i, b := range s.blocks {
		fork.blocks[i] = b.clone()
	}
	return &fork
}

// clone copies the lists of constructs. Edits replace a list of fields or variants, so those can be shared.
func (b *block) clone() *block {
	c := *b
	c.enums, c.structs, c.cases = slices.Clone(b.enums), slices.Clone(b.structs), slices.Clone(b.cases)
	return &c
}
