package synth

import (
	"fmt"
	"slices"
)

// Revision describes the edits of one call of Revise.
type Revision struct {
	ChangeIDs []string // the ids that the delta must have, sorted as strings
	Paths     []string // the files that differ, sorted
}

// MaxEdits is the maximum number of edits in one revision: half of the constructs.
func (s *System) MaxEdits() int { return len(s.blocks) * blockSize / 2 }

// Revise applies min(edits, MaxEdits) random edits, each to a different construct and each causing one change.
func (s *System) Revise(edits int) Revision {
	s.revision++
	var revision Revision
	edited := map[string]bool{}
	for len(revision.ChangeIDs) < min(edits, s.MaxEdits()) {
		candidates := s.blocks
		if s.random.IntN(10) == 0 {
			candidates = candidates[:min(kernelBlocks, len(candidates))]
		}
		b := pickRandom(s, candidates)
		if e := s.proposeEdit(b); !edited[e.subject] {
			edited[e.subject] = true
			revision.ChangeIDs = append(revision.ChangeIDs, e.apply())
			revision.Paths = append(revision.Paths, s.getFilePath(b))
		}
	}
	slices.Sort(revision.ChangeIDs)
	slices.Sort(revision.Paths)
	revision.Paths = slices.Compact(revision.Paths)
	return revision
}

// edit is a pending edit of the construct subject. apply performs it and returns its change ID.
type edit struct {
	subject string
	apply   func() string
}

func (s *System) proposeEdit(b *block) edit {
	c, verb := &b.cases[s.random.IntN(len(b.cases))], s.random.IntN(len(verbs))
	switch roll := s.random.IntN(20); {
	case roll < 9:
		r := &b.structs[s.random.IntN(len(b.structs))]
		return edit{r.name, func() string { return "type/" + r.name + "/" + s.editFields(r, b.listScalarTypes()) }}
	case roll < 13:
		e := &b.enums[s.random.IntN(len(b.enums))]
		return edit{e.name, func() string { return "type/" + e.name + "/" + s.editVariants(e) }}
	case roll < 15:
		name := fmt.Sprint(b.prefix, "Part", len(b.structs))
		return edit{name, func() string {
			b.structs = append(b.structs, record{name, s.withRandomFields(nil, b.listScalarTypes())})
			return "type/" + name + "/added"
		}}
	case roll < 17:
		return edit{c.getEntityName(), func() string {
			c.minWeight++
			return "command/" + c.getCommandName(0) + "/outcome-condition-changed/opened"
		}}
	case roll < 19:
		return edit{c.getCommandName(verb), func() string {
			c.revoked[verb] = !c.revoked[verb]
			if c.revoked[verb] {
				return "actor/" + b.getActorName() + "/grant-removed/" + c.getCommandName(verb)
			}
			return "actor/" + b.getActorName() + "/grant-added/" + c.getCommandName(verb)
		}}
	default:
		return edit{c.getEventName(verb), func() string {
			added := s.newOptionalField("String")
			c.eventExtras[verb] = append(slices.Clip(c.eventExtras[verb]), added)
			return "event/" + c.getEventName(verb) + "/field-added/" + added.name
		}}
	}
}

func (s *System) editFields(r *record, scalars []string) string {
	last := len(r.fields) - 1
	switch roll := s.random.IntN(3); {
	case roll == 0 && last >= 3:
		removed := r.fields[last]
		r.fields = r.fields[:last]
		return "field-removed/" + removed.name
	case roll <= 1:
		r.fields = slices.Clone(r.fields)
		f := &r.fields[2]
		f.element = pickRandom(s, slices.DeleteFunc(scalars, func(t string) bool { return t == f.element }))
		return "field-type-changed/" + f.name
	default:
		added := s.newOptionalField(pickRandom(s, scalars))
		r.fields = append(slices.Clip(r.fields), added)
		return "field-added/" + added.name
	}
}

func (s *System) editVariants(e *enum) string {
	if last := len(e.variants) - 1; last >= 2 && s.random.IntN(2) == 0 {
		removed := e.variants[last]
		e.variants = e.variants[:last]
		return "variant-removed/" + removed
	}
	added := fmt.Sprint("New", s.revision)
	e.variants = append(slices.Clip(e.variants), added)
	return "variant-added/" + added
}

func (s *System) newOptionalField(element string) field {
	return field{fmt.Sprint("g", s.revision), "Optional", element}
}

func (b *block) getActorName() string { return b.prefix + "Clerk" }

func (b *block) listScalarTypes() []string {
	types := slices.Clone(primitives[:])
	for _, e := range b.enums {
		types = append(types, e.name)
	}
	return types
}
