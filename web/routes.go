package web

import (
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"

	"ripple/query"
)

// route is a query's path and OpenAPI metadata.
type route struct {
	api                huma.API
	tag, path, summary string
}

func (r route) newOperation(suffix string) huma.Operation {
	id := strings.TrimPrefix(strings.Replace(r.path, "/systems/{system}/", "", 1), "/") + suffix
	return huma.Operation{
		OperationID: strings.NewReplacer("systems/{system}", "system", "/", "-", ".", "-").Replace(id),
		Method:      http.MethodGet, Path: apiRoot + r.path + suffix,
		Summary: r.summary, Tags: []string{r.tag}, Security: []map[string][]string{{string(readPermission): {}}},
	}
}

type response[Body any] struct {
	ETag string `header:"ETag"`
	Body Body
}

// registerQuery registers a GET route that returns the result of runQuery as JSON.
func registerQuery[Request, Result any](r route, runQuery func(context.Context, Request) (Result, error)) {
	huma.Register(r.api, r.newOperation(""), func(ctx context.Context, request *Request) (*response[Result], error) {
		result, err := runQuery(ctx, *request)
		if err != nil {
			return nil, toStatusError(getGinContext(ctx), err)
		}
		return &response[Result]{getGinContext(ctx).GetString(etagKey), result}, nil
	})
}

// registerStream registers operation, whose response of mediaType is the result of runQuery as write encodes it.
func registerStream[Request, Result any](
	api huma.API, operation huma.Operation, description, mediaType string, schema *huma.Schema,
	runQuery func(context.Context, Request) (Result, error), write func(*gin.Context, Result) error,
) {
	operation.Responses = map[string]*huma.Response{"200": {Description: description, Content: map[string]*huma.MediaType{mediaType: {Schema: schema}}}}
	huma.Register(api, operation, func(ctx context.Context, request *Request) (*huma.StreamResponse, error) {
		if paged, ok := any(request).(pagedRequest); ok {
			paged.DefaultToAll()
		}
		c := getGinContext(ctx)
		result, err := runQuery(ctx, *request)
		if err != nil {
			return nil, toStatusError(c, err)
		}
		return &huma.StreamResponse{Body: func(huma.Context) {
			c.Header("Content-Type", mediaType)
			c.Header("ETag", c.GetString(etagKey))
			if err := write(c, result); err != nil {
				_ = c.Error(err)
			}
		}}, nil
	})
}

// registerMarkdown registers the route r.path+".md", which returns the result of runQuery as write formats it.
func registerMarkdown[Request, Result any](r route, runQuery func(context.Context, Request) (Result, error), write func(io.Writer, Result, query.Format) error) {
	registerStream(r.api, r.newOperation(".md"), "OK", "text/markdown; charset=utf-8", &huma.Schema{Type: "string"}, runQuery,
		func(c *gin.Context, result Result) error { return write(c.Writer, result, query.FormatMarkdown) })
}

// registerList registers a paginated route and, for dashboards, its unpaginated .json and .csv variants.
func registerList[Request any, Item query.Row](r route, runQuery func(context.Context, Request) (query.Page[Item], error)) {
	runQuery = omitETagIfPartial(runQuery)
	registerQuery(r, runQuery)
	registerFlatList(r, runQuery, ".json", "application/json", query.Table.WriteJSON, &huma.Schema{Type: "array", Items: &huma.Schema{Type: "object"}})
	registerFlatList(r, runQuery, ".csv", "text/csv; charset=utf-8", query.Table.WriteCSV, &huma.Schema{Type: "string"})
}

// pagedRequest is a request that embeds query.Paging.
type pagedRequest interface{ DefaultToAll() }

var _ pagedRequest = (*query.Paging)(nil)

// registerFlatList registers the route r.path+suffix, which returns the list as flat rows encoded by write.
func registerFlatList[Request any, Item query.Row](
	r route, runQuery func(context.Context, Request) (query.Page[Item], error),
	suffix, mediaType string, write func(query.Table, io.Writer) error, schema *huma.Schema,
) {
	r.tag = "Flat rows"
	const description = "The entire list, unless limit is set. X-Total-Count has the total, and X-Next-Cursor the next page's cursor."
	registerStream(r.api, r.newOperation(suffix), description, mediaType, schema, runQuery, func(c *gin.Context, page query.Page[Item]) error {
		c.Header("X-Total-Count", strconv.Itoa(page.Total))
		c.Header("X-Next-Cursor", page.Next)
		return write(page.Table(), c.Writer)
	})
}
