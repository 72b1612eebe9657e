package scenario_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
)

func readVectorSuite(t *testing.T, name string) *scenario.Suite {
	t.Helper()
	return testutil.ValueOrPanic(scenario.ReadSuite(name, testutil.ValueOrPanic(os.ReadFile(testutil.SharedPath(t, "ess", "vectors", "suites", name+".json")))))
}

func indexByID(scenarios []*scenario.Scenario) map[string]*scenario.Scenario {
	all := map[string]*scenario.Scenario{}
	for _, s := range scenarios {
		all[s.ID] = s
	}
	return all
}

// formatShortNames returns the sorted names of refs, without kinds and qualifiers.
func formatShortNames(refs []model.Ref) string {
	var names []string
	for _, r := range refs {
		names = append(names, model.LastSegment(r.Path()))
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

// findMissing returns the members of expected that actual lacks.
func findMissing(actual, expected []model.Ref) []model.Ref {
	return slices.DeleteFunc(slices.Clone(expected), func(r model.Ref) bool { return slices.Contains(actual, r) })
}

// ESS's suites predate some rules. Whatever the inventory has beyond them must come from one of those.
func TestDerive_ContainsESSSuites(t *testing.T) {
	const (
		unknownInstance = "new"            // an unknown identity gets a scenario
		deniedGrant     = "new"            // so does an actor without the grant of a served command
		crossCaller     = "PricingManager" // one actor arranges and another acts
	)
	// A transition runs from each of its states.
	otherStart := func(command, outcome string) string { return command + " " + command + "/" + outcome }
	for suiteName, c := range map[string]struct {
		model string
		newer map[string]string
	}{
		"billing": {"billing", map[string]string{
			"billing.invoice.CancelInvoice/outcome/wrong-state":                                    unknownInstance,
			"billing.invoice.IssueInvoice/outcome/wrong-state":                                     unknownInstance,
			"billing.invoice.PayInvoice/outcome/wrong-state":                                       unknownInstance,
			"billing.invoice.Invoice/transition/cancel/by/billing.invoice.CancelInvoice/cancelled": otherStart("IssueInvoice", "issued"),
		}},
		"gatepass": {"gatepass", map[string]string{
			"gatepass.visit.AdmitVisitor/outcome/wrong-state":   unknownInstance,
			"gatepass.visit.SignOutVisitor/outcome/wrong-state": unknownInstance,
			"gatepass.visit.AdmitVisitor/grant/denied":          deniedGrant,
			"gatepass.visit.RegisterVisit/grant/denied":         deniedGrant,
			"gatepass.visit.SignOutVisitor/grant/denied":        deniedGrant,
		}},
		"oracle-fixture": {"oracle-fixture", map[string]string{
			"oracle.order.CancelOrder/outcome/wrong-state":                               unknownInstance,
			"oracle.order.HoldOrder/outcome/wrong-state":                                 unknownInstance,
			"oracle.order.ShipOrder/outcome/wrong-state":                                 unknownInstance,
			"oracle.order.Order/transition/cancel/by/oracle.order.CancelOrder/cancelled": otherStart("HoldOrder", "held"),
		}},
		"revision-pair": {"revision-pair-before", map[string]string{
			"catalog.pricing.PublishPriceList/outcome/wrong-state":                                   unknownInstance,
			"catalog.pricing.RetirePriceList/outcome/wrong-state":                                    unknownInstance,
			"catalog.pricing.RetirePriceList/outcome/retired":                                        crossCaller,
			"catalog.pricing.PriceList/state/Draft/refuses/catalog.pricing.RetirePriceList":          crossCaller,
			"catalog.pricing.PriceList/state/Retired/refuses/catalog.pricing.RetirePriceList":        crossCaller,
			"catalog.pricing.PriceList/transition/retire/by/catalog.pricing.RetirePriceList/retired": crossCaller,
		}},
	} {
		t.Run(suiteName, func(t *testing.T) {
			m := testutil.ReadPublishedModel(t, c.model)
			derived := indexByID(testutil.ValueOrPanic(scenario.Derive(t.Context(), m)))
			excess := map[string]string{}
			for _, s := range testutil.ValueOrPanic(readVectorSuite(t, suiteName).Admit(m, nil)).Scenarios {
				derivedScenario := derived[s.ID]
				if delete(derived, s.ID); derivedScenario == nil {
					t.Errorf("the inventory lacks %s", s.ID)
					continue
				}
				actual, expected := m.Expand(derivedScenario.Sources, derivedScenario.Sets), m.Expand(s.Sources, s.Sets)
				if missing := findMissing(slices.Concat(actual, derivedScenario.Arrangers), s.Arrangers); len(missing) > 0 {
					t.Errorf("%s lacks the arranging actors %v", s.ID, missing)
				}
				if missing := findMissing(actual, expected); len(missing) > 0 {
					t.Errorf("%s lacks %v", s.ID, missing)
				}
				if extra := findMissing(expected, actual); len(extra) > 0 {
					excess[s.ID] = formatShortNames(extra)
				}
			}
			for id := range derived {
				excess[id] = "new"
			}
			if diff := cmp.Diff(c.newer, excess); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// summarizeSources maps each scenario id, without prefixes, to its sources other than events and its event count.
func summarizeSources(t *testing.T, m *model.Model, prefixes ...string) map[string]string {
	all := map[string]string{}
	for _, s := range testutil.ValueOrPanic(scenario.Derive(t.Context(), m)) {
		id, sources := s.ID, m.Expand(s.Sources, s.Sets)
		for _, prefix := range prefixes {
			id = strings.ReplaceAll(id, prefix, "")
		}
		others := slices.DeleteFunc(slices.Clone(sources), func(r model.Ref) bool { return r.Kind == model.KindEvent })
		all[id] = fmt.Sprint(formatShortNames(others), " +", len(sources)-len(others))
	}
	return all
}

// formatSources builds an expected value for summarizeSources. "C/o" means the command and that outcome.
func formatSources(events int, names string) string {
	var all []string
	for name := range strings.FieldsSeq(names) {
		command, _, _ := strings.Cut(name, "/")
		all = append(all, name, command)
	}
	slices.Sort(all)
	return fmt.Sprint(strings.Join(slices.Compact(all), " "), " +", events)
}

func TestDerive_RevisionPairScenarios(t *testing.T) {
	const (
		draft     = " CreatePriceList/created PriceList "
		published = draft + " PublishPriceList/published "
		retired   = published + " RetirePriceList/retired "
		noPublish = " PublishPriceList/wrong-state PriceListStateConflict PriceList PricingManager "
		noRetire  = " RetirePriceList/wrong-state PriceListStateConflict PriceList Auditor "
	)
	publish, retire := formatSources(3, published+"PriceListId PricingManager"), formatSources(3, retired+"PriceListId Auditor PricingManager")
	expected := map[string]string{
		"CreatePriceList/outcome/created":                            formatSources(3, draft+"Currency Headline Money PriceListId PricingManager"),
		"CreatePriceList/outcome/rejected":                           formatSources(3, "CreatePriceList/rejected Currency Headline Money InvalidPrice PricingManager"),
		"PriceList/state/Draft/refuses/RetirePriceList":              formatSources(3, draft+noRetire+"RetirePriceList/retired PricingManager"),
		"PriceList/state/Published/refuses/PublishPriceList":         formatSources(3, published+noPublish),
		"PriceList/state/Retired/refuses/PublishPriceList":           formatSources(3, retired+noPublish),
		"PriceList/state/Retired/refuses/RetirePriceList":            formatSources(3, retired+noRetire+"PricingManager"),
		"PriceList/transition/publish/by/PublishPriceList/published": publish,
		"PriceList/transition/retire/by/RetirePriceList/retired":     retire,
		"PublishPriceList/outcome/published":                         publish,
		"PublishPriceList/outcome/wrong-state":                       formatSources(3, noPublish),
		"RetirePriceList/outcome/retired":                            retire,
		"RetirePriceList/outcome/wrong-state":                        formatSources(3, noRetire),
	}
	if diff := cmp.Diff(expected, summarizeSources(t, testutil.ReadPublishedModel(t, "revision-pair-before"), "catalog.pricing.")); diff != "" {
		t.Error(diff)
	}
}

func TestDerive_UniqueIDsAndDeclaredSources(t *testing.T) {
	for _, path := range testutil.ValueOrPanic(filepath.Glob(filepath.Join(testutil.SharedPath(t, "ess", "vectors", "digests"), "*", "model.json"))) {
		m := testutil.ValueOrPanic(model.FromJSON(testutil.ValueOrPanic(os.ReadFile(path))))
		scenarios := testutil.ValueOrPanic(scenario.Derive(t.Context(), m))
		if len(indexByID(scenarios)) != len(scenarios) {
			t.Errorf("%s: an id is repeated", path)
		}
		tested := map[model.Ref]bool{}
		for _, s := range scenarios {
			for _, r := range slices.Concat(s.Sources, s.Arrangers) {
				if tested[r] = true; m.Find(r.Owner().Kind, r.Name) == nil {
					t.Errorf("%s: %s depends on the undeclared %s", path, s.ID, r)
				}
			}
		}
		for _, d := range slices.Concat(m.DeclsOfKind(model.KindCommand), m.DeclsOfKind(model.KindBinding)) {
			if !tested[d.Ref] {
				t.Errorf("%s: no scenario depends on %s", path, d.Ref)
			}
		}
	}
}
