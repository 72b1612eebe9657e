package web

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"ripple/ingest"
)

type uploadResponse struct {
	Status int
	Body   ingest.Result
}

func registerUpload(api huma.API, ingester *ingest.Ingester) {
	huma.Register(api, huma.Operation{
		OperationID: "upload", Method: http.MethodPost, Path: apiRoot + "/revisions", DefaultStatus: http.StatusCreated,
		Summary: "Store one revision", Tags: []string{"Upload"}, Security: []map[string][]string{{string(writePermission): {}}},
		Description: "The body is a gzipped tar archive with the specification under spec/, and optionally ripple.yaml. A revision that is already stored returns 200.",
		RequestBody: &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{
			"application/gzip": {Schema: &huma.Schema{Type: "string", Format: "binary"}},
		}},
	}, func(ctx context.Context, _ *struct{}) (*uploadResponse, error) {
		c := getGinContext(ctx)
		result, err := ingester.Upload(ctx, c.Request.Body) // Upload limits the size that it reads
		if err != nil {
			return nil, toStatusError(c, err)
		}
		if result.Added == 0 {
			return &uploadResponse{http.StatusOK, result}, nil
		}
		return &uploadResponse{http.StatusCreated, result}, nil
	})
}
