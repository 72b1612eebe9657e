package model

import "bytes"

// Entities returns the entities whose rows the outcome reads or writes. A name may be repeated.
func (o *Outcome) Entities() []string {
	if o.Subject != nil {
		return append(o.OtherEntities(), o.Subject.Entity)
	}
	return o.OtherEntities()
}

// OtherEntities returns the entities whose rows the outcome reads or affects other than as its
// subject. A name may be repeated.
func (o *Outcome) OtherEntities() []string {
	names := appendRowsRead(nil, o.Condition.Entity, o.Condition.Selection)
	names = appendQuantified(names, o.Condition.Test)
	for _, row := range o.Condition.Also {
		names = append(names, row.Entity)
	}
	if o.Instances != nil {
		names = appendQuantified(append(names, o.Instances.Entity), o.Instances.Filter)
	}
	for i := range o.Affects {
		names = appendRelated(appendQuantified(append(names, o.Affects[i].Entity), o.Affects[i].Filter), o.Affects[i].Sets)
	}
	for _, payload := range o.Payload {
		names = appendRelated(names, payload.Fields)
	}
	return appendRelated(appendRelated(names, o.ErrorPayload), o.Sets)
}

// appendRowsRead appends entity, if set, and the entities that selection reads.
func appendRowsRead(names []string, entity string, selection *Selection) []string {
	if entity != "" {
		names = append(names, entity)
	}
	if selection != nil {
		names = appendQuantified(append(names, selection.Entity), selection.Where)
	}
	return names
}

// appendQuantified appends the entities that an `exists` ranges over. A predicate is compact JSON,
// where quotes in a string are escaped, so the marker can only be those two keys.
func appendQuantified(names []string, predicate Predicate) []string {
	for {
		_, rest, found := bytes.Cut(predicate, []byte(`"in":{"entity":"`))
		if !found {
			return names
		}
		name, _, _ := bytes.Cut(rest, []byte(`"`))
		names, predicate = append(names, string(name)), rest
	}
}

// appendRelated appends the entities that the values of assignments read.
func appendRelated(names []string, assignments []Assignment) []string {
	for i := range assignments {
		value := &assignments[i].Value
		names = appendRowsRead(names, value.Entity, value.Selection)
		for _, hop := range value.Through {
			names = append(names, hop.Entity)
		}
		names = appendRelated(names, value.Fields)
	}
	return names
}
