package query_test

import (
	"testing"

	"ripple/internal/dev/testutil"
	"ripple/query"
)

func TestCheck_AllSystems(t *testing.T) {
	repo := testutil.NewRepository(t)
	writeSystem := func(name, variants string) {
		testutil.WriteFile(t, repo.Path(name+"/system.yaml"), "{format: ess/22, system: "+name+", version: v1}")
		testutil.WriteFile(t, repo.Path(name+"/types.yaml"), "{domain: "+name+".d, types: [{name: "+name+".d.Size, kind: enum, variants: ["+variants+"]}]}")
	}
	writeSystem("shop", "Small, Large")
	repo.CommitAll("Start")
	writeSystem("shop", "Small")
	writeSystem("bank", "Small")
	t.Chdir(repo.Dir)
	report := testutil.Must(query.Check(t.Context(), query.PairRequest{Base: "HEAD"}, query.GatePolicy{}))(t)
	if report.GetResult() != query.CheckFailed || len(report.Sections) != 2 || !report.Sections[0].Added {
		t.Fatalf("got %s with %+v, expected bank to be added and shop to fail", report.GetResult(), report.Sections)
	}
	if failing := report.Sections[1].Diff.Gate.With(query.GateFails); len(failing) != 1 || failing[0].Change.Member != "Large" {
		t.Errorf("got %+v, expected the removal of Large", failing)
	}
}
