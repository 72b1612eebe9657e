package artifact_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/artifact"
	"ripple/internal/ess/model"
	"ripple/internal/graph"
)

type published struct {
	ContractDigest string           `json:"contract_digest"`
	Slices         []publishedSlice `json:"slices"`
}

type publishedSlice struct {
	Artifact string   `json:"artifact"`
	Digest   string   `json:"digest"`
	Seeds    []string `json:"seeds"`
	Members  []string `json:"members"`
}

func parseRefs(texts []string) []model.Ref {
	all := make([]model.Ref, len(texts))
	for i, text := range texts {
		all[i], _ = model.ParseRef(text)
	}
	slices.SortFunc(all, model.Ref.Compare)
	return all
}

func TestContractDigest_PublishedVectors(t *testing.T) {
	contractCount, sliceCount := 0, 0
	for _, path := range testutil.ValueOrPanic(filepath.Glob(filepath.Join(testutil.SharedPath(t, "ess", "vectors", "digests"), "*", "published.json"))) {
		var expected published
		if err := json.Unmarshal(testutil.ValueOrPanic(os.ReadFile(path)), &expected); err != nil {
			t.Fatal(err)
		}
		if expected.ContractDigest == "" {
			continue
		}
		name := filepath.Base(filepath.Dir(path))
		m := testutil.ReadPublishedModel(t, name)
		if actual := artifact.ContractDigest(m).String(); actual != expected.ContractDigest {
			t.Errorf("%s: contract digest %s, expected %s", name, actual, expected.ContractDigest)
		}
		for _, slice := range expected.Slices {
			checkSlice(t, name, m, slice)
		}
		contractCount, sliceCount = contractCount+1, sliceCount+len(expected.Slices)
	}
	if contractCount != 6 || sliceCount != 33 {
		t.Errorf("checked %d contract digests and %d slices, expected 6 and 33", contractCount, sliceCount)
	}
}

func checkSlice(t *testing.T, vector string, m *model.Model, expected publishedSlice) {
	t.Helper()
	contract, digest := artifact.NewContract(m), "slice-sha256/2:"+strings.TrimPrefix(expected.Digest, "slice-sha256/2:")
	if actual := contract.ComputeSliceDigest(parseRefs(expected.Members)); actual != digest {
		t.Errorf("%s: the published members hash to %s, expected %s", expected.Artifact, actual, digest)
	}
	path := strings.TrimPrefix(expected.Artifact, "generated/")
	if vector == "gatepass" {
		path = "openapi/pass-service.yaml" // published in a copy inside the workspace
	}
	inventory := artifact.Inventory(m)
	a := inventory[slices.IndexFunc(inventory, func(a artifact.Artifact) bool { return a.Path == path })]
	seeds := m.Expand(a.Seeds, a.Sets)
	if diff := cmp.Diff(parseRefs(expected.Seeds), seeds); diff != "" {
		t.Errorf("%s: seeds: %s", path, diff)
	}
	// These two were published before relations became steps of a slice.
	obsolete := vector == "billing-relations" && !strings.Contains(path, "SendEmail")
	if actual := contract.ComputeSliceDigest(graph.NewSlicer(m).Slice(seeds)); (actual == digest) == obsolete {
		t.Errorf("%s %s: the slice hashes to %s; published %s; obsolete: %t", vector, path, actual, digest, obsolete)
	}
}

func TestContractDigest_SortsKeysByBytesAndKeepsTokens(t *testing.T) {
	const command = `{"name":"s.d.C","examples":{"😀":7.0,"ｚ":"<\u001f","a\"":[{"b":1,"a":{}},[]],"a":null}}`
	m := testutil.ValueOrPanic(model.FromJSON([]byte(`{"system":"s","version":1,"naming":{},"conversions":[],"commands":{"s.d.C":` + command + `},"workloads":{}}`)))
	expected := model.Sum([]byte(`{"constructs":{"command s.d.C":{"examples":{"a":null,"a\"":[{"a":{},"b":1},[]],"ｚ":"<\u001f","😀":7.0},` +
		`"name":"s.d.C"}},"conversions":[],"naming":{},"summary":null,"system":"s","version":1,"workloads":{}}`))
	if actual := artifact.ContractDigest(m); actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
}

func TestInventory_SizeAndOrder(t *testing.T) {
	for name, expected := range map[string]int{"revision-pair-before": 31, "billing-relations": 50} {
		inventory := artifact.Inventory(testutil.ReadPublishedModel(t, name))
		if len(inventory) != expected {
			t.Errorf("%s has %d artifacts, expected %d", name, len(inventory), expected)
		}
		last := inventory[len(inventory)-2:]
		if last[0].String() != "conformance suite" || last[1].String() != "workspace rust" {
			t.Errorf("%s ends with %v", name, last)
		}
		for _, a := range inventory {
			if id, ok := artifact.ParseID(a.String()); !ok || id != a.ID {
				t.Errorf("%s is read back as %v", a, id)
			}
		}
	}
}

func TestInventory_ResponseAndOneTimeSeeds(t *testing.T) {
	m := testutil.ValueOrPanic(model.FromJSON([]byte(`{"system":"s","commands":{
		"s.d.Issue":{"name":"s.d.Issue","response":[{"name":"key"}],"outcomes":[{"name":"issued","one_time_response":["key"]}]},
		"s.d.Plain":{"name":"s.d.Plain"}},"components":{"api":{"name":"api"}}}`)))
	actual := map[string][]model.Ref{}
	for _, a := range artifact.Inventory(m) {
		if !a.Whole {
			actual[a.Path] = m.Expand(a.Seeds, a.Sets)
		}
	}
	issue, plain := "command s.d.Issue", "command s.d.Plain"
	expected := map[string][]model.Ref{
		"asyncapi/api.yaml":                      parseRefs([]string{issue, plain, "component api"}),
		"openapi/api.yaml":                       parseRefs([]string{issue, "component api"}),
		"schema/commands/s.d.Issue.schema.json":  parseRefs([]string{issue}),
		"schema/commands/s.d.Plain.schema.json":  parseRefs([]string{plain}),
		"schema/responses/s.d.Issue.schema.json": parseRefs([]string{issue}),
	}
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Error(diff)
	}
}
