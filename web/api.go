package web

import (
	"context"
	"io"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const apiRoot = "/api/v1"

type ginContextKey struct{}

// getGinContext returns the Gin context of the request that a Huma handler is serving.
func getGinContext(ctx context.Context) *gin.Context {
	c, _ := ctx.Value(ginContextKey{}).(*gin.Context)
	return c
}

// newAPIConfig returns the configuration that all route groups use, so that they produce one OpenAPI document.
func newAPIConfig() huma.Config {
	config := huma.DefaultConfig("Ripple", "1")
	config.Info.Description = "Changes, impact and history of ESS specifications."
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		string(readPermission):  {Type: "http", Scheme: "bearer", Description: "A read token, if the server has tokens."},
		string(writePermission): {Type: "http", Scheme: "bearer", Description: "A write token, if the server has tokens."},
	}
	// Huma's own page loads scripts from another origin, and its hook adds a key to every body.
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", "", nil
	config.RejectUnknownQueryParameters = true // a misspelled filter must fail, not return unfiltered results
	config.Transformers = []huma.Transformer{redactErrorValues}
	format := huma.Format{
		// Unlike Huma's default, this writes an empty list as [].
		Marshal: func(w io.Writer, v any) error {
			return json.MarshalWrite(w, v, jsontext.AllowInvalidUTF8(true), json.Deterministic(true)) // one ETag has one body
		},
		Unmarshal: huma.DefaultJSONFormat.Unmarshal,
	}
	config.Formats = map[string]huma.Format{"application/json": format, "json": format}
	return config
}

func init() { huma.DefaultArrayNullable = false }

func (s *Server) registerAPI(router *gin.Engine) {
	config := newAPIConfig()
	newGroup := func(middleware ...gin.HandlerFunc) huma.API {
		api := humagin.NewWithGroup(router, router.Group("", middleware...), config)
		api.UseMiddleware(func(ctx huma.Context, next func(huma.Context)) {
			next(huma.WithValue(ctx, ginContextKey{}, humagin.Unwrap(ctx)))
		})
		return api
	}

	public := newGroup(applyTimeout(s.options.RequestTimeout))
	huma.Register(public, huma.Operation{
		OperationID: "session", Method: http.MethodGet, Path: apiRoot + "/session", Summary: "Check whether the request has a valid cookie, and renew it", Tags: []string{"Session"},
	}, s.getSession)
	huma.Register(public, huma.Operation{
		OperationID: "sign-in", Method: http.MethodPost, Path: apiRoot + "/session", MaxBodyBytes: 4096,
		Summary: "Exchange a read token for a cookie", Tags: []string{"Session"},
	}, s.signIn)
	huma.Register(public, huma.Operation{
		OperationID: "sign-out", Method: http.MethodDelete, Path: apiRoot + "/session", Summary: "Revoke the session and delete its cookie", Tags: []string{"Session"},
	}, s.signOut)
	registerQueries(newGroup(applyTimeout(s.options.RequestTimeout), s.requirePermission(readPermission), limitConcurrency(s.querySlots), s.checkETag), s.reader)
	registerRepositories(newGroup(applyTimeout(s.options.RequestTimeout), s.requirePermission(readPermission)), s.ingester)
	registerUpload(newGroup(s.requirePermission(writePermission), applyTimeout(s.options.UploadTimeout)), s.ingester)

	router.GET(apiRoot+"/openapi.json", func(c *gin.Context) { c.IndentedJSON(http.StatusOK, config.OpenAPI) })
}
