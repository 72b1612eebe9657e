package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"ripple/internal/demo"
	"ripple/web"
)

func TestRoutes_EveryDescribedQuerySucceeds(t *testing.T) {
	store := openSQLiteStore(t)
	if err := demo.Load(t.Context(), store); err != nil {
		t.Fatal(err)
	}
	s := startServer(t, store, web.Options{})
	type operation struct {
		Parameters []struct {
			Name string `json:"name"`
		} `json:"parameters"`
	}
	description := decodeJSON[struct {
		Paths map[string]map[string]operation `json:"paths"`
	}](t, s.get(http.StatusOK, "/api/v1/openapi.json"))

	routeCount := 0
	for path, methods := range description.Paths {
		get, isQuery := methods["get"]
		if !isQuery || strings.HasSuffix(path, "/cypher") { // SQLite has none
			continue
		}
		sampleValues := map[string]string{
			"node": "type pedal.common.Money", "change": "type/pedal.common.Currency/variant-removed/GBP",
			"source": "type pedal.common.Currency", "target": "type pedal.common.Money",
		}
		switch {
		case strings.Contains(path, "/coupling"):
			sampleValues = map[string]string{"by": "domain", "source": "pedal.common", "target": "pedal.fleet"}
		case strings.Contains(path, "/members"):
			sampleValues["node"] = "domain pedal.fleet"
		}
		values := url.Values{}
		for _, parameter := range get.Parameters {
			if value, ok := sampleValues[parameter.Name]; ok {
				values.Set(parameter.Name, value)
			}
		}
		r := s.get(http.StatusOK, strings.Replace(path, "{system}", "pedal", 1)+"?"+values.Encode())
		if routeCount++; r.body == "[]" || strings.Contains(r.body, ":null") {
			t.Errorf("%s: an empty list or a null: %.200s", path, r.body)
		}
	}
	if routeCount < 60 {
		t.Errorf("only %d routes were described", routeCount)
	}
}
