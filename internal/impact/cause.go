package impact

import (
	"fmt"
	"slices"
	"strings"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/affected"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
)

// Cause is a change, or the hypothetical change of a what-if.
type Cause struct {
	// ID is the change's id. In a what-if it is the construct's kind and name.
	ID string
	// Origin is the changed construct. It is zero for a change to the system header, and for residual differences.
	Origin model.Ref
	// Change is nil in a what-if.
	Change        *delta.Change
	Documentation bool
	// IsPrecise is set under precise selection. The causes of one query agree on it.
	IsPrecise bool
	// Scopes are where the walks start. Under ESS's selection there is at most one, of Origin alone.
	Scopes []affected.Scope

	extent affected.Extent
	index  int // in Result.Causes
}

// CausesOf returns one cause for each of changes under ESS's selection, in the same order.
func CausesOf(changes []delta.Change) []Cause {
	causes := make([]Cause, len(changes))
	for i := range changes {
		change := &changes[i]
		causes[i] = Cause{ID: change.ID(), Change: change, Documentation: change.IsDocumentation()}
		if kind := change.Kind.Category; kind != model.KindSystem {
			causes[i].Origin = model.Ref{Kind: kind, Name: change.Subject}
			causes[i].Scopes = []affected.Scope{{Subject: causes[i].Origin}}
		}
		if change.OwesWhole || causes[i].Scopes == nil {
			causes[i].extent = affected.Everything
		}
	}
	return causes
}

// FindCauses is CausesOf under the selection of rules. changes are between the models before and after.
func FindCauses(changes []delta.Change, rules delta.Rules, before, after *model.Model) []Cause {
	return FindCausesWith(affected.NewFinder(before, after), changes, rules)
}

// FindCausesWith is FindCauses for the models of finder, which caches its lookups between calls.
func FindCausesWith(finder *affected.Finder, changes []delta.Change, rules delta.Rules) []Cause {
	causes := CausesOf(changes)
	if rules == delta.Strict {
		for i := range causes {
			causes[i].IsPrecise = true
			causes[i].Scopes, causes[i].extent = finder.FindScopes(causes[i].Change)
		}
	}
	return causes
}

// HypotheticalCauses returns the causes of a what-if on constructs of m under the selection of rules.
// ESS's selection replaces an outcome or a transition by its command or entity, where ESS reports its changes.
func HypotheticalCauses(constructs []model.Ref, rules delta.Rules, m *model.Model) []Cause {
	isPrecise, origins := rules == delta.Strict, slices.Clone(constructs)
	for i := range origins {
		if !isPrecise {
			origins[i] = origins[i].Owner()
		}
	}
	slices.SortFunc(origins, model.Ref.Compare)
	var causes []Cause
	finder := affected.NewFinder(m, m)
	for _, origin := range slices.Compact(origins) {
		scope := affected.Scope{Subject: origin}
		if isPrecise {
			scope = finder.FindWholeScope(origin)
		}
		causes = append(causes, Cause{ID: origin.String(), Origin: origin, IsPrecise: isPrecise, Scopes: []affected.Scope{scope}})
	}
	return causes
}

// IsSystemWide reports whether the cause has no Origin.
func (c *Cause) IsSystemWide() bool { return c.Origin == model.Ref{} }

// DescribeResidual returns the description of a residual difference that precise selection narrows to its
// declarations, or "" for any other cause. It replaces the change's own, which states that the result is whole.
func (c *Cause) DescribeResidual() string {
	if !c.IsSystemWide() || len(c.Scopes) == 0 {
		return ""
	}
	subjects := sliceutil.Map(c.Scopes, func(scope affected.Scope) string { return "`" + scope.Subject.String() + "`" })
	return "unclassified content changed in " + strings.Join(subjects, ", ")
}

// HasSubject reports whether construct is a declaration that the cause changes.
func (c *Cause) HasSubject(construct model.Ref) bool {
	return slices.ContainsFunc(c.Scopes, func(scope affected.Scope) bool { return scope.Subject == construct })
}

// IsPrecise reports whether the result follows exercise edges instead of ESS's dependencies.
func (a *Result) IsPrecise() bool { return isPrecise(a.Causes) }

func isPrecise(causes []Cause) bool { return len(causes) > 0 && causes[0].IsPrecise }

// origins are the distinct constructs at which the walks of some causes start, in the order of the causes.
type origins struct {
	// subjects are the changed declarations.
	subjects []graph.ID
	// changed are the subjects that are affected as a whole, and affected are the other affected constructs.
	changed, affected []graph.ID
}

// resolveOrigins returns the IDs of the constructs in the scopes of causes.
func (g Graph) resolveOrigins(causes []Cause) (result origins, err error) {
	type entry struct {
		list *[]graph.ID
		id   graph.ID
	}
	seen := map[entry]bool{}
	add := func(list *[]graph.ID, ref model.Ref) {
		if id, known := g.Index.Lookup(graph.ConstructNode(ref)); !known {
			err = fmt.Errorf("%s is not in the graph", ref)
		} else if !seen[entry{list, id}] {
			seen[entry{list, id}], *list = true, append(*list, id)
		}
	}
	for i := range causes {
		for _, scope := range causes[i].Scopes {
			add(&result.subjects, scope.Subject)
			for _, ref := range scope.Affected {
				if ref == scope.Subject {
					add(&result.changed, ref)
				} else {
					add(&result.affected, ref)
				}
			}
		}
	}
	return result, err
}
