package web

import (
	"bytes"
	"flag"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/tidwall/gjson"

	"ripple/internal/dev/testutil"
)

var update = flag.Bool("update", false, "rewrite openapi.json")

func TestOpenAPIDescription_IsCurrent(t *testing.T) {
	gin.SetMode(gin.ReleaseMode)
	router, recorder := gin.New(), httptest.NewRecorder()
	new(Server).registerAPI(router)
	router.ServeHTTP(recorder, httptest.NewRequestWithContext(t.Context(), http.MethodGet, apiRoot+"/openapi.json", nil))
	if *update {
		if err := os.WriteFile("openapi.json", recorder.Body.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if committed, err := os.ReadFile("openapi.json"); err != nil || !bytes.Equal(committed, recorder.Body.Bytes()) {
		t.Errorf("openapi.json is out of date (%v): run `go test ./web -run Description -update`, then `npm run generate` in web/ui", err)
	}
}

// The tests of access control enumerate the routes through the description.
func TestOpenAPIDescription_ListsEveryRoute(t *testing.T) {
	router, recorder := (&Server{options: Options{Log: slog.New(slog.DiscardHandler)}}).newRouter(), httptest.NewRecorder()
	router.ServeHTTP(recorder, httptest.NewRequestWithContext(t.Context(), http.MethodGet, apiRoot+"/openapi.json", nil))
	paths := gjson.GetBytes(recorder.Body.Bytes(), "paths").Map()
	var undescribed []string
	for _, route := range router.Routes() {
		if !paths[strings.Replace(route.Path, ":system", "{system}", 1)].Get(strings.ToLower(route.Method)).Exists() {
			undescribed = append(undescribed, route.Method+" "+route.Path)
		}
	}
	slices.Sort(undescribed)
	testutil.RequireEqual(t, "the undescribed routes", []string{"GET /api/v1/openapi.json", "GET /healthz", "GET /metrics", "GET /readyz"}, undescribed)
}
